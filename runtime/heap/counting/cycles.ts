/**
 * Frees cycles by trial deletion, after Bacon and Rajan. A cycle can only die when one of its cells
 * loses a reference and keeps others, which makes that cell a *suspect*. A trial takes from the
 * counts all references among what the suspects reach. A cell that still has a count is held from
 * outside, so it and all that it reaches are acquitted, and get their counts back. The rest is
 * dead.
 *
 * It needs no roots, so it can run wherever the counts are right.
 */
import { StringCell } from "../../js/core/string.ts";
import { type int, valueFromBits } from "../../system.ts";
import { CELL_TAG } from "../values.ts";
import { readWord, sizeOfCell, WORD, WordStack, writeWord } from "../words.ts";
import { recycle } from "./blocks.ts";
import {
  COUNT_MASK,
  cellIn,
  childSlotBefore,
  FLAG_MASK,
  HAS_ATTACHMENT,
  IS_GREY,
  IS_WEAK_TARGET,
  isGrey,
  lastChildSlot,
  layoutAt,
  MASKED_SIZE,
  readCount,
  readMarks,
  taggedFieldsOf,
  UNSUSPECTED,
  writeCount,
  writeMarks,
} from "./header.ts";
import { firstLinkTo, isLink, linkAt, takeLinkValue } from "./links.ts";
import { detach, releaseWord } from "./release.ts";
import { checkUnfreed } from "./verify.ts";

/** In bytes: what a header has room to say. */
const MOST_SUSPECTS = 0xfffffff8;

/** During a trial, all the cells that it has reached. */
export const suspects = new WordStack();
const acquitted = new WordStack();
/** What the last trial found, in bytes. */
export let acquittedBytes: int = 0;
export let convictedBytes: int = 0;

/** Gives a cell its lower count, with no sign, so that later decrements need no call. @noinline */
export function suspect(cell: int, count: int): void {
  writeCount(cell, count);
  if (readMarks(cell) > FLAG_MASK || !mayBeInCycle(cell)) return;
  if (suspects.top - suspects.start === MOST_SUSPECTS) return;
  suspects.push(cell);
  writeMarks(cell, readMarks(cell) + suspects.top - suspects.start);
}

/** Takes the cell with these marks off the suspects. The last one takes its place. @inline */
export function clearSuspicion(marks: int): void {
  const end = marks & ~FLAG_MASK;
  const last = suspects.pop();
  writeWord(suspects.start + end - WORD, last);
  writeMarks(last, (readMarks(last) & FLAG_MASK) + end);
}

/** Strings only lead to strings, and numbers and raw data to nothing. @inline */
function mayBeInCycle(cell: int): boolean {
  const layout = layoutAt(cell);
  if (valueFromBits(cell + CELL_TAG) instanceof StringCell) return false;
  return layout.itemsAreValues || layout.size > MASKED_SIZE || taggedFieldsOf(layout) !== 1;
}

/** @noinline */
export function collectCycles(): void {
  for (let at = suspects.start; at < suspects.top; at += WORD) {
    const cell = readWord(at);
    writeMarks(cell, (readMarks(cell) & FLAG_MASK) | IS_GREY);
    writeCount(cell, readCount(cell) & COUNT_MASK);
  }
  // The stack grows, and moves, as it is walked.
  for (let place = 0; suspects.start + place < suspects.top; place += WORD) {
    discountChildren(readWord(suspects.start + place));
  }
  acquittedBytes = 0;
  for (let at = suspects.start; at < suspects.top; at += WORD) {
    acquitIfHeld(readWord(at));
    while (!acquitted.isEmpty) recountChildren(acquitted.pop());
  }
  freeConvicted();
  suspects.reset();
  acquitted.reset();
}

/** @inline */
function putOnTrial(cell: int): void {
  writeMarks(cell, readMarks(cell) | IS_GREY);
  writeCount(cell, readCount(cell) & COUNT_MASK);
  suspects.push(cell);
}

/** @inline */
function discountChildren(cell: int): void {
  const layout = layoutAt(cell);
  for (
    let slot = lastChildSlot(cell, layout);
    slot !== 0;
    slot = childSlotBefore(slot, cell, layout)
  ) {
    const child = cellIn(slot);
    if (!isGrey(child)) {
      checkUnfreed(child);
      if (!mayBeInCycle(child)) continue;
      putOnTrial(child);
    }
    writeCount(child, readCount(child) - 1);
  }
  // An ephemeron's value may be all that holds its key.
  for (let link = firstLinkTo(cell); link !== 0; link = linkAt(link).next) {
    if (!isGrey(link)) putOnTrial(link);
  }
}

/** A link keeps its value alive only if its target is alive too. @inline */
function acquitIfHeld(cell: int): void {
  if (!isGrey(cell) || readCount(cell) === 0) return;
  if (isLink(cell) && linkAt(cell).target !== 0 && isGrey(linkAt(cell).target)) return;
  acquit(cell);
  acquitted.push(cell);
}

/** @inline */
function acquit(cell: int): void {
  writeMarks(cell, readMarks(cell) & ~IS_GREY);
  writeCount(cell, readCount(cell) | UNSUSPECTED);
}

/** @inline */
function recountChildren(cell: int): void {
  const layout = layoutAt(cell);
  acquittedBytes += sizeOfCell(cell, layout);
  for (
    let slot = lastChildSlot(cell, layout);
    slot !== 0;
    slot = childSlotBefore(slot, cell, layout)
  ) {
    const child = cellIn(slot);
    if (!isGrey(child) && !mayBeInCycle(child)) continue;
    writeCount(child, readCount(child) + 1);
    acquitIfHeld(child);
  }
  for (let link = firstLinkTo(cell); link !== 0; link = linkAt(link).next) acquitIfHeld(link);
}

/** A dead cell's layout may be dead too, so all are measured before any is freed. */
function freeConvicted(): void {
  for (let at = suspects.start; at < suspects.top; at += WORD) {
    const cell = readWord(at);
    if (!isGrey(cell)) continue;
    const layout = layoutAt(cell);
    for (
      let slot = lastChildSlot(cell, layout);
      slot !== 0;
      slot = childSlotBefore(slot, cell, layout)
    ) {
      if (!isGrey(cellIn(slot)) && !mayBeInCycle(cellIn(slot))) releaseWord(readWord(slot));
    }
    if (isLink(cell)) takeLinkValue(cell);
    // Only a link can be held and still be here: its target is dead.
    if (readCount(cell) !== 0) acquit(cell);
    else writeCount(cell, sizeOfCell(cell, layout) >> 3);
  }
  convictedBytes = 0;
  for (let at = suspects.start; at < suspects.top; at += WORD) {
    const cell = readWord(at);
    if (!isGrey(cell)) continue;
    const size = readCount(cell) * WORD;
    if ((readMarks(cell) & (IS_WEAK_TARGET | HAS_ATTACHMENT)) !== 0) detach(cell, 0);
    recycle(cell, size);
    convictedBytes += size;
  }
}
