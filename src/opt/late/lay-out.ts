/**
 * Orders the blocks for the back end. The most often taken edges become fall-throughs first, which
 * links blocks into chains (Pettis and Hansen); chains then follow the source, with cold ones last.
 */
import { type Block, type Edge, ENTRY, NO_BLOCK } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { Frequencies } from "../analysis/frequency.ts";
import { removeUnreachableBlocks } from "../clean-graph.ts";
import type { FunctionContext } from "../context.ts";

/** A jump that does not fall through costs an instruction, where a branch costs none. */
const JUMP_BONUS = 1.2;
/** Below this share of its dominator's runs, a block is moved out of the way. */
const RARE = 0.08;
const RARE_CASE = 1e-4;
/** For size a spill costs the same wherever it is, so frequencies are raised to this power. */
const FLATTENING = 0.1;

export function layOutBlocks(context: FunctionContext): boolean {
  const { fn, graph, options } = context;
  removeUnreachableBlocks(context);
  const blocks = graph.blocks();
  const loopDepth = fn.sideTable(fn.blockCount);
  if (options.level === 0 || blocks.length === 1) {
    fn.layout = { order: blocks, frequency: new Float32Array(fn.blockCount).fill(1), loopDepth };
    return true;
  }
  const frequencies = new Frequencies(context);
  const loops = graph.loops();
  for (const block of blocks) loopDepth[block] = loops.depth(block);
  const order = orderChains(context, frequencies, linkChains(context, frequencies));
  const frequency = options.forSize
    ? frequencies.ofBlock.map((runs) => runs ** FLATTENING)
    : frequencies.ofBlock;
  fn.layout = { order, frequency, loopDepth };
  return true;
}

interface ChainLinks {
  readonly next: Int32Array;
  readonly previous: Int32Array;
}

function linkChains({ fn, graph }: FunctionContext, frequencies: Frequencies): ChainLinks {
  const order = graph.order();
  const edges: Edge[] = [];
  const weights = new Float32Array(fn.edgeCount);
  const next = fn.sideTable(fn.blockCount).fill(NO_BLOCK);
  const previous = fn.sideTable(fn.blockCount).fill(NO_BLOCK);
  // For the first or last block of a chain, the block at its other end.
  const otherEnd = fn.sideTable(fn.blockCount);
  for (const block of order.reversePostorder) {
    otherEnd[block] = block;
    const op = fn.op(fn.terminator(block));
    if (op !== Op.Jump && op !== Op.Branch) continue;
    for (let way = 0; way < fn.successorCount(block); way++) {
      const edge = fn.edge(block, way);
      if (frequencies.isCold(fn.edgeTarget(edge)) && !frequencies.isCold(block)) continue;
      weights[edge] = frequencies.ofEdge(edge) * (op === Op.Jump ? JUMP_BONUS : 1);
      edges.push(edge);
    }
  }
  edges.sort((a, b) => weights[b] - weights[a]);
  for (const edge of edges) {
    const source = fn.edgeSource(edge);
    const target = fn.edgeTarget(edge);
    if (next[source] !== NO_BLOCK || previous[target] !== NO_BLOCK) continue;
    const head = otherEnd[source];
    const tail = otherEnd[target];
    if (head === target) continue;
    next[source] = target;
    previous[target] = source;
    otherEnd[head] = tail;
    otherEnd[tail] = head;
  }
  return { next, previous };
}

function orderChains(
  { fn, graph, options }: FunctionContext,
  frequencies: Frequencies,
  { next, previous }: ChainLinks,
): Block[] {
  const dominators = graph.dominators();
  const isPlaced = fn.sideFlags(fn.blockCount);
  const isRare = fn.sideFlags(fn.blockCount);
  const common: Block[] = [];
  const rare: Block[] = [];
  const cold: Block[] = [];
  for (const block of graph.blocks()) {
    if (isPlaced[block] === 1) continue;
    let group = common;
    // A branch to a block that is out of the way is a long one.
    if (block !== ENTRY && !options.forSize) {
      const above = dominators.parent(block);
      const isBranch = fn.successorCount(above) === 2;
      const isUnlikely =
        (isBranch || fn.hasEdgeWeights) &&
        graph.loops().depth(block) === graph.loops().depth(above) &&
        frequencies.ofBlock[block] < (isBranch ? RARE : RARE_CASE) * frequencies.ofBlock[above];
      if (frequencies.isCold(block)) group = cold;
      else if (isUnlikely || isRare[above] === 1) group = rare;
    }
    let member = block;
    while (previous[member] !== NO_BLOCK) member = previous[member] as Block;
    for (; member !== NO_BLOCK; member = next[member] as Block) {
      isPlaced[member] = 1;
      isRare[member] = group === common ? 0 : 1;
      group.push(member);
    }
  }
  return common.concat(rare, cold);
}
