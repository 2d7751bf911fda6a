/**
 * The dominator tree, by the Semi-NCA algorithm: semidominators with path compression, then each
 * block's immediate dominator as the nearest ancestor that is not below its semidominator.
 */
import type { Func } from "../function.ts";
import { type Block, NO_BLOCK, NO_EDGE } from "../ids.ts";
import type { DepthFirstOrder } from "./order.ts";

export class Dominators {
  /**
   * The reachable blocks in preorder of the tree, with siblings in reverse postorder: each block
   * comes after its dominators, and after its predecessors but for edges that close a cycle.
   */
  readonly treeOrder: Block[];
  private readonly parents: Int32Array;
  /** A block's subtree is `treeOrder` from its start up to its end. */
  private readonly starts: Int32Array;
  private readonly ends: Int32Array;

  constructor(fn: Func, order: DepthFirstOrder) {
    const count = fn.blockCount;
    const parents = fn.sideTable(count).fill(NO_BLOCK);
    const starts = fn.sideTable(count).fill(-1);
    const ends = fn.sideTable(count).fill(-1);
    findImmediateDominators(fn, order, parents);

    // `ends` first holds the size of each subtree, then the next free place inside it.
    const blocks = order.reversePostorder;
    for (let rank = 0; rank < blocks.length; rank++) ends[blocks[rank]] = 1;
    for (let rank = blocks.length - 1; rank > 0; rank--) {
      ends[parents[blocks[rank]]] += ends[blocks[rank]];
    }
    this.treeOrder = blocks.slice();
    for (let rank = 0; rank < blocks.length; rank++) {
      const block = blocks[rank];
      const start = rank === 0 ? 0 : ends[parents[block]];
      if (rank > 0) ends[parents[block]] += ends[block];
      starts[block] = start;
      ends[block] = start + 1;
      this.treeOrder[start] = block;
    }
    this.parents = parents;
    this.starts = starts;
    this.ends = ends;
  }

  /** The immediate dominator; `NO_BLOCK` for the entry. */
  parent(block: Block): Block {
    return this.parents[block] as Block;
  }

  /** Every reachable block dominates itself. */
  dominates(above: Block, below: Block): boolean {
    const place = this.starts[below];
    return place >= this.starts[above] && place < this.ends[above];
  }

  commonDominator(one: Block, other: Block): Block {
    let block = this.starts[one] < this.starts[other] ? one : other;
    while (!this.dominates(block, one) || !this.dominates(block, other)) block = this.parent(block);
    return block;
  }
}

/** Works on preorder indexes throughout, and fills `result` by block. */
function findImmediateDominators(fn: Func, order: DepthFirstOrder, result: Int32Array): void {
  const blocks = order.preorder;
  const count = blocks.length;
  const semi = fn.sideTable(count);
  const ancestor = fn.sideTable(count);
  const lowest = fn.sideTable(count);
  const dominator = fn.sideTable(count);
  for (let node = 1; node < count; node++) {
    ancestor[node] = dominator[node] = order.preorderIndex(order.parent(blocks[node]));
  }

  const path: number[] = [];
  for (let node = count - 1; node > 0; node--) {
    let best = ancestor[node];
    for (
      let edge = fn.firstIncoming(blocks[node]);
      edge !== NO_EDGE;
      edge = fn.nextIncoming(edge)
    ) {
      const source = order.preorderIndex(fn.edgeSource(edge));
      if (source < 0) continue;
      if (source > node) compressPath(source, node, ancestor, lowest, path);
      best = Math.min(best, source > node ? lowest[source] : source);
    }
    semi[node] = lowest[node] = best;
  }

  result[blocks[0]] = NO_BLOCK;
  for (let node = 1; node < count; node++) {
    while (dominator[node] > semi[node]) dominator[node] = dominator[dominator[node]];
    result[blocks[node]] = blocks[dominator[node]];
  }
}

/** Makes `lowest[start]` the least semidominator on the tree path from it up to `limit`. */
function compressPath(
  start: number,
  limit: number,
  ancestor: Int32Array,
  lowest: Int32Array,
  path: number[],
): void {
  let depth = 0;
  for (let node = start; ancestor[node] > limit; node = ancestor[node]) path[depth++] = node;
  while (depth > 0) {
    const node = path[--depth];
    lowest[node] = Math.min(lowest[node], lowest[ancestor[node]]);
    ancestor[node] = ancestor[ancestor[node]];
  }
}
