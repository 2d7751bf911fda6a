/** The conversions of ECMA-262 §7.1. */
import {
  boxNumber,
  integerOf,
  isBoolean,
  isCell,
  isInteger,
  isNullish,
  isNumber,
  isTaggedDouble,
  numberOf,
  taggedDoubleOf,
} from "../../heap/values.ts";
import {
  type double,
  doubleToBits,
  type int,
  likely,
  magnitude,
  max,
  min,
  reinterpret,
  truncate,
  unsignedLess,
  type Value,
  wrapInt32,
} from "../../system.ts";
import { stringToNumber } from "../number/parse.ts";
import { integerToString, numberToString } from "../number/print.ts";
import { call0, call1 } from "./call.ts";
import { defineShape } from "./declare.ts";
import { throwRangeError, throwTypeError } from "./errors.ts";
import { isCallable } from "./function.ts";
import { INDEX_LIMIT, type Key, keyOfIndex, keyOfString } from "./key.ts";
import { Numeric } from "./numeric.ts";
import { JSObject } from "./object.ts";
import { getMethod } from "./properties.ts";
import {
  BooleanPrototype,
  NumberPrototype,
  StringPrototype,
  SymbolPrototype,
} from "./prototypes.ts";
import { rootShape } from "./shape.ts";
import { isString } from "./string.ts";
import { JSSymbol } from "./symbol.ts";
import { JSWrapper, StringWrapper } from "./wrapper.ts";

export const MAX_SAFE_INTEGER = 9007199254740991;
export const NOT_A_NUMBER: double = 0.0 / 0.0;
export const INFINITY: double = 1.0 / 0.0;

export const STRING_WRAPPER_SHAPE = defineShape(StringWrapper, StringPrototype);
export const NUMBER_WRAPPER_SHAPE = defineShape(JSWrapper, NumberPrototype);

/** @inline @neverDrops */
export function toBoolean(value: Value): boolean {
  if (value === true) return true;
  if (value === false || isNullish(value)) return false;
  if (isInteger(value)) return value !== 0;
  return value instanceof JSObject || isOtherTruthy(value);
}

/** @noinline */
function isOtherTruthy(value: Value): boolean {
  if (isString(value)) return value.length > 0;
  if (isNumber(value)) return magnitude(numberOf(value)) > 0;
  return !(value instanceof Numeric && value.isZero());
}

/** `hint` is "default", "number" or "string". */
export function toPrimitive(value: Value, hint: string): Value {
  if (!(value instanceof JSObject)) return value;
  const converter = getMethod(value, Symbol.toPrimitive);
  if (converter === undefined) return ordinaryToPrimitive(value, hint === "string");
  const result = call1(converter, value, hint);
  if (result instanceof JSObject) throwTypeError("Cannot convert object to primitive value");
  return result;
}

export function ordinaryToPrimitive(object: JSObject, prefersString: boolean): Value {
  for (let attempt = 0; attempt < 2; attempt++) {
    const isStringTurn = prefersString === (attempt === 0);
    const method = isStringTurn ? object.get("toString", object) : object.get("valueOf", object);
    if (!isCallable(method)) continue;
    const result = call0(method, object);
    if (!(result instanceof JSObject)) return result;
  }
  throwTypeError("Cannot convert object to primitive value");
}

/** ToNumber, unboxed. @inline */
export function toDouble(value: Value): double {
  if (isTaggedDouble(value)) return taggedDoubleOf(value);
  return likely(isInteger(value)) ? integerOf(value) : otherToDouble(value);
}

/** @noinline */
function otherToDouble(value: Value): double {
  const primitive = toPrimitive(value, "number");
  if (isNumber(primitive)) return numberOf(primitive);
  if (isString(primitive)) return stringToNumber(primitive);
  if (primitive instanceof JSSymbol) throwTypeError("Cannot convert a Symbol value to a number");
  if (primitive instanceof Numeric) throwTypeError("Cannot convert a BigInt value to a number");
  return primitive === undefined ? NOT_A_NUMBER : primitive === true ? 1.0 : 0.0;
}

export function toNumber(value: Value): Value {
  return isNumber(value) ? value : boxNumber(otherToDouble(value));
}

export function toNumeric(value: Value): Value {
  const primitive = toPrimitive(value, "number");
  return primitive instanceof Numeric ? primitive : toNumber(primitive);
}

/** ToIntegerOrInfinity; never -0. */
export function toIntegerOrInfinity(value: Value): double {
  const number = toDouble(value);
  if (magnitude(number) < MAX_SAFE_INTEGER) return truncate(number);
  return number === number ? number : 0.0;
}

/** ToIntegerOrInfinity, held within ±2^53, which is past any length. @inline */
export function toClampedInteger(value: Value): int {
  return likely(isInteger(value)) ? integerOf(value) : otherToClampedInteger(value);
}

/** @noinline */
function otherToClampedInteger(value: Value): int {
  const limit: double = MAX_SAFE_INTEGER + 1;
  return truncate(min(max(toIntegerOrInfinity(value), -limit), limit));
}

export function toLength(value: Value): int {
  return min(max(toClampedInteger(value), 0), MAX_SAFE_INTEGER);
}

export function toIndex(value: Value, message: string): int {
  const index = toClampedInteger(value);
  if (index < 0 || index > MAX_SAFE_INTEGER) throwRangeError(message);
  return index;
}

/** A position in `[0, length]`, counted from the end if negative, as `slice` takes them. */
export function toRelativeIndex(value: Value, length: int, ifUndefined: int): int {
  if (value === undefined) return ifUndefined;
  const index = toClampedInteger(value);
  return index < 0 ? max(length + index, 0) : min(index, length);
}

/** @inline */
export function doubleToInt32(value: double): int {
  return wrapInt32(likely(magnitude(value) < 9e18) ? truncate(value) : lowBitsOfHuge(value));
}

/** @cold */
function lowBitsOfHuge(value: double): int {
  const bits = doubleToBits(value);
  const shift = ((bits >> 52) & 0x7ff) - 1075;
  const low = shift < 32 ? bits << shift : 0;
  return bits < 0 ? -low : low;
}

/** @inline */
export function toInt32(value: Value): int {
  return likely(isInteger(value)) ? wrapInt32(integerOf(value)) : otherToInt32(value);
}

/** @noinline */
function otherToInt32(value: Value): int {
  return doubleToInt32(toDouble(value));
}

/** @inline */
export function toUint32(value: Value): int {
  return toInt32(value) & 0xffffffff;
}

/** ToString. @inline */
export function toText(value: Value): string {
  return likely(isString(value)) ? reinterpret<string>(value) : otherToText(value);
}

/** @noinline */
function otherToText(value: Value): string {
  return primitiveToString(toPrimitive(value, "string"));
}

/** @neverDrops */
export function primitiveToString(value: Value): string {
  if (isInteger(value)) return integerToString(integerOf(value));
  if (isString(value)) return value;
  if (isNumber(value)) return numberToString(numberOf(value));
  if (value instanceof Numeric) return value.toText(10);
  if (value instanceof JSSymbol) throwTypeError("Cannot convert a Symbol value to a string");
  if (isBoolean(value)) return value === true ? "true" : "false";
  return value === null ? "null" : "undefined";
}

/** ToPropertyKey. */
export function toKey(value: Value): Key {
  if (isInteger(value)) return keyOfIndex(integerOf(value));
  if (isString(value)) return keyOfString(value);
  if (isTaggedDouble(value)) {
    const index = truncate(taggedDoubleOf(value));
    if (unsignedLess(index, INDEX_LIMIT) && taggedDoubleOf(value) === index)
      return keyOfIndex(index);
  }
  const primitive = toPrimitive(value, "string");
  return primitive instanceof JSSymbol ? primitive : keyOfString(primitiveToString(primitive));
}

export function toObject(value: Value): JSObject {
  if (value instanceof JSObject) return value;
  if (isNullish(value)) throwTypeError("Cannot convert undefined or null to object");
  if (isString(value)) return new StringWrapper(STRING_WRAPPER_SHAPE, value);
  if (isNumber(value)) return new JSWrapper(NUMBER_WRAPPER_SHAPE, value);
  return new JSWrapper(rootShape(NUMBER_WRAPPER_SHAPE, prototypeOfPrimitive(value), 0), value);
}

/** For any primitive but undefined and null. */
export function prototypeOfPrimitive(value: Value): JSObject {
  if (isString(value)) return StringPrototype;
  if (value instanceof JSSymbol) return SymbolPrototype;
  if (value instanceof Numeric) return value.prototypeObject();
  return isBoolean(value) ? BooleanPrototype : NumberPrototype;
}

export function typeOf(value: Value): string {
  if (value instanceof JSObject) return isCallable(value) ? "function" : "object";
  if (isString(value)) return "string";
  if (isNumber(value)) return "number";
  if (isCell(value)) return value instanceof JSSymbol ? "symbol" : "bigint";
  if (isBoolean(value)) return "boolean";
  return value === null ? "object" : "undefined";
}
