/** Hashes for things that are equal only to themselves. Cells move, so addresses will not do. */
import type { int } from "../../system.ts";

let identityCount: int = 0;

/** Thirty-one well-spread bits, never zero. */
export function nextIdentityHash(): int {
  return ((++identityCount * 0x9e3779b1) & 0x3fffffff) | 0x40000000;
}
