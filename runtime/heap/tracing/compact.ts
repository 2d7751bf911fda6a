/**
 * Compaction, after marking: the cells of sparse pages move into the gaps of the others, and one
 * walk over all live cells, in the order of memory, then corrects the references to them.
 */
import { memcpy } from "../../js/core/libc.ts";
import { type int, pointerTo } from "../../system.ts";
import { PAGE_SIZE } from "../memory.ts";
import { isOnHeap, nextStaticCell, rootSlots } from "../roots.ts";
import { CELL_TAG } from "../values.ts";
import {
  isTaggedAt,
  layoutNamedBy,
  readWord,
  scannedSize,
  sizeOfCell,
  WORD,
  WordStack,
  writeWord,
} from "../words.ts";
import { oldExternalCells } from "./owners.ts";
import {
  clearMarks,
  FIRST_CELL,
  findMark,
  isMarked,
  largeBlocks,
  markWords,
  PAGE_CAPACITY,
  Page,
  pageOf,
  pages,
  retireEmptyPages,
} from "./pages.ts";
import { startSweep, takeOldRoom } from "./sweep.ts";

export let compactions: int = 0;
const sparsePages = new WordStack();

/**
 * How full a page may be and still be emptied. Copies may need new pages before any is freed, so
 * beyond the sparsest pages, only about `budget` bytes are moved.
 */
export function sparsenessWithin(budget: int): int {
  const step = PAGE_CAPACITY >> 3;
  let limit = 2 * step;
  for (; limit < 6 * step; limit += step) {
    let moved = 0;
    for (let at = pages.start; at < pages.top; at += WORD) {
      const live = readWord(readWord(at) + Page.LiveBytes);
      if (live <= limit + step) moved += live;
    }
    if (moved > budget) break;
  }
  return limit;
}

/** Empties each page that has no more than this many live bytes. */
export function compact(mostLiveBytes: int): void {
  for (let at = pages.start; at < pages.top; at += WORD) {
    if (readWord(readWord(at) + Page.LiveBytes) <= mostLiveBytes) sparsePages.push(readWord(at));
  }
  // The walk is as long however little has moved.
  if ((sparsePages.top - sparsePages.start) * 16 < pages.top - pages.start) {
    sparsePages.reset();
    return;
  }
  compactions++;
  startSweep(mostLiveBytes);
  for (let at = sparsePages.start; at < sparsePages.top; at += WORD) evacuate(readWord(at));

  for (let at = rootSlots.start; at < rootSlots.top; at += WORD) updateSlot(readWord(at));
  for (let cell = nextStaticCell(0); cell !== 0; cell = nextStaticCell(cell)) updateCell(cell);
  for (let at = largeBlocks.start; at < largeBlocks.top; at += WORD) {
    const cell = readWord(readWord(at) + Page.LargeCell);
    if (isMarked(cell)) updateCell(cell);
  }
  for (let at = pages.start; at < pages.top; at += WORD) {
    const page = readWord(at);
    if (readWord(page + Page.LiveBytes) === 0) continue;
    const end = page + PAGE_SIZE;
    let cell = findMark(page + FIRST_CELL, end, true);
    while (cell < end) cell = findMark(cell + updateCell(cell), end, true);
  }
  for (let at = oldExternalCells.start; at < oldExternalCells.top; at += WORD) updateSlot(at);
  clearMarks(sparsePages);
  sparsePages.reset();
  retireEmptyPages();
}

function evacuate(page: int): void {
  const end = page + PAGE_SIZE;
  let cell = findMark(page + FIRST_CELL, end, true);
  while (cell < end) {
    const size = sizeOfCell(cell, layoutNamedBy(readWord(cell)));
    const copy = takeOldRoom(size);
    memcpy(pointerTo(copy), pointerTo(cell), size);
    markWords(copy, size);
    writeWord(pageOf(copy) + Page.LiveBytes, readWord(pageOf(copy) + Page.LiveBytes) + size);
    writeWord(cell, copy);
    cell = findMark(cell + size, end, true);
  }
  writeWord(page + Page.LiveBytes, 0);
}

/** A live cell in a page that counts no live bytes has moved. */
function updateSlot(slot: int): void {
  const word = readWord(slot);
  if (isOnHeap(word) && readWord(pageOf(word) + Page.LiveBytes) === 0) {
    writeWord(slot, readWord(word - CELL_TAG) + CELL_TAG);
  }
}

/** Returns the cell's size. */
function updateCell(cell: int): int {
  const layout = layoutNamedBy(readWord(cell));
  const size = sizeOfCell(cell, layout);
  const scanned = scannedSize(size, layout);
  for (let offset = 0; offset < scanned; offset += WORD) {
    if (isTaggedAt(offset, layout)) updateSlot(cell + offset);
  }
  return size;
}
