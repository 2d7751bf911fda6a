/** Reads inline assembly. What a constraint allows depends on the CPU, so lowering checks that. */
import { allowsOnlyMemory } from "../../../ir/inline-assembly.ts";
import { isBitField } from "../check/access.ts";
import { checkModifiable } from "../check/assignment.ts";
import type { Checker } from "../check/checker.ts";
import { isInvalid, isLvalue, rvalue, wholeObject } from "../check/conversions.ts";
import { Evaluator, isNumber } from "../check/evaluate.ts";
import type { FunctionBody } from "../check/function-body.ts";
import { TokenKind } from "../lex/token-kind.ts";
import type { Label } from "../tree/declarations.ts";
import { type Expr, ExprKind } from "../tree/expressions.ts";
import { type AsmOperand, type Statement, StatementKind } from "../tree/statements.ts";
import { TypeKind } from "../types/type.ts";
import { parseExpression } from "./expressions.ts";
import { parseText } from "./literals.ts";
import type { Parser } from "./parser.ts";

const IMMEDIATE_ONLY = /^[%,inI-P]+$/;

function checkMemoryOperand(checker: Checker, written: Expr): Expr {
  const keepsBits =
    written.kind === ExprKind.Convert && written.type.size === written.operand.type.size;
  const expr =
    keepsBits &&
    written.type.kind !== TypeKind.Float &&
    written.operand.type.kind !== TypeKind.Float
      ? written.operand
      : written;
  if (isInvalid(expr)) return expr;
  if (!isLvalue(expr) || isBitField(expr)) {
    return checker.error(expr.position, "a memory operand of 'asm' must be addressable");
  }
  const whole = wholeObject(expr);
  if (whole.kind === ExprKind.Local) whole.local.isAddressTaken = true;
  return expr;
}

function checkOperand(checker: Checker, constraint: string, expr: Expr, isOutput: boolean): Expr {
  if (isOutput !== /[=+]/.test(constraint)) {
    const rule = isOutput ? "an output constraint must" : "an input constraint must not";
    return checker.error(
      expr.position,
      `invalid constraint '${constraint}': ${rule} have '=' or '+'`,
    );
  }
  const isBlock = expr.type.kind === TypeKind.Array || expr.type.kind === TypeKind.Void;
  const isMemory = allowsOnlyMemory(constraint);
  if (isOutput && !(isBlock && isMemory)) checkModifiable(checker, expr, expr.position);
  if (isMemory) return checkMemoryOperand(checker, expr);
  if (isOutput) return expr;
  const value = rvalue(checker, expr);
  if (value.type.kind === TypeKind.Void)
    return checker.error(expr.position, "operand has type 'void'");
  const constant = IMMEDIATE_ONLY.test(constraint) ? new Evaluator(checker).evaluate(value) : null;
  return isNumber(constant) ? constant : value;
}

// asm-operand = ["[" name "]"] string "(" expression ")"
function parseOperand(parser: Parser, isOutput: boolean): AsmOperand {
  let name = "";
  if (parser.accept(TokenKind.LeftBracket)) {
    name = parser.names.text(parser.expectIdentifier());
    parser.expect(TokenKind.RightBracket);
  }
  const written = parseText(parser);
  // Every memory operand is at a plain register, so the letters that ask for that add nothing.
  const { memoryLetters } = parser.checker.options.target;
  const constraint = written.replace(/\[\w+\]|@\w+|[A-Z]/g, (part) =>
    memoryLetters.includes(part) ? "m" : part,
  );
  const opening = parser.expect(TokenKind.LeftParen);
  const expr = checkOperand(parser.checker, constraint, parseExpression(parser), isOutput);
  parser.close(TokenKind.RightParen, opening);
  return { name, constraint, expr };
}

// asm-section = [":" [item ("," item)*]]
function parseSection<Item>(parser: Parser, parseItem: () => Item): Item[] {
  const items: Item[] = [];
  if (!parser.accept(TokenKind.Colon)) return items;
  if (parser.at(TokenKind.Colon) || parser.at(TokenKind.RightParen)) return items;
  do items.push(parseItem());
  while (parser.accept(TokenKind.Comma));
  return items;
}

// asm-statement = "asm" ("volatile" | "inline" | "goto")* "(" string asm-section{4} ")" ";"
export function parseAsmStatement(parser: Parser, body: FunctionBody): Statement {
  const position = parser.advance();
  let isVolatile = false;
  let isGoto = false;
  for (;;) {
    if (parser.accept(TokenKind.Volatile)) isVolatile = true;
    else if (parser.accept(TokenKind.Goto)) isGoto = true;
    else if (!parser.accept(TokenKind.Inline)) break;
  }
  const opening = parser.expect(TokenKind.LeftParen);
  const template = parseText(parser);
  const isBasic = !parser.at(TokenKind.Colon);
  const outputs = parseSection(parser, () => parseOperand(parser, true));
  const inputs = parseSection(parser, () => parseOperand(parser, false));
  const clobbers = parseSection(parser, () => parseText(parser));
  const parseLabel = (): Label => {
    const place = parser.position();
    return body.jumpTo(parser.expectIdentifier(), place);
  };
  const labels = isGoto ? parseSection(parser, parseLabel) : [];
  parser.close(TokenKind.RightParen, opening);
  parser.expectSemicolon("'asm'");
  isVolatile ||= isGoto || outputs.length === 0;
  const kind = StatementKind.Asm;
  return { kind, position, template, isBasic, isVolatile, outputs, inputs, clobbers, labels };
}

// asm-definition = "asm" "(" string ")" ";"
export function parseTopLevelAsm(parser: Parser): void {
  const position = parser.advance();
  const opening = parser.expect(TokenKind.LeftParen);
  parser.checker.asm.push({ position, text: parseText(parser) });
  parser.close(TokenKind.RightParen, opening);
  parser.expectSemicolon("'asm'");
}
