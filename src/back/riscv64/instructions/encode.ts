/**
 * Writes instructions into a code buffer, compressed where they can be.
 *
 *     const ld = instructions.form("ld");
 *     encoder.emit(ld, A0, 8, SP);   // ld a0, 8(sp)
 *
 * Operands come in the order in which they are written, rounding mode included.
 */
import type { CodeBuffer, Label } from "../../code-buffer.ts";
import { STEP_INSTRUCTIONS, StepKind, splitConstant } from "./constants.ts";
import { type Form, findShortForm, MAX_OPERANDS } from "./form.ts";
import type { InstructionSet } from "./instruction-set.ts";
import { ZERO } from "./registers.ts";
import { branchKind } from "./rules.ts";

export class Encoder {
  /** The operands of the instruction being written. */
  readonly operands = new Int32Array(MAX_OPERANDS);
  mayCompress = true;
  private readonly shortOperands = new Int32Array(MAX_OPERANDS);
  private readonly stepForms: readonly Form[];

  constructor(
    instructions: InstructionSet,
    public code: CodeBuffer,
  ) {
    this.stepForms = STEP_INSTRUCTIONS.map((name) => instructions.form(name));
  }

  emit(form: Form, first = 0, second = 0, third = 0, fourth = 0, fifth = 0): void {
    const operands = this.setOperands(first, second, third);
    operands[3] = fourth;
    operands[4] = fifth;
    form.check(operands);
    this.write(form);
  }

  setOperands(first: number, second: number, third: number): Int32Array {
    const { operands } = this;
    operands[0] = first;
    operands[1] = second;
    operands[2] = third;
    return operands;
  }

  /** Writes `form` with the current operands, which must fit. */
  write(form: Form): void {
    const { operands, shortOperands } = this;
    const short = this.mayCompress
      ? findShortForm(form.compressions, operands, shortOperands)
      : undefined;
    if (short === undefined) this.writeExactly(form);
    else this.code.integer(short.encode(shortOperands), 2);
  }

  /** The same, but never compressed: a relocation needs the whole field. */
  writeExactly(form: Form): void {
    this.code.integer(form.encode(this.operands), form.size);
  }

  /** Writes a branch or `jal` with the current registers, as long as it needs to be. */
  branch(form: Form, label: Label): void {
    this.operands[form.fields.length - 1] = 0;
    this.code.branch(branchKind(form.encode(this.operands), this.mayCompress), label);
  }

  /** Puts the constant with these 32-bit halves into a register, and touches no other. */
  loadConstant(register: number, low: number, high: number): void {
    let source = ZERO;
    for (const { kind, operand } of splitConstant(low, high)) {
      if (kind === StepKind.LoadUpper) this.emit(this.stepForms[kind], register, operand);
      else this.emit(this.stepForms[kind], register, source, operand);
      source = register;
    }
  }
}
