/** The seed of every hash table, so that no one can prepare keys that collide. */
import {
  type int,
  type int32,
  likely,
  load,
  type Pointer,
  stackBytes,
  store,
  type word,
} from "../../system.ts";

declare function getentropy(bytes: Pointer, size: word): int32;

export let hashSeed: int = 0;

/** Different in each process, and never zero. @inline */
export function randomSeed(): int {
  return likely(hashSeed !== 0) ? hashSeed : drawSeed();
}

/** @cold @noinline */
export function drawSeed(): int {
  const bytes = stackBytes(8);
  store<int>(bytes, 0, 0);
  getentropy(bytes, 8);
  hashSeed = load<int>(bytes, 0) | 1;
  return hashSeed;
}
