/**
 * Runs minor collections, and sizes the nursery so that they stay short. A small nursery stays in
 * the cache, and a large one gives its cells time to die.
 *
 * Where most young cells survive, copying them is wasted work, so for a while new cells are made
 * straight in the old generation. Then the nursery has another turn, to see if that still holds.
 */
import { type int, isLinked, linkedWith, max, min, type Pointer, quotient } from "../../system.ts";
import { readWorkClock } from "../clock.ts";
import { KILOBYTE, MEGABYTE } from "../memory.ts";
import { findRoots } from "../roots.ts";
import { isBatch, isStressed } from "../settings.ts";
import { heapTotals } from "../statistics.ts";
import { countOldBytes } from "./cycle.ts";
import { isDecided } from "./mark.ts";
import { promoteSurvivors } from "./minor.ts";
import {
  CLEARED_AHEAD,
  emptyNursery,
  lendOldRoom,
  poisonNursery,
  usedYoungBytes,
  youngCapacity,
} from "./nursery.ts";
import { adoptExternal, sweepYoungOwners } from "./owners.ts";
import { tracingTotals } from "./report.ts";
import { extendOldRoom, takeOldRoom } from "./room.ts";
import { faultTime } from "./spares.ts";

export const FIRST_NURSERY = MEGABYTE;
const SMALLEST_NURSERY = 512 * KILOBYTE;
export const LARGEST_NURSERY = 8 * MEGABYTE;
/** In nanoseconds: the nursery grows towards the first, and shrinks to it once past the second. */
const AIMED_PAUSE = 500_000;
const LONGEST_PAUSE = 800_000;
/** A deep stack makes each collection long whatever the nursery's size, so they are kept rare. */
const NURSERY_FOR_FRAME = 512;
const LONGEST_BYPASS = 32 * MEGABYTE;

/** How much of the nursery last survived, in sixteenths. */
export let survival: int = 0;
export let isBypassing: boolean = false;
/** How many more bytes are to bypass the nursery, and how many did the last time. */
export let bypassLeft: int = 0;
let lastBypass: int = 0;

/** Returns how much memory outside the heap the survivors own. @noinline */
export function collectYoung(frame: Pointer): int {
  const frameCount = findRoots(frame);
  const used = usedYoungBytes();
  const start = readCopyingClock();
  const promoted = promoteSurvivors();
  const time = readCopyingClock() - start;
  const owned = isLinked(adoptExternal) ? linkedWith(adoptExternal, sweepYoungOwners)() : 0;
  countOldBytes(promoted + owned);
  heapTotals.allocated += used;
  tracingTotals.young += used;
  tracingTotals.promoted += promoted;
  if (isStressed) {
    poisonNursery();
    return owned;
  }
  let capacity = youngCapacity;
  if (used > CLEARED_AHEAD) survival = quotient(16 * promoted, used);
  if (used > capacity >> 1 || time > LONGEST_PAUSE) {
    const least = min(max(SMALLEST_NURSERY, frameCount * NURSERY_FOR_FRAME), LARGEST_NURSERY);
    if (!isBatch) capacity = max(nextCapacity(promoted, time), least) & -CLEARED_AHEAD;
    const isWasted = survival >= 12 && (lastBypass > 0 || capacity < youngCapacity * 2);
    lastBypass = isWasted ? min(max(2 * lastBypass, capacity), LONGEST_BYPASS) : 0;
    bypassLeft = lastBypass;
  }
  emptyNursery(capacity, false);
  return owned;
}

/** It leaves out what a smaller nursery would not shorten. */
function readCopyingClock(): int {
  return isStressed ? 0 : readWorkClock() - faultTime;
}

function nextCapacity(promoted: int, time: int): int {
  const capacity = youngCapacity;
  const fitting = quotient(capacity * AIMED_PAUSE, time + 1);
  // A burst of survivors may not come again, so unless most survived, it only halves the nursery.
  if (time > LONGEST_PAUSE) return max(fitting, promoted > capacity >> 1 ? 0 : capacity >> 1);
  if (promoted <= capacity >> 5) return capacity;
  return min(max(fitting, capacity), min(2 * capacity, LARGEST_NURSERY));
}

/** The nursery must be empty. A cell that bypassed it is white, which will come to mean dead. */
export function chooseWhetherToBypass(): void {
  isBypassing = bypassLeft > 0 && !isDecided;
}

/** Room for a cell, and for some more after it. Returns how much in all. */
export function bypassNursery(size: int): int {
  const start = takeOldRoom(size);
  const end = extendOldRoom(start + size, CLEARED_AHEAD);
  lendOldRoom(start, size, end);
  bypassLeft -= end - start;
  return end - start;
}
