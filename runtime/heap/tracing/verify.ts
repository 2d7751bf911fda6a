/**
 * Checks the heap just before a sweep, for `QUERN_GC=verify`: each root, and each slot of a static
 * or marked cell, names only marked cells that are where it says; and those are marked to their
 * ends.
 */
import { cString, type int } from "../../system.ts";
import { PAGE_SIZE } from "../memory.ts";
import { reportFatalError } from "../messages.ts";
import { isOnHeap, nextStaticCell, rootSlots } from "../roots.ts";
import { CELL_TAG } from "../values.ts";
import {
  isTaggedAt,
  layoutNamedBy,
  namesCell,
  readWord,
  scannedSize,
  sizeOfCell,
  WORD,
} from "../words.ts";
import { isInNursery } from "./nursery.ts";
import { FIRST_CELL, findMarked, isMarked, largeBlocks, Page, pages } from "./pages.ts";

/** @cold */
export function verifyHeap(): void {
  for (let at = rootSlots.start; at < rootSlots.top; at += WORD) verifySlot(readWord(at));
  for (let cell = nextStaticCell(0); cell !== 0; cell = nextStaticCell(cell)) verifyCell(cell);
  for (let at = largeBlocks.start; at < largeBlocks.top; at += WORD) {
    const cell = readWord(readWord(at) + Page.LargeCell);
    if (isMarked(cell)) verifyCell(cell);
  }
  for (let at = pages.start; at < pages.top; at += WORD) {
    const end = readWord(at) + PAGE_SIZE;
    let cell = readWord(readWord(at) + Page.LiveBytes) === 0 ? end : readWord(at) + FIRST_CELL;
    for (cell = findMarked(cell, end); cell < end; cell = findMarked(cell, end)) {
      cell += verifyCell(cell);
      insist(isMarked(cell - WORD));
    }
  }
}

/** Returns the cell's size. @noinline */
function verifyCell(cell: int): int {
  insist(namesCell(readWord(cell)));
  const layout = layoutNamedBy(readWord(cell));
  const size = sizeOfCell(cell, layout);
  for (let offset = 0; offset < scannedSize(size, layout); offset += WORD) {
    if (isTaggedAt(offset, layout)) verifySlot(cell + offset);
  }
  return size;
}

/** @noinline */
function verifySlot(slot: int): void {
  const word = readWord(slot);
  if (!isOnHeap(word)) return;
  insist(!isInNursery(word) && isMarked(word) && namesCell(readWord(word - CELL_TAG)));
}

/** @noinline */
function insist(holds: boolean): void {
  if (!holds) reportFatalError(cString("the heap is corrupt\n"));
}
