/**
 * A value is a 64-bit word, and its low two bits say what the rest is:
 *
 *     00  an integer in [-2^53, 2^53), shifted left by ten, so that the CPU's overflow is its own
 *     01  the address of a cell
 *     10  a double that is 0, infinite, NaN, or about 1e-38 to 1e38 in size; see `boxDouble`
 *     11  undefined (3), null (7), false (11), true (15) or the hole (19)
 *
 * A whole number may be held in either form of double as well, so `===` on words is not enough.
 */
import {
  bitsOf,
  type double,
  doubleFromBits,
  doubleToBits,
  type int,
  likely,
  reinterpret,
  rotateLeft,
  truncate,
  type Value,
  valueFromBits,
} from "../system.ts";
import { Cell } from "./cell.ts";

export const TAG_MASK = 3;
export const CELL_TAG = 1;
export const DOUBLE_TAG = 2;
export const INTEGER_SHIFT = 10;
/**
 * Adding one to the top four bits of the exponent clears their middle two for all common doubles.
 * A rotation brings those to the bottom, where the tag goes.
 */
const DOUBLE_BIAS = 1 << 59;
const DOUBLE_ROTATION = 4;

/** A double too large or too small to carry its own tag. */
export class HeapNumber extends Cell {
  constructor(readonly value: double) {
    super();
  }
}

/** @inline */
export function isCell(value: Value): value is Cell {
  return ((bitsOf(value) - CELL_TAG) & TAG_MASK) === 0;
}

/** Whether it is held as an integer. @inline */
export function isInteger(value: Value): boolean {
  return (bitsOf(value) & TAG_MASK) === 0;
}

/** @inline */
export function areIntegers(left: Value, right: Value): boolean {
  return ((bitsOf(left) | bitsOf(right)) & TAG_MASK) === 0;
}

/** @inline */
export function isTaggedDouble(value: Value): boolean {
  return ((bitsOf(value) - DOUBLE_TAG) & TAG_MASK) === 0;
}

/** @inline */
export function isNumber(value: Value): boolean {
  return (bitsOf(value) & 1) === 0 || value instanceof HeapNumber;
}

/** @inline */
export function isBoolean(value: Value): boolean {
  return (bitsOf(value) | 4) === bitsOf(true);
}

/** @inline */
export function isNullish(value: Value): value is undefined | null {
  return (bitsOf(value) | 4) === bitsOf(null);
}

/** The integer must lie in [-2^53, 2^53). @inline */
export function boxInteger(value: int): Value {
  return valueFromBits(value << INTEGER_SHIFT);
}

/** @inline */
export function integerOf(value: Value): int {
  return bitsOf(value) >> INTEGER_SHIFT;
}

/** The word for a double, less its tag, if the low two bits come out zero. @inline */
export function selfTaggedBits(value: double): int {
  return rotateLeft(doubleToBits(value) + DOUBLE_BIAS, DOUBLE_ROTATION);
}

/** @inline */
export function boxDouble(value: double): Value {
  const bits = selfTaggedBits(value);
  return likely((bits & TAG_MASK) === 0) ? valueFromBits(bits + DOUBLE_TAG) : boxRareDouble(value);
}

/** @cold */
function boxRareDouble(value: double): Value {
  return new HeapNumber(value);
}

/** As `boxDouble`, but a whole number comes out as an integer, which is faster to use. @inline */
export function boxNumber(value: double): Value {
  return isWhole(value) ? boxInteger(truncate(value)) : boxDouble(value);
}

/** Whether it can be held as an integer. @inline */
export function isWhole(value: double): boolean {
  const whole: double = (truncate(value) << INTEGER_SHIFT) >> INTEGER_SHIFT;
  return doubleToBits(whole) === doubleToBits(value);
}

/** @noinline */
export function boxAnyNumber(value: double, prefersInteger: boolean): Value {
  return prefersInteger ? boxNumber(value) : boxDouble(value);
}

/** @inline */
export function taggedDoubleOf(value: Value): double {
  return doubleFromBits(rotateLeft(bitsOf(value) - DOUBLE_TAG, 64 - DOUBLE_ROTATION) - DOUBLE_BIAS);
}

/** The high half of the signalling NaN that stands for undefined in a slot that holds a bare double. */
export const UNBOXED_UNDEFINED_HIGH = 0x7ff40000;

/** The value must be a number or undefined. @inline */
export function toUnboxed(value: Value): double {
  return value === undefined
    ? doubleFromBits(UNBOXED_UNDEFINED_HIGH << 32)
    : withPlainNaN(numberOf(value));
}

/** @inline */
export function withPlainNaN(value: double): double {
  return likely(value === value) ? value : doubleFromBits(0x7ff8 << 48);
}

/** @inline */
export function fromUnboxed(value: double): Value {
  return likely(doubleToBits(value) !== UNBOXED_UNDEFINED_HIGH << 32)
    ? boxNumber(value)
    : undefined;
}

/** @noinline */
export function fromRareUnboxed(value: double): Value {
  return fromUnboxed(value);
}

/** The value must be a number. @inline */
export function numberOf(value: Value): double {
  if (isTaggedDouble(value)) return taggedDoubleOf(value);
  if (likely(isInteger(value))) return integerOf(value);
  return reinterpret<HeapNumber>(value).value;
}
