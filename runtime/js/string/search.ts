/** Finding one text in another. */
import { Uint32List } from "../../heap/cell.ts";
import {
  addressOf,
  advance,
  type int,
  type int32,
  itemsOf,
  load,
  min,
  type Pointer,
  trailingZeros,
  type word,
} from "../../system.ts";
import { baseOf, flatUnitAt, Latin1String, type StringCell, startOf } from "../core/string.ts";
import { EACH_BYTE, EACH_PAIR, firstZeroLane } from "./lanes.ts";

declare function memchr(bytes: Pointer, byte: int32, size: word): Pointer;

/** How far a loop looks before a call of the C library is worth its cost. */
const STRETCH = 128;

/** The first index of a byte from `start` up to `end`, or -1. @inline */
export function findByte(bytes: Pointer, byte: int, start: int, end: int): int {
  const found = addressOf(memchr(advance(bytes, start), byte, end - start));
  return found === 0 ? -1 : found - addressOf(bytes);
}

/**
 * The first index from `start` up to `end` of a unit that has another at a distance after it, or
 * -1. It looks at a word of units at a time. @inline
 */
function findEnds(
  base: StringCell,
  first: int,
  last: int,
  distance: int,
  start: int,
  end: int,
  isWide: boolean,
): int {
  const shift = isWide ? 1 : 0;
  const ones = isWide ? EACH_PAIR : EACH_BYTE;
  const perWord = 8 >> shift;
  const units = itemsOf(base);
  const later = advance(units, distance << shift);
  let index = start;
  for (; index + perWord <= end; index += perWord) {
    const differences =
      (load<int>(units, index << shift) ^ (first * ones)) |
      (load<int>(later, index << shift) ^ (last * ones));
    const found = firstZeroLane(differences, isWide);
    if (found !== 0) return index + (trailingZeros(found) >> (3 + shift));
  }
  for (; index < end; index++) {
    if (flatUnitAt(base, index) === first && flatUnitAt(base, index + distance) === last)
      return index;
  }
  return -1;
}

/** As `findEnds`. Past the first stretch, the C library leaps to the next of the first unit. @inline */
function findCandidate(
  base: StringCell,
  first: int,
  last: int,
  distance: int,
  start: int,
  end: int,
): int {
  if (!(base instanceof Latin1String))
    return findEnds(base, first, last, distance, start, end, true);
  if ((first | last) > 0xff) return -1;
  for (let index = start; index >= 0; ) {
    const stop = min(end, index + STRETCH);
    const found = findEnds(base, first, last, distance, index, stop, false);
    if (found >= 0 || stop >= end) return found;
    index = findByte(itemsOf(base), first, stop, end);
  }
  return -1;
}

/** How many units two flat strings have in common from two indexes on, up to `count`. @inline */
function commonLength(one: StringCell, at: int, other: StringCell, otherAt: int, count: int): int {
  let index = 0;
  while (index < count && flatUnitAt(one, at + index) === flatUnitAt(other, otherAt + index))
    index++;
  return index;
}

/** Whether `wanted` stands at an index, which may lie outside the text. */
export function hasTextAt(text: string, index: int, wanted: string): boolean {
  const count = wanted.length;
  if (index < 0 || index + count > text.length) return false;
  const base = baseOf(text);
  return (
    commonLength(base, startOf(text) + index, baseOf(wanted), startOf(wanted), count) === count
  );
}

/**
 * StringIndexOf. It looks for the first and last units, and compares where they fit. Where that
 * goes badly, a search that is always linear takes over.
 */
export function indexOfText(text: string, wanted: string, from: int): int {
  const count = wanted.length;
  if (from + count > text.length) return -1;
  if (count === 0) return from;
  const base = baseOf(text);
  const wantedBase = baseOf(wanted);
  const offset = startOf(text);
  const wantedStart = startOf(wanted);
  const first = flatUnitAt(wantedBase, wantedStart);
  const last = flatUnitAt(wantedBase, wantedStart + count - 1);
  const end = offset + text.length - count + 1;
  let wasted = 0;
  for (let index = offset + from; ; index++) {
    index = findCandidate(base, first, last, count - 1, index, end);
    if (index < 0) return -1;
    const common = commonLength(base, index + 1, wantedBase, wantedStart + 1, count - 1);
    if (common === count - 1) return index - offset;
    wasted += common;
    if (wasted > 2 * (index - offset - from + count) + 64) {
      return indexOfInLinearTime(text, wanted, index - offset);
    }
  }
}

/** Knuth, Morris and Pratt's search. @cold */
function indexOfInLinearTime(text: string, wanted: string, from: int): int {
  const borders = new Uint32List(wanted.length + 1);
  let matched = 0;
  for (let index = 1; index < wanted.length; index++) {
    matched = extendMatch(wanted, borders, matched, wanted.charCodeAt(index));
    borders[index + 1] = matched;
  }
  matched = 0;
  for (let index = from; index < text.length; index++) {
    matched = extendMatch(wanted, borders, matched, text.charCodeAt(index));
    if (matched === wanted.length) return index + 1 - matched;
  }
  return -1;
}

function extendMatch(wanted: string, borders: Uint32List, matched: int, unit: int): int {
  let length = matched;
  while (length > 0 && wanted.charCodeAt(length) !== unit) length = borders[length];
  return wanted.charCodeAt(length) === unit ? length + 1 : 0;
}

export function lastIndexOfText(text: string, wanted: string, from: int): int {
  const count = wanted.length;
  const base = baseOf(text);
  const wantedBase = baseOf(wanted);
  const offset = startOf(text);
  const wantedStart = startOf(wanted);
  if (count === 0) return min(from, text.length);
  const first = flatUnitAt(wantedBase, wantedStart);
  for (let index = min(from, text.length - count); index >= 0; index--) {
    if (flatUnitAt(base, offset + index) !== first) continue;
    if (commonLength(base, offset + index, wantedBase, wantedStart, count) === count) return index;
  }
  return -1;
}
