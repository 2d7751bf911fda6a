/**
 * What the collector does while the program waits: it gets on with the cycle in hand, and once the
 * program has been quiet for a while, runs one that gives back all the memory it can.
 */
import { frameAddress, hasStackMaps, type int, max, min, nullPointer } from "../../system.ts";
import { Clock, MILLISECOND, readClock, SECOND } from "../clock.ts";
import { MEGABYTE } from "../memory.ts";
import { heapTotals } from "../statistics.ts";
import { pauseForStep, STEP_WORK } from "./collect.ts";
import { hasWork, isCycleDue, oldBytes, startCycle } from "./cycle.ts";
import { emptyNursery, youngSize } from "./nursery.ts";
import { bytesOfPages, pages } from "./pages.ts";
import { tracingTotals } from "./report.ts";
import { spareBytes } from "./spares.ts";
import { chooseWhetherToBypass, collectYoung, FIRST_NURSERY } from "./young.ts";

/** A shorter wait has no room for a step. */
const SHORTEST_IDLE = MILLISECOND >> 1;
/** A smaller heap is not worth a cycle. */
const SMALLEST_TRIMMED = 8 * MEGABYTE;
/** Allocating this much ends a quiet spell. */
const BUSY_BYTES = 32 * MEGABYTE;
/** Cycles grow rarer as a quiet spell goes on, since they find less and less. */
const FIRST_DELAY = SECOND;
const LONGEST_DELAY = 120 * SECOND;

let delay: int = FIRST_DELAY;
let quietSince: int = 0;
let allocatedWhenBusy: int = 0;
let cyclesSeen: int = -1;
let lastCycleTime: int = 0;
/** The end of the wait in which the last such cycle started. Until then, nothing more can die. */
let trimmedUntil: int = 0;

/**
 * The program has nothing to do until `due`. Returns the time, no later, to call again.
 * @noinline @collects @collector
 */
export function useIdleTime(due: int): int {
  const now = readClock(Clock.Monotonic);
  if (due - now < SHORTEST_IDLE) return due;
  const frame = hasStackMaps ? frameAddress() : nullPointer;
  if (isCycleDue(0)) startCycle(false);
  if (hasWork()) {
    pauseForStep(frame, STEP_WORK);
    return now;
  }
  const size = max(oldBytes(), bytesOfPages(pages)) + spareBytes() + youngSize;
  if (due === trimmedUntil || size < SMALLEST_TRIMMED) return due;
  const next = timeToTrim(now);
  if (now < next) return min(next, due);
  trimmedUntil = due;
  delay = min(4 * delay, LONGEST_DELAY);
  collectYoung(frame);
  emptyNursery(FIRST_NURSERY, true);
  chooseWhetherToBypass();
  startCycle(true);
  return now;
}

function timeToTrim(now: int): int {
  if (cyclesSeen !== tracingTotals.cycles) {
    cyclesSeen = tracingTotals.cycles;
    lastCycleTime = now;
  }
  if (heapTotals.allocated > allocatedWhenBusy + BUSY_BYTES) {
    allocatedWhenBusy = heapTotals.allocated;
    quietSince = now;
    delay = FIRST_DELAY;
  }
  return min(max(quietSince, lastCycleTime) + delay, lastCycleTime + LONGEST_DELAY);
}
