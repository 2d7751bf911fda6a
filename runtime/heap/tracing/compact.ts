/**
 * Compaction, a page at a time. A sweep that leaves too much waste names some pages as *sparse*.
 * They get no new cells, and the next marking, with its barrier, records each slot that names one
 * of their cells. So when it is over, any one of them can be emptied without a walk over the heap.
 * Nothing is freed in the meantime, so a recorded slot is still a slot.
 */
import { memcpy } from "../../js/core/libc.ts";
import { type int, pointerTo, prefetch } from "../../system.ts";
import { PAGE_SIZE } from "../memory.ts";
import { rootSlots } from "../roots.ts";
import { CELL_TAG } from "../values.ts";
import {
  isForwarding,
  layoutNamedBy,
  namesCell,
  readWord,
  sizeOfCell,
  WORD,
  WordStack,
  writeWord,
} from "../words.ts";
import { ENDLESS_WORK } from "./cycle.ts";
import { markSome, shade } from "./mark.ts";
import { FIRST_CELL, findMarked, PAGE_CAPACITY, Page, pageOf, pages } from "./pages.ts";
import { takeOldRoom } from "./room.ts";
import { discardStack } from "./spares.ts";
import { EIGHTH_OF_PAGE, liveBytesAt, pageCountAt } from "./sweep.ts";

/** A page with more slots than this stays, since they would take too long to correct. */
const MOST_SLOTS = 12 * 1024;
/** A page's slots lie in chunks. The first word of each is the offset of the slot before it. */
const CHUNK_SIZE = 64 * WORD;
/** In the units of cycle.ts. */
const SLOT_WORK = 32;

/** A page with no more live bytes than this is sparse. Mostly it is 0. */
export let sparseLimit: int = 0;
export let emptiedPages: int = 0;
const chunks = new WordStack();
/** The offset in the list of pages up to which all has been looked at. */
let cursor: int = 0;

/** @inline */
export function isSparse(page: int): boolean {
  return readWord(page + Page.LiveBytes) <= sparseLimit;
}

/**
 * After a sweep. Copies may need new pages before any is freed, so beyond the sparsest pages, only
 * about `mostMoved` bytes are to move.
 */
export function chooseSparsePages(mostMoved: int): void {
  let moved = 0;
  let count = 0;
  let eighths = 0;
  for (; eighths < 6; eighths++) {
    moved += liveBytesAt(eighths);
    if (eighths >= 2 && moved > mostMoved) break;
    count += pageCountAt(eighths);
  }
  // Recording slows all of the marking, however little is to move.
  if (count * 16 * WORD >= pages.size) sparseLimit = eighths * EIGHTH_OF_PAGE;
}

export function chooseAllPages(): void {
  sparseLimit = PAGE_CAPACITY;
}

/**
 * For a slot that names an old cell. Returns the word, which changes if the cell has moved.
 * @noinline
 */
export function followSlot(slot: int, word: int): int {
  const page = pageOf(word);
  if (!isSparse(page)) return word;
  if (readWord(page + Page.LiveBytes) === 0) {
    correctSlot(slot, page);
    return readWord(slot);
  }
  const count = readWord(page + Page.SlotCount);
  let last = readWord(page + Page.LastSlot);
  if (count !== 0 && readWord(chunks.start + last) === slot) return word;
  if (count === 0 || ((last + WORD) & (CHUNK_SIZE - 1)) === 0) {
    const chunk = chunks.claim(CHUNK_SIZE);
    writeWord(chunks.start + chunk, last);
    last = chunk;
  }
  writeWord(chunks.start + last + WORD, slot);
  writeWord(page + Page.LastSlot, last + WORD);
  writeWord(page + Page.SlotCount, count + 1);
  if (count === MOST_SLOTS) writeWord(page + Page.LiveBytes, PAGE_SIZE);
  return word;
}

/**
 * The nursery must be empty and nothing grey. Returns what is left of the budget, which is
 * something only if all is done.
 */
export function compactSome(budget: int): int {
  let rest = budget;
  for (; rest > 0 && sparseLimit !== 0 && cursor < pages.size; cursor += WORD) {
    const page = readWord(pages.start + cursor);
    rest -= isSparse(page) ? evacuate(page) : 4 * SLOT_WORK;
  }
  return rest;
}

export function stopCompacting(): void {
  sparseLimit = 0;
  cursor = 0;
  discardStack(chunks);
}

/** Returns the work that it was. The page keeps its marks and forwarding addresses until swept. */
function evacuate(page: int): int {
  const end = page + PAGE_SIZE;
  let cell = findMarked(page + FIRST_CELL, end);
  while (cell < end) {
    const size = sizeOfCell(cell, layoutNamedBy(readWord(cell)));
    const copy = takeOldRoom(size);
    memcpy(pointerTo(copy), pointerTo(cell), size);
    writeWord(cell, copy);
    shade(copy + CELL_TAG);
    cell = findMarked(cell + size, end);
  }
  writeWord(page + Page.LiveBytes, 0);
  emptiedPages++;

  for (let at = rootSlots.start; at < rootSlots.top; at += WORD) correctSlot(readWord(at), page);
  const count = readWord(page + Page.SlotCount);
  let offset = readWord(page + Page.LastSlot);
  for (let done = 0; done < count; done++) {
    const at = chunks.start + offset;
    if ((offset & (CHUNK_SIZE - 1)) > 8 * WORD) prefetch(pointerTo(readWord(at - 8 * WORD)));
    correctSlot(readWord(at), page);
    offset -= WORD;
    if ((offset & (CHUNK_SIZE - 1)) === 0) offset = readWord(at - WORD);
  }
  // Scanning the copies corrects their slots, and records those that name other sparse pages.
  const scanning = ENDLESS_WORK - markSome(ENDLESS_WORK);
  return 2 * scanning + count * SLOT_WORK + rootSlots.size + (PAGE_SIZE >> 6);
}

/** The slot may have been given another value since it was recorded. @noinline */
function correctSlot(slot: int, page: int): void {
  const word = readWord(slot);
  if (pageOf(word) !== page || !namesCell(word)) return;
  const header = readWord(word - CELL_TAG);
  if (isForwarding(header)) writeWord(slot, header + CELL_TAG);
}
