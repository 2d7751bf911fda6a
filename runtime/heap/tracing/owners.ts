/** The cells that own memory outside the heap, which is freed when they are found dead. */
import {
  addressOf,
  bitsOf,
  type int,
  isWasm,
  min,
  pointerTo,
  reinterpret,
  valueFromBits,
} from "../../system.ts";
import type { ExternalMemory } from "../external.ts";
import { alignUp, BLOCK_UNIT, free, HUGE_PAGE_SIZE, MEGABYTE, vacateRange } from "../memory.ts";
import { CELL_TAG } from "../values.ts";
import { isForwarding, readWord, WORD, WordStack, writeWord } from "../words.ts";
import { isWhite } from "./mark.ts";
import { closeNursery, isYoung } from "./nursery.ts";
import { RETURNING_SHIFT } from "./spares.ts";

/** How much memory young cells may come to own before a collection. */
const MOST_YOUNG_PRESSURE = 8 * MEGABYTE;
/** Each counts as this much more, which bounds how many one collection frees. */
const OWNER_PRESSURE = 1024;
/** A larger block gives up its memory a piece at a time before it is freed. */
const LARGEST_FREED_AT_ONCE = 8 * MEGABYTE;
/** In the units of cycle.ts. */
const OWNER_WORK = 128;

/** Tagged words, which keep nothing alive. */
const youngOwners = new WordStack();
const oldOwners = new WordStack();
/** The offset in `oldOwners` below which all is still to be swept. */
let cursor: int = 0;
/** Pairs of a dead block, and how much of it still has memory. */
const dyingBlocks = new WordStack();
let youngPressure: int = 0;
/** What counts towards the heap's limit, of all that old cells own. */
export let ownedBytes: int = 0;

/**
 * The functions below are linked only with this one, so that most programs need no `malloc`.
 * @noinline
 */
export function adoptExternal(memory: ExternalMemory): void {
  youngOwners.add(bitsOf(memory));
  freeSome(memory.size >> RETURNING_SHIFT);
  youngPressure += memory.size + OWNER_PRESSURE;
  if (isUnderPressure()) closeNursery();
}

/** @inline */
export function isUnderPressure(): boolean {
  return youngPressure > MOST_YOUNG_PRESSURE;
}

/** After a minor collection. Returns how many bytes the survivors own. */
export function sweepYoungOwners(): int {
  let bytes = 0;
  while (!youngOwners.isEmpty) {
    const word = youngOwners.pop();
    const header = readWord(word - CELL_TAG);
    if (isForwarding(header) || !isYoung(word)) {
      oldOwners.add(isYoung(word) ? header + CELL_TAG : word);
      bytes += memoryNamedBy(word).size;
      ownedBytes += memoryNamedBy(word).usedSize;
    } else {
      disposeOf(memoryNamedBy(word));
    }
  }
  youngPressure = 0;
  return bytes;
}

/** @inline */
export function startSweepingOwners(): void {
  cursor = oldOwners.size;
}

/** Once cells have moved. Returns what is left of the budget: something only if all is done. */
export function sweepSomeOwners(budget: int): int {
  let rest = budget;
  for (; rest > 0 && cursor > 0; rest -= OWNER_WORK) {
    cursor -= WORD;
    const word = readWord(oldOwners.start + cursor);
    if (isWhite(word)) {
      oldOwners.remove(cursor);
      ownedBytes -= memoryNamedBy(word).usedSize;
      rest -= disposeOf(memoryNamedBy(word)) >> RETURNING_SHIFT;
    } else if (isForwarding(readWord(word - CELL_TAG))) {
      writeWord(oldOwners.start + cursor, readWord(word - CELL_TAG) + CELL_TAG);
    }
  }
  return rest;
}

/** Returns how many bytes it has freed so far. */
function disposeOf(memory: ExternalMemory): int {
  if (!isWasm && memory.usedSize > LARGEST_FREED_AT_ONCE) {
    dyingBlocks.addPair(addressOf(memory.data), memory.usedSize);
    return 0;
  }
  free(memory.data);
  return min(memory.usedSize, LARGEST_FREED_AT_ONCE);
}

/** @inline */
export function hasMemoryToFree(): boolean {
  return !dyingBlocks.isEmpty;
}

/** Returns what is left of the budget. */
export function freeSome(budget: int): int {
  let rest = budget;
  for (; rest > 0 && hasMemoryToFree(); rest -= HUGE_PAGE_SIZE >> RETURNING_SHIFT) {
    const size = dyingBlocks.pop();
    const block = dyingBlocks.pop();
    if (size < 2 * HUGE_PAGE_SIZE) {
      free(pointerTo(block));
      continue;
    }
    const start = alignUp(block + size - HUGE_PAGE_SIZE, BLOCK_UNIT) - BLOCK_UNIT;
    vacateRange(start, HUGE_PAGE_SIZE);
    dyingBlocks.addPair(block, start - block);
  }
  return rest;
}

/** @inline */
function memoryNamedBy(word: int): ExternalMemory {
  return reinterpret<ExternalMemory>(valueFromBits(word));
}
