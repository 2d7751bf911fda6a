/**
 * The operands of one x86-64 instruction, as the encoder and printer take them and the assembler
 * and decoder make them.
 *
 * An operand is a small integer. A register is its class plus its hardware number. Memory,
 * immediates and branch targets do not fit in an integer, but an instruction has at most one of
 * each (`enter` aside), so their details sit in fields here and the operand is a fixed token.
 */
import type { Label } from "../../code-buffer.ts";

export type Operand = number;

export enum RegisterClass {
  /** A general register, 0 to 15, whose width comes from the mnemonic. For the compiler. */
  General = 0,
  Xmm = 16,
  Byte = 32,
  Word = 48,
  Long = 64,
  Quad = 80,
  Ymm = 96,
  /** %ah, %ch, %dh and %bh, which have the numbers 4 to 7. */
  HighByte = 112,
  X87 = 128,
  Mmx = 144,
  Segment = 160,
  Control = 176,
  Debug = 192,
}

export enum Token {
  Memory = 208,
  Immediate = 209,
  SecondImmediate = 210,
  Target = 211,
  None = 212,
}

export const NO_REGISTER = -1;
export const NO_SYMBOL = -1;
export const NO_LABEL = -1;
/** As the base of an address. */
export const RIP = -2;
export const FS = RegisterClass.Segment + 4;

/** What is wanted of a symbol: the `@NAME` after it in assembly text. */
export enum Modifier {
  None,
  Plt,
  GotPcRel,
  GotTpOff,
  TpOff,
  TlsGd,
  TlsLd,
  DtpOff,
  GotOff,
  Got,
  PltOff,
  GotPlt,
  TlsDesc,
  TlsCall,
  Size,
}

/** What an operand can stand for, as a set of bits. A form lists the bits that it takes. */
export enum Fit {
  R8 = 1 << 0,
  R16 = 1 << 1,
  R32 = 1 << 2,
  R64 = 1 << 3,
  Al = 1 << 4,
  Ax = 1 << 5,
  Eax = 1 << 6,
  Rax = 1 << 7,
  Cl = 1 << 8,
  Dx = 1 << 9,
  Xmm = 1 << 10,
  Xmm0 = 1 << 11,
  Ymm = 1 << 12,
  X87 = 1 << 13,
  St0 = 1 << 14,
  Mmx = 1 << 15,
  Segment = 1 << 16,
  Fs = 1 << 17,
  Gs = 1 << 18,
  Control = 1 << 19,
  Debug = 1 << 20,
  Memory = 1 << 21,
  XmmIndexed = 1 << 22,
  YmmIndexed = 1 << 23,
  One = 1 << 24,
  Signed8 = 1 << 25,
  Signed32 = 1 << 26,
  Immediate = 1 << 27,
  Target = 1 << 28,
  None = 1 << 29,
}

function registerFits(): Int32Array {
  const fits = new Int32Array(Token.None + 1);
  const classes = [
    Fit.R8 | Fit.R16 | Fit.R32 | Fit.R64,
    Fit.Xmm,
    Fit.R8,
    Fit.R16,
    Fit.R32,
    Fit.R64,
    Fit.Ymm,
    Fit.R8,
    Fit.X87,
    Fit.Mmx,
    Fit.Segment,
    Fit.Control,
    Fit.Debug,
  ];
  for (let index = 0; index < classes.length; index++) {
    fits.fill(classes[index], index * 16, index * 16 + 16);
  }
  fits[RegisterClass.General] |= Fit.Al | Fit.Ax | Fit.Eax | Fit.Rax;
  fits[RegisterClass.General + 1] |= Fit.Cl;
  fits[RegisterClass.General + 2] |= Fit.Dx;
  fits[RegisterClass.Byte] |= Fit.Al;
  fits[RegisterClass.Byte + 1] |= Fit.Cl;
  fits[RegisterClass.Word] |= Fit.Ax;
  fits[RegisterClass.Word + 2] |= Fit.Dx;
  fits[RegisterClass.Long] |= Fit.Eax;
  fits[RegisterClass.Quad] |= Fit.Rax;
  fits[RegisterClass.Xmm] |= Fit.Xmm0;
  fits[RegisterClass.X87] |= Fit.St0;
  fits[FS] |= Fit.Fs;
  fits[FS + 1] |= Fit.Gs;
  fits[Token.SecondImmediate] = Fit.Immediate;
  fits[Token.Target] = Fit.Target;
  fits[Token.None] = Fit.None;
  return fits;
}

export class Operands {
  /** The `Fit` bits of every operand. */
  readonly fits = registerFits();

  base = NO_REGISTER;
  index = NO_REGISTER;
  scale = 1;
  displacement = 0;
  segment = NO_REGISTER;
  /** The symbol or label of a memory operand or a branch target. */
  symbol = NO_SYMBOL;
  label = NO_LABEL;
  modifier = Modifier.None;

  immediateLow = 0;
  immediateHigh = 0;
  immediateSymbol = NO_SYMBOL;
  immediateModifier = Modifier.None;
  secondImmediate = 0;

  /** `displacement(base,index,scale)`. Either register may be NO_REGISTER. */
  memory(base: number, displacement: number, index = NO_REGISTER, scale = 1): Operand {
    this.base = base;
    this.index = index;
    this.scale = scale;
    this.displacement = displacement;
    this.segment = NO_REGISTER;
    this.symbol = NO_SYMBOL;
    this.label = NO_LABEL;
    this.fits[Token.Memory] = Fit.Memory;
    return Token.Memory;
  }

  /** `symbol@modifier+addend(base,index,scale)`, where the base is usually RIP. */
  symbolMemory(
    symbol: number,
    modifier: Modifier,
    addend: number,
    base = RIP,
    index = NO_REGISTER,
    scale = 1,
  ): Operand {
    this.memory(base, addend, index, scale);
    this.symbol = symbol;
    this.modifier = modifier;
    return Token.Memory;
  }

  /** `label+addend(%rip)`. */
  labelMemory(label: Label, addend = 0): Operand {
    this.memory(RIP, addend);
    this.label = label;
    return Token.Memory;
  }

  /** Puts the memory operand just made in a segment: `inSegment(FS, memory(NO_REGISTER, 40))`. */
  inSegment(segment: number, memory: Operand): Operand {
    this.segment = segment;
    return memory;
  }

  /** A value in the signed 32-bit range. Give -1, not 0xffff, to get a 16-bit short form. */
  immediate(value: number): Operand {
    this.immediateLow = value;
    this.immediateHigh = value >> 31;
    this.immediateSymbol = NO_SYMBOL;
    let fit = Fit.Immediate | Fit.Signed32;
    if (value >= -128 && value <= 127) fit |= value === 1 ? Fit.Signed8 | Fit.One : Fit.Signed8;
    this.fits[Token.Immediate] = fit;
    return Token.Immediate;
  }

  /** A 64-bit value, as two signed 32-bit halves. */
  wideImmediate(low: number, high: number): Operand {
    this.immediate(low);
    if (high !== low >> 31) {
      this.immediateHigh = high;
      this.fits[Token.Immediate] = Fit.Immediate;
    }
    return Token.Immediate;
  }

  /** `$symbol@modifier+addend`. */
  symbolImmediate(symbol: number, modifier: Modifier, addend: number): Operand {
    this.immediate(addend);
    this.immediateSymbol = symbol;
    this.immediateModifier = modifier;
    this.fits[Token.Immediate] = Fit.Immediate | Fit.Signed32;
    return Token.Immediate;
  }

  /** The target of a jump or call within this code. Jumps to it are as short as they can be. */
  labelTarget(label: Label): Operand {
    this.label = label;
    this.symbol = NO_SYMBOL;
    this.displacement = 0;
    return Token.Target;
  }

  /** The target of a jump or call that the linker resolves, through the PLT if it must. */
  symbolTarget(symbol: number, modifier = Modifier.Plt): Operand {
    this.label = NO_LABEL;
    this.symbol = symbol;
    this.modifier = modifier;
    this.displacement = 0;
    return Token.Target;
  }
}
