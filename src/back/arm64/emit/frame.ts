/**
 * A function's stack frame, with its prologue, epilogue and unwind information. From the top: saved
 * registers, the frame record that x29 points to, the canary, arrays, other slots, spill slots, and
 * the arguments of calls.
 */
import { Type } from "../../../ir/types.ts";
import { alignUp } from "../../../object/elf.ts";
import type { Allocation } from "../../machine/allocation.ts";
import {
  hardwareNumber,
  membersOf,
  type Register,
  RegisterClass,
} from "../../machine/registers.ts";
import type { FunctionPlan } from "../../select/plan.ts";
import { FrameOp } from "../../unwind.ts";
import { STACK_POINTER } from "../instructions/operands.ts";
import { DWARF_FIRST_VECTOR, DWARF_STACK_POINTER } from "../instructions/rules.ts";
import { BASE_POINTER, FRAME_POINTER, LINK, SCRATCH, V0 } from "../registers.ts";
import { LOADS, STORES, type Transfer } from "../shapes.ts";
import type { Emitter } from "./emitter.ts";

/** The parts of the stack that code addresses. */
export enum Area {
  Slot,
  Spill,
  Incoming,
  Outgoing,
}

export class Frame {
  readonly outgoingSize: number;
  /** Whether the code being emitted runs after the prologue. */
  private isSetUp = false;
  /** From the lowest address up, starting with the frame record. Empty if there is no frame. */
  private readonly saved: Register[];
  private readonly savedSize: number;
  private readonly slotOffsets = new Map<number, number>();
  private readonly spillOffset: number;
  private readonly size: number;

  constructor(
    private readonly out: Emitter,
    private readonly plan: FunctionPlan,
    allocation: Allocation,
    position: number,
  ) {
    const { allocatesDynamically, alignment } = plan;
    this.outgoingSize = alignUp(plan.outgoingSize, allocatesDynamically ? alignment : 8);
    this.spillOffset = alignUp(this.outgoingSize, allocation.spillAlignment);
    const end = plan.layOutSlots(
      this.spillOffset + allocation.spillBytes,
      this.slotOffsets,
      position,
    );
    this.size = alignUp(end, 16);

    const base = allocatesDynamically ? 1 << BASE_POINTER : 0;
    const integers = membersOf(allocation.savedRegisters[RegisterClass.Integer] | base);
    const vectors = membersOf(allocation.savedRegisters[RegisterClass.Float]);
    const changed = [...integers, ...vectors.map((number) => V0 + number)];
    const isNeeded = end > 0 || changed.length > 0 || plan.makesCalls || plan.needsFramePointer;
    this.saved = isNeeded ? [FRAME_POINTER, LINK, ...changed] : [];
    this.savedSize = alignUp(this.saved.length * 8, 16);
  }

  baseOf(area: Area): number {
    if (area === Area.Incoming) return this.hasFrame ? FRAME_POINTER : STACK_POINTER;
    return area !== Area.Outgoing && this.plan.allocatesDynamically ? BASE_POINTER : STACK_POINTER;
  }

  offsetOf(area: Area, slot = 0): number {
    if (area === Area.Slot) return this.slotOffsets.get(slot) ?? 0;
    if (area === Area.Spill) return this.spillOffset;
    return area === Area.Incoming && this.hasFrame ? this.savedSize : 0;
  }

  /** Tells the unwinder about the next block, which may be entered from anywhere. */
  continueWith(isSetUp: boolean): void {
    if (isSetUp === this.isSetUp) return;
    this.isSetUp = isSetUp;
    if (this.saved.length > 0) this.describe(isSetUp);
  }

  emitPrologue(): void {
    const { out, savedSize } = this;
    const { alignment, allocatesDynamically } = this.plan;
    this.isSetUp = true;
    if (!this.hasFrame) return;
    out.emit("stp", "x,x,[x,#]!", FRAME_POINTER, LINK, STACK_POINTER, -savedSize);
    out.unwind(FrameOp.DefCfaOffset, 0, savedSize);
    out.emit("mov", "x,x", FRAME_POINTER, STACK_POINTER);
    this.transferSaved(STORES);
    this.describe(true);
    if (this.size > 0) out.addOffset(STACK_POINTER, STACK_POINTER, -this.size);
    if (alignment > 16) {
      out.emit("mov", "x,x", SCRATCH, STACK_POINTER);
      out.emit("and", "x,x,#", STACK_POINTER, SCRATCH, -alignment, -1);
    }
    if (allocatesDynamically) out.emit("mov", "x,x", BASE_POINTER, STACK_POINTER);
  }

  /** Emits the epilogue, and then whatever leaves the function. */
  leave(emitExit: () => void): void {
    const { out, hasFrame } = this;
    if (hasFrame) {
      out.unwind(FrameOp.RememberState);
      if (this.size > 0 || this.plan.allocatesDynamically || this.plan.alignment > 16)
        out.emit("mov", "x,x", STACK_POINTER, FRAME_POINTER);
      this.transferSaved(LOADS);
      out.emit("ldp", "x,x,[x],#", FRAME_POINTER, LINK, STACK_POINTER, this.savedSize);
      this.describe(false);
    }
    emitExit();
    if (hasFrame) out.unwind(FrameOp.RestoreState);
  }

  private get hasFrame(): boolean {
    return this.isSetUp && this.saved.length > 0;
  }

  /** Stores or loads all but the frame record. */
  private transferSaved(transfers: readonly Transfer[]): void {
    const { saved } = this;
    for (let index = 2; index < saved.length; index++) {
      const transfer = transfers[saved[index] < V0 ? Type.I64 : Type.F64];
      this.out.access(transfer, hardwareNumber(saved[index]), STACK_POINTER, index * 8);
    }
  }

  private describe(isSetUp: boolean): void {
    const { out, savedSize } = this;
    if (isSetUp) out.unwind(FrameOp.DefCfa, FRAME_POINTER, savedSize);
    else out.unwind(FrameOp.DefCfa, DWARF_STACK_POINTER, 0);
    this.saved.forEach((register, index) => {
      const number = register < V0 ? register : DWARF_FIRST_VECTOR + register - V0;
      out.unwind(isSetUp ? FrameOp.Offset : FrameOp.Restore, number, index * 8 - savedSize);
    });
  }
}
