/** What `QUERN_GC=stats` prints as the program ends. */
import {
  addressOf,
  cString,
  type int,
  leadingZeros,
  linkedWith,
  max,
  min,
  type Pointer,
  quotient,
  staticBytes,
} from "../system.ts";
import { Cell } from "./cell.ts";
import { readWorkClock } from "./clock.ts";
import { reportManagerStatistics } from "./manager.ts";
import { KILOBYTE } from "./memory.ts";
import { reportNumber, reportText } from "./messages.ts";
import { readSettings, wantsStatistics } from "./settings.ts";
import { readWord, WORD, writeWord } from "./words.ts";

/** Row `n` of the histogram counts the pauses of under `SHORTEST_ROW << n` microseconds. */
const SHORTEST_ROW = 125;
const ROWS = 24;
const histogram = staticBytes(ROWS * WORD);

/** In microseconds; 0 unless statistics are wanted. @noinline */
export function readCollectorClock(): int {
  return wantsStatistics ? quotient(readWorkClock(), 1000) : 0;
}

/** The times that one kind of work has stopped the program. */
export class Pauses extends Cell {
  count: int = 0;
  total: int = 0;
  longest: int = 0;

  /** @noinline */
  add(start: int): void {
    const time = readCollectorClock() - start;
    this.count++;
    this.total += time;
    this.longest = max(this.longest, time);
    const row = min(63 - leadingZeros(2 * quotient(time, SHORTEST_ROW) + 1), ROWS - 1);
    const place = addressOf(histogram) + row * WORD;
    writeWord(place, readWord(place) + 1);
  }

  /** @noinline */
  report(name: Pointer): void {
    reportText(name);
    reportNumber(this.count, cString(" pauses, "));
    reportNumber(this.total, cString(" us in all, longest "));
    reportNumber(this.longest, cString(" us\n"));
  }
}

class Totals extends Cell {
  allocated: int = 0;
  mostLive: int = 0;
}

export const heapTotals = new Totals();

export function reportHeapStatistics(): void {
  if (wantsStatistics) linkedWith(readSettings, reportEverything)();
}

function reportEverything(): void {
  reportManagerStatistics();
  for (let row = 0; row < ROWS; row++) {
    const count = readWord(addressOf(histogram) + row * WORD);
    if (count === 0) continue;
    reportText(cString("gc: pauses under "));
    reportNumber(SHORTEST_ROW << row, cString(" us: "));
    reportNumber(count, cString("\n"));
  }
}

/** @noinline */
export function reportSize(bytes: int, text: Pointer): void {
  reportNumber(quotient(bytes, KILOBYTE), text);
}
