/** What needs a frame: going by the instructions alone, and going by the allocated code. */

import { type Allocation, type Step, StepKind } from "../../machine/allocation.ts";
import { type Edge, InstructionFlag, type MachineFunction } from "../../machine/function.ts";
import {
  classOf,
  isRegister,
  type Location,
  maskOf,
  RegisterClass,
} from "../../machine/registers.ts";
import type { Analyses } from "../analysis/analyses.ts";
import type { Block, FlowGraph } from "../analysis/flow-graph.ts";
import type { FrameNeeds } from "./shrink-wrap.ts";

export class ExpectedFrameNeeds implements FrameNeeds {
  constructor(private readonly analyses: Analyses) {}

  blockNeedsFrame(fn: MachineFunction, block: Block): boolean {
    const { graph, values } = this.analyses;
    for (let at = graph.instructionStart[block]; at < graph.instructionStart[block + 1]; at++) {
      if ((fn.flags(at) & InstructionFlag.NeedsFrame) !== 0 && values.dropped[at] === 0)
        return true;
    }
    return false;
  }

  edgeNeedsFrame(): boolean {
    return false;
  }
}

export class ActualFrameNeeds implements FrameNeeds {
  /** `result` has the operands' locations and the saved registers. */
  constructor(
    private readonly graph: FlowGraph,
    private readonly draft: Allocation,
    private readonly result: Allocation,
  ) {}

  /** Also takes the draft's blocks on split edges. */
  blockNeedsFrame(fn: MachineFunction, block: Block): boolean {
    for (let step = this.draft.stepStart(block); step < this.draft.stepEnd(block); step++) {
      if (this.stepNeedsFrame(fn, step)) return true;
    }
    return false;
  }

  edgeNeedsFrame(fn: MachineFunction, edge: Edge): boolean {
    const target = this.draft.edgeTarget(edge);
    return target >= this.graph.blockCount && this.blockNeedsFrame(fn, target);
  }

  private stepNeedsFrame(fn: MachineFunction, step: Step): boolean {
    const { draft, result } = this;
    const kind = draft.kind(step);
    if (kind === StepKind.Jump) return false;
    if (kind !== StepKind.Instruction && this.isInFrame(draft.destination(step))) return true;
    if (kind === StepKind.Move) return this.isInFrame(draft.source(step));
    const instruction = draft.instruction(step);
    if ((fn.flags(instruction) & InstructionFlag.NeedsFrame) !== 0) return true;
    if (kind === StepKind.Rematerialise) return false;
    for (
      let operand = fn.operandStart(instruction);
      operand < fn.operandEnd(instruction);
      operand++
    ) {
      if (this.isInFrame(result.location(operand))) return true;
    }
    const [integers, floats] = result.savedRegisters;
    return (
      (fn.clobbers(instruction, RegisterClass.Integer) & integers) !== 0 ||
      (fn.clobbers(instruction, RegisterClass.Float) & floats) !== 0
    );
  }

  private isInFrame(location: Location): boolean {
    return (
      !isRegister(location) ||
      (this.result.savedRegisters[classOf(location)] & maskOf(location)) !== 0
    );
  }
}
