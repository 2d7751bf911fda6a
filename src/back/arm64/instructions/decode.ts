/** Finds the form of a word: the first in the table whose operands would assemble to that word. */
import type { Form } from "./form.ts";
import { NO_FIT, type Operands } from "./operands.ts";
import type { InstructionTable } from "./table.ts";

const GROUP_SHIFT = 21;

export class Decoder {
  private readonly forms: Form[];
  /** The forms that words with the same top bits may have, found as they are needed. */
  private readonly groups = new Map<number, Form[]>();

  constructor(table: InstructionTable) {
    this.forms = table.allForms();
  }

  /** Leaves the operands in `operands`. */
  decode(word: number, operands: Operands): Form | undefined {
    if (word === NO_FIT) return undefined;
    for (const form of this.groupOf(word)) {
      if (((word ^ form.opcode) & form.fixedMask) !== 0) continue;
      form.decode(word, operands);
      if (form.encode(operands) === word && form.signature.encode(operands) === word) return form;
    }
    return undefined;
  }

  private groupOf(word: number): Form[] {
    let group = this.groups.get(word >>> GROUP_SHIFT);
    if (group === undefined) {
      group = this.forms.filter(
        ({ opcode, fixedMask }) => ((word ^ opcode) & fixedMask) >>> GROUP_SHIFT === 0,
      );
      this.groups.set(word >>> GROUP_SHIFT, group);
    }
    return group;
  }
}
