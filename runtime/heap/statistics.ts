/** What `QUERN_GC=stats` prints as the program ends. */
import { cString, type int, max, type Pointer, quotient } from "../system.ts";
import { Cell } from "./cell.ts";
import { Clock, readClock } from "./clock.ts";
import { KILOBYTE } from "./memory.ts";
import { reportNumber, reportText } from "./messages.ts";
import { usedYoungBytes, youngSize } from "./nursery.ts";
import { wantsStatistics } from "./settings.ts";

/** In microseconds; 0 unless statistics are wanted. */
export function readCollectorClock(): int {
  return wantsStatistics ? quotient(readClock(Clock.Monotonic), 1000) : 0;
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
