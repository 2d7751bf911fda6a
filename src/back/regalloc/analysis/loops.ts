/**
 * The loop forest, after Havlak: a loop is named by its header, and holds the header's descendants
 * in a depth-first search that can reach it again. It guides heuristics only, so side entrances
 * to irreducible loops are simply ignored.
 */

import { IntList } from "../../machine/int-list.ts";
import { filled, floats, ints, NO_FLOATS, NO_INTS, NONE } from "../scratch.ts";
import type { Block, FlowGraph } from "./flow-graph.ts";

export class Loops {
  /** By block: the header of the innermost loop around it, or `NONE`. */
  innermost = NO_INTS;
  /** By block: for a header, the next loop out; otherwise as `innermost`. */
  parent = NO_INTS;
  /** By header: how often the loop is entered from outside. */
  entryFrequency = NO_FLOATS;

  /** A numbering in which each loop's blocks are the `size` consecutive ones from its header's. */
  private rank = NO_INTS;
  private size = NO_INTS;
  private preorder = NO_INTS;
  private lastDescendant = NO_INTS;
  private cursor = NO_INTS;
  private outermost = NO_INTS;
  private readonly visited = new IntList();
  private readonly stack = new IntList();

  constructor(private readonly graph: FlowGraph) {}

  build(): void {
    const count = this.graph.blockCount;
    this.innermost = filled(this.innermost, count, NONE);
    if (!this.hasBackwardEdge()) return;
    this.parent = filled(this.parent, count, NONE);
    this.size = filled(this.size, count, 1);
    this.outermost = filled(this.outermost, count, NONE);
    this.entryFrequency = floats(this.entryFrequency, count);
    this.search();
    for (let i = this.visited.length - 1; i >= 0; i--) this.collectBody(this.visited.items[i]);
    this.rankBlocks();
  }

  contains(header: Block, block: Block): boolean {
    return (this.rank[block] - this.rank[header]) >>> 0 < this.size[header];
  }

  private hasBackwardEdge(): boolean {
    const { edgeSource, edgeTarget, edgeStart, blockCount } = this.graph;
    for (let edge = 0; edge < edgeStart[blockCount]; edge++) {
      if (edgeTarget[edge] <= edgeSource[edge]) return true;
    }
    return false;
  }

  private search(): void {
    const { blockCount, edgeStart, edgeTarget } = this.graph;
    this.preorder = filled(this.preorder, blockCount, NONE);
    this.lastDescendant = ints(this.lastDescendant, blockCount);
    this.cursor = ints(this.cursor, blockCount);
    const { preorder, cursor, visited, stack } = this;
    visited.clear();
    stack.push(0);
    while (stack.length > 0) {
      const block = stack.items[stack.length - 1];
      if (preorder[block] === NONE) {
        preorder[block] = visited.length;
        visited.push(block);
        cursor[block] = edgeStart[block];
      }
      if (cursor[block] === edgeStart[block + 1]) {
        this.lastDescendant[stack.pop()] = visited.length - 1;
      } else {
        const next = edgeTarget[cursor[block]++];
        if (preorder[next] === NONE) stack.push(next);
      }
    }
  }

  /** Inner loops are already collapsed into their headers, so each block is collected once. */
  private collectBody(header: Block): void {
    const { incomingStart, incoming, edgeSource, edgeFrequency } = this.graph;
    const { preorder, stack } = this;
    let entries = 0;
    stack.push(header);
    while (stack.length > 0) {
      const block = stack.pop();
      for (let i = incomingStart[block]; i < incomingStart[block + 1]; i++) {
        const source = this.collapsed(edgeSource[incoming[i]]);
        if (preorder[source] < preorder[header] || preorder[source] > this.lastDescendant[header]) {
          entries += edgeFrequency[incoming[i]];
          continue;
        }
        this.innermost[header] = header;
        if (source === header) continue;
        if (this.innermost[source] === NONE) this.innermost[source] = header;
        this.parent[source] = header;
        this.outermost[source] = header;
        this.size[header] += this.size[source];
        stack.push(source);
      }
    }
    this.entryFrequency[header] = entries;
  }

  private collapsed(block: Block): Block {
    const { outermost } = this;
    let root = block;
    while (outermost[root] !== NONE) root = outermost[root];
    for (let at = block; at !== root; ) {
      const next = outermost[at];
      outermost[at] = root;
      at = next;
    }
    return root;
  }

  private rankBlocks(): void {
    this.rank = filled(this.rank, this.graph.blockCount, NONE);
    const { rank, cursor: nextRank, size } = this;
    let nextOutside = 0;
    for (let i = 0; i < this.visited.length; i++) {
      const block = this.visited.items[i];
      const parent = this.parent[block];
      rank[block] = parent === NONE ? nextOutside : nextRank[parent];
      if (parent === NONE) nextOutside += size[block];
      else nextRank[parent] += size[block];
      nextRank[block] = rank[block] + 1;
    }
  }
}
