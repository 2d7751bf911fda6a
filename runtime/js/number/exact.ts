/**
 * The exact arithmetic under printing and parsing: one working number, which is multiplied by
 * powers of two and five. The 128-bit powers of ten that the fast paths need are worked out with it
 * when first wanted, so an executable holds no table of them.
 */
import {
  advance,
  type double,
  doubleFromBits,
  doubleToBits,
  type int,
  leadingZeros,
  min,
  type Pointer,
  staticBytes,
  unlikely,
} from "../../system.ts";
import {
  divideByLimb,
  hasBitsBelow,
  limbAt,
  limbsFrom,
  scaleLimbs,
  setLimb,
  shiftLimbsLeft,
  shiftLimbsRight,
  significantLimbs,
  topBitsOf,
} from "../bigint/limbs.ts";

const FRACTION_BITS = 52;
export const HIDDEN_BIT = 1 << FRACTION_BITS;
const LEAST_EXPONENT = -1074;
const FIVES_PER_LIMB = 27;
export const LEAST_POWER_OF_TEN = -343;
const GREATEST_POWER_OF_TEN = 324;

/** Room for the 800 digits that parsing keeps, times 2^1200. */
const working = staticBytes(72 * 8);
let workingCount: int = 0;
/** Two limbs for each power of ten, or zeros. */
const powersOfTen = staticBytes((GREATEST_POWER_OF_TEN - LEAST_POWER_OF_TEN + 1) * 16);

/** A finite double's size is `significandOf(value) * 2 ** binaryExponentOf(value)`. @inline */
export function significandOf(value: double): int {
  const bits = doubleToBits(value);
  return (bits & (HIDDEN_BIT - 1)) | ((bits << 1) >>> (FRACTION_BITS + 1) === 0 ? 0 : HIDDEN_BIT);
}

/** @inline */
export function binaryExponentOf(value: double): int {
  const field = (doubleToBits(value) >> FRACTION_BITS) & 0x7ff;
  return field === 0 ? LEAST_EXPONENT : field + LEAST_EXPONENT - 1;
}

/** The double nearest to `bits * 2^exponent`, plus a little if inexact. The top bit is set. */
export function roundToDouble(bits: int, exponent: int, isInexact: boolean): double {
  let dropped = 63 - FRACTION_BITS;
  if (exponent + dropped < LEAST_EXPONENT) dropped = LEAST_EXPONENT - exponent;
  if (dropped > 64) return 0.0;
  const field = exponent + dropped - LEAST_EXPONENT;
  if (field >= 0x7fe) return doubleFromBits(0x7ff << FRACTION_BITS);
  const doubled = bits >>> (dropped - 1);
  const isTie = !isInexact && bits << (65 - dropped) === 0;
  const rounded = (doubled + (isTie ? (doubled >> 1) & 1 : 1)) >> 1;
  return doubleFromBits((field << FRACTION_BITS) + rounded);
}

/** As `roundToDouble`, for limbs with no zeros on top. */
export function limbsToDouble(
  limbs: Pointer,
  count: int,
  exponent: int,
  isInexact: boolean,
): double {
  if (count === 0) return 0.0;
  const top = limbAt(limbs, count - 1);
  const next = count > 1 ? limbAt(limbs, count - 2) : 0;
  const shift = leadingZeros(top);
  const hasMore = isInexact || next << shift !== 0 || significantLimbs(limbs, count - 2) > 0;
  const bits = (top << shift) | topBitsOf(next, shift);
  return roundToDouble(bits, exponent + 64 * (count - 1) - shift, hasMore);
}

export function setWorking(value: int): void {
  setLimb(working, 0, value);
  workingCount = value === 0 ? 0 : 1;
}

export function multiplyWorking(factor: int, addend: int): void {
  const above = scaleLimbs(working, working, workingCount, factor, addend);
  if (above !== 0) setLimb(working, workingCount++, above);
}

/** Returns the remainder. */
export function divideWorking(divisor: int): int {
  const remainder = divideByLimb(working, working, workingCount, divisor);
  workingCount = significantLimbs(working, workingCount);
  return remainder;
}

/** The working number if it is below 2^62, or else -1. */
export function smallWorking(): int {
  if (workingCount === 0) return 0;
  return workingCount === 1 && limbAt(working, 0) >>> 62 === 0 ? limbAt(working, 0) : -1;
}

export function workingToDouble(exponent: int, isInexact: boolean): double {
  return limbsToDouble(working, workingCount, exponent, isInexact);
}

export function integerPower(base: int, exponent: int): int {
  let result = 1;
  for (let count = 0; count < exponent; count++) result *= base;
  return result;
}

/** Multiplies by `2^twos * 5^fives`, rounding down. Returns whether the result is inexact. */
export function scaleWorking(twos: int, fives: int): boolean {
  if (workingCount === 0) return false;
  for (let left = fives; left > 0; left -= FIVES_PER_LIMB) {
    multiplyWorking(integerPower(5, min(left, FIVES_PER_LIMB)), 0);
  }
  let isInexact = false;
  if (twos >= 0) {
    const whole = twos >> 6;
    const above = shiftLimbsLeft(limbsFrom(working, whole), working, workingCount, twos & 63);
    for (let index = 0; index < whole; index++) setLimb(working, index, 0);
    workingCount += whole;
    if (above !== 0) setLimb(working, workingCount++, above);
  } else {
    const kept = workingCount - (-twos >> 6);
    isInexact = kept <= 0 || hasBitsBelow(working, -twos);
    if (kept > 0) shiftLimbsRight(working, limbsFrom(working, -twos >> 6), kept, -twos & 63);
    workingCount = kept > 0 ? significantLimbs(working, kept) : 0;
  }
  for (let left = -fives; left > 0; left -= FIVES_PER_LIMB) {
    if (divideWorking(integerPower(5, min(left, FIVES_PER_LIMB))) !== 0) isInexact = true;
  }
  return isInexact;
}

/** `floor(log2(10^exponent))`. @inline */
export function bitsInPowerOfTen(exponent: int): int {
  return (exponent * 1741647) >> 19;
}

/** The first 128 bits of a power of ten, rounded up, as two limbs. @inline */
export function powerOfTen(exponent: int): Pointer {
  const entry = advance(powersOfTen, (exponent - LEAST_POWER_OF_TEN) * 16);
  if (unlikely(limbAt(entry, 1) === 0)) computePowerOfTen(entry, exponent);
  return entry;
}

/** @cold */
function computePowerOfTen(entry: Pointer, exponent: int): void {
  setWorking(1);
  if (scaleWorking(exponent + 127 - bitsInPowerOfTen(exponent), exponent)) multiplyWorking(1, 1);
  setLimb(entry, 0, limbAt(working, 0));
  setLimb(entry, 1, limbAt(working, 1));
}
