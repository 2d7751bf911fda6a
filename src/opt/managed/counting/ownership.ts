/**
 * Ownership inference: which references in a function need a count of their own.
 *
 * A caller keeps its arguments alive, so parameters need none, and a result or a new cell comes
 * with one. A reference that is read from a cell is *borrowed*: the path that led to it keeps it
 * alive until a drop (see drops.ts) may cut that path. If such a drop is likely while it is live,
 * it is counted from the start, and otherwise only on reaching one. Whatever count lies at the head
 * of the path is given up no sooner than the borrower's last use.
 */
import { typesMayAlias } from "../../../ir/access.ts";
import type { Dominators } from "../../../ir/analysis/dominators.ts";
import type { Func } from "../../../ir/function.ts";
import { type Block, type Edge, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { AliasAnalysis, objectOf } from "../../analysis/alias.ts";
import type { Frequencies } from "../../analysis/frequency.ts";
import type { FunctionContext } from "../../context.ts";
import { flagByFlow } from "../references.ts";
import { isDroppingCall } from "./drops.ts";
import { type Range, RangeTracer } from "./ranges.ts";

export enum Hold {
  Borrowed,
  /** It has a count on some paths only: once it has met a drop, or if an edge brought one. */
  Sometimes,
  Owned,
  /**
   * A slot of the frame owns it, and is emptied when the function returns, if not before. This is
   * for a range that is too costly to trace, or that overlaps too many others to release at every
   * exit.
   */
  Pinned,
}

/** What an edge gives a parameter with its argument. */
export enum Passing {
  Nothing,
  /** The argument's count, if it happens to have one. */
  AnyCount,
  Count,
}

/** A reference is owned if it would need a count this often anyway. */
const LIKELY = 0.5;
// Limits that keep the analysis linear. Past the first three, a reference is owned.
const LONGEST_PATH = 6;
const MOST_LINKS = 12;
const MOST_SURVEYED = 32;
const MOST_STORES_TRIED = 32;
const MOST_ROUNDS = 8;
const MOST_OVERLAPPING = 24;

export class Reference {
  hold = Hold.Borrowed;
  /** The instructions that need it alive; in the end, with those that need what borrows from it. */
  readonly users: Value[] = [];
  /** What it borrows from. Each is defined before it on every path. */
  lenders: Reference[] = [];
  /** The loads along the paths that led to it. */
  links: Value[] = [];
  pathLength = 0;
  /** The drops that it must have a count for, if it has one only sometimes; one to a block. */
  readonly drops: Value[] = [];
  /** Where it keeps its count, if it has one. */
  range: Range = [];

  constructor(readonly value: Value) {}

  get isOwned(): boolean {
    return this.hold >= Hold.Owned;
  }
}

/** What the analysis is told of a function. */
export interface Survey {
  readonly frequencies: Frequencies;
  readonly replacingStores: ReadonlySet<Value>;
  /** The calls whose arguments something else keeps alive. */
  readonly coveredCalls: ReadonlySet<Value>;
  /** The `ref` that keeps a pointer good, or `NO_VALUE`. */
  ownerOf(pointer: Value): Value;
}

/** Flags each `ref` that may be the only thing to keep its cell alive. */
export function findCountedReferences({ fn, graph }: FunctionContext): Uint8Array {
  return flagByFlow(
    fn,
    graph.blocks(),
    Type.Ref,
    (value) =>
      comesCounted(fn, value) || fn.op(value) === Op.Load || recast(fn, value) !== NO_VALUE,
  );
}

export function comesCounted(fn: Func, value: Value): boolean {
  const op = fn.op(value);
  return op === Op.Call || op === Op.Result || op === Op.Allocate;
}

/** The `ref` whose bits this one was made of, if there is one. */
function recast(fn: Func, value: Value): Value {
  if (fn.op(value) !== Op.Bitcast || fn.op(fn.first(value)) !== Op.Bitcast) return NO_VALUE;
  const original = fn.first(fn.first(value));
  return fn.type(original) === Type.Ref ? original : NO_VALUE;
}

export class Ownership {
  /** Each comes after its lenders. */
  readonly references = new Map<Value, Reference>();
  private readonly fn: Func;
  private readonly dominators: Dominators;
  private readonly aliases: AliasAnalysis;
  private readonly tracer: RangeTracer;
  /** By instruction: the first drop in its block from it on. */
  private readonly nextDrops: Int32Array;

  constructor(
    context: FunctionContext,
    private readonly survey: Survey,
  ) {
    const { module, fn, graph } = context;
    const blocks = graph.blocks();
    this.fn = fn;
    this.dominators = graph.dominators();
    this.aliases = new AliasAnalysis(context);
    this.tracer = new RangeTracer(fn, blocks);
    this.nextDrops = fn.sideTable(fn.valueCount);
    for (const block of blocks) {
      let drop = NO_VALUE;
      for (let inst = fn.terminator(block); inst !== NO_VALUE; inst = fn.previous(inst)) {
        if (survey.replacingStores.has(inst) || isDroppingCall(module, fn, inst)) drop = inst;
        this.nextDrops[inst] = drop;
      }
    }
    this.findUses(blocks, findCountedReferences(context));
    for (const reference of this.references.values()) this.decide(reference);
    this.settleParameters();
    this.traceCounts();
    this.pinCrowded();
  }

  passing(parameter: Reference, edge: Edge): Passing {
    const { fn } = this;
    if (parameter.isOwned) return Passing.Count;
    const block = fn.blockOf(parameter.value);
    const argument = this.references.get(fn.edgeArgument(edge, fn.immediate(parameter.value)));
    if (argument === undefined) return Passing.Nothing;
    if (comesCounted(fn, argument.value)) return Passing.Count;
    if (this.outlasts(argument, block)) return Passing.Nothing;
    if (argument.isOwned || !this.hasLastingLenders(argument, block)) return Passing.Count;
    return argument.hold === Hold.Borrowed ? Passing.Nothing : Passing.AnyCount;
  }

  private findUses(blocks: readonly Block[], isCounted: Uint8Array): void {
    const { fn, references, survey } = this;
    const define = (value: Value): void => {
      if (isCounted[value] === 1) references.set(value, new Reference(value));
    };
    const use = (value: Value, user: Value): void => {
      const cell = fn.type(value) === Type.Ptr ? survey.ownerOf(value) : value;
      if (isCounted[cell] === 1) references.get(cell)?.users.push(user);
    };
    for (const block of blocks) {
      fn.parameters(block).forEach(define);
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        const op = fn.op(inst);
        define(inst);
        if (op === Op.Result || (op === Op.Call && survey.coveredCalls.has(inst))) continue;
        // What a call goes to is code.
        for (let index = fn.operandCount(inst) - 1; index >= (op === Op.Call ? 1 : 0); index--) {
          use(fn.operand(inst, index), inst);
        }
      }
      for (let way = 0; way < fn.successorCount(block); way++) {
        for (const value of fn.edgeArguments(fn.edge(block, way))) use(value, fn.terminator(block));
      }
    }
  }

  private decide(reference: Reference): void {
    const { fn } = this;
    const { value } = reference;
    const { frequencies } = this.survey;
    reference.hold = Hold.Owned;
    if (comesCounted(fn, value) || !this.findLenders(reference)) return;
    const range = this.tracer.trace(value, reference.users);
    if (range === null) {
      reference.hold = Hold.Pinned;
      return;
    }
    reference.range = range;
    reference.hold = Hold.Borrowed;
    const home = fn.blockOf(value);
    const enough = LIKELY * frequencies.ofBlock[home];
    let need = 0;
    for (const edge of fn.op(value) === Op.Parameter ? fn.incomingEdges(home) : []) {
      if (this.passing(reference, edge) === Passing.Count) need += frequencies.ofEdge(edge);
    }
    for (let index = 0; index < range.length && need < enough; index++) {
      const { block, last } = range[index];
      const isAfterValue = index === 0 && fn.op(value) !== Op.Parameter;
      const drop = this.firstDrop(
        reference,
        isAfterValue ? value : fn.firstInstruction(block),
        last,
      );
      if (drop === NO_VALUE) continue;
      reference.drops.push(drop);
      reference.hold = Hold.Sometimes;
      need += frequencies.ofBlock[block];
    }
    if (need >= enough) reference.hold = Hold.Owned;
  }

  /** A parameter borrows from whatever, along its arguments' paths, is there before its block. */
  private findLenders(reference: Reference): boolean {
    const { fn } = this;
    const isParameter = fn.op(reference.value) === Op.Parameter;
    const block = fn.blockOf(reference.value);
    const lenders = new Set<Reference>();
    const links = new Set<Value>();
    const surveyed = new Set([reference.value]);
    // The set grows as it is walked.
    for (const value of surveyed) {
      if (surveyed.size > MOST_SURVEYED) return false;
      if (fn.op(value) === Op.Load) links.add(value);
      if (fn.op(value) === Op.Parameter && fn.incomingCount(fn.blockOf(value)) > MOST_SURVEYED) {
        return false;
      }
      for (const source of this.sourcesOf(value)) {
        const known = this.references.get(source);
        // An edge hands such a count on.
        if (known === undefined || (fn.op(value) === Op.Parameter && comesCounted(fn, source)))
          continue;
        if (!isParameter || this.outlasts(known, block)) lenders.add(known);
        else if (!comesCounted(fn, source)) surveyed.add(source);
      }
    }
    for (const lender of lenders) {
      if (lender.isOwned) continue;
      for (const link of lender.links) links.add(link);
      reference.pathLength = Math.max(reference.pathLength, lender.pathLength + 1);
    }
    reference.lenders = [...lenders];
    reference.links = [...links];
    return reference.pathLength < LONGEST_PATH && links.size <= MOST_LINKS;
  }

  private sourcesOf(value: Value): Value[] {
    const { fn } = this;
    switch (fn.op(value)) {
      case Op.Load:
        return [this.survey.ownerOf(fn.first(value))];
      case Op.Select:
        return [fn.second(value), fn.third(value)];
      case Op.Parameter:
        return fn
          .incomingEdges(fn.blockOf(value))
          .map((edge) => fn.edgeArgument(edge, fn.immediate(value)));
      default:
        return [recast(fn, value)];
    }
  }

  /** Whether the block's parameters can borrow from it. */
  private outlasts({ value }: Reference, block: Block): boolean {
    const home = this.fn.blockOf(value);
    return home !== block && this.dominators.dominates(home, block);
  }

  /** Whether no count that it relies on ends on the way into the block. */
  private hasLastingLenders({ lenders }: Reference, block: Block): boolean {
    return lenders.every(
      (lender) =>
        this.outlasts(lender, block) ||
        (lender.hold === Hold.Borrowed && this.hasLastingLenders(lender, block)),
    );
  }

  /** A call needs its arguments throughout, but a store is done with its own before it drops. */
  private firstDrop(reference: Reference, from: Value, last: Value): Value {
    const { fn, nextDrops } = this;
    const { positions } = this.tracer;
    const end = last === NO_VALUE ? Number.POSITIVE_INFINITY : positions[last];
    let drop = nextDrops[from] as Value;
    for (let tried = 0; drop !== NO_VALUE && positions[drop] <= end; tried++) {
      if (fn.op(drop) === Op.Call) return drop;
      if (drop !== last && (tried > MOST_STORES_TRIED || this.mayCut(drop, reference))) return drop;
      drop = nextDrops[fn.next(drop)] as Value;
    }
    return NO_VALUE;
  }

  /** Offsets are not compared, since a link may have been read on an earlier trip round a loop. */
  private mayCut(store: Value, { links }: Reference): boolean {
    const { fn } = this;
    const object = objectOf(fn, fn.first(store));
    return links.some(
      (load) =>
        typesMayAlias(fn.flags(store), fn.flags(load)) &&
        this.aliases.mayBeSame(object, objectOf(fn, fn.first(load))),
    );
  }

  /** A parameter has a count sometimes if any edge may bring one, which may come round a loop. */
  private settleParameters(): void {
    const { fn } = this;
    let unsettled = [...this.references.values()].filter(
      ({ value, hold }) => hold === Hold.Borrowed && fn.op(value) === Op.Parameter,
    );
    for (let round = 0, before = -1; unsettled.length !== before; round++) {
      before = unsettled.length;
      unsettled = unsettled.filter((parameter) => {
        const edges = fn.incomingEdges(fn.blockOf(parameter.value));
        const brings = (edge: Edge): boolean => this.passing(parameter, edge) !== Passing.Nothing;
        if (round === MOST_ROUNDS || edges.some(brings)) parameter.hold = Hold.Sometimes;
        return parameter.hold === Hold.Borrowed;
      });
    }
  }

  private traceCounts(): void {
    const inOrder = [...this.references.values()];
    const reliesOnCount = new Set<Reference>();
    for (const reference of inOrder) {
      if (
        reference.hold !== Hold.Borrowed ||
        reference.lenders.some((one) => reliesOnCount.has(one))
      ) {
        reliesOnCount.add(reference);
      }
    }
    const extended = new Set<Reference>();
    for (const reference of inOrder.reverse()) {
      const { value, users, hold } = reference;
      if (hold === Hold.Pinned) continue;
      for (const lender of reference.isOwned ? [] : reference.lenders) {
        if (!reliesOnCount.has(lender)) continue;
        for (const user of new Set(users)) lender.users.push(user);
        extended.add(lender);
      }
      if (hold === Hold.Borrowed || (reference.range.length > 0 && !extended.has(reference)))
        continue;
      const range = this.tracer.trace(value, users);
      if (range === null) reference.hold = Hold.Pinned;
      reference.range = range ?? [];
    }
  }

  /** Short ranges choose first, which leaves the long ones to be pinned. */
  private pinCrowded(): void {
    const counted = [...this.references.values()].filter(({ hold }) => hold !== Hold.Borrowed);
    if (counted.length <= MOST_OVERLAPPING) return;
    const crowds = this.fn.sideTable(this.fn.blockCount);
    for (const reference of counted.sort((one, other) => one.range.length - other.range.length)) {
      const passed = reference.range.filter(({ last }) => last === NO_VALUE);
      if (passed.some(({ block }) => crowds[block] === MOST_OVERLAPPING))
        reference.hold = Hold.Pinned;
      else for (const { block } of passed) crowds[block]++;
    }
  }
}
