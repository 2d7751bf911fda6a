/**
 * Symbolic values. A value is a term plus a constant. Terms are made once for each meaning, so
 * two loads of memory that has not changed give one term, on one path or on two, and whatever has
 * been learnt about the first holds for the second.
 */
import { type Entity, Range } from "./routine.ts";
import type { Step } from "./steps.ts";

export enum TermKind {
  Parameter,
  Global,
  Variable,
  Temporary,
  /** What `left` pointed at, at some version of its memory. */
  Loaded,
  /** `left + right * number`, for an unknown `right`. */
  Element,
  /** Some function of `left` and `right`, which `number` names. */
  Derived,
  /** What a call of the entity `number` gave for the arguments that `left` stands for. */
  Result,
  Fresh,
}

export class Value {
  constructor(
    /** Null for a constant. */
    readonly term: Term | null,
    readonly offset: number,
    /** For a pointer that is surely null, perhaps moved since: where it came from. */
    readonly origin: Step | null = null,
  ) {}

  plus(amount: number): Value {
    return amount === 0 ? this : new Value(this.term, this.offset + amount, this.origin);
  }

  equals(other: Value): boolean {
    return this.term === other.term && this.offset === other.offset;
  }
}

export const ZERO = new Value(null, 0);
/** Longer chains of loads from a parameter are not passed on to callers. */
const DEEPEST_INPUT = 3;
const SMALLEST_HANDLE = 4;

export class Term {
  readonly value: Value = new Value(this, 0);
  /** As a pointer, it points into this. */
  object: Term = this;
  /** The term that it would be if memory never changed and calls always gave the same. */
  steady: Term = this;
  /** How many loads lead to it from a parameter or global as they were on entry, or else -1. */
  inputDepth = -1;
  low = Number.NEGATIVE_INFINITY;
  high = Number.POSITIVE_INFINITY;
  /** For a load: how much was read. */
  size = 0;
  /** Some path has learnt something about it. Otherwise there is no need to look. */
  hasFacts = false;
  /** Of an object on the stack, or of a global. */
  name = "";
  position = 0;
  entity: Entity | null = null;
  /** For walks that must not meet a term twice. */
  mark = 0;

  constructor(
    readonly id: number,
    readonly kind: TermKind,
    readonly number: number,
    readonly left: Value,
    readonly right: Value,
    readonly version: number,
    readonly nextInBucket: Term | undefined,
  ) {}

  /** Whether a caller can tell what it is. */
  get isInput(): boolean {
    return this.inputDepth >= 0;
  }

  /** For a load: whether it is large enough to be a pointer or a descriptor. */
  get isHandle(): boolean {
    return this.size >= SMALLEST_HANDLE && Number.isInteger(this.size);
  }

  get isOnStack(): boolean {
    return this.kind === TermKind.Variable || this.kind === TermKind.Temporary;
  }

  limitTo(range: Range): Term {
    if (range !== Range.Signed) this.low = Math.max(this.low, 0);
    if (range === Range.Boolean) this.high = 1;
    return this;
  }
}

export function mix(hash: number, part: number): number {
  return (Math.imul(hash ^ part, 0x2c1b3c6d) >>> 3) ^ (hash & 0xff);
}

function hashOf({ term, offset }: Value): number {
  return mix(term === null ? 0 : term.id, offset | 0);
}

function steadyValue(value: Value): Value {
  const { term } = value;
  return term === null || term.steady === term ? value : new Value(term.steady, value.offset);
}

/** The terms of one function, and the clock by which its paths run. */
export class Terms {
  /** Counts instructions. Every path that reaches one runs it at the same time. */
  now = 0;
  private freshCount = 0;
  private count = 0;
  private markCount = 0;
  private readonly buckets = new Map<number, Term>();

  /** Another path starts on the present instruction, and is to get the same fresh terms. */
  restart(): void {
    this.freshCount = 0;
  }

  newMark(): number {
    return ++this.markCount;
  }

  fresh(range = Range.Signed): Term {
    const number = this.freshCount++ * 4 + range;
    return this.make(TermKind.Fresh, number, ZERO, ZERO, this.now).limitTo(range);
  }

  /** A term that no other path has. */
  unique(): Term {
    return new Term(++this.count, TermKind.Fresh, 0, ZERO, ZERO, 0, undefined);
  }

  parameter(index: number, range: Range): Term {
    const term = this.make(TermKind.Parameter, index, ZERO, ZERO, 0).limitTo(range);
    term.inputDepth = 0;
    return term;
  }

  global(entity: Entity): Term {
    const term = this.address(TermKind.Global, entity.id, entity.name);
    term.entity = entity;
    term.inputDepth = 0;
    return term;
  }

  address(kind: TermKind, number: number, name: string): Term {
    const term = this.make(kind, number, ZERO, ZERO, 0);
    term.low = 1;
    term.name = name;
    return term;
  }

  loaded(address: Value, size: number, version: number, range: Range): Term {
    const term = this.make(TermKind.Loaded, size * 8, address, ZERO, version).limitTo(range);
    const depth = address.term === null ? -1 : address.term.inputDepth;
    if (version === 0 && depth >= 0 && depth < DEEPEST_INPUT) term.inputDepth = depth + 1;
    term.size = size;
    return term;
  }

  element(base: Term, index: Value, scale: number): Term {
    const term = this.make(TermKind.Element, scale, base.value, index, 0);
    term.object = base.object;
    term.low = 1;
    return term;
  }

  derived(operator: number, left: Value, right: Value): Term {
    const term = this.make(TermKind.Derived, operator, left, right, 0);
    const depth = Math.max(left.term?.inputDepth ?? 0, right.term?.inputDepth ?? 0);
    const areInputs = left.term?.isInput !== false && right.term?.isInput !== false;
    if (areInputs && depth <= DEEPEST_INPUT) term.inputDepth = depth + 1;
    return term;
  }

  result(callee: Entity, args: readonly Value[], range: Range): Term {
    const first = args.at(0) ?? ZERO;
    let rest = args.at(1) ?? ZERO;
    if (args.length > 2) rest = this.make(TermKind.Result, 0, rest, args[2], 0).value;
    return this.make(TermKind.Result, callee.id, first, rest, this.now).limitTo(range);
  }

  private make(kind: TermKind, number: number, left: Value, right: Value, version: number): Term {
    const hash = mix(mix(mix(mix(kind, number), hashOf(left)), hashOf(right)), version);
    const first = this.buckets.get(hash);
    for (let term = first; term !== undefined; term = term.nextInBucket) {
      const isAlike = term.kind === kind && term.number === number && term.version === version;
      if (isAlike && term.left.equals(left) && term.right.equals(right)) return term;
    }
    const term = new Term(++this.count, kind, number, left, right, version, first);
    this.buckets.set(hash, term);
    if (kind < TermKind.Loaded || kind === TermKind.Fresh) return term;
    const steadyLeft = steadyValue(left);
    const steadyRight = steadyValue(right);
    if (version !== 0 || steadyLeft !== left || steadyRight !== right)
      term.steady = this.make(kind, number, steadyLeft, steadyRight, 0);
    return term;
  }
}
