/** `toFixed`, `toExponential`, `toPrecision`, and other radixes. The value is finite throughout. */
import {
  type double,
  doubleFromBits,
  doubleToBits,
  type int,
  leadingZeros,
  magnitude,
  max,
  quotient,
  truncate,
  type Value,
} from "../../system.ts";
import { toClampedInteger } from "../core/convert.ts";
import { throwRangeError } from "../core/errors.ts";
import { fmod } from "../core/libc.ts";
import { asString, Latin1String } from "../core/string.ts";
import { StringBuilder } from "../core/string-builder.ts";
import { roundDownward } from "../math/rounding.ts";
import { zeroPadded } from "../string/repeat.ts";
import { Ascii } from "../unicode/ascii.ts";
import { digitValueOf } from "../unicode/characters.ts";
import {
  binaryExponentOf,
  divideWorking,
  HIDDEN_BIT,
  integerPower,
  multiplyWorking,
  scaleWorking,
  setWorking,
  significandOf,
  smallWorking,
} from "./exact.ts";
import {
  digitCharacter,
  integerToString,
  numberToString,
  shortestExponent,
  trimmedShortestDigits,
} from "./print.ts";

/** The digits of the value's size times `10^scale`, to the nearest whole number; a tie goes up. */
function roundedDigits(value: double, scale: int): string {
  setWorking(significandOf(value));
  scaleWorking(binaryExponentOf(value) + scale + 1, scale);
  if (smallWorking() >= 0) return integerToString((smallWorking() + 1) >> 1);
  multiplyWorking(1, 1);
  scaleWorking(-1, 0);
  let lower = "";
  while (smallWorking() < 0) {
    lower = zeroPadded(integerToString(divideWorking(integerPower(10, 18))), 18) + lower;
  }
  return integerToString(smallWorking()) + lower;
}

/** The power of ten of the first digit, once the value is rounded to `count` digits. */
function leadingPower(value: double, count: int): int {
  if (value === 0) return 0;
  const bits = binaryExponentOf(value) + 63 - leadingZeros(significandOf(value));
  let power = (bits * 1262611) >> 22;
  while (roundedDigits(value, count - 1 - power).length > count) power++;
  return power;
}

function signOf(value: double): string {
  return value < 0 ? "-" : "";
}

function withFraction(digits: string, fractionCount: int): string {
  if (fractionCount === 0) return digits;
  const count = max(digits.length, fractionCount + 1);
  const text = new Latin1String(count + 1);
  const point = count - fractionCount;
  for (let index = 0; index < count; index++) {
    const from = index - (count - digits.length);
    text[index < point ? index : index + 1] = from < 0 ? Ascii.Zero : digits.charCodeAt(from);
  }
  text[point] = Ascii.Dot;
  return asString(text);
}

function withExponent(value: double, digits: string, count: int, power: int): string {
  return `${signOf(value)}${withFraction(digits, count - 1)}e${power < 0 ? "" : "+"}${power}`;
}

export function formatFixed(value: double, fractionCount: int): string {
  if (magnitude(value) >= 1e21) return numberToString(value);
  return signOf(value) + withFraction(roundedDigits(value, fractionCount), fractionCount);
}

export function formatExponential(value: double, count: int): string {
  const power = leadingPower(value, count);
  return withExponent(value, roundedDigits(value, count - 1 - power), count, power);
}

export function formatShortestExponential(value: double): string {
  if (value === 0) return "0e+0";
  const digits = integerToString(trimmedShortestDigits(value));
  return withExponent(value, digits, digits.length, shortestExponent + digits.length - 1);
}

export function formatPrecision(value: double, count: int): string {
  const power = leadingPower(value, count);
  const digits = roundedDigits(value, count - 1 - power);
  if (power < -6 || power >= count) return withExponent(value, digits, count, power);
  return signOf(value) + withFraction(digits, count - 1 - power);
}

export function toRadix(value: Value): int {
  const radix = value === undefined ? 10 : toClampedInteger(value);
  if (radix < 2 || radix > 36)
    throwRangeError("toString() radix argument must be between 2 and 36");
  return radix;
}

/** For a number that is not negative. */
export function integerInRadix(value: int, radix: int): string {
  let count = 1;
  for (let limit = radix; limit <= value; limit *= radix) count++;
  const text = new Latin1String(count);
  for (let rest = value; count > 0; ) {
    const higher = radix === 16 ? rest >> 4 : radix === 2 ? rest >> 1 : quotient(rest, radix);
    text[--count] = digitCharacter(rest - higher * radix);
    rest = higher;
  }
  return asString(text);
}

/** The standard leaves the digits to the implementation. These are the ones that V8 gives. */
export function formatInRadix(value: double, radix: int): string {
  const size = magnitude(value);
  let whole = roundDownward(size);
  let fraction = size - whole;
  let tolerance = max(0.5 * (doubleFromBits(doubleToBits(size) + 1) - size), doubleFromBits(1));
  const digits = new StringBuilder();
  while (fraction >= tolerance) {
    tolerance *= radix;
    const digit = truncate(fraction * radix);
    fraction = fraction * radix - digit;
    digits.appendUnit(digitCharacter(digit));
    const isPastHalf = fraction > 0.5 || (fraction === 0.5 && (digit & 1) !== 0);
    if (isPastHalf && fraction + tolerance > 1) {
      if (incrementDigits(digits, radix)) whole += 1;
      break;
    }
  }
  const point = digits.length > 0 ? "." : "";
  return signOf(value) + wholeInRadix(whole, radix) + point + digits.finish();
}

/** Adds one to the last digit, drops the zeros that this leaves, and says whether all were. */
export function incrementDigits(digits: StringBuilder, radix: int): boolean {
  const units = digits.units as Latin1String;
  for (; digits.length > 0; digits.length--) {
    const next = digitValueOf(units[digits.length - 1]) + 1;
    if (next === radix) continue;
    units[digits.length - 1] = digitCharacter(next);
    return false;
  }
  return true;
}

function wholeInRadix(whole: double, radix: int): string {
  if (whole < 2 * HIDDEN_BIT) return integerInRadix(truncate(whole), radix);
  let rest = whole;
  let digits = "";
  for (; rest / radix >= 2 * HIDDEN_BIT; rest /= radix) digits += "0";
  do {
    const last = fmod(rest, radix);
    digits = integerInRadix(truncate(last), radix) + digits;
    rest = (rest - last) / radix;
  } while (rest > 0);
  return digits;
}
