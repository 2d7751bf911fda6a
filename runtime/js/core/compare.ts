/** The tests and comparisons of ECMA-262 §7.2. */
import { areIntegers, isBoolean, isNullish, isNumber, numberOf } from "../../heap/values.ts";
import { type double, doubleToBits, type Value } from "../../system.ts";
import { checkStack } from "../start/stack.ts";
import { call1 } from "./call.ts";
import { toBoolean, toDouble, toPrimitive } from "./convert.ts";
import { describeValue, throwTypeError } from "./errors.ts";
import { isCallable } from "./function.ts";
import { Numeric, Order } from "./numeric.ts";
import { JSObject } from "./object.ts";

import { compareStrings, isString, stringsEqual } from "./string.ts";
import { JSSymbol } from "./symbol.ts";

/** @neverDrops */
export function strictEquals(left: Value, right: Value): boolean {
  if (areIntegers(left, right)) return left === right;
  if (isString(left)) return isString(right) && stringsEqual(left, right);
  if (isNumber(left)) return isNumber(right) && numberOf(left) === numberOf(right);
  if (left === right) return true;
  return left instanceof Numeric && right instanceof Numeric && left.compare(right) === Order.Equal;
}

/** @neverDrops */
export function sameValueZero(left: Value, right: Value): boolean {
  return strictEquals(left, right) || (isNotANumber(left) && isNotANumber(right));
}

/** @neverDrops */
export function sameValue(left: Value, right: Value): boolean {
  if (!isNumber(left) || !isNumber(right)) return strictEquals(left, right);
  if (isNotANumber(left)) return isNotANumber(right);
  return doubleToBits(numberOf(left)) === doubleToBits(numberOf(right));
}

export function isNotANumber(value: Value): boolean {
  if (!isNumber(value)) return false;
  const number = numberOf(value);
  return number !== number;
}

export function looseEquals(left: Value, right: Value): boolean {
  if (isNullish(left) || isNullish(right)) return isNullish(left) && isNullish(right);
  if (isString(left) && isString(right)) return stringsEqual(left, right);
  if (left instanceof JSObject && right instanceof JSObject) return left === right;
  if (isNumber(left) && isNumber(right)) return numberOf(left) === numberOf(right);
  if (isBoolean(left) && isBoolean(right)) return left === right;
  const one = toPrimitive(left, "default");
  const other = toPrimitive(right, "default");
  if (isNullish(one) || isNullish(other)) return false;
  if (one instanceof JSSymbol || other instanceof JSSymbol) return one === other;
  return comparePrimitives(one, other) === Order.Equal;
}

/** What `<` and its kin decide by. The left operand is converted first. */
export function compareValues(left: Value, right: Value): Order {
  const one = toPrimitive(left, "number");
  return comparePrimitives(one, toPrimitive(right, "number"));
}

function comparePrimitives(left: Value, right: Value): Order {
  if (isString(left) && isString(right)) {
    const order = compareStrings(left, right);
    return order < 0 ? Order.Less : order > 0 ? Order.Greater : Order.Equal;
  }
  if (left instanceof Numeric) {
    if (right instanceof Numeric) return left.compare(right);
    return isString(right)
      ? left.compareWithString(right)
      : left.compareWithNumber(toDouble(right));
  }
  if (right instanceof Numeric) {
    const order = comparePrimitives(right, left);
    return order === Order.None ? order : -order;
  }
  const one = toDouble(left);
  return compareDoubles(one, toDouble(right));
}

export function compareDoubles(left: double, right: double): Order {
  if (left < right) return Order.Less;
  return left > right ? Order.Greater : left === right ? Order.Equal : Order.None;
}

/** InstanceofOperator. */
export function instanceOf(value: Value, target: Value): boolean {
  if (!(target instanceof JSObject)) {
    throwTypeError("Right-hand side of 'instanceof' is not an object");
  }
  const test = target.get(Symbol.hasInstance, target);
  if (!isNullish(test)) return toBoolean(call1(test, target, value));
  if (!isCallable(target)) throwTypeError("Right-hand side of 'instanceof' is not callable");
  return ordinaryHasInstance(target, value);
}

export function ordinaryHasInstance(target: Value, value: Value): boolean {
  if (!isCallable(target)) return false;
  const bound = target.boundTarget();
  if (bound !== undefined) {
    checkStack();
    return instanceOf(value, bound);
  }
  if (!(value instanceof JSObject)) return false;
  return inheritsFrom(value, requireInstancePrototype(target.get("prototype", target)));
}

function requireInstancePrototype(prototype: Value): JSObject {
  if (!(prototype instanceof JSObject)) {
    throwTypeError(
      `Function has non-object prototype '${describeValue(prototype)}' in instanceof check`,
    );
  }
  return prototype;
}

export function inheritsFrom(object: JSObject, prototype: JSObject): boolean {
  // Only a proxy's chain can differ from its shape's, and a proxy's shape has no prototype.
  let link = object.shape.prototype ?? object.getPrototype();
  while (link !== null && link !== prototype) link = link.shape.prototype ?? link.getPrototype();
  return link !== null;
}
