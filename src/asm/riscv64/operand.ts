/**
 * Matches the operands at the scanner against one form at a time. Registers have no mark, so only
 * the form can say that `f1` in `j f1` is a function. Of the forms that fail, the one that got
 * furthest gives the message.
 */
import { highPart, lowPart } from "../../back/riscv64/instructions/constants.ts";
import {
  ACCESS_LETTERS,
  csrsByName,
  type Field,
  FieldKind,
  ROUNDING_MODES,
} from "../../back/riscv64/instructions/fields.ts";
import { type Form, MAX_OPERANDS } from "../../back/riscv64/instructions/form.ts";
import type { InstructionSet } from "../../back/riscv64/instructions/instruction-set.ts";
import { FIRST_FLOAT, registerNames } from "../../back/riscv64/instructions/registers.ts";
import { Riscv64Relocation as Relocation } from "../../object/riscv64-relocations.ts";
import { lowHalf, wrap } from "../arithmetic.ts";
import type { Assembly } from "../assembly.ts";
import { NO_RELOCATION } from "../cpu.ts";
import { type Expression, isInteger } from "../expression.ts";
import { Char, isNameByte, type Scanner } from "../scanner.ts";
import { NOT_A_REGISTER } from "../symbols.ts";

/** Each `%operator`, and its relocation by where it stands: in a field, or in an instruction. */
const OPERATORS: Readonly<Record<string, Readonly<Record<string, Relocation>>>> = {
  hi: { lui: Relocation.Hi20 },
  lo: { imm: Relocation.Lo12I, store: Relocation.Lo12S },
  pcrel_hi: { auipc: Relocation.PcRelHi20 },
  pcrel_lo: { imm: Relocation.PcRelLo12I, store: Relocation.PcRelLo12S },
  got_pcrel_hi: { auipc: Relocation.GotHi20 },
  tprel_hi: { lui: Relocation.TpRelHi20 },
  tprel_lo: { imm: Relocation.TpRelLo12I, store: Relocation.TpRelLo12S },
  tprel_add: { add: Relocation.TpRelAdd },
  tls_ie_pcrel_hi: { auipc: Relocation.TlsGotHi20 },
  tls_gd_pcrel_hi: { auipc: Relocation.TlsGdHi20 },
  tlsdesc_hi: { auipc: Relocation.TlsDescHi20 },
  tlsdesc_load_lo: { imm: Relocation.TlsDescLoadLo12 },
  tlsdesc_add_lo: { imm: Relocation.TlsDescAddLo12 },
  tlsdesc_call: { jalr: Relocation.TlsDescCall },
};

export class OperandParser {
  readonly operands = new Int32Array(MAX_OPERANDS);
  /** The operand that is not a number yet: a branch's target, or what an operator applies to. */
  pending: Expression | undefined = undefined;
  relocation: number = NO_RELOCATION;
  private readonly scanner: Scanner;
  private readonly csrs = csrsByName();
  /** The best mismatch so far: how far it got, where its fault starts, and what it wanted. */
  private reach = 0;
  private faultAt = 0;
  private wanted: Field | string = "";

  constructor(
    private readonly assembly: Assembly,
    private readonly instructions: InstructionSet,
  ) {
    this.scanner = assembly.scanner;
  }

  /** The first form that the rest of the statement fits. If none does, the scanner stays put. */
  select(forms: readonly Form[]): Form | undefined {
    const start = this.scanner.at;
    this.reach = -1;
    for (const form of forms) {
      if (this.matches(form)) return form;
      this.scanner.at = start;
    }
    return undefined;
  }

  /** Reports why `select` found nothing. */
  reject(mnemonic: string): never {
    const { wanted } = this;
    const text = typeof wanted === "string" ? wanted : describe(wanted);
    this.scanner.fail(`'${mnemonic}' needs ${text} here`, this.faultAt);
  }

  /** Takes the register at the scanner, if there is one. */
  anyRegister(): number {
    const { scanner } = this;
    if (!isNameByte(scanner.peek())) return NOT_A_REGISTER;
    const start = scanner.at;
    const name = scanner.word();
    if (name.register === NOT_A_REGISTER) {
      name.register = this.instructions.registers.get(name.text) ?? NOT_A_REGISTER;
    }
    if (name.register === NOT_A_REGISTER) scanner.at = start;
    return name.register;
  }

  integerRegister(): number {
    const { scanner } = this;
    const start = scanner.at;
    const register = this.anyRegister();
    if (register !== NOT_A_REGISTER && register < FIRST_FLOAT) return register;
    scanner.at = start;
    return scanner.unexpected("an integer register");
  }

  private matches(form: Form): boolean {
    const { scanner, operands } = this;
    const { fields, baseOperand } = form;
    this.pending = undefined;
    this.relocation = NO_RELOCATION;
    for (let index = 0; index < fields.length; index++) {
      const field = fields[index];
      const isBase = index === baseOperand;
      if (field.kind === FieldKind.Rounding && scanner.atEnd()) {
        operands[index] = field.implied;
        break;
      }
      if (index > 0 && !(isBase && form.hasOffset) && !this.take(Char.Comma, "','")) return false;
      if (isBase) {
        if (!this.base(form, index)) return false;
      } else if (index + 1 === baseOperand && form.hasOffset && this.isAtBase()) {
        operands[index] = 0;
      } else if (!this.operand(form, index)) {
        return false;
      }
    }
    return scanner.atEnd() || this.marker(form) || this.mismatch("no more operands", scanner.at);
  }

  private mismatch(wanted: Field | string, at: number): false {
    if (this.scanner.at > this.reach) {
      this.reach = this.scanner.at;
      this.faultAt = at;
      this.wanted = wanted;
    }
    return false;
  }

  private take(character: Char, description: string): boolean {
    return this.scanner.accept(character) || this.mismatch(description, this.scanner.at);
  }

  /** Tells `(sp)` from an offset in parentheses. */
  private isAtBase(): boolean {
    const { scanner } = this;
    const start = scanner.at;
    const isBase =
      scanner.accept(Char.Open) &&
      this.anyRegister() !== NOT_A_REGISTER &&
      scanner.accept(Char.Close);
    scanner.at = start;
    return isBase;
  }

  private base(form: Form, index: number): boolean {
    // An atomic access has no offset, but may be written with one of zero.
    if (!form.hasOffset) this.scanner.accept(Char.Zero);
    return (
      this.take(Char.Open, "a register in parentheses") &&
      this.operand(form, index) &&
      this.take(Char.Close, "')'")
    );
  }

  private operand(form: Form, index: number): boolean {
    const field = form.fields[index];
    this.scanner.peek();
    const start = this.scanner.at;
    const value = this.value(form, field);
    this.operands[index] = value;
    return field.fits(value) || this.mismatch(field, start);
  }

  /** NaN if what stands at the scanner is of the wrong kind. */
  private value(form: Form, field: Field): number {
    const { scanner } = this;
    if (scanner.atEnd()) return Number.NaN;
    switch (field.kind) {
      case FieldKind.Register:
        return this.anyRegister();
      case FieldKind.Target:
        return this.target();
      case FieldKind.Rounding:
        return isNameByte(scanner.peek()) ? ROUNDING_MODES.indexOf(scanner.word().text) : -1;
      case FieldKind.Accesses:
        return accessBits(scanner.word().text);
      case FieldKind.Csr:
        return this.csr();
      case FieldKind.Integer:
      case FieldKind.Bits:
        return scanner.peek() === Char.Percent
          ? this.operator(this.placeOf(form, field))
          : this.constant();
    }
  }

  private constant(): number {
    const { scanner } = this;
    const start = scanner.at;
    // Looking at a register here must not take this form further than one that wants a register.
    if (this.isAtBase() || this.anyRegister() !== NOT_A_REGISTER) {
      scanner.at = start;
      return Number.NaN;
    }
    const expression = this.assembly.expressions.plain();
    return isInteger(expression) ? Number(wrap(expression)) : Number.NaN;
  }

  /** A number is a distance from the instruction. `@plt` changes nothing. */
  private target(): number {
    const expression = this.assembly.expressions.withModifier();
    if (isInteger(expression)) return Number(wrap(expression));
    this.pending = expression;
    return 0;
  }

  private csr(): number {
    const { scanner } = this;
    const start = scanner.at;
    const number = this.csrs.get(scanner.word().text);
    if (number !== undefined) return number;
    scanner.at = start;
    return this.constant();
  }

  /** The key into OPERATORS. */
  private placeOf(form: Form, field: Field): string {
    const { imm, store, upper } = this.instructions.fields;
    if (field === upper) return form.name;
    return field === imm ? "imm" : field === store ? "store" : "";
  }

  // operator = "%" name "(" expression ")"
  private operator(place: string): number {
    const { scanner } = this;
    const start = scanner.at++;
    const name = scanner.word().text;
    if (!Object.hasOwn(OPERATORS, name)) scanner.fail(`unknown operator '%${name}'`, start);
    const type = OPERATORS[name][place];
    if (type === undefined) scanner.fail(`'%${name}' cannot be used here`, start);
    scanner.expect(Char.Open);
    const expression = this.assembly.expressions.plain();
    scanner.expect(Char.Close);
    if (isInteger(expression)) {
      if (name === "hi") return highPart(lowHalf(expression));
      if (name === "lo") return lowPart(lowHalf(expression));
      scanner.fail(`'%${name}' needs a symbol`, start);
    }
    this.pending = expression;
    this.relocation = type;
    return 0;
  }

  /** An extra operand that fills no field, and tells the linker what the instruction is part of. */
  private marker(form: Form): boolean {
    const { scanner } = this;
    const start = scanner.at;
    const takesOne = form.size === 4 && (form.name === "add" || form.name === "jalr");
    if (
      takesOne &&
      this.pending === undefined &&
      scanner.accept(Char.Comma) &&
      scanner.peek() === Char.Percent
    ) {
      this.operator(form.name);
      return true;
    }
    scanner.at = start;
    return false;
  }
}

function accessBits(letters: string): number {
  if (!/^(0|(?=.)i?o?r?w?)$/.test(letters)) return Number.NaN;
  return [...ACCESS_LETTERS].reduce(
    (bits, letter) => bits * 2 + Number(letters.includes(letter)),
    0,
  );
}

function describe(field: Field): string {
  const { lowest, highest, step, excluded, modulus } = field;
  switch (field.kind) {
    case FieldKind.Register: {
      const names = registerNames();
      if (lowest === highest) return names[lowest];
      const kind = lowest < FIRST_FLOAT ? "an integer register" : "a floating-point register";
      if (highest - lowest < 31) return `${kind} from ${names[lowest]} to ${names[highest]}`;
      const others = excluded.map((register) => names[register]).join(" or ");
      return others === "" ? kind : `${kind} other than ${others}`;
    }
    case FieldKind.Rounding:
      return "a rounding mode";
    case FieldKind.Accesses:
      return "some of the letters 'iorw', in that order,";
    case FieldKind.Csr:
      return "a user-mode control register, or a number from 0 to 4095,";
    case FieldKind.Integer:
    case FieldKind.Bits:
    case FieldKind.Target: {
      if (modulus !== 0) {
        return `a constant from 1 to ${highest} or from ${modulus + lowest} to ${modulus - 1}`;
      }
      const what = step > 1 ? `multiple of ${step}` : "constant";
      const number = `a ${excluded.length > 0 ? "non-zero " : ""}${what} from ${lowest} to ${highest}`;
      return field.kind === FieldKind.Target ? `a label or ${number}` : number;
    }
  }
}
