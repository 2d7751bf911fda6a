/** The pseudo-instructions that may stand for more than one instruction. */
import type { Encoder } from "../../back/riscv64/instructions/encode.ts";
import type { Form } from "../../back/riscv64/instructions/form.ts";
import type { InstructionSet } from "../../back/riscv64/instructions/instruction-set.ts";
import { RA, T1, ZERO } from "../../back/riscv64/instructions/registers.ts";
import { Riscv64Relocation as Relocation } from "../../object/riscv64-relocations.ts";
import { highHalf, type Integer, lowHalf } from "../arithmetic.ts";
import type { Assembly } from "../assembly.ts";
import { type Expression, isInteger } from "../expression.ts";
import { Char, type Scanner } from "../scanner.ts";
import { AsmSymbol, NOT_A_REGISTER } from "../symbols.ts";
import type { OperandParser } from "./operand.ts";

export class PseudoInstructions {
  private readonly scanner: Scanner;
  private pairCount = 0;

  constructor(
    private readonly assembly: Assembly,
    private readonly instructions: InstructionSet,
    private readonly operandParser: OperandParser,
    private readonly encoder: Encoder,
  ) {
    this.scanner = assembly.scanner;
  }

  /** Returns false if there is none of that name. */
  tryExpand(mnemonic: string, isPic: boolean): boolean {
    const expand = this.expansionOf(mnemonic, isPic);
    expand?.();
    return expand !== undefined;
  }

  private expansionOf(mnemonic: string, isPic: boolean): (() => void) | undefined {
    switch (mnemonic) {
      case "li":
        return () => this.loadConstant(this.destination(), this.assembly.expressions.constant());
      case "la":
        return () => this.loadAddress(isPic ? Relocation.GotHi20 : Relocation.PcRelHi20, true);
      case "lla":
        return () => this.loadAddress(Relocation.PcRelHi20, true);
      case "lga":
        return () => this.loadAddress(Relocation.GotHi20, false);
      case "la.tls.ie":
        return () => this.loadAddress(Relocation.TlsGotHi20, false);
      case "la.tls.gd":
        return () => this.loadAddress(Relocation.TlsGdHi20, false);
      case "call":
        return () => this.call();
      case "tail":
        return () => this.farJump(this.symbol(), ZERO, T1);
      case "jump":
        return () => this.farJump(this.symbol(), ZERO, this.lastRegister());
      case "sext.b":
        return () => this.extend(8, "srai");
      case "sext.h":
        return () => this.extend(16, "srai");
      case "zext.h":
        return () => this.extend(16, "srli");
      case "zext.w":
        return () => this.extend(32, "srli");
      default:
        return undefined;
    }
  }

  /** `lw a0, symbol`. Stores and floating-point loads name a register for the address as well. */
  tryAccessingSymbol(form: Form): boolean {
    const { scanner } = this;
    const { rd, store } = this.instructions.fields;
    if (form.size !== 4 || !form.hasOffset || form.name === "jalr") return false;
    const register = this.operandParser.anyRegister();
    if (!form.fields[0].fits(register) || !scanner.accept(Char.Comma)) return false;
    if (scanner.peek() === Char.Percent || scanner.atEnd()) return false;
    const target = this.assembly.expressions.plain();
    if (isInteger(target) || scanner.peek() === Char.Open) return false;
    const base = form.fields[0] === rd ? register : this.lastRegister();
    const low = form.fields[1] === store ? Relocation.PcRelLo12S : Relocation.PcRelLo12I;
    this.writeRelocated(
      form,
      low,
      this.auipc(base, Relocation.PcRelHi20, target),
      register,
      0,
      base,
    );
    return true;
  }

  private destination(): number {
    const register = this.operandParser.integerRegister();
    this.scanner.expect(Char.Comma);
    return register;
  }

  private lastRegister(): number {
    this.scanner.expect(Char.Comma);
    return this.operandParser.integerRegister();
  }

  private symbol(): Expression {
    const target = this.assembly.expressions.withModifier();
    if (isInteger(target)) this.scanner.fail("the target must be a symbol");
    return target;
  }

  private loadConstant(register: number, value: Integer): void {
    if (value < -(2 ** 63) || value >= 2 ** 64)
      this.scanner.fail(`${value} does not fit in 64 bits`);
    this.encoder.loadConstant(register, lowHalf(value), highHalf(value));
  }

  private loadAddress(high: Relocation, takesConstant: boolean): void {
    const { instructions } = this;
    const register = this.destination();
    const target = takesConstant ? this.assembly.expressions.plain() : this.symbol();
    if (isInteger(target)) {
      this.loadConstant(register, target);
      return;
    }
    const label = this.auipc(register, high, target);
    const low = Relocation.PcRelLo12I;
    if (high === Relocation.GotHi20 || high === Relocation.TlsGotHi20) {
      this.writeRelocated(instructions.form("ld"), low, label, register, 0, register);
    } else {
      this.writeRelocated(instructions.form("addi"), low, label, register, register, 0);
    }
  }

  // call [register ","] symbol
  private call(): void {
    const { scanner } = this;
    const start = scanner.at;
    const namesLink =
      this.operandParser.anyRegister() !== NOT_A_REGISTER && scanner.accept(Char.Comma);
    scanner.at = start;
    const link = namesLink ? this.destination() : RA;
    this.farJump(this.symbol(), link, link);
  }

  private farJump(target: Expression, link: number, scratch: number): void {
    const { encoder, instructions } = this;
    this.writeRelocated(instructions.form("auipc"), Relocation.CallPlt, target, scratch, 0, 0);
    encoder.setOperands(link, 0, scratch);
    encoder.writeExactly(instructions.form("jalr"));
  }

  private extend(bits: number, shiftRight: string): void {
    const { encoder, instructions } = this;
    const register = this.destination();
    const source = this.operandParser.integerRegister();
    encoder.emit(instructions.form("slli"), register, source, 64 - bits);
    encoder.emit(instructions.form(shiftRight), register, register, 64 - bits);
  }

  /** Writes the first of a pair. The second refers to it by the label that is returned. */
  private auipc(register: number, type: Relocation, target: Expression): AsmSymbol {
    const name = `.Lpcrel_hi${this.pairCount++}`;
    const label = this.assembly.place(new AsmSymbol(name, this.scanner.position(), true));
    this.writeRelocated(this.instructions.form("auipc"), type, target, register, 0, 0);
    return label;
  }

  private writeRelocated(
    form: Form,
    type: Relocation,
    target: Expression,
    first: number,
    second: number,
    third: number,
  ): void {
    const { assembly, encoder } = this;
    assembly.code.relocate(type, assembly.refer(target), 0);
    encoder.setOperands(first, second, third);
    encoder.writeExactly(form);
  }
}
