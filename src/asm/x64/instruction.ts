/**
 * Assembles one x86-64 instruction in AT&T syntax. The form is chosen by the same matcher that the
 * compiler uses; what is here is the checking and the looseness that only written text needs.
 */
import { CodeEmitter } from "../../back/x64/instructions/encode.ts";
import { ABSENT, type Form, FormFlag, Role } from "../../back/x64/instructions/form.ts";
import { Mnemonic } from "../../back/x64/instructions/mnemonic.ts";
import {
  Fit,
  Modifier,
  NO_REGISTER,
  RegisterClass,
  Token,
} from "../../back/x64/instructions/operands.ts";
import { DWARF_REGISTERS, X64_UNWIND } from "../../back/x64/instructions/rules.ts";
import { X64Relocation } from "../../object/x64-relocations.ts";
import { fitsIn, highHalf } from "../arithmetic.ts";
import { type Assembly, Branch } from "../assembly.ts";
import type { InstructionParser } from "../cpu.ts";
import { isInteger } from "../expression.ts";
import type { Name } from "../names.ts";
import { Char, isDigit, isNameByte, type Scanner } from "../scanner.ts";
import { NOT_A_REGISTER } from "../symbols.ts";
import { classOf, OperandParser, RIP_REGISTER } from "./operand.ts";

const ES = RegisterClass.Segment;
const SS = RegisterClass.Segment + 2;
const DS = RegisterClass.Segment + 3;
const BREAKPOINT = 3;
const RSI = 6;
const RDI = 7;
const FIRST_DWARF_XMM = 17;

export class X64Parser implements InstructionParser {
  private readonly scanner: Scanner;
  private readonly out = new CodeEmitter();
  private readonly operandParser: OperandParser;
  private readonly mnemonics: Mnemonic[] = [];
  /** For each memory operand, its base and segment: a string instruction has two. */
  private readonly bases = new Int32Array(4);
  private readonly segments = new Int32Array(4);

  constructor(private readonly assembly: Assembly) {
    this.scanner = assembly.scanner;
    this.operandParser = new OperandParser(assembly, this.out);
  }

  register(): number {
    return this.operandParser.register();
  }

  dwarfRegister(): number {
    const scanner = this.scanner;
    let register = this.register();
    // Here the `%` may be left out.
    if (register === NOT_A_REGISTER && isNameByte(scanner.peek()) && !isDigit(scanner.peek())) {
      const start = scanner.at;
      register = this.operandParser.registerNamed(scanner.word());
      if (register === NOT_A_REGISTER) scanner.at = start;
    }
    if (register === NOT_A_REGISTER) return register;
    if (register === RIP_REGISTER) return X64_UNWIND.returnRegister;
    if (classOf(register) === RegisterClass.Quad) return DWARF_REGISTERS[register & 15];
    if (classOf(register) === RegisterClass.Xmm) return FIRST_DWARF_XMM + (register & 15);
    return scanner.fail("this register has no number in unwind tables");
  }

  directive(name: string): boolean {
    if (name === ".arch") this.scanner.skipStatement();
    else if (name === ".att_syntax")
      return this.scanner.atEnd() || this.scanner.name().text === "prefix";
    return name === ".arch" || name === ".code64";
  }

  // instruction = ("{" hint "}" | prefix)* mnemonic [operand ("," operand)*]
  instruction(first: Name): void {
    const { out, scanner } = this;
    out.code = this.assembly.code;
    out.groupPrefix = 0;
    out.leastDisplacement = 0;
    out.avoidsShortVex = false;
    for (let name = first; ; name = scanner.word()) {
      if (name.length === 0) {
        this.hint();
      } else {
        const mnemonic = this.mnemonicNamed(name);
        const form = mnemonic.forms[0];
        if (!form.has(FormFlag.Prefix) || scanner.atEnd()) {
          this.parseOperands();
          this.encode(mnemonic);
          return;
        }
        if (form.opcode >= 0xf0 && out.groupPrefix === 0) out.groupPrefix = form.opcode;
        else out.code.byte(form.opcode);
      }
      scanner.peek();
    }
  }

  private hint(): void {
    const { out, scanner } = this;
    if (!scanner.accept(Char.OpenBrace)) scanner.unexpected("an instruction");
    const hint = scanner.name().text;
    if (hint === "disp8") out.leastDisplacement = 1;
    else if (hint === "disp32") out.leastDisplacement = 4;
    else if (hint === "vex3") out.avoidsShortVex = true;
    else if (hint !== "vex" && hint !== "vex2") scanner.fail(`'{${hint}}' is not supported`);
    scanner.expect(Char.CloseBrace);
  }

  private mnemonicNamed(name: Name): Mnemonic {
    if (name.instruction < 0) {
      const mnemonic = new Mnemonic(name.text.toLowerCase());
      if (!/^[a-z0-9_]+$/.test(mnemonic.name) || mnemonic.forms.length === 0) {
        this.scanner.fail(
          `the instruction '${name.text.slice(0, 40)}' is unknown or not supported`,
        );
      }
      name.instruction = this.mnemonics.push(mnemonic) - 1;
    }
    return this.mnemonics[name.instruction];
  }

  private parseOperands(): void {
    const { out, scanner, operandParser } = this;
    const operands = out.operands;
    operandParser.beginInstruction();
    let count = 0;
    for (let more = !scanner.atEnd(); more; more = scanner.accept(Char.Comma)) {
      if (count === operands.length) scanner.fail("too many operands");
      operands[count] = operandParser.operand();
      this.bases[count] = out.base;
      this.segments[count++] = out.segment;
    }
    while (count < operands.length) operands[count++] = Token.None;
  }

  private encode(mnemonic: Mnemonic): void {
    const { out, operandParser } = this;
    const operands = out.operands;
    const isTarget = operandParser.isBareAddress && !operandParser.isIndirect;
    if (isTarget && mnemonic.forms[0].accepts0 === Fit.Target) operands[0] = Token.Target;
    const form = this.chooseForm(mnemonic);
    if (operandParser.isIndirect && !form.has(FormFlag.Indirect)) {
      this.scanner.fail(`'${mnemonic.name}' takes no '*'`);
    }
    if (form.byteOperands !== 0) this.checkHighBytes(form);
    out.usesShortAddress = operandParser.usesShortAddress;
    if (operands[0] === Token.Target) {
      this.branch(form);
      return;
    }
    for (let at = 0; at < form.slots.length; at++) {
      if (operands[at] === Token.Memory) this.finishMemory(form, at);
    }
    out.write(form);
  }

  private select(mnemonic: Mnemonic): Form {
    const { operands, fits } = this.out;
    return (
      mnemonic.select(fits, operands[0], operands[1], operands[2], operands[3]) ??
      this.scanner.fail(`'${mnemonic.name}' does not take these operands`)
    );
  }

  private chooseForm(written: Mnemonic): Form {
    let mnemonic = written;
    let form = this.select(mnemonic);
    if (
      form.size !== 0 &&
      form.name.length === mnemonic.name.length &&
      this.hasNoSize(mnemonic, form)
    ) {
      mnemonic = new Mnemonic(mnemonic.name + "l");
      form = this.select(mnemonic);
      if (!form.name.includes("cvtsi2"))
        this.assembly.warn(`nothing gives the size; taken as '${mnemonic.name}'`);
    }
    const value = this.operandParser.immediate;
    if (value === undefined || form.immediateBytes === 0) return form;
    const out = this.out;
    if (value === BREAKPOINT && form.name === "int") return new Mnemonic("int3").forms[0];
    // To a 32-bit instruction 0xffffffff is -1, which has a short form.
    const isOperandSized = form.immediateBytes === form.size;
    if (!fitsIn(value, form.immediateBytes)) {
      if (!isOperandSized) this.scanner.fail(`the immediate ${value} is out of range`);
      this.assembly.warn(`${value} is cut to ${form.size * 8} bits`);
    }
    if (!isOperandSized || (form.size !== 2 && form.size !== 4)) return form;
    const signed = form.size === 2 ? (out.immediateLow << 16) >> 16 : out.immediateLow;
    if (signed === value) return form;
    out.immediate(signed);
    return this.select(mnemonic);
  }

  /** Whether, with no suffix, the operands fit another size as well as they fit `chosen`. */
  private hasNoSize(mnemonic: Mnemonic, chosen: Form): boolean {
    if (chosen.has(FormFlag.Bare)) return false;
    const { operands, fits } = this.out;
    return mnemonic.forms.some(
      (form) =>
        form.size !== chosen.size &&
        form.name === chosen.name &&
        form.slots.length === chosen.slots.length &&
        form.slots.every((slot, at) => (slot.accepts & fits[operands[at]]) !== 0),
    );
  }

  private checkHighBytes(form: Form): void {
    const operands = this.out.operands;
    if (
      classOf(operands[0]) !== RegisterClass.HighByte &&
      classOf(operands[1]) !== RegisterClass.HighByte
    )
      return;
    const reg = form.regAt === ABSENT ? 0 : operands[form.regAt];
    const rm = form.rmAt === ABSENT ? Token.None : operands[form.rmAt];
    if (this.out.rexPrefix(form, reg, rm) !== 0) {
      this.scanner.fail(
        "%ah, %bh, %ch and %dh cannot be in an instruction that needs a REX prefix",
      );
    }
  }

  private branch(form: Form): void {
    const { assembly, out } = this;
    const { address, addressModifier } = this.operandParser;
    const reference = assembly.refer(address);
    const isPlain = addressModifier === Modifier.None || addressModifier === Modifier.Plt;
    if (!form.has(FormFlag.Relax) || out.leastDisplacement === 4 || !isPlain) {
      const isShort = form.slots[0].bytes === 1;
      out.symbolTarget(reference, addressModifier || (isShort ? Modifier.None : Modifier.Plt));
      out.write(form);
      return;
    }
    const code = out.code;
    if (out.groupPrefix !== 0) code.byte(out.groupPrefix);
    const branch = new Branch(
      assembly.subsection,
      code.newLabel(),
      reference,
      addressModifier === Modifier.Plt,
    );
    out.labelTarget(branch.label);
    out.write(form);
    branch.end = code.mark();
    assembly.branches.push(branch);
  }

  private finishMemory(form: Form, at: number): void {
    const { assembly, out, operandParser } = this;
    const { address } = operandParser;
    const role = form.slots[at].role;
    if (role === Role.StringSource || role === Role.StringDestination) {
      this.finishStringOperand(role === Role.StringSource, at);
      return;
    }
    const isOnStack = out.base === 4 || out.base === 5;
    if (out.segment === (isOnStack ? SS : DS)) out.segment = NO_REGISTER;
    if (role === Role.Absolute) {
      if (out.base !== NO_REGISTER || out.index !== NO_REGISTER) {
        this.scanner.fail("a 64-bit address cannot have registers");
      }
      if (isInteger(address)) out.immediateHigh = highHalf(address);
      operandParser.finishAddress(true);
    } else if (operandParser.addressModifier === Modifier.TlsCall) {
      // This one marks the instruction for the linker, and has no field.
      out.code.relocate(X64Relocation.TlsDescCall, assembly.refer(address), 0);
    } else {
      operandParser.finishAddress(
        out.truncatesAddress(form) && (!isInteger(address) || fitsIn(address, 4)),
      );
    }
  }

  private finishStringOperand(isSource: boolean, at: number): void {
    const out = this.out;
    const segment = this.segments[at];
    if (
      this.bases[at] !== (isSource ? RSI : RDI) ||
      !(isSource || segment === NO_REGISTER || segment === ES)
    ) {
      this.scanner.fail("a string instruction reads (%rsi) and writes %es:(%rdi)");
    }
    if (isSource) out.segment = segment === DS ? NO_REGISTER : segment;
    else if (out.segment === ES) out.segment = NO_REGISTER;
  }
}
