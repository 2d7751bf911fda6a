/**
 * Natural loops: a header, and the blocks it dominates that can reach it again. A cycle that can be
 * entered at two places has no such header, and counts as part of whatever surrounds it.
 *
 * Without dominators, the analysis takes such a cycle for a loop too, headed by the block where the
 * depth-first walk entered it. That serves estimates and layout, but not transformations.
 */
import type { Func } from "../function.ts";
import { type Block, type Edge, NO_EDGE } from "../ids.ts";
import type { Dominators } from "./dominators.ts";
import type { DepthFirstOrder } from "./order.ts";

/** Work that is repeated for each loop around a block stops at this depth, which only gotos reach. */
export const DEEPEST_LOOP = 24;

export class Loop {
  readonly header: Block;
  readonly backEdges: Edge[] = [];
  /** The edges from outside to blocks other than the header; a natural loop has none. */
  readonly sideEntries: Edge[] = [];
  /** Its blocks in reverse postorder, apart from those of inner loops. */
  readonly ownBlocks: Block[] = [];
  readonly children: Loop[] = [];
  parent: Loop | null = null;
  depth = 1;
  /** The number of blocks, with those of inner loops. */
  size = 0;
  /** Its blocks are numbered from here up to `start + size`, in an order that keeps loops together. */
  start = 0;

  constructor(header: Block) {
    this.header = header;
  }
}

export class Loops {
  /** Each loop comes before the one around it. */
  readonly innermostFirst: Loop[] = [];
  /** Whether every cycle is one of the loops. */
  isComplete = true;
  /** An edge can enter many loops at once, so noting it for each one has a limit. */
  private entryBudget: number;
  private readonly indexes: Int32Array;
  /** While loops are being found: for each one inside another, some loop around it. */
  private readonly shortcuts = new Map<Loop, Loop>();

  constructor(fn: Func, order: DepthFirstOrder, dominators: Dominators | null) {
    this.indexes = fn.sideTable(fn.blockCount).fill(-1);
    this.entryBudget = fn.edgeCount * 2;
    const blocks = order.reversePostorder;
    for (let rank = blocks.length - 1; rank > 0; rank--) {
      const header = blocks[rank];
      let loop: Loop | null = null;
      for (let edge = fn.firstIncoming(header); edge !== NO_EDGE; edge = fn.nextIncoming(edge)) {
        const source = fn.edgeSource(edge);
        if (order.rank(source) < rank) continue;
        if (dominators !== null && !dominators.dominates(header, source)) {
          this.isComplete = false;
          continue;
        }
        loop ??= new Loop(header);
        loop.backEdges.push(edge);
      }
      if (loop !== null) this.collect(fn, order, loop);
    }
    if (this.innermostFirst.length === 0) return;
    for (const block of blocks) {
      const loop = this.innermost(block);
      if (loop === null) continue;
      if (block === loop.header && loop.parent !== null) loop.depth = loop.parent.depth + 1;
      loop.ownBlocks.push(block);
    }
    for (const loop of this.innermostFirst) {
      loop.size += loop.ownBlocks.length;
      if (loop.parent !== null) loop.parent.size += loop.size;
    }
    let free = 0;
    for (const loop of this.innermostFirst.toReversed()) {
      if (loop.parent === null) {
        loop.start = free;
        free += loop.size;
      }
      let inside = loop.start + loop.ownBlocks.length;
      for (const child of loop.children) {
        child.start = inside;
        inside += child.size;
      }
    }
  }

  /** If not, a cycle with several entries may lack some of them, and some of its blocks. */
  get knowsAllEntries(): boolean {
    return this.entryBudget >= 0;
  }

  /** A block made since the analysis is in no loop. */
  innermost(block: Block): Loop | null {
    const index = block < this.indexes.length ? this.indexes[block] : -1;
    return index < 0 ? null : this.innermostFirst[index];
  }

  depth(block: Block): number {
    return this.innermost(block)?.depth ?? 0;
  }

  isHeader(block: Block): boolean {
    return this.innermost(block)?.header === block;
  }

  /** False for `NO_BLOCK`, so that constants count as defined outside. */
  contains(loop: Loop, block: Block): boolean {
    if (block < 0) return false;
    const inner = this.innermost(block);
    return inner !== null && inner.start >= loop.start && inner.start < loop.start + loop.size;
  }

  private outermostSoFar(inner: Loop): Loop {
    let outer = inner;
    for (
      let next = this.shortcuts.get(outer);
      next !== undefined;
      next = this.shortcuts.get(outer)
    ) {
      this.shortcuts.set(outer, this.shortcuts.get(next) ?? next);
      outer = next;
    }
    return outer;
  }

  /** Walks back from the loop's latches, stepping over inner loops by their headers. */
  private collect(fn: Func, order: DepthFirstOrder, loop: Loop): void {
    const index = this.innermostFirst.push(loop) - 1;
    this.indexes[loop.header] = index;
    const pending = loop.backEdges.map((edge) => fn.edgeSource(edge));
    const follow = (edge: Edge): void => {
      const source = fn.edgeSource(edge);
      if (order.isAncestor(loop.header, source)) pending.push(source);
      else if (order.isReachable(source)) loop.sideEntries.push(edge);
    };
    for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
      let inner = this.innermost(block);
      if (inner === null) {
        this.indexes[block] = index;
      } else {
        inner = this.outermostSoFar(inner);
        if (inner === loop) continue;
        inner.parent = loop;
        this.shortcuts.set(inner, loop);
        loop.children.push(inner);
        this.entryBudget -= inner.sideEntries.length;
        if (this.knowsAllEntries) for (const edge of inner.sideEntries) follow(edge);
        block = inner.header;
      }
      for (let edge = fn.firstIncoming(block); edge !== NO_EDGE; edge = fn.nextIncoming(edge)) {
        follow(edge);
      }
    }
  }
}

/** All of a loop's blocks, with those of inner loops. */
export function blocksOf(loop: Loop): Block[] {
  const blocks: Block[] = [];
  const pending = [loop];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    for (const block of next.ownBlocks) blocks.push(block);
    for (const child of next.children) pending.push(child);
  }
  return blocks;
}
