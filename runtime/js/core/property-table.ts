/**
 * The keys and attributes of properties, in the order they were added. A property's position is
 * also the number of the slot that holds its value. A chain of shapes shares one table, each shape
 * seeing the first so many entries. A long table gets a hash index when it is first searched.
 */
import { Sequence, Uint32List } from "../../heap/cell.ts";
import { boxInteger, integerOf, isInteger } from "../../heap/values.ts";
import { hole, type int, reinterpret, type uint32, type Value } from "../../system.ts";
import { type Key, keyHash } from "./key.ts";

export const NOT_FOUND = -1;
const LONGEST_UNINDEXED = 12;

/** Its items are pairs: a key, or the hole for a deleted property, and attributes. */
export class PropertyTable extends Sequence {
  [index: int]: Value;
  used: uint32 = 0;
  /** Open addressing; each bucket is zero, or a position plus one. */
  buckets: Uint32List | undefined = undefined;

  /** @inline */
  keyAt(position: int): Key {
    return reinterpret<Key>(this[position * 2]);
  }

  /** @inline */
  isDeleted(position: int): boolean {
    return this[position * 2] === hole;
  }

  /** @inline */
  attributesAt(position: int): int {
    return integerOf(this[position * 2 + 1]);
  }

  /** @inline */
  setAttributes(position: int, attributes: int): void {
    this[position * 2 + 1] = boxInteger(attributes);
  }

  /** The key's position among the first `count`, or `NOT_FOUND`. */
  find(key: Key, count: int): int {
    if (count <= LONGEST_UNINDEXED) {
      for (let position = 0; position < count; position++) {
        if (this.keyAt(position) === key) return position;
      }
      return NOT_FOUND;
    }
    // Indexes are often added in order.
    if (isInteger(key) && integerOf(key) < count && this.keyAt(integerOf(key)) === key)
      return integerOf(key);
    const buckets = this.buckets ?? this.buildIndex();
    const mask = buckets.length - 1;
    for (let bucket = keyHash(key) & mask; buckets[bucket] !== 0; bucket = (bucket + 1) & mask) {
      const position = buckets[bucket] - 1;
      if (this.keyAt(position) === key) return position < count ? position : NOT_FOUND;
    }
    return NOT_FOUND;
  }

  /** A table of the first `count` entries and then a new one: this table, if it can be extended. */
  extended(count: int, key: Key, attributes: int): PropertyTable {
    const canExtend = count === this.used && count * 2 < this.length;
    const table = canExtend ? this : this.copy(count, count * 2 + 4);
    table[count * 2] = key;
    table.setAttributes(count, attributes);
    table.used = count + 1;
    const buckets = table.buckets;
    if (buckets !== undefined) table.index(buckets, count);
    return table;
  }

  copy(count: int, capacity: int): PropertyTable {
    const table = new PropertyTable(capacity * 2);
    for (let index = 0; index < count * 2; index++) table[index] = this[index];
    table.used = count;
    return table;
  }

  /** @neverDrops */
  private buildIndex(): Uint32List {
    let size = 32;
    while (size < this.length) size *= 2;
    const buckets = new Uint32List(size);
    for (let position = 0; position < this.used; position++) {
      if (!this.isDeleted(position)) this.index(buckets, position);
    }
    this.buckets = buckets;
    return buckets;
  }

  private index(buckets: Uint32List, position: int): void {
    const mask = buckets.length - 1;
    let bucket = keyHash(this.keyAt(position)) & mask;
    while (buckets[bucket] !== 0) bucket = (bucket + 1) & mask;
    buckets[bucket] = position + 1;
  }
}

export const NO_PROPERTIES = new PropertyTable(0);
