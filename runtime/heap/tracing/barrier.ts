/**
 * The write barrier. Compiled code comes here before it stores a word that lies in the *watched*
 * range into a slot outside the nursery. The range is the nursery, and during marking the whole
 * heap, so that marking needs no test of its own: every old cell that is stored then turns grey.
 */
import {
  addressOf,
  type int,
  likely,
  linkedWith,
  max,
  min,
  type Pointer,
  unlikely,
} from "../../system.ts";
import { acquireBlock } from "../memory.ts";
import { readWord, WORD } from "../words.ts";
import { allocateSlowly } from "./collect.ts";
import { isMarking, isOld, traceWord } from "./mark.ts";
import { closeNursery, isYoung, youngSize, youngStart } from "./nursery.ts";
import { listSlot } from "./remembered.ts";

/** A program that stores this often while it allocates little is made to take a step of marking. */
const MOST_TRACED_STORES = 4096;

export let watchedStart: int = 0;
export let watchedSize: int = 0;
/** Every cell on the heap lies between these. */
let heapStart: int = -1 >>> 1;
let heapEnd: int = 0;
let tracedStores: int = 0;

/** @noinline @collector */
export function noteStore(slot: Pointer, word: int): void {
  if (likely(isYoung(word))) {
    if (!isYoung(readWord(addressOf(slot)))) listSlot(addressOf(slot));
  } else if (isMarking) {
    linkedWith(allocateSlowly, traceStore)(addressOf(slot), word);
  }
}

/** During marking, after slots of a cell that it has reached were written with no barrier. */
export function traceRange(start: int, end: int): void {
  for (let slot = start; slot < end; slot += WORD) traceStore(slot, readWord(slot));
}

/** @noinline */
function traceStore(slot: int, word: int): void {
  if (isOld(word)) traceWord(slot, word);
  if (unlikely(++tracedStores === MOST_TRACED_STORES)) closeNursery();
}

/** Whether the barrier has been busy since this last said so. */
export function isBarrierBusy(): boolean {
  if (tracedStores < MOST_TRACED_STORES) return false;
  tracedStores = 0;
  return true;
}

/** Memory that is to hold cells. @noinline */
export function acquireCellBlock(size: int): int {
  const block = acquireBlock(size);
  heapStart = min(heapStart, block);
  heapEnd = max(heapEnd, block + size);
  updateWatchedRange();
  return block;
}

/** @noinline */
export function updateWatchedRange(): void {
  watchedStart = isMarking ? heapStart : youngStart;
  watchedSize = isMarking ? heapEnd - heapStart : youngSize;
}
