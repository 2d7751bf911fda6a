/** Map and Set: counting words, an index of them, and a cache that forgets the oldest. */
import { Random } from "../../examples/random.ts";
import { makeWords } from "./words.ts";

class RecentCache<Key, Item> {
  private readonly items = new Map<Key, Item>();

  constructor(private readonly capacity: number) {}

  fetch(key: Key, make: (key: Key) => Item): Item {
    const item = this.items.get(key) ?? make(key);
    this.items.delete(key);
    this.items.set(key, item);
    if (this.items.size > this.capacity) this.items.delete(this.items.keys().next().value as Key);
    return item;
  }
}

const random = new Random(9);
const words = makeWords(random, 300_000, 40_000);
let checksum = 0;
for (let round = 0; round < 20; round++) {
  const counts = new Map<string, number>();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  for (const [word, count] of counts) checksum = (checksum + word.length * count) % 1_000_003;
}

for (let round = 0; round < 8; round++) {
  const pages = new Map<string, Set<number>>();
  words.forEach((word, index) => {
    const known = pages.get(word);
    if (known === undefined) pages.set(word, new Set([index >> 8]));
    else known.add(index >> 8);
  });
  for (const set of pages.values()) checksum += set.size;
}

const cache = new RecentCache<number, number>(200);
let misses = 0;
for (let count = 0; count < 4_000_000; count++) {
  checksum ^= cache.fetch(random.below(random.below(1000)), (key) => key * ++misses);
}
console.log(checksum, misses);
