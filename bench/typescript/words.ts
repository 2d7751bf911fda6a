/** Text for the benchmarks that need some: made-up words, the common ones far more often. */
import type { Random } from "../../examples/random.ts";

const SYLLABLES = "ka to mi ra su ne lo vi dan por est ul qua ber sti om".split(" ");

export function makeWords(random: Random, count: number, vocabularySize: number): string[] {
  const vocabulary = Array.from({ length: vocabularySize }, () =>
    Array.from({ length: 1 + random.below(4) }, () => random.pick(SYLLABLES)).join(""),
  );
  return Array.from(
    { length: count },
    () => vocabulary[Math.floor(random.next() * random.next() * vocabularySize)],
  );
}
