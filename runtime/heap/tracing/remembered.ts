/**
 * The remembered set: where old cells name young ones. Every such slot is listed, or lies in a
 * large cell that is *dirty*, so a slot that already names a young cell need not be listed again.
 */
import { addressOf, type int, type Pointer, unlikely } from "../../system.ts";
import { readWord, WORD, WordStack, writeWord } from "../words.ts";
import { isYoung, youngSize } from "./nursery.ts";
import { Page, pageOf } from "./pages.ts";

export const rememberedSlots = new WordStack();
export const dirtyBlocks = new WordStack();

/** The write barrier calls it just before a store. @noinline @collector */
export function rememberSlot(slot: Pointer): void {
  if (isYoung(readWord(addressOf(slot)))) return;
  if (unlikely(rememberedSlots.top === rememberedSlots.end)) makeRoom();
  rememberedSlots.push(addressOf(slot));
}

/** After slots of an old cell were written with no barrier. */
export function rememberRange(start: int, end: int): void {
  for (let slot = start; slot < end; slot += WORD) {
    if (!isYoung(readWord(slot))) continue;
    if (unlikely(rememberedSlots.top === rememberedSlots.end)) makeRoom();
    rememberedSlots.push(slot);
  }
}

export function makeDirty(largeCell: int): void {
  const flag = pageOf(largeCell) + Page.IsDirty;
  if (readWord(flag) === 0) dirtyBlocks.push(pageOf(largeCell));
  writeWord(flag, 1);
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
    list.push(slot);
  }
  for (let at = list.start; at < list.top; at += WORD) {
    writeWord(readWord(at), readWord(readWord(at)) + 1);
  }
  if (list.end - list.top <= list.top - list.start) list.grow(WORD);
}
