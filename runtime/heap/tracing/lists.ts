/**
 * Changing many items of a list at once, with one barrier for all. These work on addresses as plain
 * numbers, so none may be inlined where the optimiser could carry one across a collection.
 */
import { memmove } from "../../js/core/libc.ts";
import {
  addressOf,
  advance,
  bitsOf,
  hole,
  type int,
  itemsOf,
  layoutOf,
  likely,
  pointerTo,
  reinterpret,
  unlikely,
  type Value,
  valueFromBits,
} from "../../system.ts";
import { Cell, type EphemeronList, ValueList, type WeakList } from "../cell.ts";
import { PAGE_SIZE } from "../memory.ts";
import { isOnHeap } from "../roots.ts";
import { CELL_TAG } from "../values.ts";
import { readWord, WORD, writeWord } from "../words.ts";
import { traceRange } from "./barrier.ts";
import { sparseLimit } from "./compact.ts";
import { greyRanges, isDecided, isMarking, isWhite } from "./mark.ts";
import { isYoung } from "./nursery.ts";
import { isMarked, LARGEST_PAGED_CELL, Page, pageOf } from "./pages.ts";
import { makeDirty, rememberRange } from "./remembered.ts";

const LONGEST_LOOPED_COPY = 6;
/** A longer list would take a minor collection too long to scan. */
const LONGEST_DIRTY = 256 * 1024;
/**
 * A length may take the place of an item that the collector will still read. This is past its bits.
 */
const NO_ADDRESS = 1 << 63;

/** The two ranges may overlap. @noinline */
export function copyValues(
  to: ValueList,
  toIndex: int,
  from: ValueList,
  fromIndex: int,
  count: int,
): void {
  const start = addressOf(itemsOf(to)) + toIndex * WORD;
  const source = advance(itemsOf(from), fromIndex * WORD);
  if (count > LONGEST_LOOPED_COPY || (to === from && count > 0)) {
    memmove(pointerTo(start), source, count * WORD);
  } else {
    for (let offset = 0; offset < count * WORD; offset += WORD) {
      writeWord(start + offset, readWord(addressOf(source) + offset));
    }
  }
  if (likely(isYoung(bitsOf(to)))) return;
  rememberItems(to, start, count);
  // Items that move within a list matter only if marking is part way through it, or records slots.
  const mayHide = to !== from || !greyRanges.isEmpty || sparseLimit !== 0;
  if (unlikely(isMarking) && mayHide) traceItems(to, start, count);
}

/** @noinline */
export function fillValues(list: ValueList, from: int, to: int, value: Value): void {
  const items = addressOf(itemsOf(list));
  for (let index = from; index < to; index++) writeWord(items + index * WORD, bitsOf(value));
  if (!isOnHeap(bitsOf(value)) || isYoung(bitsOf(list))) return;
  if (isYoung(bitsOf(value))) rememberItems(list, items + from * WORD, to - from);
  else if (isMarking) traceItems(list, items + from * WORD, to - from);
}

/** What is left where a list used to start, in case the collector still finds a reference to it. */
class Filler extends Cell {}

/**
 * The list without its first item, in constant time on average. The list's start moves, so any
 * other reference to it must not be used again.
 * @noinline
 */
export function dropFirstValue(list: ValueList): ValueList {
  const length = list.length - 1;
  const cell = bitsOf(list) - CELL_TAG;
  if (!isOnHeap(bitsOf(list)) || (isLarge(list) && !canShrinkLarge(cell, length))) {
    const rest = new ValueList(length);
    copyValues(rest, 0, list, 1, length);
    return rest;
  }
  if (isLarge(list)) writeWord(pageOf(cell) + Page.LargeCell, cell + WORD);
  writeWord(cell + 2 * WORD, length | NO_ADDRESS);
  writeWord(cell + WORD, readWord(cell));
  writeWord(cell, bitsOf(layoutOf(Filler)));
  return listAt(cell + WORD);
}

/**
 * Out of line, since the compiler takes a reference made of computed bits for no cell.
 * @noinline
 */
function listAt(address: int): ValueList {
  return reinterpret<ValueList>(valueFromBits(address + CELL_TAG));
}

/** A large cell must stay large, and start within its block's first page. */
function canShrinkLarge(cell: int, length: int): boolean {
  return (length + 2) * WORD > LARGEST_PAGED_CELL && cell - pageOf(cell) < PAGE_SIZE - 2 * WORD;
}

/** @inline */
function isLarge(list: ValueList): boolean {
  return (list.length + 2) * WORD > LARGEST_PAGED_CELL;
}

/** @noinline */
function rememberItems(list: ValueList, start: int, count: int): void {
  const isMostOfLarge = count * 8 > list.length && isLarge(list) && isOnHeap(bitsOf(list));
  if (isMostOfLarge && list.length <= LONGEST_DIRTY) {
    makeDirty(bitsOf(list) - CELL_TAG, (list.length + 2) * WORD);
  } else {
    rememberRange(start, start + count * WORD);
  }
}

/** A list that marking has yet to reach, as a new one has, needs nothing. @noinline */
function traceItems(list: ValueList, start: int, count: int): void {
  const word = bitsOf(list);
  if (isOnHeap(word)) {
    if (isLarge(list) ? readWord(pageOf(word) + Page.IsScanned) === 0 : !isMarked(word)) return;
  }
  traceRange(start, start + count * WORD);
}

/**
 * An item of a weak list, or a key of an ephemeron list. One that is known to be dead is the hole,
 * though it may not have been cleared yet.
 * @inline
 */
export function readWeak(list: WeakList | EphemeronList, index: int): Value {
  const item = reinterpret<WeakList>(list)[index];
  return unlikely(isDecided) && hasDied(item) ? hole : item;
}

/** @noinline */
function hasDied(item: Value): boolean {
  return isWhite(bitsOf(item));
}
