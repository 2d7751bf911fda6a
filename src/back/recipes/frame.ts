/**
 * A function's stack frame. From the top: what the CPU's prologue saves, the canary, arrays, other
 * slots, spill slots, and the arguments of calls.
 */
import { alignUp } from "../../object/elf.ts";
import type { Allocation } from "../machine/allocation.ts";
import { membersOf, type Register, RegisterClass, registerOf } from "../machine/registers.ts";
import type { FunctionPlan } from "../select/plan.ts";
import { FrameOp } from "../unwind.ts";
import type { RecipeEmitter, SpecialRegisters } from "./emitter.ts";

/** The parts of the stack that code addresses. */
export enum Area {
  Slot,
  Spill,
  Incoming,
  Outgoing,
}

/** A caller's frame and its callee's may both go untouched, and must then share a page. */
const LARGEST_UNPROBED = 1024;

export abstract class StackFrame<Out extends RecipeEmitter = RecipeEmitter> {
  readonly outgoingSize: number;
  /** The bytes below the saved registers. */
  protected readonly localSize: number;
  /** The callee-saved registers that the function changes, but for the frame pointer. */
  protected readonly changed: readonly Register[];
  /** Whether the code being emitted runs after the prologue. */
  private isSetUp = false;
  private readonly slotOffsets = new Map<number, number>();
  private readonly spillOffset: number;

  constructor(
    protected readonly out: Out,
    protected readonly plan: FunctionPlan,
    private readonly registers: SpecialRegisters,
    { savedRegisters, spillAlignment, spillBytes }: Allocation,
    position: number,
  ) {
    const { allocatesDynamically, alignment } = plan;
    this.outgoingSize = alignUp(plan.outgoingSize, allocatesDynamically ? alignment : 8);
    this.spillOffset = alignUp(this.outgoingSize, spillAlignment);
    this.localSize = plan.layOutSlots(this.spillOffset + spillBytes, this.slotOffsets, position);
    const base = allocatesDynamically ? 1 << registers.basePointer : 0;
    this.changed = [
      ...membersOf(savedRegisters[RegisterClass.Integer] | base),
      ...membersOf(savedRegisters[RegisterClass.Float]).map((number) =>
        registerOf(RegisterClass.Float, number),
      ),
    ];
  }

  /** How far below the saved registers the prologue has to touch each page, or 0. */
  protected get probedSize(): number {
    const { probesStack, alignment } = this.plan;
    const reach = alignUp(this.localSize, 16) + alignment - 16;
    return probesStack && reach > LARGEST_UNPROBED ? reach : 0;
  }

  /** Whether the prologue has nothing to do. */
  protected abstract get isEmpty(): boolean;
  /** Where the arguments on the stack start, after the prologue. */
  protected abstract get incomingBase(): Register;
  protected abstract get incomingOffset(): number;
  /** Saves registers and makes room for the rest of the frame. */
  protected abstract setUp(): void;
  protected abstract tearDown(): void;
  /** Tells the unwinder that the frame is all there, or not there at all. */
  protected abstract describe(isSetUp: boolean): void;

  baseOf(area: Area): Register {
    const { stackPointer, basePointer } = this.registers;
    if (area === Area.Incoming) return this.isPresent ? this.incomingBase : stackPointer;
    return area !== Area.Outgoing && this.plan.allocatesDynamically ? basePointer : stackPointer;
  }

  offsetOf(area: Area, slot = 0): number {
    if (area === Area.Slot) return this.slotOffsets.get(slot) ?? 0;
    if (area === Area.Spill) return this.spillOffset;
    return area === Area.Incoming && this.isPresent ? this.incomingOffset : 0;
  }

  get localBase(): Register {
    return this.baseOf(Area.Slot);
  }

  slotFromBase(slot: number): number {
    return this.offsetOf(Area.Slot, slot);
  }

  get spillFromBase(): number {
    return this.spillOffset;
  }

  /** Tells the unwinder about the next block, which may be entered from anywhere. */
  continueWith(isSetUp: boolean): void {
    if (isSetUp === this.isSetUp) return;
    this.isSetUp = isSetUp;
    if (!this.isEmpty) this.describe(isSetUp);
  }

  emitPrologue(): void {
    const { out } = this;
    const { alignment, allocatesDynamically } = this.plan;
    const { stackPointer, basePointer } = this.registers;
    this.isSetUp = true;
    if (this.isEmpty) return;
    this.setUp();
    if (alignment > 16) out.alignDown(stackPointer, stackPointer, alignment);
    if (allocatesDynamically) out.addOffset(basePointer, stackPointer, 0);
  }

  /** Emits the epilogue, and then whatever leaves the function. */
  leave(emitExit: () => void): void {
    const { out, isPresent } = this;
    if (isPresent) {
      out.unwind(FrameOp.RememberState);
      this.tearDown();
    }
    emitExit();
    if (isPresent) out.unwind(FrameOp.RestoreState);
  }

  private get isPresent(): boolean {
    return this.isSetUp && !this.isEmpty;
  }
}
