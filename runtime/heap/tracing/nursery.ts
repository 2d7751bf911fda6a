/**
 * The young generation: one block, where compiled code makes cells by moving `allocationTop` up to
 * `allocationLimit`. The limit follows a short way ahead, over memory that has just been cleared
 * and so is in the cache. While the nursery is empty, the two can span old room instead.
 */
import { memset } from "../../js/core/libc.ts";
import { type int, max, min, pointerTo, unsignedLess } from "../../system.ts";
import { acquireBlock, clearBytes, KILOBYTE, releaseBlock } from "../memory.ts";
import { namesCell } from "../words.ts";

export const CLEARED_AHEAD = 16 * KILOBYTE;
/** As a header, it names a layout that is not there. */
const POISON = 0xdd;

export let allocationTop: int = 0;
export let allocationLimit: int = 0;
export let youngStart: int = 0;
export let youngSize: int = 0;
/** Where the cells made since the last collection start. */
let firstYoungCell: int = 0;
/** All from `allocationTop` up to here is zero. */
let clearedEnd: int = 0;

/** @inline */
export function isYoung(word: int): boolean {
  return unsignedLess(word - youngStart, youngSize) && namesCell(word);
}

export function usedYoungBytes(): int {
  return unsignedLess(allocationTop - youngStart, youngSize + 1)
    ? allocationTop - firstYoungCell
    : 0;
}

export function hasYoungRoom(size: int): boolean {
  return allocationTop + size <= youngStart + youngSize;
}

/** Unless it `looksAhead`, the next allocation comes to the collector too. */
export function takeYoungRoom(size: int, looksAhead: boolean): int {
  const start = allocationTop;
  allocationTop += size;
  allocationLimit = min(allocationTop + (looksAhead ? CLEARED_AHEAD : 0), youngStart + youngSize);
  if (allocationLimit > clearedEnd) clearBytes(clearedEnd, allocationLimit - clearedEnd);
  clearedEnd = max(clearedEnd, allocationLimit);
  return start;
}

/** Has new cells made in this room, until `emptyNursery`. The first takes `size` bytes. */
export function lendOldRoom(start: int, size: int, end: int): void {
  clearBytes(start, end - start);
  allocationTop = start + size;
  allocationLimit = end;
}

/** Sends the next allocation to the collector. */
export function closeNursery(): void {
  allocationLimit = 0;
}

/** Starts again with no cells. */
export function emptyNursery(size: int): void {
  clearedEnd = youngStart;
  if (size !== youngSize) {
    if (youngSize !== 0) releaseBlock(youngStart, youngSize);
    youngStart = acquireBlock(size);
    youngSize = size;
    clearedEnd = youngStart + size;
  }
  firstYoungCell = youngStart;
  allocationTop = youngStart;
  closeNursery();
}

/** Spoils the cells that were there and goes on after them, so that a stale reference shows. */
export function poisonNursery(): void {
  memset(pointerTo(firstYoungCell), POISON, usedYoungBytes());
  firstYoungCell = allocationTop;
  if (!hasYoungRoom(youngSize >> 1)) emptyNursery(youngSize);
}
