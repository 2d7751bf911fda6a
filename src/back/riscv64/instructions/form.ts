/** The lines of the table as objects. Operands are integers, in the order in which they are written. */
import type { Field } from "./fields.ts";

export const MAX_OPERANDS = 5;
export const NO_BASE = -1;

export class Form {
  /** The bits that no operand takes. */
  readonly mask: number;
  /** For a compressed form or an alias: the full-size instruction that it stands for. */
  meaning: Meaning | undefined = undefined;
  /** For a full-size form: the compressed forms and the aliases that may stand for it. */
  readonly compressions: Meaning[] = [];
  readonly shownAliases: Meaning[] = [];

  constructor(
    readonly name: string,
    readonly fields: readonly Field[],
    /** The operand that is written in parentheses, or NO_BASE. */
    readonly baseOperand: number,
    /** Whether the operand before the base is an offset from it. */
    readonly hasOffset: boolean,
    /** In bytes; 0 for an alias. */
    readonly size: number,
    readonly bits: number,
  ) {
    this.mask = ~fields.reduce((taken, field) => taken | field.mask, 0);
  }

  check(operands: Int32Array): void {
    const { fields } = this;
    for (let index = 0; index < fields.length; index++) {
      if (!fields[index].fits(operands[index]))
        throw new Error(`${this.name} cannot take ${operands[index]} as operand ${index}`);
    }
  }

  /** The operands must fit their fields. */
  encode(operands: Int32Array): number {
    const { fields } = this;
    let word = this.bits;
    for (let index = 0; index < fields.length; index++) {
      word |= fields[index].encode(operands[index]);
    }
    return word;
  }

  /** Whether `word` is this instruction; if so, it fills in the operands. */
  decode(word: number, operands: Int32Array): boolean {
    if ((word & this.mask) !== this.bits) return false;
    const { fields } = this;
    for (let index = 0; index < fields.length; index++) {
      operands[index] = fields[index].decode(word);
      if (!fields[index].fits(operands[index])) return false;
    }
    return true;
  }
}

export const CONSTANT = -1;

/** Says that `short`, a compressed form or an alias, is a special case of `full`. */
export class Meaning {
  constructor(
    readonly short: Form,
    readonly full: Form,
    /** For each operand of the full form: which of the short form's it is, or CONSTANT. */
    private readonly sources: readonly number[],
    private readonly constants: readonly number[],
  ) {}

  expand(shortOperands: Int32Array, fullOperands: Int32Array): void {
    const { sources, constants } = this;
    for (let index = 0; index < sources.length; index++) {
      const source = sources[index];
      fullOperands[index] = source === CONSTANT ? constants[index] : shortOperands[source];
    }
  }

  /** Whether the short form can say the same; if so, it fills in that form's operands. */
  shorten(fullOperands: Int32Array, shortOperands: Int32Array): boolean {
    const { sources, constants } = this;
    const { fields } = this.short;
    let seen = 0;
    for (let index = 0; index < sources.length; index++) {
      const source = sources[index];
      const value = fullOperands[index];
      if (source === CONSTANT) {
        if (value !== constants[index]) return false;
      } else if ((seen & (1 << source)) !== 0) {
        if (value !== shortOperands[source]) return false;
      } else {
        if (!fields[source].fits(value)) return false;
        shortOperands[source] = value;
        seen |= 1 << source;
      }
    }
    return true;
  }
}

/** The first of the candidates that can say the same, with its operands filled in. */
export function findShortForm(
  candidates: readonly Meaning[],
  fullOperands: Int32Array,
  shortOperands: Int32Array,
): Form | undefined {
  for (const candidate of candidates) {
    if (candidate.shorten(fullOperands, shortOperands)) return candidate.short;
  }
  return undefined;
}
