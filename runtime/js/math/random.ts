/** `Math.random`: Vigna's xorshift128+, seeded by the system apart from the seed of the hashes. */
import {
  type double,
  type int,
  type int32,
  load,
  type Pointer,
  stackBytes,
  unlikely,
  type word,
} from "../../system.ts";

declare function getentropy(buffer: Pointer, size: word): int32;

let older: int = 0;
let newer: int = 0;

/** @cold */
function seedGenerator(): void {
  const bytes = stackBytes(16);
  getentropy(bytes, 16);
  older = load<int>(bytes, 0);
  newer = load<int>(bytes, 8) | 1;
}

/** @inline */
export function randomFraction(): double {
  if (unlikely(newer === 0)) seedGenerator();
  const mixed = older ^ (older << 23);
  older = newer;
  newer = mixed ^ older ^ (mixed >>> 17) ^ (older >>> 26);
  return ((newer + older) >>> 11) * (1 / 9007199254740992.0);
}
