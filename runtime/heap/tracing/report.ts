/** The tracing collector's part of what `QUERN_GC=stats` prints. */
import { cString, type int, type Pointer, quotient } from "../../system.ts";
import { Cell } from "../cell.ts";
import { reportNumber, reportText } from "../messages.ts";
import { heapTotals, Pauses, reportSize } from "../statistics.ts";
import { emptiedPages } from "./compact.ts";
import { usedYoungBytes, youngCapacity } from "./nursery.ts";

class TracingTotals extends Cell {
  /** The bytes that have been in the nursery, and those of them that survived it. */
  young: int = 0;
  promoted: int = 0;
  mostOld: int = 0;
  cycles: int = 0;
  /** As the last sweep left them: the pages that hold live cells, and the gaps in those. */
  sweptBytes: int = 0;
  wastedBytes: int = 0;
}

export const tracingTotals = new TracingTotals();
export const minorPauses = new Pauses();
export const stepPauses = new Pauses();
export const fullPauses = new Pauses();

export function reportManagerStatistics(): void {
  const totals = tracingTotals;
  reportText(cString("gc: allocation: "));
  reportSize(heapTotals.allocated + usedYoungBytes(), cString(" KB allocated; "));
  reportSize(youngCapacity, cString(" KB young; at most "));
  reportSize(totals.mostOld, cString(" KB old, "));
  reportSize(heapTotals.mostLive, cString(" KB live\ngc: survival: "));
  reportSize(totals.promoted, cString(" KB promoted, "));
  reportShare(totals.promoted, totals.young, cString("% of the young; "));
  reportNumber(totals.cycles, cString(" cycles\ngc: fragmentation: "));
  reportShare(totals.wastedBytes, totals.sweptBytes, cString("% of "));
  reportSize(totals.sweptBytes, cString(" KB of pages; "));
  reportNumber(emptiedPages, cString(" pages compacted\n"));
  minorPauses.report(cString("gc: minor: "));
  stepPauses.report(cString("gc: steps: "));
  fullPauses.report(cString("gc: at the limit: "));
}

/** @noinline */
function reportShare(part: int, whole: int, text: Pointer): void {
  reportNumber(whole === 0 ? 0 : quotient(100 * part, whole), text);
}
