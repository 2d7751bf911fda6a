/**
 * Finds the paths from entry to exit that can skip the prologue, such as an early return. A block
 * runs without a frame if it needs none, no block that needs one leads to it, and it leads to an
 * exit. A short *tail* of jumps to an exit may be reached both ways, and then exists twice.
 *
 * This runs twice: before allocation, to keep callee-saved registers out of those blocks, and
 * after it, on what the blocks really need.
 */

import { JUMP_OPCODE, type MachineFunction } from "../../machine/function.ts";
import { IntList } from "../../machine/int-list.ts";
import type { Block, FlowGraph } from "../analysis/flow-graph.ts";
import { filled, NO_INTS } from "../scratch.ts";

export interface FrameNeeds {
  blockNeedsFrame(fn: MachineFunction, block: Block): boolean;
  edgeNeedsFrame(fn: MachineFunction, edge: number): boolean;
}

enum Mark {
  /** The entry reaches it without passing anything that needs a frame. */
  Early = 1,
  Needy = 2,
  /** Something that needs a frame reaches it. */
  Late = 4,
  Tail = 8,
  Frameless = 16,
}

const TAIL_INSTRUCTION_LIMIT = 8;
/** Each prologue costs code and unwind data. */
const PROLOGUE_LIMIT = 4;

export class ShrinkWrapper {
  /** The share of calls that are expected to need no frame. */
  framelessShare = 0;
  private marks = NO_INTS;
  private readonly early = new IntList();
  private readonly stack = new IntList();

  constructor(private readonly graph: FlowGraph) {}

  /** Gives up, leaving every block with a frame, below `minimumShare`. */
  run(fn: MachineFunction, needs: FrameNeeds, minimumShare: number): void {
    this.framelessShare = 0;
    if (needs.blockNeedsFrame(fn, 0)) return;
    this.marks = filled(this.marks, this.graph.blockCount, 0);
    this.markEarly(fn, needs);
    if (this.stack.length === 0) {
      for (let block = 0; block < this.graph.blockCount; block++)
        this.marks[block] = Mark.Frameless;
      this.framelessShare = 1;
      return;
    }
    this.markLate();
    this.markFrameless(fn, needs);
    const share = this.measure();
    if (share >= minimumShare) this.framelessShare = share;
  }

  /** Whether a block stays without a frame when entered without one. */
  isFrameless(block: Block): boolean {
    return this.framelessShare > 0 && (this.marks[block] & Mark.Frameless) !== 0;
  }

  /** Leaves the first blocks that must have a frame on the stack. */
  private markEarly(fn: MachineFunction, needs: FrameNeeds): void {
    const { marks, early, stack } = this;
    const { edgeStart, edgeTarget } = this.graph;
    early.clear();
    early.push(0);
    marks[0] = Mark.Early;
    for (let next = 0; next < early.length; next++) {
      const block = early.items[next];
      for (let edge = edgeStart[block]; edge < edgeStart[block + 1]; edge++) {
        const target = edgeTarget[edge];
        if (needs.edgeNeedsFrame(fn, edge)) {
          stack.push(target);
        } else if (marks[target] === 0) {
          marks[target] = needs.blockNeedsFrame(fn, target) ? Mark.Needy : Mark.Early;
          (marks[target] === Mark.Needy ? stack : early).push(target);
        }
      }
    }
  }

  private markLate(): void {
    const { marks, stack } = this;
    const { edgeStart, edgeTarget } = this.graph;
    while (stack.length > 0) {
      const block = stack.pop();
      if ((marks[block] & Mark.Late) !== 0) continue;
      marks[block] |= Mark.Late;
      for (let edge = edgeStart[block]; edge < edgeStart[block + 1]; edge++)
        stack.push(edgeTarget[edge]);
    }
  }

  private markFrameless(fn: MachineFunction, needs: FrameNeeds): void {
    const { graph, marks, early, stack } = this;
    for (let i = 0; i < early.length; i++) {
      if (graph.successorCount(early.items[i]) === 0) this.admit(early.items[i], true);
    }
    while (stack.length > 0) {
      const block = stack.pop();
      for (let i = graph.incomingStart[block]; i < graph.incomingStart[block + 1]; i++) {
        const source = graph.edgeSource[graph.incoming[i]];
        if ((marks[source] & (Mark.Early | Mark.Frameless)) !== Mark.Early) continue;
        if (needs.edgeNeedsFrame(fn, graph.incoming[i])) continue;
        const jumps = fn.opcode(graph.instructionStart[source + 1] - 1) === JUMP_OPCODE;
        this.admit(source, jumps && (marks[block] & Mark.Tail) !== 0);
      }
    }
  }

  private admit(block: Block, endsLikeTail: boolean): void {
    const { instructionStart } = this.graph;
    const isTail =
      endsLikeTail &&
      instructionStart[block + 1] - instructionStart[block] <= TAIL_INSTRUCTION_LIMIT;
    if (!isTail && (this.marks[block] & Mark.Late) !== 0) return;
    this.marks[block] |= Mark.Frameless | (isTail ? Mark.Tail : 0);
    this.stack.push(block);
  }

  /** The share of calls that never leave the frameless blocks; none if that takes many prologues. */
  private measure(): number {
    const { graph, marks, early } = this;
    if ((marks[0] & Mark.Frameless) === 0) return 0;
    const prologues = new Set<Block>();
    let share = 1;
    for (let i = 0; i < early.length; i++) {
      const block = early.items[i];
      if ((marks[block] & Mark.Frameless) === 0) continue;
      for (let edge = graph.edgeStart[block]; edge < graph.edgeStart[block + 1]; edge++) {
        if ((marks[graph.edgeTarget[edge]] & Mark.Frameless) !== 0) continue;
        prologues.add(graph.edgeTarget[edge]);
        share -= graph.edgeFrequency[edge];
      }
    }
    return prologues.size > PROLOGUE_LIMIT ? 0 : share;
  }
}
