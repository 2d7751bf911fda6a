/**
 * Marks the old cells that can be reached, in steps between which the program runs. A cell is white
 * until its first word is marked, then grey until it has been scanned, and then black. No black
 * cell comes to name a white one: the barrier shades each old cell that is stored, and a minor
 * collection each that it makes. Roots have no barrier, so they are shaded again whenever the work
 * runs out.
 */
import {
  addressOf,
  type int,
  likely,
  min,
  pointerTo,
  prefetch,
  stackBytes,
  unlikely,
} from "../../system.ts";
import type { Layout } from "../cell.ts";
import { isOnHeap, isStatic, nextStaticCell, rootSlots } from "../roots.ts";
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
import { updateWatchedRange } from "./barrier.ts";
import { followSlot, sparseLimit } from "./compact.ts";
import { isInNursery } from "./nursery.ts";
import {
  isMarked,
  LARGEST_PAGED_CELL,
  markFirstWord,
  markWordOf,
  markWords,
  Page,
  pageOf,
} from "./pages.ts";
import { discardStack } from "./spares.ts";
import {
  deferWeakItems,
  ephemeronRanges,
  hasWaiters,
  isWeak,
  scanEphemerons,
  wakeEphemerons,
} from "./weak.ts";

/** A long list is scanned this much at a time, which keeps both the stack and a step short. */
const STRETCH = 256 * WORD;
const QUEUE_SIZE = 16 * WORD;
const CACHE_LINE = 64;
/** In the units of cycle.ts: the work for a cell beside its words, and for a list's item. */
const CELL_WORK = 32;
export const ITEM_WORK = 16;

export let isMarking: boolean = false;
/** Whether it is known which cells have died. Marking goes on, for those that are made or moved. */
export let isDecided: boolean = false;

const greyCells = new WordStack();
/** Pairs of a start and an end: items that are still to be scanned. */
export const greyRanges = new WordStack();
/** The next static cell to scan, or 0. */
let staticCursor: int = 0;

export function startMarking(): void {
  isMarking = true;
  staticCursor = nextStaticCell(0);
  updateWatchedRange();
}

export function decideDeaths(): void {
  isDecided = true;
}

export function stopMarking(): void {
  isMarking = false;
  isDecided = false;
  updateWatchedRange();
  discardStack(greyCells);
  discardStack(greyRanges);
}

/** Whether a tagged word names a cell in the old generation. @inline */
export function isOld(word: int): boolean {
  return isOnHeap(word) && !isInNursery(word);
}

/** @inline */
export function isWhite(word: int): boolean {
  return isOld(word) && !isMarked(word);
}

/** The nursery must be empty. */
export function shadeRoots(): void {
  for (let at = rootSlots.start; at < rootSlots.top; at += WORD) {
    if (isOnHeap(readWord(readWord(at)))) shade(readWord(readWord(at)));
  }
}

/** The word must name an old cell. @noinline */
export function shade(word: int): void {
  if (markFirstWord(word)) greyCells.push(word - CELL_TAG);
}

/** The same, for a word that is in a slot or is about to be. @inline */
export function traceWord(slot: int, word: int): void {
  shade(unlikely(sparseLimit !== 0) ? followSlot(slot, word) : word);
}

/** @noinline */
export function traceSlot(slot: int): void {
  const word = readWord(slot);
  if (isOld(word)) traceWord(slot, word);
}

/** Returns what is left of the budget, which is something only if nothing is grey. @noinline */
export function markSome(budget: int): int {
  let rest = budget;
  while (rest > 0) {
    if (!greyCells.isEmpty) {
      rest = scanGreyCells(rest);
    } else if (!greyRanges.isEmpty) {
      rest -= scanStretch(greyRanges, scanItems);
    } else if (staticCursor !== 0) {
      greyCells.add(staticCursor);
      staticCursor = nextStaticCell(staticCursor);
    } else if (!ephemeronRanges.isEmpty) {
      // These come last, when few live keys are still white.
      rest -= scanStretch(ephemeronRanges, scanEphemerons);
    } else {
      break;
    }
  }
  return rest;
}

/** Takes a stretch off a stack of ranges, and returns the work that it was. @noinline */
export function scanStretch(ranges: WordStack, scan: (start: int, end: int) => int): int {
  const end = ranges.pop();
  const start = ranges.pop();
  const stop = min(start + STRETCH, end);
  if (stop < end) ranges.addPair(stop, end);
  return CELL_WORK + scan(start, stop);
}

function scanItems(start: int, end: int): int {
  for (let slot = start; slot < end; slot += WORD) {
    const word = readWord(slot);
    // A negative word may be the length of a list that has since lost items; see lists.ts.
    if (isOld(word) && word > 0) traceWord(slot, word);
  }
  return ((end - start) >> 3) * ITEM_WORK;
}

/**
 * Cells go from the stack through a short queue, and are fetched while they wait there.
 * @noinline
 */
function scanGreyCells(budget: int): int {
  const stack = greyCells;
  let top = stack.top;
  let rest = budget;
  const queue = addressOf(stackBytes(QUEUE_SIZE));
  let head = 0;
  let tail = 0;
  while (true) {
    for (; top !== stack.start && tail - head < QUEUE_SIZE && rest > 0; tail += WORD) {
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
    const layout = layoutNamedBy(readWord(cell));
    const size = sizeOfCell(cell, layout);
    if (likely(!isStatic(cell))) markWords(cell, size);
    let offset = scannedSize(size, layout);
    const isDeferred = layout.itemsAreValues && (size > STRETCH || isWeak(layout));
    if (unlikely(isDeferred || top + offset > stack.end || hasWaiters(cell))) {
      stack.top = top;
      if (hasWaiters(cell)) rest -= wakeEphemerons(cell);
      if (isDeferred) {
        offset = layout.size;
        deferItems(cell, size, layout);
      }
      if (stack.top + offset > stack.end) stack.grow(offset);
      top = stack.top;
    }
    rest -= CELL_WORK + offset + (size >> 8);
    do {
      offset -= WORD;
      let word = readWord(cell + offset);
      if (!isOld(word) || !isTaggedAt(offset, layout)) continue;
      if (unlikely(sparseLimit !== 0)) word = followSlot(cell + offset, word);
      if (!markFirstWord(word)) continue;
      writeWord(top, word - CELL_TAG);
      top += WORD;
    } while (offset !== 0);
  }
  stack.top = top;
  return rest;
}

/** @noinline */
function deferItems(cell: int, size: int, layout: Layout): void {
  if (size > LARGEST_PAGED_CELL && !isStatic(cell)) {
    // A list whose start has moved turns grey again.
    if (readWord(pageOf(cell) + Page.IsScanned) !== 0) return;
    writeWord(pageOf(cell) + Page.IsScanned, 1);
  }
  if (isWeak(layout) && !isDecided) deferWeakItems(cell + layout.size, cell + size, layout);
  else greyRanges.addPair(cell + layout.size, cell + size);
}
