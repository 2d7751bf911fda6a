/** The methods that change an array in place. */

import type { ValueList } from "../../heap/cell.ts";
import { copyValues, dropFirstItem, fillValues } from "../../heap/manager.ts";
import { hole, type int, max, min, type Value } from "../../system.ts";
import { isFastArray } from "../core/array.ts";
import { MAX_SAFE_INTEGER, toClampedInteger, toObject, toRelativeIndex } from "../core/convert.ts";
import { defineProperties, type Rest } from "../core/declare.ts";
import { throwTypeError } from "../core/errors.ts";
import { asList, NO_VALUES } from "../core/list.ts";
import type { JSObject } from "../core/object.ts";
import { deleteProperty, lengthOf, setIndex } from "../core/properties.ts";
import { ArrayPrototype } from "../core/prototypes.ts";
import { sliceItems } from "./copies.ts";
import { denseItemsOf, isFastUpTo, moveItems, readItem, setLengthOf, writeItem } from "./items.ts";
import { reverseValues } from "./timsort.ts";

/** Puts `inserted` in place of `removed` items at `start`, and sets the length. */
function replaceItems(
  object: JSObject,
  length: int,
  start: int,
  removed: int,
  inserted: ValueList,
): int {
  const added = inserted.length;
  const newLength = length - removed + added;
  const following = length - start - removed;
  if (isFastArray(object) && object.length === length) {
    object.reserve(newLength);
    copyValues(object.items, start + added, object.items, start + removed, following);
    copyValues(object.items, start, inserted, 0, added);
    object.resize(newLength);
    return newLength;
  }
  if (added !== removed)
    moveItems(object, start + added, start + removed, following, added > removed);
  for (let index = length - 1; index >= newLength; index--) deleteProperty(object, index);
  for (let index = 0; index < added; index++) setIndex(object, start + index, inserted[index]);
  setLengthOf(object, newLength);
  return newLength;
}

export function checkArrayLikeLength(length: int): void {
  if (length > MAX_SAFE_INTEGER) throwTypeError("Invalid array length");
}

/** How many items `splice` removes, given how many follow its start. */
export function splicedCount(argumentCount: int, count: Value, available: int): int {
  if (argumentCount < 2) return argumentCount === 0 ? 0 : available;
  return min(max(toClampedInteger(count), 0), available);
}

/** @noinline */
function pushOnAny(receiver: Value, count: int, first: Value, others: ValueList): int {
  const object = toObject(receiver);
  const length = lengthOf(object);
  if (length + count > MAX_SAFE_INTEGER) {
    throwTypeError(
      `Pushing ${count} elements on an array-like of length ${length} is disallowed, as the total surpasses 2**53-1`,
    );
  }
  if (count > 0) setIndex(object, length, first);
  for (let index = 1; index < count; index++) setIndex(object, length + index, others[index - 1]);
  setLengthOf(object, length + count);
  return length + count;
}

/** @noinline */
function removeAtEnd(receiver: Value, isFirst: boolean): Value {
  const object = toObject(receiver);
  const length = lengthOf(object);
  if (length === 0) {
    setLengthOf(object, 0);
    return undefined;
  }
  const index = isFirst ? 0 : length - 1;
  const item = readItem(object, index, false);
  replaceItems(object, length, index, 1, NO_VALUES);
  return item;
}

defineProperties(ArrayPrototype, {
  push(argumentCount: int, first: Value, ...others: Rest): int {
    if (!isFastArray(this) || argumentCount === 0) {
      return pushOnAny(this, argumentCount, first, asList(others));
    }
    this.push(first);
    for (const item of asList(others)) this.push(item);
    return this.length;
  },

  pop(): Value {
    if (!isFastArray(this) || this.length === 0) return removeAtEnd(this, false);
    const item = this.items[--this.length];
    this.items[this.length] = hole;
    return item === hole ? undefined : item;
  },

  shift(): Value {
    if (!isFastArray(this) || this.length === 0) return removeAtEnd(this, true);
    const item = this.items[0];
    dropFirstItem(this);
    this.length--;
    return item === hole ? undefined : item;
  },

  /** @length 1 */
  unshift(...values: Rest): int {
    const object = toObject(this);
    const length = lengthOf(object);
    checkArrayLikeLength(length + asList(values).length);
    return replaceItems(object, length, 0, 0, asList(values));
  },

  splice(argumentCount: int, position: Value, count: Value, ...values: Rest): JSObject {
    const object = toObject(this);
    const length = lengthOf(object);
    const start = toRelativeIndex(position, length, 0);
    const removed = splicedCount(argumentCount, count, length - start);
    checkArrayLikeLength(length - removed + asList(values).length);
    const result = sliceItems(object, start, removed);
    replaceItems(object, length, start, removed, asList(values));
    return result;
  },

  copyWithin(target: Value, start: Value, end?: Value): JSObject {
    const object = toObject(this);
    const length = lengthOf(object);
    const to = toRelativeIndex(target, length, 0);
    const from = toRelativeIndex(start, length, 0);
    const count = min(toRelativeIndex(end, length, length) - from, length - to);
    if (count > 0) moveItems(object, to, from, count, from < to && to < from + count);
    return object;
  },

  fill(value: Value, start?: Value, end?: Value): JSObject {
    const object = toObject(this);
    const length = lengthOf(object);
    const from = toRelativeIndex(start, length, 0);
    const to = max(toRelativeIndex(end, length, length), from);
    if (isFastUpTo(object, to)) fillValues(denseItemsOf(object), from, to, value);
    else for (let index = from; index < to; index++) setIndex(object, index, value);
    return object;
  },

  reverse(): JSObject {
    const object = toObject(this);
    const length = lengthOf(object);
    if (isFastUpTo(object, length)) {
      reverseValues(denseItemsOf(object), 0, length);
      return object;
    }
    for (let low = 0, high = length - 1; low < high; low++, high--) {
      const lower = readItem(object, low, true);
      const upper = readItem(object, high, true);
      if (lower === hole && upper === hole) continue;
      writeItem(object, low, upper);
      writeItem(object, high, lower);
    }
    return object;
  },
});
