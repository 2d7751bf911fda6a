/**
 * Changing many items of a list at once, with one barrier for all. These work on addresses as plain
 * numbers, so none may be inlined where the optimiser could carry one across a collection.
 */
import { memmove } from "../../js/core/libc.ts";
import {
  addressOf,
  advance,
  bitsOf,
  type int,
  isWasm,
  itemsOf,
  layoutOf,
  likely,
  pointerTo,
  reinterpret,
  type Value,
  valueFromBits,
} from "../../system.ts";
import { Cell, type EphemeronList, ValueList, type WeakList } from "../cell.ts";
import { PAGE_SIZE } from "../memory.ts";
import { isOnHeap } from "../roots.ts";
import { CELL_TAG } from "../values.ts";
import { readWord, WORD, writeWord } from "../words.ts";
import { isYoung } from "./nursery.ts";
import { LARGEST_PAGED_CELL, Page, pageOf } from "./pages.ts";
import { makeDirty, rememberRange } from "./remembered.ts";

const LONGEST_LOOPED_COPY = 6;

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
  if (!likely(isYoung(bitsOf(to)))) rememberItems(to, start, count);
}

/** @noinline */
export function fillValues(list: ValueList, from: int, to: int, value: Value): void {
  const items = addressOf(itemsOf(list));
  for (let index = from; index < to; index++) writeWord(items + index * WORD, bitsOf(value));
  if (isYoung(bitsOf(value)) && !isYoung(bitsOf(list))) {
    rememberItems(list, items + from * WORD, to - from);
  }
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
  writeWord(cell + 2 * WORD, length);
  writeWord(cell + WORD, readWord(cell));
  writeWord(cell, bitsOf(layoutOf(Filler)));
  return listAt(cell + WORD);
}

/** Out of line, since the compiler takes a reference made of computed bits for no cell. @noinline */
function listAt(address: int): ValueList {
  return reinterpret<ValueList>(valueFromBits(address + CELL_TAG));
}

/** A large cell must stay large, and start within its block's first page. */
function canShrinkLarge(cell: int, length: int): boolean {
  // As a word, the length could pass for a young cell's address where those are small.
  if (isWasm && isYoung(length)) return false;
  return (length + 2) * WORD > LARGEST_PAGED_CELL && cell - pageOf(cell) < PAGE_SIZE - 2 * WORD;
}

/** @inline */
function isLarge(list: ValueList): boolean {
  return (list.length + 2) * WORD > LARGEST_PAGED_CELL;
}

/** @noinline */
function rememberItems(list: ValueList, start: int, count: int): void {
  const isMostOfLarge = count * 8 > list.length && isLarge(list) && isOnHeap(bitsOf(list));
  if (isMostOfLarge) makeDirty(bitsOf(list) - CELL_TAG);
  else rememberRange(start, start + count * WORD);
}

/** An item of a weak list, or a key of an ephemeron list. @inline */
export function readWeak(list: WeakList | EphemeronList, index: int): Value {
  return reinterpret<WeakList>(list)[index];
}
