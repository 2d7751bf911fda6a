/**
 * The young generation: one block, where compiled code makes cells by moving `allocationTop` up to
 * `allocationLimit`. The limit follows a short way ahead, over memory that has just been cleared
 * and so is in the cache. While the nursery is empty, the two can span old room instead.
 */
import { memset } from "../../js/core/libc.ts";
import { type int, leadingZeros, max, min, pointerTo, unsignedLess } from "../../system.ts";
import { clearBytes, KILOBYTE, releaseBlock } from "../memory.ts";
import { namesCell } from "../words.ts";
import { acquireCellBlock, updateWatchedRange } from "./barrier.ts";

export const CLEARED_AHEAD = 16 * KILOBYTE;
/** As a header, it names a layout that is not there. */
const POISON = 0xdd;

export let allocationTop: int = 0;
export let allocationLimit: int = 0;
export let youngStart: int = 0;
export let youngSize: int = 0;
/** How much of the block is used before a collection. */
export let youngCapacity: int = 0;
/** Where the cells made since the last collection start. */
let firstYoungCell: int = 0;
/** All from `allocationTop` up to here is zero. */
let clearedEnd: int = 0;

/** @inline */
export function isInNursery(address: int): boolean {
  return unsignedLess(address - youngStart, youngSize);
}

/** @inline */
export function isYoung(word: int): boolean {
  return isInNursery(word) && namesCell(word);
}

export function usedYoungBytes(): int {
  return unsignedLess(allocationTop - youngStart, youngSize + 1)
    ? allocationTop - firstYoungCell
    : 0;
}

export function hasYoungRoom(size: int): boolean {
  return allocationTop + size <= youngStart + youngCapacity;
}

/** Unless it `looksAhead`, the next allocation comes to the collector too. */
export function takeYoungRoom(size: int, looksAhead: boolean): int {
  const start = allocationTop;
  allocationTop += size;
  const ahead = looksAhead ? CLEARED_AHEAD : 0;
  allocationLimit = min(allocationTop + ahead, youngStart + youngCapacity);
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

/** Starts again with no cells. The block only grows, unless it is to be `isTight`. @noinline */
export function emptyNursery(capacity: int, isTight: boolean): void {
  clearedEnd = youngStart;
  youngCapacity = capacity;
  const size = 1 << (64 - leadingZeros(capacity - 1));
  if (size > youngSize || (isTight && size < youngSize)) {
    if (youngSize !== 0) releaseBlock(youngStart, youngSize);
    youngStart = acquireCellBlock(size);
    youngSize = size;
    clearedEnd = youngStart + size;
    updateWatchedRange();
  }
  firstYoungCell = youngStart;
  allocationTop = youngStart;
  closeNursery();
}

/** Spoils the cells that were there and goes on after them, so that a stale reference shows. */
export function poisonNursery(): void {
  memset(pointerTo(firstYoungCell), POISON, usedYoungBytes());
  firstYoungCell = allocationTop;
  if (!hasYoungRoom(youngSize >> 1)) emptyNursery(youngSize, false);
}
