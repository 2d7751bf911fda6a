/**
 * Decides which edges optimised code leaves out, and where the interpreter takes over if one is
 * taken after all. That is a *checkpoint*: the earliest block since whose start nothing has
 * happened that cannot happen twice. So a run of guards shares one exit, and the values that it
 * computes on the way need not be kept.
 */
import { type Block, type Edge, ENTRY, NO_BLOCK, NO_EDGE, NO_VALUE } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { hasEffect } from "../../opt/analysis/effects.ts";
import { enteringEdges } from "../../opt/loops/shape.ts";
import type { Counts } from "./profile.ts";
import type { Template } from "./template.ts";

/** A path this short to a return or a trap costs no more than an exit. */
const SHORTEST_PRUNED_ENDING = 12;
const MOST_BLOCKS_IN_ENDING = 4;

export class Pruning {
  /** The blocks that are left, in reverse postorder. */
  readonly blocks: Block[];
  readonly edges: Edge[] = [];
  private readonly isPruned: Uint8Array;
  private readonly isReached: Uint8Array;
  private readonly checkpoints: Int32Array;
  /** By block: the size of the code that only it leads to, if it has never run. */
  private coldSizes: Int32Array | null = null;

  /** A branch must have run `evidence` times to lose an edge. */
  constructor(
    private readonly template: Template,
    private readonly counts: Counts,
    start: Block,
    private readonly evidence: number,
  ) {
    const { fn } = template;
    this.isPruned = new Uint8Array(fn.edgeCount);
    this.isReached = new Uint8Array(fn.blockCount);
    this.checkpoints = new Int32Array(fn.blockCount).fill(NO_BLOCK);
    this.walkFrom(start);
    this.blocks = template.blocks.filter((block) => this.isReached[block] === 1);
    for (const block of this.blocks) {
      this.checkpoints[block] = block === start ? block : this.inheritedCheckpoint(block);
    }
  }

  has(block: Block): boolean {
    return this.isReached[block] === 1;
  }

  /** Where to resume from the start of a block. */
  checkpointOf(block: Block): Block {
    const checkpoint = this.checkpoints[block] as Block;
    return this.template.liveAt(checkpoint) === null ? block : checkpoint;
  }

  /** Where to resume from its end, or `NO_BLOCK` if that can only be in a successor. */
  checkpointAfter(block: Block): Block {
    if (!this.isRepeatable(block)) return NO_BLOCK;
    const checkpoint = this.checkpointOf(block);
    return this.template.liveAt(checkpoint) === null ? NO_BLOCK : checkpoint;
  }

  private walkFrom(start: Block): void {
    const { fn } = this.template;
    const pending = [start];
    this.isReached[start] = 1;
    for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
      const mayPrune = this.mayPruneAt(block);
      for (let way = 0; way < fn.successorCount(block); way++) {
        const edge = fn.edge(block, way);
        const target = fn.edgeTarget(edge);
        if (mayPrune && this.counts.ofEdge[edge] === 0 && this.isWorthPruning(edge)) {
          this.isPruned[edge] = 1;
          this.edges.push(edge);
        } else if (this.isReached[target] === 0) {
          this.isReached[target] = 1;
          pending.push(target);
        }
      }
    }
  }

  private mayPruneAt(block: Block): boolean {
    const { fn } = this.template;
    const ways = fn.successorCount(block);
    let runs = 0;
    for (let way = 0; way < ways; way++) runs += this.counts.ofEdge[fn.edge(block, way)];
    return ways > 1 && runs >= this.evidence;
  }

  /**
   * In a script, a slow path that rejoins the code hides what its guard has shown, so nearly all
   * go. In C there is less to gain, and short ones are better as selects.
   */
  private isWorthPruning(edge: Edge): boolean {
    const { template } = this;
    const target = template.fn.edgeTarget(edge);
    if (this.endsSoon(target)) return false;
    const live = template.liveAt(target);
    if (live === null) return false;
    if (template.context.module.isManaged) return true;
    return this.coldSize(target) > live.length && !this.endsYoungLoop(edge);
  }

  /** Whether the edge leaves a loop that has seldom been entered, so that its ends are not known. */
  private endsYoungLoop(edge: Edge): boolean {
    const { fn, graph } = this.template.context;
    const loops = graph.loops();
    const loop = loops.innermost(fn.edgeSource(edge));
    if (loop === null || loops.contains(loop, fn.edgeTarget(edge))) return false;
    const entries = enteringEdges(fn, loops, loop);
    return entries.reduce((sum, entry) => sum + this.counts.ofEdge[entry], 0) < this.evidence;
  }

  private endsSoon(start: Block): boolean {
    const { fn, sizes } = this.template;
    let size = 0;
    let block = start;
    for (let step = 0; step < MOST_BLOCKS_IN_ENDING; step++, block = fn.successor(block, 0)) {
      size += sizes[block];
      if (fn.successorCount(block) === 0) return size < SHORTEST_PRUNED_ENDING;
      if (fn.successorCount(block) > 1) break;
    }
    return false;
  }

  private coldSize(target: Block): number {
    if (this.coldSizes === null) {
      const { blocks, sizes, context } = this.template;
      const dominators = context.graph.dominators();
      this.coldSizes = sizes.slice();
      for (const block of blocks.toReversed()) {
        if (this.counts.ofBlock[block] > 0 || block === ENTRY) this.coldSizes[block] = 0;
        else this.coldSizes[dominators.parent(block)] += this.coldSizes[block];
      }
    }
    return this.coldSizes[target];
  }

  private inheritedCheckpoint(block: Block): Block {
    const { fn } = this.template;
    let common = NO_BLOCK;
    for (let edge = fn.firstIncoming(block); edge !== NO_EDGE; edge = fn.nextIncoming(edge)) {
      const source = fn.edgeSource(edge);
      if (this.isPruned[edge] === 1 || this.isReached[source] === 0) continue;
      const checkpoint = this.checkpoints[source] as Block;
      const isShared = checkpoint !== NO_BLOCK && (common === NO_BLOCK || common === checkpoint);
      if (!isShared || !this.isRepeatable(source)) return block;
      common = checkpoint;
    }
    return common === NO_BLOCK ? block : common;
  }

  private isRepeatable(block: Block): boolean {
    const { fn, module } = this.template.context;
    if (block === ENTRY) return false;
    const end = fn.terminator(block);
    for (let inst = fn.previous(end); inst !== NO_VALUE; inst = fn.previous(inst)) {
      if (fn.op(inst) === Op.Call || hasEffect(module, fn, inst)) return false;
    }
    return true;
  }
}
