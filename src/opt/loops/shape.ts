/** The parts of a loop that the loop passes look for. */
import { DEEPEST_LOOP, type Loop, type Loops } from "../../ir/analysis/loops.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, type Edge, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import type { FunctionContext } from "../context.ts";

/** Whether the function has loops, and none nested so deeply that work on each would be quadratic. */
export function hasShallowLoops({ graph }: FunctionContext): boolean {
  const loops = graph.loops().innermostFirst;
  return loops.length > 0 && loops.every((loop) => loop.depth <= DEEPEST_LOOP);
}

export function enteringEdges(fn: Func, loops: Loops, loop: Loop): Edge[] {
  return fn.incomingEdges(loop.header).filter((edge) => !loops.contains(loop, fn.edgeSource(edge)));
}

/** Gives each loop one way in, from a block that leads nowhere else. Returns the loops. */
export function addPreheaders({ fn, graph, builder }: FunctionContext): Loops {
  const loops = graph.loops();
  const entries = loops.innermostFirst.map((loop) => enteringEdges(fn, loops, loop));
  for (const edges of entries) {
    if (edges.length === 1 && fn.op(fn.terminator(fn.edgeSource(edges[0]))) === Op.Jump) continue;
    const header = fn.edgeTarget(edges[0]);
    const preheader = fn.splitEdge(edges[0]);
    if (edges.length === 1) continue;
    fn.redirect(edges[0], preheader, fn.edgeArguments(fn.edge(preheader, 0)));
    for (const edge of edges.slice(1)) fn.redirect(edge, preheader, fn.edgeArguments(edge));
    const values = fn.parameters(header).map((value) => fn.addParameter(preheader, fn.type(value)));
    fn.removeTerminator(preheader);
    builder.atEnd(preheader).jump(header, values);
  }
  return graph.loops();
}

/** Whether the block ends in a branch with just one edge that leaves the loop. */
export function isExitTest(fn: Func, loops: Loops, loop: Loop, block: Block): boolean {
  if (fn.op(fn.terminator(block)) !== Op.Branch) return false;
  return (
    loops.contains(loop, fn.successor(block, 0)) !== loops.contains(loop, fn.successor(block, 1))
  );
}

/** For a header's parameter that each trip changes by a constant, the `Add` that does so. */
export function stepOf(fn: Func, loop: Loop, parameter: Value): Value {
  if (fn.op(parameter) !== Op.Parameter || fn.blockOf(parameter) !== loop.header) return NO_VALUE;
  const index = fn.immediate(parameter);
  const step = fn.edgeArgument(loop.backEdges[0], index);
  const isCounter =
    fn.op(step) === Op.Add &&
    fn.first(step) === parameter &&
    fn.isSmallInteger(fn.second(step)) &&
    loop.backEdges.every((edge) => fn.edgeArgument(edge, index) === step);
  return isCounter ? step : NO_VALUE;
}
