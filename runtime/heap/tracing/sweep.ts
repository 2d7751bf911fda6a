/**
 * Finds room in the old generation. Sweeping is lazy: a cursor moves through the gaps of the pages
 * that the last major collection left, and then through new pages.
 */
import { type int, min } from "../../system.ts";
import { Cell } from "../cell.ts";
import { PAGE_SIZE } from "../memory.ts";
import { readWord, WORD, WordStack } from "../words.ts";
import { addPage, FIRST_CELL, findMark, PAGE_CAPACITY, Page, pages } from "./pages.ts";

/** A larger cell that does not fit goes elsewhere, so as not to waste the gaps that it passes. */
const LARGEST_SMALL_CELL = 256;
const SMALLEST_GAP = 32;
/** A page with less room than this is not worth the search. */
const LEAST_ROOM = PAGE_SIZE >> 4;

class Gap extends Cell {
  start: int = 0;
  end: int = 0;
}

export const gap = new Gap();
const overflow = new Gap();
const unsweptPages = new WordStack();
/** The end of the page that `gap` is in. */
let sweptPageEnd: int = 0;

/** @noinline */
export function takeOldRoom(size: int): int {
  const source = size > LARGEST_SMALL_CELL && !unsweptPages.isEmpty ? overflow : gap;
  while (source.start + size > source.end) {
    if (source === overflow || !moveToNextGap()) {
      source.start = addPage() + FIRST_CELL;
      source.end = source.start + PAGE_CAPACITY;
    }
  }
  source.start += size;
  return source.start - size;
}

/** Takes up to `size` more bytes after room that was just taken, and returns where it then ends. */
export function extendOldRoom(end: int, size: int): int {
  if (end !== gap.start) return end;
  gap.start = min(end + size, gap.end);
  return gap.start;
}

function moveToNextGap(): boolean {
  while (true) {
    if (gap.end >= sweptPageEnd) {
      sweptPageEnd = 0;
      if (unsweptPages.isEmpty) return false;
      const page = unsweptPages.pop();
      sweptPageEnd = page + PAGE_SIZE;
      gap.end = page + FIRST_CELL;
    }
    gap.start = findMark(gap.end, sweptPageEnd, false);
    gap.end = findMark(gap.start, sweptPageEnd, true);
    if (gap.end - gap.start >= SMALLEST_GAP) return true;
  }
}

/** Starts over after marking, with the pages that have more than this many live bytes. */
export function startSweep(leastLiveBytes: int): void {
  gap.start = 0;
  gap.end = 0;
  overflow.start = 0;
  overflow.end = 0;
  sweptPageEnd = 0;
  unsweptPages.reset();
  for (let at = pages.top - WORD; at >= pages.start; at -= WORD) {
    const page = readWord(at);
    const live = readWord(page + Page.LiveBytes);
    if (live > leastLiveBytes && live <= PAGE_CAPACITY - LEAST_ROOM) unsweptPages.push(page);
  }
}
