/**
 * Takes a branch that goes the same way on every trip out of a small inner loop, by making a copy of
 * the loop for each way. That may leave one block, which can be vectorised. Needs invariants hoisted;
 * spoils the graph's analyses.
 */
import type { Loop } from "../../ir/analysis/loops.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, NO_VALUE } from "../../ir/ids.ts";
import { isOrdinaryBranch } from "../../ir/odds.ts";
import { Op } from "../../ir/ops.ts";
import { blockSize, isCopyableWithin } from "../analysis/cost.ts";
import type { FunctionContext } from "../context.ts";
import { Duplicator } from "../transform/duplicate.ts";
import { enteringEdges } from "./shape.ts";

const LARGEST_LOOP = 32;

export function unswitchLoops(context: FunctionContext): boolean {
  const { fn, graph, builder, options } = context;
  if (options.forSize) return false;
  const loops = graph.loops();
  const chosen = loops.innermostFirst.flatMap((loop) => {
    const entries = enteringEdges(fn, loops, loop);
    const isSimple = loop.children.length === 0 && loop.backEdges.length === 1;
    const fork = isSimple && entries.length === 1 ? findFork(context, loop) : undefined;
    return fork !== undefined && isSmallLeaf(fn, loop) ? [{ loop, entry: entries[0], fork }] : [];
  });
  if (chosen.length === 0) return false;

  const choosers = chosen.map(({ entry }) => fn.splitEdge(entry));
  const duplicator = new Duplicator(context);
  for (const [index, { loop, fork }] of chosen.entries()) {
    const [backEdge] = loop.backEdges;
    const copies = duplicator.duplicate(loop.ownBlocks);
    const copyOf = (block: Block): Block => copies[loop.ownBlocks.indexOf(block)];
    duplicator.reroute(fn.edge(copyOf(fn.edgeSource(backEdge)), fn.edgeIndex(backEdge)), copies[0]);

    const branch = fn.terminator(fork);
    const starts = fn.edgeArguments(fn.edge(choosers[index], 0));
    fn.removeTerminator(choosers[index]);
    builder.at(branch).atEnd(choosers[index]);
    builder.branch(fn.first(branch), loop.header, copies[0], fn.flags(branch), starts, starts);
    fn.keepOnlyEdge(fn.edge(fork, 0));
    fn.keepOnlyEdge(fn.edge(copyOf(fork), 1));
  }
  duplicator.repair();
  return true;
}

/**
 * A block that every whole trip passes, and whose branch has an invariant condition. A condition
 * that only some trips test may be one that was never set.
 */
function findFork({ fn, graph }: FunctionContext, loop: Loop): Block | undefined {
  const loops = graph.loops();
  const latch = fn.edgeSource(loop.backEdges[0]);
  return loop.ownBlocks.find((block) => {
    const branch = fn.terminator(block);
    return (
      fn.op(branch) === Op.Branch &&
      isOrdinaryBranch(fn.flags(branch)) &&
      !loops.contains(loop, fn.blockOf(fn.first(branch))) &&
      graph.dominators().dominates(block, latch)
    );
  });
}

/** Beside a call, a branch that is always foreseen costs nothing. */
function isSmallLeaf(fn: Func, loop: Loop): boolean {
  let size = 0;
  for (const block of loop.ownBlocks) {
    if (!isCopyableWithin(fn, block, LARGEST_LOOP - size)) return false;
    size += blockSize(fn, block);
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst))
      if (fn.op(inst) === Op.Call) return false;
  }
  return true;
}
