/**
 * All that is known at one point of one path: the registers, what has been stored, what has become
 * of each object, and the facts. A copy shares its tables until it changes them.
 *
 * An object is private while no code out of sight can reach it. Variables, allocations and what
 * parameters point at start so, and distinct terms are taken to point at distinct objects. Once an
 * object has escaped it cannot leak, and any unknown call may change it.
 */
import { CLOSE } from "../library.ts";
import {
  areSame,
  type Bounds,
  between,
  boundsOf,
  Fact,
  findFact,
  intersect,
  shifted,
} from "./facts.ts";
import type { Fault } from "./faults.ts";
import { Range } from "./routine.ts";
import type { Step, Trail } from "./steps.ts";
import { type Term, TermKind, type Terms, Value } from "./values.ts";

export enum Life {
  /** Nothing is known of where it came from. */
  Foreign,
  Acquired,
  /** It was to be acquired, but is null or a negative descriptor. */
  Failed,
  Released,
  /** A variable whose scope has ended. */
  Expired,
}

/** What has become of an object. */
export interface Status {
  readonly life: Life;
  /** The functions that may release it; or, once it is released, the one that did. */
  readonly releasers: readonly string[];
  readonly acquired: Step | null;
  readonly ended: Step | null;
  /** Of the first place that held it. */
  readonly name: string;
  /** It may have failed, and nothing has looked. */
  readonly isUnchecked: boolean;
  readonly isEscaped: boolean;
  /** The pointers in it have escaped. */
  readonly isShared: boolean;
  /** When it was last overwritten in some unknown way, or 0. */
  readonly version: number;
}

export const UNTOUCHED: Status = {
  life: Life.Foreign,
  releasers: [],
  acquired: null,
  ended: null,
  name: "",
  isUnchecked: false,
  isEscaped: false,
  isShared: false,
  version: 0,
};

const ESCAPED: Status = { ...UNTOUCHED, isEscaped: true };

/** Something stored. Those of an object are listed latest first. */
export interface Cell {
  readonly address: Value;
  readonly size: number;
  readonly value: Value;
  /** Every part of it is zero. */
  readonly isFill: boolean;
}

/** A test whose arms have not met again, so that the path is here only because of its outcome. */
export interface Guard {
  readonly outer: Guard | null;
  readonly meeting: number;
  readonly time: number;
}

const NO_LEAKS: readonly Fault[] = [];
const NO_CELLS: readonly Cell[] = [];
/** An object that would have more is forgotten, as a table that is being filled in may as well be. */
const MOST_CELLS = 48;
/** The standard streams are not the function's to close. */
const LAST_STANDARD_DESCRIPTOR = 2;

export function isOwned({ life, isEscaped }: Status): boolean {
  return life === Life.Acquired && !isEscaped;
}

export class State {
  registers: (Value | undefined)[] = [];
  facts: Fact | null = null;
  /** Facts about steady terms: what would be known if calls changed nothing. */
  beliefs: Fact | null = null;
  trail: Trail | null = null;
  guards: Guard | null = null;
  /** The last failure of an allocation that the path has seen. */
  failure: Step | null = null;
  /** Those found since then, which count only if the program goes on. */
  leaks: readonly Fault[] = NO_LEAKS;
  /** The parameters that it has found to be zero, as a bit each. */
  zeroParameters = 0;
  /** When unknown code last ran. */
  epoch = 0;
  /** When a call last stored anything. */
  lastEffect = 0;
  /** When the path last went against a belief, which real runs may never do. */
  lastSurprise = 0;
  /** When it last assumed its way into a fallback. */
  lastFallback = 0;
  /** It may have changed memory in ways that `cells` does not show. */
  clobbers = false;
  /** False only if nothing can leak. */
  mayOwn = false;
  private cellTable = new Map<Term, readonly Cell[]>();
  private statusTable = new Map<Term, Status>();
  private sharesCells = false;
  private sharesStatuses = false;

  constructor(readonly terms: Terms) {}

  get cells(): ReadonlyMap<Term, readonly Cell[]> {
    return this.cellTable;
  }

  get statuses(): ReadonlyMap<Term, Status> {
    return this.statusTable;
  }

  copy(): State {
    const copy = new State(this.terms);
    copy.registers = this.registers.slice();
    copy.facts = this.facts;
    copy.beliefs = this.beliefs;
    copy.trail = this.trail;
    copy.guards = this.guards;
    copy.failure = this.failure;
    copy.leaks = this.leaks;
    copy.zeroParameters = this.zeroParameters;
    copy.epoch = this.epoch;
    copy.lastEffect = this.lastEffect;
    copy.lastSurprise = this.lastSurprise;
    copy.lastFallback = this.lastFallback;
    copy.clobbers = this.clobbers;
    copy.mayOwn = this.mayOwn;
    copy.cellTable = this.cellTable;
    copy.statusTable = this.statusTable;
    copy.sharesCells = this.sharesCells = true;
    copy.sharesStatuses = this.sharesStatuses = true;
    return copy;
  }

  statusOf(object: Term): Status {
    return this.statusTable.get(object) ?? UNTOUCHED;
  }

  setStatus(object: Term, status: Status): void {
    if (this.sharesStatuses) this.statusTable = new Map(this.statusTable);
    this.sharesStatuses = false;
    if (status === UNTOUCHED) this.statusTable.delete(object);
    else this.statusTable.set(object, status);
    this.mayOwn ||= isOwned(status);
  }

  update(object: Term, changes: Partial<Status>): void {
    this.setStatus(object, { ...this.statusOf(object), ...changes });
  }

  cellsOf(object: Term): readonly Cell[] {
    return this.cellTable.get(object) ?? NO_CELLS;
  }

  setCells(object: Term, cells: readonly Cell[]): void {
    if (cells.length === 0 && !this.cellTable.has(object)) return;
    if (this.sharesCells) this.cellTable = new Map(this.cellTable);
    this.sharesCells = false;
    if (cells.length === 0) this.cellTable.delete(object);
    else this.cellTable.set(object, cells);
  }

  bounds({ term, offset }: Value): Bounds {
    return term === null ? between(offset, offset) : shifted(boundsOf(this.facts, term), offset);
  }

  isZero(value: Value): boolean {
    const { low, high } = this.bounds(value);
    return low === 0 && high === 0;
  }

  /** Narrows what is known of a value. Returns false if that leaves it nothing to be. */
  assume(value: Value, wanted: Bounds): boolean {
    const { term } = value;
    if (term === null) return intersect(this.bounds(value), wanted) !== null;
    const before = boundsOf(this.facts, term);
    const bounds = intersect(before, shifted(wanted, -value.offset));
    if (bounds === null) return false;
    if (areSame(bounds, before)) return true;
    this.learn(term, bounds);
    if (term.kind === TermKind.Parameter && bounds.low === 0 && bounds.high === 0)
      this.zeroParameters |= 1 << term.number;
    const status = this.statusOf(term);
    if (status.life === Life.Foreign || status.life === Life.Expired) return true;
    // Some functions fail with a constant other than null, as `iconv_open` does.
    const hasFailed =
      bounds.low === bounds.high ||
      bounds.high <= (status.releasers[0] === CLOSE ? LAST_STANDARD_DESCRIPTOR : 0);
    if (hasFailed && status.acquired !== null) this.failure = status.acquired;
    if (hasFailed) this.update(term, { life: Life.Failed, isUnchecked: false });
    else if (status.isUnchecked) this.update(term, { isUnchecked: false });
    return true;
  }

  /** Gives the new fact, which keeps what the old one said beside its bounds. */
  learn(term: Term, bounds: Bounds): Fact {
    const old = findFact(this.facts, term);
    const fact = new Fact(term, bounds, this.facts);
    fact.foundNull = old?.foundNull ?? null;
    fact.use = old?.use ?? null;
    fact.isTakenOnTrust = old?.isTakenOnTrust ?? false;
    this.facts = fact;
    return fact;
  }

  /** Notes an assumption about a steady term, and whether it goes against an earlier one. */
  believe(steady: Term, bounds: Bounds, isRemembered: boolean): void {
    const before = findFact(this.beliefs, steady);
    const both = before === null ? bounds : intersect(before, bounds);
    if (both === null) this.lastSurprise = this.terms.now;
    if (isRemembered) this.beliefs = new Fact(steady, both ?? bounds, this.beliefs);
  }

  /** Whether code out of sight may reach an object. */
  isExposed(object: Term): boolean {
    const status = this.statusOf(object);
    if (status.isEscaped) return true;
    if (status.acquired !== null || object.isOnStack || object.kind === TermKind.Parameter)
      return false;
    const holder = object.left.term;
    if (object.kind !== TermKind.Loaded || !object.isInput || holder === null) return true;
    return this.statusOf(holder).isShared || this.isExposed(holder);
  }

  load(address: Value, size: number, range: Range): Value {
    const { term, offset } = address;
    if (term === null) return this.terms.fresh(range).value;
    const { object } = term;
    for (const cell of this.cellsOf(object)) {
      if (cell.address.term !== term) continue;
      const start = cell.address.offset;
      if (start >= offset + size || start + cell.size <= offset) continue;
      const isWithin = start <= offset && offset + size <= start + cell.size;
      if (isWithin && (cell.isFill || cell.size === size)) return cell.value;
      this.escape(cell.value);
      return this.terms.fresh(range).value;
    }
    const { version } = this.statusOf(object);
    const latest = this.epoch > version && this.isExposed(object) ? this.epoch : version;
    const loaded = this.terms.loaded(address, size, latest, range);
    // It may be any element, or lie deeper than callers are told of.
    const isUntracked = term !== object || (latest === 0 && object.isInput && !loaded.isInput);
    if (isUntracked && loaded.isHandle) this.share(address);
    return loaded.value;
  }

  store(address: Value, size: number, value: Value, isFill = false): void {
    const { term, offset } = address;
    if (term === null) {
      this.escape(value);
      return;
    }
    const { object } = term;
    const cells = this.cellsOf(object);
    const isElsewhere = (cell: Cell): boolean => cell.address.term !== term;
    const isNewPlace = cells.length === 0 ? term !== object : cells.some(isElsewhere);
    if (isNewPlace || cells.length >= MOST_CELLS) this.blur(address);
    const isLost = !object.isInput && this.isExposed(object);
    if (isLost || term !== object) this.escape(value);
    this.clobbers ||= isLost;
    const kept = [{ address, size, value, isFill }];
    for (const cell of this.cellsOf(object)) {
      const start = cell.address.offset;
      if (start < offset || start + cell.size > offset + size) kept.push(cell);
    }
    this.setCells(object, kept);
  }

  escape({ term }: Value): void {
    if (term === null || !this.markEscaped(term.object)) return;
    const pending = [term.object];
    for (let object = pending.pop(); object !== undefined; object = pending.pop()) {
      for (const { value } of this.cellsOf(object)) {
        if (value.term !== null && this.markEscaped(value.term.object))
          pending.push(value.term.object);
      }
    }
  }

  /** Returns false if that changes nothing. */
  private markEscaped(object: Term): boolean {
    const { kind, isInput } = object;
    if (kind === TermKind.Global || kind === TermKind.Derived) return false;
    if (kind === TermKind.Loaded && (!isInput || !object.isHandle)) return false;
    const status = this.statusOf(object);
    if (status.isEscaped || !(isInput || object.isOnStack || status.acquired !== null))
      return false;
    this.setStatus(object, status === UNTOUCHED ? ESCAPED : { ...status, isEscaped: true });
    return true;
  }

  /** Lets the pointers in an object escape, but not the object. */
  share({ term }: Value): void {
    if (term === null) return;
    const { object } = term;
    for (const cell of this.cellsOf(object)) this.escape(cell.value);
    const { isShared, isEscaped } = this.statusOf(object);
    if (object.isInput && !isShared && !isEscaped) this.update(object, { isShared: true });
  }

  /** Forgets what an object holds. */
  blur(pointer: Value): void {
    if (pointer.term === null) return;
    const { object } = pointer.term;
    this.share(pointer);
    this.setCells(object, NO_CELLS);
    this.clobbers ||= !object.isInput && this.isExposed(object);
    this.update(object, { version: this.terms.now });
  }

  /** Unknown code runs, and may do anything to what it can reach. */
  havoc(): void {
    this.epoch = this.lastEffect = this.terms.now;
    this.clobbers = true;
    // An input that escapes in one round exposes what was loaded from it to the next.
    for (let hasChanged = true; hasChanged; ) {
      hasChanged = false;
      for (const [object, cells] of this.cellTable) {
        if (!this.isExposed(object)) continue;
        for (const cell of cells) this.escape(cell.value);
        this.setCells(object, NO_CELLS);
        hasChanged = true;
      }
    }
  }

  /** Marks the objects that the program can still reach, and gives the mark. */
  markReachable(): number {
    const mark = this.terms.newMark();
    const pending: Term[] = [];
    const reach = (object: Term): void => {
      if (object.mark !== mark) pending.push(object);
      object.mark = mark;
    };
    for (const value of this.registers) if (value?.term) reach(value.term.object);
    for (const object of this.cellTable.keys()) {
      if (object.isInput || object.kind === TermKind.Variable) reach(object);
    }
    for (let object = pending.pop(); object !== undefined; object = pending.pop()) {
      for (const { value } of this.cellsOf(object)) if (value.term) reach(value.term.object);
    }
    return mark;
  }

  /** Drops what is known of objects that nothing can name again, so that paths look alike. */
  collect(): void {
    if (this.cellTable.size + this.statusTable.size === 0) return;
    const mark = this.markReachable();
    const isGone = (object: Term): boolean =>
      object.mark !== mark && !object.isInput && object.kind !== TermKind.Loaded;
    for (const object of this.cellTable.keys()) if (isGone(object)) this.setCells(object, NO_CELLS);
    for (const [object, status] of this.statusTable) {
      const isLiving = object.kind === TermKind.Variable && status.life !== Life.Expired;
      if (isGone(object) && !isLiving && !isOwned(status)) this.setStatus(object, UNTOUCHED);
    }
  }

  /** A fresh value within `bounds`. */
  invent(bounds: Bounds, term = this.terms.fresh(Range.Signed)): Value {
    if (bounds.low === bounds.high) return new Value(null, bounds.low);
    if (!areSame(bounds, between(term.low, term.high)))
      this.facts = new Fact(term, bounds, this.facts);
    return term.value;
  }
}
