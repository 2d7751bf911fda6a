/**
 * When to collect, and how large each generation may be. Compiled code comes in here for room.
 *
 * Where most young cells survive, copying them is wasted work, so for a while new cells are made
 * straight in the old generation. Then the nursery has another turn, to see if that still holds.
 */
import {
  cString,
  frameAddress,
  hasStackMaps,
  type int,
  max,
  min,
  nullPointer,
  type Pointer,
} from "../../system.ts";
import { findHeapLimit } from "../limit.ts";
import { MEGABYTE } from "../memory.ts";
import { reportExhaustion, reportNumber, reportText } from "../messages.ts";
import { findRoots } from "../roots.ts";
import { isStressed, readSettings } from "../settings.ts";
import { heapTotals, Pauses, readCollectorClock, reportSize } from "../statistics.ts";
import { compact, compactions, sparsenessWithin } from "./compact.ts";
import { markLiveCells } from "./mark.ts";
import { promoteSurvivors } from "./minor.ts";
import {
  CLEARED_AHEAD,
  closeNursery,
  emptyNursery,
  hasYoungRoom,
  lendOldRoom,
  poisonNursery,
  takeYoungRoom,
  usedYoungBytes,
  youngSize,
} from "./nursery.ts";
import { sweepOldExternalCells, sweepYoungExternalCells } from "./owners.ts";
import {
  addLargeCell,
  clearMarks,
  countLiveBlocks,
  countLivePages,
  LARGEST_PAGED_CELL,
  largeBlocks,
  PAGE_CAPACITY,
  pagedBytes,
  pages,
  retireDeadBlocks,
  retireEmptyPages,
  trimSpares,
} from "./pages.ts";
import { makeDirty } from "./remembered.ts";
import { extendOldRoom, startSweep, takeOldRoom } from "./sweep.ts";

const SMALLEST_NURSERY = MEGABYTE;
/** A nursery grows past this only in proportion to the old generation. */
const USUAL_LARGEST_NURSERY = 8 * MEGABYTE;
const LARGEST_NURSERY = 32 * MEGABYTE;
/** Walking a frame takes about as long as copying this many bytes. */
const FRAME_COST = 16;
/** In nurseries' worth. */
const LONGEST_BYPASS = 8;
const LEAST_ALLOWANCE = 5 * MEGABYTE;
/** Old cells die even if none are added, so a cycle lasts no more than this many heaps of garbage. */
const LONGEST_CYCLE = 48;
/** How much memory outside the heap young cells may come to own before a collection. */
const MOST_YOUNG_PRESSURE = 8 * MEGABYTE;
/** In the stress mode, a major collection follows this many minor ones, and more in a large heap. */
const STRESSED_MINORS = 32;

/** The old cells that last proved to be live. */
let liveBytes: int = 0;
/** Those, and all that have become old since, with what the latter own outside the heap. */
let oldBytes: int = 0;
let allocatedAtMajor: int = 0;
/** How far the old generation may grow past that before a major collection. */
let allowance: int = LEAST_ALLOWANCE;
let youngPressure: int = 0;
let heapLimit: int = 0;
/** What the last minor collection copied, which the next is expected to as well. */
let lastPromoted: int = 0;
let isBypassing: boolean = false;
/** How many more bytes are to bypass the nursery, and how many did the last time. */
let bypassLeft: int = 0;
let lastBypass: int = 0;

/** Cleared room for a cell, when the nursery's limit is reached. @noinline @collects @collector */
export function allocateSlowly(size: int): int {
  if (youngSize === 0) {
    readSettings();
    emptyNursery(SMALLEST_NURSERY);
  }
  const isLarge = size > LARGEST_PAGED_CELL;
  let isFull = isLarge || isBypassing ? isMajorDue(size) : !hasYoungRoom(size);
  isFull ||= isBypassing && bypassLeft <= 0;
  if (isFull || isStressed || youngPressure > MOST_YOUNG_PRESSURE) {
    collect(hasStackMaps ? frameAddress() : nullPointer, isLarge || isBypassing ? size : 0);
  }
  if (isLarge) return allocateLarge(size);
  return isBypassing ? allocateOld(size) : takeYoungRoom(size, !isStressed);
}

function allocateLarge(size: int): int {
  const cell = addLargeCell(size);
  // Its first stores have no barriers, as if it were young.
  makeDirty(cell);
  countOldAllocation(size);
  return cell;
}

function allocateOld(size: int): int {
  const start = takeOldRoom(size);
  const end = extendOldRoom(start + size, CLEARED_AHEAD);
  lendOldRoom(start, size, end);
  bypassLeft -= end - start;
  countOldAllocation(end - start);
  return start;
}

function countOldAllocation(size: int): void {
  oldBytes += size;
  heapTotals.allocated += size;
}

/** Counts memory that a cell has come to own. */
export function notePressure(bytes: int): void {
  youngPressure += bytes;
  if (youngPressure > MOST_YOUNG_PRESSURE) closeNursery();
}

function isMajorDue(comingBytes: int): boolean {
  const isOverdue = heapTotals.allocated > allocatedAtMajor + (oldBytes + MEGABYTE) * LONGEST_CYCLE;
  return isOverdue || oldBytes + comingBytes > liveBytes + allowance;
}

/** @noinline */
function collect(frame: Pointer, comingBytes: int): void {
  const start = readCollectorClock();
  collectYoung(findRoots(frame));
  const isTurn = isStressed && minorPauses.count % (STRESSED_MINORS + (liveBytes >> 12)) === 0;
  minorPauses.add(start);
  if (isTurn || isMajorDue(comingBytes + (lastPromoted >> 1))) collectOld(comingBytes);
}

function collectYoung(frameCount: int): void {
  const used = usedYoungBytes();
  const promoted = promoteSurvivors();
  oldBytes += promoted + sweepYoungExternalCells();
  youngPressure = 0;
  heapTotals.allocated += used;
  mostOld = max(mostOld, oldBytes);
  lastPromoted = promoted;
  if (isStressed) {
    poisonNursery();
    return;
  }
  const size = nextNurserySize(promoted + frameCount * FRAME_COST);
  if (used > youngSize >> 1) {
    const isWasted = size === youngSize && promoted > used - (used >> 2);
    lastBypass = isWasted ? min(max(2 * lastBypass, size), LONGEST_BYPASS * size) : 0;
    bypassLeft = lastBypass;
  }
  isBypassing = bypassLeft > 0;
  emptyNursery(size);
}

/** A small nursery stays in the cache, and a large one gives its cells time to die. */
function nextNurserySize(work: int): int {
  const largest = min(max(USUAL_LARGEST_NURSERY, liveBytes >> 2), LARGEST_NURSERY);
  if (work > youngSize >> 5 && youngSize * 2 <= largest) return youngSize * 2;
  return youngSize > largest * 2 ? youngSize >> 1 : youngSize;
}

function collectOld(comingBytes: int): void {
  const start = readCollectorClock();
  clearMarks(pages);
  clearMarks(largeBlocks);
  markLiveCells();
  const pagedLiveBytes = countLivePages();
  sweepOldExternalCells();
  planNextCycle(pagedLiveBytes + countLiveBlocks(), comingBytes);

  retireDeadBlocks();
  retireEmptyPages();
  // Gaps that the next cycle will fill are no waste.
  if (isStressed || pagedBytes() > pagedLiveBytes + allowance + (allowance >> 1) + youngSize) {
    compact(isStressed ? PAGE_CAPACITY : sparsenessWithin(allowance >> 2));
  }
  trimSpares(isStressed ? 0 : allowance);
  startSweep(0);
  majorPauses.add(start);
}

function planNextCycle(markedBytes: int, comingBytes: int): void {
  if (heapLimit === 0) heapLimit = findHeapLimit();
  if (markedBytes + comingBytes > heapLimit) reportExhaustion();
  // With no nursery to catch any garbage, marking is most of the cost of allocation.
  const eighths = isBypassing && oldBytes - markedBytes > allowance >> 1 ? 6 : 3;
  const growth = max((markedBytes * eighths) >> 3, youngSize);
  allowance = LEAST_ALLOWANCE + min(growth, heapLimit - markedBytes);
  liveBytes = markedBytes;
  oldBytes = markedBytes;
  allocatedAtMajor = heapTotals.allocated;
  heapTotals.mostLive = max(heapTotals.mostLive, markedBytes);
}

const minorPauses = new Pauses();
const majorPauses = new Pauses();
let mostOld: int = 0;

/** Changes whenever weak references may have been cleared. */
export function clearingCount(): int {
  return majorPauses.count;
}

/** The program has nothing to do until `due`. Returns the time, no later, to call again. */
export function useIdleTime(due: int): int {
  return due;
}

export function reportManagerStatistics(): void {
  reportText(cString("gc: "));
  reportSize(heapTotals.allocated + usedYoungBytes(), cString(" KB allocated; at most "));
  reportSize(mostOld, cString(" KB old; "));
  reportNumber(compactions, cString(" compactions\n"));
  minorPauses.report(cString("gc: minor: "));
  majorPauses.report(cString("gc: major: "));
}
