/** Writes instructions as bytes, or as text that assembles to the same bytes. */

import { Arm64Relocation } from "../../../object/arm64-relocations.ts";
import { FROM_FIELD, type Label } from "../../code-buffer.ts";
import { withAddend } from "../../output/text-writer.ts";
import { ByteSink, type Sink, TextSink } from "../../recipes/sinks.ts";
import type { Form } from "../instructions/form.ts";
import { type Operands, Slot } from "../instructions/operands.ts";
import { NO_OPERATOR, operatorUses } from "../instructions/operators.ts";
import { printInstruction } from "../instructions/print.ts";
import { ARM64_CODE, ARM64_UNWIND } from "../instructions/rules.ts";

export interface SymbolReference {
  readonly global: number;
  readonly addend: number;
  /** As between the colons of `:lo12:`. */
  readonly operator: string;
}

/** What an instruction's open field is to hold. */
export type Reference = Label | SymbolReference | null;

export interface InstructionSink extends Sink {
  instruction(form: Form, word: number, operands: Operands, reference: Reference): void;
  /** Marks the next instruction as the call that finds a thread-local variable. */
  descriptorCall(global: number): void;
}

function slotOf({ fields }: Form): Slot {
  return fields.find(({ slot }) => slot !== Slot.None)?.slot ?? Slot.None;
}

export class InstructionBytes extends ByteSink implements InstructionSink {
  private readonly operators = operatorUses();

  constructor() {
    super(ARM64_CODE, ARM64_UNWIND);
  }

  instruction(form: Form, word: number, _operands: Operands, reference: Reference): void {
    if (typeof reference === "number") {
      this.code.fixUp(slotOf(form), reference, FROM_FIELD, 0);
    } else if (reference !== null) {
      const use = this.operators.get(reference.operator)?.[slotOf(form)];
      if (use === undefined) throw new Error(`${form.signature.name} has no relocation`);
      this.code.relocate(use.type, reference.global, reference.addend);
    }
    this.code.integer(word, 4);
  }

  descriptorCall(global: number): void {
    this.code.relocate(Arm64Relocation.TlsdescCall, global, 0);
  }
}

export class InstructionText extends TextSink implements InstructionSink {
  instruction(form: Form, _word: number, operands: Operands, reference: Reference): void {
    const target = this.referenceText(reference);
    const text = printInstruction(form, operands, () => target);
    // The part of an address that is no distance was printed as the number zero.
    const isPart = reference !== null && slotOf(form) >= Slot.Add12;
    this.verbatim(`\t${isPart ? text.replace(/#0(x0)?/, () => target) : text}`);
  }

  descriptorCall(global: number): void {
    this.verbatim(`\t.tlsdesccall ${this.nameOf(global)}`);
  }

  private referenceText(reference: Reference): string {
    if (reference === null) return "";
    if (typeof reference === "number") return this.labelName(reference);
    const { global, addend, operator } = reference;
    return (
      (operator === NO_OPERATOR ? "" : `:${operator}:`) + withAddend(this.nameOf(global), addend)
    );
  }
}
