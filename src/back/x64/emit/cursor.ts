/** Reads one allocated machine instruction as the operands that the emitter takes. */
import type { Label } from "../../code-buffer.ts";
import type { Allocation } from "../../machine/allocation.ts";
import type { MachineFunction, MachineInstruction } from "../../machine/function.ts";
import { isArgumentSlot, isRegister, type Location, slotOffset } from "../../machine/registers.ts";
import type { CodeOptions } from "../../options.ts";
import type { Emitter } from "../instructions/emitter.ts";
import type { Mnemonic } from "../instructions/mnemonic.ts";
import {
  FS,
  Modifier,
  NO_REGISTER,
  type Operand,
  RegisterClass,
  Token,
} from "../instructions/operands.ts";
import { Base, Field, MNEMONICS, type Name, Place, SHAPE_BITS, type Shape } from "../machine.ts";
import type { X64Plan } from "../plan.ts";
import { Reg } from "../registers.ts";
import type { Frame } from "./frame.ts";

const AS_ALLOCATED = -1;

export class Cursor {
  instruction: MachineInstruction = 0;
  shape: Shape = 0;
  name: Name = 0;
  form = 0;
  /** The next operand to read, and the end of the instruction's. */
  operand = 0;
  private end = 0;
  private home: Location = AS_ALLOCATED;
  /** The label of each of the plan's constants. */
  readonly constantLabels: Label[];

  constructor(
    readonly out: Emitter,
    readonly code: MachineFunction,
    readonly allocation: Allocation,
    readonly plan: X64Plan,
    readonly frame: Frame,
    readonly options: CodeOptions,
  ) {
    this.constantLabels = plan.constants.map(() => out.newLabel());
  }

  /** `home`, if given, is where the one operand of a repeated instruction is this time. */
  moveTo(instruction: MachineInstruction, home: Location = AS_ALLOCATED): void {
    const { code } = this;
    const opcode = code.opcode(instruction);
    this.instruction = instruction;
    this.shape = opcode & ((1 << SHAPE_BITS) - 1);
    this.name = opcode >> SHAPE_BITS;
    this.form = code.payload(instruction, 0);
    this.operand = code.operandStart(instruction);
    this.end = code.operandEnd(instruction);
    this.home = home;
  }

  get mnemonic(): Mnemonic {
    return MNEMONICS[this.name];
  }

  get immediate(): number {
    return this.code.payload(this.instruction, 3);
  }

  field(field: Field, width: number): number {
    return (this.form >> field) & ((1 << width) - 1);
  }

  emit(name: Name, first: Operand = Token.None, second: Operand = Token.None): void {
    this.out.emit(MNEMONICS[name], first, second);
  }

  nextLocation(): Location {
    return this.home === AS_ALLOCATED ? this.allocation.location(this.operand++) : this.home;
  }

  /** Whether one of the operands still to be read is in the register. */
  mentionsLater(register: Location): boolean {
    for (let operand = this.operand; operand < this.end; operand++) {
      if (this.allocation.location(operand) === register) return true;
    }
    return false;
  }

  next(): Operand {
    const isDouble = this.isNextDouble;
    return this.operandAt(this.nextLocation(), isDouble);
  }

  /** Whether the next operand holds a double vector. */
  get isNextDouble(): boolean {
    const { code, plan } = this;
    return plan.hasDoubleVectors && code.registerBytes(code.operandRegister(this.operand)) === 32;
  }

  operandAt(location: Location, isDouble = false): Operand {
    if (isRegister(location)) {
      if (location < Reg.Xmm0) return location;
      return (isDouble ? RegisterClass.Ymm : RegisterClass.Xmm) + location - Reg.Xmm0;
    }
    const offset = slotOffset(location);
    return isArgumentSlot(location) ? this.frame.incoming(offset) : this.frame.spill(offset);
  }

  source(): Operand {
    return this.place(this.field(Field.Source, 2));
  }

  destination(): Operand {
    return this.place(this.field(Field.Destination, 2));
  }

  memory(
    base: Base,
    subject: number,
    displacement: number,
    register: number,
    index: number,
    scale: number,
  ): Operand {
    const { out, frame } = this;
    switch (base) {
      case Base.Slot:
        return frame.slot(subject, displacement, index, scale);
      case Base.Incoming:
        return frame.incoming(displacement);
      case Base.Outgoing:
        return out.memory(Reg.Rsp, displacement);
      case Base.FramePointer:
        return out.memory(Reg.Rbp, displacement);
      case Base.Global:
        return out.symbolMemory(subject, Modifier.None, displacement);
      case Base.Got:
        return out.symbolMemory(subject, Modifier.GotPcRel, 0);
      case Base.GotThreadOffset:
        return out.symbolMemory(subject, Modifier.GotTpOff, 0);
      case Base.ThreadOffset:
        return out.symbolMemory(subject, Modifier.TpOff, displacement, register);
      case Base.Thread:
        return out.inSegment(FS, out.memory(NO_REGISTER, displacement));
      case Base.Constant:
        return out.labelMemory(this.constantLabels[subject], displacement);
      default:
        return out.memory(register, displacement, index, scale);
    }
  }

  private place(place: Place): Operand {
    if (place === Place.Operand) return this.next();
    if (place === Place.None) return Token.None;
    if (place === Place.Immediate) return this.out.immediate(this.immediate);
    const { code, allocation, instruction } = this;
    const base: Base = this.field(Field.Base, 4);
    const scaling = this.field(Field.Index, 3);
    const index = scaling === 0 ? NO_REGISTER : allocation.location(this.end - 1);
    const hasRegister = base === Base.Register || base === Base.ThreadOffset;
    const register = hasRegister
      ? allocation.location(this.end - (scaling === 0 ? 1 : 2))
      : NO_REGISTER;
    const scale = scaling === 0 ? 1 : 1 << (scaling - 1);
    return this.memory(
      base,
      code.payload(instruction, 2),
      code.payload(instruction, 1),
      register,
      index,
      scale,
    );
  }
}
