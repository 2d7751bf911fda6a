/** Reads an instruction's operands into their values and the shape that `form.ts` describes. */
import type { Mnemonic } from "../../back/arm64/instructions/form.ts";
import {
  type Field,
  MODIFIERS,
  Notation,
  Operands,
} from "../../back/arm64/instructions/operands.ts";
import { NO_OPERATOR } from "../../back/arm64/instructions/operators.ts";
import { highHalf, type Integer, lowHalf, wrap } from "../arithmetic.ts";
import type { Assembly } from "../assembly.ts";
import { type Expression, isInteger } from "../expression.ts";
import type { Name } from "../names.ts";
import { Char, isDigit, isNameByte, type Scanner } from "../scanner.ts";
import { NOT_A_REGISTER } from "../symbols.ts";
import { numberOf, type RegisterNames } from "./registers.ts";

const FLOAT = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

export function setInteger(operands: Operands, index: number, value: Integer): void {
  operands.values[index] = Number(wrap(value));
  operands.low = lowHalf(value);
  operands.high = highHalf(value);
}

export class OperandParser {
  readonly operands = new Operands();
  shape = "";
  count = 0;
  /** The one operand that may wait for layout or the linker. Its value is zero meanwhile. */
  pending: Expression | undefined = undefined;
  pendingIndex = 0;
  /** What stood before it: a relocation operator, or the `=` of a literal. */
  operator = NO_OPERATOR;
  isLiteral = false;
  private readonly scanner: Scanner;

  constructor(
    private readonly assembly: Assembly,
    private readonly registers: RegisterNames,
  ) {
    this.scanner = assembly.scanner;
  }

  parse(mnemonic: Mnemonic): void {
    this.shape = "";
    this.count = 0;
    this.pending = undefined;
    this.operator = NO_OPERATOR;
    this.isLiteral = false;
    if (this.scanner.atEnd()) return;
    do this.operand(mnemonic);
    while (this.takes(Char.Comma, ","));
  }

  private takes(character: Char, shape: string): boolean {
    const isThere = this.scanner.accept(character);
    if (isThere) this.shape += shape;
    return isThere;
  }

  private add(shape: string, value: number): void {
    if (this.count === this.operands.values.length) this.scanner.fail("too many operands");
    this.shape += shape;
    this.operands.values[this.count++] = value;
  }

  // operand = address | list | "=" expression | keyword | word | label | float | simple
  private operand(mnemonic: Mnemonic): void {
    const { scanner } = this;
    const special = mnemonic.specialFields[this.count];
    if (this.takes(Char.OpenBracket, "[")) {
      do this.simple();
      while (this.takes(Char.Comma, ","));
      scanner.expect(Char.CloseBracket);
      this.shape += scanner.accept(Char.Bang) ? "]!" : "]";
    } else if (scanner.accept(Char.OpenBrace)) {
      this.list();
    } else if (special?.notation === Notation.Target) {
      // A label may be called `x1` or `lsl`.
      this.isLiteral = scanner.accept(Char.Equals);
      this.immediate();
    } else if (!this.keyword(mnemonic) && !this.specialOperand(special)) {
      this.simple();
    }
  }

  private keyword({ keywords }: Mnemonic): boolean {
    if (keywords.size === 0) return false;
    const start = this.scanner.at;
    const word = this.scanner.word().text.toLowerCase();
    if (keywords.has(word)) this.shape += word;
    else this.scanner.at = start;
    return keywords.has(word);
  }

  private specialOperand(field: Field | undefined): boolean {
    const { scanner } = this;
    if (field === undefined) return false;
    const start = scanner.at;
    if (field.vocabulary !== undefined) {
      const value = field.vocabulary.valueFor(scanner.word().text.toLowerCase());
      if (value === undefined) scanner.at = start;
      else this.add("?", value);
      return value !== undefined;
    }
    const isMarked = scanner.accept(Char.Hash);
    if (!isMarked && isNameByte(scanner.peek()) && !isDigit(scanner.peek())) return false;
    const end = scanner.skipStatement();
    const text = scanner.names.intern(scanner.bytes, start + Number(isMarked), end).text.trim();
    if (!FLOAT.test(text)) scanner.fail(`'${text}' is not a decimal number`, start);
    this.add("#", Number(text));
    return true;
  }

  // simple = register [lane] | modifier [immediate] | immediate
  private simple(): void {
    const { scanner } = this;
    const next = scanner.peek();
    const start = scanner.at;
    if (isNameByte(next) && !isDigit(next)) {
      const name = scanner.word();
      if (this.register(name) || this.modifier(name)) return;
      scanner.at = start;
    }
    this.immediate();
  }

  private register(name: Name): boolean {
    const register = this.registers.find(name);
    if (register === NOT_A_REGISTER) return false;
    const shape = this.registers.shapeOf(register);
    // A lane may be written with its vector's whole arrangement, as `v0.4s[1]`.
    const hasLane = this.scanner.peek() === Char.OpenBracket;
    this.add(hasLane && shape.length > 3 ? `v.${shape.at(-1)}` : shape, numberOf(register));
    this.lane();
    return true;
  }

  private lane(): void {
    if (!this.scanner.accept(Char.OpenBracket)) return;
    this.add("[#]", this.assembly.expressions.constantIn(0, 15, "a lane's number"));
    this.scanner.expect(Char.CloseBracket);
  }

  private modifier(name: Name): boolean {
    const modifier = name.length > 4 ? -1 : MODIFIERS.indexOf(name.text.toLowerCase());
    if (modifier < 0) return false;
    this.add("%", modifier);
    const next = this.scanner.peek();
    if (next !== Char.End && next !== Char.CloseBracket && next !== Char.Comma) this.immediate();
    return true;
  }

  // immediate = ["#"] [":" operator ":"] expression
  private immediate(): void {
    const { scanner } = this;
    scanner.accept(Char.Hash);
    const hasOperator = scanner.accept(Char.Colon);
    if (hasOperator) {
      this.operator = scanner.name().text.toLowerCase();
      scanner.expect(Char.Colon);
      scanner.accept(Char.Hash);
    }
    const expression = this.assembly.expressions.plain();
    const isKnown = isInteger(expression) && !hasOperator && !this.isLiteral;
    this.add("#", 0);
    setInteger(this.operands, this.count - 1, isKnown ? expression : 0);
    if (isKnown) return;
    // No form has two unknown operands, so this shape is refused along with the statement's text.
    if (this.pending !== undefined) this.shape += "?";
    this.pending = expression;
    this.pendingIndex = this.count - 1;
  }

  // list = "{" vector (("," | "-") vector)* "}" [lane]
  private list(): void {
    const { scanner, registers } = this;
    const first = this.vector();
    let count = 1;
    while (!scanner.accept(Char.CloseBrace)) {
      const isRange = scanner.accept(Char.Minus);
      if (!isRange) scanner.expect(Char.Comma);
      const next = this.vector();
      const position = (numberOf(next) - numberOf(first)) & 31;
      const follows = isRange ? position >= count : position === count;
      if (!follows || registers.shapeOf(next) !== registers.shapeOf(first)) {
        scanner.fail("the vectors of a list must be consecutive and alike");
      }
      count = position + 1;
    }
    this.add(`{${registers.shapeOf(first)}*${count}}`, numberOf(first));
    this.lane();
  }

  private vector(): number {
    const name = this.scanner.name();
    const register = this.registers.find(name);
    if (register === NOT_A_REGISTER) this.scanner.fail(`'${name.text}' is not a vector register`);
    return register;
  }
}
