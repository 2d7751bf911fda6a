/** The operators that see a BigInt as an endless string of bits in two's complement. */
import { type int, itemsOf, max, min } from "../../system.ts";
import { Arithmetic } from "../core/numeric.ts";
import {
  bigIntOfLimb,
  clampedMagnitude,
  type JSBigInt,
  MOST_BIGINT_BITS,
  makeBigInt,
  throwBigIntTooLarge,
} from "./bigint.ts";
import { carryInto, hasBitsBelow, limbsFrom, shiftLimbsLeft, shiftLimbsRight } from "./limbs.ts";

/** Shifts by the magnitude of `distance`. */
export function shiftBigInt(value: JSBigInt, distance: JSBigInt, isLeft: boolean): JSBigInt {
  const bits = clampedMagnitude(distance, 2 * MOST_BIGINT_BITS);
  return isLeft ? shiftBigIntLeft(value, bits) : shiftBigIntRight(value, bits);
}

export function shiftBigIntLeft(value: JSBigInt, bits: int): JSBigInt {
  if (value.isZero()) return value;
  if (value.bitLength() + bits > MOST_BIGINT_BITS) throwBigIntTooLarge();
  const whole = bits >> 6;
  const count = value.count;
  const result = makeBigInt(whole + count + 1);
  const to = limbsFrom(itemsOf(result), whole);
  result[whole + count] = shiftLimbsLeft(to, itemsOf(value), count, bits & 63);
  return result.signed(value.isNegative);
}

/** Rounds down. */
function shiftBigIntRight(value: JSBigInt, bits: int): JSBigInt {
  const count = value.count - (bits >> 6);
  if (count <= 0) return bigIntOfLimb(value.isNegative ? 1 : 0, true);
  const result = makeBigInt(count + 1);
  shiftLimbsRight(itemsOf(result), limbsFrom(itemsOf(value), bits >> 6), count, bits & 63);
  if (value.isNegative && hasBitsBelow(itemsOf(value), bits))
    carryInto(itemsOf(result), count + 1, 1);
  return result.signed(value.isNegative);
}

/** @inline */
function combineBits(operation: Arithmetic, left: int, right: int): int {
  if (operation === Arithmetic.BitAnd) return left & right;
  return operation === Arithmetic.BitOr ? left | right : left ^ right;
}

/** The index of the lowest limb that is not zero, if the number is negative. */
function lowestNegativeLimb(value: JSBigInt): int {
  let index = 0;
  if (value.isNegative) while (value[index] === 0) index++;
  return index;
}

/** A limb in two's complement. @inline */
function signedLimb(value: JSBigInt, index: int, lowest: int): int {
  const limb = index < value.count ? value[index] : 0;
  if (!value.isNegative) return limb;
  return index <= lowest ? -limb : ~limb;
}

/** Finishes a new number whose limbs are in two's complement. */
function fromTwosComplement(result: JSBigInt, isNegative: boolean): JSBigInt {
  if (isNegative) {
    for (let index = 0; index < result.length; index++) result[index] = ~result[index];
    carryInto(itemsOf(result), result.length, 1);
  }
  return result.signed(isNegative);
}

export function combineBigIntBits(
  operation: Arithmetic,
  left: JSBigInt,
  right: JSBigInt,
): JSBigInt {
  const isNegative = combineBits(operation, left.signedCount, right.signedCount) < 0;
  let count = max(left.count, right.count) + (isNegative ? 1 : 0);
  if (operation === Arithmetic.BitAnd) {
    if (!left.isNegative) count = left.count;
    if (!right.isNegative) count = min(count, right.count);
  }
  const result = makeBigInt(count);
  const leftLowest = lowestNegativeLimb(left);
  const rightLowest = lowestNegativeLimb(right);
  for (let index = 0; index < count; index++) {
    const limb = signedLimb(left, index, leftLowest);
    result[index] = combineBits(operation, limb, signedLimb(right, index, rightLowest));
  }
  return fromTwosComplement(result, isNegative);
}

/** `BigInt.asIntN` and `asUintN`. */
export function wrapBigInt(value: JSBigInt, bits: int, isSigned: boolean): JSBigInt {
  if (bits === 0) return bigIntOfLimb(0, false);
  if (value.bitLength() < bits && (isSigned || !value.isNegative)) return value;
  const count = (bits + 63) >> 6;
  const result = makeBigInt(count);
  const lowest = lowestNegativeLimb(value);
  for (let index = 0; index < count; index++) result[index] = signedLimb(value, index, lowest);
  const spare = -bits & 63;
  const top = result[count - 1] << spare;
  result[count - 1] = isSigned ? top >> spare : top >>> spare;
  return fromTwosComplement(result, isSigned && top < 0);
}
