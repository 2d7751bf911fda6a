/**
 * Control-flow clean-up: drops unreachable blocks, sends edges past empty blocks, turns branches
 * that go one way into jumps, and joins straight lines of blocks. Spoils the graph's analyses.
 */
import type { DepthFirstOrder } from "../ir/analysis/order.ts";
import type { Func } from "../ir/function.ts";
import { type Block, type Edge, ENTRY, NO_EDGE, NO_VALUE } from "../ir/ids.ts";
import { Op } from "../ir/ops.ts";
import { countUses } from "./analysis/uses.ts";
import type { FunctionContext } from "./context.ts";

export function removeUnreachableBlocks({
  fn,
  graph,
}: Pick<FunctionContext, "fn" | "graph">): boolean {
  const order = graph.order();
  const version = fn.graphVersion;
  for (let block = ENTRY; block < fn.blockCount; block++) {
    if (!order.isReachable(block) && fn.terminator(block) !== NO_VALUE) fn.removeBlock(block);
  }
  const changed = fn.graphVersion !== version;
  // No analysis sees an edge out of an unreachable block, so they all still hold.
  fn.graphVersion = version;
  return changed;
}

export function cleanGraph(context: FunctionContext): boolean {
  const { fn, graph } = context;
  const version = fn.graphVersion;
  const removedAny = removeUnreachableBlocks(context);
  const order = graph.order();
  const blocks = order.reversePostorder;
  let uses: Int32Array | null = null;
  // Successors come first, so that an edge passes a run of empty blocks in one step.
  for (let rank = blocks.length - 1; rank >= 0; rank--) {
    const block = blocks[rank];
    if (goesOneWay(fn, block)) fn.keepOnlyEdge(fn.edge(block, 0));
    if (block === ENTRY || !isEmptyJump(fn, block) || fn.successor(block, 0) === block) continue;
    if (wouldMergeLoops(fn, order, block)) continue;
    if (fn.parameterCount(block) > 0) {
      uses ??= countUses(fn, blocks);
      if (!onlyPassesOn(fn, block, uses)) continue;
    }
    bypass(fn, block, uses);
  }
  for (let rank = 0; rank < blocks.length; rank++) absorbSuccessors(fn, blocks[rank]);
  return removedAny || fn.graphVersion !== version;
}

export function isEmptyJump(fn: Func, block: Block): boolean {
  return fn.op(fn.firstInstruction(block)) === Op.Jump;
}

/** Whether two edges lead to the same block with the same arguments. */
export function areSameWay(fn: Func, one: Edge, other: Edge): boolean {
  if (fn.edgeTarget(one) !== fn.edgeTarget(other)) return false;
  for (let index = fn.edgeArgumentCount(one) - 1; index >= 0; index--) {
    if (fn.edgeArgument(one, index) !== fn.edgeArgument(other, index)) return false;
  }
  return true;
}

/** Whether an empty block heads a loop, and is all that keeps it apart from the loop inside. */
function wouldMergeLoops(fn: Func, order: DepthFirstOrder, block: Block): boolean {
  return fn.incomingCount(fn.successor(block, 0)) > 1 && order.headsCycle(block);
}

function goesOneWay(fn: Func, block: Block): boolean {
  const op = fn.op(fn.terminator(block));
  if (op !== Op.Branch && op !== Op.Switch) return false;
  for (let way = 1; way < fn.successorCount(block); way++) {
    if (!areSameWay(fn, fn.edge(block, 0), fn.edge(block, way))) return false;
  }
  return true;
}

/** Whether the block's parameters have no uses but as arguments of its own jump. */
function onlyPassesOn(fn: Func, block: Block, uses: Int32Array): boolean {
  let unexplained = 0;
  for (let index = fn.parameterCount(block) - 1; index >= 0; index--) {
    unexplained += uses[fn.parameter(block, index)];
  }
  const exit = fn.edge(block, 0);
  for (let index = fn.edgeArgumentCount(exit) - 1; index >= 0; index--) {
    if (fn.blockOf(fn.edgeArgument(exit, index)) === block) unexplained--;
  }
  return unexplained === 0;
}

/** Redirects the edges into an empty block to its successor, keeping any use counts current. */
function bypass(fn: Func, block: Block, uses: Int32Array | null): void {
  const exit = fn.edge(block, 0);
  const target = fn.edgeTarget(exit);
  const passed = fn.edgeArguments(exit);
  // Many edges that each carry many values cost more than the block that they share.
  if (passed.length > fn.parameterCount(block) + 2 && fn.incomingCount(block) > 2) return;
  for (let edge = fn.firstIncoming(block); edge !== NO_EDGE; edge = fn.firstIncoming(block)) {
    const values = passed.slice();
    for (let index = 0; index < values.length; index++) {
      if (fn.blockOf(passed[index]) === block)
        values[index] = fn.edgeArgument(edge, fn.immediate(passed[index]));
    }
    if (uses !== null) {
      for (const value of fn.edgeArguments(edge)) uses[value]--;
      for (const value of values) uses[value]++;
    }
    fn.redirect(edge, target, values);
  }
  if (uses !== null) for (const value of passed) uses[value]--;
  fn.removeBlock(block);
}

/** Appends to a block each following block that nothing else leads to. */
export function absorbSuccessors(fn: Func, block: Block): void {
  while (fn.op(fn.terminator(block)) === Op.Jump) {
    const next = fn.successor(block, 0);
    if (fn.incomingCount(next) !== 1 || next === block) return;
    for (let index = fn.parameterCount(next) - 1; index >= 0; index--) {
      fn.removeParameter(fn.parameter(next, index), fn.edgeArgument(fn.edge(block, 0), index));
    }
    fn.removeTerminator(block);
    fn.moveTail(fn.firstInstruction(next), block);
  }
}
