/** Turns forms and operands into bytes. This is the compiler's hottest output path. */
import { X64Relocation } from "../../../object/x64-relocations.ts";
import { type Code, CodeBuffer, FROM_FIELD, type Label, NOPS } from "../../code-buffer.ts";
import { type FrameOp, FrameProgram } from "../../unwind.ts";
import { Emitter } from "./emitter.ts";
import { ABSENT, type Form, FormFlag, Role } from "./form.ts";
import {
  Modifier,
  NO_LABEL,
  NO_REGISTER,
  NO_SYMBOL,
  RegisterClass,
  RIP,
  Token,
} from "./operands.ts";
import { relocationType, UNCONDITIONAL, X64_CODE, X64_UNWIND } from "./rules.ts";

export enum Rex {
  B = 1,
  X = 2,
  R = 4,
  W = 8,
  Present = 0x40,
}

/** By segment register. */
export const SEGMENT_PREFIXES: readonly number[] = [0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65];
/** The prefix that each value of VEX.pp stands for. */
export const VEX_PREFIXES: readonly number[] = [0, 0x66, 0xf3, 0xf2];

const MAX_LENGTH = 24;

export interface FunctionCode extends Code {
  /** For `UnwindTable.addFunction`. */
  readonly frameProgram: Uint8Array;
}

export class CodeEmitter extends Emitter {
  code = new CodeBuffer(X64_CODE);
  private readonly frameProgram = new FrameProgram(X64_UNWIND);

  // Choices that only the assembler makes.
  usesShortAddress = false;
  /** A `lock` or `rep` on the instruction's own line, which follows the size prefixes. */
  groupPrefix = 0;
  /** The fewest bytes of displacement to use. */
  leastDisplacement = 0;
  avoidsShortVex = false;

  /** Forgets the last function, whose label offsets were valid until now. */
  beginFunction(): void {
    this.code.reset();
  }

  /** Lays out the function. `code.offsetOf(label)` then tells where a label is. */
  finishFunction(): FunctionCode {
    const { bytes, alignment, relocations } = this.code.finishCode();
    return { bytes, alignment, relocations, frameProgram: this.frameProgram.finish(this.code, 0) };
  }

  newLabel(): Label {
    return this.code.newLabel();
  }

  bind(label: Label): void {
    this.code.bind(label);
  }

  align(alignment: number, limit: number): void {
    this.code.alignCode(alignment, limit, NOPS);
  }

  labelDifference(label: Label, base: Label): void {
    this.code.fixUp(4, label, base, 0);
    this.code.integer(0, 4);
  }

  frame(op: FrameOp, dwarfRegister: number, offset: number): void {
    this.frameProgram.add(this.code.mark(), op, dwarfRegister, offset);
  }

  write(form: Form): void {
    const { code, operands } = this;
    const flags = form.flags;
    if ((flags & FormFlag.Relax) !== 0 && this.label !== NO_LABEL) {
      code.branch(form.map === 0 ? UNCONDITIONAL : form.opcode & 15, this.label);
      return;
    }
    code.reserve(MAX_LENGTH);
    const bytes = code.bytes;
    let at = code.length;
    const reg = form.regAt === ABSENT ? form.extension : operands[form.regAt];
    const rm = form.rmAt === ABSENT ? Token.None : operands[form.rmAt];
    const rex = this.rexPrefix(form, reg, rm);

    if ((flags & FormFlag.Wait) !== 0) bytes[at++] = 0x9b;
    if (this.segment !== NO_REGISTER) {
      bytes[at++] = SEGMENT_PREFIXES[this.segment & 7];
      this.segment = NO_REGISTER;
    }
    if (this.usesShortAddress) bytes[at++] = 0x67;
    if ((flags & FormFlag.Word) !== 0) bytes[at++] = 0x66;
    if (this.groupPrefix !== 0) bytes[at++] = this.groupPrefix;
    if ((flags & FormFlag.Vex) !== 0) {
      at = this.writeVex(form, rex, bytes, at);
    } else {
      if (form.prefix !== 0) bytes[at++] = form.prefix;
      if (rex !== 0) bytes[at++] = Rex.Present | rex;
      if (form.map !== 0) bytes[at++] = 0x0f;
      if (form.map > 1) bytes[at++] = form.map === 2 ? 0x38 : 0x3a;
    }
    bytes[at++] =
      form.opcodeAt === ABSENT ? form.opcode : form.opcode | (operands[form.opcodeAt] & 7);
    if (rm < Token.Memory) bytes[at++] = 0xc0 | ((reg & 7) << 3) | (rm & 7);
    code.length = at;
    if (rm === Token.Memory) this.writeAddress(form, (reg & 7) << 3, rex);
    else if (rm === Token.None && form.fixedByte !== ABSENT) code.byte(form.fixedByte);
    if (form.immediateBytes !== 0) this.writeImmediate(form);
    if (form.hasOddTail) this.writeOddTail(form);
  }

  /** The bits of the REX prefix that an instruction needs; 0 for none. */
  rexPrefix(form: Form, reg: number, rm: number): number {
    const operands = this.operands;
    let rex = ((form.flags & FormFlag.Wide) !== 0 ? Rex.W : 0) | ((reg & 8) >> 1);
    if (rm < Token.Memory) {
      rex |= (rm & 8) >> 3;
    } else if (rm === Token.Memory) {
      if (this.base >= 0) rex |= (this.base & 8) >> 3;
      if (this.index >= 0) rex |= (this.index & 8) >> 2;
    } else if (form.opcodeAt !== ABSENT) {
      rex |= (operands[form.opcodeAt] & 8) >> 3;
    }
    // Without a REX prefix, byte registers 4 to 7 are %ah to %bh.
    for (let rest = form.byteOperands, at = 0; rest !== 0; rest >>= 1, at++) {
      const operand = operands[at];
      if ((rest & 1) !== 0 && operand < RegisterClass.HighByte && (operand & 15) >= 4) {
        rex |= Rex.Present;
      }
    }
    return rex;
  }

  /** Whether only the low half of the address counts, so that it need not be sign-extended. */
  truncatesAddress(form: Form): boolean {
    return this.usesShortAddress || (form.size < 8 && form.name === "lea");
  }

  private writeVex(form: Form, rex: number, bytes: Uint8Array, start: number): number {
    const source = form.vvvvAt === ABSENT ? 0 : this.operands[form.vvvvAt];
    const last =
      ((~source & 15) << 3) | (form.has(FormFlag.Long) ? 4 : 0) | VEX_PREFIXES.indexOf(form.prefix);
    if (form.map === 1 && (rex & (Rex.W | Rex.X | Rex.B)) === 0 && !this.avoidsShortVex) {
      bytes[start] = 0xc5;
      bytes[start + 1] = ((~rex & Rex.R) << 5) | last;
      return start + 2;
    }
    bytes[start] = 0xc4;
    bytes[start + 1] = ((~rex & 7) << 5) | form.map;
    bytes[start + 2] = ((rex & Rex.W) << 4) | last;
    return start + 3;
  }

  private writeAddress(form: Form, regField: number, rex: number): void {
    const { code, base, index, displacement } = this;
    const bytes = code.bytes;
    if (base === RIP) {
      bytes[code.length++] = regField | 5;
      this.writeRelative(4, form.tailBytes, this.ripRelocation(form, rex));
      return;
    }
    let mode = 0x80;
    if (base === NO_REGISTER) {
      mode = 0;
    } else if (this.symbol === NO_SYMBOL && this.leastDisplacement < 4) {
      // With no displacement, the numbers of %rbp and %r13 mean "no base".
      if (displacement === 0 && (base & 7) !== 5 && this.leastDisplacement === 0) mode = 0;
      else if (displacement >= -128 && displacement <= 127) mode = 0x40;
    }
    if (index === NO_REGISTER && base !== NO_REGISTER && (base & 7) !== 4) {
      bytes[code.length++] = mode | regField | (base & 7);
    } else {
      const scaled = index === NO_REGISTER ? 4 : ((31 - Math.clz32(this.scale)) << 3) | (index & 7);
      bytes[code.length++] = mode | regField | 4;
      bytes[code.length++] = (scaled << 3) | (base === NO_REGISTER ? 5 : base & 7);
    }
    if (mode === 0x40) {
      bytes[code.length++] = displacement;
    } else if (this.symbol !== NO_SYMBOL) {
      const isTruncated = this.truncatesAddress(form);
      code.relocate(
        relocationType(this.modifier, 4, false, !isTruncated),
        this.symbol,
        displacement,
      );
      code.integer(0, 4);
    } else if (mode === 0x80 || base === NO_REGISTER) {
      code.integer(displacement, 4);
    }
  }

  private ripRelocation(form: Form, rex: number): X64Relocation {
    if (this.modifier === Modifier.GotPcRel && form.has(FormFlag.Got) && form.size >= 4) {
      return rex === 0 ? X64Relocation.GotPcRelX : X64Relocation.RexGotPcRelX;
    }
    return relocationType(this.modifier, 4, true, true);
  }

  /** A field that counts from the end of the instruction, `bytesAfter` past its own end. */
  private writeRelative(size: number, bytesAfter: number, type: X64Relocation): void {
    const code = this.code;
    const addend = this.displacement - size - bytesAfter;
    if (this.label !== NO_LABEL) code.fixUp(size, this.label, FROM_FIELD, addend);
    else if (this.symbol !== NO_SYMBOL) code.relocate(type, this.symbol, addend);
    code.integer(
      this.label === NO_LABEL && this.symbol === NO_SYMBOL ? this.displacement : 0,
      size,
    );
  }

  private writeImmediate(form: Form): void {
    const code = this.code;
    const size = form.immediateBytes;
    if (this.immediateSymbol !== NO_SYMBOL) {
      const type = relocationType(this.immediateModifier, size, false, form.size === 8);
      code.relocate(type, this.immediateSymbol, this.immediateLow);
      code.integer(0, size);
    } else if (size === 8) {
      code.integer(this.immediateLow, 4);
      code.integer(this.immediateHigh, 4);
    } else {
      code.integer(this.immediateLow, size);
    }
  }

  private writeOddTail(form: Form): void {
    const code = this.code;
    for (let at = 0; at < form.slots.length; at++) {
      const { role, bytes } = form.slots[at];
      if (role === Role.Relative) {
        this.writeRelative(bytes, 0, relocationType(this.modifier, bytes, true, true));
      } else if (role === Role.ImmediateRegister) {
        code.byte(this.operands[at] << 4);
      } else if (role === Role.Absolute) {
        this.writeAbsolute();
      } else if (this.operands[at] === Token.SecondImmediate) {
        code.byte(this.secondImmediate);
      }
    }
    if (form.fixedByte !== ABSENT && form.rmAt !== ABSENT) code.byte(form.fixedByte);
  }

  /** The upper half of such an address is in `immediateHigh`. */
  private writeAbsolute(): void {
    const code = this.code;
    if (this.symbol === NO_SYMBOL) {
      code.integer(this.displacement, 4);
      code.integer(this.immediateHigh, 4);
    } else {
      code.relocate(relocationType(this.modifier, 8, false, false), this.symbol, this.displacement);
      code.integer(0, 8);
    }
  }
}
