/** Changing many items of a list at once. Counts go up before any goes down. */
import type { JSArray } from "../../js/core/array.ts";
import { memmove, memset } from "../../js/core/libc.ts";
import { resizedList } from "../../js/core/list.ts";
import {
  addressOf,
  bitsOf,
  hole,
  type int,
  itemsOf,
  min,
  pointerTo,
  reinterpret,
  type Value,
  valueFromBits,
} from "../../system.ts";
import type { ValueList } from "../cell.ts";
import { reportExhaustion } from "../messages.ts";
import { CELL_TAG } from "../values.ts";
import { readWord, WORD, writeWord } from "../words.ts";
import { clearSuspicion, suspect } from "./cycles.ts";
import { COUNT_MASK, FLAG_MASK, isCounted, readCount, readMarks, writeCount } from "./header.ts";
import { releaseWord, retainWord } from "./release.ts";

/** A longer list is too large for a spare, so the block that it starts in is looked for. */
const LONGEST_MOVED = 32;

/** The two ranges may overlap. @noinline */
export function copyValues(
  to: ValueList,
  toIndex: int,
  from: ValueList,
  fromIndex: int,
  count: int,
): void {
  const target = addressOf(itemsOf(to)) + toIndex * WORD;
  const source = addressOf(itemsOf(from)) + fromIndex * WORD;
  const size = count * WORD;
  // Where the ranges overlap, references only change places.
  const changed = min(size, target > source ? target - source : source - target);
  const doubled = target > source ? source : source + size - changed;
  const lost = target > source ? target + size - changed : target;
  for (let offset = 0; offset < changed; offset += WORD) retainWord(readWord(doubled + offset));
  for (let offset = 0; offset < changed; offset += WORD) releaseWord(readWord(lost + offset));
  if (size > 0) memmove(pointerTo(target), pointerTo(source), size);
}

/** @noinline */
export function fillValues(list: ValueList, from: int, to: int, value: Value): void {
  const items = addressOf(itemsOf(list));
  const word = bitsOf(value);
  if (isCounted(word) && to > from) {
    const count = readCount(word - CELL_TAG);
    if ((count & COUNT_MASK) + to - from > COUNT_MASK) reportExhaustion();
    writeCount(word - CELL_TAG, count + to - from);
  }
  for (let slot = items + from * WORD; slot < items + to * WORD; slot += WORD) {
    const old = readWord(slot);
    writeWord(slot, word);
    releaseWord(old);
  }
}

/**
 * Gives a dense array another list. If the old one is about to die, the counts go along.
 * @noinline
 */
export function moveItemsTo(array: JSArray, list: ValueList): void {
  if (hasOneReference(bitsOf(array.items))) {
    memmove(itemsOf(list), itemsOf(array.items), array.length * WORD);
    memset(itemsOf(array.items), 0, array.length * WORD);
  } else {
    copyValues(list, 0, array.items, 0, array.length);
  }
  array.items = list;
}

/** Moves a dense array's items down by one, in constant time on average. @noinline */
export function dropFirstItem(array: JSArray): void {
  const length = array.length;
  if (length <= LONGEST_MOVED) {
    copyValues(array.items, 0, array.items, 1, length - 1);
    array.items[length - 1] = hole;
    return;
  }
  if (!hasOneReference(bitsOf(array.items))) array.items = resizedList(array.items, length, length);
  const cell = bitsOf(array.items) - CELL_TAG;
  const first = readWord(cell + 2 * WORD);
  if (readMarks(cell) > FLAG_MASK) clearSuspicion(readMarks(cell));
  // The header, the layout and the length each move up a word. Beside the length is the shift.
  writeWord(cell + 2 * WORD, readWord(cell + WORD) - 1 + (1 << 32));
  writeWord(cell + WORD, readWord(cell));
  writeWord(cell, 0);
  suspect(cell + WORD, 1);
  // The store releases the list at its old place, which must come to nothing.
  writeCount(cell, 2);
  array.items = reinterpret<ValueList>(valueFromBits(cell + WORD + CELL_TAG));
  releaseWord(first);
}

/** @inline */
function hasOneReference(word: int): boolean {
  return isCounted(word) && (readCount(word - CELL_TAG) & COUNT_MASK) === 1;
}
