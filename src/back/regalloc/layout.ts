/**
 * Arranges the draft's blocks into the final code. It keeps the order it was given, but drops
 * blocks that only jump, finds a place for the blocks on split edges, and copies the computed-goto
 * dispatch into the blocks that jump to it, so that each has its own indirect branch to predict.
 */

import { type Allocation, StepKind } from "../machine/allocation.ts";
import { InstructionFlag, type MachineFunction } from "../machine/function.ts";
import { IntList } from "../machine/int-list.ts";
import type { FlowGraph } from "./flow-graph.ts";
import { filled, NO_INTS, NONE } from "./scratch.ts";

/** A block of the draft: one of the flow graph's, or after those, one on a split edge. */
type DraftBlock = number;

const REPLICATED_STEP_LIMIT = 24;

export class Layout {
  /** By draft block: the block that control really goes to, and its final number or `NONE`. */
  private destination = NO_INTS;
  private finalNumber = NO_INTS;
  /** By block of the flow graph: the edge block that falls into it, or `NONE`. */
  private leadIn = NO_INTS;
  private readonly order = new IntList();
  private readonly stack = new IntList();

  constructor(
    private readonly graph: FlowGraph,
    private readonly draft: Allocation,
    private readonly splitEdges: IntList,
  ) {}

  run(fn: MachineFunction, result: Allocation): void {
    const { draft, order } = this;
    this.threadJumps();
    this.markReachable();
    this.chooseLeadIns();
    this.orderBlocks();
    result.clearSteps();
    for (let i = 0; i < order.length; i++) {
      result.startBlock(draft.frequency(order.items[i]));
      this.copySteps(fn, order.items[i], result);
    }
    const edgeTargets = result.edgeTargets.reset(fn.edgeCount, NONE);
    for (let edge = 0; edge < fn.edgeCount; edge++) {
      edgeTargets[edge] = this.finalNumber[this.destination[draft.edgeTarget(edge)]];
    }
  }

  /** The target of a block's closing jump, or `NONE` if it ends with an instruction. */
  private jumpTarget(block: DraftBlock): DraftBlock {
    const last = this.draft.stepEnd(block) - 1;
    return this.draft.kind(last) === StepKind.Jump ? this.draft.jumpTarget(last) : NONE;
  }

  private threadJumps(): void {
    const { draft, stack } = this;
    this.destination = filled(this.destination, draft.blockCount, NONE);
    const { destination } = this;
    destination[0] = 0;
    for (let first = 1; first < draft.blockCount; first++) {
      let block = first;
      // A block is its own destination while on the stack, which ends a cycle of jumps.
      while (destination[block] === NONE) {
        destination[block] = block;
        stack.push(block);
        const isEmpty = draft.stepEnd(block) === draft.stepStart(block) + 1;
        if (isEmpty && this.jumpTarget(block) !== NONE) block = this.jumpTarget(block);
      }
      while (stack.length > 0) destination[stack.pop()] = destination[block];
    }
  }

  private isReplicated(fn: MachineFunction, block: DraftBlock): boolean {
    const { draft } = this;
    const last = draft.stepEnd(block) - 1;
    return (
      draft.kind(last) === StepKind.Instruction &&
      (fn.flags(draft.instruction(last)) & InstructionFlag.Replicated) !== 0 &&
      last - draft.stepStart(block) < REPLICATED_STEP_LIMIT
    );
  }

  private markReachable(): void {
    const { draft, stack, destination, graph } = this;
    this.finalNumber = filled(this.finalNumber, draft.blockCount, NONE);
    this.reach(0);
    while (stack.length > 0) {
      const block = stack.pop();
      const target = this.jumpTarget(block);
      if (target !== NONE) {
        this.reach(destination[target]);
        continue;
      }
      for (let edge = graph.edgeStart[block]; edge < graph.edgeStart[block + 1]; edge++) {
        this.reach(destination[draft.edgeTarget(edge)]);
      }
    }
  }

  private reach(block: DraftBlock): void {
    if (this.finalNumber[block] !== NONE) return;
    this.finalNumber[block] = 0;
    this.stack.push(block);
  }

  /** An edge block goes just before its target if it runs more often than what falls in now. */
  private chooseLeadIns(): void {
    const { graph, draft, splitEdges } = this;
    this.leadIn = filled(this.leadIn, graph.blockCount, NONE);
    for (let i = 0; i < splitEdges.length; i++) {
      const edge = splitEdges.items[i];
      const target = graph.edgeTarget[edge];
      const rival = this.leadIn[target];
      const toBeat = rival === NONE ? this.fallThroughFrequency(target) : draft.frequency(rival);
      const isFallThrough = graph.edgeSource[edge] === target - 1;
      if (graph.edgeFrequency[edge] > toBeat || (isFallThrough && rival === NONE)) {
        this.leadIn[target] = graph.blockCount + i;
      }
    }
  }

  private fallThroughFrequency(block: DraftBlock): number {
    const { graph } = this;
    if (graph.successorCount(block - 1) > 2) return 0;
    for (let edge = graph.edgeStart[block - 1]; edge < graph.edgeStart[block]; edge++) {
      if (graph.edgeTarget[edge] === block) return graph.edgeFrequency[edge];
    }
    return 0;
  }

  /** Other edge blocks go at the first place after their source that nothing falls through. */
  private orderBlocks(): void {
    const { graph, splitEdges, leadIn } = this;
    this.order.clear();
    let next = 0;
    for (let block = 0; block < graph.blockCount; block++) {
      if (leadIn[block] !== NONE) this.append(leadIn[block]);
      this.append(block);
      const isLast = block + 1 === graph.blockCount;
      if (next === splitEdges.length) continue;
      if (
        !isLast &&
        (this.finalNumber[block + 1] === NONE || this.fallThroughFrequency(block + 1) > 0)
      )
        continue;
      for (
        ;
        next < splitEdges.length && graph.edgeSource[splitEdges.items[next]] <= block;
        next++
      ) {
        const edgeBlock = graph.blockCount + next;
        if (leadIn[graph.edgeTarget[splitEdges.items[next]]] !== edgeBlock) this.append(edgeBlock);
      }
    }
  }

  private append(block: DraftBlock): void {
    if (this.finalNumber[block] === NONE) return;
    this.finalNumber[block] = this.order.length;
    this.order.push(block);
  }

  private copySteps(fn: MachineFunction, block: DraftBlock, result: Allocation): void {
    const { draft } = this;
    const target = this.jumpTarget(block);
    result.copySteps(
      draft,
      draft.stepStart(block),
      draft.stepEnd(block) - (target === NONE ? 0 : 1),
    );
    if (target === NONE) return;
    const destination = this.destination[target];
    if (this.isReplicated(fn, destination) && this.finalNumber[destination] !== result.blockCount) {
      result.copySteps(draft, draft.stepStart(destination), draft.stepEnd(destination));
    } else {
      result.addStep(StepKind.Jump, this.finalNumber[destination], 0, 0);
    }
  }
}
