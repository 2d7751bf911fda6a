/**
 * Reading, writing and moving the items of any object that is like an array. Each operation has a
 * short cut for dense arrays, so that the methods built on them need few of their own.
 */

import type { ValueList } from "../../heap/cell.ts";
import { copyValues } from "../../heap/manager.ts";
import { isNullish } from "../../heap/values.ts";
import {
  hole,
  type int,
  likely,
  max,
  reinterpret,
  unsignedLess,
  type Value,
} from "../../system.ts";
import { isFastArray, JSArray } from "../core/array.ts";
import { toClampedInteger, toObject } from "../core/convert.ts";
import { throwTypeError } from "../core/errors.ts";
import { JSObject } from "../core/object.ts";
import { createProperty, deleteProperty, setIndex, setProperty } from "../core/properties.ts";

/** The `this` of a method of `Array.prototype`. @inline */
export function arrayReceiver(receiver: Value, method: string): JSObject {
  return receiver instanceof JSObject ? receiver : wrapReceiver(receiver, method);
}

/** @cold */
function wrapReceiver(receiver: Value, method: string): JSObject {
  if (isNullish(receiver)) throwTypeError(`Array.prototype.${method} called on null or undefined`);
  return toObject(receiver);
}

/** Gives the hole for an item that the object lacks, if it `skipsHoles`. @inline */
export function readItem(object: JSObject, index: int, skipsHoles: boolean): Value {
  const item = object instanceof JSArray ? object.denseItem(index) : hole;
  return likely(item !== hole) ? item : readOtherItem(object, index, skipsHoles);
}

/** @noinline */
function readOtherItem(object: JSObject, index: int, skipsHoles: boolean): Value {
  if (isFastArray(object)) return skipsHoles ? hole : undefined;
  const item = object instanceof JSArray && index < object.length ? object.ownItem(index) : hole;
  if (item !== hole) return item;
  return skipsHoles && !object.has(index) ? hole : object.get(index, object);
}

/** Assigns an item, or deletes it if given the hole. */
export function writeItem(object: JSObject, index: int, item: Value): void {
  if (item === hole) deleteProperty(object, index);
  else setIndex(object, index, item);
}

/** CreateDataPropertyOrThrow, for an index. @inline */
export function createItem(object: JSObject, index: int, item: Value): void {
  if (likely(isFastArray(object) && index <= object.length)) {
    const array = reinterpret<JSArray>(object);
    if (index === array.length) array.push(item);
    else array.items[index] = item;
  } else {
    createProperty(object, index, item);
  }
}

export function setLengthOf(object: JSObject, length: int): void {
  if (!isFastArray(object) || object.length !== length) setProperty(object, "length", length);
}

/** Whether it is a fast array of at least this length. @inline */
export function isFastUpTo(object: JSObject, length: int): boolean {
  return isFastArray(object) && length <= object.length;
}

/** The list of an object that passed `isFastUpTo`. @inline */
export function denseItemsOf(object: JSObject): ValueList {
  return reinterpret<JSArray>(object).items;
}

/** Copies items within an object, holes too. */
export function moveItems(
  object: JSObject,
  to: int,
  from: int,
  count: int,
  descends: boolean,
): void {
  if (isFastUpTo(object, max(to, from) + count)) {
    copyValues(denseItemsOf(object), to, denseItemsOf(object), from, count);
    return;
  }
  for (let done = 0; done < count; done++) {
    const offset = descends ? count - 1 - done : done;
    writeItem(object, to + offset, readItem(object, from + offset, true));
  }
}

/** Defines in `target` the items that `source` has in a range. */
export function copyItems(
  target: JSObject,
  to: int,
  source: JSObject,
  from: int,
  count: int,
): void {
  if (isFastUpTo(source, from + count) && isFastArray(target) && target !== source) {
    // Holes may be copied only over other holes.
    if (to === target.length) {
      target.resize(to + count);
      copyValues(target.items, to, denseItemsOf(source), from, count);
      return;
    }
  }
  for (let offset = 0; offset < count; offset++) {
    const item = readItem(source, from + offset, true);
    if (item !== hole) createItem(target, to + offset, item);
  }
}

/** Reads a range of items into a list, with undefined for any that are missing. */
export function readItems(list: ValueList, to: int, source: JSObject, from: int, count: int): void {
  for (let offset = 0; offset < count; offset++) {
    list[to + offset] = readItem(source, from + offset, false);
  }
}

/** The index that `at` or `with` is given, which may be out of range. @inline */
export function indexFromEitherEnd(position: Value, length: int): int {
  const index = toClampedInteger(position);
  return index < 0 ? length + index : index;
}

export function itemAtPosition(object: JSObject, length: int, position: Value): Value {
  const index = indexFromEitherEnd(position, length);
  return unsignedLess(index, length) ? readItem(object, index, false) : undefined;
}
