/**
 * Marks what can be reached in the old generation, once the young one is empty.
 *
 * An ephemeron whose key has no mark yet waits on that key: the key's header is moved into the
 * ephemeron's key slot, and replaced by that slot's address. Scanning the key undoes this and wakes
 * the values, so a chain of ephemerons takes one pass.
 */
import { bitsOf, hole, type int, layoutOf, min, unlikely } from "../system.ts";
import { EphemeronList, type Layout, WeakList } from "./cell.ts";
import { isMarked, markFirstWord, markWords } from "./pages.ts";
import { isOnHeap, nextStaticCell, rootSlots } from "./roots.ts";
import { CELL_TAG } from "./values.ts";
import {
  isTaggedAt,
  layoutNamedBy,
  namesCell,
  readWord,
  scannedSize,
  sizeOfCell,
  WORD,
  WordStack,
  writeWord,
} from "./words.ts";

/** A long list is scanned this much at a time, which keeps the stack short. */
const STRETCH = 256 * WORD;
const WAITING_TAG = 2;

/** Marked cells that are still to be scanned. */
const greyCells = new WordStack();
/** Pairs of a start and an end: items that are still to be scanned, and those of weak lists. */
const greyRanges = new WordStack();
const weakRanges = new WordStack();
/** Pairs of an ephemeron's address and its key. */
const waitingEphemerons = new WordStack();

export function markLiveCells(): void {
  for (let at = rootSlots.start; at < rootSlots.top; at += WORD) shade(readWord(readWord(at)));
  for (let cell = nextStaticCell(0); cell !== 0; cell = nextStaticCell(cell)) {
    const layout = layoutNamedBy(readWord(cell));
    scan(cell, layout, sizeOfCell(cell, layout));
  }
  scanGreyCells();
  while (!greyRanges.isEmpty) {
    const end = greyRanges.pop();
    const start = greyRanges.pop();
    const stop = min(start + STRETCH, end);
    if (stop < end) pushPair(greyRanges, stop, end);
    for (let slot = start; slot < stop; slot += WORD) shade(readWord(slot));
    scanGreyCells();
  }
  clearWeakReferences();
  greyCells.reset();
  greyRanges.reset();
}

/** After marking: whether a tagged word names a cell that nothing keeps alive. @inline */
export function isDead(word: int): boolean {
  return isOnHeap(word) && !isMarked(word);
}

/** @inline */
function shade(word: int): void {
  if (isOnHeap(word) && markFirstWord(word)) greyCells.push(word - CELL_TAG);
}

function scanGreyCells(): void {
  while (!greyCells.isEmpty) {
    const cell = greyCells.pop();
    if (unlikely(!namesCell(readWord(cell)))) wakeEphemerons(cell);
    const layout = layoutNamedBy(readWord(cell));
    const size = sizeOfCell(cell, layout);
    markWords(cell, size);
    scan(cell, layout, size);
  }
}

/** @inline */
function scan(cell: int, layout: Layout, size: int): void {
  let offset = scannedSize(size, layout);
  if (layout.itemsAreValues && (size > STRETCH || isWeak(layout))) {
    offset = layout.size;
    deferItems(cell + offset, cell + size, layout);
  }
  do {
    offset -= WORD;
    const word = readWord(cell + offset);
    if (namesCell(word) && isTaggedAt(offset, layout)) shade(word);
  } while (offset !== 0);
}

/** @inline */
function isWeak(layout: Layout): boolean {
  return layout === layoutOf(WeakList) || layout === layoutOf(EphemeronList);
}

/** @noinline */
function deferItems(start: int, end: int, layout: Layout): void {
  if (layout !== layoutOf(EphemeronList)) {
    pushPair(isWeak(layout) ? weakRanges : greyRanges, start, end);
    return;
  }
  for (let slot = start; slot < end; slot += 2 * WORD) {
    const key = readWord(slot);
    if (!isDead(key)) {
      shade(readWord(slot + WORD));
      continue;
    }
    pushPair(waitingEphemerons, slot, key);
    writeWord(slot, readWord(key - CELL_TAG));
    writeWord(key - CELL_TAG, slot + WAITING_TAG);
  }
}

/** @cold */
function wakeEphemerons(key: int): void {
  while (!namesCell(readWord(key))) {
    const slot = readWord(key) - WAITING_TAG;
    writeWord(key, readWord(slot));
    writeWord(slot, key + CELL_TAG);
    shade(readWord(slot + WORD));
  }
}

function clearWeakReferences(): void {
  while (!waitingEphemerons.isEmpty) {
    const key = waitingEphemerons.pop();
    const slot = waitingEphemerons.pop();
    if (isMarked(key)) continue;
    writeWord(slot, bitsOf(hole));
    writeWord(slot + WORD, bitsOf(hole));
  }
  while (!weakRanges.isEmpty) {
    const end = weakRanges.pop();
    for (let slot = weakRanges.pop(); slot < end; slot += WORD) {
      if (isDead(readWord(slot))) writeWord(slot, bitsOf(hole));
    }
  }
  waitingEphemerons.reset();
  weakRanges.reset();
}

function pushPair(stack: WordStack, first: int, second: int): void {
  stack.push(first);
  stack.push(second);
}
