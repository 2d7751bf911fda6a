/**
 * Many sparse sets of positions in one hash table of 32-position words. Testing or adding a list
 * of ranges costs the size of that list, however large the set has grown.
 */

import { IntList } from "../../machine/int-list.ts";
import { filled, NO_INTS, NONE } from "../scratch.ts";
import type { Position } from "./flow-graph.ts";

/** The bits of `word` that lie within the range. */
export function bitsWithin(word: number, from: Position, to: Position): number {
  const base = word << 5;
  const low = from > base ? -1 << (from - base) : -1;
  return to - base < 32 ? low & ~(-1 << (to - base)) : low;
}

enum Field {
  Set,
  Word,
  Bits,
  Next,
  Size,
}

const FIRST_BUCKET_COUNT = 128;

export class PositionSets {
  private buckets = NO_INTS;
  private bucketMask = 0;
  private readonly entries = new IntList();

  constructor(private readonly ranges: IntList) {}

  clear(): void {
    this.entries.clear();
    this.rehash(FIRST_BUCKET_COUNT);
  }

  overlaps(set: number, rangeStart: number, rangeEnd: number): boolean {
    const ranges = this.ranges.items;
    for (let range = rangeStart; range < rangeEnd; range += 2) {
      const from = ranges[range];
      const to = ranges[range + 1];
      for (let word = from >> 5; word << 5 < to; word++) {
        const entry = this.find(set, word);
        if (entry === NONE) continue;
        if ((this.entries.items[entry + Field.Bits] & bitsWithin(word, from, to)) !== 0)
          return true;
      }
    }
    return false;
  }

  add(set: number, rangeStart: number, rangeEnd: number): void {
    const ranges = this.ranges.items;
    for (let range = rangeStart; range < rangeEnd; range += 2) {
      const from = ranges[range];
      const to = ranges[range + 1];
      for (let word = from >> 5; word << 5 < to; word++) {
        let entry = this.find(set, word);
        if (entry === NONE) entry = this.insert(set, word);
        this.entries.items[entry + Field.Bits] |= bitsWithin(word, from, to);
      }
    }
  }

  private bucket(set: number, word: number): number {
    return ((Math.imul(set, 0x9e3779b1) >> 8) + word) & this.bucketMask;
  }

  private find(set: number, word: number): number {
    const entries = this.entries.items;
    let entry = this.buckets[this.bucket(set, word)];
    while (entry !== NONE) {
      if (entries[entry + Field.Set] === set && entries[entry + Field.Word] === word) break;
      entry = entries[entry + Field.Next];
    }
    return entry;
  }

  private insert(set: number, word: number): number {
    if (this.entries.length > this.bucketMask * Field.Size) this.rehash((this.bucketMask + 1) * 4);
    const entry = this.entries.extend(Field.Size);
    const entries = this.entries.items;
    entries[entry + Field.Set] = set;
    entries[entry + Field.Word] = word;
    entries[entry + Field.Bits] = 0;
    this.link(entry);
    return entry;
  }

  private link(entry: number): void {
    const entries = this.entries.items;
    const bucket = this.bucket(entries[entry + Field.Set], entries[entry + Field.Word]);
    entries[entry + Field.Next] = this.buckets[bucket];
    this.buckets[bucket] = entry;
  }

  private rehash(bucketCount: number): void {
    this.buckets = filled(this.buckets, bucketCount, NONE);
    this.bucketMask = bucketCount - 1;
    for (let entry = 0; entry < this.entries.length; entry += Field.Size) this.link(entry);
  }
}
