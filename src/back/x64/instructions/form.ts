/** A form: one encoding of one instruction, for one set of operand types. */
import { Fit, type Operand, RegisterClass, Token } from "./operands.ts";

/** Where an operand goes in the encoding. */
export enum Role {
  /** Nowhere: the opcode implies it. */
  Implied,
  Reg,
  Rm,
  /** Both fields of the ModRM byte. */
  RegAndRm,
  Opcode,
  Vvvv,
  /** A register in the top four bits of a last byte. */
  ImmediateRegister,
  Immediate,
  Relative,
  /** A 64-bit address with no ModRM byte. */
  Absolute,
  StringSource,
  StringDestination,
}

export enum FormFlag {
  /** REX.W or VEX.W is set. */
  Wide = 1 << 0,
  Vex = 1 << 1,
  /** VEX.L is set. */
  Long = 1 << 2,
  /** The 66 prefix selects 16-bit operands. */
  Word = 1 << 3,
  /** An fwait comes first. */
  Wait = 1 << 4,
  /** Another spelling of some other form: the disassembler does not use it. */
  Alias = 1 << 5,
  /** A jump that has a short encoding too. */
  Relax = 1 << 6,
  /** The linker may rewrite this instruction when its operand is a slot of the GOT. */
  Got = 1 << 7,
  /** The disassembler always shows the size suffix. */
  Suffixed = 1 << 8,
  /** The disassembler never shows the suffix of this size, which is the default. */
  Bare = 1 << 9,
  Prefix = 1 << 10,
  /** Its operand is written after a `*`. */
  Indirect = 1 << 11,
  /** The one-byte `xchg`, which cannot swap %eax with itself: that would be `nop`. */
  Exchange = 1 << 12,
  /** A later form does the same with its operands in the other fields. */
  Reversible = 1 << 13,
}

export class Slot {
  constructor(
    /** The `Fit` bits of the operands that it takes. */
    readonly accepts: number,
    readonly role: Role,
    readonly registers: RegisterClass = RegisterClass.General,
    /** The size of an immediate or a relative target. */
    readonly bytes = 0,
  ) {}
}

export const ABSENT = -1;

export class Form {
  flags = 0;
  /** A prefix that is part of the opcode, or 0. */
  prefix = 0;
  /** 0 for one-byte opcodes, 1 after 0F, 2 after 0F 38, 3 after 0F 3A. */
  map = 0;
  opcode = 0;
  /** The constant in ModRM's reg field. */
  extension = 0;
  /** A constant that is the whole ModRM byte, or else an immediate that the name stands for. */
  fixedByte = ABSENT;
  /** A bit for each operand that has the operand size, and so shows it if it is a register. */
  sizedOperands = 0;

  // The rest is worked out from the slots, to spare the encoder that work.
  accepts0 = Fit.None;
  accepts1 = Fit.None;
  accepts2 = Fit.None;
  accepts3 = Fit.None;
  /** The position of the operand that has each role. */
  regAt = ABSENT;
  rmAt = ABSENT;
  opcodeAt = ABSENT;
  vvvvAt = ABSENT;
  /** A bit for each operand that is a byte register if it is a register at all. */
  byteOperands = 0;
  immediateBytes = 0;
  /** How many bytes follow the address, which a %rip-relative one has to allow for. */
  tailBytes = 0;
  /** Whether there is more to write after the address than one plain immediate. */
  hasOddTail = false;

  constructor(
    readonly name: string,
    /** The suffix for its operand size, and that size in bytes; empty and 0 if it has none. */
    readonly suffix: string,
    readonly size: number,
    /** In AT&T order: sources first. */
    readonly slots: readonly Slot[],
  ) {}

  has(flag: FormFlag): boolean {
    return (this.flags & flag) !== 0;
  }

  /** Fills in the derived fields. */
  complete(): Form {
    const slots = this.slots;
    if (slots.length > 0) this.accepts0 = slots[0].accepts;
    if (slots.length > 1) this.accepts1 = slots[1].accepts;
    if (slots.length > 2) this.accepts2 = slots[2].accepts;
    if (slots.length > 3) this.accepts3 = slots[3].accepts;
    this.tailBytes = this.fixedByte === ABSENT ? 0 : 1;
    let isAbsolute = false;
    for (let at = 0; at < slots.length; at++) {
      const { role, registers, bytes } = slots[at];
      if (role === Role.Reg || role === Role.RegAndRm) this.regAt = at;
      if (role === Role.Rm || role === Role.RegAndRm) this.rmAt = at;
      if (role === Role.Opcode) this.opcodeAt = at;
      if (role === Role.Vvvv) this.vvvvAt = at;
      if (role === Role.Immediate && this.immediateBytes === 0) this.immediateBytes = bytes;
      if (role === Role.Absolute) isAbsolute = true;
      if (registers === RegisterClass.Byte) this.byteOperands |= 1 << at;
      this.tailBytes += bytes;
    }
    this.hasOddTail = isAbsolute || this.tailBytes !== this.immediateBytes;
    return this;
  }

  /** Whether to pass over this form although the operands fit it. */
  declines(first: Operand, second: Operand, third: Operand): boolean {
    if (this.has(FormFlag.Exchange)) return this.size === 4 && ((first | second) & 15) === 0;
    // The two-byte VEX prefix can extend the reg field but not the r/m field.
    const last = third === Token.None ? second : third;
    return first < Token.Memory && (first & 8) !== 0 && (last & 8) === 0;
  }
}
