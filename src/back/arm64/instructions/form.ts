/**
 * The encoder. A mnemonic has a signature for each shape of operands that it takes, and a
 * signature has one or more forms, of which the first that can hold the operands is chosen.
 *
 *     const addImmediate = table.signature("add", "x,x,#");    // once
 *     operands.values[0] = 0; operands.values[1] = STACK_POINTER; operands.values[2] = -16;
 *     addImmediate.encode(operands);                           // sub x0, sp, #16
 *
 * A shape is the operands' text without blanks and values: `w,[x,#]!`, `v.4s,v.s[#]`,
 * `{v.16b*2},[x]`. A number or label is `#`, a modifier `%`, and a word such as a condition `?`.
 */
import { type Field, NO_FIT, Notation, type Operands } from "./operands.ts";

/** An operand of a form, with what the printer needs. */
export interface Part {
  /** The punctuation before it. */
  readonly prefix: string;
  /** A register's letter, a vector's arrangement, and the length of a list or else 0. */
  readonly bank: string;
  readonly arrangement: string;
  readonly count: number;
  readonly field: Field;
}

export class Form {
  readonly fields: readonly Field[];
  /** The bits that no operand can change. */
  readonly fixedMask: number;

  constructor(
    readonly signature: Signature,
    readonly opcode: number,
    readonly parts: readonly Part[],
    /** The punctuation after the last operand. */
    readonly suffix: string,
    /** Its row's place in the table. */
    readonly rank: number,
  ) {
    this.fields = parts.map(({ field }) => field);
    this.fixedMask = ~this.fields.reduce((mask, field) => mask | field.mask, 0);
  }

  /** The instruction's word, or NO_FIT. */
  encode(operands: Operands): number {
    const { fields } = this;
    let word = this.opcode;
    // NO_FIT has every bit set, so it carries through.
    for (let index = 0; index < fields.length && word !== NO_FIT; index++) {
      word |= fields[index].encode(operands.values[index], operands, index);
    }
    return word;
  }

  decode(word: number, operands: Operands): void {
    const { fields } = this;
    for (let index = 0; index < fields.length; index++) {
      operands.values[index] = fields[index].decode(word, operands, index);
    }
  }
}

export class Signature {
  readonly forms: Form[] = [];

  constructor(
    readonly name: string,
    readonly shape: string,
  ) {}

  /** The instruction's word, or NO_FIT. */
  encode(operands: Operands): number {
    const { forms } = this;
    let word = NO_FIT;
    for (let index = 0; index < forms.length && word === NO_FIT; index++) {
      word = forms[index].encode(operands);
    }
    return word;
  }
}

export class Mnemonic {
  readonly signatures = new Map<string, Signature>();
  /** By operand: a label, word or float that may stand there, since each is read in its own way. */
  readonly specialFields: (Field | undefined)[] = [];
  /** Words that are part of a shape, such as the `zva` of `dc zva, x0`. */
  readonly keywords = new Set<string>();

  constructor(readonly name: string) {}

  addForm(shape: string, opcode: number, parts: Part[], suffix: string, rank: number): void {
    const signature = this.signatures.get(shape) ?? new Signature(this.name, shape);
    this.signatures.set(shape, signature);
    signature.forms.push(new Form(signature, opcode, parts, suffix, rank));
    const keyword = /^\w+/.exec(parts[0]?.prefix ?? suffix);
    if (keyword !== null) this.keywords.add(keyword[0]);
    parts.forEach(({ field }, index) => {
      const { notation } = field;
      if (notation === Notation.Target || notation === Notation.Name || notation === Notation.Float)
        this.specialFields[index] = field;
    });
  }
}
