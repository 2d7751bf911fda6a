/**
 * The pages of the old generation. Each is aligned to its size and starts with a header and a bitmap
 * that has one bit for each word. Marking sets the bits of all of a live cell's words, so the gaps
 * between live cells are runs of zeros, and sweeping never touches a cell.
 *
 * A large cell has a block to itself. The block starts as a page does, and only one bit is used.
 */
import { type int, isWasm, likely, min, popCount, trailingZeros } from "../../system.ts";
import {
  acquireBlock,
  alignUp,
  BLOCK_UNIT,
  clearBytes,
  HUGE_PAGE_SIZE,
  KILOBYTE,
  PAGE_SIZE,
  releaseBlock,
} from "../memory.ts";
import { readWord, WORD, WordStack, writeWord } from "../words.ts";

/** Offsets in a header. */
export enum Page {
  LiveBytes = 0,
  BlockSize = 8,
  /** For a large cell: whether the next minor collection will scan all of it, and its address. */
  IsDirty = 16,
  LargeCell = 24,
  Bitmap = 64,
}

const BITMAP_SIZE = PAGE_SIZE >> 6;
export const FIRST_CELL = Page.Bitmap + BITMAP_SIZE;
export const PAGE_CAPACITY = PAGE_SIZE - FIRST_CELL;
export const LARGEST_PAGED_CELL = 120 * KILOBYTE;

export const pages = new WordStack();
export const largeBlocks = new WordStack();
/** Freed, and kept for the next cycle, since the system is slow to supply memory. */
const sparePages = new WordStack();
const spareBlocks = new WordStack();

/** @inline */
export function pageOf(address: int): int {
  return address & -PAGE_SIZE;
}

/** The bitmap's word for an address. @inline */
export function markWordOf(address: int): int {
  return pageOf(address) + Page.Bitmap + (((address & (PAGE_SIZE - 1)) >> 9) << 3);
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

/** The first address from `from` on whose mark is as wanted, or else `end`, the page's. */
export function findMark(from: int, end: int, wantsMarked: boolean): int {
  const flip = wantsMarked ? 0 : -1;
  for (let address = from; address < end; address = (address | 511) + 1) {
    const bits = (readWord(markWordOf(address)) ^ flip) >>> markBitOf(address);
    if (bits !== 0) return address + trailingZeros(bits) * WORD;
  }
  return end;
}

export function clearMarks(list: WordStack): void {
  for (let at = list.start; at < list.top; at += WORD) {
    clearBytes(readWord(at) + Page.Bitmap, BITMAP_SIZE);
  }
}

/** Sets each page's `LiveBytes` from its marks, and returns their sum. */
export function countLivePages(): int {
  let total = 0;
  for (let at = pages.start; at < pages.top; at += WORD) {
    const page = readWord(at);
    let words = 0;
    for (let offset = Page.Bitmap; offset < FIRST_CELL; offset += WORD) {
      const marks = readWord(page + offset);
      words += marks === -1 ? 64 : popCount(marks);
    }
    writeWord(page + Page.LiveBytes, words * WORD);
    total += words * WORD;
  }
  return total;
}

/** As `countLivePages`. A block with any mark counts whole. */
export function countLiveBlocks(): int {
  let total = 0;
  for (let at = largeBlocks.start; at < largeBlocks.top; at += WORD) {
    const block = readWord(at);
    const end = block + PAGE_SIZE;
    const live = findMark(block, end, true) < end ? readWord(block + Page.BlockSize) : 0;
    writeWord(block + Page.LiveBytes, live);
    total += live;
  }
  return total;
}

/** The bytes of all the pages in use. */
export function pagedBytes(): int {
  return ((pages.top - pages.start) >> 3) * PAGE_SIZE;
}

/** A page with no cells and no marks. */
export function addPage(): int {
  if (sparePages.isEmpty) {
    const size = isWasm || pagedBytes() < HUGE_PAGE_SIZE ? PAGE_SIZE : HUGE_PAGE_SIZE;
    const block = acquireBlock(size);
    for (let page = block + size - PAGE_SIZE; page >= block; page -= PAGE_SIZE)
      sparePages.push(page);
  }
  const page = sparePages.pop();
  pages.push(page);
  return page;
}

/** Takes the pages that have nothing live out of use. */
export function retireEmptyPages(): void {
  retireEmpty(pages, sparePages);
}

/** Blocks that a whole cycle has not reused go back to the system. */
export function retireDeadBlocks(): void {
  releaseSpareBlocks(-1 >>> 1);
  retireEmpty(largeBlocks, spareBlocks);
}

function retireEmpty(list: WordStack, spares: WordStack): void {
  const end = list.top;
  list.top = list.start;
  for (let at = list.start; at < end; at += WORD) {
    const page = readWord(at);
    if (readWord(page + Page.LiveBytes) === 0) spares.push(page);
    else list.push(page);
  }
}

/** Keeps no more spare memory of each kind than this. */
export function trimSpares(bytes: int): void {
  while (((sparePages.top - sparePages.start) >> 3) * PAGE_SIZE > bytes) {
    releaseBlock(sparePages.pop(), PAGE_SIZE);
  }
  let excess = -bytes;
  for (let at = spareBlocks.start; at < spareBlocks.top; at += WORD) {
    excess += readWord(readWord(at) + Page.BlockSize);
  }
  releaseSpareBlocks(excess);
}

function releaseSpareBlocks(bytes: int): void {
  for (let rest = bytes; rest > 0 && !spareBlocks.isEmpty; ) {
    const block = spareBlocks.pop();
    const size = readWord(block + Page.BlockSize);
    releaseBlock(block, size);
    rest -= size;
  }
}

const SPARE_BLOCKS_TO_TRY = 16;

/** Cleared room for a large cell. */
export function addLargeCell(cellSize: int): int {
  const size = alignUp(FIRST_CELL + cellSize, BLOCK_UNIT);
  const tried = min(spareBlocks.top - spareBlocks.start, SPARE_BLOCKS_TO_TRY * WORD);
  let block = 0;
  for (let at = spareBlocks.top - tried; at < spareBlocks.top && block === 0; at += WORD) {
    const spareSize = readWord(readWord(at) + Page.BlockSize);
    if (spareSize < size || spareSize > size + (size >> 1)) continue;
    block = readWord(at);
    writeWord(at, spareBlocks.pop());
    clearBytes(block + FIRST_CELL, cellSize);
  }
  if (block === 0) {
    releaseSpareBlocks(size);
    block = acquireBlock(size);
    writeWord(block + Page.BlockSize, size);
  }
  largeBlocks.push(block);
  writeWord(block + Page.LargeCell, block + FIRST_CELL);
  return block + FIRST_CELL;
}
