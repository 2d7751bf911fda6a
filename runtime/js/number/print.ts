/** Numbers as their shortest decimal text, by Giulietti's Schubfach method. */
import {
  advance,
  type double,
  doubleToBits,
  type int,
  itemsOf,
  leadingZeros,
  load,
  magnitude,
  multiplyHigh,
  type Pointer,
  stackBytes,
  store,
  table,
  truncate,
  type uint8,
  type uint16,
  unsignedLess,
  unsignedQuotient,
} from "../../system.ts";
import { borrowOf, limbAt } from "../bigint/limbs.ts";
import { asString, Latin1String, stringOfBytes, stringOfUnit } from "../core/string.ts";
import { Ascii } from "../unicode/ascii.ts";
import {
  binaryExponentOf,
  bitsInPowerOfTen,
  HIDDEN_BIT,
  powerOfTen,
  significandOf,
} from "./exact.ts";

/** No number's text is longer. */
export const LONGEST_NUMBER = 32;

/** `10^n` is `5^n << n`; the powers of five fit a literal. */
const POWERS_OF_FIVE = table<int>([
  1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625, 1220703125,
  6103515625, 30517578125, 152587890625, 762939453125, 3814697265625, 19073486328125,
  95367431640625, 476837158203125, 2384185791015625,
]);

/** The power of ten that goes with the last result of `shortestDigits`. */
export let shortestExponent: int = 0;

/** Exact up to `10^22`. @inline */
export function exactPowerOfTen(exponent: int): double {
  const fives: double = POWERS_OF_FIVE[exponent];
  return fives * (1 << exponent);
}

/** @inline */
export function digitCharacter(digit: int): int {
  return digit + (digit < 10 ? Ascii.Zero : Ascii.A - 10);
}

/** @inline */
function decimalLength(value: int): int {
  const estimate = ((64 - leadingZeros(value | 1)) * 1233) >> 12;
  return estimate + 1 - borrowOf(value | 1, POWERS_OF_FIVE[estimate] << estimate);
}

/** Writes the last `count` digits. */
export function writeDigits(to: Pointer, value: int, count: int): void {
  let rest = value;
  for (let end = count; end > 1; end -= 2) {
    const higher = unsignedQuotient(rest, 100);
    const pair = rest - higher * 100;
    const tens = (pair * 103) >> 10;
    store<uint16>(to, end - 2, 0x3030 + tens + ((pair - tens * 10) << 8));
    rest = higher;
  }
  if ((count & 1) !== 0) store<uint8>(to, 0, Ascii.Zero + rest - unsignedQuotient(rest, 10) * 10);
}

/** Returns the length. */
export function writeInteger(to: Pointer, value: int): int {
  const size = value < 0 ? -value : value;
  const start = value < 0 ? 1 : 0;
  const count = decimalLength(size);
  store<uint8>(to, 0, Ascii.Minus);
  writeDigits(advance(to, start), size, count);
  return start + count;
}

export function integerToString(value: int): string {
  if (unsignedLess(value, 10)) return stringOfUnit(Ascii.Zero + value);
  const text = new Latin1String(value < 0 ? 1 + decimalLength(-value) : decimalLength(value));
  writeInteger(itemsOf(text), value);
  return asString(text);
}

/** The top limb of a product, with its last bit set if the product is inexact. @inline */
function scaledToOdd(power: Pointer, factor: int): int {
  const carried = multiplyHigh(limbAt(power, 0), factor);
  const middle = limbAt(power, 1) * factor + carried;
  return (multiplyHigh(limbAt(power, 1), factor) + borrowOf(middle, carried)) | borrowOf(1, middle);
}

/** The fewest digits that read back as a finite value that is not zero, perhaps with zeros after. */
function shortestDigits(value: double): int {
  const significand = significandOf(value);
  const exponent = binaryExponentOf(value);
  const isGapBelowHalved = significand === HIDDEN_BIT && exponent > -1074;
  const tens = (exponent * 1262611 - (isGapBelowHalved ? 524031 : 0)) >> 22;
  const shift = exponent + bitsInPowerOfTen(-tens) + 1;
  const power = powerOfTen(-tens);
  // All three are in quarters of `10^tens`. An odd significand does not own its interval's ends.
  const quarters = significand << 2;
  const middle = scaledToOdd(power, quarters << shift);
  const low =
    scaledToOdd(power, (quarters - (isGapBelowHalved ? 1 : 2)) << shift) + (significand & 1);
  const high = scaledToOdd(power, (quarters + 2) << shift) - (significand & 1);

  const digits = middle >> 2;
  const fewer = unsignedQuotient(digits, 10);
  const fewerFitsAbove = 40 * fewer + 40 <= high;
  if (fewer > 0 && low <= 40 * fewer !== fewerFitsAbove) {
    shortestExponent = tens + 1;
    return fewerFitsAbove ? fewer + 1 : fewer;
  }
  shortestExponent = tens;
  const fitsAbove = 4 * digits + 4 <= high;
  if (low <= 4 * digits !== fitsAbove) return fitsAbove ? digits + 1 : digits;
  return middle + (digits & 1) > 4 * digits + 2 ? digits + 1 : digits;
}

/** As `shortestDigits`, with no zeros at the end. */
export function trimmedShortestDigits(value: double): int {
  let digits = shortestDigits(value);
  while (unsignedQuotient(digits, 10000) * 10000 === digits) {
    digits = unsignedQuotient(digits, 10000);
    shortestExponent += 4;
  }
  while (unsignedQuotient(digits, 10) * 10 === digits) {
    digits = unsignedQuotient(digits, 10);
    shortestExponent++;
  }
  return digits;
}

/** Writes digits with a point after the first `point` of them, unless it would come last. */
function writeWithPoint(to: Pointer, digits: int, count: int, point: int): int {
  writeDigits(advance(to, 1), digits, count);
  for (let index = 0; index < point; index++) store<uint8>(to, index, load<uint8>(to, index + 1));
  store<uint8>(to, point, Ascii.Dot);
  return point === count ? count : count + 1;
}

/** Writes a finite number, and returns the length. */
export function writeNumber(target: Pointer, value: double): int {
  if (magnitude(value) < HIDDEN_BIT && truncate(value) === value) {
    return writeInteger(target, truncate(value));
  }
  const start = doubleToBits(value) >>> 63;
  const to = advance(target, start);
  store<uint8>(target, 0, Ascii.Minus);
  const digits = trimmedShortestDigits(value);
  const count = decimalLength(digits);
  const point = count + shortestExponent;
  if (point > 21 || point < -5) {
    const length = writeWithPoint(to, digits, count, 1);
    store<uint8>(to, length, Ascii.E);
    store<uint8>(to, length + 1, point > 0 ? Ascii.Plus : Ascii.Minus);
    const exponent = point > 0 ? point - 1 : 1 - point;
    return start + length + 2 + writeInteger(advance(to, length + 2), exponent);
  }
  if (point <= 0) return start + writeWithPoint(to, digits, count + 1 - point, 1);
  if (point < count) return start + writeWithPoint(to, digits, count, point);
  writeDigits(to, digits, count);
  writeDigits(advance(to, count), 0, point - count);
  return start + point;
}

/** @inline */
export function isFiniteDouble(value: double): boolean {
  return value - value === 0;
}

export function numberToString(value: double): string {
  if (!isFiniteDouble(value)) return value > 0 ? "Infinity" : value < 0 ? "-Infinity" : "NaN";
  const buffer = stackBytes(LONGEST_NUMBER);
  return stringOfBytes(buffer, writeNumber(buffer, value));
}
