/**
 * Text to numbers, correctly rounded. Most need one floating-point operation, and nearly all the
 * rest one 128-bit product; only those close to a tie take exact arithmetic.
 */
import {
  type double,
  type int,
  leadingZeros,
  min,
  multiplyHigh,
  popCount,
  trailingZeros,
  unsignedLess,
} from "../../system.ts";
import { borrowOf, limbAt } from "../bigint/limbs.ts";
import { INFINITY, NOT_A_NUMBER } from "../core/convert.ts";
import { trimmed } from "../string/trim.ts";
import { Ascii } from "../unicode/ascii.ts";
import { digitValueOf, hasWordAt, isDecimalDigit } from "../unicode/characters.ts";
import {
  bitsInPowerOfTen,
  HIDDEN_BIT,
  LEAST_POWER_OF_TEN,
  multiplyWorking,
  powerOfTen,
  roundToDouble,
  scaleWorking,
  setWorking,
  workingToDouble,
} from "./exact.ts";
import { exactPowerOfTen } from "./print.ts";

const DIGITS_PER_LIMB = 19;
/** More than any tie between two doubles has. */
const MOST_DIGITS_KEPT = 800;
/** Beyond what the digits of the longest string could make up for. */
const LARGEST_EXPONENT = 1 << 32;

/** Where the last call of `readDecimal` or `readInteger` stopped. */
let numberEnd: int = 0;

/** @inline */
export function unitOrZero(text: string, index: int): int {
  return index < text.length ? text.charCodeAt(index) : 0;
}

/** The length of a sign at an index: 1 or 0. @inline */
export function signLengthAt(text: string, index: int): int {
  const unit = unitOrZero(text, index);
  return unit === Ascii.Plus || unit === Ascii.Minus ? 1 : 0;
}

/** The longest StrUnsignedDecimalLiteral at an index, or NaN. */
function readDecimal(text: string, start: int): double {
  let digits = 0;
  let count = 0;
  let point = -1;
  let index = start;
  for (; ; index++) {
    const unit = unitOrZero(text, index);
    if (isDecimalDigit(unit)) {
      if (count < DIGITS_PER_LIMB) digits = digits * 10 + unit - Ascii.Zero;
      if (digits !== 0) count++;
    } else if (unit === Ascii.Dot && point < 0) {
      point = index;
    } else {
      break;
    }
  }
  if (index - start === (point < 0 ? 0 : 1)) {
    numberEnd = start + "Infinity".length;
    return hasWordAt(text, start, "Infinity") ? INFINITY : NOT_A_NUMBER;
  }
  const exponent = readExponent(text, index) - (point < 0 ? 0 : index - point - 1);
  if (digits === 0 || exponent + count < -324) return 0.0;
  if (exponent + count > 310) return INFINITY;
  if (count <= DIGITS_PER_LIMB && exponent >= LEAST_POWER_OF_TEN) {
    const quick = scaleQuickly(digits, exponent);
    if (quick >= 0) return quick;
  }
  return scaleExactly(text, start, index, exponent);
}

function readExponent(text: string, start: int): int {
  numberEnd = start;
  if ((unitOrZero(text, start) | 32) !== Ascii.E) return 0;
  let exponent = 0;
  let index = start + 1 + signLengthAt(text, start + 1);
  while (isDecimalDigit(unitOrZero(text, index))) {
    exponent = min(exponent * 10 + text.charCodeAt(index++) - Ascii.Zero, LARGEST_EXPONENT);
    numberEnd = index;
  }
  return unitOrZero(text, start + 1) === Ascii.Minus ? -exponent : exponent;
}

/** `digits * 10^exponent`, or -1 if it is too close to a tie to tell. */
function scaleQuickly(digits: int, exponent: int): double {
  if (unsignedLess(digits, 2 * HIDDEN_BIT) && exponent >= -22 && exponent <= 22) {
    return exponent < 0 ? digits / exactPowerOfTen(-exponent) : digits * exactPowerOfTen(exponent);
  }
  const power = powerOfTen(exponent);
  const shift = leadingZeros(digits);
  const carried = multiplyHigh(limbAt(power, 0), digits << shift);
  const middle = limbAt(power, 1) * (digits << shift) + carried;
  const top = multiplyHigh(limbAt(power, 1), digits << shift) + borrowOf(middle, carried);
  // The power is too large by less than its last bit, which takes at most one from `middle`.
  if (unsignedLess(middle, 2)) return -1.0;
  const spare = leadingZeros(top);
  return roundToDouble(top << spare, bitsInPowerOfTen(exponent) + 1 - shift - spare, true);
}

/** @cold */
function scaleExactly(text: string, start: int, end: int, lastExponent: int): double {
  let exponent = lastExponent;
  let isInexact = false;
  let count = 0;
  setWorking(0);
  for (let index = start; index < end; index++) {
    const digit = text.charCodeAt(index) - Ascii.Zero;
    if (digit < 0 || (digit === 0 && count === 0)) continue;
    if (count < MOST_DIGITS_KEPT) {
      multiplyWorking(10, digit);
      count++;
    } else {
      exponent++;
      isInexact = isInexact || digit !== 0;
    }
  }
  const twos = 72 - bitsInPowerOfTen(count + exponent);
  if (scaleWorking(twos + exponent, exponent)) isInexact = true;
  return workingToDouble(-twos, isInexact);
}

/** The longest run of digits at an index, or NaN. */
export function readInteger(text: string, start: int, radix: int): double {
  let value = 0;
  let end = start;
  for (; ; end++) {
    const digit = digitValueOf(unitOrZero(text, end));
    if (digit >= radix) break;
    if (value < 2 * HIDDEN_BIT) value = value * radix + digit;
  }
  numberEnd = end;
  if (end === start) return NOT_A_NUMBER;
  return value < 2 * HIDDEN_BIT ? value : readLongInteger(text, start, end, radix);
}

/** @cold */
function readLongInteger(text: string, start: int, end: int, radix: int): double {
  if (popCount(radix) === 1) return readBits(text, start, end, trailingZeros(radix));
  let index = start;
  while (text.charCodeAt(index) === Ascii.Zero) index++;
  if (radix === 10) return end - index > 310 ? INFINITY : scaleExactly(text, index, end, 0);
  // The standard allows an approximation here. This one, 32 bits at a time, is V8's.
  let result = 0.0;
  while (index < end) {
    let part = 0;
    let scale = 1;
    for (; index < end && scale * radix * 36 <= 0xffffffff; index++) {
      part = part * radix + digitValueOf(text.charCodeAt(index));
      scale *= radix;
    }
    result = result * scale + part;
  }
  return result;
}

function readBits(text: string, start: int, end: int, width: int): double {
  let bits = 0;
  let exponent = 0;
  let isInexact = false;
  for (let index = start; index < end; index++) {
    const digit = digitValueOf(text.charCodeAt(index));
    if (bits >>> 58 === 0) {
      bits = (bits << width) | digit;
    } else {
      exponent += width;
      isInexact = isInexact || digit !== 0;
    }
  }
  return roundToDouble(bits << leadingZeros(bits), exponent - leadingZeros(bits), isInexact);
}

/** What `0x`, `0o` or `0b` at an index asks for, or else 10. */
export function radixOfPrefix(text: string, index: int): int {
  if (unitOrZero(text, index) !== Ascii.Zero) return 10;
  const letter = unitOrZero(text, index + 1) | 32;
  return letter === Ascii.X ? 16 : letter === Ascii.O ? 8 : letter === Ascii.B ? 2 : 10;
}

/** The longest StrDecimalLiteral at an index, or NaN. */
export function readSignedDecimal(text: string, start: int): double {
  const size = readDecimal(text, start + signLengthAt(text, start));
  return unitOrZero(text, start) === Ascii.Minus ? -size : size;
}

export function stringToNumber(source: string): double {
  const text = trimmed(source);
  if (text.length === 0) return 0.0;
  const radix = radixOfPrefix(text, 0);
  const value = radix === 10 ? readSignedDecimal(text, 0) : readInteger(text, 2, radix);
  return numberEnd === text.length ? value : NOT_A_NUMBER;
}
