/**
 * Parses expressions, with GNU as's precedence. Whatever is already known is folded at once, so
 * most expressions are plain numbers and allocate nothing; the rest wait for layout as trees.
 */
import { calculate, type Integer, normalise, Operator } from "./arithmetic.ts";
import type { Assembly } from "./assembly.ts";
import { Char, digitValue, isDigit, isNameByte, type Scanner } from "./scanner.ts";
import { AsmSymbol, NOT_A_REGISTER } from "./symbols.ts";

export class Operation {
  constructor(
    readonly operator: Operator,
    readonly left: Expression,
    readonly right: Expression,
  ) {}
}

export type Expression = Integer | AsmSymbol | Operation;

export function isInteger(expression: Expression): expression is Integer {
  return typeof expression !== "object";
}

export const MAX_EXPRESSION_DEPTH = 1000;
export const NO_MODIFIER = 0;
const MAX_DIGITS = 128;
const NO_OPERATOR = -1;

/** Unlike in C, the bitwise operators bind more tightly than addition. */
function precedence(operator: Operator): number {
  if (operator <= Operator.ShiftRight) return 6;
  if (operator <= Operator.OrNot) return 5;
  if (operator <= Operator.Subtract) return 4;
  if (operator <= Operator.GreaterOrEqual) return 3;
  return operator === Operator.LogicalAnd ? 2 : 1;
}

export class ExpressionParser {
  /** The `@NAME` in the last expression, as an index into the CPU's modifiers. */
  modifier = NO_MODIFIER;
  /** The length of the operator that `peekOperator` saw. */
  private operatorLength = 0;

  constructor(
    private readonly assembly: Assembly,
    private readonly scanner: Scanner,
  ) {}

  /** An expression that may have a modifier. */
  withModifier(): Expression {
    this.modifier = NO_MODIFIER;
    const expression = this.binary(1, 0);
    if (!(expression instanceof Operation)) return expression;
    return this.assembly.evaluator.knownValue(expression) ?? expression;
  }

  plain(): Expression {
    const expression = this.withModifier();
    if (this.modifier !== NO_MODIFIER) this.scanner.fail("a relocation operator is no use here");
    return expression;
  }

  /** An expression whose value must be known by now. */
  constant(): Integer {
    this.scanner.peek();
    const start = this.scanner.at;
    const expression = this.plain();
    if (!isInteger(expression)) this.scanner.fail("the value must be a constant known here", start);
    return expression;
  }

  constantIn(lowest: number, highest: number, what: string): number {
    const value = this.constant();
    if (value < lowest || value > highest) {
      this.scanner.fail(`${what} must be from ${lowest} to ${highest}, but is ${value}`);
    }
    return Number(value);
  }

  // binary = unary (operator unary)*
  private binary(leastPrecedence: number, depth: number): Expression {
    let left = this.unary(depth);
    for (;;) {
      const operator = this.peekOperator();
      if (operator === NO_OPERATOR || precedence(operator) < leastPrecedence) return left;
      this.scanner.at += this.operatorLength;
      left = this.combine(operator, left, this.binary(precedence(operator) + 1, depth + 1));
    }
  }

  private combine(operator: Operator, left: Expression, right: Expression): Expression {
    if (right === 0 && (operator === Operator.Divide || operator === Operator.Remainder)) {
      this.scanner.fail("division by zero");
    }
    if (isInteger(left) && isInteger(right)) return calculate(operator, left, right);
    return new Operation(operator, left, right);
  }

  private peekOperator(): Operator | typeof NO_OPERATOR {
    const scanner = this.scanner;
    const first = scanner.peek();
    if (first === Char.End || first === Char.Comma || first === Char.Open) return NO_OPERATOR;
    const pair = twoCharacterOperator(first, scanner.bytes[scanner.at + 1]);
    this.operatorLength = pair === NO_OPERATOR ? 1 : 2;
    return pair === NO_OPERATOR ? oneCharacterOperator(first) : pair;
  }

  // unary = ("-" | "+" | "~" | "!") unary | "(" binary ")" | number | character | symbol
  private unary(depth: number): Expression {
    const scanner = this.scanner;
    const next = scanner.peek();
    if (isDigit(next)) return this.numberOrLabel();
    if (isNameByte(next) || next === Char.Quote) return this.modified(this.symbol());
    if (depth > MAX_EXPRESSION_DEPTH) scanner.fail("this expression is nested too deeply");
    if (scanner.accept(Char.Minus)) return this.negate(this.unary(depth + 1));
    if (scanner.accept(Char.Plus)) return this.unary(depth + 1);
    if (scanner.accept(Char.Tilde)) return this.combine(Operator.Xor, this.unary(depth + 1), -1);
    if (scanner.accept(Char.Apostrophe)) return scanner.character();
    if (scanner.accept(Char.Bang)) {
      return this.negate(this.combine(Operator.Equal, this.unary(depth + 1), 0));
    }
    if (next !== Char.Open && next !== Char.OpenBracket) scanner.unexpected("an expression");
    scanner.at++;
    const inner = this.binary(1, depth + 1);
    scanner.expect(next === Char.Open ? Char.Close : Char.CloseBracket);
    return this.modified(inner);
  }

  /** A wide literal stays wide, for `.octa`. */
  private negate(operand: Expression): Expression {
    return typeof operand === "bigint" ? -operand : this.combine(Operator.Subtract, 0, operand);
  }

  private symbol(): Expression {
    const { assembly, scanner } = this;
    const name = scanner.name();
    if (name.length === 1 && name.text === ".") return assembly.here();
    const symbol = assembly.symbols.named(name, scanner.position());
    symbol.isOnlyWeaklyUsed = false;
    if (symbol.register !== NOT_A_REGISTER) scanner.fail(`'${name.text}' is a register`);
    if (symbol.definition === undefined) return symbol;
    return assembly.evaluator.knownValue(symbol) ?? symbol;
  }

  private modified(expression: Expression): Expression {
    const scanner = this.scanner;
    if (scanner.bytes[scanner.at] !== Char.At) return expression;
    const start = scanner.at++;
    const spelling = scanner.word().text;
    const modifier = this.assembly.cpu.modifiers.indexOf(spelling.toUpperCase());
    if (modifier <= NO_MODIFIER) scanner.fail(`unknown relocation operator '@${spelling}'`, start);
    if (this.modifier !== NO_MODIFIER) scanner.fail("one relocation operator is the most", start);
    this.modifier = modifier;
    return expression;
  }

  private numberOrLabel(): Expression {
    const scanner = this.scanner;
    const bytes = scanner.bytes;
    const start = scanner.at;
    let radix = 10;
    if (bytes[start] === Char.Zero) {
      const letter = bytes[start + 1] | 0x20;
      const isBinary = letter === Char.LowerB && isDigit(bytes[start + 2]);
      radix = letter === Char.LowerX ? 16 : isBinary ? 2 : 8;
      if (radix !== 8) scanner.at += 2;
    }
    const value = this.digits(radix);
    const after = bytes[scanner.at];
    if (!isNameByte(after)) return this.modified(value);
    const suffix = scanner.word().text;
    if (suffix === "f" || suffix === "b") {
      return this.modified(this.localLabel(Number(value), suffix === "f"));
    }
    // Constants shared with C headers often carry C's suffixes.
    if (!/^u?l{0,2}$/i.test(suffix)) scanner.fail("this is not a valid number", start);
    return value;
  }

  private digits(radix: number): Integer {
    const scanner = this.scanner;
    const bytes = scanner.bytes;
    const start = scanner.at;
    let end = start;
    let value = 0;
    for (let digit = digitValue(bytes[end]); digit < radix; digit = digitValue(bytes[++end])) {
      value = value * radix + digit;
    }
    scanner.at = end;
    if (value <= Number.MAX_SAFE_INTEGER) return value;
    if (end - start > MAX_DIGITS) scanner.fail("this number is too long", start);
    let wide = 0n;
    for (let at = start; at < end; at++)
      wide = wide * BigInt(radix) + BigInt(digitValue(bytes[at]));
    return normalise(wide);
  }

  private localLabel(number: number, isForward: boolean): AsmSymbol {
    const { assembly, scanner } = this;
    if (isForward) return assembly.symbols.nextLabel(number, scanner.position());
    return assembly.symbols.previousLabel(number) ?? scanner.fail(`no label '${number}:' precedes`);
  }
}

function twoCharacterOperator(first: number, second: number): Operator | typeof NO_OPERATOR {
  if (second === Char.Equals) {
    if (first === Char.Equals) return Operator.Equal;
    if (first === Char.Bang) return Operator.NotEqual;
    if (first === Char.Less) return Operator.LessOrEqual;
    if (first === Char.Greater) return Operator.GreaterOrEqual;
  } else if (second === first) {
    if (first === Char.Less) return Operator.ShiftLeft;
    if (first === Char.Greater) return Operator.ShiftRight;
    if (first === Char.Ampersand) return Operator.LogicalAnd;
    if (first === Char.Bar) return Operator.LogicalOr;
  }
  return first === Char.Less && second === Char.Greater ? Operator.NotEqual : NO_OPERATOR;
}

function oneCharacterOperator(character: number): Operator | typeof NO_OPERATOR {
  switch (character) {
    case Char.Plus:
      return Operator.Add;
    case Char.Minus:
      return Operator.Subtract;
    case Char.Star:
      return Operator.Multiply;
    case Char.Slash:
      return Operator.Divide;
    case Char.Percent:
      return Operator.Remainder;
    case Char.Bar:
      return Operator.Or;
    case Char.Ampersand:
      return Operator.And;
    case Char.Caret:
      return Operator.Xor;
    case Char.Bang:
      return Operator.OrNot;
    case Char.Less:
      return Operator.Less;
    case Char.Greater:
      return Operator.Greater;
    default:
      return NO_OPERATOR;
  }
}

/** Tells a symbol from the other kinds of expression. */
export function isSymbol(expression: Expression): expression is AsmSymbol {
  return expression instanceof AsmSymbol;
}
