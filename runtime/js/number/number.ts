/** The `Number` function, its prototype, and the global functions on numbers. */
import { boxNumber, integerOf, isInteger, isNumber, numberOf } from "../../heap/values.ts";
import { doubleToBits, type int, magnitude, type Value } from "../../system.ts";
import { isNotANumber } from "../core/compare.ts";
import {
  INFINITY,
  MAX_SAFE_INTEGER,
  NOT_A_NUMBER,
  NUMBER_WRAPPER_SHAPE,
  toClampedInteger,
  toDouble,
  toInt32,
  toNumeric,
  toText,
} from "../core/convert.ts";
import { defineConstructor, defineFunction, defineProperties } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { throwRangeError, throwTypeError } from "../core/errors.ts";
import { shapeFromConstructor } from "../core/make.ts";
import { Numeric } from "../core/numeric.ts";
import { GlobalObject, NumberPrototype } from "../core/prototypes.ts";
import { JSWrapper } from "../core/wrapper.ts";
import { isWholeNumber } from "../math/rounding.ts";
import { trimmedStart } from "../string/trim.ts";
import { Ascii } from "../unicode/ascii.ts";
import {
  formatExponential,
  formatFixed,
  formatInRadix,
  formatPrecision,
  formatShortestExponential,
  integerInRadix,
  toRadix,
} from "./formats.ts";
import { formatForLocale } from "./locale.ts";
import { radixOfPrefix, readInteger, readSignedDecimal, signLengthAt } from "./parse.ts";
import { isFiniteDouble, numberToString } from "./print.ts";

const MOST_DIGITS = 100;

const NumberConstructor = defineConstructor("Number", NumberPrototype, convertToNumber);
const ParseFloat = defineFunction("parseFloat", parseLeadingDecimal);
const ParseInt = defineFunction("parseInt", parseLeadingInteger);

function convertToNumber(newTarget: Value, argumentCount: int, value: Value): Value {
  let number: Value = 0;
  if (argumentCount > 0) number = toNumeric(value);
  if (number instanceof Numeric) number = boxNumber(number.toDouble());
  if (newTarget === undefined) return number;
  return new JSWrapper(shapeFromConstructor(newTarget, NUMBER_WRAPPER_SHAPE), number);
}

export function parseLeadingDecimal(source: Value): Value {
  const text = toText(source);
  return boxNumber(readSignedDecimal(text, trimmedStart(text)));
}

export function parseLeadingInteger(source: Value, base: Value): Value {
  if (isInteger(source) && (base === undefined || base === 10)) return source;
  const text = toText(source);
  let radix = base === undefined ? 0 : toInt32(base);
  const sign = trimmedStart(text);
  let start = sign + signLengthAt(text, sign);
  const isNegative = start > sign && text.charCodeAt(sign) === Ascii.Minus;
  if ((radix === 0 || radix === 16) && radixOfPrefix(text, start) === 16) {
    radix = 16;
    start += 2;
  }
  if (radix === 0) radix = 10;
  if (radix < 2 || radix > 36) return NOT_A_NUMBER;
  const size = readInteger(text, start, radix);
  return boxNumber(isNegative ? -size : size);
}

function thisNumber(receiver: Value, method: string): Value {
  const value = receiver instanceof JSWrapper ? receiver.value : receiver;
  if (isNumber(value)) return value;
  throwTypeError(`Number.prototype.${method} requires that 'this' be a Number`);
}

function checkDigitCount(count: int, least: int, subject: string): void {
  if (count >= least && count <= MOST_DIGITS) return;
  throwRangeError(`${subject} argument must be between ${least} and ${MOST_DIGITS}`);
}

defineProperties(GlobalObject, {
  Number: NumberConstructor,
  parseFloat: ParseFloat,
  parseInt: ParseInt,
  isFinite(value: Value): boolean {
    return isFiniteDouble(toDouble(value));
  },
  isNaN(value: Value): boolean {
    return !(magnitude(toDouble(value)) >= 0);
  },
});

defineProperties(NumberConstructor, {
  isFinite(value: Value): boolean {
    return isNumber(value) && isFiniteDouble(numberOf(value));
  },
  isInteger(value: Value): boolean {
    return isInteger(value) || (isNumber(value) && isWholeNumber(numberOf(value)));
  },
  isNaN(value: Value): boolean {
    return isNotANumber(value);
  },
  isSafeInteger(value: Value): boolean {
    if (!isNumber(value)) return false;
    return magnitude(numberOf(value)) <= MAX_SAFE_INTEGER && isWholeNumber(numberOf(value));
  },
  parseFloat: ParseFloat,
  parseInt: ParseInt,
});

defineProperties(
  NumberConstructor,
  {
    MAX_VALUE: Number.MAX_VALUE,
    MIN_VALUE: Number.MIN_VALUE,
    NaN: NOT_A_NUMBER,
    NEGATIVE_INFINITY: -INFINITY,
    POSITIVE_INFINITY: INFINITY,
    MAX_SAFE_INTEGER: MAX_SAFE_INTEGER,
    MIN_SAFE_INTEGER: -MAX_SAFE_INTEGER,
    EPSILON: Number.EPSILON,
  },
  Attributes.None,
);

defineProperties(NumberPrototype, {
  toExponential(fractionDigits: Value): string {
    const value = numberOf(thisNumber(this, "toExponential"));
    const count = toClampedInteger(fractionDigits);
    if (!isFiniteDouble(value)) return numberToString(value);
    checkDigitCount(count, 0, "toExponential()");
    if (fractionDigits === undefined) return formatShortestExponential(value);
    return formatExponential(value, count + 1);
  },
  toFixed(fractionDigits: Value): string {
    const value = numberOf(thisNumber(this, "toFixed"));
    const count = toClampedInteger(fractionDigits);
    checkDigitCount(count, 0, "toFixed() digits");
    return isFiniteDouble(value) ? formatFixed(value, count) : numberToString(value);
  },
  toPrecision(precision: Value): string {
    const value = numberOf(thisNumber(this, "toPrecision"));
    const count = toClampedInteger(precision);
    if (precision === undefined || !isFiniteDouble(value)) return numberToString(value);
    checkDigitCount(count, 1, "toPrecision()");
    return formatPrecision(value, count);
  },
  toString(base: Value): string {
    const number = thisNumber(this, "toString");
    const radix = toRadix(base);
    if (radix === 10 || !isFiniteDouble(numberOf(number))) return toText(number);
    if (isInteger(number) && integerOf(number) >= 0)
      return integerInRadix(integerOf(number), radix);
    return formatInRadix(numberOf(number), radix);
  },
  valueOf(): Value {
    return thisNumber(this, "valueOf");
  },
  toLocaleString(locales?: Value, options?: Value): string {
    const value = numberOf(thisNumber(this, "toLocaleString"));
    const isNegativeZero = value === 0 && doubleToBits(value) < 0;
    return formatForLocale(isNegativeZero ? "-0" : numberToString(value), locales, options);
  },
});
