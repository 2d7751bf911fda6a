/** The methods that make a new array of another's items. */

import type { ValueList } from "../../heap/cell.ts";
import { copyValues } from "../../heap/manager.ts";
import { type int, max, min, reinterpret, unsignedLess, type Value } from "../../system.ts";
import {
  arrayOfList,
  arrayOfRange,
  isFastArray,
  type JSArray,
  LONGEST_DENSE,
  makeArray,
} from "../core/array.ts";
import { toBoolean, toObject, toRelativeIndex } from "../core/convert.ts";
import { defineProperties, type Rest } from "../core/declare.ts";
import { describeValue, throwRangeError } from "../core/errors.ts";
import { asList } from "../core/list.ts";
import { isPristine, JSObject } from "../core/object.ts";
import { isArray, lengthOf } from "../core/properties.ts";
import { ArrayPrototype, ObjectPrototype } from "../core/prototypes.ts";
import { hasPlainSpecies, listForArray, speciesArray } from "./constructor.ts";
import {
  arrayReceiver,
  copyItems,
  createItem,
  denseItemsOf,
  indexFromEitherEnd,
  isFastUpTo,
  readItem,
  readItems,
  setLengthOf,
} from "./items.ts";
import { checkArrayLikeLength, splicedCount } from "./mutators.ts";

export function sliceItems(object: JSObject, start: int, count: int): JSObject {
  if (hasPlainSpecies(object) && isFastUpTo(object, start + count)) {
    return arrayOfRange(denseItemsOf(object), start, count);
  }
  const result = speciesArray(object, count);
  copyItems(result, 0, object, start, count);
  setLengthOf(result, count);
  return result;
}

/** Whether it is a fast array that nothing can have told `concat` not to spread. @inline */
function spreadsPlainly(value: Value): boolean {
  return isFastArray(value) && isPristine(ArrayPrototype) && isPristine(ObjectPrototype);
}

function isSpreadable(value: Value): boolean {
  if (!(value instanceof JSObject)) return false;
  if (spreadsPlainly(value)) return true;
  const choice = value.get(Symbol.isConcatSpreadable, value);
  return choice === undefined ? isArray(value) : toBoolean(choice);
}

/** Returns the index that follows what it added. */
function appendPart(result: JSObject, start: int, part: Value): int {
  if (!isSpreadable(part)) {
    checkArrayLikeLength(start + 1);
    createItem(result, start, part);
    return start + 1;
  }
  const source = reinterpret<JSObject>(part);
  const length = lengthOf(source);
  checkArrayLikeLength(start + length);
  copyItems(result, start, source, 0, length);
  return start + length;
}

/** The likely length of a concatenation, found without running any of the program. */
function expectedLength(first: JSObject, parts: ValueList): int {
  let length = reinterpret<JSArray>(first).length;
  for (const part of parts) length += isFastArray(part) ? part.length : 1;
  return min(length, LONGEST_DENSE);
}

defineProperties(ArrayPrototype, {
  slice(start: Value, end: Value): JSObject {
    const object = toObject(this);
    const length = lengthOf(object);
    const from = toRelativeIndex(start, length, 0);
    return sliceItems(object, from, max(toRelativeIndex(end, length, length) - from, 0));
  },

  /** @length 1 */
  concat(...others: Rest): JSObject {
    const object = arrayReceiver(this, "concat");
    const parts = asList(others);
    const result = hasPlainSpecies(object)
      ? makeArray(expectedLength(object, parts))
      : speciesArray(object, 0);
    let length = appendPart(result, 0, object);
    for (const part of parts) length = appendPart(result, length, part);
    setLengthOf(result, length);
    return result;
  },

  toReversed(): JSArray {
    const object = toObject(this);
    const items = listForArray(lengthOf(object));
    for (let index = 0; index < items.length; index++) {
      items[index] = readItem(object, items.length - 1 - index, false);
    }
    return arrayOfList(items);
  },

  toSpliced(argumentCount: int, position: Value, count: Value, ...values: Rest): JSArray {
    const object = toObject(this);
    const length = lengthOf(object);
    const start = toRelativeIndex(position, length, 0);
    const removed = splicedCount(argumentCount, count, length - start);
    const added = asList(values).length;
    checkArrayLikeLength(length - removed + added);
    const items = listForArray(length - removed + added);
    readItems(items, 0, object, 0, start);
    copyValues(items, start, asList(values), 0, added);
    readItems(items, start + added, object, start + removed, length - start - removed);
    return arrayOfList(items);
  },

  with(position: Value, value: Value): JSArray {
    const object = toObject(this);
    const length = lengthOf(object);
    const index = indexFromEitherEnd(position, length);
    if (!unsignedLess(index, length)) throwRangeError(`Invalid index : ${describeValue(position)}`);
    const items = listForArray(length);
    readItems(items, 0, object, 0, index);
    items[index] = value;
    readItems(items, index + 1, object, index + 1, length - index - 1);
    return arrayOfList(items);
  },
});
