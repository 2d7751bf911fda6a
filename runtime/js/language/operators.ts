/**
 * JavaScript's operators on any values. Where the compiler expects integers but cannot prove them,
 * it inlines one of the `...Inline` functions, which test for that and leave the rest to the others.
 */
import {
  areIntegers,
  boxDouble,
  boxInteger,
  boxNumber,
  type HeapNumber,
  integerOf,
  isCell,
  isInteger,
  isNumber,
  isTaggedDouble,
  numberOf,
  taggedDoubleOf,
} from "../../heap/values.ts";
import {
  addOverflows,
  bitsOf,
  type double,
  hole,
  type int,
  likely,
  magnitude,
  multiplyOverflows,
  reinterpret,
  subtractOverflows,
  truncate,
  unlikely,
  unsignedRemainder,
  type Value,
  valueFromBits,
  wrapInt32,
} from "../../system.ts";
import { compareDoubles, compareValues, looseEquals, strictEquals } from "../core/compare.ts";
import {
  doubleToInt32,
  NOT_A_NUMBER,
  primitiveToString,
  toBoolean,
  toKey,
  toNumeric,
  toPrimitive,
  toText,
} from "../core/convert.ts";
import { throwTypeError } from "../core/errors.ts";
import { isCallable } from "../core/function.ts";
import { fmod } from "../core/libc.ts";
import { Arithmetic, Numeric, Order } from "../core/numeric.ts";
import { JSObject } from "../core/object.ts";
import {
  cellOfString,
  concatenate,
  INTERNED,
  isString,
  StringCell,
  stringsEqual,
} from "../core/string.ts";
import { power } from "../math/power.ts";

export function addValues(left: Value, right: Value): Value {
  if (areIntegers(left, right) && !addOverflows(bitsOf(left), bitsOf(right))) {
    return valueFromBits(bitsOf(left) + bitsOf(right));
  }
  if (isNumber(left) && isNumber(right)) return boxDouble(numberOf(left) + numberOf(right));
  if (isString(left) && isString(right)) return concatenate(left, right);
  const one = toPrimitive(left, "default");
  const other = toPrimitive(right, "default");
  if (!isString(one) && !isString(other)) return operate(Arithmetic.Add, one, other);
  const start = primitiveToString(one);
  return concatenate(start, primitiveToString(other));
}

export function subtractValues(left: Value, right: Value): Value {
  if (areIntegers(left, right) && !subtractOverflows(bitsOf(left), bitsOf(right))) {
    return valueFromBits(bitsOf(left) - bitsOf(right));
  }
  if (isNumber(left) && isNumber(right)) return boxDouble(numberOf(left) - numberOf(right));
  return operate(Arithmetic.Subtract, left, right);
}

export function multiplyValues(left: Value, right: Value): Value {
  if (areIntegers(left, right) && (bitsOf(left) | bitsOf(right)) >>> 36 === 0)
    return valueFromBits(bitsOf(left) * integerOf(right));
  if (isTaggedDouble(left) && isTaggedDouble(right))
    return boxDouble(taggedDoubleOf(left) * taggedDoubleOf(right));
  if (!isNumber(left) || !isNumber(right)) return operate(Arithmetic.Multiply, left, right);
  const product = numberOf(left) * numberOf(right);
  return areIntegers(left, right) ? boxNumber(product) : boxDouble(product);
}

export function remainderValues(left: Value, right: Value): Value {
  if (!isNumber(left) || !isNumber(right)) return operate(Arithmetic.Remainder, left, right);
  return boxNumber(remainderOfDoubles(numberOf(left), numberOf(right)));
}

/** Any binary operator on numbers, but for a `+` that may join strings. */
export function operate(operation: Arithmetic, left: Value, right: Value): Value {
  if (operation >= Arithmetic.BitAnd && areIntegers(left, right)) {
    return boxInteger(
      operateOnBits(operation, wrapInt32(integerOf(left)), wrapInt32(integerOf(right))),
    );
  }
  if (left instanceof Numeric && right instanceof Numeric) return left.operate(operation, right);
  const one = isNumber(left) ? left : toNumeric(left);
  const other = isNumber(right) ? right : toNumeric(right);
  if (one instanceof Numeric && other instanceof Numeric) return one.operate(operation, other);
  if (one instanceof Numeric || other instanceof Numeric) {
    throwTypeError("Cannot mix BigInt and other types, use explicit conversions");
  }
  if (operation < Arithmetic.BitAnd) {
    return boxNumber(operateOnDoubles(operation, numberOf(one), numberOf(other)));
  }
  const bits = doubleToInt32(numberOf(one));
  return boxInteger(operateOnBits(operation, bits, doubleToInt32(numberOf(other))));
}

function operateOnDoubles(operation: Arithmetic, left: double, right: double): double {
  switch (operation) {
    case Arithmetic.Add:
      return left + right;
    case Arithmetic.Subtract:
      return left - right;
    case Arithmetic.Multiply:
      return left * right;
    case Arithmetic.Divide:
      return left / right;
    case Arithmetic.Remainder:
      return remainderOfDoubles(left, right);
    default:
      return power(left, right);
  }
}

function operateOnBits(operation: Arithmetic, left: int, right: int): int {
  switch (operation) {
    case Arithmetic.BitAnd:
      return left & right;
    case Arithmetic.BitOr:
      return left | right;
    case Arithmetic.BitXor:
      return left ^ right;
    case Arithmetic.ShiftLeft:
      return wrapInt32(left << (right & 31));
    case Arithmetic.ShiftRight:
      return left >> (right & 31);
    default:
      return (left & 0xffffffff) >> (right & 31);
  }
}

export function remainderOfDoubles(dividend: double, divisor: double): double {
  // Whole numbers are the usual case, even past 2^53, and `fmod` takes many times as long.
  if (dividend > 0 && dividend < 9e18 && divisor >= 1 && divisor < 9e18) {
    const whole = truncate(dividend);
    const wholeDivisor = truncate(divisor);
    if (dividend === whole && divisor === wholeDivisor)
      return unsignedRemainder(whole, wholeDivisor);
  }
  return fmod(dividend, divisor);
}

export function negateValue(value: Value): Value {
  if (isTaggedDouble(value)) return boxDouble(-taggedDoubleOf(value));
  const numeric = toNumeric(value);
  return numeric instanceof Numeric ? numeric.negated() : boxNumber(-numberOf(numeric));
}

export function complementValue(value: Value): Value {
  const numeric = toNumeric(value);
  if (numeric instanceof Numeric) return numeric.complemented();
  return boxInteger(~doubleToInt32(numberOf(numeric)));
}

/** `++` or `--` on a number or a BigInt. @neverDrops */
export function stepValue(value: Value, step: int): Value {
  if (isInteger(value) && bitsOf(value) >>> 62 === 0) return boxInteger(integerOf(value) + step);
  return value instanceof Numeric ? value.stepped(step) : boxNumber(numberOf(value) + step);
}

export function orderOfValues(left: Value, right: Value): Order {
  if (areIntegers(left, right))
    return bitsOf(left) < bitsOf(right) ? Order.Less : left === right ? Order.Equal : Order.Greater;
  if (isNumber(left) && isNumber(right)) return compareDoubles(numberOf(left), numberOf(right));
  if (left instanceof Numeric && right instanceof Numeric) return left.compare(right);
  return compareValues(left, right);
}

/** @noinline */
export function anyToText(value: Value): string {
  return toText(value);
}

/** What ToPropertyKey does that a program can see. */
export function toPrimitiveKey(value: Value): Value {
  return value instanceof JSObject ? toKey(value) : value;
}

/** @noinline */
export function isTruthy(value: Value): boolean {
  return toBoolean(value);
}

/** @inline */
export function addInline(left: Value, right: Value): Value {
  if (unlikely(!areIntegers(left, right))) return addValues(left, right);
  if (unlikely(addOverflows(bitsOf(left), bitsOf(right)))) return addValues(left, right);
  return valueFromBits(bitsOf(left) + bitsOf(right));
}

/** For a `+` that is expected to meet strings. @inline */
export function addTextsInline(left: Value, right: Value): Value {
  return isString(left) && isString(right) ? concatenate(left, right) : addValues(left, right);
}

/** Whether it is a number that needs no cell. @inline */
export function isImmediateNumber(value: Value): boolean {
  return (bitsOf(value) & 1) === 0;
}

/** @inline */
export function immediateToDouble(value: Value): double {
  return isTaggedDouble(value) ? taggedDoubleOf(value) : integerOf(value);
}

/** @inline */
function areImmediateNumbers(left: Value, right: Value): boolean {
  return ((bitsOf(left) | bitsOf(right)) & 1) === 0;
}

// The `...AnyInline` functions are for where integers and doubles are equally likely.

/** @inline */
export function addAnyInline(left: Value, right: Value): Value {
  if (areIntegers(left, right)) return addInline(left, right);
  if (unlikely(!areImmediateNumbers(left, right))) return addValues(left, right);
  return boxDouble(immediateToDouble(left) + immediateToDouble(right));
}

/** @inline */
export function subtractAnyInline(left: Value, right: Value): Value {
  if (areIntegers(left, right)) return subtractInline(left, right);
  if (unlikely(!areImmediateNumbers(left, right))) return subtractValues(left, right);
  return boxDouble(immediateToDouble(left) - immediateToDouble(right));
}

/** @inline */
export function multiplyAnyInline(left: Value, right: Value): Value {
  if (areIntegers(left, right)) return multiplyInline(left, right);
  if (unlikely(!areImmediateNumbers(left, right))) return multiplyValues(left, right);
  return boxDouble(immediateToDouble(left) * immediateToDouble(right));
}

/** @inline */
export function subtractInline(left: Value, right: Value): Value {
  if (unlikely(!areIntegers(left, right))) return subtractValues(left, right);
  if (unlikely(subtractOverflows(bitsOf(left), bitsOf(right)))) return subtractValues(left, right);
  return valueFromBits(bitsOf(left) - bitsOf(right));
}

/** @inline */
export function multiplyInline(left: Value, right: Value): Value {
  if (unlikely(!areIntegers(left, right))) return multiplyValues(left, right);
  if (unlikely(multiplyOverflows(bitsOf(left), integerOf(right))))
    return multiplyValues(left, right);
  const product = bitsOf(left) * integerOf(right);
  const mayBeMinusZero = product === 0 && (bitsOf(left) | bitsOf(right)) < 0;
  return unlikely(mayBeMinusZero) ? multiplyValues(left, right) : valueFromBits(product);
}

/** @inline */
export function remainderInline(left: Value, right: Value): Value {
  const isPlain = areIntegers(left, right) && bitsOf(left) >= 0 && bitsOf(right) > 0;
  if (unlikely(!isPlain)) return remainderValues(left, right);
  return boxInteger(unsignedRemainder(integerOf(left), integerOf(right)));
}

/** @inline */
export function negateInline(value: Value): Value {
  const isPlain = isInteger(value) && bitsOf(value) << 1 !== 0;
  return likely(isPlain) ? valueFromBits(-bitsOf(value)) : negateValue(value);
}

/** @inline */
export function stepInline(value: Value, step: int): Value {
  if (unlikely(!isInteger(value))) return stepValue(value, step);
  const tagged = bitsOf(boxInteger(step));
  if (unlikely(addOverflows(bitsOf(value), tagged))) return stepValue(value, step);
  return valueFromBits(bitsOf(value) + tagged);
}

/** @inline */
export function toNumericInline(value: Value): Value {
  return likely(isImmediateNumber(value)) ? value : toNumeric(value);
}

/** ToNumber of a number, a boolean, undefined or null, which is expected to be a double. @inline */
export function plainToDouble(value: Value): double {
  if (likely(isTaggedDouble(value))) return taggedDoubleOf(value);
  return isInteger(value) ? integerOf(value) : rarePlainToDouble(value);
}

/** @cold */
function rarePlainToDouble(value: Value): double {
  if (isCell(value)) return reinterpret<HeapNumber>(value).value;
  return value === undefined || value === hole ? NOT_A_NUMBER : value === true ? 1.0 : 0.0;
}

/** As `plainToDouble`, for ToInt32 of what is expected to be an integer. @inline */
export function plainToInt32(value: Value): int {
  return likely(isInteger(value)) ? wrapInt32(integerOf(value)) : rarePlainToInt32(value);
}

/** @noinline */
function rarePlainToInt32(value: Value): int {
  return doubleToInt32(plainToDouble(value));
}

/** @inline */
export function isDoubleTruthy(value: double): boolean {
  return magnitude(value) > 0;
}

/** @inline */
export function strictEqualsInline(left: Value, right: Value): boolean {
  if (likely(areIntegers(left, right))) return left === right;
  return left instanceof JSObject ? left === right : strictEquals(left, right);
}

/** The safe integer that a value is strictly equal to; if there is none, some other. @noinline */
export function integerToMatch(value: Value): int {
  if (!isNumber(value)) return 1 << 62;
  const number = numberOf(value);
  const whole: double = truncate(number);
  return whole === number ? truncate(number) : 1 << 62;
}

/** `typeof value === "object"`. @inline */
export function isOfObjectType(value: Value): boolean {
  if (!(value instanceof JSObject)) return value === null;
  return !isCallable(value);
}

/** @inline */
export function looseEqualsInline(left: Value, right: Value): boolean {
  return likely(areIntegers(left, right)) ? left === right : looseEquals(left, right);
}

/** Each is a string, undefined or null. @inline */
export function textsOrNullishEqual(left: Value, right: Value): boolean {
  if (!likely(isCell(left) && isCell(right))) return left === right;
  return stringsEqual(reinterpret<string>(left), reinterpret<string>(right));
}

/** `atom` is a static string that does not spell an array index. @inline */
export function equalsAtom(value: Value, atom: string): boolean {
  if (value === reinterpret<Value>(atom)) return true;
  if (!(value instanceof StringCell) || (value.hash & INTERNED) !== 0) return false;
  return (
    value.length === cellOfString(atom).length && stringsEqual(reinterpret<string>(value), atom)
  );
}
