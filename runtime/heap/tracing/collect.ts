/**
 * Compiled code comes in here for room, every few kilobytes, and this is where it is paused: for a
 * minor collection or for one step of a cycle, and seldom for both. During a cycle each allocation
 * runs up a debt of work, by which marking outpaces what is being added to the old generation.
 */
import { runInMachine } from "../../js/start/machine.ts";
import {
  frameAddress,
  hasStackMaps,
  type int,
  isLinked,
  linkedWith,
  max,
  nullPointer,
  type Pointer,
  unlikely,
} from "../../system.ts";
import { findHeapLimit, givenHeapLimit } from "../limit.ts";
import { KILOBYTE } from "../memory.ts";
import { reportExhaustion } from "../messages.ts";
import { isBatch, isStressed, readSettings } from "../settings.ts";
import { heapTotals, readCollectorClock } from "../statistics.ts";
import { CELL_TAG } from "../values.ts";
import { isBarrierBusy } from "./barrier.ts";
import {
  allowance,
  countOldBytes,
  doWork,
  ENDLESS_WORK,
  hasWork,
  isCycleDue,
  LEAST_ALLOWANCE,
  oldBytes,
  Phase,
  phase,
  startCycle,
  wantsStandstill,
} from "./cycle.ts";
import { isDecided, isMarking, shade, shadeRoots } from "./mark.ts";
import {
  allocationTop,
  CLEARED_AHEAD,
  emptyNursery,
  hasYoungRoom,
  takeYoungRoom,
  usedYoungBytes,
  youngSize,
} from "./nursery.ts";
import { isUnderPressure } from "./owners.ts";
import { LARGEST_PAGED_CELL } from "./pages.ts";
import { isRememberedSetFull, makeDirty } from "./remembered.ts";
import { fullPauses, minorPauses, stepPauses } from "./report.ts";
import { addLargeCell } from "./spares.ts";
import { noteHeap } from "./watch.ts";
import {
  bypassLeft,
  bypassNursery,
  chooseWhetherToBypass,
  collectYoung,
  FIRST_NURSERY,
  isBypassing,
  LARGEST_NURSERY,
  survival,
} from "./young.ts";

/** The budget of a step; see cycle.ts. */
export const STEP_WORK = 256 * KILOBYTE;
const STRESSED_STEP_WORK = KILOBYTE;
/**
 * The work owed for a byte that dies young, for one that gets old, and for one of a large block.
 */
const YOUNG_PACE = 2;
const OLD_PACE = 16;
const LARGE_PACE = 8;
/** A fuller nursery is emptied in a pause of its own before a standstill. */
const LARGEST_QUICK_NURSERY = 64 * KILOBYTE;
/** Stores this near the start of a new cell have no barriers; see src/opt/managed/barriers.ts. */
const UNWATCHED_START = 4 * KILOBYTE;

let debt: int = 0;
/** 0 until it is needed. */
let heapLimit: int = 0;

/** Cleared room for a cell, when the nursery's limit is reached. @noinline @collects @collector */
export function allocateSlowly(size: int): int {
  if (unlikely(youngSize === 0)) {
    readSettings();
    heapLimit = givenHeapLimit();
    emptyNursery(isBatch ? LARGEST_NURSERY : FIRST_NURSERY, false);
  }
  if (isLinked(runInMachine)) linkedWith(runInMachine, noteHeap)();
  const isLarge = size > LARGEST_PAGED_CELL;
  const frame = hasStackMaps ? frameAddress() : nullPointer;
  const isFull = isBypassing ? bypassLeft <= 0 : !isLarge && !hasYoungRoom(size);
  const comingBytes = isLarge ? size : 0;
  if (unlikely(isStressed)) stress(frame, size);
  else if (isFull || isUnderPressure() || isRememberedSetFull()) pauseForMinor(frame);
  else if (!isLarge && (debt >= STEP_WORK || isBarrierBusy())) payDebt(frame, STEP_WORK);
  if ((isLarge || isBypassing) && isCycleDue(comingBytes)) startCycle(false);
  if (isLarge) payForBlock(frame, size);
  if (unlikely(oldBytes() + comingBytes > heapLimit + LEAST_ALLOWANCE)) {
    enforceLimit(frame, comingBytes);
  }
  if (isLarge) return allocateLarge(size);
  if (isBypassing) {
    const taken = bypassNursery(size);
    countOldAllocation(taken);
    owe(taken * OLD_PACE);
    return allocationTop - size;
  }
  owe((size + CLEARED_AHEAD) * (YOUNG_PACE + ((survival * (OLD_PACE - YOUNG_PACE)) >> 4)));
  return takeYoungRoom(size, !isStressed);
}

function allocateLarge(size: int): int {
  const cell = addLargeCell(size);
  makeDirty(cell, UNWATCHED_START);
  if (isDecided) shade(cell + CELL_TAG);
  countOldAllocation(size);
  return cell;
}

function countOldAllocation(size: int): void {
  countOldBytes(size);
  heapTotals.allocated += size;
}

/** @inline */
function owe(work: int): void {
  debt = hasWork() ? debt + work : 0;
}

/** @noinline */
function pauseForMinor(frame: Pointer): void {
  const start = readCollectorClock();
  const isForBuffers = isUnderPressure();
  const owned = collectYoung(frame);
  chooseWhetherToBypass();
  minorPauses.add(start);
  if (isCycleDue(0)) startCycle(false);
  // A program that makes only large buffers comes nowhere else.
  if (isForBuffers) payForBlock(frame, owned);
}

/**
 * A large block runs up more debt than one step pays, and small cells will pay that off. If another
 * block comes first, what is over the allowance is paid at once, or the heap could outrun the
 * cycle. Each block also pays about what clearing it costs, which in a small heap is a whole cycle.
 * @noinline
 */
function payForBlock(frame: Pointer, size: int): void {
  const budget = max(max(debt - allowance, size >> 1), STEP_WORK);
  owe(size * LARGE_PACE);
  payDebt(frame, budget);
}

/** @noinline */
function payDebt(frame: Pointer, budget: int): void {
  if (hasWork() && pauseForStep(frame, budget)) debt = max(debt - budget, 0);
}

/** Returns false if it has only made ready for the step. @noinline */
export function pauseForStep(frame: Pointer, budget: int): boolean {
  const start = readCollectorClock();
  // A long step may well get to the end of marking.
  const isStandstill = isMarking && (wantsStandstill || budget > STEP_WORK);
  if (isStandstill && budget === STEP_WORK && usedYoungBytes() > LARGEST_QUICK_NURSERY) {
    collectYoung(frame);
    chooseWhetherToBypass();
    minorPauses.add(start);
    return false;
  }
  takeStep(frame, budget, isStandstill);
  stepPauses.add(start);
  return true;
}

/** @noinline */
function takeStep(frame: Pointer, budget: int, isStandstill: boolean): void {
  if (isStandstill) {
    collectYoung(frame);
    shadeRoots();
  }
  doWork(budget, isStandstill);
  if (isStandstill) chooseWhetherToBypass();
}

/** A cycle is always running, in tiny steps, and no cell is young for long. @cold */
function stress(frame: Pointer, size: int): void {
  if (phase === Phase.Resting) startCycle(false);
  takeStep(frame, STRESSED_STEP_WORK + size * LARGE_PACE, wantsStandstill);
  collectYoung(frame);
}

/** Only a cycle that the program has had no part in tells for sure what is live. @cold */
function enforceLimit(frame: Pointer, comingBytes: int): void {
  heapLimit = findHeapLimit();
  if (oldBytes() + comingBytes <= heapLimit + LEAST_ALLOWANCE) return;
  const start = readCollectorClock();
  collectYoung(frame);
  if (phase !== Phase.Resting) takeStep(frame, ENDLESS_WORK, true);
  if (oldBytes() + comingBytes > heapLimit) {
    startCycle(true);
    takeStep(frame, ENDLESS_WORK, true);
  }
  if (oldBytes() + comingBytes > heapLimit) reportExhaustion();
  fullPauses.add(start);
}
