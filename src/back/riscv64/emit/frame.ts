/**
 * The prologue, the epilogue and their unwind information. Below the caller's arguments come the
 * registers that hold variable ones, the return address, the caller's frame pointer if the
 * function has one of its own, and the other saved registers.
 */
import { Type } from "../../../ir/types.ts";
import { alignUp } from "../../../object/elf.ts";
import type { Allocation } from "../../machine/allocation.ts";
import type { Register } from "../../machine/registers.ts";
import { StackFrame } from "../../recipes/frame.ts";
import { probeDownTo } from "../../recipes/probes.ts";
import type { FunctionPlan } from "../../select/plan.ts";
import { FrameOp } from "../../unwind.ts";
import { saveAreaSize } from "../abi/varargs.ts";
import { FIRST_FLOAT, RA, SP } from "../instructions/registers.ts";
import { FRAME_POINTER, FrameBase, SPECIAL_REGISTERS } from "../registers.ts";
import type { Emitter } from "./emitter.ts";

/** A larger frame is made in two steps, so that registers are saved by compressed instructions. */
const LARGEST_FIRST_STEP = 496;
/** s1. A prologue may come late in a function, when only the registers that it saves are free. */
const PROBE_TARGET = 9;

export function frameBaseOf(plan: FunctionPlan): FrameBase {
  if (plan.allocatesDynamically) return FrameBase.BothPointers;
  return plan.needsFramePointer || plan.alignment > 16
    ? FrameBase.FramePointer
    : FrameBase.StackPointer;
}

export class Frame extends StackFrame<Emitter> {
  private readonly hasPointer: boolean;
  private readonly saveAreaSize: number;
  /** From the highest address down. */
  private readonly saved: Register[];
  private readonly size: number;
  private readonly firstStep: number;

  constructor(out: Emitter, plan: FunctionPlan, allocation: Allocation, position: number) {
    super(out, plan, SPECIAL_REGISTERS, allocation, position);
    this.hasPointer = frameBaseOf(plan) !== FrameBase.StackPointer;
    this.saveAreaSize = saveAreaSize(plan.fn.signature);
    const record = this.hasPointer ? [RA, FRAME_POINTER] : plan.makesCalls ? [RA] : [];
    const probing = this.probedSize > 0 ? [RA, PROBE_TARGET] : [];
    this.saved = [...new Set([...record, ...this.changed, ...probing])];
    this.size = alignUp(this.saveAreaSize + this.saved.length * 8 + this.localSize, 16);
    this.firstStep = Math.min(this.size, LARGEST_FIRST_STEP);
  }

  protected get isEmpty(): boolean {
    return this.size === 0;
  }

  protected get incomingBase(): Register {
    return this.hasPointer ? FRAME_POINTER : SP;
  }

  protected get incomingOffset(): number {
    return this.hasPointer ? this.saveAreaSize : this.size;
  }

  protected setUp(): void {
    const { out, size, firstStep, hasPointer } = this;
    out.addOffset(SP, SP, -firstStep);
    out.unwind(FrameOp.DefCfaOffset, 0, firstStep);
    this.saved.forEach((register, index) => {
      out.store(savedType(register), register, SP, firstStep + this.offsetOfSaved(index));
    });
    this.describeSaved(true);
    if (hasPointer) {
      out.addOffset(FRAME_POINTER, SP, firstStep - this.saveAreaSize);
      out.unwind(FrameOp.DefCfa, FRAME_POINTER, this.saveAreaSize);
    }
    if (this.probedSize > 0) this.probe();
    if (size === firstStep) return;
    out.addOffset(SP, SP, firstStep - size);
    if (!hasPointer) out.unwind(FrameOp.DefCfaOffset, 0, size);
  }

  private probe(): void {
    const { out, probedSize, firstStep, hasPointer } = this;
    out.addOffset(PROBE_TARGET, SP, -probedSize);
    if (!hasPointer) out.unwind(FrameOp.DefCfa, PROBE_TARGET, probedSize + firstStep);
    probeDownTo(out, SPECIAL_REGISTERS, PROBE_TARGET, RA);
    out.addOffset(SP, PROBE_TARGET, probedSize);
    if (!hasPointer) out.unwind(FrameOp.DefCfa, SP, firstStep);
  }

  protected tearDown(): void {
    const { out, size, firstStep, plan } = this;
    if (plan.allocatesDynamically || plan.alignment > 16)
      out.addOffset(SP, FRAME_POINTER, this.saveAreaSize - firstStep);
    else if (size > firstStep) out.addOffset(SP, SP, size - firstStep);
    if (this.hasPointer || size > firstStep) out.unwind(FrameOp.DefCfa, SP, firstStep);
    this.saved.forEach((register, index) => {
      out.load(savedType(register), register, SP, firstStep + this.offsetOfSaved(index));
    });
    out.addOffset(SP, SP, firstStep);
    this.describe(false);
  }

  protected describe(isSetUp: boolean): void {
    if (isSetUp) this.out.unwind(FrameOp.DefCfa, this.incomingBase, this.incomingOffset);
    else this.out.unwind(FrameOp.DefCfa, SP, 0);
    this.describeSaved(isSetUp);
  }

  private describeSaved(isSetUp: boolean): void {
    this.saved.forEach((register, index) => {
      this.out.unwind(
        isSetUp ? FrameOp.Offset : FrameOp.Restore,
        register,
        this.offsetOfSaved(index),
      );
    });
  }

  /** From the caller's stack pointer. */
  private offsetOfSaved(index: number): number {
    return -this.saveAreaSize - 8 * (index + 1);
  }
}

function savedType(register: Register): Type {
  return register < FIRST_FLOAT ? Type.I64 : Type.F64;
}
