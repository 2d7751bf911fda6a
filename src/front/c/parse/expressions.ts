/**
 * Reads expressions, down to the postfix operators. Binary operators are read by precedence
 * climbing, and chains of them, of `?:` and of commas in loops, so their length has no limit.
 */
import { NO_ATTRIBUTES } from "../attributes.ts";
import {
  checkAddressOf,
  checkAlignOf,
  checkArrow,
  checkComplexPart,
  checkDereference,
  checkMember,
  checkSizeOf,
  checkSubscript,
  evaluatedForSize,
  isBitField,
} from "../check/access.ts";
import { checkAssignment, checkCompoundAssignment, checkIncrement } from "../check/assignment.ts";
import { checkCall } from "../check/calls.ts";
import { checkCast, rvalue } from "../check/conversions.ts";
import { truthOf } from "../check/fold.ts";
import {
  type BinaryOperator,
  checkBinary,
  checkComma,
  checkConditional,
  checkUnary,
} from "../check/operators.ts";
import { TokenKind } from "../lex/token-kind.ts";
import { commaExpr, integerExpr } from "../tree/build.ts";
import { type ArithmeticKind, type Expr, ExprKind } from "../tree/expressions.ts";
import type { Type } from "../types/type.ts";
import {
  warnOfComparedString,
  warnOfMixedSigns,
  warnOfNegatedOperand,
  warnOfPrecedence,
} from "../warn/operators.ts";
import { warnOfArrayParameter, warnOfPointerSize } from "../warn/sizes.ts";
import { checkNoStorage, parseAbstractType } from "./declarators.ts";
import type { Parser } from "./parser.ts";
import { parseCompoundLiteral, parseLabelAddress, parsePrimary } from "./primary.ts";
import { parseSpecifiers, startsSpecifiers } from "./specifiers.ts";

/** From the loosest binding to the tightest. */
const BINARY_LEVELS: readonly (readonly (readonly [TokenKind, BinaryOperator])[])[] = [
  [[TokenKind.PipePipe, ExprKind.LogicalOr]],
  [[TokenKind.AmpersandAmpersand, ExprKind.LogicalAnd]],
  [[TokenKind.Pipe, ExprKind.Or]],
  [[TokenKind.Caret, ExprKind.Xor]],
  [[TokenKind.Ampersand, ExprKind.And]],
  [
    [TokenKind.EqualEqual, ExprKind.Equal],
    [TokenKind.BangEqual, ExprKind.NotEqual],
  ],
  [
    [TokenKind.Less, ExprKind.Less],
    [TokenKind.Greater, ExprKind.Greater],
    [TokenKind.LessEqual, ExprKind.LessEqual],
    [TokenKind.GreaterEqual, ExprKind.GreaterEqual],
  ],
  [
    [TokenKind.ShiftLeft, ExprKind.ShiftLeft],
    [TokenKind.ShiftRight, ExprKind.ShiftRight],
  ],
  [
    [TokenKind.Plus, ExprKind.Add],
    [TokenKind.Minus, ExprKind.Subtract],
  ],
  [
    [TokenKind.Star, ExprKind.Multiply],
    [TokenKind.Slash, ExprKind.Divide],
    [TokenKind.Percent, ExprKind.Remainder],
  ],
];

/** By token kind; the precedence is 0 for a token that is no binary operator. */
const PRECEDENCES = new Uint8Array(256);
const OPERATORS: Record<number, BinaryOperator> = {};
BINARY_LEVELS.forEach((level, index) => {
  for (const [token, operator] of level) {
    PRECEDENCES[token] = index + 1;
    OPERATORS[token] = operator;
  }
});

/** For the tokens from `*=` to `|=`. */
const COMPOUND_OPERATORS: readonly ArithmeticKind[] = [
  ExprKind.Multiply,
  ExprKind.Divide,
  ExprKind.Remainder,
  ExprKind.Add,
  ExprKind.Subtract,
  ExprKind.ShiftLeft,
  ExprKind.ShiftRight,
  ExprKind.And,
  ExprKind.Xor,
  ExprKind.Or,
];

/** Reads an operand that never runs, unless its type turns out to be one that `runsIf` accepts. */
export function parseUnevaluated(
  parser: Parser,
  parseOperand: (parser: Parser) => Expr,
  runsIf?: (type: Type) => boolean,
): Expr {
  const { checker } = parser;
  const useCount = checker.uses.length;
  checker.unevaluatedDepth++;
  const operand = parseOperand(parser);
  checker.unevaluatedDepth--;
  if (runsIf === undefined || !runsIf(operand.type)) checker.uses.length = useCount;
  return operand;
}

// arguments = "(" [assignment-expression ("," assignment-expression)*] ")"
export function parseArguments(parser: Parser): Expr[] {
  const opening = parser.expect(TokenKind.LeftParen);
  const operands: Expr[] = [];
  parser.enter();
  if (!parser.at(TokenKind.RightParen)) {
    do {
      if (parser.at(TokenKind.Bytes))
        for (const operand of parseBytes(parser)) operands.push(operand);
      else operands.push(parseAssignment(parser));
    } while (parser.accept(TokenKind.Comma));
  }
  parser.leave();
  parser.close(TokenKind.RightParen, opening);
  return operands;
}

function parseBytes(parser: Parser): Expr[] {
  const bytes = parser.names.bytes(parser.spelling());
  const position = parser.advance();
  return Array.from(bytes, (byte) => integerExpr(parser.checker.types.int, position, byte));
}

/** Whether the arguments just read ended in `, sizeof(name))`. */
function followsSizeOfName(parser: Parser): boolean {
  return (
    parser.peek(-3) === TokenKind.Identifier &&
    parser.peek(-4) === TokenKind.LeftParen &&
    parser.peek(-5) === TokenKind.Sizeof &&
    parser.peek(-6) === TokenKind.Comma
  );
}

// postfix-expression = primary ("[" expression "]" | arguments | ("." | "->") name | "++" | "--")*
function parsePostfix(parser: Parser, primary: Expr): Expr {
  const { checker, nesting } = parser;
  for (let expr = primary; ; parser.enter()) {
    const kind = parser.kind();
    switch (kind) {
      case TokenKind.Arrow:
      case TokenKind.Dot: {
        parser.advance();
        const position = parser.position();
        const name = parser.names.text(parser.expectIdentifier());
        expr = (kind === TokenKind.Arrow ? checkArrow : checkMember)(checker, expr, name, position);
        break;
      }
      case TokenKind.LeftParen:
        expr = checkCall(checker, expr, parseArguments(parser), expr.position);
        if (parser.warnsOfOperators && followsSizeOfName(parser))
          warnOfPointerSize(checker, expr, parser.names.text(parser.spelling(-3)));
        break;
      case TokenKind.LeftBracket: {
        const position = parser.advance();
        parser.enter();
        expr = checkSubscript(checker, expr, parseExpression(parser), position);
        parser.leave();
        parser.close(TokenKind.RightBracket, position);
        break;
      }
      case TokenKind.PlusPlus:
      case TokenKind.MinusMinus: {
        const operator = kind === TokenKind.PlusPlus ? ExprKind.Add : ExprKind.Subtract;
        expr = checkIncrement(checker, operator, expr, parser.advance(), true);
        break;
      }
      default:
        parser.nesting = nesting;
        return expr;
    }
  }
}

interface ParenthesizedType {
  readonly type: Type;
  readonly position: number;
  /** What must be evaluated to know its size. */
  readonly effects: Expr[];
  /** The compound literal that the type turned out to begin, with any postfix operators. */
  readonly literal: Expr | null;
}

function startsParenthesizedType(parser: Parser): boolean {
  return parser.at(TokenKind.LeftParen) && startsSpecifiers(parser, 1);
}

// parenthesized-type = "(" type-name ")"
function parseParenthesizedType(parser: Parser): ParenthesizedType {
  const { checker } = parser;
  const effectCount = checker.sizeEffects.length;
  const position = parser.advance();
  const specifiers = parseSpecifiers(parser, NO_ATTRIBUTES);
  const type = parseAbstractType(parser, specifiers);
  parser.close(TokenKind.RightParen, position);
  const effects = checker.takeSizeEffects(effectCount);
  let literal: Expr | null = null;
  if (parser.at(TokenKind.LeftBrace)) {
    literal = parsePostfix(
      parser,
      parseCompoundLiteral(parser, type, specifiers, effects, position),
    );
  } else {
    checkNoStorage(checker, specifiers);
  }
  return { type, position, effects, literal };
}

function isVariablySized(type: Type): boolean {
  return type.sizeVariable !== null;
}

// measure = ("sizeof" | "_Alignof") (unary-expression | parenthesized-type)
function parseMeasure(parser: Parser): Expr {
  const { checker } = parser;
  const isSize = parser.at(TokenKind.Sizeof);
  const keyword = parser.text();
  const position = parser.advance();
  const measure = (type: Type, effects: Expr[], operand: Expr | null): Expr => {
    if (operand !== null && isBitField(operand)) {
      return checker.error(position, `invalid application of '${keyword}' to a bit-field`);
    }
    if (!isSize) return checkAlignOf(checker, type, operand, position);
    if (operand !== null) warnOfArrayParameter(checker, operand, position);
    const size = checkSizeOf(checker, type, position);
    if (!isVariablySized(type)) return size;
    return commaExpr(
      position,
      operand === null ? effects : [evaluatedForSize(checker, operand)],
      size,
    );
  };
  const useCount = checker.uses.length;
  checker.unevaluatedDepth++;
  const written = startsParenthesizedType(parser) ? parseParenthesizedType(parser) : null;
  const operand = written === null ? parseCast(parser) : written.literal;
  checker.unevaluatedDepth--;
  const result = measure(
    operand?.type ?? written?.type ?? checker.types.error,
    written?.effects ?? [],
    operand,
  );
  if (result.kind === ExprKind.Integer) checker.uses.length = useCount;
  return result;
}

// unary-expression = ("++" | "--" | "&" | "*" | "+" | "-" | "~" | "!" | "__real__" | "__imag__"
//                    | "__extension__") cast-expression | "&&" name | measure
/** Returns null if there is no prefix operator. */
function parsePrefixed(parser: Parser): Expr | null {
  const { checker } = parser;
  const kind = parser.kind();
  const position = parser.position();
  switch (kind) {
    case TokenKind.Ampersand:
      return checkAddressOf(checker, parseOperand(parser), position);
    case TokenKind.Star:
      return checkDereference(checker, parseOperand(parser), position);
    case TokenKind.Bang:
      return checkUnary(checker, ExprKind.Not, parseOperand(parser), position);
    case TokenKind.Minus:
      return checkUnary(checker, ExprKind.Negate, parseOperand(parser), position);
    case TokenKind.Tilde:
      return checkUnary(checker, ExprKind.Complement, parseOperand(parser), position);
    case TokenKind.Plus:
      return checkUnary(checker, ExprKind.Convert, parseOperand(parser), position);
    case TokenKind.PlusPlus:
      return checkIncrement(checker, ExprKind.Add, parseOperand(parser), position, false);
    case TokenKind.MinusMinus:
      return checkIncrement(checker, ExprKind.Subtract, parseOperand(parser), position, false);
    case TokenKind.Real:
    case TokenKind.Imag:
      return checkComplexPart(checker, parseOperand(parser), kind === TokenKind.Imag, position);
    case TokenKind.Extension:
      return parseOperand(parser);
    case TokenKind.AmpersandAmpersand:
      return parseLabelAddress(parser);
    case TokenKind.Sizeof:
    case TokenKind.Alignof:
      return parseMeasure(parser);
    default:
      return null;
  }
}

/** Reads the operand after a prefix operator. */
function parseOperand(parser: Parser): Expr {
  parser.advance();
  return parseCast(parser);
}

// cast-expression = parenthesized-type cast-expression | unary-expression | postfix-expression
function parseCast(parser: Parser): Expr {
  const kind = parser.kind();
  if (kind <= TokenKind.Bytes) return parsePostfix(parser, parsePrimary(parser));
  parser.enter();
  let expr: Expr;
  if (startsParenthesizedType(parser)) {
    const { type, position, effects, literal } = parseParenthesizedType(parser);
    expr =
      literal ??
      commaExpr(position, effects, checkCast(parser.checker, type, parseCast(parser), position));
  } else {
    expr = parsePrefixed(parser) ?? parsePostfix(parser, parsePrimary(parser));
  }
  parser.leave();
  return expr;
}

// binary-expression = cast-expression (binary-operator cast-expression)*
function parseBinary(parser: Parser, least: number): Expr {
  const { checker } = parser;
  const startsWithNot = parser.at(TokenKind.Bang);
  let left = parseCast(parser);
  let leftOperator: BinaryOperator | null = null;
  for (;;) {
    const kind = parser.kind();
    const precedence = PRECEDENCES[kind];
    if (precedence < least) {
      parser.lastOperator = leftOperator;
      return left;
    }
    const operator = OPERATORS[kind];
    const followsString = parser.peek(-1) === TokenKind.String;
    const position = parser.advance();
    const isLogical = operator === ExprKind.LogicalAnd || operator === ExprKind.LogicalOr;
    const isSkipped = isLogical && truthOf(left) === (operator === ExprKind.LogicalOr);
    const right = isSkipped
      ? parseSkippedBinary(parser, precedence + 1)
      : parseBinary(parser, precedence + 1);
    if (parser.warnsOfOperators) {
      warnOfPrecedence(checker, operator, leftOperator, left);
      warnOfPrecedence(checker, operator, parser.lastOperator, right);
      warnOfMixedSigns(checker, operator, left, right, position);
      if (startsWithNot) warnOfNegatedOperand(checker, operator, left, right, position);
      if (followsString) warnOfComparedString(checker, operator, left, right);
      else if (parser.peek(-1) === TokenKind.String)
        warnOfComparedString(checker, operator, right, left);
    }
    left = checkBinary(checker, operator, left, right, position);
    leftOperator = operator;
  }
}

function parseSkippedBinary(parser: Parser, least: number): Expr {
  return parseUnevaluated(parser, () => parseBinary(parser, least));
}

/** The rest of a chain `a ? b : c ? d : e`, from its first `?`. */
function parseArms(parser: Parser, first: Expr): Expr {
  const { checker } = parser;
  const arms: { condition: Expr; consequent: Expr | null; position: number }[] = [];
  let last = first;
  let isDecided = false;
  parser.enter();
  while (parser.at(TokenKind.Question)) {
    const position = parser.advance();
    const truth = truthOf(last);
    let consequent: Expr | null = null;
    if (!parser.at(TokenKind.Colon)) {
      const isSkipped = isDecided || truth === false;
      consequent = isSkipped ? parseUnevaluated(parser, parseExpression) : parseExpression(parser);
    }
    parser.expect(TokenKind.Colon);
    arms.push({ condition: last, consequent, position });
    isDecided ||= truth === true;
    last = isDecided ? parseSkippedBinary(parser, 1) : parseBinary(parser, 1);
  }
  parser.leave();
  for (let arm = arms.pop(); arm !== undefined; arm = arms.pop()) {
    last = checkConditional(checker, arm.condition, arm.consequent, last, arm.position);
  }
  return last;
}

// conditional-expression = binary-expression ["?" [expression] ":" conditional-expression]
export function parseConditional(parser: Parser): Expr {
  const first = parseBinary(parser, 1);
  return parser.at(TokenKind.Question) ? parseArms(parser, first) : first;
}

// assignment-expression = conditional-expression [assignment-operator assignment-expression]
export function parseAssignment(parser: Parser): Expr {
  const left = parseConditional(parser);
  const kind = parser.kind();
  if (kind < TokenKind.Assign || kind > TokenKind.PipeAssign) return left;
  const position = parser.advance();
  parser.enter();
  const right = parseAssignment(parser);
  parser.leave();
  if (kind === TokenKind.Assign) return checkAssignment(parser.checker, left, right, position);
  const operator = COMPOUND_OPERATORS[kind - TokenKind.StarAssign];
  return checkCompoundAssignment(parser.checker, operator, left, right, position);
}

// expression = assignment-expression ("," assignment-expression)*
export function parseExpression(parser: Parser): Expr {
  const first = parseAssignment(parser);
  if (!parser.at(TokenKind.Comma)) return first;
  const { checker } = parser;
  const position = parser.position();
  const operands = [rvalue(checker, first)];
  while (parser.accept(TokenKind.Comma)) operands.push(rvalue(checker, parseAssignment(parser)));
  return checkComma(operands, position);
}
