/** Assembles AArch64 statements: instructions, and the directives that only this CPU has. */
import type { Mnemonic, Signature } from "../../back/arm64/instructions/form.ts";
import { NO_FIT, Operands, Slot } from "../../back/arm64/instructions/operands.ts";
import {
  NO_OPERATOR,
  type OperatorUse,
  operatorUses,
} from "../../back/arm64/instructions/operators.ts";
import { InstructionTable } from "../../back/arm64/instructions/table.ts";
import { storeInteger } from "../../back/byte-writer.ts";
import type { Label } from "../../back/code-buffer.ts";
import { Arm64Relocation } from "../../object/arm64-relocations.ts";
import type { ObjectFile } from "../../object/model.ts";
import type { Assembly } from "../assembly.ts";
import type { InstructionParser } from "../cpu.ts";
import type { Expression } from "../expression.ts";
import type { Name } from "../names.ts";
import { Char, type Scanner } from "../scanner.ts";
import type { Subsection } from "../sections.ts";
import { NOT_A_REGISTER } from "../symbols.ts";
import { CodeStream } from "./code-stream.ts";
import { OperandParser, setInteger } from "./operand.ts";
import { RegisterNames } from "./registers.ts";

/** An instruction with an immediate, such as `end - start`, that is known only after layout. */
interface LateInstruction {
  readonly signature: Signature;
  readonly operands: Operands;
  readonly index: number;
  readonly reference: number;
  readonly subsection: Subsection;
  readonly label: Label;
}

const outOfRange = ({ name }: Signature): string =>
  `an operand of '${name}' is out of range, misaligned, or not allowed there`;

export class Arm64Parser implements InstructionParser {
  private readonly table = new InstructionTable();
  private readonly operators = operatorUses();
  private readonly registers = new RegisterNames();
  /** What `Name.instruction` indexes. */
  private readonly mnemonics: Mnemonic[] = [];
  private readonly streams = new Map<Subsection, CodeStream>();
  private readonly lateInstructions: LateInstruction[] = [];
  private readonly reader: OperandParser;
  private readonly scanner: Scanner;

  constructor(private readonly assembly: Assembly) {
    this.scanner = assembly.scanner;
    this.reader = new OperandParser(assembly, this.registers);
  }

  instruction(name: Name): void {
    const { reader } = this;
    if (this.scanner.peek() === Char.Dot && this.definesAlias(name)) return;
    const mnemonic = this.mnemonicOf(name);
    reader.parse(mnemonic);
    this.scanner.expectEnd();
    const signature = mnemonic.signatures.get(reader.shape) ?? this.rejectShape(mnemonic);
    const stream = this.stream();
    stream.begin();
    if (reader.pending !== undefined) {
      stream.instruction(this.encodeUnknown(signature, reader.pending));
      return;
    }
    const word = signature.encode(reader.operands);
    if (word === NO_FIT) this.scanner.fail(outOfRange(signature));
    stream.instruction(word);
  }

  /** Only `.req` names registers; `name = x0` is about a symbol called x0. */
  register(): number {
    return NOT_A_REGISTER;
  }

  dwarfRegister(): number {
    const register = this.takeRegister();
    return register === NOT_A_REGISTER ? register : this.registers.dwarfNumber(register);
  }

  directive(name: string): boolean {
    const { assembly, scanner } = this;
    switch (name.toLowerCase()) {
      case ".inst":
        do {
          this.stream().begin();
          this.stream().instruction(assembly.expressions.constantIn(0, 0xffffffff, "a word"));
        } while (scanner.accept(Char.Comma));
        return true;
      case ".ltorg":
      case ".pool":
        this.streams.get(assembly.subsection)?.emitPool();
        return true;
      case ".tlsdesccall":
        assembly.code.relocate(
          Arm64Relocation.TlsdescCall,
          assembly.refer(assembly.parseSymbol()),
          0,
        );
        return true;
      case ".unreq":
        this.registers.forget(scanner.name());
        return true;
      case ".arch":
      case ".arch_extension":
      case ".cpu":
        scanner.skipStatement();
        return true;
      default:
        return false;
    }
  }

  finish(): void {
    for (const stream of this.streams.values()) stream.finish();
  }

  completeObject(object: ObjectFile): void {
    const { assembly } = this;
    for (const late of this.lateInstructions) {
      const { signature, operands, reference, subsection } = late;
      const value = assembly.evaluator.evaluate(assembly.references[reference]);
      if (value === undefined || !value.isConstant) {
        const symbol = value?.plus ?? value?.minus;
        const fault = `'${symbol?.name}' is not a constant or a supported register`;
        assembly.reject(reference, symbol === undefined ? assembly.evaluator.failure : fault);
        continue;
      }
      setInteger(operands, late.index, value.constant);
      const word = signature.encode(operands);
      if (word === NO_FIT) assembly.reject(reference, outOfRange(signature));
      const { data } = object.sections[subsection.section.index];
      storeInteger(data, subsection.offsetOf(late.label), word, 4);
    }
  }

  private stream(): CodeStream {
    const { subsection } = this.assembly;
    let stream = this.streams.get(subsection);
    if (stream === undefined) {
      stream = new CodeStream(this.assembly, subsection);
      this.streams.set(subsection, stream);
    }
    return stream;
  }

  private mnemonicOf(name: Name): Mnemonic {
    if (name.instruction < 0) {
      if (name.length === 0) this.scanner.unexpected("a statement");
      const mnemonic =
        this.table.mnemonic(name.text.toLowerCase()) ??
        this.scanner.fail(`the instruction '${name.text}' is unknown or not supported`);
      name.instruction = this.mnemonics.push(mnemonic) - 1;
    }
    return this.mnemonics[name.instruction];
  }

  private rejectShape({ name }: Mnemonic): never {
    const { scanner } = this;
    const text = scanner.names.intern(scanner.bytes, scanner.statementStart, scanner.at).text;
    return scanner.fail(
      `no supported form of '${name}' matches '${text.trim().replace(/\s+/g, " ")}'`,
    );
  }

  private takeRegister(): number {
    const { scanner } = this;
    scanner.peek();
    const start = scanner.at;
    const register = this.registers.find(scanner.word());
    if (register === NOT_A_REGISTER) scanner.at = start;
    return register;
  }

  // name ".req" register
  private definesAlias(name: Name): boolean {
    const { scanner } = this;
    const start = scanner.at;
    if (scanner.word().text !== ".req") {
      scanner.at = start;
      return false;
    }
    const register = this.takeRegister();
    if (register === NOT_A_REGISTER) scanner.unexpected("a register");
    if (!this.registers.define(name, register))
      scanner.fail(`'${name.text}' is already a register`);
    return true;
  }

  /** Gives the word with its unknown operand left out, and arranges for that to be filled in. */
  private encodeUnknown(signature: Signature, expression: Expression): number {
    const { assembly, reader, scanner } = this;
    const { operator, pendingIndex } = reader;
    const uses =
      this.operators.get(operator) ??
      scanner.fail(`the operator ':${operator}:' is unknown or not supported`);
    const form = signature.forms.find(({ fields }) => uses[fields[pendingIndex].slot]);
    const field = form?.fields[pendingIndex];
    const use = uses[field?.slot ?? Slot.None];
    if (form === undefined || use === undefined) {
      if (operator !== NO_OPERATOR) scanner.fail(`':${operator}:' is no use in this instruction`);
      return this.postpone(signature, expression);
    }
    const word = form.encode(reader.operands);
    if (word === NO_FIT || !this.agreesInShift(use)) scanner.fail(outOfRange(signature));
    const target = reader.isLiteral ? this.literal(signature, expression) : expression;
    assembly.code.relocate(use.type, assembly.refer(target), 0);
    return word | use.shiftBits;
  }

  /** A shift that is written out must be the operator's, which must lie within the register. */
  private agreesInShift({ shift }: OperatorUse): boolean {
    const { count, pendingIndex, operands, shape } = this.reader;
    if (shift >= 32 && shape.startsWith("w")) return false;
    return pendingIndex === count - 1 || operands.values[count - 1] === shift;
  }

  private literal({ name, shape }: Signature, value: Expression): Expression {
    const { scanner } = this;
    if (!name.startsWith("ldr") || shape === "q,#" || this.reader.operator !== NO_OPERATOR) {
      scanner.fail("a literal can only be a plain value of 4 or 8 bytes for 'ldr' or 'ldrsw'");
    }
    const size = name === "ldr" && (shape === "x,#" || shape === "d,#") ? 8 : 4;
    return this.stream().literal(value, size, scanner.position());
  }

  private postpone(signature: Signature, expression: Expression): number {
    const { assembly, reader } = this;
    const operands = new Operands();
    operands.values.set(reader.operands.values);
    this.lateInstructions.push({
      signature,
      operands,
      index: reader.pendingIndex,
      reference: assembly.refer(expression),
      subsection: assembly.subsection,
      label: assembly.code.mark(),
    });
    return 0;
  }
}
