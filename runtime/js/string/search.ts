/** Finding one text in another. */
import { Uint32List } from "../../heap/cell.ts";
import {
  addressOf,
  advance,
  type int,
  type int32,
  itemsOf,
  min,
  type Pointer,
  type word,
} from "../../system.ts";
import {
  baseOf,
  flatUnitAt,
  Latin1String,
  type StringCell,
  startOf,
  type WideString,
} from "../core/string.ts";

declare function memchr(bytes: Pointer, byte: int32, size: word): Pointer;

/** Within this distance, a loop finds a unit sooner than a call does. */
const NEAR = 8;

/** The first index of a byte from `start` up to `end`, or -1. @inline */
export function findByte(bytes: Pointer, byte: int, start: int, end: int): int {
  const found = addressOf(memchr(advance(bytes, start), byte, end - start));
  return found === 0 ? -1 : found - addressOf(bytes);
}

/** The first index of a unit in a flat string, from `start` up to `end`, or -1. @inline */
function findUnit(base: StringCell, unit: int, start: int, end: int): int {
  if (base instanceof Latin1String) {
    const nearEnd = min(end, start + NEAR);
    for (let index = start; index < nearEnd; index++) if (base[index] === unit) return index;
    return unit > 0xff || nearEnd >= end ? -1 : findByte(itemsOf(base), unit, nearEnd, end);
  }
  const wide = base as WideString;
  for (let index = start; index < end; index++) if (wide[index] === unit) return index;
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
 * StringIndexOf. It looks for the first unit and compares from there. Where that goes badly, a
 * search that is always linear takes over.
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
  const end = offset + text.length - count + 1;
  let wasted = 0;
  for (let index = offset + from; ; index++) {
    index = findUnit(base, first, index, end);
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
  for (let index = min(from, text.length - count); index >= 0; index--) {
    if (commonLength(base, offset + index, wantedBase, wantedStart, count) === count) return index;
  }
  return -1;
}
