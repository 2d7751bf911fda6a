/** Finds the form and operands of an encoded instruction. */
import { type Form, MAX_OPERANDS } from "./form.ts";
import type { InstructionSet } from "./instruction-set.ts";

export function instructionSize(firstByte: number): number {
  return (firstByte & 3) === 3 ? 4 : 2;
}

/** The bits that no form has an operand in, gathered into a byte. */
function majorOpcode(word: number): number {
  return instructionSize(word) === 4 ? word & 0x7f : (word & 3) | ((word >> 8) & 0xe0);
}

export class Decoder {
  readonly operands = new Int32Array(MAX_OPERANDS);
  private readonly shortOperands = new Int32Array(MAX_OPERANDS);
  private readonly byOpcode: Form[][] = Array.from({ length: 256 }, () => []);

  constructor(instructions: InstructionSet) {
    for (const form of instructions.all) {
      if (form.size !== 0) this.byOpcode[majorOpcode(form.bits)].push(form);
    }
  }

  /** A compressed instruction comes back as the full-size one that it stands for. */
  decode(word: number): Form | undefined {
    for (const form of this.byOpcode[majorOpcode(word)]) {
      const { meaning } = form;
      if (meaning === undefined) {
        if (form.decode(word, this.operands)) return form;
      } else if (form.decode(word, this.shortOperands)) {
        meaning.expand(this.shortOperands, this.operands);
        return meaning.full;
      }
    }
    return undefined;
  }
}
