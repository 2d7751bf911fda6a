/** Working on all the code units in a 64-bit word at once. */
import type { int } from "../../system.ts";

/** A one in each lane of 8 bits, and of 16. */
export const EACH_BYTE = (0x01010101 << 32) | 0x01010101;
export const EACH_PAIR = (0x00010001 << 32) | 0x00010001;
export const TOP_OF_EACH_BYTE = EACH_BYTE << 7;

/** Sets the top bit of each byte that lies in a range. All the bytes must be ASCII. @inline */
export function bytesInRange(bytes: int, first: int, last: int): int {
  const fromFirst = bytes + EACH_BYTE * (0x80 - first);
  return fromFirst & ~(bytes + EACH_BYTE * (0x7f - last)) & TOP_OF_EACH_BYTE;
}

/** Sets the top bit of the first lane that is zero, and perhaps of later lanes. @inline */
export function firstZeroLane(word: int, isWide: boolean): int {
  const ones = isWide ? EACH_PAIR : EACH_BYTE;
  return (word - ones) & ~word & (ones << (isWide ? 15 : 7));
}
