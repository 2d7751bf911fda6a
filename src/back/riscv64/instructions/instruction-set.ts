/** Reads the table into forms. */
import { createFields } from "./fields.ts";
import { CONSTANT, Form, Meaning, NO_BASE } from "./form.ts";
import { registersByName } from "./registers.ts";
import { ACCEPTED_ALIASES, COMPRESSED_FORMS, FULL_FORMS, SHOWN_ALIASES } from "./table.ts";

export class InstructionSet {
  readonly fields = createFields();
  readonly registers = registersByName();
  /** Full-size forms, then compressed ones, then aliases. */
  readonly all: Form[] = [];
  private readonly byName = new Map<string, Form[]>();

  constructor() {
    for (const line of linesOf(FULL_FORMS)) {
      const [pattern, operands, bits] = line.split(/ +/);
      const [first, ...steps] = bits.split("+").map((digits) => Number.parseInt(digits, 16));
      for (const [name, word] of expandNames(pattern, first, steps)) {
        this.add(name, operands, 4, word);
      }
    }
    for (const meaning of this.addShortForms(COMPRESSED_FORMS, 2)) {
      meaning.full.compressions.push(meaning);
    }
    for (const meaning of this.addShortForms(SHOWN_ALIASES, 0)) {
      meaning.full.shownAliases.push(meaning);
    }
    this.addShortForms(ACCEPTED_ALIASES, 0);
  }

  /** Every way to write operands after this name. */
  named(name: string): readonly Form[] {
    return this.byName.get(name) ?? [];
  }

  /** The full-size form. Code that emits instructions looks each one up once. */
  form(name: string): Form {
    const form = this.byName.get(name)?.[0];
    if (form?.size !== 4) throw new Error(`${name} is not a full-size instruction`);
    return form;
  }

  private add(name: string, operands: string, size: number, bits: number): Form {
    const names = operands.match(/[\w.']+/g) ?? [];
    const fields = names.map((field) => this.fields[field]);
    const base = operands.endsWith(")") ? names.length - 1 : NO_BASE;
    const form = new Form(name, fields, base, /[^,]\(/.test(operands), size, bits | 0);
    this.all.push(form);
    this.byName.set(name, [...this.named(name), form]);
    return form;
  }

  private addShortForms(table: string, size: number): Meaning[] {
    return linesOf(table).flatMap((line) => {
      const [head, tail] = line.split(/ += /);
      const [name, operands, bits = "0"] = head.split(/ +/);
      const form = this.add(name, operands, size, Number.parseInt(bits, 16));
      const meanings = tail.split(" | ").map((text) => this.parseMeaning(form, text));
      form.meaning = meanings[0];
      return meanings;
    });
  }

  private parseMeaning(short: Form, text: string): Meaning {
    const [name, ...operands] = text.split(/[ ,]/);
    const sources = operands.map((operand) => (operand[0] === "$" ? Number(operand[1]) : CONSTANT));
    const constants = operands.map((operand) => this.registers.get(operand) ?? Number(operand) | 0);
    return new Meaning(short, this.form(name), sources, constants);
  }
}

const memo: { instructions?: InstructionSet } = {};

/** It is read on first use, so that a command for another CPU pays nothing, and never changes. */
export function instructionSet(): InstructionSet {
  memo.instructions ??= new InstructionSet();
  return memo.instructions;
}

function linesOf(table: string): string[] {
  return table.split("\n").filter((line) => line !== "");
}

function expandNames(pattern: string, bits: number, steps: readonly number[]): [string, number][] {
  const group = /\{(.*?)\}/.exec(pattern);
  if (group === null) return [[pattern, bits]];
  return group[1]
    .split(",")
    .flatMap((choice, index) =>
      expandNames(pattern.replace(group[0], choice), bits + index * steps[0], steps.slice(1)),
    );
}
