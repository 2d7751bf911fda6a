/** Writing many items of a list at once, with one barrier for all. */
import { memmove } from "../js/core/libc.ts";
import {
  addressOf,
  advance,
  bitsOf,
  type int,
  itemsOf,
  likely,
  pointerTo,
  type Value,
} from "../system.ts";
import type { ValueList } from "./cell.ts";
import { isYoung } from "./nursery.ts";
import { LARGEST_PAGED_CELL } from "./pages.ts";
import { makeDirty, rememberRange } from "./remembered.ts";
import { isOnHeap } from "./roots.ts";
import { CELL_TAG } from "./values.ts";
import { readWord, WORD, writeWord } from "./words.ts";

const LONGEST_LOOPED_COPY = 6;

/** The two ranges may overlap. */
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

export function fillValues(list: ValueList, from: int, to: int, value: Value): void {
  const items = addressOf(itemsOf(list));
  for (let index = from; index < to; index++) writeWord(items + index * WORD, bitsOf(value));
  if (isYoung(bitsOf(value)) && !isYoung(bitsOf(list))) {
    rememberItems(list, items + from * WORD, to - from);
  }
}

/** @noinline */
function rememberItems(list: ValueList, start: int, count: int): void {
  const isLarge = list.length * WORD > LARGEST_PAGED_CELL && isOnHeap(bitsOf(list));
  if (isLarge && count * 8 > list.length) makeDirty(bitsOf(list) - CELL_TAG);
  else rememberRange(start, start + count * WORD);
}
