/**
 * Property keys. Each has one form, so keys are equal when their words are: an array index is an
 * integer, any other string is an *atom*, the one interned copy of its text, and the rest are symbols.
 */
import { type ValueList, WeakList } from "../../heap/cell.ts";
import { peekWeak, readWeak, writeWeak } from "../../heap/manager.ts";
import { boxInteger, integerOf, isInteger } from "../../heap/values.ts";
import {
  hole,
  type int,
  likely,
  reinterpret,
  unsignedLess,
  unsignedRemainder,
  type Value,
} from "../../system.ts";
import { integerToString } from "../number/print.ts";
import { randomSeed } from "../start/seed.ts";
import { staticAtoms } from "./declare.ts";
import {
  baseOf,
  cellOfString,
  copyOfUnits,
  flatUnitAt,
  INTERNED,
  IndirectString,
  isString,
  mixHash,
  preferForUnit,
  startOf,
  stringHash,
  stringsEqual,
} from "./string.ts";
import { JSSymbol } from "./symbol.ts";

export type Key = string | int | symbol | JSSymbol;

/** One past the last array index, and so the greatest length of an array. */
export const INDEX_LIMIT = 0xffffffff;

/** Open addressing. An item is zero if it was never used, and the hole if its atom has died. */
let atoms: WeakList | undefined;
let usedAtomCount: int = 0;

/** @inline */
export function keyOfString(text: string): Key {
  const isAtom = (cellOfString(text).hash & INTERNED) !== 0;
  return likely(isAtom) ? reinterpret<Key>(text) : internKey(text);
}

/** @noinline */
function internKey(text: string): Key {
  const key = lookUpKey(text);
  // Tables are often keyed by the characters of a string, which from now on are the atoms themselves.
  if (text.length === 1 && isString(key)) preferForUnit(key);
  return key;
}

/** For any integer that a double holds exactly. @inline */
export function keyOfIndex(index: int): Key {
  if (likely(unsignedLess(index, INDEX_LIMIT))) return reinterpret<Key>(boxInteger(index));
  return lookUpKey(integerToString(index));
}

/** The key as programs see it: a string or a symbol. */
export function keyToValue(key: Key): Value {
  return isInteger(key) ? integerToString(integerOf(key)) : key;
}

/** For messages. */
export function describeKey(key: Key): string {
  return key instanceof JSSymbol ? key.describe() : reinterpret<string>(keyToValue(key));
}

/** @inline */
export function isPrivateKey(key: Key): boolean {
  return key instanceof JSSymbol && key.isPrivate;
}

/** @inline */
export function keyHash(key: Key): int {
  if (isInteger(key)) return mixHash(randomSeed(), integerOf(key)) >>> 33;
  return isString(key) ? stringHash(key) : reinterpret<JSSymbol>(key).identityHash();
}

/** The array index that the text spells in its shortest form, or -1. */
export function arrayIndexOf(text: string): int {
  if (text.length === 0 || text.length > 10) return -1;
  let index = 0;
  for (let at = 0; at < text.length; at++) {
    const digit = text.charCodeAt(at) - 0x30;
    if (!unsignedLess(digit, 10) || (at > 0 && index === 0)) return -1;
    index = index * 10 + digit;
  }
  return index < INDEX_LIMIT ? index : -1;
}

/** @noinline */
function lookUpKey(text: string): Key {
  const index = arrayIndexOf(text);
  if (index >= 0) return reinterpret<Key>(boxInteger(index));
  const hash = stringHash(text);
  const table = atomTable();
  const mask = table.length - 1;
  for (let bucket = hash & mask; table[bucket] !== 0; bucket = (bucket + 1) & mask) {
    const item = readWeak(table, bucket);
    if (item === hole) continue;
    const atom = reinterpret<string>(item);
    if (stringHash(atom) === hash && stringsEqual(atom, text)) return reinterpret<Key>(atom);
  }
  // A slice would keep the whole of its base alive.
  const isIndirect = cellOfString(text) instanceof IndirectString;
  const atom =
    findStaticAtom(text) ??
    (isIndirect ? copyOfUnits(baseOf(text), startOf(text), text.length) : text);
  cellOfString(atom).hash = (hash << 1) | INTERNED;
  placeAtom(table, atom);
  return reinterpret<Key>(atom);
}

/**
 * The compiler lays these out by a hash that has no seed, so that a program need not look at them
 * all as it starts. No one can add to that table, so no one can crowd it. See image/keys.ts.
 */
function findStaticAtom(text: string): string | undefined {
  const base = baseOf(text);
  const start = startOf(text);
  let hash = 0;
  for (let index = start; index < start + text.length; index++)
    hash = ((hash ^ flatUnitAt(base, index)) * 0x01000193) & 0xffffffff;
  const table = reinterpret<ValueList>(staticAtoms);
  for (let bucket = unsignedRemainder(hash, table.length); table[bucket] !== 0; ) {
    const atom = reinterpret<string>(table[bucket]);
    if (atom.length === text.length && stringsEqual(atom, text)) return atom;
    bucket = bucket + 1 === table.length ? 0 : bucket + 1;
  }
  return undefined;
}

/** The keys that the program has computed, with room for one more. */
function atomTable(): WeakList {
  const old = atoms;
  if (old !== undefined && usedAtomCount * 2 < old.length) return old;
  let count = 0;
  if (old !== undefined) {
    for (let bucket = 0; bucket < old.length; bucket++) {
      if (old[bucket] !== 0 && peekWeak(old, bucket) !== hole) count++;
    }
  }
  let capacity = 256;
  while (capacity < count * 3) capacity *= 2;
  const table = new WeakList(capacity);
  usedAtomCount = 0;
  if (old !== undefined) {
    for (let bucket = 0; bucket < old.length; bucket++) {
      const atom = readWeak(old, bucket);
      if (atom !== 0 && atom !== hole) placeAtom(table, reinterpret<string>(atom));
    }
  }
  atoms = table;
  return table;
}

function placeAtom(table: WeakList, atom: string): void {
  const mask = table.length - 1;
  let bucket = stringHash(atom) & mask;
  while (table[bucket] !== 0 && peekWeak(table, bucket) !== hole) bucket = (bucket + 1) & mask;
  if (table[bucket] === 0) usedAtomCount++;
  writeWeak(table, bucket, atom);
}
