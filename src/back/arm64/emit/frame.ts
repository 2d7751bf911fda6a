/**
 * The prologue, the epilogue and their unwind information. Below the caller's arguments come the
 * saved registers, and then the frame record that x29 points to.
 */

import { Type } from "../../../ir/types.ts";
import { alignUp } from "../../../object/elf.ts";
import type { Allocation } from "../../machine/allocation.ts";
import { hardwareNumber, type Register } from "../../machine/registers.ts";
import { StackFrame } from "../../recipes/frame.ts";
import { probeDownTo } from "../../recipes/probes.ts";
import type { FunctionPlan } from "../../select/plan.ts";
import { FrameOp } from "../../unwind.ts";
import { STACK_POINTER } from "../instructions/operands.ts";
import { DWARF_FIRST_VECTOR, DWARF_STACK_POINTER } from "../instructions/rules.ts";
import {
  FRAME_POINTER,
  LINK,
  SCRATCH,
  SECOND_SCRATCH,
  SPECIAL_REGISTERS,
  V0,
} from "../registers.ts";
import { LOADS, STORES, type Transfer } from "../shapes.ts";
import type { Emitter } from "./emitter.ts";

export function dwarfNumber(register: Register): number {
  return register < V0 ? register : DWARF_FIRST_VECTOR + register - V0;
}

export class Frame extends StackFrame<Emitter> {
  /** From the lowest address up, starting with the frame record. Empty if there is no frame. */
  private readonly saved: Register[];
  private readonly size: number;
  protected readonly incomingBase = FRAME_POINTER;
  protected readonly incomingOffset: number;

  constructor(out: Emitter, plan: FunctionPlan, allocation: Allocation, position: number) {
    super(out, plan, SPECIAL_REGISTERS, allocation, position);
    const { changed } = this;
    this.size = alignUp(this.localSize, 16);
    const isNeeded =
      this.size > 0 || changed.length > 0 || plan.makesCalls || plan.needsFramePointer;
    this.saved = isNeeded ? [FRAME_POINTER, LINK, ...changed] : [];
    this.incomingOffset = alignUp(this.saved.length * 8, 16);
  }

  /** The operand that means the stack pointer has the number of a vector register. */
  override get localBase(): Register {
    return super.localBase === STACK_POINTER ? DWARF_STACK_POINTER : super.localBase;
  }

  protected get isEmpty(): boolean {
    return this.saved.length === 0;
  }

  protected setUp(): void {
    const { out, incomingOffset } = this;
    out.emit("stp", "x,x,[x,#]!", FRAME_POINTER, LINK, STACK_POINTER, -incomingOffset);
    out.unwind(FrameOp.DefCfaOffset, 0, incomingOffset);
    out.emit("mov", "x,x", FRAME_POINTER, STACK_POINTER);
    this.transferSaved(STORES);
    this.describe(true);
    const { probedSize } = this;
    if (probedSize > 0) {
      out.addOffset(SECOND_SCRATCH, STACK_POINTER, -probedSize);
      probeDownTo(out, SPECIAL_REGISTERS, SECOND_SCRATCH, SCRATCH);
      out.addOffset(STACK_POINTER, FRAME_POINTER, 0);
    }
    if (this.size > 0) out.addOffset(STACK_POINTER, STACK_POINTER, -this.size);
  }

  protected tearDown(): void {
    const { out, plan } = this;
    if (this.size > 0 || plan.allocatesDynamically || plan.alignment > 16)
      out.emit("mov", "x,x", STACK_POINTER, FRAME_POINTER);
    this.transferSaved(LOADS);
    out.emit("ldp", "x,x,[x],#", FRAME_POINTER, LINK, STACK_POINTER, this.incomingOffset);
    this.describe(false);
  }

  /** Stores or loads all but the frame record. */
  private transferSaved(transfers: readonly Transfer[]): void {
    const { saved } = this;
    for (let index = 2; index < saved.length; index++) {
      const transfer = transfers[saved[index] < V0 ? Type.I64 : Type.F64];
      this.out.access(transfer, hardwareNumber(saved[index]), STACK_POINTER, index * 8);
    }
  }

  protected describe(isSetUp: boolean): void {
    const { out, incomingOffset } = this;
    if (isSetUp) out.unwind(FrameOp.DefCfa, FRAME_POINTER, incomingOffset);
    else out.unwind(FrameOp.DefCfa, DWARF_STACK_POINTER, 0);
    this.saved.forEach((register, index) => {
      const number = dwarfNumber(register);
      out.unwind(isSetUp ? FrameOp.Offset : FrameOp.Restore, number, index * 8 - incomingOffset);
    });
  }
}
