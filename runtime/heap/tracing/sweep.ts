/**
 * Sweeping, a few pages at a time. It goes down the lists of blocks and pages, so it never meets
 * those that have been added since marking ended.
 */
import { addressOf, type int, popCount, quotient, staticBytes } from "../../system.ts";
import { clearBytes, PAGE_SIZE } from "../memory.ts";
import { readWord, WORD, writeWord } from "../words.ts";
import { BITMAP_SIZE, findMarked, largeBlocks, PAGE_CAPACITY, Page, pages } from "./pages.ts";
import { forgetRoom, offerRoom } from "./room.ts";
import { discardSpareBlocks, retireBlock, retirePage } from "./spares.ts";

/** In the units of cycle.ts. */
const PAGE_WORK = 2048;
const EIGHTHS = 8;
export const EIGHTH_OF_PAGE = PAGE_SIZE >> 3;

/**
 * The live bytes of the pages that are up to one eighth full, up to two, and so on; and a count.
 */
const census = staticBytes(2 * EIGHTHS * WORD);
/** The pages that have live cells, and those cells. */
export let sweptBytes: int = 0;
export let pagedLiveBytes: int = 0;
export let largeLiveBytes: int = 0;
/** Offsets in the lists, below which all is still to be swept. */
let blockCursor: int = 0;
let pageCursor: int = 0;

export function startSweep(): void {
  forgetRoom();
  // A whole cycle has not reused them.
  discardSpareBlocks(0);
  clearBytes(addressOf(census), 2 * EIGHTHS * WORD);
  sweptBytes = 0;
  pagedLiveBytes = 0;
  largeLiveBytes = 0;
  blockCursor = largeBlocks.size;
  pageCursor = pages.size;
}

/** Returns what is left of the budget, which is something only if the sweep is over. */
export function sweepSome(budget: int): int {
  let rest = budget;
  for (; rest > 0 && pageCursor + blockCursor > 0; rest -= PAGE_WORK) {
    if (pageCursor > 0) sweepPage();
    else sweepBlock();
  }
  return rest;
}

/** The live bytes in the pages of one eighth's fullness, counted from 0. */
export function liveBytesAt(eighth: int): int {
  return readWord(addressOf(census) + 2 * eighth * WORD);
}

export function pageCountAt(eighth: int): int {
  return readWord(addressOf(census) + (2 * eighth + 1) * WORD);
}

function sweepPage(): void {
  pageCursor -= WORD;
  const page = readWord(pages.start + pageCursor);
  let words = 0;
  for (let at = page + Page.Marks; at < page + Page.Marks + BITMAP_SIZE; at += WORD) {
    const marks = readWord(at);
    writeWord(at, 0);
    writeWord(at + BITMAP_SIZE, marks);
    words += marks === -1 ? 64 : popCount(marks);
  }
  const live = readWord(page + Page.LiveBytes) === 0 ? 0 : words * WORD;
  writeWord(page + Page.LiveBytes, live);
  writeWord(page + Page.SlotCount, 0);
  writeWord(page + Page.Waiters, 0);
  if (live === 0) {
    pages.remove(pageCursor);
    retirePage(page);
    return;
  }
  sweptBytes += PAGE_CAPACITY;
  pagedLiveBytes += live;
  const row = addressOf(census) + 2 * quotient(live - 1, EIGHTH_OF_PAGE) * WORD;
  writeWord(row, readWord(row) + live);
  writeWord(row + WORD, readWord(row + WORD) + 1);
  offerRoom(page, live);
}

/** A block with any mark counts whole. */
function sweepBlock(): void {
  blockCursor -= WORD;
  const block = readWord(largeBlocks.start + blockCursor);
  if (findMarked(block, block + PAGE_SIZE) === block + PAGE_SIZE) {
    largeBlocks.remove(blockCursor);
    retireBlock(block);
    return;
  }
  clearBytes(block + Page.Marks, BITMAP_SIZE);
  writeWord(block + Page.IsScanned, 0);
  largeLiveBytes += readWord(block + Page.BlockSize);
}
