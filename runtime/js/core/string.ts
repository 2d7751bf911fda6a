/**
 * Strings. A flat one holds Latin-1 or UTF-16 units. A long concatenation is a rope and a long
 * substring is a slice, so that neither copies; a rope becomes a slice when it is first read. A
 * string that keeps being added to becomes a slice of a *buffer*, where later pieces land in place.
 */
import { Sequence, ValueList } from "../../heap/cell.ts";
import {
  advance,
  type int,
  itemsOf,
  likely,
  linkedWith,
  load,
  min,
  multiplyHigh,
  type Pointer,
  reinterpret,
  store,
  type uint8,
  type uint16,
  type uint32,
  unlikely,
  type Value,
} from "../../system.ts";
import { randomSeed } from "../start/seed.ts";
import { throwRangeError } from "./errors.ts";
import { memcmp, memcpy } from "./libc.ts";
import { List } from "./list.ts";

export const LONGEST_STRING = 536870888;
/** Below this, a copy is no larger than a rope or a slice, and is faster to read. */
const SHORTEST_INDIRECT = 24;
const LONGEST_APPEND = 256;
const LEAST_APPENDS = 6;
export const INTERNED = 1;

/** What the type `string` is at run time. */
export abstract class StringCell extends Sequence {
  /** `INTERNED` if it is an atom; above that bit, its hash, or zero if that is not yet known. */
  hash: uint32 = 0;
}

export class Latin1String extends StringCell {
  [index: int]: uint8;
}

/** Its units may all be below 256, too. */
export class WideString extends StringCell {
  [index: int]: uint16;
}

/** A rope of two strings, or, once `right` is undefined, a slice of the flat string `left`. */
export class IndirectString extends StringCell {
  constructor(
    length: uint32,
    public left: string,
    public right: string | undefined,
    readonly start: uint32,
    readonly isWide: boolean,
    /** For a rope, how many short pieces in a row end it. For a slice, 1 if its base is a buffer. */
    public appends: uint16 = 0,
  ) {
    super(length);
  }
}

/** @inline */
export function isString(value: Value): value is string {
  return value instanceof StringCell;
}

/** @inline */
export function cellOfString(text: string): StringCell {
  return reinterpret<StringCell>(text);
}

/** @inline */
export function asString(cell: StringCell): string {
  return reinterpret<string>(cell);
}

export function isWide(text: string): boolean {
  const cell = cellOfString(text);
  return cell instanceof IndirectString ? cell.isWide : cell instanceof WideString;
}

/** The `Latin1String` or `WideString` that holds the text's units, from `startOf(text)`. @inline */
export function baseOf(text: string): StringCell {
  const cell = cellOfString(text);
  if (!(cell instanceof IndirectString)) return cell;
  if (cell.right !== undefined) flatten(cell);
  return cellOfString(cell.left);
}

/** @noinline @neverDrops */
function flatten(rope: IndirectString): void {
  linkedWith(IndirectString, flattenRope)(rope, 0);
}

/** @inline */
export function startOf(text: string): int {
  const cell = cellOfString(text);
  return cell instanceof IndirectString ? cell.start : 0;
}

/** A unit of a `Latin1String` or `WideString`. @inline */
export function flatUnitAt(base: StringCell, index: int): int {
  return base instanceof Latin1String ? base[index] : reinterpret<WideString>(base)[index];
}

/** @inline */
export function codeUnitAt(text: string, index: int): int {
  const cell = cellOfString(text);
  return likely(cell instanceof Latin1String)
    ? reinterpret<Latin1String>(cell)[index]
    : otherCodeUnitAt(text, index);
}

/** @noinline */
function otherCodeUnitAt(text: string, index: int): int {
  const cell = cellOfString(text);
  if (!(cell instanceof IndirectString)) return reinterpret<WideString>(cell)[index];
  if (unlikely(cell.right !== undefined)) return unitOfRope(cell, index);
  return flatUnitAt(cellOfString(cell.left), cell.start + index);
}

/** Apart, so that reading a slice needs no frame. @noinline */
function unitOfRope(rope: IndirectString, index: int): int {
  return flatUnitAt(baseOf(asString(rope)), index);
}

export function checkStringLength(length: int): void {
  if (length > LONGEST_STRING) throwRangeError("Invalid string length");
}

/** @inline */
export function makeFlatString(length: int, needsWide: boolean): StringCell {
  return needsWide ? new WideString(length) : new Latin1String(length);
}

/** Most copies are short, and two moves that overlap take less than a call. @inline */
export function copyBytes(to: Pointer, from: Pointer, count: int): void {
  if (count > 16) {
    memcpy(to, from, count);
  } else if (count >= 8) {
    store<int>(to, 0, load<int>(from, 0));
    store<int>(to, count - 8, load<int>(from, count - 8));
  } else if (count >= 4) {
    store<uint32>(to, 0, load<uint32>(from, 0));
    store<uint32>(to, count - 4, load<uint32>(from, count - 4));
  } else if (count > 0) {
    store<uint8>(to, 0, load<uint8>(from, 0));
    store<uint8>(to, count >> 1, load<uint8>(from, count >> 1));
    store<uint8>(to, count - 1, load<uint8>(from, count - 1));
  }
}

/** Copies between flat strings. The units must fit the destination. */
export function copyUnits(to: StringCell, at: int, from: StringCell, start: int, count: int): void {
  if (to instanceof Latin1String) {
    if (from instanceof Latin1String) {
      copyBytes(advance(itemsOf(to), at), advance(itemsOf(from), start), count);
      return;
    }
    for (let index = 0; index < count; index++)
      to[at + index] = reinterpret<WideString>(from)[start + index];
  } else if (from instanceof Latin1String) {
    const wide = reinterpret<WideString>(to);
    for (let index = 0; index < count; index++) wide[at + index] = from[start + index];
  } else {
    memcpy(advance(itemsOf(to), at * 2), advance(itemsOf(from), start * 2), count * 2);
  }
}

/** @inline */
export function copyText(to: StringCell, at: int, text: string): void {
  copyUnits(to, at, baseOf(text), startOf(text), text.length);
}

/**
 * Fills from the end, so that the usual rope, which leans left, needs no stack. No caller still
 * uses the pieces that it lets go of.
 * @noinline @neverDrops
 */
function flattenRope(rope: IndirectString, room: int): void {
  const flat = makeFlatString(rope.length + room, rope.isWide);
  let pending: List<string> | undefined;
  let end = rope.length;
  let piece = asString(rope);
  while (true) {
    const cell = cellOfString(piece);
    if (cell instanceof IndirectString && cell.right !== undefined) {
      const right = reinterpret<string>(cell.right);
      if (isRope(right)) {
        if (pending === undefined) pending = new List<string>();
        pending.push(cell.left);
        piece = right;
      } else {
        end -= right.length;
        copyText(flat, end, right);
        piece = cell.left;
      }
      continue;
    }
    end -= piece.length;
    copyText(flat, end, piece);
    if (pending === undefined || pending.length === 0) break;
    piece = pending.pop();
  }
  rope.left = asString(flat);
  rope.right = undefined;
  rope.appends = room > 0 ? 1 : 0;
  if (room > 0) flat.hash = rope.length;
}

/** @inline */
function isRope(text: string): boolean {
  const cell = cellOfString(text);
  return cell instanceof IndirectString && cell.right !== undefined;
}

export function concatenate(left: string, right: string): string {
  const start = cellOfString(left);
  const end = cellOfString(right);
  const length = start.length + end.length;
  if (start.length === 0) return right;
  if (end.length === 0) return left;
  if (start instanceof IndirectString) return extend(start, right);
  if (length >= SHORTEST_INDIRECT) return makeRope(left, right, 0);
  if (start instanceof Latin1String && end instanceof Latin1String) {
    const narrow = new Latin1String(length);
    for (let at = 0; at < start.length; at += 8)
      store<int>(itemsOf(narrow), at, load<int>(itemsOf(start), at));
    for (let at = 0; at < end.length; at++) narrow[start.length + at] = end[at];
    return asString(narrow);
  }
  const flat = new WideString(length);
  copyText(flat, 0, left);
  copyText(flat, left.length, right);
  return asString(flat);
}

function makeRope(left: string, right: string, appends: int): string {
  const length = left.length + right.length;
  checkStringLength(length);
  return asString(
    new IndirectString(length, left, right, 0, isWide(left) || isWide(right), appends),
  );
}

/** A buffer is never a string of its own, and its `hash` says how many of its units are in use. @inline */
function extend(start: IndirectString, piece: string): string {
  const buffer = cellOfString(start.left);
  const length = start.length + piece.length;
  const isAtTip = start.right === undefined && start.appends !== 0 && buffer.hash === start.length;
  if (!isAtTip || length > buffer.length) return extendRope(start, piece, isAtTip);
  const end = cellOfString(piece);
  if (end instanceof Latin1String && end.length === 1 && !start.isWide) {
    reinterpret<Latin1String>(buffer)[start.length] = end[0];
  } else if (start.isWide || !isWide(piece)) {
    copyText(buffer, start.length, piece);
  } else {
    return makeRope(asString(start), piece, 0);
  }
  buffer.hash = length;
  return asString(new IndirectString(length, asString(buffer), undefined, 0, start.isWide, 1));
}

/** Moves to a buffer once enough pieces have been added to pay for the copy. @noinline */
function extendRope(start: IndirectString, piece: string, hasFilledBuffer: boolean): string {
  if (piece.length > LONGEST_APPEND) return makeRope(asString(start), piece, 0);
  const appends = start.right === undefined ? 1 : min(start.appends + 1, 0xffff);
  const rope = makeRope(asString(start), piece, appends);
  if (hasFilledBuffer || (appends >= LEAST_APPENDS && appends * LONGEST_APPEND >= rope.length)) {
    flattenRope(
      reinterpret<IndirectString>(rope),
      min(rope.length + 32, LONGEST_STRING - rope.length),
    );
  }
  return rope;
}

/** The units from `start` up to `end`, both within the text. */
export function substring(text: string, start: int, end: int): string {
  const length = end - start;
  if (length <= 0) return "";
  if (length === text.length) return text;
  const base = baseOf(text);
  const from = startOf(text) + start;
  if (length === 1) return stringOfUnit(flatUnitAt(base, from));
  if (length < SHORTEST_INDIRECT) return copyOfUnits(base, from, length);
  const needsWide = base instanceof WideString;
  return asString(new IndirectString(length, asString(base), undefined, from, needsWide));
}

/** A new flat string, as narrow as its units allow. */
export function copyOfUnits(base: StringCell, start: int, length: int): string {
  if (!(base instanceof WideString)) {
    const narrow = new Latin1String(length);
    copyBytes(itemsOf(narrow), advance(itemsOf(base), start), length);
    return asString(narrow);
  }
  let allUnits = 0;
  for (let index = 0; index < length; index++) allUnits |= base[start + index];
  const flat = makeFlatString(length, allUnits > 0xff);
  copyUnits(flat, 0, base, start, length);
  return asString(flat);
}

/** The string of each Latin-1 unit, or zero until it is wanted. */
const unitStrings = new ValueList(256);

/** @inline */
export function stringOfUnit(unit: int): string {
  if (likely(unit < 256)) {
    const known = unitStrings[unit];
    if (likely(known !== 0)) return reinterpret<string>(known);
  }
  return makeStringOfUnit(unit);
}

/** @noinline @neverDrops */
function makeStringOfUnit(unit: int): string {
  if (unit >= 256) {
    const wide = new WideString(1);
    wide[0] = unit;
    return asString(wide);
  }
  const narrow = new Latin1String(1);
  narrow[0] = unit;
  unitStrings[unit] = narrow;
  return asString(narrow);
}

/** Makes a string of one unit the one that `stringOfUnit` gives. */
export function preferForUnit(text: string): void {
  const cell = cellOfString(text);
  if (cell instanceof Latin1String) unitStrings[cell[0]] = cell;
}

export function stringOfBytes(bytes: Pointer, length: int): string {
  const text = new Latin1String(length);
  memcpy(itemsOf(text), bytes, length);
  return asString(text);
}

/** @inline */
export function stringsEqual(left: string, right: string): boolean {
  const one = cellOfString(left);
  const other = cellOfString(right);
  if (one === other) return true;
  if (one.length !== other.length || (one.hash & other.hash & INTERNED) !== 0) return false;
  if (one.length > 8 || !(one instanceof Latin1String) || !(other instanceof Latin1String)) {
    return haveSameUnits(left, right);
  }
  // A cell's size is rounded up to a word, with zeros.
  return one.length === 0 || load<int>(itemsOf(one), 0) === load<int>(itemsOf(other), 0);
}

/** The two have one length. @noinline */
function haveSameUnits(left: string, right: string): boolean {
  const one = cellOfString(left);
  const other = cellOfString(right);
  if (one.length > 64 || !(one instanceof Latin1String) || !(other instanceof Latin1String)) {
    return compareStrings(left, right) === 0;
  }
  for (let at = 0; at < one.length; at += 8) {
    if (load<int>(itemsOf(one), at) !== load<int>(itemsOf(other), at)) return false;
  }
  return true;
}

/** Negative, zero or positive, by code units. */
export function compareStrings(left: string, right: string): int {
  const one = baseOf(left);
  const other = baseOf(right);
  const oneStart = startOf(left);
  const otherStart = startOf(right);
  const count = min(left.length, right.length);
  if (count > 16 && one instanceof Latin1String && other instanceof Latin1String) {
    const order = memcmp(
      advance(itemsOf(one), oneStart),
      advance(itemsOf(other), otherStart),
      count,
    );
    return order !== 0 ? order : left.length - right.length;
  }
  for (let index = 0; index < count; index++) {
    const order = flatUnitAt(one, oneStart + index) - flatUnitAt(other, otherStart + index);
    if (order !== 0) return order;
  }
  return left.length - right.length;
}

/** Seeded for each process; 31 bits, and never zero. @inline */
export function stringHash(text: string): int {
  const known = cellOfString(text).hash >> 1;
  return likely(known !== 0) ? known : computeStringHash(text);
}

/** Folds the full product, so that no bit of the result is a simple function of the input. @inline */
export function mixHash(state: int, word: int): int {
  const mixed = state ^ word;
  return (mixed * HASH_MULTIPLIER) ^ multiplyHigh(mixed, HASH_MULTIPLIER);
}

const HASH_MULTIPLIER = (0x2d358dcc << 32) | 0xaa6c78a5;

/** Takes four units at a time, so that narrow and wide forms of one text agree. @noinline */
function computeStringHash(text: string): int {
  const base = baseOf(text);
  const end = startOf(text) + text.length;
  let state = randomSeed() + text.length;
  let index = startOf(text);
  for (; index + 4 <= end; index += 4) state = mixHash(state, fourUnitsAt(base, index));
  let last = 0;
  for (; index < end; index++) last = (last << 16) | flatUnitAt(base, index);
  const hash = (mixHash(state, last) >>> 33) | 0x40000000;
  cellOfString(text).hash |= hash << 1;
  return hash;
}

/** @inline */
function fourUnitsAt(base: StringCell, index: int): int {
  if (base instanceof WideString) return load<int>(itemsOf(base), index * 2);
  const bytes = load<uint32>(itemsOf(base), index);
  const pairs = (bytes | (bytes << 16)) & 0xffff0000ffff;
  return (pairs | (pairs << 8)) & ((0x00ff00ff << 32) | 0x00ff00ff);
}
