/**
 * Keeps the number of paths bounded. Paths that agree on all that reports depend on become one.
 * If too many remain, they are compared less and less closely. A merged path covers both of its
 * parts: where they differ on an object, the object escapes, and nothing is reported of it.
 */
import { commonFacts, findFact, hull } from "./facts.ts";
import { Range } from "./routine.ts";
import { type Cell, isOwned, Life, type State, type Status, UNTOUCHED } from "./state.ts";
import { mix, type Term, TermKind, type Value } from "./values.ts";

/** What must agree for paths to be merged, the strictest first. */
enum Likeness {
  /** Constants, null pointers, and which parameters have been followed. */
  Close,
  /** Which registers are zero. */
  Rough,
  /** What has been acquired and released. */
  Resources,
}

export function reduce(states: State[], limit: number): State[] {
  let left = states;
  for (const likeness of [Likeness.Close, Likeness.Rough, Likeness.Resources]) {
    left = mergeAlike(left, (state) => shapeOf(state, likeness));
    if (left.length <= limit) return left;
  }
  return [...left.slice(0, limit - 1), left.slice(limit - 1).reduce(merge)];
}

/** Merges the paths that have the same key. It may change them. */
export function mergeAlike(states: readonly State[], keyOf: (state: State) => number): State[] {
  const groups = new Map<number, State>();
  for (const state of states) {
    const key = keyOf(state);
    const other = groups.get(key);
    groups.set(key, other === undefined ? state : merge(other, state));
  }
  return [...groups.values()];
}

function shapeOfValue(state: State, { term, offset }: Value, likeness: Likeness): number {
  if (term === null) return likeness === Likeness.Close ? mix(1, offset | 0) : offset === 0 ? 1 : 0;
  const { object } = term;
  if (isOwned(state.statusOf(object))) return 2;
  const fact = findFact(state.facts, term);
  if (fact?.foundNull) return 3;
  if (likeness !== Likeness.Close) return 0;
  return object.kind <= TermKind.Variable ? mix(object.id, fact?.use ? 5 : 4) : 0;
}

/** Sums are used where the order of a table must not matter. */
function shapeOf(state: State, likeness: Likeness): number {
  let shape = likeness === Likeness.Close ? state.zeroParameters : 0;
  for (const [object, status] of state.statuses) {
    if (isOwned(status) || status.life >= Life.Released) shape += mix(object.id, status.life) >> 4;
  }
  if (likeness === Likeness.Resources) return shape;
  const { registers } = state;
  for (let index = 0; index < registers.length; index++) {
    const value = registers[index];
    const part = value === undefined ? 0 : shapeOfValue(state, value, likeness);
    if (part !== 0) shape += mix(part, index + 1) >> 4;
  }
  if (likeness === Likeness.Rough) return shape;
  for (const [object, cells] of state.cells) {
    if (!object.isInput && state.isExposed(object)) continue;
    for (const { address, value } of cells) {
      const part = shapeOfValue(state, value, Likeness.Rough);
      if (part !== 0) shape += mix(mix(part, object.id), address.offset | 0) >> 4;
    }
  }
  return shape;
}

/** The trail of the more credible path stands for both. */
export function merge(first: State, second: State): State {
  const isSecondBetter =
    second.lastSurprise < first.lastSurprise ||
    (second.lastSurprise === first.lastSurprise && second.lastFallback < first.lastFallback);
  return isSecondBetter ? new Merger(second, first).merge() : new Merger(first, second).merge();
}

interface Pair {
  readonly first: Value;
  readonly second: Value;
  readonly merged: Value;
}

class Merger {
  private readonly merged: State;
  private readonly pairs: Pair[] = [];
  /** Values that are no longer tracked. They escape once the merged memory is complete. */
  private readonly lost: Value[] = [];

  constructor(
    private readonly first: State,
    private readonly second: State,
  ) {
    this.merged = first.copy();
  }

  merge(): State {
    const { first, second, merged } = this;
    const { terms } = merged;
    merged.facts = commonFacts(first.facts, second.facts, terms.newMark());
    merged.beliefs = commonFacts(first.beliefs, second.beliefs, terms.newMark());
    merged.failure = second.failure === null ? null : first.failure;
    if (first.leaks !== second.leaks)
      merged.leaks = [...new Set([...first.leaks, ...second.leaks])];
    merged.zeroParameters &= second.zeroParameters;
    merged.epoch = Math.max(first.epoch, second.epoch);
    merged.lastEffect = Math.max(first.lastEffect, second.lastEffect);
    merged.clobbers ||= second.clobbers;
    if (first.statuses !== second.statuses) {
      for (const object of keysOfEither(first.statuses, second.statuses)) this.mergeStatus(object);
    }
    const count = Math.max(first.registers.length, second.registers.length);
    for (let index = 0; index < count; index++) {
      const mine = first.registers[index];
      const theirs = second.registers[index];
      // A variable that one path has not set is not one that it will read.
      merged.registers[index] = mine && theirs ? this.mergeValues(mine, theirs) : (mine ?? theirs);
    }
    if (first.cells !== second.cells) {
      for (const object of keysOfEither(first.cells, second.cells)) this.mergeCells(object);
    }
    for (const value of this.lost) merged.escape(value);
    return merged;
  }

  private mergeStatus(object: Term): void {
    const { first, second, merged } = this;
    const mine = first.statusOf(object);
    const theirs = second.statusOf(object);
    if (mine === theirs || covers(mine, theirs)) return;
    if (covers(theirs, mine)) {
      merged.setStatus(object, theirs);
      return;
    }
    // To release null does nothing, so a path on which it is null agrees with any other.
    const isMineMoot = mine.life === Life.Failed || first.isZero(object.value);
    const isTheirsMoot = theirs.life === Life.Failed || second.isZero(object.value);
    const kept = isMineMoot || (mine === UNTOUCHED && !isTheirsMoot) ? theirs : mine;
    const isMoot = isMineMoot || isTheirsMoot;
    const agree = mine.life === theirs.life || (isMoot && kept.life !== Life.Acquired);
    merged.setStatus(object, {
      ...kept,
      life: agree ? kept.life : Life.Foreign,
      isUnchecked: mine.isUnchecked && theirs.isUnchecked,
      isEscaped: false,
      // A list that was null here on one path may go on beyond what the other saw of it.
      isShared: mine.isShared || theirs.isShared || (isMoot && object.kind === TermKind.Loaded),
      version: mine.version === theirs.version ? mine.version : merged.terms.now,
    });
    if (!agree || mine.isEscaped || theirs.isEscaped) this.lost.push(object.value);
  }

  private mergeValues(mine: Value, theirs: Value): Value {
    if (mine.equals(theirs)) return theirs.origin === null ? theirs : mine;
    const known = this.pairs.find(
      ({ first, second }) => first.equals(mine) && second.equals(theirs),
    );
    if (known !== undefined) return known.merged;
    const { first, second, merged } = this;
    const object = mine.term?.object;
    let value: Value;
    if (object !== undefined && object === theirs.term?.object && object.low > 0) {
      value = merged.terms.element(object, merged.terms.unique().value, 1).value;
    } else {
      value = merged.invent(hull(first.bounds(mine), second.bounds(theirs)), merged.terms.unique());
      const status = this.commonResource(mine, theirs);
      if (status !== null && value.term !== null) merged.setStatus(value.term, status);
      if (mine.term !== null) this.lost.push(mine);
      if (theirs.term !== null) this.lost.push(theirs);
    }
    this.pairs.push({ first: mine, second: theirs, merged: value });
    return value;
  }

  /** Where each path has acquired something that the other has not, the two can count as one. */
  private commonResource(mine: Value, theirs: Value): Status | null {
    const { first, second } = this;
    if (mine.term === null || theirs.term === null) return null;
    const own = first.statusOf(mine.term);
    const other = second.statusOf(theirs.term);
    const areApart = !second.statuses.has(mine.term) && !first.statuses.has(theirs.term);
    if (!areApart || !isOwned(own) || !isOwned(other)) return null;
    if (own.releasers[0] !== other.releasers[0] || mine.offset !== 0 || theirs.offset !== 0)
      return null;
    // With several registers or any cell, an alias might be paired with something else.
    if (first.registers.length > 1 || this.isStored(first, mine) || this.isStored(second, theirs))
      return null;
    return { ...own, isUnchecked: own.isUnchecked && other.isUnchecked };
  }

  private isStored(state: State, { term }: Value): boolean {
    const holds = ({ value }: Cell): boolean => value.term?.object === term;
    return [...state.cells.values()].some((cells) => cells.some(holds));
  }

  private mergeCells(object: Term): void {
    const { first, second, merged } = this;
    const mine = first.cellsOf(object);
    const theirs = second.cellsOf(object);
    if (mine === theirs) return;
    const cells: Cell[] = [];
    const fills: Cell[] = [];
    for (let index = 0; index < mine.length + theirs.length; index++) {
      const isMine = index < mine.length;
      const cell = isMine ? mine[index] : theirs[index - mine.length];
      const twin = findTwin(isMine ? theirs : mine, cell);
      if (twin !== null && !isMine) continue;
      const { address, size, isFill, value } = cell;
      if (address.term !== object || (isFill && twin === null)) {
        for (const each of mine.concat(theirs)) this.lost.push(each.value);
        merged.blur(object.value);
        return;
      }
      if (isFill) fills.push(cell);
      else if (twin === cell) cells.push(cell);
      else {
        const other = twin?.value ?? (isMine ? second : first).load(address, size, Range.Signed);
        const both = isMine ? this.mergeValues(value, other) : this.mergeValues(other, value);
        cells.push({ address, size, value: both, isFill });
      }
    }
    merged.setCells(object, cells.concat(fills));
  }
}

function findTwin(cells: readonly Cell[], { address, size, isFill }: Cell): Cell | null {
  for (const cell of cells) {
    if (cell.address.equals(address) && cell.size === size && cell.isFill === isFill) return cell;
  }
  return null;
}

/** Whether the first claims nothing that the second does not, and leaves nothing more to escape. */
function covers(first: Status, second: Status): boolean {
  return (
    first.life === second.life &&
    first.version === second.version &&
    first.isUnchecked === second.isUnchecked &&
    first.isEscaped === second.isEscaped &&
    (first.isShared || !second.isShared)
  );
}

function keysOfEither(
  first: ReadonlyMap<Term, unknown>,
  second: ReadonlyMap<Term, unknown>,
): Term[] {
  const keys = [...first.keys()];
  for (const key of second.keys()) if (!first.has(key)) keys.push(key);
  return keys;
}
