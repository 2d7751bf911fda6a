/** Assembles RISC-V instructions: finds the form that the operands fit, and hands it to the encoder. */
import { Encoder } from "../../back/riscv64/instructions/encode.ts";
import type { Form } from "../../back/riscv64/instructions/form.ts";
import type { InstructionSet } from "../../back/riscv64/instructions/instruction-set.ts";
import type { ObjectFile } from "../../object/model.ts";
import { type Assembly, Branch } from "../assembly.ts";
import { type InstructionParser, NO_RELOCATION } from "../cpu.ts";
import type { Expression } from "../expression.ts";
import type { Name } from "../names.ts";
import { NOT_A_REGISTER } from "../symbols.ts";
import { Riscv64Directives } from "./directives.ts";
import { OperandParser } from "./operand.ts";
import { PseudoInstructions } from "./pseudo.ts";

export class Riscv64Parser implements InstructionParser {
  private readonly encoder: Encoder;
  private readonly operandParser: OperandParser;
  private readonly directives: Riscv64Directives;
  private readonly pseudos: PseudoInstructions;

  constructor(
    private readonly assembly: Assembly,
    private readonly instructions: InstructionSet,
  ) {
    this.encoder = new Encoder(instructions, assembly.code);
    this.operandParser = new OperandParser(assembly, instructions);
    this.directives = new Riscv64Directives(assembly);
    this.pseudos = new PseudoInstructions(assembly, instructions, this.operandParser, this.encoder);
  }

  instruction(name: Name): void {
    const { assembly, encoder, operandParser } = this;
    const { code, scanner } = assembly;
    const { mayCompress, isPic } = this.directives.options;
    if (name.length === 0) scanner.unexpected("an instruction, a directive or a label");
    encoder.code = code;
    encoder.mayCompress = mayCompress;
    code.alignment = Math.max(code.alignment, this.directives.allowsCompression ? 2 : 4);
    const mnemonic = name.text.toLowerCase();
    if (this.pseudos.tryExpand(mnemonic, isPic)) return;
    const forms = this.instructions.named(mnemonic);
    if (forms.length === 0) scanner.fail(`'${name.text}' is not a user-mode instruction of RV64GC`);
    const form = operandParser.select(forms);
    if (form !== undefined) this.write(form);
    else if (!this.pseudos.tryAccessingSymbol(forms[0])) operandParser.reject(mnemonic);
  }

  /** No symbol can stand for a register: `.set alias, f1` must name the function `f1`. */
  register(): number {
    return NOT_A_REGISTER;
  }

  dwarfRegister(): number {
    return this.operandParser.anyRegister();
  }

  directive(name: string): boolean {
    return this.directives.handle(name);
  }

  completeObject(object: ObjectFile): void {
    this.checkBranches();
    this.directives.describeIn(object);
  }

  private write(written: Form): void {
    const { assembly, encoder } = this;
    const { operands, pending, relocation } = this.operandParser;
    const { meaning } = written;
    const isCompressed = written.size === 2;
    if (isCompressed && !encoder.mayCompress) {
      assembly.scanner.fail(`'${written.name}' is compressed, and compression is turned off`);
    }
    const isExact = meaning === undefined || (isCompressed && pending === undefined);
    const form = isExact ? written : meaning.full;
    if (isExact) encoder.operands.set(operands);
    else meaning.expand(operands, encoder.operands);
    if (pending === undefined) {
      encoder.write(form);
    } else if (relocation === NO_RELOCATION) {
      this.branch(form, pending);
    } else {
      assembly.code.relocate(relocation, assembly.refer(pending), 0);
      encoder.writeExactly(form);
    }
  }

  private branch(form: Form, target: Expression): void {
    const { assembly } = this;
    const { code, subsection } = assembly;
    const branch = new Branch(subsection, code.newLabel(), assembly.refer(target), true);
    this.encoder.branch(form, branch.label);
    branch.end = code.mark();
    assembly.branches.push(branch);
  }

  /** At its longest a branch ends in a `jal`, so that is what has to reach. */
  private checkBranches(): void {
    const { assembly } = this;
    const outward = new Set(assembly.outwardBranches);
    for (const branch of assembly.branches) {
      if (outward.has(branch)) continue;
      const { code } = branch.subsection;
      const distance = code.offsetOf(branch.label) - code.offsetOf(branch.end) + 4;
      if (this.instructions.fields.jump.fits(distance)) continue;
      const fault =
        distance % 2 === 0 ? "over 1 MiB away; use 'jump' or 'call'" : "an odd distance away";
      assembly.reject(branch.reference, `the target is ${fault}`);
    }
  }
}
