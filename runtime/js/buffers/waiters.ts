/** The promises of `Atomics.waitAsync`, each of which waits on one address in shared memory. */
import { Cell } from "../../heap/cell.ts";
import { addressOf, type int, reinterpret } from "../../system.ts";
import { entryOf } from "../core/declare.ts";
import { FunctionInfo, makeNativeClosure, type NativeClosure } from "../core/function.ts";
import { NO_VALUES } from "../core/list.ts";
import { type JSPromise, makePromise } from "../promise/promise.ts";
import { holdTimer, scheduleTimer, Timer, unscheduleTimer } from "../timers/queue.ts";
import { TIMER_SHAPE } from "../timers/timers.ts";
import type { JSTypedArray } from "./typed-array.ts";
import type { JSArrayBuffer } from "./view.ts";

class Waiter extends Cell {
  readonly promise: JSPromise = makePromise();
  timer: Timer | undefined = undefined;
  previous: Waiter | undefined = undefined;
  next: Waiter | undefined = undefined;

  /** The buffer is held so that its address is not given to another. */
  constructor(
    readonly buffer: JSArrayBuffer,
    readonly address: int,
  ) {
    super();
  }
}

const TIME_OUT_INFO = new FunctionInfo("", 0);

/** They are woken in the order in which they came. */
let firstWaiter: Waiter | undefined;
let lastWaiter: Waiter | undefined;

/** `delay` is in nanoseconds, or undefined for no limit. As in Node, it keeps no program alive. */
export function addWaiter(array: JSTypedArray, index: int, delay: int | undefined): JSPromise {
  const waiter = new Waiter(array.buffer, addressOf(array.addressAt(index)));
  const last = lastWaiter;
  waiter.previous = last;
  if (last === undefined) firstWaiter = waiter;
  else last.next = waiter;
  lastWaiter = waiter;
  if (delay !== undefined) {
    const callback = makeNativeClosure(entryOf(timeOutWaiter), TIME_OUT_INFO, waiter);
    const timer = new Timer(TIMER_SHAPE, callback, NO_VALUES, delay, false);
    scheduleTimer(timer);
    holdTimer(timer, false);
    waiter.timer = timer;
  }
  return waiter.promise;
}

function finishWaiting(waiter: Waiter, outcome: string): void {
  const previous = waiter.previous;
  const next = waiter.next;
  if (previous === undefined) firstWaiter = next;
  else previous.next = next;
  if (next === undefined) lastWaiter = previous;
  else next.previous = previous;
  waiter.promise.resolve(outcome);
}

function timeOutWaiter(callee: NativeClosure): void {
  finishWaiting(reinterpret<Waiter>(callee.state), "timed-out");
}

/** Returns how many it woke. */
export function wakeWaiters(array: JSTypedArray, index: int, most: int): int {
  const address = addressOf(array.addressAt(index));
  let count = 0;
  for (let waiter = firstWaiter; waiter !== undefined && count < most; waiter = waiter.next) {
    if (waiter.address !== address) continue;
    const timer = waiter.timer;
    if (timer !== undefined) unscheduleTimer(timer);
    finishWaiting(waiter, "ok");
    count++;
  }
  return count;
}
