/** What typed arrays inherit. Methods that call back or compare share their loops with arrays. */

import { isNumber, numberOf } from "../../heap/values.ts";
import {
  addressOf,
  advance,
  hole,
  type int,
  max,
  min,
  nullPointer,
  unsignedLess,
  type Value,
} from "../../system.ts";
import { filterItems, reduceItems, visitItem, Walk, walkItems } from "../array/callbacks.ts";
import { indexFromEitherEnd, itemAtPosition } from "../array/items.ts";
import { joinItems, joinLocally } from "../array/join.ts";
import { type Comparator, requireComparator } from "../array/order.ts";
import { backwardSearchStart, findItem, searchStart } from "../array/search.ts";
import { sortedItems } from "../array/sort.ts";
import { makeArray } from "../core/array.ts";
import { toBoolean, toClampedInteger, toObject, toRelativeIndex } from "../core/convert.ts";
import { defineProperties, methodOf, type Rest } from "../core/declare.ts";
import { throwIncompatibleReceiver, throwRangeError } from "../core/errors.ts";
import { memchr, memcpy, memmove, memset } from "../core/libc.ts";
import { asList } from "../core/list.ts";
import type { JSObject } from "../core/object.ts";
import { lengthOf, requireCallable } from "../core/properties.ts";
import { ArrayPrototype } from "../core/prototypes.ts";
import { ArrayIteration, makeArrayIterator } from "../iterator/array-iterator.ts";
import {
  cloneTypedArray,
  copyArrayLike,
  copyElements,
  makeTypedArray,
  speciesSubarray,
  speciesTypedArray,
  TypedArrayPrototype,
  validTypedArray,
} from "./construct.ts";
import {
  decodeDouble,
  encodeNumber,
  holdsBigInts,
  holdsFloats,
  loadElementBits,
  storeElementBits,
} from "./element.ts";
import { radixSort } from "./radix.ts";
import { JSTypedArray } from "./typed-array.ts";
import { FOLLOWS_BUFFER } from "./view.ts";

const FILL_SEED = 16;
const FILL_BLOCK = 8192;

/** For the members that work on an array that is out of bounds too. */
function thisTypedArray(receiver: Value, member: string): JSTypedArray {
  if (receiver instanceof JSTypedArray) return receiver;
  throwIncompatibleReceiver(`%TypedArray%.prototype.${member}`, receiver);
}

/** @noinline */
function walkElements(array: Value, name: string, test: Value, receiver: Value, walk: Walk): Value {
  const elements = validTypedArray(array, name);
  return walkItems(elements, elements.length, test, receiver, walk, false);
}

/** As `findItem`. A number that has one form in the array is sought by its bits. */
function findElement(
  array: JSTypedArray,
  length: int,
  wanted: Value,
  start: int,
  step: int,
  isLenient: boolean,
): int {
  const kind = array.kind;
  const hasOneForm =
    isNumber(wanted) && !holdsBigInts(kind) && (!holdsFloats(kind) || toBoolean(wanted));
  if (!hasOneForm || length > array.length)
    return findItem(array, length, wanted, start, step, isLenient);
  const shift = array.shift;
  const unused = 64 - (8 << shift);
  const bits = (encodeNumber(kind, wanted) << unused) >>> unused;
  if (decodeDouble(kind, bits) !== numberOf(wanted)) return -1;
  const data = array.data;
  if (shift === 0 && step > 0) {
    const found = memchr(advance(data, start), bits, length - start);
    return found === nullPointer ? -1 : addressOf(found) - addressOf(data);
  }
  for (let index = start; unsignedLess(index, length); index += step) {
    if (loadElementBits(data, index, shift) === bits) return index;
  }
  return -1;
}

function fillElements(array: JSTypedArray, start: int, count: int, bits: int): void {
  const data = array.addressAt(start);
  const shift = array.shift;
  const size = count << shift;
  if (shift === 0 || bits === 0) {
    memset(data, bits & 0xff, size);
    return;
  }
  const seeded = min(count, FILL_SEED);
  for (let index = 0; index < seeded; index++) storeElementBits(data, index, shift, bits);
  // The rest is copied from the start, in blocks that double until they would leave the cache.
  for (let done = seeded << shift; done < size; ) {
    const block = min(min(done, size - done), FILL_BLOCK);
    memcpy(advance(data, done), data, block);
    done += block;
  }
}

function reverseElements(array: JSTypedArray): JSTypedArray {
  const data = array.data;
  const shift = array.shift;
  for (let low = 0, high = array.length - 1; low < high; low++, high--) {
    const bits = loadElementBits(data, low, shift);
    storeElementBits(data, low, shift, loadElementBits(data, high, shift));
    storeElementBits(data, high, shift, bits);
  }
  return array;
}

function sortTypedArray(array: JSTypedArray, comparator: Comparator): JSTypedArray {
  if (comparator === undefined) {
    radixSort(array.data, array.length, array.kind);
  } else {
    const sorted = sortedItems(array, array.length, comparator, false);
    copyArrayLike(array, 0, sorted, sorted.length);
  }
  return array;
}

function copySlice(result: JSTypedArray, array: JSTypedArray, start: int, count: int): void {
  if (result.kind === array.kind && result.buffer !== array.buffer) {
    memcpy(result.data, array.addressAt(start), min(count, result.length) << array.shift);
    return;
  }
  for (let index = 0; index < count; index++)
    result.setElementAt(index, array.elementAt(start + index));
}

defineProperties(TypedArrayPrototype, {
  get buffer(): JSObject {
    return thisTypedArray(this, "buffer").buffer;
  },

  get byteLength(): int {
    return thisTypedArray(this, "byteLength").byteLength;
  },

  get byteOffset(): int {
    const array = thisTypedArray(this, "byteOffset");
    return array.isOutOfBounds ? 0 : array.byteOffset;
  },

  get length(): int {
    return thisTypedArray(this, "length").length;
  },

  get [Symbol.toStringTag](): Value {
    return this instanceof JSTypedArray ? this.type.name : undefined;
  },

  entries(): JSObject {
    return makeArrayIterator(validTypedArray(this, "entries"), ArrayIteration.Entries);
  },

  keys(): JSObject {
    return makeArrayIterator(validTypedArray(this, "keys"), ArrayIteration.Keys);
  },

  values(): JSObject {
    return makeArrayIterator(validTypedArray(this, "values"), ArrayIteration.Values);
  },

  forEach(callback: Value, receiver?: Value): Value {
    return walkElements(this, "forEach", callback, receiver, Walk.ForEach);
  },

  every(callback: Value, receiver?: Value): Value {
    return walkElements(this, "every", callback, receiver, Walk.Every);
  },

  some(callback: Value, receiver?: Value): Value {
    return walkElements(this, "some", callback, receiver, Walk.Some);
  },

  find(callback: Value, receiver?: Value): Value {
    return walkElements(this, "find", callback, receiver, Walk.Find);
  },

  findIndex(callback: Value, receiver?: Value): Value {
    return walkElements(this, "findIndex", callback, receiver, Walk.FindIndex);
  },

  findLast(callback: Value, receiver?: Value): Value {
    return walkElements(this, "findLast", callback, receiver, Walk.FindLast);
  },

  findLastIndex(callback: Value, receiver?: Value): Value {
    return walkElements(this, "findLastIndex", callback, receiver, Walk.FindLastIndex);
  },

  map(mapper: Value, receiver?: Value): JSObject {
    const array = validTypedArray(this, "map");
    const length = array.length;
    const callback = requireCallable(mapper);
    const result = speciesTypedArray(array, length, "map");
    for (let index = 0; index < length; index++) {
      result.setElementAt(
        index,
        visitItem(callback, receiver, array.elementAt(index), index, array),
      );
    }
    return result;
  },

  filter(test: Value, receiver?: Value): JSObject {
    const array = validTypedArray(this, "filter");
    const kept = makeArray();
    filterItems(kept, array, array.length, requireCallable(test), receiver, false);
    const result = speciesTypedArray(array, kept.length, "filter");
    copyArrayLike(result, 0, kept, kept.length);
    return result;
  },

  reduce(argumentCount: int, reducer: Value, initial?: Value): Value {
    const array = validTypedArray(this, "reduce");
    return reduceItems(array, array.length, reducer, argumentCount > 1 ? initial : hole, 1, false);
  },

  reduceRight(argumentCount: int, reducer: Value, initial?: Value): Value {
    const array = validTypedArray(this, "reduceRight");
    return reduceItems(array, array.length, reducer, argumentCount > 1 ? initial : hole, -1, false);
  },

  at(position: Value): Value {
    const array = validTypedArray(this, "at");
    return itemAtPosition(array, array.length, position);
  },

  includes(wanted: Value, position?: Value): boolean {
    const array = validTypedArray(this, "includes");
    const length = array.length;
    return findElement(array, length, wanted, searchStart(position, length), 1, true) >= 0;
  },

  indexOf(wanted: Value, position?: Value): int {
    const array = validTypedArray(this, "indexOf");
    const length = array.length;
    return findElement(array, length, wanted, searchStart(position, length), 1, false);
  },

  lastIndexOf(argumentCount: int, wanted: Value, position?: Value): int {
    const array = validTypedArray(this, "lastIndexOf");
    const length = array.length;
    const start = backwardSearchStart(argumentCount > 1 ? position : hole, length);
    return findElement(array, length, wanted, start, -1, false);
  },

  join(separator: Value): string {
    const array = validTypedArray(this, "join");
    return joinItems(array, array.length, separator);
  },

  toLocaleString(...options: Rest): string {
    const array = validTypedArray(this, "toLocaleString");
    return joinLocally(array, array.length, asList(options));
  },

  toString: methodOf(ArrayPrototype, "toString"),

  copyWithin(target: Value, start: Value, end?: Value): JSObject {
    const array = validTypedArray(this, "copyWithin");
    const length = array.length;
    const to = toRelativeIndex(target, length, 0);
    const from = toRelativeIndex(start, length, 0);
    const count = min(toRelativeIndex(end, length, length) - from, length - to);
    if (count <= 0) return array;
    const room = validTypedArray(array, "copyWithin").length - max(to, from);
    memmove(array.addressAt(to), array.addressAt(from), max(min(count, room), 0) << array.shift);
    return array;
  },

  fill(value: Value, start?: Value, end?: Value): JSObject {
    const array = validTypedArray(this, "fill");
    const length = array.length;
    const bits = array.encode(value);
    const from = toRelativeIndex(start, length, 0);
    const to = min(toRelativeIndex(end, length, length), validTypedArray(array, "fill").length);
    if (from < to) fillElements(array, from, to - from, bits);
    return array;
  },

  reverse(): JSObject {
    return reverseElements(validTypedArray(this, "reverse"));
  },

  toReversed(): JSObject {
    return reverseElements(cloneTypedArray(validTypedArray(this, "toReversed")));
  },

  sort(order: Value): JSObject {
    const comparator = requireComparator(order);
    return sortTypedArray(validTypedArray(this, "sort"), comparator);
  },

  toSorted(order: Value): JSObject {
    const comparator = requireComparator(order);
    return sortTypedArray(cloneTypedArray(validTypedArray(this, "toSorted")), comparator);
  },

  set(source: Value, offset?: Value): void {
    const array = thisTypedArray(this, "set");
    const start = toClampedInteger(offset);
    if (start < 0) throwRangeError("offset is out of bounds");
    const length = validTypedArray(array, "set").length;
    const items = toObject(source);
    const count =
      items instanceof JSTypedArray ? validTypedArray(items, "set").length : lengthOf(items);
    if (start + count > length) throwRangeError("offset is out of bounds");
    if (items instanceof JSTypedArray) copyElements(array, start, items);
    else copyArrayLike(array, start, items, count);
  },

  slice(start: Value, end: Value): JSObject {
    const array = validTypedArray(this, "slice");
    const length = array.length;
    const from = toRelativeIndex(start, length, 0);
    const to = toRelativeIndex(end, length, length);
    const result = speciesTypedArray(array, max(to - from, 0), "slice");
    if (from >= to) return result;
    const count = min(to, validTypedArray(array, "slice").length) - from;
    if (count > 0) copySlice(result, array, from, count);
    return result;
  },

  subarray(start: Value, end: Value): JSObject {
    const array = thisTypedArray(this, "subarray");
    const length = array.length;
    const from = toRelativeIndex(start, length, 0);
    const follows = array.fixedLength === FOLLOWS_BUFFER && end === undefined;
    const count = follows ? FOLLOWS_BUFFER : max(toRelativeIndex(end, length, length) - from, 0);
    return speciesSubarray(array, array.byteOffset + (from << array.shift), count);
  },

  with(position: Value, value: Value): JSObject {
    const array = validTypedArray(this, "with");
    const length = array.length;
    const index = indexFromEitherEnd(position, length);
    const bits = array.encode(value);
    if (!unsignedLess(index, array.length)) throwRangeError("Invalid typed array index");
    const result = makeTypedArray(array.type.usualShape, array.type, length);
    const kept = min(length, array.length);
    memcpy(result.data, array.data, kept << array.shift);
    for (let lost = kept; lost < length; lost++) result.setElementAt(lost, undefined);
    if (index < length) result.setBitsAt(index, bits);
    return result;
  },
});

defineProperties(TypedArrayPrototype, {
  [Symbol.iterator]: methodOf(TypedArrayPrototype, "values"),
});
