/** What inference knows of a value: which primitives it may be, and which objects. */
import type { Thing } from "./things.ts";

export enum Kind {
  Undefined = 1 << 0,
  Null = 1 << 1,
  Hole = 1 << 2,
  False = 1 << 3,
  True = 1 << 4,
  /** A number held as an integer, between `low` and `high`. */
  Integer = 1 << 5,
  // The next three each allow any number in any form. They differ in what to expect.
  /** Seldom: what integers give on overflow, NaN, or -0. */
  Inexact = 1 << 6,
  /** A whole number too large for an integer. */
  Large = 1 << 7,
  Fraction = 1 << 8,
  /** An interned string. */
  Atom = 1 << 9,
  /** Any string. */
  Text = 1 << 10,
  Symbol = 1 << 11,
  BigInt = 1 << 12,
  /** Any object that inference does not follow, or that has escaped. */
  Foreign = 1 << 13,

  Nullish = Undefined | Null,
  /** What has no properties, so that using one throws. */
  Missing = Nullish | Hole,
  Boolean = False | True,
  Double = Large | Fraction,
  NotInteger = Inexact | Double,
  Number = Integer | NotInteger,
  String = Atom | Text,
  /** What becomes a number with no call and no exception. */
  Plain = Number | Nullish | Boolean,
}

export interface ValueType {
  readonly kinds: number;
  readonly low: number;
  readonly high: number;
  /** In order of id. Beside `Foreign`, those that have escaped are only a prediction. */
  readonly things: readonly Thing[];
  /** The one string, or the id of the one static symbol, that its strings and symbols can be. */
  readonly name: string | number | undefined;
  /** It met too many things to follow, and any more escape. */
  readonly isCrowded: boolean;
  /**
   * A prediction: the kinds that the program is seen to give it, without those that only code which
   * inference cannot follow might. Above them are the `sort`s of any things that crowding dropped.
   */
  readonly likely: number;
}

/** The lowest of the bits that stand for an array, and for each variety of typed array. */
export const ARRAY_SORT = Kind.Foreign << 1;
const SORTS = -ARRAY_SORT;

const LEAST_INTEGER = -(2 ** 53);
const GREATEST_INTEGER = 2 ** 53 - 1;
/**
 * A bound that only counting in small steps from below `COUNTER_START` approaches. Passing it
 * would take days of nothing but counting, so such a step is taken not to.
 */
export const COUNTER_BOUND = 2 ** 51;
const COUNTER_START = 2 ** 48;

const MOST_THINGS = 16;
const NAMED = Kind.String | Kind.Symbol;
const NO_THINGS: readonly Thing[] = [];

function make(
  kinds: number,
  low: number,
  high: number,
  things = NO_THINGS,
  name: string | number | undefined = undefined,
  isCrowded = false,
  likely = kinds,
): ValueType {
  if ((kinds & Kind.Integer) !== 0 && low <= high)
    return { kinds, low, high, things, name, isCrowded, likely };
  return {
    kinds: kinds & ~Kind.Integer,
    low: Infinity,
    high: -Infinity,
    things,
    name,
    isCrowded,
    likely: likely & ~Kind.Integer,
  };
}

/** The same values, with another prediction. */
export function expecting(type: ValueType, likely: number): ValueType {
  const { kinds, low, high, things, name, isCrowded } = type;
  const kept = likely & (kinds | SORTS);
  return kept === type.likely ? type : make(kinds, low, high, things, name, isCrowded, kept);
}

export function isLikely(type: ValueType, kinds: number): boolean {
  return (type.likely & kinds) !== 0;
}

/** The sorts of arrays that it is known or predicted to be. */
export function sortsOf(type: ValueType): number {
  return type.things.reduce((sorts, { sort }) => sorts | sort, type.likely & SORTS);
}

export function ofKinds(kinds: number): ValueType {
  return make(kinds, LEAST_INTEGER, GREATEST_INTEGER);
}

/** The type of a test that may hold, or fail, or both. */
export function outcomes(mayHold: boolean, mayFail: boolean): ValueType {
  return ofKinds((mayHold ? Kind.True : 0) | (mayFail ? Kind.False : 0));
}

export function ofThing(thing: Thing): ValueType {
  return make(0, 0, 0, [thing]);
}

export function ofName(kind: Kind, name: string | number): ValueType {
  return make(kind, 0, 0, NO_THINGS, name);
}

/** Whole numbers in a range, of which any that are too large come out inexact. */
export function ofRange(low: number, high: number, otherKinds = 0): ValueType {
  const overflows = low < LEAST_INTEGER + 1 || high > GREATEST_INTEGER;
  return make(
    Kind.Integer | otherKinds | (overflows ? Kind.Inexact : 0),
    Math.max(low < -COUNTER_START ? Math.min(low, -COUNTER_BOUND - 1) : low, LEAST_INTEGER),
    Math.min(high > COUNTER_START ? Math.max(high, COUNTER_BOUND + 1) : high, GREATEST_INTEGER),
  );
}

export const NOTHING = ofKinds(0);
export const UNDEFINED = ofKinds(Kind.Undefined);
export const BOOLEAN = ofKinds(Kind.Boolean);
export const TEXT = ofKinds(Kind.Text);
export const FOREIGN = ofKinds(Kind.Foreign);
export const FRACTION = ofKinds(Kind.Fraction);
export const LIKELY_INTEGER = ofKinds(Kind.Integer | Kind.Inexact);
export const INT32 = ofRange(-(2 ** 31), 2 ** 31 - 1);
export const UINT32 = ofRange(0, 2 ** 32 - 1);
export const UNKNOWN = expecting(ofKinds(((Kind.Foreign << 1) - 1) & ~Kind.Double), 0);

export function mayBe(type: ValueType, kinds: number): boolean {
  return (type.kinds & kinds) !== 0;
}

export function isOnly(type: ValueType, kinds: number): boolean {
  return (type.kinds & ~kinds) === 0 && type.things.length === 0;
}

export function isEmpty(type: ValueType): boolean {
  return isOnly(type, 0);
}

export function mayBeObject(type: ValueType): boolean {
  return type.things.length > 0 || mayBe(type, Kind.Foreign);
}

/** The one thing that it is, unless it is of the kinds that are ignored. */
export function onlyThing(type: ValueType, ignoredKinds = 0): Thing | undefined {
  return type.things.length === 1 && (type.kinds & ~ignoredKinds) === 0
    ? type.things[0]
    : undefined;
}

/** The part of a type that has the kinds and the things. */
export function restrict(type: ValueType, kinds: number, things = type.things): ValueType {
  const kept = type.kinds & kinds;
  if (kept === type.kinds && things.length === type.things.length) return type;
  const name = (kept & NAMED) === 0 ? undefined : type.name;
  return make(
    kept,
    type.low,
    type.high,
    things,
    name,
    type.isCrowded && (kept & Kind.Foreign) !== 0,
    type.likely & ((kept & Kind.Foreign) === 0 ? kept : kept | SORTS),
  );
}

export function without(type: ValueType, kinds: number): ValueType {
  return restrict(type, ~kinds);
}

export function withRange(type: ValueType, low: number, high: number): ValueType {
  if (!mayBe(type, Kind.Integer) || (low === type.low && high === type.high)) return type;
  return make(type.kinds, low, high, type.things, type.name, type.isCrowded, type.likely);
}

/** Gives `one` itself if `other` adds nothing. Things that it stops following go to `lose`. */
export function union(one: ValueType, other: ValueType, lose: (thing: Thing) => void): ValueType {
  if (one === other || other === NOTHING) return one;
  if (one === NOTHING) return other;
  let things = mergeThings(one.things, other.things);
  const isCrowded = one.isCrowded || other.isCrowded || things.length > MOST_THINGS;
  let likely = one.likely | other.likely;
  if (isCrowded) {
    for (const thing of things) {
      lose(thing);
      likely |= Kind.Foreign | thing.sort;
    }
    things = NO_THINGS;
  }
  const kinds = one.kinds | other.kinds | (isCrowded ? Kind.Foreign : 0);
  const low = Math.min(one.low, other.low);
  const high = Math.max(one.high, other.high);
  let name = mayBe(one, NAMED) ? one.name : other.name;
  if (mayBe(other, NAMED) && other.name !== name) name = undefined;
  const isSame =
    kinds === one.kinds &&
    low === one.low &&
    high === one.high &&
    name === one.name &&
    isCrowded === one.isCrowded &&
    likely === one.likely &&
    things.length === one.things.length;
  return isSame ? one : make(kinds, low, high, things, name, isCrowded, likely);
}

function mergeThings(one: readonly Thing[], other: readonly Thing[]): readonly Thing[] {
  if (one.length === 0) return other;
  const added = other.filter((thing) => !one.includes(thing));
  return added.length === 0 ? one : [...one, ...added].sort((a, b) => a.id - b.id);
}

const LOW_STOPS = [0, -1, -(2 ** 31), -COUNTER_BOUND, LEAST_INTEGER];
const HIGH_STOPS = [2 ** 16, 2 ** 31 - 1, 2 ** 32, COUNTER_BOUND, GREATEST_INTEGER];

/** Moves each bound that has grown out to the next of a few stops, so that loops settle. */
export function widen(old: ValueType, grown: ValueType): ValueType {
  const low = grown.low < old.low ? LOW_STOPS.find((stop) => stop <= grown.low) : grown.low;
  const high = grown.high > old.high ? HIGH_STOPS.find((stop) => stop >= grown.high) : grown.high;
  return withRange(grown, low ?? LEAST_INTEGER, high ?? GREATEST_INTEGER);
}
