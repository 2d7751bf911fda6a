/** Making typed arrays, and filling them from other objects. */

import { isNumber } from "../../heap/values.ts";
import { type int, likely, reinterpret, unsignedLess, type Value } from "../../system.ts";
import { applyMapper, optionalMapper } from "../array/constructor.ts";
import { denseItemsOf, isFastUpTo, readItem } from "../array/items.ts";
import { arrayOfList, type JSArray } from "../core/array.ts";
import { asConstructor, construct } from "../core/call.ts";
import { MAX_SAFE_INTEGER, toClampedInteger, toObject } from "../core/convert.ts";
import { defineConstructor, defineObject, defineProperties, type Rest } from "../core/declare.ts";
import { describeValue, throwRangeError, throwTypeError } from "../core/errors.ts";
import {
  drainIterator,
  iteratesPlainly,
  iteratorFromMethod,
  listOfIterable,
} from "../core/iteration.ts";
import { INDEX_LIMIT } from "../core/key.ts";
import { memcpy, memmove } from "../core/libc.ts";
import { asList } from "../core/list.ts";
import { shapeFromConstructor } from "../core/make.ts";
import { isPristine, isUnchanged, JSObject } from "../core/object.ts";
import { getMethod, lengthOf, speciesConstructor } from "../core/properties.ts";
import { ObjectPrototype } from "../core/prototypes.ts";
import type { Shape } from "../core/shape.ts";
import { makeArrayBuffer } from "./array-buffer.ts";
import {
  decodeDouble,
  ElementKind,
  elementShift,
  encodeDouble,
  encodeNumber,
  holdsBigInts,
  holdsFloats,
} from "./element.ts";
import { type ElementType, JSTypedArray } from "./typed-array.ts";
import { FOLLOWS_BUFFER, JSArrayBuffer, throwDetached } from "./view.ts";

/** As in Node 20. */
const LONGEST_TYPED_ARRAY = INDEX_LIMIT + 1;

export const TypedArrayPrototype = defineObject(ObjectPrototype);
export const TypedArrayConstructor = defineConstructor(
  "TypedArray",
  TypedArrayPrototype,
  constructAbstract,
);

function constructAbstract(): Value {
  throwTypeError("Abstract class TypedArray not directly constructable");
}

/** The native of each concrete constructor. */
export function constructTypedArray(
  type: ElementType,
  newTarget: Value,
  source: Value,
  offset: Value,
  length: Value,
): JSTypedArray {
  if (newTarget === undefined) throwTypeError(`Constructor ${type.name} requires 'new'`);
  const count = source instanceof JSObject ? 0 : toElementCount(source);
  const usual = type.usualShape;
  const shape = newTarget === type.maker ? usual : shapeFromConstructor(newTarget, usual);
  if (!(source instanceof JSObject)) return makeTypedArray(shape, type, count);
  if (source instanceof JSArrayBuffer) return viewOfBuffer(shape, type, source, offset, length);
  if (source instanceof JSTypedArray) {
    source.requireInBounds("Construct");
    const copy = makeTypedArray(shape, type, source.length);
    copyElements(copy, 0, source);
    return copy;
  }
  const items = arrayLikeOfIterable(source);
  const array = makeTypedArray(shape, type, lengthOf(items));
  copyArrayLike(array, 0, items, array.length);
  return array;
}

function toElementCount(value: Value): int {
  const count = toClampedInteger(value);
  if (unsignedLess(count, MAX_SAFE_INTEGER + 1)) return count;
  throwRangeError(`Invalid typed array length: ${describeValue(value)}`);
}

export function makeTypedArray(shape: Shape, type: ElementType, length: int): JSTypedArray {
  if (length > LONGEST_TYPED_ARRAY) throwRangeError(`Invalid typed array length: ${length}`);
  return new JSTypedArray(
    shape,
    type,
    makeArrayBuffer(length << elementShift(type.kind)),
    0,
    length,
  );
}

/** InitializeTypedArrayFromArrayBuffer. */
function viewOfBuffer(
  shape: Shape,
  type: ElementType,
  buffer: JSArrayBuffer,
  offset: Value,
  length: Value,
): JSTypedArray {
  const shift = elementShift(type.kind);
  const size = 1 << shift;
  const byteOffset = toClampedInteger(offset);
  if (!unsignedLess(byteOffset, MAX_SAFE_INTEGER + 1)) throwOffsetOutside(offset);
  if ((byteOffset & (size - 1)) !== 0) {
    throwRangeError(`start offset of ${type.name} should be a multiple of ${size}`);
  }
  let count = length === undefined ? FOLLOWS_BUFFER : toElementCount(length);
  buffer.requireAttached("Construct");
  const room = buffer.byteLength - byteOffset;
  if (length === undefined) {
    if (!buffer.isResizable && (room & (size - 1)) !== 0) {
      throwRangeError(`byte length of ${type.name} should be a multiple of ${size}`);
    }
    if (room < 0) throwOffsetOutside(byteOffset);
    if (!buffer.isResizable) count = room >> shift;
  }
  const longest = count === FOLLOWS_BUFFER ? (buffer.maxByteLength - byteOffset) >> shift : count;
  if (count << shift > room || longest > LONGEST_TYPED_ARRAY) {
    throwRangeError(`Invalid typed array length: ${longest}`);
  }
  return new JSTypedArray(shape, type, buffer, byteOffset, count);
}

/** @cold */
export function throwOffsetOutside(offset: Value): never {
  throwRangeError(`Start offset ${describeValue(offset)} is outside the bounds of the buffer`);
}

/** An array of what the value's iterator gives, or, if it has none, the value itself. */
function arrayLikeOfIterable(source: Value): JSObject {
  if (iteratesPlainly(source)) {
    // Converting an item could change the array, unless no item is an object.
    return holdsObjects(source) ? arrayOfList(listOfIterable(source)) : source;
  }
  const method = getMethod(source, Symbol.iterator);
  if (method === undefined) return toObject(source);
  return arrayOfList(drainIterator(iteratorFromMethod(source, method)));
}

function holdsObjects(array: JSArray): boolean {
  for (let index = 0; index < array.length; index++) {
    if (array.items[index] instanceof JSObject) return true;
  }
  return false;
}

export function copyArrayLike(target: JSTypedArray, to: int, source: JSObject, count: int): void {
  const kind = target.kind;
  let index = 0;
  if (isFastUpTo(source, count) && !holdsBigInts(kind) && to + count <= target.length) {
    const items = denseItemsOf(source);
    for (; index < count && isNumber(items[index]); index++) {
      target.setBitsAt(to + index, encodeNumber(kind, items[index]));
    }
  }
  for (; index < count; index++) target.setElementAt(to + index, readItem(source, index, false));
}

function requireSameContent(one: JSTypedArray, other: JSTypedArray): void {
  if (holdsBigInts(one.kind) === holdsBigInts(other.kind)) return;
  throwTypeError("Cannot mix BigInt and other types, use explicit conversions");
}

/** Whether converting an element from one kind to the other leaves its bits as they are. */
function keepsBits(to: ElementKind, from: ElementKind): boolean {
  if (to === from) return true;
  if (elementShift(to) !== elementShift(from) || holdsFloats(to) || holdsFloats(from)) return false;
  return to !== ElementKind.Uint8Clamped || from === ElementKind.Uint8;
}

/** Converts all of `source` into a range of `target`, which may overlap it. */
export function copyElements(target: JSTypedArray, to: int, source: JSTypedArray): void {
  requireSameContent(target, source);
  const targetKind = target.kind;
  const sourceKind = source.kind;
  if (keepsBits(targetKind, sourceKind)) {
    memmove(target.addressAt(to), source.data, source.byteLength);
    return;
  }
  const steady = source.buffer === target.buffer ? cloneTypedArray(source) : source;
  for (let index = 0; index < steady.length; index++) {
    const number = decodeDouble(sourceKind, steady.bitsAt(index));
    target.setBitsAt(to + index, encodeDouble(targetKind, number));
  }
}

export function cloneTypedArray(array: JSTypedArray): JSTypedArray {
  const clone = makeTypedArray(array.type.usualShape, array.type, array.length);
  memcpy(clone.data, array.data, array.byteLength);
  return clone;
}

/** ValidateTypedArray. @inline */
export function validTypedArray(value: Value, method: string): JSTypedArray {
  if (likely(value instanceof JSTypedArray && !value.isOutOfBounds)) {
    return reinterpret<JSTypedArray>(value);
  }
  throwInvalidTypedArray(value, method);
}

/** @cold */
function throwInvalidTypedArray(value: Value, method: string): never {
  if (value instanceof JSTypedArray) throwDetached(`%TypedArray%.prototype.${method}`);
  throwTypeError("this is not a typed array.");
}

/** TypedArrayCreateFromCtor, given a length. */
function typedArrayFromMaker(maker: Value, length: int, method: string): JSTypedArray {
  const array = validTypedArray(construct(maker, 1, length), method);
  if (array.length >= length) return array;
  throwTypeError("Derived TypedArray constructor created an array which was too small");
}

/** SpeciesConstructor, without its two searches if nothing that they pass has been changed. */
function speciesOf(array: JSTypedArray): Value {
  const type = array.type;
  const isUsual =
    array.shape === type.usualShape &&
    isUnchanged(reinterpret<JSObject>(type.usualShape.prototype)) &&
    isPristine(type.maker) &&
    isUnchanged(TypedArrayConstructor);
  return isUsual ? type.maker : speciesConstructor(array, type.maker);
}

/** TypedArraySpeciesCreate, given a length. */
export function speciesTypedArray(
  original: JSTypedArray,
  length: int,
  method: string,
): JSTypedArray {
  const type = original.type;
  const maker = speciesOf(original);
  if (maker === type.maker) return makeTypedArray(type.usualShape, type, length);
  const array = typedArrayFromMaker(maker, length, method);
  requireSameContent(array, original);
  return array;
}

/** TypedArraySpeciesCreate, over the same buffer. */
export function speciesSubarray(
  original: JSTypedArray,
  byteOffset: int,
  length: int,
): JSTypedArray {
  const type = original.type;
  const maker = speciesOf(original);
  const count: Value = length === FOLLOWS_BUFFER ? undefined : length;
  if (maker === type.maker)
    return viewOfBuffer(type.usualShape, type, original.buffer, byteOffset, count);
  const made = construct(maker, count === undefined ? 2 : 3, original.buffer, byteOffset, count);
  const array = validTypedArray(made, "subarray");
  requireSameContent(array, original);
  return array;
}

defineProperties(TypedArrayConstructor, {
  of(...values: Rest): JSTypedArray {
    const items = asList(values);
    const array = typedArrayFromMaker(this, items.length, "of");
    copyArrayLike(array, 0, arrayOfList(items), items.length);
    return array;
  },

  from(source: Value, mapping?: Value, receiver?: Value): JSTypedArray {
    const maker = asConstructor(this);
    const mapper = optionalMapper(mapping);
    let items = arrayLikeOfIterable(source);
    // The constructor and the mapper could change an array that has not been copied.
    if (items === source && iteratesPlainly(source)) items = arrayOfList(listOfIterable(source));
    const length = lengthOf(items);
    const array = typedArrayFromMaker(maker, length, "from");
    for (let index = 0; index < length; index++) {
      array.setElementAt(
        index,
        applyMapper(mapper, receiver, readItem(items, index, false), index),
      );
    }
    return array;
  },

  get [Symbol.species](): Value {
    return this;
  },
});
