/**
 * Changing counts, and freeing a cell when its last reference goes. The cells that are still to be
 * freed are linked through their headers, so a chain of any length takes neither stack nor memory.
 */
import {
  addressOf,
  bitsOf,
  type int,
  layoutOf,
  likely,
  min,
  type Pointer,
  reinterpret,
  trailingZeros,
  unlikely,
  valueFromBits,
} from "../../system.ts";
import { ExternalMemory } from "../external.ts";
import { free } from "../memory.ts";
import { CELL_TAG } from "../values.ts";
import { readWord, scannedSize, sizeOfCell, WORD, writeWord } from "../words.ts";
import { LARGEST_LISTED_CELL, recycle } from "./blocks.ts";
import { clearSuspicion, suspect } from "./cycles.ts";
import {
  COUNT_MASK,
  cellIn,
  FLAG_MASK,
  HAS_ATTACHMENT,
  IS_WEAK_TARGET,
  isCounted,
  layoutAt,
  MASKED_SIZE,
  readCount,
  readMarks,
  taggedFieldsOf,
  writeCount,
  writeMarks,
} from "./header.ts";
import { clearLinksTo, detachLink } from "./links.ts";
import {
  hastenTrial,
  isTrialOverdue,
  noteFreed,
  noteGrowth,
  noteShrinking,
  prepareForGrowth,
} from "./pace.ts";
import { checkUnfreed } from "./verify.ts";

/** @collector */
export function retainWord(word: int): void {
  if (isCounted(word)) writeCount(word - CELL_TAG, readCount(word - CELL_TAG) + 1);
}

/** @collector */
export function retainUnlessHeld(word: int, held: int): void {
  if (held === 0) retainWord(word);
}

/** @collector */
export function releaseWord(word: int): void {
  if (!isCounted(word)) return;
  const count = readCount(word - CELL_TAG);
  if (likely(count > 1)) writeCount(word - CELL_TAG, count - 1);
  else releaseSlowly(word);
}

/** @noinline @collector */
export function releaseWords(words: Pointer, count: int): void {
  for (let index = 0; index < count; index++)
    releaseWord(readWord(addressOf(words) + index * WORD));
}

/** For a cell whose count is 1, or has its sign. @noinline @collector */
export function releaseSlowly(word: int): void {
  const cell = word - CELL_TAG;
  const count = readCount(cell) & COUNT_MASK;
  if (count > 1) suspect(cell, count - 1);
  else if (!freeAlone(cell)) freeCells(cell);
}

/**
 * Most cells take no other with them, and can be freed with no registers to save. Gives up at the
 * first sign that this one will, having only emptied some of its fields.
 * @inline
 */
function freeAlone(cell: int): boolean {
  const layout = layoutAt(cell);
  if (readMarks(cell) !== 0 || isCounted(readWord(cell)) || layout.itemsAreValues) return false;
  const size = sizeOfCell(cell, layout);
  if (size > LARGEST_LISTED_CELL || isTrialOverdue()) return false;
  for (let fields = taggedFieldsOf(layout) - 1; fields !== 0; fields &= fields - 1) {
    const slot = cell + trailingZeros(fields) * WORD;
    if (!isCounted(readWord(slot))) continue;
    const childCount = readCount(cellIn(slot));
    if (childCount <= 1) return false;
    writeCount(cellIn(slot), childCount - 1);
    writeWord(slot, 0);
  }
  noteFreed(size);
  recycle(cell, size);
  return true;
}

/**
 * Takes a reference from a cell. Gives the list of those to free, which it may have joined.
 * @inline
 */
export function drop(cell: int, condemned: int): int {
  const count = readCount(cell);
  if ((count & COUNT_MASK) <= 1) return condemn(cell, condemned);
  if (count > 0) writeCount(cell, count - 1);
  else suspect(cell, (count & COUNT_MASK) - 1);
  return condemned;
}

/** @inline */
function condemn(cell: int, condemned: int): int {
  checkUnfreed(cell);
  const marks = readMarks(cell);
  if (marks > FLAG_MASK) clearSuspicion(marks);
  writeWord(cell - WORD, condemned | (marks & FLAG_MASK));
  return cell;
}

/** @noinline */
function freeCells(first: int): void {
  let freed = 0;
  let condemned = condemn(first, 0);
  do {
    const cell = condemned;
    condemned = readWord(cell - WORD);
    if (unlikely((condemned & FLAG_MASK) !== 0)) condemned = detach(cell, condemned & ~FLAG_MASK);
    const layout = layoutAt(cell);
    for (let fields = taggedFieldsOf(layout); fields !== 0; fields &= fields - 1) {
      const word = readWord(cell + trailingZeros(fields) * WORD);
      if (isCounted(word)) condemned = drop(word - CELL_TAG, condemned);
    }
    const size = sizeOfCell(cell, layout);
    const end = cell + scannedSize(size, layout);
    for (let slot = cell + min(layout.size, MASKED_SIZE); slot < end; slot += WORD) {
      if (isCounted(readWord(slot))) condemned = drop(cellIn(slot), condemned);
    }
    recycle(cell, size);
    freed += size;
  } while (condemned !== 0);
  noteFreed(freed);
  if (isTrialOverdue()) hastenTrial();
}

/** Undoes what a dead cell's flags stand for. Gives the list of cells to free. @noinline */
export function detach(cell: int, condemned: int): int {
  if ((readMarks(cell) & IS_WEAK_TARGET) !== 0) return clearLinksTo(cell, condemned);
  if (readWord(cell) === bitsOf(layoutOf(ExternalMemory))) {
    const memory = reinterpret<ExternalMemory>(valueFromBits(cell + CELL_TAG));
    free(memory.data);
    noteFreed(memory.usedSize);
    noteShrinking(memory.usedSize);
  } else {
    detachLink(cell);
  }
  return condemned;
}

/** @noinline @neverDrops */
export function adoptExternal(memory: ExternalMemory): void {
  writeMarks(bitsOf(memory) - CELL_TAG, HAS_ATTACHMENT);
  prepareForGrowth(memory.usedSize);
  noteGrowth(memory.usedSize);
}
