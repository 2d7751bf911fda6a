/** Evaluates the expression of `#if`, in 64-bit arithmetic, by precedence climbing. */

import type { Target } from "../../../ir/target.ts";
import { QuernError } from "../../../source/error.ts";
import type { Position } from "../../../source/source-map.ts";
import type { Lexicon } from "../lex/lexer.ts";
import { decodeLiteral, literalPrefix } from "../lex/literals.ts";
import { TokenKind } from "../lex/token-kind.ts";
import type { Expander } from "./expander.ts";
import type { MacroTable } from "./macro.ts";

const CONDITION_NESTING_LIMIT = 1000;

interface Value {
  readonly number: bigint;
  readonly isUnsigned: boolean;
}

const FALSE: Value = { number: 0n, isUnsigned: false };
const TRUE: Value = { number: 1n, isUnsigned: false };
const INTEGER = /^(0x[0-9a-f]+|0b[01]+|0[0-7]*|[1-9][0-9]*)(u?l{0,2}|l{1,2}u)$/;

function truth(holds: boolean): Value {
  return holds ? TRUE : FALSE;
}

function wrap(number: bigint, isUnsigned: boolean): Value {
  return {
    number: isUnsigned ? BigInt.asUintN(64, number) : BigInt.asIntN(64, number),
    isUnsigned,
  };
}

const CONDITIONAL_PRECEDENCE = 2;
const UNARY_PRECEDENCE = 13;

/** How tightly a binary operator binds; 0 for any other token. */
function precedenceOf(kind: TokenKind): number {
  switch (kind) {
    case TokenKind.Comma:
      return 1;
    case TokenKind.Question:
      return CONDITIONAL_PRECEDENCE;
    case TokenKind.PipePipe:
      return 3;
    case TokenKind.AmpersandAmpersand:
      return 4;
    case TokenKind.Pipe:
      return 5;
    case TokenKind.Caret:
      return 6;
    case TokenKind.Ampersand:
      return 7;
    case TokenKind.EqualEqual:
    case TokenKind.BangEqual:
      return 8;
    case TokenKind.Less:
    case TokenKind.Greater:
    case TokenKind.LessEqual:
    case TokenKind.GreaterEqual:
      return 9;
    case TokenKind.ShiftLeft:
    case TokenKind.ShiftRight:
      return 10;
    case TokenKind.Plus:
    case TokenKind.Minus:
      return 11;
    case TokenKind.Star:
    case TokenKind.Slash:
    case TokenKind.Percent:
      return 12;
    default:
      return 0;
  }
}

/** A negative count shifts the other way, as in gcc. */
function shiftLeft(value: Value, count: bigint): Value {
  const bounded = count > 64n ? 64n : count < -64n ? -64n : count;
  return wrap(value.number << bounded, value.isUnsigned);
}

function applyArithmetic(operator: TokenKind, leftValue: Value, rightValue: Value): Value {
  const isUnsigned = leftValue.isUnsigned || rightValue.isUnsigned;
  const left = isUnsigned ? BigInt.asUintN(64, leftValue.number) : leftValue.number;
  const right = isUnsigned ? BigInt.asUintN(64, rightValue.number) : rightValue.number;
  switch (operator) {
    case TokenKind.ShiftLeft:
      return shiftLeft(leftValue, rightValue.number);
    case TokenKind.ShiftRight:
      return shiftLeft(leftValue, -rightValue.number);
    case TokenKind.Pipe:
      return wrap(left | right, isUnsigned);
    case TokenKind.Caret:
      return wrap(left ^ right, isUnsigned);
    case TokenKind.Ampersand:
      return wrap(left & right, isUnsigned);
    case TokenKind.EqualEqual:
      return truth(left === right);
    case TokenKind.BangEqual:
      return truth(left !== right);
    case TokenKind.Less:
      return truth(left < right);
    case TokenKind.Greater:
      return truth(left > right);
    case TokenKind.LessEqual:
      return truth(left <= right);
    case TokenKind.GreaterEqual:
      return truth(left >= right);
    case TokenKind.Plus:
      return wrap(left + right, isUnsigned);
    case TokenKind.Minus:
      return wrap(left - right, isUnsigned);
    case TokenKind.Star:
      return wrap(left * right, isUnsigned);
    case TokenKind.Slash:
      return wrap(right === 0n ? 0n : left / right, isUnsigned);
    case TokenKind.Percent:
      return wrap(right === 0n ? 0n : left % right, isUnsigned);
    default:
      return rightValue;
  }
}

export class ConditionEvaluator {
  private kind = TokenKind.End;
  private depth = 0;
  private hasFailed = false;

  constructor(
    private readonly lexicon: Lexicon,
    private readonly macros: MacroTable,
    private readonly expander: Expander,
    private readonly target: Target,
  ) {}

  /** Reads the rest of the line. A malformed condition is reported and counts as false. */
  evaluate(): boolean {
    this.hasFailed = false;
    this.advance();
    const value = this.parseExpression(1, true);
    if (this.kind !== TokenKind.End) this.fail(`expected an operator before '${this.spelling()}'`);
    return !this.hasFailed && value.number !== 0n;
  }

  /** Reads an expression and the `)` after it, even within a condition. Undefined after an error. */
  evaluateOperand(): bigint | undefined {
    const inner = new ConditionEvaluator(this.lexicon, this.macros, this.expander, this.target);
    inner.advance();
    const { number } = inner.parseExpression(CONDITIONAL_PRECEDENCE, true);
    if (inner.kind !== TokenKind.RightParen) inner.fail("expected ')'");
    return inner.hasFailed ? undefined : number;
  }

  private advance(): void {
    this.kind = this.hasFailed ? TokenKind.End : this.expander.next();
  }

  private spelling(): string {
    return this.lexicon.names.text(this.expander.name);
  }

  private fail(message: string, position: Position = this.expander.position): Value {
    if (!this.hasFailed) this.lexicon.diagnostics.error(position, message);
    this.hasFailed = true;
    this.kind = TokenKind.End;
    return FALSE;
  }

  private expect(kind: TokenKind, spelling: string): void {
    if (this.kind === kind) this.advance();
    else this.fail(`expected '${spelling}' in preprocessor expression`);
  }

  /** `isLive` is false in an operand that `&&`, `||` or `?:` leaves unevaluated. */
  private parseExpression(lowestPrecedence: number, isLive: boolean): Value {
    if (++this.depth > CONDITION_NESTING_LIMIT) {
      const message = `#if expression nests too deeply (the limit is ${CONDITION_NESTING_LIMIT})`;
      throw new QuernError(message, this.expander.position);
    }
    let left = this.parseUnary(isLive);
    while (precedenceOf(this.kind) >= lowestPrecedence) left = this.parseOperation(left, isLive);
    this.depth--;
    return left;
  }

  private parseOperation(left: Value, isLive: boolean): Value {
    const operator = this.kind;
    const position = this.expander.position;
    const tighter = precedenceOf(operator) + 1;
    const holds = left.number !== 0n;
    this.advance();
    if (operator === TokenKind.Question) {
      const whenTrue = this.parseExpression(1, isLive && holds);
      this.expect(TokenKind.Colon, ":");
      const whenFalse = this.parseExpression(CONDITIONAL_PRECEDENCE, isLive && !holds);
      const chosen = holds ? whenTrue : whenFalse;
      return wrap(chosen.number, whenTrue.isUnsigned || whenFalse.isUnsigned);
    }
    if (operator === TokenKind.AmpersandAmpersand) {
      return truth(this.parseExpression(tighter, isLive && holds).number !== 0n && holds);
    }
    if (operator === TokenKind.PipePipe) {
      return truth(this.parseExpression(tighter, isLive && !holds).number !== 0n || holds);
    }
    const right = this.parseExpression(tighter, isLive);
    const divides = operator === TokenKind.Slash || operator === TokenKind.Percent;
    if (divides && isLive && right.number === 0n) this.fail("division by zero in #if", position);
    return applyArithmetic(operator, left, right);
  }

  private parseUnary(isLive: boolean): Value {
    const operator = this.kind;
    switch (operator) {
      case TokenKind.LeftParen: {
        this.advance();
        const value = this.parseExpression(1, isLive);
        this.expect(TokenKind.RightParen, ")");
        return value;
      }
      case TokenKind.Bang:
      case TokenKind.Tilde:
      case TokenKind.Minus:
      case TokenKind.Plus: {
        this.advance();
        const { number, isUnsigned } = this.parseExpression(UNARY_PRECEDENCE, isLive);
        if (operator === TokenKind.Bang) return truth(number === 0n);
        if (operator === TokenKind.Tilde) return wrap(~number, isUnsigned);
        return wrap(operator === TokenKind.Minus ? -number : number, isUnsigned);
      }
      default: {
        const value = this.readOperand(isLive);
        this.advance();
        return value;
      }
    }
  }

  private readOperand(isLive: boolean): Value {
    if (this.kind === TokenKind.Number) return this.readInteger();
    if (this.kind === TokenKind.Character) return this.readCharacter();
    if (this.kind === TokenKind.End)
      return this.fail("expected a value in preprocessor expression");
    const spelling = this.spelling();
    if (this.kind !== TokenKind.Identifier) {
      return this.fail(`'${spelling}' is not valid in a preprocessor expression`);
    }
    if (spelling === "defined") return this.readDefined();
    const { dialect, diagnostics } = this.lexicon;
    if (dialect.year >= 2023 && (spelling === "true" || spelling === "false")) {
      return truth(spelling === "true");
    }
    if (isLive) {
      const message = `'${spelling}' is not defined, and counts as 0`;
      diagnostics.warning("undef", this.expander.position, message, "named");
    }
    return FALSE;
  }

  private readDefined(): Value {
    const expander = this.expander;
    let kind = expander.nextUnexpanded();
    const isParenthesised = kind === TokenKind.LeftParen;
    if (isParenthesised) kind = expander.nextUnexpanded();
    if (kind !== TokenKind.Identifier) return this.fail("expected a macro name after 'defined'");
    const isDefined = this.macros.find(expander.name) !== undefined;
    if (isParenthesised && expander.nextUnexpanded() !== TokenKind.RightParen) {
      return this.fail("expected ')' after 'defined'");
    }
    return truth(isDefined);
  }

  private readInteger(): Value {
    const match = INTEGER.exec(this.spelling().toLowerCase().replaceAll("'", ""));
    if (match === null) return this.fail(`'${this.spelling()}' is not an integer constant`);
    const digits = match[1];
    const isOctal = digits.length > 1 && digits[0] === "0" && digits[1] <= "7";
    const number = BigInt(isOctal ? "0o" + digits : digits);
    return wrap(number, match[2].includes("u") || number >= 0x8000000000000000n);
  }

  private readCharacter(): Value {
    const spelling = this.lexicon.names.bytes(this.expander.name);
    const prefix = literalPrefix(spelling);
    const unitBytes = prefix === "" || prefix === "u8" ? 1 : prefix === "u" ? 2 : 4;
    const units: number[] = [];
    decodeLiteral(spelling, unitBytes, units, (message, warning) => {
      if (warning === undefined) this.fail(message);
    });
    if (units.length === 0) return this.fail("empty character constant");
    if (prefix === "" && units.length > 1) {
      return wrap(BigInt(units.reduce((packed, unit) => (packed << 8) | unit)), false);
    }
    const { charIsSigned, wcharIsSigned } = this.target;
    const isSigned = prefix === "" ? charIsSigned : prefix === "L" && wcharIsSigned;
    const unit = BigInt(units[units.length - 1]);
    return wrap(isSigned ? BigInt.asIntN(unitBytes * 8, unit) : unit, !isSigned);
  }
}
