/**
 * Sorts a typed array's elements by value. Each is first recoded so that its bits, read without a
 * sign, have the right order. Those are sorted a byte at a time from the least, skipping any byte
 * on which all agree, and then decoded. A short array is sorted by insertion.
 */

import { free } from "../../heap/memory.ts";
import {
  advance,
  type int,
  load,
  nullPointer,
  type Pointer,
  staticBytes,
  store,
  unsignedLess,
} from "../../system.ts";
import { throwRangeError } from "../core/errors.ts";
import { malloc, memcpy, memset } from "../core/libc.ts";
import {
  ElementKind,
  elementShift,
  holdsFloats,
  holdsSignedIntegers,
  loadElementBits,
  storeElementBits,
} from "./element.ts";

/** Up to this many elements for each byte of one, insertion is the faster. */
const INSERTION_LIMIT = 16;
/** The bytes of one digit's 256 counts. */
const HISTOGRAM_SIZE = 256 * 8;
const histograms = staticBytes(8 * HISTOGRAM_SIZE);

export function radixSort(data: Pointer, count: int, kind: ElementKind): void {
  // Each call is inlined with its width as a constant.
  switch (elementShift(kind)) {
    case 0:
      sortElements(data, count, kind, 0);
      break;
    case 1:
      sortElements(data, count, kind, 1);
      break;
    case 2:
      sortElements(data, count, kind, 2);
      break;
    default:
      sortElements(data, count, kind, 3);
  }
}

/** @inline */
function sortElements(data: Pointer, count: int, kind: ElementKind, shift: int): void {
  const isShort = count <= INSERTION_LIMIT << shift;
  const spare = isShort ? nullPointer : malloc(count << shift);
  if (!isShort && spare === nullPointer) throwRangeError("Array buffer allocation failed");

  const sign = 1 << ((8 << shift) - 1);
  const flipped = holdsFloats(kind) || holdsSignedIntegers(kind) ? sign : 0;
  // Negative floats descend as their bits ascend.
  const flippedIfNegative = holdsFloats(kind) ? sign | (sign - 1) : flipped;
  const infinity = kind === ElementKind.Float32 ? 0xff << 23 : 0x7ff << 52;
  const greatest = holdsFloats(kind) ? infinity : sign - 1;
  for (let index = 0; index < count; index++) {
    let bits = loadElementBits(data, index, shift);
    // A NaN of either sign goes last.
    if ((bits & (sign - 1)) > greatest) bits &= sign - 1;
    storeElementBits(
      data,
      index,
      shift,
      bits ^ ((bits & sign) !== 0 ? flippedIfNegative : flipped),
    );
  }

  if (isShort) sortByInsertion(data, count, shift);
  else sortByDigits(data, spare, count, shift);
  free(spare);

  for (let index = 0; index < count; index++) {
    const bits = loadElementBits(data, index, shift);
    storeElementBits(
      data,
      index,
      shift,
      bits ^ ((bits & sign) === 0 ? flippedIfNegative : flipped),
    );
  }
}

/** @inline */
function sortByInsertion(data: Pointer, count: int, shift: int): void {
  for (let next = 1; next < count; next++) {
    const bits = loadElementBits(data, next, shift);
    let place = next;
    for (; place > 0; place--) {
      const previous = loadElementBits(data, place - 1, shift);
      if (!unsignedLess(bits, previous)) break;
      storeElementBits(data, place, shift, previous);
    }
    storeElementBits(data, place, shift, bits);
  }
}

/** @inline */
function sortByDigits(data: Pointer, spare: Pointer, count: int, shift: int): void {
  const digits = 1 << shift;
  memset(histograms, 0, digits * HISTOGRAM_SIZE);
  for (let index = 0; index < count; index++) {
    let bits = loadElementBits(data, index, shift);
    for (let digit = 0; digit < digits; digit++, bits >>= 8) {
      const offset = digit * HISTOGRAM_SIZE + (bits & 0xff) * 8;
      store<int>(histograms, offset, load<int>(histograms, offset) + 1);
    }
  }

  let from = data;
  let to = spare;
  for (let digit = 0; digit < digits; digit++) {
    const places = advance(histograms, digit * HISTOGRAM_SIZE);
    if (!turnCountsToPlaces(places, count)) continue;
    for (let index = 0; index < count; index++) {
      const bits = loadElementBits(from, index, shift);
      const offset = ((bits >> (digit * 8)) & 0xff) * 8;
      const place = load<int>(places, offset);
      store<int>(places, offset, place + 1);
      storeElementBits(to, place, shift, bits);
    }
    const filled = to;
    to = from;
    from = filled;
  }
  if (from !== data) memcpy(data, from, count << shift);
}

/** Gives false if all the elements have one digit, so that a pass would move none. */
function turnCountsToPlaces(histogram: Pointer, total: int): boolean {
  let place = 0;
  for (let offset = 0; offset < HISTOGRAM_SIZE; offset += 8) {
    const count = load<int>(histogram, offset);
    if (count === total) return false;
    store<int>(histogram, offset, place);
    place += count;
  }
  return true;
}
