/**
 * Unrolls short loops with a known number of trips completely. It only chains copies of the body
 * in front of the loop; simplification then folds their tests and drops the loop. Spoils the
 * graph's analyses.
 */
import type { Loop, Loops } from "../../ir/analysis/loops.ts";
import { fold } from "../../ir/fold.ts";
import type { Func } from "../../ir/function.ts";
import { type Edge, NO_VALUE, type Value } from "../../ir/ids.ts";
import { isIntegerComparison, Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { blockSize, isCopyableWithin } from "../analysis/cost.ts";
import type { FunctionContext } from "../context.ts";
import { Duplicator } from "../transform/duplicate.ts";
import { enteringEdges, isExitTest, stepOf } from "./shape.ts";

const MOST_TRIPS = 16;
/** The size of all copies together, less the counting that folds away. */
const LARGEST_UNROLLED = 80;
const COUNTING_SIZE = 3;

export function unrollLoops(context: FunctionContext): boolean {
  const { fn, graph, options } = context;
  const loops = graph.loops();
  const chosen: { loop: Loop; entry: Edge; trips: number }[] = [];
  for (const loop of options.forSize ? [] : loops.innermostFirst) {
    if (loop.children.length > 0 || loop.backEdges.length > 1) continue;
    const entries = enteringEdges(fn, loops, loop);
    const trips = entries.length === 1 ? countTrips(fn, loops, loop, entries[0]) : 0;
    if (trips > 0 && isSmallEnough(fn, loop, trips))
      chosen.push({ loop, entry: entries[0], trips });
  }
  if (chosen.length === 0) return false;

  const duplicator = new Duplicator(context);
  for (const { loop, entry, trips } of chosen) {
    const [backEdge] = loop.backEdges;
    const latch = loop.ownBlocks.indexOf(fn.edgeSource(backEdge));
    let into = entry;
    for (let trip = 0; trip < trips; trip++) {
      const copy = duplicator.duplicate(loop.ownBlocks);
      duplicator.reroute(into, copy[0]);
      into = fn.edge(copy[latch], fn.edgeIndex(backEdge));
    }
  }
  duplicator.repair();
  return true;
}

/** The most trips that the test at the loop's end allows, or 0 if that is unknown or many. */
function countTrips(fn: Func, loops: Loops, loop: Loop, entry: Edge): number {
  const [backEdge] = loop.backEdges;
  const latch = fn.edgeSource(backEdge);
  if (!isExitTest(fn, loops, loop, latch)) return 0;
  const test = fn.first(fn.terminator(latch));
  if (!isIntegerComparison(fn.op(test)) || fn.op(fn.second(test)) !== Op.Integer) return 0;
  const tested = fn.first(test);
  const counter = fn.op(tested) === Op.Add ? fn.first(tested) : tested;
  const step = stepOf(fn, loop, counter);
  if (step === NO_VALUE || (tested !== counter && tested !== step)) return 0;

  let value: Value = fn.edgeArgument(entry, fn.immediate(counter));
  for (let trips = 1; trips <= MOST_TRIPS && fn.op(value) === Op.Integer; trips++) {
    const next = fold(fn, Op.Add, fn.type(value), value, fn.second(step));
    const holds = fold(fn, fn.op(test), Type.I32, tested === step ? next : value, fn.second(test));
    if (fn.isInteger(holds, 1) !== (fn.edgeIndex(backEdge) === 0)) return trips;
    value = next;
  }
  return 0;
}

/** Whether a loop of this size would be unrolled, were it known to make so many trips. */
export function isUnrollable(size: number, trips: number): boolean {
  return trips > 0 && trips <= MOST_TRIPS && (size - COUNTING_SIZE) * trips <= LARGEST_UNROLLED;
}

function isSmallEnough(fn: Func, loop: Loop, trips: number): boolean {
  let size = 0;
  for (const block of loop.ownBlocks) {
    if (!isCopyableWithin(fn, block, LARGEST_UNROLLED)) return false;
    size += blockSize(fn, block);
  }
  return isUnrollable(size, trips);
}
