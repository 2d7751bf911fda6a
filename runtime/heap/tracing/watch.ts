/** In the VM, tells the host how full the heap is, for as long as it wants to know. */
import { type int32, quotient } from "../../system.ts";
import { KILOBYTE } from "../memory.ts";
import { heapTotals } from "../statistics.ts";
import { oldBytes, phase } from "./cycle.ts";
import { usedYoungBytes } from "./nursery.ts";
import { minorPauses } from "./report.ts";

/** See `HeapObserver` in src/vm/observer.ts. Zero says that nobody listens. @symbol host.noteHeap */
declare function noteHeapInHost(
  young: int32,
  old: int32,
  allocated: int32,
  phase: int32,
  minorCount: int32,
): int32;

let isWatched: boolean = true;

export function noteHeap(): void {
  if (!isWatched) return;
  const answer = noteHeapInHost(
    quotient(usedYoungBytes(), KILOBYTE),
    quotient(oldBytes(), KILOBYTE),
    quotient(heapTotals.allocated + usedYoungBytes(), KILOBYTE),
    phase,
    minorPauses.count,
  );
  isWatched = answer !== 0;
}
