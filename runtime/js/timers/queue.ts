/** The timers that are set, in a binary heap by when they are due, and the running of them. */
import type { ValueList } from "../../heap/cell.ts";
import { Clock, MILLISECOND, readClock, SECOND, TIME_SIZE } from "../../heap/clock.ts";
import { useIdleTime } from "../../heap/manager.ts";
import {
  type int,
  type int32,
  linkedWith,
  max,
  nullPointer,
  type Pointer,
  quotient,
  stackBytes,
  store,
  type Value,
} from "../../system.ts";
import { flushOutput } from "../console/output.ts";

import { List } from "../core/list.ts";
import type { Shape } from "../core/shape.ts";
import { enterAsyncContext } from "../promise/context.ts";
import { hasPoller, isPollerHeld, pollFiles, runCallback, setPoller } from "./hooks.ts";
import { finishTurn, setTimerRunner } from "./loop.ts";
import { Task } from "./task.ts";

declare function nanosleep(time: Pointer, rest: Pointer): int32;

const NOT_QUEUED = -1;

/** The object that `setTimeout`, `setInterval` or `setImmediate` gives. */
export class Timer extends Task {
  /** Its index in the heap; any other number while it is an immediate that waits. */
  place: int = NOT_QUEUED;
  due: int = 0;
  /** Orders the timers that are due at once. */
  serial: int = 0;
  /** Zero until the program asks for it as a number. */
  id: int = 0;
  isCleared: boolean = false;
  /** Whether the program stays alive for it. */
  isHeld: boolean = true;

  /** `delay` is in nanoseconds, and zero for an immediate. */
  constructor(
    shape: Shape,
    callback: Value,
    values: ValueList,
    readonly delay: int,
    readonly repeats: boolean,
  ) {
    super(shape, callback, values);
  }

  isBefore(other: Timer): boolean {
    return this.due !== other.due ? this.due < other.due : this.serial < other.serial;
  }
}

const heap = new List<Timer>();
let immediates: List<Timer> | undefined;
let serialCount: int = 0;
/** How many held timers wait. */
let heldCount: int = 0;
let hasStarted: boolean = false;

/** Sets a timer, or sets it again from now. */
export function scheduleTimer(timer: Timer): void {
  unscheduleTimer(timer);
  setTimerRunner(runRound);
  if (timer.isHeld) heldCount++;
  if (timer.delay === 0) {
    const waiting = immediates ?? new List<Timer>();
    timer.place = waiting.length;
    waiting.push(timer);
    immediates = waiting;
    return;
  }
  timer.due = readClock(Clock.Monotonic) + timer.delay;
  timer.serial = serialCount++;
  heap.push(timer);
  settle(timer, heap.length - 1);
}

export function unscheduleTimer(timer: Timer): void {
  const place = timer.place;
  if (place === NOT_QUEUED) return;
  timer.place = NOT_QUEUED;
  if (timer.isHeld) heldCount--;
  if (timer.delay === 0) return;
  const last = heap.pop();
  if (last !== timer) settle(last, place);
}

export function holdTimer(timer: Timer, isHeld: boolean): void {
  if (timer.place !== NOT_QUEUED && timer.isHeld !== isHeld) heldCount += isHeld ? 1 : -1;
  timer.isHeld = isHeld;
}

/** Moves a timer up or down from a free place, to where it belongs. */
function settle(timer: Timer, start: int): void {
  let place = start;
  while (place > 0 && timer.isBefore(heap.at((place - 1) >> 1))) {
    place = moveTo(heap.at((place - 1) >> 1), place);
  }
  for (let child = place * 2 + 1; child < heap.length; child = place * 2 + 1) {
    if (child + 1 < heap.length && heap.at(child + 1).isBefore(heap.at(child))) child++;
    if (!heap.at(child).isBefore(timer)) break;
    place = moveTo(heap.at(child), place);
  }
  moveTo(timer, place);
}

/** Returns the place that it has left. */
function moveTo(timer: Timer, place: int): int {
  const left = timer.place;
  heap.items[place] = timer;
  timer.place = place;
  return left;
}

/** In nanoseconds, or -1 if nothing waits. */
export function timeToNextRound(): int {
  if (heldCount === 0) return -1;
  if (immediates !== undefined) return 0;
  return heap.length === 0 ? -1 : max(heap.at(0).due - readClock(Clock.Monotonic), 0);
}

/** One round of Node's loop: the timers that are due, the files that are ready, and then the immediates. */
export function runRound(): boolean {
  if (!isLoopAlive()) return false;
  if (heap.length > 0) {
    // Node's loop is seldom ready within a millisecond, so programs expect such timers to be first.
    const isUrgent = !hasStarted && heap.at(0).delay === MILLISECOND;
    if ((immediates === undefined && !hasPoller()) || isUrgent) sleepUntil(heap.at(0).due);
  }
  hasStarted = true;
  runDueTimers();
  if (hasPoller()) linkedWith(setPoller, waitForFiles)();
  const waiting = immediates;
  immediates = undefined;
  for (let index = 0; waiting !== undefined && index < waiting.length; index++) {
    if (waiting.at(index).place !== NOT_QUEUED) fire(waiting.at(index));
  }
  return true;
}

/** @inline */
export function isLoopAlive(): boolean {
  return heldCount > 0 || isPollerHeld;
}

function waitForFiles(): void {
  let milliseconds = -1;
  if (immediates !== undefined || !isLoopAlive()) milliseconds = 0;
  else if (heap.length > 0) {
    const rest = max(heap.at(0).due - readClock(Clock.Monotonic), 0);
    milliseconds = quotient(rest + (MILLISECOND >> 1), MILLISECOND);
  }
  if (milliseconds !== 0) flushOutput();
  pollFiles(milliseconds);
}

function runDueTimers(): void {
  // Node counts whole milliseconds, so timers that were set together run in one round.
  const end = heap.length === 0 ? 0 : readClock(Clock.Monotonic) + (MILLISECOND >> 1);
  while (heap.length > 0 && heap.at(0).due <= end) {
    sleepUntil(heap.at(0).due);
    fire(heap.at(0));
  }
}

function fire(timer: Timer): void {
  unscheduleTimer(timer);
  enterAsyncContext(timer.context);
  runCallback(timer.callback, timer, timer.values);
  if (timer.repeats && !timer.isCleared) scheduleTimer(timer);
  finishTurn();
}

/** The heap gets the time first. */
export function sleepUntil(due: int): void {
  const time = stackBytes(TIME_SIZE);
  while (readClock(Clock.Monotonic) < due) {
    flushOutput();
    const rest = useIdleTime(due) - readClock(Clock.Monotonic);
    if (rest <= 0) continue;
    store<int>(time, 0, quotient(rest, SECOND));
    store<int>(time, 8, rest % SECOND);
    nanosleep(time, nullPointer);
  }
}
