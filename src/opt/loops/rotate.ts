/**
 * Rotates a loop that tests at the top into one that tests at the bottom, by giving its entry a
 * copy of the test. The body then runs whenever the loop is entered, which lets loads be hoisted.
 * Spoils the graph's analyses.
 */
import type { Loop, Loops } from "../../ir/analysis/loops.ts";
import { isCopyableWithin } from "../analysis/cost.ts";
import type { FunctionContext } from "../context.ts";
import { Duplicator } from "../transform/duplicate.ts";
import { isExitTest } from "./shape.ts";

const LARGEST_HEADER = 14;
const LARGEST_HEADER_FOR_SIZE = 2;

export function rotateLoops(context: FunctionContext): boolean {
  const { fn, graph } = context;
  const loops = graph.loops();
  const chosen = loops.innermostFirst.filter((loop) => shouldRotate(context, loops, loop));
  if (chosen.length === 0) return false;
  // The block after the test becomes the header, and must not be an inner loop's as well.
  for (const loop of chosen) {
    const inward = fn.edge(loop.header, loops.contains(loop, fn.successor(loop.header, 0)) ? 0 : 1);
    if (fn.incomingCount(fn.edgeTarget(inward)) > 1) fn.splitEdge(inward);
  }
  const duplicator = new Duplicator(context);
  const backEdges = new Set(chosen.flatMap((loop) => loop.backEdges));
  // A later loop goes first, so that the copy of an earlier test leads to its copy too.
  for (const { header } of chosen) {
    const entries = fn.incomingEdges(header).filter((edge) => !backEdges.has(edge));
    const [guard] = duplicator.duplicate([header]);
    for (const edge of entries) duplicator.reroute(edge, guard);
    for (const way of [0, 1]) {
      if (backEdges.has(fn.edge(header, way))) backEdges.add(fn.edge(guard, way));
    }
  }
  duplicator.repair();
  return true;
}

function shouldRotate({ fn, options }: FunctionContext, loops: Loops, loop: Loop): boolean {
  if (!isExitTest(fn, loops, loop, loop.header)) return false;
  if (loop.backEdges.every((edge) => isExitTest(fn, loops, loop, fn.edgeSource(edge))))
    return false;
  return isCopyableWithin(
    fn,
    loop.header,
    options.forSize ? LARGEST_HEADER_FOR_SIZE : LARGEST_HEADER,
  );
}
