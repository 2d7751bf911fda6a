/** What `QUERN_GC=stats` prints as the program ends. */
import {
  cString,
  type int,
  type int32,
  load,
  max,
  type Pointer,
  quotient,
  stackBytes,
} from "../system.ts";
import { Cell } from "./cell.ts";
import { KILOBYTE } from "./memory.ts";
import { reportNumber, reportText } from "./messages.ts";
import { usedYoungBytes, youngSize } from "./nursery.ts";
import { wantsStatistics } from "./settings.ts";

declare function clock_gettime(clock: int32, time: Pointer): int32;

const MONOTONIC_CLOCK = 1;

/** In microseconds; 0 unless statistics are wanted. */
export function readCollectorClock(): int {
  if (!wantsStatistics) return 0;
  const time = stackBytes(16);
  clock_gettime(MONOTONIC_CLOCK, time);
  return load<int>(time, 0) * 1000000 + quotient(load<int32>(time, 8), 1000);
}

class Pauses extends Cell {
  count: int = 0;
  total: int = 0;
  longest: int = 0;

  add(start: int): void {
    const time = readCollectorClock() - start;
    this.count++;
    this.total += time;
    this.longest = max(this.longest, time);
  }

  report(name: Pointer): void {
    reportText(name);
    reportNumber(this.count, cString(" collections, "));
    reportNumber(this.total, cString(" us in all, longest "));
    reportNumber(this.longest, cString(" us\n"));
  }
}

class Totals extends Cell {
  allocated: int = 0;
  promoted: int = 0;
  compactions: int = 0;
  mostLive: int = 0;
  mostOld: int = 0;
}

export const minorPauses = new Pauses();
export const majorPauses = new Pauses();
export const heapTotals = new Totals();

export function reportHeapStatistics(): void {
  if (!wantsStatistics) return;
  reportText(cString("gc: "));
  reportSize(heapTotals.allocated + usedYoungBytes(), cString(" KB allocated, "));
  reportSize(heapTotals.promoted, cString(" KB promoted\n"));
  minorPauses.report(cString("gc: minor: "));
  majorPauses.report(cString("gc: major: "));
  reportText(cString("gc: "));
  reportSize(youngSize, cString(" KB young; at most "));
  reportSize(heapTotals.mostOld, cString(" KB old, "));
  reportSize(heapTotals.mostLive, cString(" KB live; "));
  reportNumber(heapTotals.compactions, cString(" compactions\n"));
}

function reportSize(bytes: int, text: Pointer): void {
  reportNumber(quotient(bytes, KILOBYTE), text);
}
