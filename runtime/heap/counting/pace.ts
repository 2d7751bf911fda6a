/**
 * When to look for cycles, and when to give memory back. A trial costs what it frees and what it
 * acquits, so the next one waits until the heap has grown in proportion to the latter: the work
 * stays linear in what the program allocates, however large a live graph the suspects lead to.
 */
import { cString, type int, max, min, unlikely } from "../../system.ts";
import { Clock, MILLISECOND, readClock } from "../clock.ts";
import { findHeapLimit, givenHeapLimit } from "../limit.ts";
import { KILOBYTE, MEGABYTE } from "../memory.ts";
import { reportExhaustion, reportText } from "../messages.ts";
import { isStressed, readSettings } from "../settings.ts";
import { Pauses, readCollectorClock, reportSize } from "../statistics.ts";
import { freeSpares, returnIdleMemory, spareBytes } from "./blocks.ts";
import { acquittedBytes, collectCycles, convictedBytes, suspects } from "./cycles.ts";
import { forgetRecentShapes } from "./kept.ts";

const LEAST_ALLOWANCE = 256 * KILOBYTE;
/**
 * Cycles die even if the heap does not grow, so a trial follows this many heaps of other garbage.
 */
const LONGEST_WAIT = 64;
/** A heap that halves gives its pages back at once if that is worth this much. */
const LEAST_RETURNED = 32 * MEGABYTE;
const LEAST_RETURNED_WHEN_IDLE = 4 * MEGABYTE;
/** A guess at how long a trial takes, in nanoseconds for each byte. */
const TRIAL_COST = 1;

/** The blocks from `malloc`, with the spares, and what cells own outside them. */
let heapBytes: int = 0;
let hasStarted: boolean = false;
let nextTrialAt: int = 0;
/** The most since the heap last halved, since memory was last given back, and ever. */
let recentPeak: int = 0;
let residentPeak: int = 0;
let peak: int = 0;
let freedBytes: int = 0;
let overdueAt: int = LONGEST_WAIT * MEGABYTE;
let cyclicBytes: int = 0;
let scannedBytes: int = 0;
/** What sleeping has saved up for trials, in nanoseconds. */
let idleTime: int = 0;
const trials = new Pauses();

/** Before the heap grows by this much. @inline */
export function prepareForGrowth(bytes: int): void {
  if (unlikely(heapBytes + bytes > nextTrialAt)) makeRoom(bytes);
}

/** @inline */
export function noteGrowth(bytes: int): void {
  heapBytes += bytes;
  recentPeak = max(recentPeak, heapBytes);
}

/** @inline */
export function noteShrinking(bytes: int): void {
  heapBytes -= bytes;
  if (unlikely(2 * heapBytes < recentPeak)) noteHalving();
}

/** @inline */
export function noteFreed(bytes: int): void {
  freedBytes += bytes;
}

/** @inline */
export function isTrialOverdue(): boolean {
  return unlikely(freedBytes > overdueAt);
}

/**
 * A cell may be freed in the middle of a change to others, so the trial is left to an allocation.
 * @cold
 */
export function hastenTrial(): void {
  overdueAt = freedBytes + (heapBytes + MEGABYTE) * LONGEST_WAIT;
  nextTrialAt = 0;
  freeSpares();
}

/** @cold */
function noteHalving(): void {
  nextTrialAt = min(nextTrialAt, 3 * heapBytes + LEAST_ALLOWANCE);
  returnMemoryOver(LEAST_RETURNED);
}

function returnMemoryOver(least: int): void {
  residentPeak = max(residentPeak, recentPeak);
  peak = max(peak, recentPeak);
  recentPeak = heapBytes;
  if (residentPeak - heapBytes < max(least, heapBytes)) return;
  returnIdleMemory();
  residentPeak = heapBytes;
}

/** @noinline */
function makeRoom(comingBytes: int): void {
  if (!hasStarted) {
    readSettings();
    // A bad setting is refused at once.
    givenHeapLimit();
    hasStarted = true;
    nextTrialAt = isStressed ? 0 : LEAST_ALLOWANCE;
    if (comingBytes <= nextTrialAt) return;
  }
  holdTrial(comingBytes);
}

/** @noinline */
export function holdTrial(comingBytes: int): void {
  forgetRecentShapes();
  let allowance = isStressed ? 0 : LEAST_ALLOWANCE;
  if (!suspects.isEmpty) {
    const start = readCollectorClock();
    collectCycles();
    trials.add(start);
    cyclicBytes += convictedBytes;
    scannedBytes += acquittedBytes;
    allowance += allowanceEarned();
  }
  const heapLimit = findHeapLimit();
  const needed = heapBytes - spareBytes() + comingBytes;
  if (needed > heapLimit) reportExhaustion();
  nextTrialAt = heapBytes + comingBytes + min(allowance, heapLimit - needed + (heapLimit >> 5));
  overdueAt = freedBytes + (heapBytes + MEGABYTE) * LONGEST_WAIT;
}

/** A program whose trials find little can wait longer for the next. */
function allowanceEarned(): int {
  if (isStressed) return acquittedBytes >> 5;
  return convictedBytes > acquittedBytes >> 3 ? acquittedBytes >> 1 : 2 * acquittedBytes;
}

/** The program has nothing to do until `due`. A trial may take what it has slept since the last. */
export function useIdleTime(due: int): int {
  const rest = due - readClock(Clock.Monotonic);
  if (rest < MILLISECOND >> 1) return due;
  idleTime += rest;
  if (!suspects.isEmpty && idleTime > 8 * TRIAL_COST * min(heapBytes, acquittedBytes + MEGABYTE)) {
    idleTime = 0;
    holdTrial(0);
  }
  returnMemoryOver(LEAST_RETURNED_WHEN_IDLE);
  return due;
}

export function reportManagerStatistics(): void {
  const live = heapBytes - spareBytes();
  reportText(cString("rc: "));
  reportSize(freedBytes + cyclicBytes + live, cString(" KB allocated, "));
  reportSize(freedBytes, cString(" KB freed by counts, "));
  reportSize(cyclicBytes, cString(" KB in cycles\nrc: at most "));
  reportSize(max(peak, recentPeak), cString(" KB held; at the end "));
  reportSize(live, cString(" KB live and "));
  reportSize(spareBytes(), cString(" KB spare\nrc: trials scanned "));
  reportSize(scannedBytes, cString(" KB that survived\n"));
  trials.report(cString("rc: trials: "));
}
