/** Writes instructions as bytes, or as text. */
import { Riscv64Relocation as Relocation } from "../../../object/riscv64-relocations.ts";
import { FROM_FIELD, type Label, NOPS } from "../../code-buffer.ts";
import { PREVIOUS_WORD } from "../../output/function-code.ts";
import { withAddend } from "../../output/text-writer.ts";
import { ByteSink, type Sink, TextSink } from "../../recipes/sinks.ts";
import { Encoder } from "../instructions/encode.ts";
import { type Form, MAX_OPERANDS } from "../instructions/form.ts";
import { instructionSet } from "../instructions/instruction-set.ts";
import { Printer } from "../instructions/print.ts";
import { Fixup, RISCV64_CODE, RISCV64_UNWIND } from "../instructions/rules.ts";

/** The operator that asks for each relocation in assembly. */
const OPERATORS = new Map([
  [Relocation.PcRelHi20, "pcrel_hi"],
  [Relocation.GotHi20, "got_pcrel_hi"],
  [Relocation.TlsGotHi20, "tls_ie_pcrel_hi"],
  [Relocation.TlsGdHi20, "tls_gd_pcrel_hi"],
  [Relocation.TpRelHi20, "tprel_hi"],
  [Relocation.TpRelLo12I, "tprel_lo"],
]);

/** Methods that take a form write it with the current `operands`. */
export interface InstructionSink extends Sink {
  readonly operands: Int32Array;
  instruction(form: Form): void;
  branch(form: Form, label: Label): void;
  /** The instruction's immediate is for the linker to fill. */
  relocated(form: Form, type: Relocation, global: number, addend: number): void;
  /** An `auipc` for the distance to a label. */
  reachLabel(form: Form, label: Label): void;
  /** The instruction that follows an `auipc`, and adds the rest of its distance. */
  completePair(form: Form): void;
  /** A call or a jump that reaches any function. */
  transfer(link: number, scratch: number, global: number): void;
  align(alignment: number): void;
  word(bits: number): void;
  distance(label: Label, base: Label): void;
}

export class InstructionBytes extends ByteSink implements InstructionSink {
  private readonly encoder = new Encoder(instructionSet(), this.code);
  readonly operands = this.encoder.operands;
  private isPairRelocated = false;

  constructor() {
    super(RISCV64_CODE, RISCV64_UNWIND);
  }

  instruction(form: Form): void {
    this.encoder.write(form);
  }

  branch(form: Form, label: Label): void {
    this.encoder.branch(form, label);
  }

  relocated(form: Form, type: Relocation, global: number, addend: number): void {
    this.isPairRelocated = true;
    this.code.relocate(type, global, addend);
    this.encoder.writeExactly(form);
  }

  reachLabel(form: Form, label: Label): void {
    this.isPairRelocated = false;
    this.code.fixUp(Fixup.Pair, label, FROM_FIELD, 0);
    this.encoder.writeExactly(form);
  }

  completePair(form: Form): void {
    const isStore = form.fields[1] === instructionSet().fields.store;
    if (this.isPairRelocated)
      this.code.relocate(isStore ? Relocation.PcRelLo12S : Relocation.PcRelLo12I, PREVIOUS_WORD, 0);
    this.encoder.writeExactly(form);
  }

  transfer(link: number, scratch: number, global: number): void {
    const { encoder } = this;
    encoder.setOperands(scratch, 0, 0);
    this.relocated(instructionSet().form("auipc"), Relocation.CallPlt, global, 0);
    encoder.setOperands(link, 0, scratch);
    encoder.writeExactly(instructionSet().form("jalr"));
  }

  align(alignment: number): void {
    this.code.alignCode(alignment, alignment, NOPS);
  }

  word(bits: number): void {
    this.code.integer(bits, 4);
  }

  distance(label: Label, base: Label): void {
    this.code.fixUp(Fixup.Word, label, base, 0);
    this.word(0);
  }
}

export class InstructionText extends TextSink implements InstructionSink {
  readonly operands = new Int32Array(MAX_OPERANDS);
  private readonly printer = new Printer();
  private pairStart: Label = 0;

  instruction(form: Form): void {
    this.verbatim(`\t${this.printer.print(form, this.operands, String)}`);
  }

  branch(form: Form, label: Label): void {
    this.operands[form.fields.length - 1] = 0;
    this.verbatim(`\t${this.printer.print(form, this.operands, () => this.labelName(label))}`);
  }

  relocated(form: Form, type: Relocation, global: number, addend: number): void {
    this.withImmediate(form, `%${OPERATORS.get(type)}(${withAddend(this.nameOf(global), addend)})`);
  }

  reachLabel(form: Form, label: Label): void {
    this.withImmediate(form, `%pcrel_hi(${this.labelName(label)})`);
  }

  completePair(form: Form): void {
    this.withImmediate(form, `%pcrel_lo(${this.labelName(this.pairStart)})`);
  }

  transfer(link: number, _scratch: number, global: number): void {
    this.verbatim(`\t${link === 0 ? "tail" : "call"}\t${this.nameOf(global)}`);
  }

  align(alignment: number): void {
    this.alignment = Math.max(this.alignment, alignment);
    this.verbatim(`\t.balign\t${alignment}`);
  }

  word(bits: number): void {
    this.verbatim(`\t.word\t${bits}`);
  }

  distance(label: Label, base: Label): void {
    this.verbatim(`\t.word\t${this.labelName(label)}-${this.labelName(base)}`);
  }

  /** Puts the text where the immediate, which is zero, is printed. */
  private withImmediate(form: Form, text: string): void {
    if (form.name === "auipc") {
      this.pairStart = this.newLabel();
      this.bind(this.pairStart);
    }
    const printed = this.printer.printExactly(form, this.operands, String);
    this.verbatim(`\t${printed.replace(/,0(x0)?/, () => `,${text}`)}`);
  }
}
