/**
 * The table behind Map and Set. Entries lie in one list in the order they were added, and deleting
 * one leaves a hole. Buckets are probed in a line, and each holds an entry's number below the top
 * of its hash, so a search seldom looks at an entry that it does not want.
 */
import { Uint32List, ValueList } from "../../heap/cell.ts";
import { fillValues } from "../../heap/manager.ts";
import {
  boxDouble,
  boxNumber,
  type HeapNumber,
  integerOf,
  isCell,
  isInteger,
  isTaggedDouble,
  taggedDoubleOf,
} from "../../heap/values.ts";
import {
  bitsOf,
  doubleToBits,
  hole,
  type int,
  itemsOf,
  likely,
  reinterpret,
  type uint8,
  type uint32,
  unlikely,
  type Value,
} from "../../system.ts";
import { sameValueZero } from "../core/compare.ts";
import { NOT_A_NUMBER } from "../core/convert.ts";
import { throwRangeError } from "../core/errors.ts";
import { memcpy } from "../core/libc.ts";
import { resizedList } from "../core/list.ts";
import { Numeric } from "../core/numeric.ts";
import { JSObject } from "../core/object.ts";
import type { Shape } from "../core/shape.ts";
import { isString, mixHash, stringHash, stringsEqual } from "../core/string.ts";
import { JSSymbol } from "../core/symbol.ts";
import { randomSeed } from "../start/seed.ts";

const EMPTY = 0;
/** No hash has its top bit. */
const DELETED = 0xffffffff;
const BUCKET_SIZE = 4;
const LEAST_CAPACITY = 4;
const GREATEST_CAPACITY = 1 << 28;

/** A list's first item is 0, or the list that has replaced it; see iterator.ts. */
export const SUCCESSOR = 0;
export const FIRST_ENTRY = 1;
const NO_ENTRIES = new ValueList(1);
const NO_BUCKETS = new Uint32List(1);

export abstract class Collection extends JSObject {
  entries: ValueList = NO_ENTRIES;
  private buckets: Uint32List = NO_BUCKETS;
  size: uint32 = 0;
  /** How many entries there are with the holes, and how many holes they are known to start with. */
  used: uint32 = 0;
  leadingHoles: uint32 = 0;

  /** An entry takes `1 << entryShift` items: its key, and in a map its value. */
  constructor(
    shape: Shape,
    readonly entryShift: uint8,
  ) {
    super(shape);
  }

  /** Where an entry's key is in `entries`. @inline */
  placeOf(entry: int): int {
    return FIRST_ENTRY + (entry << this.entryShift);
  }

  /** The key's place in `entries`, or 0. @inline */
  find(given: Value): int {
    const key = canonicalKey(given);
    return this.search(key, hashOfKey(key), false);
  }

  /** The key's place in `entries`, where it is added if need be. */
  findOrAdd(given: Value): int {
    const key = canonicalKey(given);
    const hash = hashOfKey(key);
    const found = this.search(key, hash, false);
    if (found !== 0) return found;
    if (unlikely(this.placeOf(this.used) === this.entries.length)) this.rebuild();
    const entry = this.used++;
    this.size++;
    placeEntry(this.buckets, hash, entry);
    this.entries[this.placeOf(entry)] = key;
    return this.placeOf(entry);
  }

  remove(given: Value): boolean {
    const key = canonicalKey(given);
    const place = this.search(key, hashOfKey(key), true);
    if (place === 0) return false;
    const entries = this.entries;
    entries[place] = hole;
    entries[place + this.entryShift] = hole;
    while (this.leadingHoles < this.used && entries[this.placeOf(this.leadingHoles)] === hole) {
      this.leadingHoles++;
    }
    this.size--;
    if (this.size * 16 + 64 < this.buckets.length) this.rebuild();
    return true;
  }

  /** Gives an empty one the entries of another of its class. */
  copyFrom(source: Collection): void {
    if (source.size === 0) return;
    const entries = resizedList(source.entries, source.placeOf(source.used), source.entries.length);
    const buckets = new Uint32List(source.buckets.length);
    memcpy(itemsOf(buckets), itemsOf(source.buckets), buckets.length * BUCKET_SIZE);
    this.replaceEntries(entries, buckets, source.used);
    this.size = source.size;
  }

  clear(): void {
    if (this.used === 0) return;
    fillValues(this.entries, FIRST_ENTRY, this.placeOf(this.used), hole);
    this.replaceEntries(NO_ENTRIES, NO_BUCKETS, 0);
  }

  /** The key's place in `entries`, or 0. @inline */
  private search(key: Value, hash: int, freesBucket: boolean): int {
    const buckets = this.buckets;
    const mask = buckets.length - 1;
    for (let bucket = hash & mask; buckets[bucket] !== EMPTY; bucket = (bucket + 1) & mask) {
      const difference = buckets[bucket] ^ (hash & ~mask);
      if (difference > mask) continue;
      const place = this.placeOf(difference - 1);
      const known = this.entries[place];
      if (likely(known === key) || (isCell(key) && areEqualCells(known, key))) {
        if (freesBucket) buckets[bucket] = DELETED;
        return place;
      }
    }
    return 0;
  }

  /** Moves to a list with no holes, that is at most half full. @noinline */
  private rebuild(): void {
    let capacity = LEAST_CAPACITY;
    while (capacity < this.size * 2) capacity *= 2;
    if (capacity > GREATEST_CAPACITY) {
      throwRangeError(`${this.entryShift === 0 ? "Set" : "Map"} maximum size exceeded`);
    }
    const entries = new ValueList(this.placeOf(capacity));
    const buckets = new Uint32List(capacity * 2);
    const old = this.entries;
    const shift = this.entryShift;
    const end = this.placeOf(this.used);
    let count = 0;
    for (let from = FIRST_ENTRY; from < end; from += 1 << shift) {
      const key = old[from];
      if (key === hole) continue;
      const to = FIRST_ENTRY + (count << shift);
      entries[to] = key;
      if (shift !== 0) entries[to + 1] = old[from + 1];
      placeEntry(buckets, hashOfKey(key), count++);
    }
    this.replaceEntries(entries, buckets, count);
  }

  private replaceEntries(entries: ValueList, buckets: Uint32List, count: int): void {
    if (this.entries !== NO_ENTRIES) this.entries[SUCCESSOR] = entries;
    this.entries = entries;
    this.buckets = buckets;
    this.size = count;
    this.used = count;
    this.leadingHoles = 0;
  }
}

/** @inline */
function placeEntry(buckets: Uint32List, hash: int, entry: int): void {
  const mask = buckets.length - 1;
  let bucket = hash & mask;
  while (buckets[bucket] !== EMPTY && buckets[bucket] !== DELETED) bucket = (bucket + 1) & mask;
  buckets[bucket] = (hash & ~mask) | (entry + 1);
}

/** Gives equal numbers equal words, unless they are cells. @inline */
function canonicalKey(key: Value): Value {
  return likely(!isTaggedDouble(key)) ? key : canonicalDouble(key);
}

/** @noinline */
function canonicalDouble(key: Value): Value {
  const number = taggedDoubleOf(key);
  return number !== number ? boxDouble(NOT_A_NUMBER) : boxNumber(number + 0.0);
}

/** Thirty-one bits. @inline */
function hashOfKey(key: Value): int {
  if (!isCell(key)) return hashOfBits(bitsOf(key));
  if (isString(key)) return stringHash(key);
  const extra = key instanceof JSObject ? key.extra : 0;
  return likely(isInteger(extra) && extra !== 0) ? integerOf(extra) : hashOfCell(key);
}

/** @inline */
function hashOfBits(bits: int): int {
  return mixHash(randomSeed(), bits) >>> 33;
}

/** @noinline @neverDrops */
function hashOfCell(key: Value): int {
  if (key instanceof JSObject) return key.identityHash();
  if (key instanceof JSSymbol) return key.identityHash();
  if (key instanceof Numeric) return key.hash() & 0x7fffffff;
  return hashOfBits(doubleToBits(reinterpret<HeapNumber>(key).value));
}

/** @noinline */
function areEqualCells(known: Value, key: Value): boolean {
  return isString(key) ? isString(known) && stringsEqual(known, key) : sameValueZero(known, key);
}
