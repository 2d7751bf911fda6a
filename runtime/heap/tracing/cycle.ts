/**
 * A cycle of the old generation, as a series of steps, and when the next is due.
 *
 * Each step has a budget of *work*, whose unit is about the time that marking takes over one byte.
 * What follows marking needs to know all that can be reached, so it goes on only at a *standstill*:
 * when the nursery has just been emptied, the roots shaded, and nothing is grey.
 */
import { type int, isLinked, linkedWith, max, min } from "../../system.ts";
import { findHeapLimit } from "../limit.ts";
import { MEGABYTE } from "../memory.ts";
import { isBatch, isStressed, wantsVerifying } from "../settings.ts";
import { heapTotals } from "../statistics.ts";
import {
  chooseAllPages,
  chooseSparsePages,
  compactSome,
  emptiedPages,
  sparseLimit,
  stopCompacting,
} from "./compact.ts";
import { decideDeaths, isMarking, markSome, startMarking, stopMarking } from "./mark.ts";
import { youngSize } from "./nursery.ts";
import {
  adoptExternal,
  freeSome,
  hasMemoryToFree,
  ownedBytes,
  startSweepingOwners,
  sweepSomeOwners,
} from "./owners.ts";
import { tracingTotals } from "./report.ts";
import { hasMemoryToReturn, returnSome, trimSpares } from "./spares.ts";
import { largeLiveBytes, pagedLiveBytes, startSweep, sweepSome, sweptBytes } from "./sweep.ts";
import { verifyHeap } from "./verify.ts";
import { clearSomeWeakItems } from "./weak.ts";
import { bypassLeft } from "./young.ts";

export enum Phase {
  Resting,
  Marking,
  Clearing,
  Compacting,
  SweepingOwners,
  Sweeping,
}

export const ENDLESS_WORK = 1 << 60;
export const LEAST_ALLOWANCE = 5 * MEGABYTE;
const BATCH_ALLOWANCE = 48 * MEGABYTE;
/**
 * Old cells die even if none are added, so a rest lasts no more than this many heaps of garbage.
 */
const LONGEST_REST = 48;

export let phase: Phase = Phase.Resting;
/** Whether the last step ran out of grey cells, so that the next should try for a standstill. */
export let wantsStandstill: boolean = false;
/** How much may be added between the starts of two cycles. */
export let allowance: int = LEAST_ALLOWANCE;
/** What proved live of all that was old when the last whole cycle started, and what it owns. */
let liveBytes: int = 0;
let liveOwnedBytes: int = 0;
/** What has become old since that start, with what it owns; and the same at two later moments. */
let addedBytes: int = 0;
let addedAtStart: int = 0;
let addedAtSweep: int = 0;
let allocatedAtEnd: int = 0;
let emptiedAtEnd: int = 0;
/** Whether the program is idle, so that no memory is worth keeping for it. */
let isTrimming: boolean = false;
/** Whether the next cycle is to start at once, to compact. */
let isHurried: boolean = false;
let clearings: int = 0;

/** Changes whenever weak references may have been cleared. */
export function clearingCount(): int {
  return clearings;
}

export function countOldBytes(bytes: int): void {
  addedBytes += bytes;
  tracingTotals.mostOld = max(tracingTotals.mostOld, liveBytes + addedBytes);
}

/** No less than what is live in the old generation. */
export function oldBytes(): int {
  return liveBytes + liveOwnedBytes + addedBytes;
}

export function isCycleDue(comingBytes: int): boolean {
  if (phase !== Phase.Resting) return false;
  const longestRest = (liveBytes + MEGABYTE) * LONGEST_REST;
  const isOverdue = heapTotals.allocated > allocatedAtEnd + longestRest;
  const extra = isBatch ? BATCH_ALLOWANCE + (liveBytes >> 1) : 0;
  return isHurried || isOverdue || addedBytes + comingBytes > allowance + extra;
}

export function startCycle(trims: boolean): void {
  isTrimming = trims || (isTrimming && isHurried);
  phase = Phase.Marking;
  addedAtStart = addedBytes;
  startMarking();
}

/** @noinline */
export function hasWork(): boolean {
  return phase !== Phase.Resting || hasMemoryToReturn() || hasMemoryToFree();
}

/** `isYoungEmpty` says that the nursery has just been emptied and the roots shaded. @noinline */
export function doWork(budget: int, isYoungEmpty: boolean): void {
  let rest = budget;
  if (isMarking) {
    rest = markSome(rest);
    wantsStandstill = rest > 0;
    if (rest > 0 && isYoungEmpty) rest = workAtStandstill(rest);
  }
  if (phase === Phase.Sweeping) {
    // Only pages that have had no new cells since their sweep can be chosen as sparse.
    const isWhole = isStressed && (tracingTotals.cycles & 1) === 0;
    rest = sweepSome(isWhole ? ENDLESS_WORK : rest);
    if (rest > 0) finishCycle();
  }
  // Some memory goes back at every step, however busy.
  rest = returnSome(max(rest, 1));
  if (isLinked(adoptExternal)) linkedWith(adoptExternal, freeSome)(max(rest, 1));
}

function workAtStandstill(budget: int): int {
  let rest = budget;
  if (phase === Phase.Marking) {
    decideDeaths();
    phase = Phase.Clearing;
  }
  if (phase === Phase.Clearing) {
    rest = clearSomeWeakItems(rest);
    if (rest <= 0) return 0;
    clearings++;
    phase = Phase.Compacting;
  }
  if (phase === Phase.Compacting) {
    rest = compactSome(rest);
    if (rest <= 0) return 0;
    startSweepingOwners();
    phase = Phase.SweepingOwners;
  }
  if (isLinked(adoptExternal)) rest = linkedWith(adoptExternal, sweepSomeOwners)(rest);
  if (rest <= 0) return 0;
  if (wantsVerifying) verifyHeap();
  stopMarking();
  stopCompacting();
  startSweep();
  wantsStandstill = false;
  addedAtSweep = addedBytes;
  phase = Phase.Sweeping;
  return rest;
}

function finishCycle(): void {
  phase = Phase.Resting;
  const markedBytes = pagedLiveBytes + largeLiveBytes;
  const diedBytes = liveBytes + addedAtSweep - markedBytes;
  // What became old during the marking has had no chance to die, and counts towards the next cycle.
  liveBytes = max(markedBytes - (addedAtSweep - addedAtStart), markedBytes >> 1);
  addedBytes += markedBytes - liveBytes - addedAtSweep;
  liveOwnedBytes = ownedBytes;
  allocatedAtEnd = heapTotals.allocated;
  heapTotals.mostLive = max(heapTotals.mostLive, liveBytes);

  // With no nursery to catch any garbage, marking is most of the cost of allocation.
  const eighths = bypassLeft > 0 && diedBytes > allowance >> 1 ? 6 : 3;
  const growth = max((liveBytes * eighths) >> 3, youngSize);
  allowance = LEAST_ALLOWANCE + min(growth, max(findHeapLimit() - oldBytes(), 0) >> 1);
  trimSpares(isStressed || isTrimming ? 0 : allowance);
  planCompaction();
  tracingTotals.cycles++;
}

function planCompaction(): void {
  const wastedBytes = sweptBytes - pagedLiveBytes;
  tracingTotals.sweptBytes = sweptBytes;
  tracingTotals.wastedBytes = wastedBytes;
  // Gaps that the next cycle will fill are no waste.
  const bearable = isTrimming ? allowance >> 1 : allowance + (allowance >> 1) + youngSize;
  if (isStressed && (tracingTotals.cycles & 1) === 0) chooseAllPages();
  else if (wastedBytes > bearable) chooseSparsePages(allowance >> 2);
  // There is no hurry to try again what has just failed.
  const hasFailed = isHurried && emptiedPages === emptiedAtEnd;
  isHurried = sparseLimit !== 0 && !hasFailed;
  emptiedAtEnd = emptiedPages;
}
