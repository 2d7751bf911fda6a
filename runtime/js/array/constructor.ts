/** The `Array` constructor, its own functions, and the ways in which methods make new arrays. */

import { ValueList } from "../../heap/cell.ts";
import { isNullish, isNumber, numberOf } from "../../heap/values.ts";
import { hole, type int, type Value } from "../../system.ts";
import {
  arrayOfList,
  isFastArray,
  JSArray,
  LONGEST_DENSE,
  LONGEST_EMPTY,
  makeArray,
} from "../core/array.ts";
import { construct } from "../core/call.ts";
import { toObject, toUint32 } from "../core/convert.ts";
import { defineConstructor, defineProperties, enter, type Rest } from "../core/declare.ts";
import { throwRangeError, throwTypeError } from "../core/errors.ts";
import { isConstructor, type JSFunction } from "../core/function.ts";
import {
  getIterator,
  type IteratorRecord,
  iteratesPlainly,
  iteratorFromMethod,
  listOfIterable,
} from "../core/iteration.ts";
import { asList } from "../core/list.ts";
import { shapeFromConstructor } from "../core/make.ts";
import { isUnchanged, JSObject } from "../core/object.ts";
import {
  getIndex,
  getMethod,
  isArray,
  lengthOf,
  requireCallable,
  setProperty,
} from "../core/properties.ts";
import { ARRAY_SHAPE, ArrayPrototype, GlobalObject } from "../core/prototypes.ts";
import type { Shape } from "../core/shape.ts";
import { createItem, setLengthOf } from "./items.ts";

const ArrayConstructor = defineConstructor("Array", ArrayPrototype, constructArray);

/** @length 1 */
function constructArray(newTarget: Value, ...values: Rest): JSArray {
  const isUsual = newTarget === undefined || newTarget === ArrayConstructor;
  const shape = isUsual ? ARRAY_SHAPE : shapeFromConstructor(newTarget, ARRAY_SHAPE);
  const items = asList(values);
  if (items.length !== 1 || !isNumber(items[0])) return new JSArray(shape, items, items.length);
  const length = toUint32(items[0]);
  if (numberOf(items[0]) !== length) throwRangeError("Invalid array length");
  return arrayOfHoles(length, shape);
}

/** ArrayCreate. */
function arrayOfHoles(length: int, shape: Shape): JSArray {
  if (length <= LONGEST_EMPTY) return new JSArray(shape, makeArray(length).items, length);
  const array = new JSArray(shape);
  setProperty(array, "length", length);
  return array;
}

/** The list for a new array that will have every item. */
export function listForArray(length: int): ValueList {
  if (length > LONGEST_DENSE) throwRangeError("Invalid array length");
  return new ValueList(length);
}

/** Whether it is a fast array whose methods are sure to make plain arrays. @inline */
export function hasPlainSpecies(object: JSObject): boolean {
  return isFastArray(object) && isUnchanged(ArrayConstructor);
}

/** ArraySpeciesCreate. */
export function speciesArray(original: JSObject, length: int): JSObject {
  if (hasPlainSpecies(original) || !isArray(original)) return arrayOfHoles(length, ARRAY_SHAPE);
  let maker = original.get("constructor", original);
  if (maker instanceof JSObject) maker = maker.get(Symbol.species, maker) ?? undefined;
  if (maker === undefined) return arrayOfHoles(length, ARRAY_SHAPE);
  if (!isConstructor(maker)) {
    throwTypeError("object.constructor[Symbol.species] is not a constructor");
  }
  return construct(maker, 1, length);
}

/** What `Array.of` and `Array.from` fill, given their `this`. */
function arrayFromMaker(maker: Value, length: int): JSObject {
  if (maker === ArrayConstructor || !isConstructor(maker)) return arrayOfHoles(length, ARRAY_SHAPE);
  return construct(maker, 1, length);
}

/** The function that `from` maps items with, if it is given one. */
export function optionalMapper(mapper: Value): JSFunction | undefined {
  return mapper === undefined ? undefined : requireCallable(mapper);
}

/** @inline */
export function applyMapper(
  mapper: JSFunction | undefined,
  receiver: Value,
  item: Value,
  index: int,
): Value {
  if (mapper === undefined) return item;
  return enter(mapper.entry, mapper, receiver, 2, item, index, undefined);
}

function fillFromIterator(
  result: JSObject,
  record: IteratorRecord,
  mapper: JSFunction | undefined,
  receiver: Value,
): void {
  let index = 0;
  try {
    for (let item = record.step(); item !== hole; item = record.step()) {
      createItem(result, index, applyMapper(mapper, receiver, item, index));
      index++;
    }
  } catch (error) {
    record.abort();
    throw error;
  }
  setLengthOf(result, index);
}

defineProperties(ArrayConstructor, {
  isArray(value: Value): boolean {
    return isArray(value);
  },

  from(source: Value, mapping?: Value, receiver?: Value): JSObject {
    const mapper = optionalMapper(mapping);
    const isUsual = this === ArrayConstructor || !isConstructor(this);
    if (isUsual && mapper === undefined && iteratesPlainly(source)) {
      return arrayOfList(listOfIterable(source));
    }
    if (isNullish(source)) getIterator(source);
    const method = getMethod(source, Symbol.iterator);
    if (method !== undefined) {
      const result = isUsual ? makeArray() : construct(this);
      fillFromIterator(result, iteratorFromMethod(source, method), mapper, receiver);
      return result;
    }
    const object = toObject(source);
    const length = lengthOf(object);
    const result = arrayFromMaker(this, length);
    for (let index = 0; index < length; index++) {
      createItem(result, index, applyMapper(mapper, receiver, getIndex(object, index), index));
    }
    setLengthOf(result, length);
    return result;
  },

  of(...values: Rest): JSObject {
    const items = asList(values);
    const result = arrayFromMaker(this, items.length);
    for (let index = 0; index < items.length; index++) createItem(result, index, items[index]);
    setLengthOf(result, items.length);
    return result;
  },

  get [Symbol.species](): Value {
    return this;
  },
});

defineProperties(GlobalObject, { Array: ArrayConstructor });
