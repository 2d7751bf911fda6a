/** The operands of one AArch64 instruction, and the field of its word that holds each. */

/** What an encoder gives for operands that it cannot hold. No instruction has all bits set. */
export const NO_FIT = -1;

/** General registers are 0 to 30, and these two, which share the number 31 in a word. */
export const ZERO_REGISTER = 31;
export const STACK_POINTER = 32;

/** An operand that shifts or extends a register is an index into this list. */
export const MODIFIERS = "lsl lsr asr ror uxtb uxth uxtw uxtx sxtb sxth sxtw sxtx msl".split(" ");

/** One is reused for every instruction, so that encoding allocates nothing. */
export class Operands {
  /** Every register, number and modifier, in the order in which they are written. */
  readonly values = new Float64Array(6);
  /** The halves of the last operand, for fields that take a 64-bit pattern. */
  low = 0;
  high = 0;
}

/** The fields that an address, or a part of one, can be put into after layout. */
export enum Slot {
  None,
  Jump26,
  Call26,
  Branch19,
  Branch14,
  Literal19,
  Address21,
  Page21,
  Add12,
  Move16,
  /** The offset of a load or store of one byte; those of 2 to 16 bytes follow. */
  Offset12,
}

export enum Notation {
  Register,
  Modifier,
  Decimal,
  Hexadecimal,
  /** `Operands.low` and `Operands.high`. */
  Pattern,
  Float,
  Lane,
  /** A distance from the instruction, or from its page. */
  Target,
  Name,
}

/** Operands that are written as words, such as conditions. */
export interface Vocabulary {
  valueFor(word: string): number | undefined;
  wordFor(value: number): string | undefined;
}

export class Field {
  slot = Slot.None;
  vocabulary: Vocabulary | undefined = undefined;

  constructor(
    readonly notation: Notation,
    /** The bits of the word that it may set. */
    readonly mask: number,
    /** Those bits for `value`, which is `operands.values[index]`, or NO_FIT. */
    readonly encode: (value: number, operands: Operands, index: number) => number,
    /** Need not check the word: a decoder encodes its result again to see whether it is right. */
    readonly decode: (word: number, operands: Operands, index: number) => number,
  ) {}
}
