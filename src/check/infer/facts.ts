/**
 * What a path knows about its terms: a range for each, less some single values. Facts form a
 * list, latest first, which paths share up to where they parted.
 */
import type { Step } from "./steps.ts";
import type { Term } from "./values.ts";

/** Older facts are forgotten, which keeps the cost of a long function linear. */
const LONGEST_SEARCH = 256;
const MOST_EXCLUDED = 32;
const NONE_EXCLUDED: readonly number[] = [];

export interface Bounds {
  readonly low: number;
  readonly high: number;
  readonly excluded: readonly number[];
}

export class Fact implements Bounds {
  readonly low: number;
  readonly high: number;
  readonly excluded: readonly number[];
  readonly depth: number;
  /** Where the function's own test found it to be null. */
  foundNull: Step | null = null;
  /** Where an input was first followed as a pointer. */
  use: Step | null = null;
  /** Only that use says that it is not null. */
  isTakenOnTrust = false;

  constructor(
    readonly term: Term,
    bounds: Bounds,
    readonly next: Fact | null,
  ) {
    this.low = bounds.low;
    this.high = bounds.high;
    this.excluded = bounds.excluded;
    this.depth = next === null ? 1 : next.depth + 1;
    term.hasFacts = true;
  }
}

export function between(low: number, high: number): Bounds {
  return { low, high, excluded: NONE_EXCLUDED };
}

export function allBut(excluded: readonly number[]): Bounds {
  return { low: Number.NEGATIVE_INFINITY, high: Number.POSITIVE_INFINITY, excluded };
}

export function shifted(bounds: Bounds, amount: number): Bounds {
  if (amount === 0) return bounds;
  const { low, high, excluded } = bounds;
  const moved = excluded.length === 0 ? excluded : excluded.map((value) => value + amount);
  return { low: low + amount, high: high + amount, excluded: moved };
}

export function allows({ low, high, excluded }: Bounds, value: number): boolean {
  return low <= value && value <= high && !excluded.includes(value);
}

/** Null if no value is in both. */
export function intersect(first: Bounds, second: Bounds): Bounds | null {
  let low = Math.max(first.low, second.low);
  let high = Math.min(first.high, second.high);
  if (first.excluded.length + second.excluded.length === 0)
    return low > high ? null : between(low, high);
  const holes = [...first.excluded, ...second.excluded].filter(Number.isSafeInteger);
  holes.sort((a, b) => a - b);
  for (const hole of holes) if (hole === low) low++;
  for (const hole of holes.toReversed()) if (hole === high) high--;
  if (low > high) return null;
  const excluded = holes.filter((hole, at) => hole > low && hole < high && hole !== holes[at + 1]);
  return { low, high, excluded: excluded.slice(0, MOST_EXCLUDED) };
}

/** Bounds that hold for the values of either. */
export function hull(first: Bounds, second: Bounds): Bounds {
  const low = Math.min(first.low, second.low);
  const high = Math.max(first.high, second.high);
  const excluded: number[] = [];
  for (const value of first.excluded) if (!allows(second, value)) excluded.push(value);
  for (const value of second.excluded)
    if (value < first.low || value > first.high) excluded.push(value);
  const gapStart = Math.min(first.high, second.high) + 1;
  const gapEnd = Math.max(first.low, second.low);
  if (
    gapEnd - gapStart <= MOST_EXCLUDED &&
    Number.isSafeInteger(gapStart) &&
    Number.isSafeInteger(gapEnd)
  ) {
    for (let value = gapStart; value < gapEnd; value++) excluded.push(value);
  } else if (gapStart <= 0 && gapEnd > 0) excluded.push(0);
  return {
    low,
    high,
    excluded: excluded.length === 0 ? NONE_EXCLUDED : excluded.slice(0, MOST_EXCLUDED),
  };
}

export function areSame(first: Bounds, second: Bounds): boolean {
  const hasSameEnds = first.low === second.low && first.high === second.high;
  return hasSameEnds && first.excluded.length === second.excluded.length;
}

export function findFact(facts: Fact | null, term: Term): Fact | null {
  if (!term.hasFacts) return null;
  let fact = facts;
  for (let count = 0; fact !== null && count < LONGEST_SEARCH; count++, fact = fact.next) {
    if (fact.term === term) return fact;
  }
  return null;
}

export function boundsOf(facts: Fact | null, term: Term): Bounds {
  return findFact(facts, term) ?? between(term.low, term.high);
}

/** The latest fact of each term, down to `end`, oldest first. */
export function latestFacts(facts: Fact | null, end: Fact | null, mark: number): Fact[] {
  const latest: Fact[] = [];
  for (let fact = facts; fact !== null && fact !== end; fact = fact.next) {
    if (fact.term.mark !== mark) latest.push(fact);
    fact.term.mark = mark;
  }
  return latest.reverse();
}

/** What holds on both of two paths. */
export function commonFacts(first: Fact | null, second: Fact | null, mark: number): Fact | null {
  let shared = first;
  for (let other = second; shared !== other; ) {
    if (shared !== null && (other === null || shared.depth >= other.depth)) shared = shared.next;
    else other = other?.next ?? null;
  }
  let common = shared;
  for (const fact of latestFacts(first, shared, mark)) {
    const { term } = fact;
    const other = findFact(second, term);
    if (other === null) continue;
    const bounds = hull(fact, other);
    const use = other.use === null ? null : fact.use;
    const before = findFact(shared, term);
    const isNews = !areSame(bounds, before ?? between(term.low, term.high));
    if (!isNews && use === (before?.use ?? null)) continue;
    common = new Fact(term, bounds, common);
    common.use = use;
    common.isTakenOnTrust = fact.isTakenOnTrust && other.isTakenOnTrust;
    common.foundNull = other.foundNull === null ? null : fact.foundNull;
  }
  return common;
}
