/** Hashes for things that are equal only to themselves. Cells move, so addresses will not do. */
import type { int } from "../../system.ts";

const GOLDEN_RATIO = (0x9e3779b9 << 32) | 0x7f4a7c15;

let identityCount: int = 0;

/** Thirty-one well-spread bits, never zero. */
export function nextIdentityHash(): int {
  return ((++identityCount * GOLDEN_RATIO) >>> 34) | 0x40000000;
}
