/**
 * Where pages and blocks come from and go to. Those that die are kept for the next cycle, since the
 * system is slow to supply memory. It is slow to take it too, so the rest goes back in pieces.
 */
import { type int, isWasm, max, min } from "../../system.ts";
import { readWorkClock } from "../clock.ts";
import {
  alignUp,
  BLOCK_UNIT,
  clearBytes,
  HUGE_PAGE_SIZE,
  PAGE_SIZE,
  releaseBlock,
} from "../memory.ts";
import { isBatch } from "../settings.ts";
import { LARGEST_IDLE_STACK, readWord, WORD, WordStack, writeWord } from "../words.ts";
import { acquireCellBlock } from "./barrier.ts";
import { bytesOfPages, FIRST_CELL, largeBlocks, Page, pages } from "./pages.ts";

const SPARE_BLOCKS_TO_TRY = 16;
/** Returning a byte takes an eighth of a unit of work. */
export const RETURNING_SHIFT = 3;

/** The nanoseconds that the system has taken to supply huge pages. */
export let faultTime: int = 0;

const sparePages = new WordStack();
const spareBlocks = new WordStack();
let spareBlockBytes: int = 0;
/** How many bytes of the spare pages are to go back, and pairs of a start and a size that are. */
let surplusBytes: int = 0;
const leavingBlocks = new WordStack();

/** A page with no cells and no marks. */
export function addPage(): int {
  if (sparePages.isEmpty) {
    const isSmall = isWasm || (!isBatch && bytesOfPages(pages) < HUGE_PAGE_SIZE);
    const size = isSmall ? PAGE_SIZE : HUGE_PAGE_SIZE;
    const block = acquireCellBlock(size);
    if (size === HUGE_PAGE_SIZE) touch(block);
    for (let at = size - PAGE_SIZE; at >= 0; at -= PAGE_SIZE) sparePages.add(block + at);
  }
  const page = sparePages.pop();
  surplusBytes = max(surplusBytes - PAGE_SIZE, 0);
  pages.add(page);
  writeWord(page + Page.LiveBytes, PAGE_SIZE);
  return page;
}

/** In a virtual machine, the fault can take milliseconds. */
function touch(hugePage: int): void {
  const start = readWorkClock();
  writeWord(hugePage, 0);
  faultTime += readWorkClock() - start;
}

/** Cleared room for a large cell. */
export function addLargeCell(cellSize: int): int {
  const size = alignUp(FIRST_CELL + cellSize, BLOCK_UNIT);
  let block = takeSpareBlock(size);
  if (block !== 0) {
    clearBytes(block + FIRST_CELL, cellSize);
  } else {
    discardSpareBlocks(max(spareBlockBytes - size, 0));
    returnSome(size >> RETURNING_SHIFT);
    block = acquireCellBlock(size);
    writeWord(block + Page.BlockSize, size);
    writeWord(block + Page.LiveBytes, PAGE_SIZE);
  }
  largeBlocks.add(block);
  writeWord(block + Page.LargeCell, block + FIRST_CELL);
  return block + FIRST_CELL;
}

function takeSpareBlock(size: int): int {
  const first = max(spareBlocks.size - SPARE_BLOCKS_TO_TRY * WORD, 0);
  for (let offset = first; offset < spareBlocks.size; offset += WORD) {
    const block = readWord(spareBlocks.start + offset);
    const spareSize = readWord(block + Page.BlockSize);
    if (spareSize < size || spareSize > size + (size >> 1)) continue;
    spareBlocks.remove(offset);
    spareBlockBytes -= spareSize;
    return block;
  }
  return 0;
}

export function retirePage(page: int): void {
  sparePages.add(page);
}

export function retireBlock(block: int): void {
  spareBlocks.add(block);
  spareBlockBytes += readWord(block + Page.BlockSize);
}

/** Keeps no more spare memory of each kind than this. */
export function trimSpares(keptBytes: int): void {
  surplusBytes = max(bytesOfPages(sparePages) - keptBytes, 0);
  discardSpareBlocks(keptBytes);
}

/** @noinline */
export function discardSpareBlocks(keptBytes: int): void {
  while (spareBlockBytes > keptBytes) {
    const block = spareBlocks.pop();
    spareBlockBytes -= readWord(block + Page.BlockSize);
    leavingBlocks.addPair(block, readWord(block + Page.BlockSize));
  }
}

/** As the stack's own `reset`, with no long wait. @noinline */
export function discardStack(stack: WordStack): void {
  if (stack.end - stack.start > LARGEST_IDLE_STACK) {
    leavingBlocks.addPair(stack.start, stack.end - stack.start);
    stack.start = 0;
    stack.end = 0;
  }
  stack.top = stack.start;
}

export function spareBytes(): int {
  return bytesOfPages(sparePages) + spareBlockBytes;
}

export function hasMemoryToReturn(): boolean {
  return surplusBytes > 0 || !leavingBlocks.isEmpty;
}

/** Returns what is left of the budget. @noinline */
export function returnSome(budget: int): int {
  let rest = budget;
  while (rest > 0 && hasMemoryToReturn()) {
    if (leavingBlocks.isEmpty) {
      surplusBytes -= PAGE_SIZE;
      leavingBlocks.addPair(sparePages.pop(), PAGE_SIZE);
    }
    const size = leavingBlocks.pop();
    const start = leavingBlocks.pop();
    const piece = isWasm ? size : min(size, HUGE_PAGE_SIZE);
    releaseBlock(start, piece);
    if (piece < size) leavingBlocks.addPair(start + piece, size - piece);
    rest -= min(piece, HUGE_PAGE_SIZE) >> RETURNING_SHIFT;
  }
  return rest;
}
