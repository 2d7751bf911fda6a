/**
 * The methods that call a function for each item. Typed arrays share the loops; they have no
 * holes to skip, and read undefined where their buffer has shrunk.
 */

import { boxInteger } from "../../heap/values.ts";
import { hole, type int, reinterpret, unsignedLess, type Value } from "../../system.ts";
import { setExtraArgument } from "../core/call.ts";
import { toBoolean, toClampedInteger, toObject } from "../core/convert.ts";
import { defineProperties, enter } from "../core/declare.ts";
import { throwTypeError } from "../core/errors.ts";
import { isCallable, type JSFunction } from "../core/function.ts";
import type { JSObject } from "../core/object.ts";
import { isArray, lengthOf, requireCallable } from "../core/properties.ts";
import { ArrayPrototype } from "../core/prototypes.ts";
import { checkStack } from "../start/stack.ts";
import { speciesArray } from "./constructor.ts";
import { arrayReceiver, createItem, readItem } from "./items.ts";

/** What a walk looks for, and so what it returns. */
export enum Walk {
  ForEach,
  Every,
  Some,
  Find,
  FindIndex,
  FindLast,
  FindLastIndex,
}

/** @inline */
export function visitItem(
  callback: JSFunction,
  receiver: Value,
  item: Value,
  index: int,
  object: JSObject,
): Value {
  return enter(callback.entry, callback, receiver, 3, item, boxInteger(index), object);
}

/** It is inlined for each kind of walk, which leaves only that kind's tests. @inline */
export function walkItems(
  object: JSObject,
  length: int,
  test: Value,
  receiver: Value,
  walk: Walk,
  skipsHoles: boolean,
): Value {
  const callback = requireCallable(test);
  const givesIndex = walk === Walk.FindIndex || walk === Walk.FindLastIndex;
  for (let done = 0; done < length; done++) {
    const index = walk >= Walk.FindLast ? length - 1 - done : done;
    const item = readItem(object, index, skipsHoles);
    if (skipsHoles && item === hole) continue;
    const verdict = visitItem(callback, receiver, item, index, object);
    if (walk === Walk.ForEach || toBoolean(verdict) === (walk === Walk.Every)) continue;
    if (walk === Walk.Every || walk === Walk.Some) return walk === Walk.Some;
    return givesIndex ? boxInteger(index) : item;
  }
  if (walk === Walk.Every || walk === Walk.Some) return walk === Walk.Every;
  return givesIndex ? boxInteger(-1) : undefined;
}

/** Defines in `result` the items that pass a test. */
export function filterItems(
  result: JSObject,
  object: JSObject,
  length: int,
  callback: JSFunction,
  receiver: Value,
  skipsHoles: boolean,
): void {
  let kept = 0;
  for (let index = 0; index < length; index++) {
    const item = readItem(object, index, skipsHoles);
    if (item === hole || !toBoolean(visitItem(callback, receiver, item, index, object))) continue;
    createItem(result, kept++, item);
  }
}

/** `initial` is the hole if none was given, and `step` is 1 or -1. */
export function reduceItems(
  object: JSObject,
  length: int,
  reducer: Value,
  initial: Value,
  step: int,
  skipsHoles: boolean,
): Value {
  const callback = requireCallable(reducer);
  let total = initial;
  for (let index = step > 0 ? 0 : length - 1; unsignedLess(index, length); index += step) {
    const item = readItem(object, index, skipsHoles);
    if (item === hole) continue;
    if (total === hole) {
      total = item;
      continue;
    }
    setExtraArgument(3, object);
    total = enter(callback.entry, callback, undefined, 4, total, item, boxInteger(index));
  }
  if (total === hole) throwTypeError("Reduce of empty array with no initial value");
  return total;
}

/** @inline */
function walkArray(array: Value, name: string, test: Value, receiver: Value, walk: Walk): Value {
  const object = arrayReceiver(array, name);
  return walkItems(object, lengthOf(object), test, receiver, walk, walk < Walk.Find);
}

/** FlattenIntoArray. Returns the next index of `result`. */
function flattenInto(result: JSObject, start: int, item: Value, depth: int): int {
  if (depth <= 0 || !isArray(item)) {
    createItem(result, start, item);
    return start + 1;
  }
  checkStack();
  const source = reinterpret<JSObject>(item);
  const length = lengthOf(source);
  let next = start;
  for (let index = 0; index < length; index++) {
    const inner = readItem(source, index, true);
    if (inner !== hole) next = flattenInto(result, next, inner, depth - 1);
  }
  return next;
}

function flatten(
  object: JSObject,
  length: int,
  depth: int,
  mapper: JSFunction | undefined,
  receiver: Value,
): JSObject {
  const result = speciesArray(object, 0);
  let next = 0;
  for (let index = 0; index < length; index++) {
    let item = readItem(object, index, true);
    if (item === hole) continue;
    if (mapper !== undefined) item = visitItem(mapper, receiver, item, index, object);
    next = flattenInto(result, next, item, depth);
  }
  return result;
}

defineProperties(ArrayPrototype, {
  forEach(callback: Value, receiver?: Value): Value {
    return walkArray(this, "forEach", callback, receiver, Walk.ForEach);
  },

  every(callback: Value, receiver?: Value): Value {
    return walkArray(this, "every", callback, receiver, Walk.Every);
  },

  some(callback: Value, receiver?: Value): Value {
    return walkArray(this, "some", callback, receiver, Walk.Some);
  },

  find(callback: Value, receiver?: Value): Value {
    return walkArray(this, "find", callback, receiver, Walk.Find);
  },

  findIndex(callback: Value, receiver?: Value): Value {
    return walkArray(this, "findIndex", callback, receiver, Walk.FindIndex);
  },

  findLast(callback: Value, receiver?: Value): Value {
    return walkArray(this, "findLast", callback, receiver, Walk.FindLast);
  },

  findLastIndex(callback: Value, receiver?: Value): Value {
    return walkArray(this, "findLastIndex", callback, receiver, Walk.FindLastIndex);
  },

  map(mapper: Value, receiver?: Value): JSObject {
    const object = arrayReceiver(this, "map");
    const length = lengthOf(object);
    const callback = requireCallable(mapper);
    const result = speciesArray(object, length);
    for (let index = 0; index < length; index++) {
      const item = readItem(object, index, true);
      if (item === hole) continue;
      createItem(result, index, visitItem(callback, receiver, item, index, object));
    }
    return result;
  },

  filter(test: Value, receiver?: Value): JSObject {
    const object = arrayReceiver(this, "filter");
    const length = lengthOf(object);
    const callback = requireCallable(test);
    const result = speciesArray(object, 0);
    filterItems(result, object, length, callback, receiver, true);
    return result;
  },

  reduce(argumentCount: int, reducer: Value, initial?: Value): Value {
    const object = arrayReceiver(this, "reduce");
    const first = argumentCount > 1 ? initial : hole;
    return reduceItems(object, lengthOf(object), reducer, first, 1, true);
  },

  reduceRight(argumentCount: int, reducer: Value, initial?: Value): Value {
    const object = arrayReceiver(this, "reduceRight");
    const first = argumentCount > 1 ? initial : hole;
    return reduceItems(object, lengthOf(object), reducer, first, -1, true);
  },

  flat(depth?: Value): JSObject {
    const object = toObject(this);
    const length = lengthOf(object);
    const levels = depth === undefined ? 1 : toClampedInteger(depth);
    return flatten(object, length, levels, undefined, undefined);
  },

  flatMap(mapper: Value, receiver?: Value): JSObject {
    const object = toObject(this);
    const length = lengthOf(object);
    if (!isCallable(mapper)) throwTypeError("flatMap mapper function is not callable");
    return flatten(object, length, 1, mapper, receiver);
  },
});
