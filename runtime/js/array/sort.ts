/** Sorting works on a copy of the items, which the comparator therefore cannot disturb. */

import { copyValues } from "../../heap/manager.ts";
import { hole, type int, type Value } from "../../system.ts";
import { isFastArray, type JSArray, LONGEST_DENSE, makeArray } from "../core/array.ts";
import { toObject } from "../core/convert.ts";
import { defineProperties } from "../core/declare.ts";
import { throwRangeError } from "../core/errors.ts";
import type { JSObject } from "../core/object.ts";
import { lengthOf } from "../core/properties.ts";
import { ArrayPrototype } from "../core/prototypes.ts";
import { denseItemsOf, isFastUpTo, readItem, writeItem } from "./items.ts";
import { type Comparator, requireComparator } from "./order.ts";
import { timsort } from "./timsort.ts";

/** SortIndexedProperties. Undefined items go last, and are never compared. */
export function sortedItems(
  object: JSObject,
  length: int,
  comparator: Comparator,
  skipsHoles: boolean,
): JSArray {
  const sorted = makeArray(isFastArray(object) || !skipsHoles ? length : 0);
  let undefinedCount = 0;
  for (let index = 0; index < length; index++) {
    const item = readItem(object, index, skipsHoles);
    if (item === undefined) undefinedCount++;
    else if (item !== hole) sorted.push(item);
  }
  timsort(sorted.items, sorted.length, comparator);
  for (; undefinedCount > 0; undefinedCount--) sorted.push(undefined);
  return sorted;
}

defineProperties(ArrayPrototype, {
  sort(order: Value): JSObject {
    const comparator = requireComparator(order);
    const object = toObject(this);
    const length = lengthOf(object);
    const sorted = sortedItems(object, length, comparator, true);
    if (sorted.length === length && isFastUpTo(object, length)) {
      copyValues(denseItemsOf(object), 0, sorted.items, 0, length);
      return object;
    }
    for (let index = 0; index < length; index++) writeItem(object, index, sorted.denseItem(index));
    return object;
  },

  toSorted(order: Value): JSArray {
    const comparator = requireComparator(order);
    const object = toObject(this);
    const length = lengthOf(object);
    if (length > LONGEST_DENSE) throwRangeError("Invalid array length");
    return sortedItems(object, length, comparator, false);
  },
});
