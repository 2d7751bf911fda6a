/**
 * A function's stack frame, with its prologue, epilogue and unwind information. From the top: the
 * return address, pushed registers, the canary, arrays, other slots, saved vector registers, spill
 * slots, and the arguments of calls.
 */
import { alignUp } from "../../../object/elf.ts";
import type { Allocation } from "../../machine/allocation.ts";
import { membersOf, type Register, RegisterClass } from "../../machine/registers.ts";
import { PROBE_INTERVAL } from "../../options.ts";
import { FrameOp } from "../../unwind.ts";
import type { Emitter } from "../instructions/emitter.ts";
import { Mnemonic } from "../instructions/mnemonic.ts";
import { type Operand, RegisterClass as OperandClass } from "../instructions/operands.ts";
import { DWARF_REGISTERS } from "../instructions/rules.ts";
import { ADD, AND, CMP, LEA, MNEMONICS, MOV, MOVAPS, Size, SUB } from "../machine.ts";
import type { X64Plan } from "../plan.ts";
import { FrameBase, Reg } from "../registers.ts";

const PUSH = new Mnemonic("pushq");
const POP = new Mnemonic("popq");
const JNE = new Mnemonic("jne");
const RED_ZONE = 128;

export function touchStackTop(out: Emitter): void {
  out.emit(MNEMONICS[CMP + Size.Byte], out.immediate(0), out.memory(Reg.Rsp, 0));
}

export class Frame {
  readonly outgoingSize: number;
  readonly alignment: number;
  /** Whether the code being emitted runs after the prologue. */
  isSetUp = false;
  private readonly out: Emitter;
  private readonly hasPointer: boolean;
  private readonly pushed: Register[];
  private readonly savedVectors: Register[];
  /** Offsets are from the stack pointer as the prologue leaves it. */
  private readonly slotOffsets = new Map<number, number>();
  private readonly spillOffset: number;
  private readonly vectorOffset: number;
  private readonly size: number;
  /** The whole pages that the prologue has to touch one by one. */
  private readonly probedSize: number;
  private readonly base: Register;
  private readonly bias: number;

  constructor(out: Emitter, plan: X64Plan, allocation: Allocation, position: number) {
    const { frameBase } = plan;
    this.out = out;
    this.alignment = plan.alignment;
    this.hasPointer = frameBase !== FrameBase.StackPointer;
    let saved = allocation.savedRegisters[RegisterClass.Integer];
    if (frameBase === FrameBase.BothPointers) saved |= 1 << Reg.Rbx;
    this.pushed = this.hasPointer
      ? [Reg.Rbp, ...membersOf(saved & ~(1 << Reg.Rbp))]
      : membersOf(saved);
    this.savedVectors = membersOf(allocation.savedRegisters[RegisterClass.Float]);

    this.outgoingSize = alignUp(plan.outgoingSize, plan.allocatesDynamically ? plan.alignment : 8);
    this.spillOffset = alignUp(this.outgoingSize, allocation.spillAlignment);
    let end = this.spillOffset + allocation.spillBytes;
    this.vectorOffset = alignUp(end, 16);
    if (this.savedVectors.length > 0) end = this.vectorOffset + this.savedVectors.length * 16;
    end = plan.layOutSlots(end, this.slotOffsets, position);

    const above = this.pushedSize + 8;
    const needsAlignment = end > 0 || plan.makesCalls || plan.allocatesDynamically;
    this.size = needsAlignment ? alignUp(above + end, 16) - above : 0;
    const reach = this.size + plan.alignment + RED_ZONE;
    this.probedSize = plan.probesStack ? reach - (reach % PROBE_INTERVAL) : 0;
    const usesFramePointer = plan.allocatesDynamically && frameBase === FrameBase.FramePointer;
    this.base = usesFramePointer
      ? Reg.Rbp
      : frameBase === FrameBase.BothPointers
        ? Reg.Rbx
        : Reg.Rsp;
    this.bias = usesFramePointer ? 8 - this.pushedSize - this.size : 0;
  }

  slot(slot: number, displacement: number, index: Register, scale: number): Operand {
    return this.out.memory(this.base, this.slotFromBase(slot) + displacement, index, scale);
  }

  get localBase(): Register {
    return this.base;
  }

  slotFromBase(slot: number): number {
    return this.bias + this.offsetOfSlot(slot);
  }

  get spillFromBase(): number {
    return this.bias + this.spillOffset;
  }

  /** From the stack pointer, in a frame whose size is fixed. */
  offsetOfSlot(slot: number): number {
    return this.slotOffsets.get(slot) ?? 0;
  }

  /** From the stack pointer to the return address, in such a frame. */
  get depth(): number {
    return this.size + this.pushedSize;
  }

  spill(offset: number): Operand {
    return this.out.memory(this.base, this.spillFromBase + offset);
  }

  incoming(offset: number): Operand {
    if (!this.isSetUp) return this.out.memory(Reg.Rsp, 8 + offset);
    if (this.hasPointer) return this.out.memory(Reg.Rbp, 16 + offset);
    return this.out.memory(Reg.Rsp, this.size + this.pushedSize + 8 + offset);
  }

  /** Tells the unwinder about the next block, which may be entered from anywhere. */
  continueWith(isSetUp: boolean): void {
    const { out, pushed } = this;
    if (isSetUp === this.isSetUp) return;
    this.isSetUp = isSetUp;
    if (pushed.length === 0 && this.size === 0) return;
    if (!isSetUp) this.defineAddress(Reg.Rsp, 8);
    else if (this.hasPointer) this.defineAddress(Reg.Rbp, 16);
    else this.defineAddress(Reg.Rsp, this.size + this.pushedSize + 8);
    for (let index = 0; index < pushed.length; index++) {
      out.frame(
        isSetUp ? FrameOp.Offset : FrameOp.Restore,
        DWARF_REGISTERS[pushed[index]],
        -16 - index * 8,
      );
    }
  }

  emitPrologue(): void {
    const { out, pushed, hasPointer } = this;
    for (let index = 0; index < pushed.length; index++) {
      out.emit(PUSH, pushed[index]);
      if (index === 0 || !hasPointer) out.frame(FrameOp.DefCfaOffset, 0, 16 + index * 8);
      out.frame(FrameOp.Offset, DWARF_REGISTERS[pushed[index]], -16 - index * 8);
      if (index > 0 || !hasPointer) continue;
      out.emit(MNEMONICS[MOV + Size.Quad], Reg.Rsp, Reg.Rbp);
      out.frame(FrameOp.DefCfaRegister, DWARF_REGISTERS[Reg.Rbp], 0);
    }
    if (this.probedSize > 0) this.probe();
    if (this.size > 0) {
      out.emit(MNEMONICS[SUB + Size.Quad], out.immediate(this.size), Reg.Rsp);
      if (!hasPointer) out.frame(FrameOp.DefCfaOffset, 0, this.size + this.pushedSize + 8);
    }
    if (this.alignment > 16)
      out.emit(MNEMONICS[AND + Size.Quad], out.immediate(-this.alignment), Reg.Rsp);
    if (this.base === Reg.Rbx) out.emit(MNEMONICS[MOV + Size.Quad], Reg.Rsp, Reg.Rbx);
    for (let index = 0; index < this.savedVectors.length; index++) {
      out.emit(
        MNEMONICS[MOVAPS],
        OperandClass.Xmm + this.savedVectors[index],
        this.vectorHome(index),
      );
    }
    this.isSetUp = true;
  }

  /** Leaves the stack pointer as it was. A prologue may come late, when no register is free. */
  private probe(): void {
    const { out, probedSize, hasPointer } = this;
    const above = this.pushedSize + 8;
    const step = out.newLabel();
    out.emit(PUSH, Reg.R11);
    if (!hasPointer) out.frame(FrameOp.DefCfaOffset, 0, above + 8);
    out.emit(MNEMONICS[LEA + Size.Quad], out.memory(Reg.Rsp, -probedSize), Reg.R11);
    if (!hasPointer) this.defineAddress(Reg.R11, above + 8 + probedSize);
    out.bind(step);
    out.emit(MNEMONICS[SUB + Size.Quad], out.immediate(PROBE_INTERVAL), Reg.Rsp);
    touchStackTop(out);
    out.emit(MNEMONICS[CMP + Size.Quad], Reg.R11, Reg.Rsp);
    out.emit(JNE, out.labelTarget(step));
    out.emit(MNEMONICS[ADD + Size.Quad], out.immediate(probedSize), Reg.Rsp);
    if (!hasPointer) this.defineAddress(Reg.Rsp, above + 8);
    out.emit(POP, Reg.R11);
    if (!hasPointer) out.frame(FrameOp.DefCfaOffset, 0, above);
  }

  /** Follow it with the instruction that leaves, and then `resume`. */
  emitEpilogue(): void {
    const { out, pushed, hasPointer } = this;
    if (!this.hasEpilogue) return;
    for (let index = 0; index < this.savedVectors.length; index++) {
      out.emit(
        MNEMONICS[MOVAPS],
        this.vectorHome(index),
        OperandClass.Xmm + this.savedVectors[index],
      );
    }
    out.frame(FrameOp.RememberState, 0, 0);
    if (this.base !== Reg.Rsp || this.alignment > 16) {
      out.emit(MNEMONICS[LEA + Size.Quad], out.memory(Reg.Rbp, 8 - this.pushedSize), Reg.Rsp);
    } else if (this.size > 0) {
      out.emit(MNEMONICS[ADD + Size.Quad], out.immediate(this.size), Reg.Rsp);
      if (!hasPointer) out.frame(FrameOp.DefCfaOffset, 0, this.pushedSize + 8);
    }
    for (let index = pushed.length - 1; index >= 0; index--) {
      out.emit(POP, pushed[index]);
      if (!hasPointer) out.frame(FrameOp.DefCfaOffset, 0, 8 + index * 8);
    }
    if (hasPointer) this.defineAddress(Reg.Rsp, 8);
  }

  resume(): void {
    if (this.hasEpilogue) this.out.frame(FrameOp.RestoreState, 0, 0);
  }

  private get hasEpilogue(): boolean {
    return this.isSetUp && (this.size > 0 || this.pushed.length > 0);
  }

  private get pushedSize(): number {
    return this.pushed.length * 8;
  }

  private vectorHome(index: number): Operand {
    return this.out.memory(this.base, this.bias + this.vectorOffset + index * 16);
  }

  private defineAddress(register: Register, offset: number): void {
    this.out.frame(FrameOp.DefCfa, DWARF_REGISTERS[register], offset);
  }
}
