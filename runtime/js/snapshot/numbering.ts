import { Cell } from "../../heap/cell.ts";
import { clearBytes } from "../../heap/memory.ts";
import { readWord, WORD, type WordStack } from "../../heap/words.ts";
import { type int, load, pointerTo, store, type uint32 } from "../../system.ts";

export const UNNUMBERED = -1;
const BUCKET_SIZE = 4;
const LEAST_BUCKETS = 1024;
const SCATTER = 0x1e3779b97f4a7d;

/** Numbers words in the order that it is given them, in memory outside the heap. */
export class Numbering extends Cell {
  /** `buckets` is for open addressing: each is zero, or a number plus one. */
  constructor(
    private readonly words: WordStack,
    private readonly buckets: WordStack,
  ) {
    super();
  }

  get count(): int {
    return this.words.size >> 3;
  }

  wordAt(number: int): int {
    return readWord(this.words.start + number * WORD);
  }

  find(word: int): int {
    return this.count === 0 ? UNNUMBERED : load<uint32>(pointerTo(this.bucketOf(word)), 0) - 1;
  }

  /** The word's number, which may be a new one. */
  numberOf(word: int): int {
    if (this.words.size >= this.buckets.size) this.grow();
    const bucket = pointerTo(this.bucketOf(word));
    if (load<uint32>(bucket, 0) === 0) {
      this.words.add(word);
      store<uint32>(bucket, 0, this.count);
    }
    return load<uint32>(bucket, 0) - 1;
  }

  reset(): void {
    this.words.reset();
    this.buckets.reset();
  }

  private bucketOf(word: int): int {
    const mask = this.buckets.size - BUCKET_SIZE;
    for (let offset = ((word * SCATTER) >>> 28) & mask; ; offset = (offset + BUCKET_SIZE) & mask) {
      const known = load<uint32>(pointerTo(this.buckets.start + offset), 0);
      if (known === 0 || this.wordAt(known - 1) === word) return this.buckets.start + offset;
    }
  }

  private grow(): void {
    const buckets = this.buckets;
    buckets.claim(buckets.isEmpty ? LEAST_BUCKETS * BUCKET_SIZE : buckets.size);
    clearBytes(buckets.start, buckets.size);
    for (let number = 0; number < this.count; number++) {
      store<uint32>(pointerTo(this.bucketOf(this.wordAt(number))), 0, number + 1);
    }
  }
}
