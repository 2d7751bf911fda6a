/** Rounding to whole numbers. Each keeps the sign of a zero. */
import { type double, doubleFromBits, doubleToBits, magnitude, truncate } from "../../system.ts";

/** From here on, every double is whole. */
const FIRST_WITHOUT_FRACTION = 4503599627370496.0;

/** @inline */
export function withSignOf(size: double, model: double): double {
  return doubleFromBits(doubleToBits(size) | (doubleToBits(model) & (1 << 63)));
}

/** @inline */
export function roundTowardZero(value: double): double {
  return magnitude(value) < FIRST_WITHOUT_FRACTION ? withSignOf(truncate(value), value) : value;
}

/** @inline */
export function roundDownward(value: double): double {
  const whole = roundTowardZero(value);
  return whole > value ? whole - 1 : whole;
}

/** @inline */
export function roundUpward(value: double): double {
  const whole = roundTowardZero(value);
  return whole < value ? whole + 1 : whole;
}

/** As `Math.round`: a tie goes up. @inline */
export function roundHalfUp(value: double): double {
  const above = roundUpward(value);
  return above - 0.5 > value ? above - 1 : above;
}

export function isWholeNumber(value: double): boolean {
  return value - roundTowardZero(value) === 0;
}
