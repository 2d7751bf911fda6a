/**
 * The remembered set: where old cells name young ones. Every such slot is listed, or lies in the
 * *dirty* start of a large cell, so a slot that already names a young cell need not be listed
 * again.
 */
import { type int, unlikely } from "../../system.ts";
import { KILOBYTE } from "../memory.ts";
import { isBatch } from "../settings.ts";
import { readWord, WORD, WordStack, writeWord } from "../words.ts";
import { isYoung, youngSize } from "./nursery.ts";
import { Page, pageOf } from "./pages.ts";
import { discardStack } from "./spares.ts";

/** In bytes of the list: more would make the next minor collection long. */
const MOST_REMEMBERED = 128 * KILOBYTE;
/** A listed slot costs as much as scanning 2 to the power of this many. */
const SCANNING_SHIFT = 4;

export const rememberedSlots = new WordStack();
export const dirtyBlocks = new WordStack();
let dirtyBytes: int = 0;

/** @inline */
export function listSlot(slot: int): void {
  if (unlikely(rememberedSlots.top === rememberedSlots.end)) makeRoom();
  rememberedSlots.push(slot);
}

/** After slots of an old cell were written with no barrier. */
export function rememberRange(start: int, end: int): void {
  for (let slot = start; slot < end; slot += WORD) if (isYoung(readWord(slot))) listSlot(slot);
}

/** @noinline */
export function makeDirty(largeCell: int, size: int): void {
  const place = pageOf(largeCell) + Page.DirtyBytes;
  const known = readWord(place);
  if (known >= size) return;
  if (known === 0) dirtyBlocks.add(pageOf(largeCell));
  dirtyBytes += size - known;
  writeWord(place, size);
}

export function isRememberedSetFull(): boolean {
  return (
    rememberedSlots.size + (dirtyBytes >> SCANNING_SHIFT) > MOST_REMEMBERED << (isBatch ? 3 : 0)
  );
}

export function forgetRemembered(): void {
  discardStack(rememberedSlots);
  dirtyBytes = 0;
}

/**
 * Drops the slots that are listed twice or no longer name a young cell, so that a loop which only
 * moves references about needs no more memory. A slot that has been seen loses its tag for a while.
 * @cold
 */
function makeRoom(): void {
  const list = rememberedSlots;
  const end = list.top;
  if (end - list.start < youngSize >> 1) {
    list.grow(WORD);
    return;
  }
  list.top = list.start;
  for (let at = list.start; at < end; at += WORD) {
    const slot = readWord(at);
    if (!isYoung(readWord(slot))) continue;
    writeWord(slot, readWord(slot) - 1);
    list.add(slot);
  }
  for (let at = list.start; at < list.top; at += WORD) {
    writeWord(readWord(at), readWord(readWord(at)) + 1);
  }
  if (list.end - list.top <= list.top - list.start) list.grow(WORD);
}
