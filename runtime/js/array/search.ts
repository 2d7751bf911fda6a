/** Looking for a value among items. Typed arrays share the ranges and the general search. */

import type { ValueList } from "../../heap/cell.ts";
import { boxNumber, isInteger, isNumber, numberOf } from "../../heap/values.ts";
import { hole, type int, min, unsignedLess, type Value } from "../../system.ts";
import { isNotANumber, sameValueZero, strictEquals } from "../core/compare.ts";
import { toObject, toRelativeIndex } from "../core/convert.ts";
import { defineProperties } from "../core/declare.ts";
import { Numeric } from "../core/numeric.ts";
import type { JSObject } from "../core/object.ts";
import { lengthOf } from "../core/properties.ts";
import { ArrayPrototype } from "../core/prototypes.ts";
import { isString, stringsEqual } from "../core/string.ts";
import {
  arrayReceiver,
  denseItemsOf,
  indexFromEitherEnd,
  isFastUpTo,
  itemAtPosition,
  readItem,
} from "./items.ts";

/** Where `indexOf` and `includes` start. */
export function searchStart(position: Value, length: int): int {
  return length === 0 ? 0 : toRelativeIndex(position, length, 0);
}

/** Where `lastIndexOf` starts, or a negative number. `position` is the hole if none was given. */
export function backwardSearchStart(position: Value, length: int): int {
  if (length === 0 || position === hole) return length - 1;
  return min(indexFromEitherEnd(position, length), length - 1);
}

/**
 * The first index that holds `wanted`, going from `start` by `step`, or -1. As `includes` wants,
 * a lenient search finds NaN, and takes a hole for undefined.
 */
export function findItem(
  object: JSObject,
  length: int,
  wanted: Value,
  start: int,
  step: int,
  isLenient: boolean,
): int {
  if (isFastUpTo(object, length) && wanted !== undefined && !isNotANumber(wanted)) {
    return findInList(denseItemsOf(object), length, wanted, start, step);
  }
  for (let index = start; unsignedLess(index, length); index += step) {
    const item = readItem(object, index, !isLenient);
    if (isLenient ? sameValueZero(wanted, item) : strictEquals(wanted, item)) return index;
  }
  return -1;
}

/** Has a loop for each way of comparing. */
function findInList(items: ValueList, length: int, wanted: Value, start: int, step: int): int {
  let index = start;
  if (isNumber(wanted)) {
    const number = numberOf(wanted);
    const usual = boxNumber(number === 0 ? 0.0 : number);
    for (; unsignedLess(index, length); index += step) {
      const item = items[index];
      if (item === usual) return index;
      if (!isInteger(item) && isNumber(item) && numberOf(item) === number) return index;
    }
  } else if (isString(wanted)) {
    for (; unsignedLess(index, length); index += step) {
      const item = items[index];
      if (isString(item) && stringsEqual(item, wanted)) return index;
    }
  } else if (wanted instanceof Numeric) {
    for (; unsignedLess(index, length); index += step) {
      if (strictEquals(wanted, items[index])) return index;
    }
  } else {
    for (; unsignedLess(index, length); index += step) {
      if (items[index] === wanted) return index;
    }
  }
  return -1;
}

defineProperties(ArrayPrototype, {
  at(position: Value): Value {
    const object = toObject(this);
    return itemAtPosition(object, lengthOf(object), position);
  },

  includes(wanted: Value, position?: Value): boolean {
    const object = toObject(this);
    const length = lengthOf(object);
    return findItem(object, length, wanted, searchStart(position, length), 1, true) >= 0;
  },

  indexOf(wanted: Value, position?: Value): int {
    const object = arrayReceiver(this, "indexOf");
    const length = lengthOf(object);
    return findItem(object, length, wanted, searchStart(position, length), 1, false);
  },

  lastIndexOf(argumentCount: int, wanted: Value, position?: Value): int {
    const object = toObject(this);
    const length = lengthOf(object);
    const start = backwardSearchStart(argumentCount > 1 ? position : hole, length);
    return findItem(object, length, wanted, start, -1, false);
  },
});
