/** Reads calls of builtins, some of which take a type or leave an operand unevaluated. */
import type { BuiltinFunction } from "../builtins.ts";
import { checkAddressOf, checkMember, checkSubscript } from "../check/access.ts";
import { checkBuiltinCall } from "../check/builtins/builtin-call.ts";
import { checkVaArg } from "../check/builtins/general.ts";
import { checkIsConstant, classifyType, objectSize } from "../check/builtins/queries.ts";
import { checkConvertVector } from "../check/builtins/vectors.ts";
import { isInvalid, rvalue } from "../check/conversions.ts";
import { requireInteger } from "../check/evaluate.ts";
import { convert } from "../check/fold.ts";
import { wrap } from "../check/integers.ts";
import { libraryGlobal, libraryType } from "../check/library.ts";
import { TokenKind } from "../lex/token-kind.ts";
import { commaExpr, globalExpr, integerExpr, unaryExpr } from "../tree/build.ts";
import { type Expr, ExprKind } from "../tree/expressions.ts";
import { compatibleUnqualified } from "../types/compatible.ts";
import { TypeKind } from "../types/type.ts";
import { parseTypeName } from "./declarators.ts";
import {
  parseArguments,
  parseAssignment,
  parseExpression,
  parseUnevaluated,
} from "./expressions.ts";
import type { Parser } from "./parser.ts";

// offsetof-operands = type-name "," name ("." name | "[" expression "]")*
function parseOffsetof(parser: Parser, position: number): Expr {
  const { checker } = parser;
  const { types } = checker;
  const type = parseTypeName(parser);
  parser.expect(TokenKind.Comma);
  const origin = integerExpr(types.pointerTo(type), position, 0);
  let part = unaryExpr(ExprKind.Dereference, type, position, origin);
  const { nesting } = parser;
  do {
    const place = parser.position();
    part = checkMember(checker, part, parser.names.text(parser.expectIdentifier()), place);
    for (parser.enter(); parser.at(TokenKind.LeftBracket); parser.enter()) {
      const opening = parser.advance();
      if (part.type.kind === TypeKind.Pointer)
        part = checker.error(opening, "offsetof requires an array");
      part = checkSubscript(checker, part, parseExpression(parser), opening);
      parser.close(TokenKind.RightBracket, opening);
    }
  } while (parser.accept(TokenKind.Dot));
  parser.nesting = nesting;
  const address = checkAddressOf(checker, part, position);
  return isInvalid(address) ? address : convert(address, types.size);
}

function parseChoice(parser: Parser): Expr {
  const condition = requireInteger(parser.checker, parseAssignment(parser));
  const [first, second] = [condition !== 0, condition === 0].map((isChosen) => {
    parser.expect(TokenKind.Comma);
    return isChosen ? parseAssignment(parser) : parseUnevaluated(parser, parseAssignment);
  });
  return condition === 0 ? second : first;
}

function parseIgnoredValue(parser: Parser): Expr {
  return rvalue(parser.checker, parseUnevaluated(parser, parseAssignment));
}

function parseObjectSize(parser: Parser, position: number): Expr {
  const { checker } = parser;
  const pointer = parseIgnoredValue(parser);
  parser.expect(TokenKind.Comma);
  const mode = requireInteger(checker, parseAssignment(parser)) ?? 0;
  if (mode < 0 || mode > 3)
    return checker.error(position, "the kind of object size must be from 0 to 3");
  if (checker.body !== null) checker.fortified.set(checker.body.global, Number(mode));
  // Odd modes stop at the end of a member; the last two ask for a lower bound.
  const size = objectSize(pointer, mode === 1 || mode === 3) ?? (mode < 2 ? -1 : 0);
  return integerExpr(checker.types.size, position, wrap(size, checker.types.size));
}

function parseSpecialOperands(parser: Parser, stem: string, position: number): Expr {
  const { checker } = parser;
  const { int } = checker.types;
  switch (stem) {
    case "offsetof":
      return parseOffsetof(parser, position);
    case "choose_expr":
      return parseChoice(parser);
    case "constant_p":
      return checkIsConstant(checker, parseIgnoredValue(parser), position);
    case "classify_type":
      return integerExpr(int, position, classifyType(parseIgnoredValue(parser)));
    case "types_compatible_p": {
      const first = parseTypeName(parser);
      parser.expect(TokenKind.Comma);
      return integerExpr(
        int,
        position,
        compatibleUnqualified(first, parseTypeName(parser)) ? 1 : 0,
      );
    }
    case "va_arg":
    case "convertvector": {
      const value = parseAssignment(parser);
      parser.expect(TokenKind.Comma);
      const check = stem === "va_arg" ? checkVaArg : checkConvertVector;
      return check(checker, value, parseTypeName(parser), position);
    }
    default:
      return parseObjectSize(parser, position);
  }
}

export function parseBuiltin(parser: Parser, builtin: BuiltinFunction): Expr {
  const { checker } = parser;
  const { stem } = builtin;
  const name = parser.text();
  const position = parser.advance();
  if (!parser.at(TokenKind.LeftParen)) {
    const type = libraryType(checker, stem + builtin.suffix);
    if (type === null) return checker.error(position, `builtin '${name}' must be called directly`);
    return globalExpr(
      libraryGlobal(checker, stem + builtin.suffix, type, position),
      position,
      type,
    );
  }
  if (builtin.family !== "syntax") {
    return checkBuiltinCall(checker, builtin, parseArguments(parser), position);
  }
  const effectCount = checker.sizeEffects.length;
  const opening = parser.advance();
  parser.enter();
  const result = parseSpecialOperands(parser, stem, position);
  parser.leave();
  parser.close(TokenKind.RightParen, opening);
  const effects = checker.takeSizeEffects(effectCount);
  return stem === "va_arg" ? commaExpr(position, effects, result) : result;
}
