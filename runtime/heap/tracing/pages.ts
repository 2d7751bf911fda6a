/**
 * The pages of the old generation. Each is aligned to its size, and starts with a header and two
 * bitmaps that have one bit for each word. Marking sets the bits of all of a live cell's words in
 * the first. Sweeping moves them to the second, where runs of zeros are the gaps to allocate in,
 * so it never touches a cell, and the gaps can still be used during the next marking.
 *
 * A large cell has a block to itself. The block starts as a page does, and only one bit is used.
 */
import { type int, likely, trailingZeros } from "../../system.ts";
import { KILOBYTE, PAGE_SIZE } from "../memory.ts";
import { readWord, WORD, WordStack, writeWord } from "../words.ts";

export const BITMAP_SIZE = PAGE_SIZE >> 6;

/** Offsets in a header. */
export enum Page {
  /**
   * As last swept; `PAGE_SIZE` if its cells are to stay where they are, and 0 if they have left.
   */
  LiveBytes = 0,
  /** The slots that name its cells, if those are to move; see compact.ts. */
  SlotCount = 8,
  LastSlot = 16,
  /** The ephemerons that wait for its cells; see weak.ts. */
  Waiters = 24,
  /** The rest are for a large cell. */
  BlockSize = 32,
  LargeCell = 40,
  /** How much of it the next minor collection will scan. */
  DirtyBytes = 48,
  /** Whether marking has taken its items in hand. */
  IsScanned = 56,
  Marks = 64,
}

export const FIRST_CELL = Page.Marks + 2 * BITMAP_SIZE;
export const PAGE_CAPACITY = PAGE_SIZE - FIRST_CELL;
export const LARGEST_PAGED_CELL = 120 * KILOBYTE;

export const pages = new WordStack();
export const largeBlocks = new WordStack();

/** @inline */
export function pageOf(address: int): int {
  return address & -PAGE_SIZE;
}

/** The bitmap's word for an address. @inline */
export function markWordOf(address: int): int {
  return pageOf(address) + Page.Marks + (((address & (PAGE_SIZE - 1)) >> 9) << 3);
}

/** @inline */
function markBitOf(address: int): int {
  return (address >> 3) & 63;
}

/** @inline */
export function isMarked(address: int): boolean {
  return ((readWord(markWordOf(address)) >> markBitOf(address)) & 1) !== 0;
}

/** Marks a cell's first word. Returns whether it had no mark. @inline */
export function markFirstWord(cell: int): boolean {
  const place = markWordOf(cell);
  const bit = 1 << markBitOf(cell);
  const marks = readWord(place);
  if ((marks & bit) !== 0) return false;
  writeWord(place, marks | bit);
  return true;
}

/** Marks all of a cell. @inline */
export function markWords(cell: int, size: int): void {
  const first = markBitOf(cell);
  const count = size >> 3;
  const place = markWordOf(cell);
  if (likely(first + count < 64)) writeWord(place, readWord(place) | (((1 << count) - 1) << first));
  else if (size <= LARGEST_PAGED_CELL) markAcrossWords(place, first, count);
}

/** @noinline */
function markAcrossWords(start: int, first: int, count: int): void {
  let place = start;
  let bits = -1 << first;
  for (let rest = first + count; rest > 0; rest -= 64) {
    if (rest < 64) bits &= (1 << rest) - 1;
    writeWord(place, readWord(place) | bits);
    place += WORD;
    bits = -1;
  }
}

/** The first address from `from` on that is marked, or else `end`, the page's. @inline */
export function findMarked(from: int, end: int): int {
  return findBit(from, end, 0, 0);
}

/** The same for the words that the last sweep found in use, or else for the others. @inline */
export function findSwept(from: int, end: int, wantsUsed: boolean): int {
  return findBit(from, end, BITMAP_SIZE, wantsUsed ? 0 : -1);
}

/** @noinline */
function findBit(from: int, end: int, bitmap: int, flip: int): int {
  for (let address = from; address < end; address = (address | 511) + 1) {
    const bits = (readWord(markWordOf(address) + bitmap) ^ flip) >>> markBitOf(address);
    if (bits !== 0) return address + trailingZeros(bits) * WORD;
  }
  return end;
}

/** The bytes of all the pages in a list. @inline */
export function bytesOfPages(list: WordStack): int {
  return list.size * (PAGE_SIZE >> 3);
}
