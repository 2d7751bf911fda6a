/**
 * Weak lists and ephemerons, during marking and just after it.
 *
 * An ephemeron whose key is white *waits*: it joins a chain in a table that the key's page has,
 * with one chain for each 256 bytes. Scanning the key wakes the values, so a chain of ephemerons
 * takes one pass. Those that are still waiting at the end are cleared.
 */
import {
  bitsOf,
  hole,
  type int,
  layoutOf,
  load,
  pointerTo,
  store,
  type uint32,
} from "../../system.ts";
import { EphemeronList, type Layout, WeakList } from "../cell.ts";
import { clearBytes, PAGE_SIZE } from "../memory.ts";
import { isStatic } from "../roots.ts";
import { CELL_TAG } from "../values.ts";
import { readWord, WORD, WordStack, writeWord } from "../words.ts";
import { ITEM_WORK, isWhite, scanStretch, traceSlot } from "./mark.ts";
import { Page, pageOf } from "./pages.ts";
import { discardStack } from "./spares.ts";

/** Offsets in the record of an ephemeron that waits. */
enum Waiter {
  Slot = 0,
  Key = 8,
  Next = 16,
  Size = 24,
}

const CHAIN_SHIFT = 8;
const LINK_SIZE = 4;
const TABLE_SIZE = (PAGE_SIZE >> CHAIN_SHIFT) * LINK_SIZE;
/** In the units of cycle.ts. */
const WAITER_WORK = 64;

/** Pairs of a start and an end. */
const weakRanges = new WordStack();
export const ephemeronRanges = new WordStack();
/** Both are named by the offsets of their ends, in words for a waiter, so that 0 is none. */
const waiters = new WordStack();
const tables = new WordStack();

/** @inline */
export function isWeak(layout: Layout): boolean {
  return layout === layoutOf(WeakList) || layout === layoutOf(EphemeronList);
}

export function deferWeakItems(start: int, end: int, layout: Layout): void {
  (layout === layoutOf(WeakList) ? weakRanges : ephemeronRanges).addPair(start, end);
}

/** Returns the work that it was. */
export function scanEphemerons(start: int, end: int): int {
  let work = 0;
  for (let slot = start; slot < end; slot += 2 * WORD) {
    const key = readWord(slot);
    if (isWhite(key)) work += wait(slot, key);
    else traceEphemeron(slot);
    work += WAITER_WORK;
  }
  return work;
}

function traceEphemeron(slot: int): void {
  traceSlot(slot);
  traceSlot(slot + WORD);
}

function wait(slot: int, key: int): int {
  const isFirst = readWord(pageOf(key) + Page.Waiters) === 0;
  if (isFirst) {
    const table = tables.claim(TABLE_SIZE);
    clearBytes(tables.start + table, TABLE_SIZE);
    writeWord(pageOf(key) + Page.Waiters, tables.size);
  }
  const chain = pointerTo(chainOf(key));
  waiters.addPair(slot, key);
  waiters.add(load<uint32>(chain, 0));
  store<uint32>(chain, 0, waiters.size >> 3);
  return isFirst ? TABLE_SIZE : 0;
}

/** @inline */
function chainOf(key: int): int {
  const table = tables.start + readWord(pageOf(key) + Page.Waiters) - TABLE_SIZE;
  return table + ((key & (PAGE_SIZE - 1)) >> CHAIN_SHIFT) * LINK_SIZE;
}

/** Whether an ephemeron may be waiting for a cell. @inline */
export function hasWaiters(cell: int): boolean {
  return !tables.isEmpty && !isStatic(cell) && readWord(pageOf(cell) + Page.Waiters) !== 0;
}

/** Returns the work that it was. @noinline */
export function wakeEphemerons(cell: int): int {
  const key = cell + CELL_TAG;
  let work = 0;
  for (let link = load<uint32>(pointerTo(chainOf(key)), 0); link !== 0; work += WAITER_WORK) {
    const waiter = waiters.start + link * WORD - Waiter.Size;
    if (readWord(waiter + Waiter.Key) === key && isStillWaiting(waiter)) {
      traceEphemeron(readWord(waiter + Waiter.Slot));
    }
    link = readWord(waiter + Waiter.Next);
  }
  return work;
}

/** The program may have put another key in its place. @inline */
function isStillWaiting(waiter: int): boolean {
  return readWord(readWord(waiter + Waiter.Slot)) === readWord(waiter + Waiter.Key);
}

/** Once deaths are decided. Returns what is left of the budget: something only if all is done. */
export function clearSomeWeakItems(budget: int): int {
  discardStack(tables);
  let rest = budget;
  for (; rest > 0 && !waiters.isEmpty; rest -= WAITER_WORK) {
    waiters.top -= Waiter.Size;
    if (!isWhite(readWord(waiters.top + Waiter.Key)) || !isStillWaiting(waiters.top)) continue;
    const slot = readWord(waiters.top + Waiter.Slot);
    writeWord(slot, bitsOf(hole));
    writeWord(slot + WORD, bitsOf(hole));
  }
  while (rest > 0 && !weakRanges.isEmpty) rest -= scanStretch(weakRanges, clearDeadItems);
  if (rest > 0) {
    discardStack(waiters);
    discardStack(weakRanges);
    discardStack(ephemeronRanges);
  }
  return rest;
}

function clearDeadItems(start: int, end: int): int {
  for (let slot = start; slot < end; slot += WORD) {
    if (isWhite(readWord(slot))) writeWord(slot, bitsOf(hole));
    else traceSlot(slot);
  }
  return ((end - start) >> 3) * 2 * ITEM_WORK;
}
