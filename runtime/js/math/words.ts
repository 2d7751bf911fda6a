/**
 * What the elementary functions share.
 *
 * ECMA-262 leaves their last digit to the implementation, and V8's are not correctly rounded: they
 * follow the method of Sun's fdlibm. So that programs print what they print in Node, these use the
 * same intervals, the same polynomials and the same order of operations, not the C library's.
 */
import { type double, doubleFromBits, doubleToBits, type int } from "../../system.ts";

/** `ln 2` in two parts, the first short enough to multiply exactly by any exponent. */
export const LN2_HIGH = 0.6931471803691238;
export const LN2_LOW = 1.9082149292705877e-10;
export const TWO_TO_54 = 18014398509481984.0;
/** The high word of 1. */
export const ONE_WORD = 0x3ff00000;
export const INFINITE_WORD = 0x7ff00000;

/** The upper 32 bits without the sign, by which intervals are told apart. @inline */
export function sizeWordOf(value: double): int {
  return (doubleToBits(value) >> 32) & 0x7fffffff;
}

/** @inline */
export function fromHighWord(word: int): double {
  return doubleFromBits(word << 32);
}

/** @inline */
export function withHighWord(value: double, word: int): double {
  return doubleFromBits((word << 32) | (doubleToBits(value) & 0xffffffff));
}

/** The first 21 bits, which multiply exactly. @inline */
export function leadingPart(value: double): double {
  return doubleFromBits(doubleToBits(value) & (-1 << 32));
}

/** For an exponent from -1022 to 1023. @inline */
export function powerOfTwo(exponent: int): double {
  return doubleFromBits((exponent + 1023) << 52);
}

/** `value * 2^exponent`, rounded once, for a value near 1. @inline */
export function timesPowerOfTwo(value: double, exponent: int): double {
  return value * powerOfTwo(exponent >> 1) * powerOfTwo(exponent - (exponent >> 1));
}
