/**
 * The word before a cell on the heap; src/opt/managed/counting/runtime.ts has the compiler's half.
 * Its high half is the count, and its low half holds flags and the cell's place among the suspects.
 * Here a *cell* is an address with no tag, and a *word* is a tagged value as a plain number.
 */
import {
  addressOf,
  type int,
  type int32,
  isWasm,
  load,
  pointerTo,
  store,
  symbolAddress,
  type uint32,
} from "../../system.ts";
import type { Layout } from "../cell.ts";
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

export const COUNT_MASK = 0x7fffffff;
/** The count's sign. It has the next decrement ask whether the cell may be left in a dead cycle. */
export const UNSUSPECTED = 0x80000000;

/** Some link is weak to it. */
export const IS_WEAK_TARGET = 1;
/** It is a link, or owns external memory. */
export const HAS_ATTACHMENT = 2;
/** It is on trial, or has been traced. */
export const IS_GREY = 4;
export const FLAG_MASK = 7;

/** Every word of a cell past this is a tagged one, up to its items. */
export const MASKED_SIZE = 64 * WORD;

/**
 * Whether it names a cell that has a count. `malloc` gives nothing below the executable.
 * @inline
 */
export function isCounted(word: int): boolean {
  if (isWasm) return namesCell(word) && word > addressOf(symbolAddress("__heap_base"));
  else return namesCell(word) && word > addressOf(symbolAddress("_end"));
}

/** With its sign. @inline */
export function readCount(cell: int): int {
  return load<int32>(pointerTo(cell), -4);
}

/** @inline */
export function writeCount(cell: int, count: int): void {
  store<int32>(pointerTo(cell), -4, count);
}

/** The flags, and above them how far into the suspects the cell's entry ends, in bytes. @inline */
export function readMarks(cell: int): int {
  return load<uint32>(pointerTo(cell), -8);
}

/** @inline */
export function writeMarks(cell: int, marks: int): void {
  store<uint32>(pointerTo(cell), -8, marks);
}

/** @inline */
export function isGrey(cell: int): boolean {
  return (readMarks(cell) & IS_GREY) !== 0;
}

/** @inline */
export function layoutAt(cell: int): Layout {
  return layoutNamedBy(readWord(cell));
}

/**
 * A bit for each tagged word before a cell's items, within `MASKED_SIZE`. The first is its layout.
 * @inline
 */
export function taggedFieldsOf(layout: Layout): int {
  const all = layout.size < MASKED_SIZE ? (1 << (layout.size >> 3)) - 1 : -1;
  return all & ~layout.rawWords;
}

/** The last slot of a cell that names a counted cell, or 0. @inline */
export function lastChildSlot(cell: int, layout: Layout): int {
  return childSlotBefore(cell + scannedSize(sizeOfCell(cell, layout), layout), cell, layout);
}

/** @inline */
export function childSlotBefore(end: int, cell: int, layout: Layout): int {
  for (let slot = end - WORD; slot >= cell; slot -= WORD) {
    if (isCounted(readWord(slot)) && isTaggedAt(slot - cell, layout)) return slot;
  }
  return 0;
}

/** @inline */
export function cellIn(slot: int): int {
  return readWord(slot) - CELL_TAG;
}
