/** A depth-first walk of the control-flow graph, and the block orders that it gives. */
import type { Func } from "../function.ts";
import { type Block, ENTRY, NO_BLOCK, NO_EDGE } from "../ids.ts";

export class DepthFirstOrder {
  /** The reachable blocks, each before its successors but for edges that close a cycle. */
  readonly reversePostorder: Block[] = [];
  readonly preorder: Block[] = [];
  private readonly fn: Func;
  private readonly preorderIndexes: Int32Array;
  private readonly parents: Int32Array;
  private readonly ranks: Int32Array;

  constructor(fn: Func) {
    const count = fn.blockCount;
    this.fn = fn;
    this.preorderIndexes = fn.sideTable(count).fill(-1);
    this.parents = fn.sideTable(count);
    this.ranks = fn.sideTable(count).fill(-1);
    this.parents[ENTRY] = NO_BLOCK;

    // Until the walk ends, `ranks` counts the successors still to try. Taking the last one first
    // makes the reverse postorder follow the source.
    const remaining = this.ranks;
    const { preorder, preorderIndexes, parents, reversePostorder } = this;
    preorderIndexes[ENTRY] = preorder.push(ENTRY) - 1;
    remaining[ENTRY] = fn.successorCount(ENTRY);
    for (let block = ENTRY; block !== NO_BLOCK; ) {
      if (remaining[block] === 0) {
        reversePostorder.push(block);
        block = parents[block] as Block;
        continue;
      }
      const successor = fn.successor(block, --remaining[block]);
      if (preorderIndexes[successor] >= 0) continue;
      preorderIndexes[successor] = preorder.push(successor) - 1;
      parents[successor] = block;
      remaining[successor] = fn.successorCount(successor);
      block = successor;
    }
    reversePostorder.reverse();
    for (let rank = 0; rank < reversePostorder.length; rank++) {
      this.ranks[reversePostorder[rank]] = rank;
    }
  }

  isReachable(block: Block): boolean {
    return this.ranks[block] >= 0;
  }

  /** The block's index in `reversePostorder`, or -1. */
  rank(block: Block): number {
    return this.ranks[block];
  }

  /** The block's index in `preorder`, or -1. */
  preorderIndex(block: Block): number {
    return this.preorderIndexes[block];
  }

  /** Whether an edge that closes a cycle leads to the block. */
  headsCycle(block: Block): boolean {
    const { fn, ranks } = this;
    for (let edge = fn.firstIncoming(block); edge !== NO_EDGE; edge = fn.nextIncoming(edge)) {
      if (ranks[fn.edgeSource(edge)] >= ranks[block]) return true;
    }
    return false;
  }

  /** Whether the walk reached `below` by way of `above`. Every dominator is such an ancestor. */
  isAncestor(above: Block, below: Block): boolean {
    return (
      this.preorderIndexes[above] <= this.preorderIndexes[below] &&
      this.ranks[above] <= this.ranks[below]
    );
  }

  /** The block from which the walk first reached this one. */
  parent(block: Block): Block {
    return this.parents[block] as Block;
  }
}
