/** Where a function's instructions go: into bytes, or into text that assembles to the same bytes. */
import type { Module } from "../../../ir/module.ts";
import { Arm64Relocation } from "../../../object/arm64-relocations.ts";
import { CodeBuffer, FROM_FIELD, type Label } from "../../code-buffer.ts";
import type { FunctionCode } from "../../output/function-code.ts";
import { symbolText, withAddend } from "../../output/text-writer.ts";
import { type FrameOp, FrameProgram, frameDirective } from "../../unwind.ts";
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

export interface Sink {
  /** Forgets what has been written. Labels are numbered from zero again. */
  begin(global: number): void;
  newLabel(): Label;
  bind(label: Label): void;
  instruction(form: Form, word: number, operands: Operands, reference: Reference): void;
  /** Marks the next instruction as the call that finds a thread-local variable. */
  descriptorCall(global: number): void;
  frame(op: FrameOp, dwarfRegister: number, offset: number): void;
  /** `places` says where each label global is. */
  finish(places: ReadonlyMap<number, Label>): FunctionCode;
}

function slotOf({ fields }: Form): Slot {
  return fields.find(({ slot }) => slot !== Slot.None)?.slot ?? Slot.None;
}

export class ByteSink implements Sink {
  private readonly code = new CodeBuffer(ARM64_CODE);
  private readonly operators = operatorUses();
  private frameProgram = new FrameProgram(ARM64_UNWIND);
  private global = 0;

  begin(global: number): void {
    this.global = global;
    this.code.reset();
    this.frameProgram = new FrameProgram(ARM64_UNWIND);
  }

  newLabel(): Label {
    return this.code.newLabel();
  }

  bind(label: Label): void {
    this.code.bind(label);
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

  frame(op: FrameOp, dwarfRegister: number, offset: number): void {
    this.frameProgram.add(this.code.mark(), op, dwarfRegister, offset);
  }

  finish(places: ReadonlyMap<number, Label>): FunctionCode {
    const { code, global } = this;
    const { bytes, relocations } = code.finishCode();
    const labels = Array.from(places, ([label, place]) => [label, code.offsetOf(place)] as const);
    const frameProgram = this.frameProgram.finish(code, 0);
    return { global, bytes, alignment: 4, relocations, frameProgram, labels };
  }
}

export class TextSink implements Sink {
  private lines: string[] = [];
  private labelCount = 0;
  private global = 0;

  constructor(private readonly module: Module) {}

  begin(global: number): void {
    this.global = global;
    this.lines = [];
    this.labelCount = 0;
  }

  newLabel(): Label {
    return this.labelCount++;
  }

  labelName(label: Label): string {
    return `.L${this.global}_${label}`;
  }

  bind(label: Label): void {
    this.lines.push(`${this.labelName(label)}:`);
  }

  verbatim(text: string): void {
    this.lines.push(text);
  }

  instruction(form: Form, _word: number, operands: Operands, reference: Reference): void {
    const target = this.referenceText(reference);
    const text = printInstruction(form, operands, () => target);
    // The part of an address that is no distance was printed as the number zero.
    const isPart = reference !== null && slotOf(form) >= Slot.Add12;
    this.lines.push(`\t${isPart ? text.replace(/#0(x0)?/, () => target) : text}`);
  }

  descriptorCall(global: number): void {
    this.lines.push(`\t.tlsdesccall ${this.nameOf(global)}`);
  }

  frame(op: FrameOp, dwarfRegister: number, offset: number): void {
    this.lines.push(frameDirective(op, dwarfRegister, offset));
  }

  finish(places: ReadonlyMap<number, Label>): FunctionCode {
    for (const [label, place] of places)
      this.lines.push(`\t.set\t${this.nameOf(label)},${this.labelName(place)}`);
    return { global: this.global, alignment: 4, text: `${this.lines.join("\n")}\n` };
  }

  private referenceText(reference: Reference): string {
    if (reference === null) return "";
    if (typeof reference === "number") return this.labelName(reference);
    const { global, addend, operator } = reference;
    return (
      (operator === NO_OPERATOR ? "" : `:${operator}:`) + withAddend(this.nameOf(global), addend)
    );
  }

  private nameOf(global: number): string {
    return symbolText(this.module.globals[global].name);
  }
}
