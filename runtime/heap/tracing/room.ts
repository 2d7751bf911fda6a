/** Finds room in the old generation: a cursor moves through swept pages' gaps, then new pages. */
import { type int, min } from "../../system.ts";
import { Cell } from "../cell.ts";
import { PAGE_SIZE } from "../memory.ts";
import { WordStack, writeWord } from "../words.ts";
import { isSparse } from "./compact.ts";
import { FIRST_CELL, findSwept, PAGE_CAPACITY, Page } from "./pages.ts";
import { addPage } from "./spares.ts";

/** A larger cell that does not fit goes elsewhere, so as not to waste the gaps that it passes. */
const LARGEST_SMALL_CELL = 256;
const SMALLEST_GAP = 32;
/** A page with less room than this is not worth the search. */
const LEAST_ROOM = PAGE_SIZE >> 4;
/** One search gives up after this many pages, in a heap whose gaps are all too small. */
const LONGEST_SEARCH = 4;

class Gap extends Cell {
  start: int = 0;
  end: int = 0;
}

export const gap = new Gap();
const overflow = new Gap();
const roomyPages = new WordStack();
/** The end of the page that `gap` is in, if that has more gaps. */
let roomyPageEnd: int = 0;

/** @noinline */
export function takeOldRoom(size: int): int {
  const source = size > LARGEST_SMALL_CELL && !roomyPages.isEmpty ? overflow : gap;
  if (source.start + size > source.end && (source === overflow || !moveToGap(size))) {
    source.start = addPage() + FIRST_CELL;
    source.end = source.start + PAGE_CAPACITY;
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

function moveToGap(size: int): boolean {
  let searched = 0;
  while (true) {
    if (gap.end >= roomyPageEnd) {
      roomyPageEnd = 0;
      if (roomyPages.isEmpty || searched++ === LONGEST_SEARCH) return false;
      const page = roomyPages.pop();
      if (isSparse(page)) continue;
      writeWord(page + Page.LiveBytes, PAGE_SIZE);
      roomyPageEnd = page + PAGE_SIZE;
      gap.end = page + FIRST_CELL;
    }
    gap.start = findSwept(gap.end, roomyPageEnd, false);
    gap.end = findSwept(gap.start, roomyPageEnd, true);
    const room = gap.end - gap.start;
    if (room >= SMALLEST_GAP && room >= size) return true;
  }
}

/** A page that has just been swept. */
export function offerRoom(page: int, liveBytes: int): void {
  if (liveBytes <= PAGE_CAPACITY - LEAST_ROOM) roomyPages.add(page);
}

/** Before a sweep, which finds the gaps anew. */
export function forgetRoom(): void {
  gap.start = 0;
  gap.end = 0;
  overflow.start = 0;
  overflow.end = 0;
  roomyPageEnd = 0;
  roomyPages.top = roomyPages.start;
}
