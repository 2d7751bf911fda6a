/**
 * Weak references. An item of a weak list is a *link*, which holds its target's address and no
 * count. A target has a flag, and a table leads from it to the chain of its links, so that its
 * death clears them at once. An ephemeron's value is in the link of its key.
 */
import {
  addressOf,
  bitsOf,
  hole,
  type int,
  layoutOf,
  likely,
  max,
  type Pointer,
  pointerTo,
  reinterpret,
  type Value,
  valueFromBits,
  type word,
} from "../../system.ts";
import { Cell, type EphemeronList, Layout, type WeakList } from "../cell.ts";
import { free } from "../memory.ts";
import { reportExhaustion } from "../messages.ts";
import { CELL_TAG } from "../values.ts";
import { readWord, WORD, writeWord } from "../words.ts";
import { HAS_ATTACHMENT, IS_WEAK_TARGET, isCounted, readMarks, writeMarks } from "./header.ts";
import { keepRecentShape } from "./kept.ts";
import { drop, retainWord } from "./release.ts";

declare function calloc(count: word, size: word): Pointer;

class WeakLink extends Cell {
  value: Value = hole;
  /** Cells, or 0. */
  target: int = 0;
  previous: int = 0;
  next: int = 0;
}

const VALUE_OFFSET = WORD;
const LEAST_TABLE_SIZE = 64 * WORD;
const GOLDEN_RATIO = (0x9e3779b9 << 32) | 0x7f4a7c15;
/** How many links each turn, and each death, pays for a FinalizationRegistry to look at. */
const LINKS_PER_TURN = 1024;
const LINKS_PER_DEATH = 16;

/** The first link of each target, probed in a line. */
let table: int = 0;
let tableSize: int = 0;
let targetCount: int = 0;
let hasCleared: boolean = false;
let searchCredit: int = 0;
let clearings: int = 0;

/** An item of a weak list, or a key of an ephemeron list. @inline */
export function readWeak(list: WeakList | EphemeronList, index: int): Value {
  const item = reinterpret<WeakList>(list)[index];
  return item instanceof WeakLink ? targetOf(item) : item;
}

/** A link lends no count, so the reference must come from a call, with one of its own. @noinline */
function targetOf(link: WeakLink): Value {
  if (link.target === 0) return hole;
  // The compiler takes computed bits for no cell.
  retainWord(link.target + CELL_TAG);
  return valueFromBits(link.target + CELL_TAG);
}

/** @noinline */
export function readEphemeronValue(list: EphemeronList, place: int): Value {
  const key = list[place];
  return key instanceof WeakLink ? key.value : list[place + 1];
}

/** @noinline */
export function writeWeak(list: WeakList, index: int, value: Value): void {
  list[index] = isCounted(bitsOf(value)) ? makeLink(value, hole) : value;
  if (value instanceof Layout) keepRecentShape(value);
}

/** A static key never dies, so its value stays in the list. @noinline */
export function writeEphemeron(list: EphemeronList, place: int, key: Value, value: Value): void {
  const old = list[place];
  if (old instanceof WeakLink && old.target + CELL_TAG === bitsOf(key)) {
    old.value = value;
    return;
  }
  const needsLink = isCounted(bitsOf(key));
  list[place] = needsLink ? makeLink(key, value) : key;
  list[place + 1] = needsLink ? hole : value;
}

/** @noinline */
function makeLink(target: Value, value: Value): WeakLink {
  const link = new WeakLink();
  const cell = bitsOf(link) - CELL_TAG;
  link.value = value;
  link.target = bitsOf(target) - CELL_TAG;
  writeMarks(cell, HAS_ATTACHMENT);
  if (targetCount * 2 * WORD >= tableSize) resizeTable(max(2 * tableSize, LEAST_TABLE_SIZE));
  const entry = entryFor(link.target);
  link.next = readWord(entry);
  if (link.next === 0) targetCount++;
  else linkAt(link.next).previous = cell;
  writeWord(entry, cell);
  writeMarks(link.target, readMarks(link.target) | IS_WEAK_TARGET);
  return link;
}

/** @inline */
export function linkAt(cell: int): WeakLink {
  return reinterpret<WeakLink>(valueFromBits(cell + CELL_TAG));
}

/** @inline */
export function isLink(cell: int): boolean {
  return readWord(cell) === bitsOf(layoutOf(WeakLink));
}

/** 0 if it has none. @inline */
export function firstLinkTo(cell: int): int {
  return likely((readMarks(cell) & IS_WEAK_TARGET) === 0) ? 0 : readWord(entryFor(cell));
}

/** Empties the link's value, and gives the word with whatever count it has. @inline */
export function takeLinkValue(link: int): int {
  const word = readWord(link + VALUE_OFFSET);
  writeWord(link + VALUE_OFFSET, bitsOf(hole));
  return word;
}

/** For a dead target. Gives the list of cells to free, which its values may have joined. */
export function clearLinksTo(target: int, condemned: int): int {
  const entry = entryFor(target);
  let link = readWord(entry);
  removeEntry(entry);
  let all = condemned;
  for (; link !== 0; link = linkAt(link).next) {
    linkAt(link).target = 0;
    const value = takeLinkValue(link);
    if (isCounted(value)) all = drop(value - CELL_TAG, all);
  }
  hasCleared = true;
  searchCredit += LINKS_PER_DEATH;
  return all;
}

/** For a dead link. */
export function detachLink(cell: int): void {
  const link = linkAt(cell);
  if (link.target === 0) return;
  if (link.next !== 0) linkAt(link.next).previous = link.previous;
  if (link.previous !== 0) {
    linkAt(link.previous).next = link.next;
  } else if (link.next !== 0) {
    writeWord(entryFor(link.target), link.next);
  } else {
    writeMarks(link.target, readMarks(link.target) & ~IS_WEAK_TARGET);
    removeEntry(entryFor(link.target));
  }
}

/**
 * Changes when weak references have been cleared. A change has every registration looked at, so
 * where there are many, it waits until turns and deaths have paid for that.
 */
export function clearingCount(): int {
  searchCredit += LINKS_PER_TURN;
  if (hasCleared && searchCredit >= targetCount) {
    hasCleared = false;
    searchCredit = 0;
    clearings++;
  }
  return clearings;
}

/** @inline */
function homeOf(target: int): int {
  return ((target * GOLDEN_RATIO) >>> 24) & (tableSize - WORD);
}

/** The address of the target's entry, or of the empty one where it would go. @noinline */
function entryFor(target: int): int {
  let place = homeOf(target);
  while (readWord(table + place) !== 0 && linkAt(readWord(table + place)).target !== target) {
    place = (place + WORD) & (tableSize - WORD);
  }
  return table + place;
}

/** Later entries move back into the gap, so that no search stops short of them. */
function removeEntry(entry: int): void {
  const mask = tableSize - WORD;
  let gap = entry - table;
  for (
    let place = (gap + WORD) & mask;
    readWord(table + place) !== 0;
    place = (place + WORD) & mask
  ) {
    const link = readWord(table + place);
    if (((place - homeOf(linkAt(link).target)) & mask) < ((place - gap) & mask)) continue;
    writeWord(table + gap, link);
    gap = place;
  }
  writeWord(table + gap, 0);
  targetCount--;
  if (tableSize > LEAST_TABLE_SIZE && targetCount * 16 * WORD < tableSize)
    resizeTable(tableSize >> 1);
}

/** @noinline */
function resizeTable(size: int): void {
  const old = table;
  const oldEnd = table + tableSize;
  table = addressOf(calloc(size, 1));
  if (table === 0) reportExhaustion();
  tableSize = size;
  for (let at = old; at < oldEnd; at += WORD) {
    const link = readWord(at);
    if (link !== 0) writeWord(entryFor(linkAt(link).target), link);
  }
  free(pointerTo(old));
}
