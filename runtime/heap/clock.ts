import { type int, type int32, isWasm, load, type Pointer, stackBytes } from "../system.ts";

declare function clock_gettime(clock: int32, time: Pointer): int32;

export const SECOND = 1000000000;
export const MILLISECOND = 1000000;
/** The size of a `struct timespec`, whose second member is its nanoseconds. */
export const TIME_SIZE = 16;

export enum Clock {
  Calendar,
  Monotonic,
  /** The time for which the process has run. */
  Processor,
}

/** In nanoseconds. */
export function readClock(clock: Clock): int {
  const time = stackBytes(TIME_SIZE);
  clock_gettime(clock, time);
  return load<int>(time, 0) * SECOND + load<int32>(time, 8);
}

/** For timing the collector: it leaves out other processes' turns, where the system can. */
export function readWorkClock(): int {
  return readClock(isWasm ? Clock.Monotonic : Clock.Processor);
}
