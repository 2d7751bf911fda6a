/** The order in which `sort` puts two values. */

import { areIntegers, integerOf, isInteger } from "../../heap/values.ts";
import { type int, likely, max, type Value } from "../../system.ts";
import { toDouble, toText } from "../core/convert.ts";
import { enter } from "../core/declare.ts";
import { throwTypeError } from "../core/errors.ts";
import { isCallable, type JSFunction } from "../core/function.ts";
import { compareStrings } from "../core/string.ts";

/** Without one, values are compared as text. */
export type Comparator = JSFunction | undefined;

export function requireComparator(value: Value): Comparator {
  if (value === undefined) return undefined;
  if (isCallable(value)) return value;
  throwTypeError("The comparison function must be either a function or undefined");
}

/** @inline */
export function precedes(comparator: Comparator, left: Value, right: Value): boolean {
  if (comparator === undefined) return precedesAsText(left, right);
  const order = enter(comparator.entry, comparator, undefined, 2, left, right, undefined);
  return likely(isInteger(order)) ? integerOf(order) < 0 : isNegative(order);
}

/** @noinline */
function isNegative(order: Value): boolean {
  return toDouble(order) < 0;
}

/** @noinline */
function precedesAsText(left: Value, right: Value): boolean {
  if (areIntegers(left, right)) return digitsPrecede(integerOf(left), integerOf(right));
  const text = toText(left);
  return compareStrings(text, toText(right)) < 0;
}

/** Compares the decimal forms of two integers without making them. */
function digitsPrecede(left: int, right: int): boolean {
  // A minus sign comes before any digit, and a zero before the other digits.
  if (left <= 0 && right >= 0) return left !== right;
  if (left >= 0 && right <= 0) return false;
  let one = max(left, -left);
  let other = max(right, -right);
  const isShorter = one < other;
  // Pad the shorter with zeros. If they are then equal, it is a prefix of the longer.
  for (let power = 10; power <= max(one, other); power *= 10) {
    if (one < power) one *= 10;
    else if (other < power) other *= 10;
  }
  return one === other ? isShorter : one < other;
}
