/**
 * Marks what can be reached in the old generation, once the young one is empty.
 *
 * An ephemeron whose key has no mark yet waits on that key: the key's header is moved into the
 * ephemeron's key slot, and replaced by that slot's address. Scanning the key undoes this and wakes
 * the values, so a chain of ephemerons takes one pass.
 */
import {
  addressOf,
  bitsOf,
  hole,
  type int,
  layoutOf,
  likely,
  min,
  pointerTo,
  prefetch,
  stackBytes,
  unlikely,
} from "../../system.ts";
import { EphemeronList, type Layout, WeakList } from "../cell.ts";
import { isOnHeap, isStatic, nextStaticCell, rootSlots } from "../roots.ts";
import { CELL_TAG } from "../values.ts";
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
} from "../words.ts";
import { isMarked, markFirstWord, markWordOf, markWords } from "./pages.ts";

/** A long list is scanned this much at a time, which keeps the stack short. */
const STRETCH = 256 * WORD;
const QUEUE_SIZE = 16 * WORD;
const CACHE_LINE = 64;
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
    greyCells.push(cell);
    scanGreyCells();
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

/** @noinline */
function shade(word: int): void {
  if (isOnHeap(word) && markFirstWord(word)) greyCells.push(word - CELL_TAG);
}

/** Cells go from the stack through a short queue, and are fetched while they wait there. @noinline */
function scanGreyCells(): void {
  const stack = greyCells;
  let top = stack.top;
  const queue = addressOf(stackBytes(QUEUE_SIZE));
  let head = 0;
  let tail = 0;
  while (true) {
    for (; top !== stack.start && tail - head < QUEUE_SIZE; tail += WORD) {
      top -= WORD;
      const next = readWord(top);
      prefetch(pointerTo(next));
      prefetch(pointerTo(next + CACHE_LINE));
      prefetch(pointerTo(markWordOf(next)));
      writeWord(queue + (tail & (QUEUE_SIZE - 1)), next);
    }
    if (head === tail) break;
    const cell = readWord(queue + (head & (QUEUE_SIZE - 1)));
    head += WORD;
    if (unlikely(!namesCell(readWord(cell)))) {
      stack.top = top;
      wakeEphemerons(cell);
      top = stack.top;
    }
    const layout = layoutNamedBy(readWord(cell));
    const size = sizeOfCell(cell, layout);
    if (likely(!isStatic(cell))) markWords(cell, size);
    let offset = scannedSize(size, layout);
    const isDeferred = layout.itemsAreValues && (size > STRETCH || isWeak(layout));
    if (unlikely(isDeferred || top + offset > stack.end)) {
      stack.top = top;
      if (isDeferred) {
        offset = layout.size;
        deferItems(cell + offset, cell + size, layout);
      }
      if (stack.top + offset > stack.end) stack.grow(offset);
      top = stack.top;
    }
    do {
      offset -= WORD;
      const word = readWord(cell + offset);
      if (!isOnHeap(word) || !isTaggedAt(offset, layout) || !markFirstWord(word)) continue;
      writeWord(top, word - CELL_TAG);
      top += WORD;
    } while (offset !== 0);
  }
  stack.top = top;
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
