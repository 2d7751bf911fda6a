/**
 * What is known at one point of an annotated function, on every path to it: what each pointer may
 * hold, and where each borrow may point. A pointer beyond a variable that has no entry is as its
 * declaration says.
 */
import { extendKey, FIRST_ELEMENT, Place, type Root, SOME_ELEMENT, THROUGH } from "./places.ts";

export enum Holds {
  Value = 1,
  Null = 2,
  /** It was never set, or its value has moved away. */
  Nothing = 4,
  /** A borrow of what is gone. */
  Dangling = 8,
  Anything = 15,
}

export interface Cause {
  readonly position: number;
  readonly message: string;
}

export interface Entry {
  readonly place: Place;
  /** A set of `Holds`: what it may hold here. */
  readonly holds: number;
  /** Likewise, what other code expects it to hold. */
  readonly declared: number;
  readonly isOwner: boolean;
  readonly cause: Cause | null;
  /** For a result of `realloc`: the argument, which is still there if this is null. */
  readonly resized: Entry | null;
}

/** Where a borrow points. */
export interface Loan {
  /** The very place, for as long as the variables in its path keep their values. */
  readonly origin: Place | null;
  /** It is at or beyond one of these, none of which starts at a borrow. Static data needs none. */
  readonly regions: readonly Place[];
  /** It is null exactly when the pointer that leads to its origin is. */
  readonly mirrors: boolean;
  /** It comes from a pointer to `const`, whose lender expects nothing beyond it to change. */
  readonly isReadOnly: boolean;
}

/** Where paths meet, what is known further along a list is let go, or a loop would never settle. */
const DEEPEST_FACT = 3;

export const STATIC_LOAN: Loan = { origin: null, regions: [], mirrors: false, isReadOnly: false };

/** Whether it holds something that other code must not come upon. */
export function isBroken({ holds, declared }: Entry): boolean {
  return (holds & ~declared) !== 0;
}

export function joinRegions(regions: readonly Place[]): Place[] {
  const byRoot = new Map<Root, Place>();
  for (const region of regions)
    byRoot.set(region.root, byRoot.get(region.root)?.commonStart(region) ?? region);
  return [...byRoot.values()];
}

export class Ledger {
  constructor(
    readonly entries = new Map<string, Entry>(),
    readonly loans = new Map<Root, Loan>(),
  ) {}

  copy(): Ledger {
    return new Ledger(new Map(this.entries), new Map(this.loans));
  }

  /** Equal for ledgers that say the same. */
  get signature(): string {
    const entries = [...this.entries].map(
      ([key, { holds, resized }]) => `${key}${holds}${resized?.place.key}`,
    );
    const loans = [...this.loans].map(([{ id }, { origin, regions, mirrors, isReadOnly }]) =>
      [id, origin?.key, regions.map(({ key }) => key).sort(), mirrors, isReadOnly].join(),
    );
    return [...entries, ...loans].sort().join("\n");
  }

  /** The same place by the path that its entries are kept under: not through a borrow, if possible. */
  resolve(place: Place): Place {
    const origin = place.steps[0] === THROUGH ? this.loans.get(place.root)?.origin : null;
    return origin ? origin.displaced(place.steps[1]).followedBy(...place.steps.slice(2)) : place;
  }

  holds(place: Place, declared: number): number {
    return this.entries.get(place.key)?.holds ?? (place.isDirect ? Holds.Nothing : declared);
  }

  set(entry: Entry): void {
    this.entries.set(entry.place.key, entry);
  }

  /** It is once more as its declaration says. */
  reset(entry: Entry): void {
    const holds = entry.declared & (Holds.Value | Holds.Null);
    if (entry.place.isDirect) this.set({ ...entry, holds, cause: null, resized: null });
    else this.entries.delete(entry.place.key);
  }

  /** A loan of a resolved place. */
  lend(place: Place, isReadOnly: boolean, mirrors: boolean): Loan {
    const origin = place.steps.includes(SOME_ELEMENT) ? null : place;
    return { origin, regions: this.regionsOf(place), mirrors, isReadOnly };
  }

  regionsOf(place: Place): readonly Place[] {
    if (!this.isInexact(place)) return [place];
    const regions = this.loans.get(place.root)?.regions ?? [];
    return place.steps[1] === FIRST_ELEMENT
      ? regions
      : regions.map((region) => region.displaced(SOME_ELEMENT));
  }

  /** Whether `inner` may lie at or in `outer`, or with `isBeyond`, past a pointer that is there. */
  mayReach(outer: Place, inner: Place, isBeyond: boolean): boolean {
    const isDeepEnough = (start: Place, end: Place, extraDepth: number): boolean =>
      end.steps.length >= start.steps.length && end.depth >= start.depth + extraDepth;
    if (outer.root === inner.root)
      return outer.mayAgreeWith(inner) && isDeepEnough(outer, inner, Number(isBeyond));
    const extraDepth = (this.isInexact(outer) ? outer.depth - 1 : 0) + Number(isBeyond);
    const ends = this.regionsOf(inner);
    return this.regionsOf(outer).some((start) =>
      ends.some(
        (end) =>
          start.mayAgreeWith(end) &&
          (this.isInexact(inner) || isDeepEnough(start, end, extraDepth)),
      ),
    );
  }

  mayBeSame(first: Place, second: Place): boolean {
    const [last, otherLast] = [first.steps.at(-1) ?? "", second.steps.at(-1) ?? ""];
    if (last.startsWith(".") && otherLast.startsWith(".") && last !== otherLast) return false;
    return this.mayReach(first, second, false) && this.mayReach(second, first, false);
  }

  /** The borrow no longer has an origin that can be named. What is known beyond it is kept. */
  forgetOrigin(root: Root, loan: Loan): void {
    const { origin } = loan;
    if (origin === null) return;
    const pointee = new Place(root).pointee;
    for (const entry of [...this.entries.values()]) {
      if (!origin.leadsTo(entry.place) || isBroken(entry)) continue;
      this.set({ ...entry, place: entry.place.rebased(origin, pointee), resized: null });
    }
    this.loans.set(root, { ...loan, origin: null, mirrors: false });
  }

  /** What holds on both of two paths. */
  static join(firstWay: Ledger, secondWay: Ledger): Ledger {
    const [first, second] = [firstWay.copy(), secondWay.copy()];
    const joined = new Ledger();
    for (const root of new Set([...first.loans.keys(), ...second.loans.keys()]))
      joined.loans.set(root, joinLoans(root, first, second));
    for (const [own, other] of [
      [first, second],
      [second, first],
    ]) {
      for (const [key, entry] of own.entries) {
        if (joined.entries.has(key)) continue;
        const twin = other.entries.get(key);
        if (twin === entry) joined.set(entry);
        else if (twin === undefined && other.isUnreachable(entry.place)) joined.set(entry);
        else joined.set(joinEntries(entry, twin, other.holds(entry.place, entry.declared)));
      }
    }
    for (const entry of joined.entries.values()) {
      const isTooDeep = entry.place.depth > DEEPEST_FACT && !isBroken(entry);
      if (isTooDeep || (!entry.place.isDirect && entry.holds === entry.declared))
        joined.entries.delete(entry.place.key);
    }
    return joined;
  }

  /** Whether some pointer on the way to a place surely has no value. */
  isUnreachable({ root, steps }: Place): boolean {
    let key = new Place(root).key;
    const start = new Place(root, steps.slice(0, Math.max(steps.indexOf(THROUGH), 0)));
    let unlisted = start.isDirect ? Holds.Nothing : Holds.Value;
    for (const step of steps) {
      if (step === THROUGH) {
        if (((this.entries.get(key)?.holds ?? unlisted) & Holds.Value) === 0) return true;
        unlisted = Holds.Value;
      }
      key = extendKey(key, [step]);
    }
    return false;
  }

  /** It is reached through a borrow, which could point anywhere in its regions. */
  private isInexact({ root, steps }: Place): boolean {
    return steps[0] === THROUGH && this.loans.has(root);
  }
}

function joinLoans(root: Root, first: Ledger, second: Ledger): Loan {
  const live = [first, second].flatMap((ledger) => {
    const loan = ledger.loans.get(root);
    const pointee = new Place(root, [THROUGH, FIRST_ELEMENT]);
    return loan === undefined || ledger.isUnreachable(pointee) ? [] : [{ ledger, loan }];
  });
  if (live.length < 2) return { ...(live.at(0)?.loan ?? STATIC_LOAN), mirrors: false };
  const [{ loan: mine }, { loan: theirs }] = live;
  const isSame = mine.origin?.key === theirs.origin?.key;
  if (!isSame) for (const { ledger, loan } of live) ledger.forgetOrigin(root, loan);
  return {
    origin: isSame ? mine.origin : null,
    regions: joinRegions([...mine.regions, ...theirs.regions]),
    mirrors: isSame && mine.mirrors && theirs.mirrors,
    isReadOnly: mine.isReadOnly || theirs.isReadOnly,
  };
}

function joinEntries(entry: Entry, twin: Entry | undefined, otherHolds: number): Entry {
  const resized = entry.resized?.place.key === twin?.resized?.place.key ? entry.resized : null;
  // The cause explains the worse of the two.
  const cause = otherHolds > entry.holds && twin !== undefined ? twin.cause : entry.cause;
  return { ...entry, holds: entry.holds | otherHolds, cause, resized };
}
