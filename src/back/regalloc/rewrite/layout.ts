/**
 * Arranges the draft's blocks into the final code. It keeps the order it was given, but drops
 * blocks that only jump, and finds a place for prologues and the blocks on split edges. It copies
 * the computed-goto dispatch into the blocks that jump to it, so that each has its own indirect
 * branch to predict.
 */

import { type Allocation, StepKind } from "../../machine/allocation.ts";
import { InstructionFlag, type MachineFunction } from "../../machine/function.ts";
import { IntList } from "../../machine/int-list.ts";
import type { Block, FlowGraph } from "../analysis/flow-graph.ts";
import { filled, NO_INTS, NONE } from "../scratch.ts";
import type { FrameNeeds, ShrinkWrapper } from "./shrink-wrap.ts";

/** A block of the draft: one of the flow graph's, or after those, one on a split edge. */
type DraftBlock = number;

enum Form {
  Framed,
  Frameless,
  /** Only the prologue, and a jump to the framed form. */
  Prologue,
}

/** A draft block in one of its forms. */
type Node = number;

function nodeOf(block: DraftBlock, form: Form): Node {
  return (block << 2) | form;
}

function blockOf(node: Node): DraftBlock {
  return node >> 2;
}

function formOf(node: Node): Form {
  return node & 3;
}

const REPLICATED_STEP_LIMIT = 24;
const UNPLACED = -2;

export class Layout {
  /** By draft block: the block that control really goes to. */
  private destination = NO_INTS;
  /** By node: its final number, `UNPLACED`, or `NONE` if nothing reaches it. */
  private finalNumber = NO_INTS;
  /** By node that ends with a jump, and by edge of one that does not: the node it leads to. */
  private jumpNode = NO_INTS;
  private edgeNode = NO_INTS;
  /** By block of the flow graph: the edge block that falls into it, or `NONE`. */
  private leadIn = NO_INTS;
  private readonly order = new IntList();
  /** Nodes that wait for a place that nothing falls through. */
  private readonly strays = new IntList();
  private readonly stack = new IntList();

  constructor(
    private readonly graph: FlowGraph,
    private readonly draft: Allocation,
    private readonly splitEdges: IntList,
    private readonly shrinkWrapper: ShrinkWrapper,
    private readonly needs: FrameNeeds,
  ) {}

  run(fn: MachineFunction, result: Allocation): void {
    const { order } = this;
    this.threadJumps();
    this.linkNodes(fn);
    this.chooseLeadIns();
    this.orderNodes();
    result.clearSteps();
    const framed = result.framed.reset(order.length, 1);
    const prologues = result.prologues.reset(order.length, 0);
    for (let i = 0; i < order.length; i++) {
      const node = order.items[i];
      if (formOf(node) === Form.Frameless) framed[i] = 0;
      if (formOf(node) === Form.Prologue) prologues[i] = 1;
      this.emit(fn, node, result);
    }
    const edgeTargets = result.edgeTargets.reset(fn.edgeCount, NONE);
    for (let edge = 0; edge < fn.edgeCount; edge++) {
      if (this.edgeNode[edge] !== NONE) edgeTargets[edge] = this.finalNumber[this.edgeNode[edge]];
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

  private linkNodes(fn: MachineFunction): void {
    const { draft, stack, destination, graph } = this;
    this.finalNumber = filled(this.finalNumber, nodeOf(draft.blockCount, 0), NONE);
    this.jumpNode = filled(this.jumpNode, nodeOf(draft.blockCount, 0), NONE);
    this.edgeNode = filled(this.edgeNode, fn.edgeCount, NONE);
    this.reach(fn, Form.Frameless, 0);
    while (stack.length > 0) {
      const node = stack.pop();
      const block = blockOf(node);
      const form = formOf(node);
      if (form === Form.Prologue) {
        this.jumpNode[node] = this.reach(fn, form, block);
      } else if (this.jumpTarget(block) !== NONE) {
        this.jumpNode[node] = this.reach(fn, form, destination[this.jumpTarget(block)]);
      } else {
        for (let edge = graph.edgeStart[block]; edge < graph.edgeStart[block + 1]; edge++) {
          this.edgeNode[edge] = this.reach(fn, form, destination[draft.edgeTarget(edge)]);
        }
      }
    }
  }

  /** The node that runs a block when control comes from one of the given form. */
  private reach(fn: MachineFunction, from: Form, block: DraftBlock): Node {
    let form = Form.Framed;
    if (from === Form.Frameless) {
      const isFrameless =
        block < this.graph.blockCount
          ? this.shrinkWrapper.isFrameless(block)
          : !this.needs.blockNeedsFrame(fn, block);
      form = isFrameless ? Form.Frameless : Form.Prologue;
    }
    const node = nodeOf(block, form);
    if (this.finalNumber[node] === NONE) {
      this.finalNumber[node] = UNPLACED;
      this.stack.push(node);
    }
    return node;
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

  private fallThroughFrequency(block: Block): number {
    const { graph } = this;
    if (graph.successorCount(block - 1) > 2) return 0;
    for (let edge = graph.edgeStart[block - 1]; edge < graph.edgeStart[block]; edge++) {
      if (graph.edgeTarget[edge] === block) return graph.edgeFrequency[edge];
    }
    return 0;
  }

  private orderNodes(): void {
    const { graph, splitEdges, leadIn } = this;
    this.order.clear();
    for (let block = 0, next = 0; block < graph.blockCount; block++) {
      if (leadIn[block] !== NONE) this.placeForms(leadIn[block]);
      this.placeForms(block);
      for (
        ;
        next < splitEdges.length && graph.edgeSource[splitEdges.items[next]] === block;
        next++
      ) {
        const edgeBlock = graph.blockCount + next;
        if (leadIn[graph.edgeTarget[splitEdges.items[next]]] !== edgeBlock)
          this.postponeForms(edgeBlock);
      }
    }
    this.placeStrays();
  }

  private placeForms(block: DraftBlock): void {
    const framed = nodeOf(block, Form.Framed);
    if (!this.fallsInto(framed)) {
      this.place(nodeOf(block, Form.Frameless));
      this.place(nodeOf(block, Form.Prologue));
    }
    this.place(framed);
    this.postponeForms(block);
  }

  private postponeForms(block: DraftBlock): void {
    for (let node = nodeOf(block, Form.Prologue); node >= nodeOf(block, Form.Framed); node--) {
      if (this.finalNumber[node] === UNPLACED) this.strays.push(node);
    }
  }

  /** Whether the last node placed can fall through into `node`. */
  private fallsInto(node: Node): boolean {
    const { graph, order } = this;
    if (order.length === 0) return false;
    const last = order.items[order.length - 1];
    if (this.jumpNode[last] !== NONE) return this.jumpNode[last] === node;
    const count = graph.successorCount(blockOf(last));
    const first = graph.edgeStart[blockOf(last)];
    if (count === 0 || count > 2) return false;
    return this.edgeNode[first] === node || this.edgeNode[first + count - 1] === node;
  }

  private place(node: Node): void {
    if (this.finalNumber[node] !== UNPLACED) return;
    if (this.strays.length > 0 && !this.fallsInto(node)) this.placeStrays();
    this.append(node);
  }

  private placeStrays(): void {
    for (let i = 0; i < this.strays.length; i++) this.append(this.strays.items[i]);
    this.strays.clear();
  }

  private append(node: Node): void {
    this.finalNumber[node] = this.order.length;
    this.order.push(node);
  }

  private emit(fn: MachineFunction, node: Node, result: Allocation): void {
    const { draft } = this;
    const block = blockOf(node);
    const target = this.jumpNode[node];
    const isPrologue = formOf(node) === Form.Prologue;
    result.startBlock(isPrologue ? Math.min(1, draft.frequency(block)) : draft.frequency(block));
    if (!isPrologue) {
      result.copySteps(
        draft,
        draft.stepStart(block),
        draft.stepEnd(block) - (target === NONE ? 0 : 1),
      );
    }
    if (target === NONE) return;
    if (this.finalNumber[target] !== result.blockCount && this.isReplicated(fn, target)) {
      result.copySteps(draft, draft.stepStart(blockOf(target)), draft.stepEnd(blockOf(target)));
    } else {
      result.addStep(StepKind.Jump, this.finalNumber[target], 0, 0);
    }
  }

  /** A dispatch, or a return that needs no epilogue and so is shorter than a jump to it. */
  private isReplicated(fn: MachineFunction, node: Node): boolean {
    const { draft } = this;
    if (this.jumpNode[node] !== NONE) return false;
    const block = blockOf(node);
    const last = draft.stepEnd(block) - 1;
    const length = last - draft.stepStart(block);
    if (formOf(node) === Form.Frameless && this.graph.successorCount(block) === 0)
      return length <= 1;
    const isDispatch = (fn.flags(draft.instruction(last)) & InstructionFlag.Replicated) !== 0;
    return isDispatch && length < REPLICATED_STEP_LIMIT;
  }
}
