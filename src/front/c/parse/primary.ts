/** Reads primary expressions and compound literals. */
import { encodeText } from "../../../source/text.ts";
import { findBuiltin, looksLikeBuiltin } from "../builtins.ts";
import { checkAddressOf, checkIdentifier, reportUndeclared } from "../check/access.ts";
import { rvalue } from "../check/conversions.ts";
import { Storage } from "../check/declarations.ts";
import { declareImplicitly } from "../check/library.ts";
import { stringLiteral, useLiteral } from "../check/strings.ts";
import { TokenKind } from "../lex/token-kind.ts";
import { commaExpr, globalExpr, integerExpr, unaryExpr } from "../tree/build.ts";
import { Attribute, Global } from "../tree/declarations.ts";
import { type Expr, ExprKind } from "../tree/expressions.ts";
import { compatible } from "../types/compatible.ts";
import { quoteType } from "../types/spell.ts";
import { isComplete, isVariablyModified, Qualifier, type Type, TypeKind } from "../types/type.ts";
import { qualified } from "../types/variants.ts";
import { parseBuiltin } from "./builtins.ts";
import { parseTypeName } from "./declarators.ts";
import { parseAssignment, parseExpression, parseUnevaluated } from "./expressions.ts";
import { parseAutomaticInitializer, parseStaticInitializer } from "./initializers.ts";
import { parseCharacter, parseNumber, parseString } from "./literals.ts";
import type { Parser } from "./parser.ts";
import { parseUnknownTypeName, type Specifiers, startsSpecifiers } from "./specifiers.ts";
import { parseStatementExpression } from "./statements.ts";

const FUNCTION_NAMES = ["__func__", "__FUNCTION__", "__PRETTY_FUNCTION__"];

function functionName(parser: Parser, position: number): Expr {
  const { checker } = parser;
  const { body } = checker;
  const element = qualified(checker.types.char, Qualifier.Const);
  const literal =
    body?.nameLiteral ??
    stringLiteral(checker, encodeText(body?.global.name ?? ""), element, position);
  // It is an object of its own, which shares no storage with a string literal.
  literal.isString = false;
  if (body !== null) body.nameLiteral = literal;
  return useLiteral(checker, literal, position);
}

/** An identifier that nothing in scope declares. */
function parseUndeclared(parser: Parser): Expr {
  const { checker, builtins } = parser;
  const name = parser.spelling();
  const text = parser.text();
  if (!builtins.has(name)) builtins.set(name, findBuiltin(text));
  const builtin = builtins.get(name);
  if (builtin !== undefined) return parseBuiltin(parser, builtin);
  const isCast = parser.peek(-1) === TokenKind.LeftParen && parser.peek(1) === TokenKind.Star;
  if (isCast && parser.peek(2) === TokenKind.RightParen) {
    parseUnknownTypeName(parser);
    parser.abandon();
  }
  const position = parser.advance();
  if (FUNCTION_NAMES.includes(text)) return functionName(parser, position);
  if (looksLikeBuiltin(text))
    parser.fail(`builtin '${text}' is unknown or not supported`, position);
  if (!parser.at(TokenKind.LeftParen)) return reportUndeclared(checker, name, position);
  return checkIdentifier(checker, declareImplicitly(checker, name, position), position);
}

// generic-selection = "_Generic" "(" (assignment-expression | type-name) ("," association)+ ")"
// association       = (type-name | "default") ":" assignment-expression
function parseGenericSelection(parser: Parser): Expr {
  const { checker } = parser;
  const position = parser.advance();
  const opening = parser.expect(TokenKind.LeftParen);
  const controlling = startsSpecifiers(parser)
    ? parseTypeName(parser)
    : rvalue(checker, parseUnevaluated(parser, parseAssignment)).type.plain;
  const seen: Type[] = [];
  let chosen: Expr | null = null;
  let fallback: Expr | null = null;
  parser.expect(TokenKind.Comma);
  do {
    const start = parser.position();
    const type = parser.accept(TokenKind.Default) ? null : parseTypeName(parser);
    parser.expect(TokenKind.Colon);
    const isChosen: boolean = chosen === null && (type === null || compatible(type, controlling));
    const value: Expr = isChosen
      ? parseAssignment(parser)
      : parseUnevaluated(parser, parseAssignment);
    if (type === null) {
      if (fallback !== null) checker.error(start, "duplicate default generic association");
      fallback = value;
    } else if (type.kind !== TypeKind.Error) {
      if (!isComplete(type) || isVariablyModified(type)) {
        checker.error(
          start,
          `type ${quoteType(type)} in a generic association must have a fixed size`,
        );
      } else if (seen.some((other) => compatible(other, type))) {
        checker.error(
          start,
          `type ${quoteType(type)} is compatible with an earlier generic association`,
        );
      }
      seen.push(type);
      if (isChosen) chosen = value;
    }
  } while (parser.accept(TokenKind.Comma));
  parser.close(TokenKind.RightParen, opening);
  if (controlling.kind === TypeKind.Error) return checker.invalid(position);
  return (
    chosen ??
    fallback ??
    checker.error(position, `no generic association matches ${quoteType(controlling)}`)
  );
}

// label-address = "&&" name
export function parseLabelAddress(parser: Parser): Expr {
  const { body, types } = parser.checker;
  const position = parser.advance();
  if (body === null)
    return parser.fail("a label's address can be taken only inside a function", position);
  const place = parser.position();
  const label = body.findLabel(parser.expectIdentifier(), place);
  label.isReferenced = true;
  label.isAddressTaken = true;
  return { kind: ExprKind.LabelAddress, type: types.voidPointer, position, label };
}

// compound-literal = "(" [storage-class] type-name ")" "{" initializer-list "}"
/** Starts at the `{`. `effects` are those of its type. */
export function parseCompoundLiteral(
  parser: Parser,
  written: Type,
  specifiers: Specifiers,
  effects: Expr[],
  position: number,
): Expr {
  const { checker } = parser;
  const isConstexpr = (specifiers.attributes.flags & Attribute.Constexpr) !== 0;
  let type = isConstexpr ? qualified(written, Qualifier.Const) : written;
  if (type.sizeVariable !== null) {
    type = checker.typeError(position, "a compound literal cannot have a variable size");
  }
  const isLasting =
    (checker.body === null && !checker.isInPrototype) || checker.isInStaticInitializer;
  if (
    isConstexpr ||
    specifiers.storage === Storage.Static ||
    (isLasting && checker.unevaluatedDepth === 0)
  ) {
    const global = new Global("", position, type);
    global.isThreadLocal = specifiers.isThreadLocal;
    if (isConstexpr) global.attributes |= Attribute.Constexpr;
    parseStaticInitializer(parser, global, null);
    checker.use(global);
    return globalExpr(global, position);
  }
  const local = checker.addLocal("", position, type);
  const initializer = parseAutomaticInitializer(parser, local, null);
  const literal: Expr = {
    kind: ExprKind.CompoundLiteral,
    type: local.type,
    position,
    local,
    initializer,
  };
  if (effects.length === 0 || local.type.kind === TypeKind.Error) return literal;
  // It has to stay an lvalue.
  const address = checkAddressOf(checker, literal, position);
  return unaryExpr(
    ExprKind.Dereference,
    local.type,
    position,
    commaExpr(position, effects, address),
  );
}

// primary-expression = name | constant | string+ | "(" expression ")" | statement-expression
//                    | generic-selection
export function parsePrimary(parser: Parser): Expr {
  const { checker } = parser;
  switch (parser.kind()) {
    case TokenKind.Identifier: {
      const declaration = checker.ordinary.find(parser.spelling());
      if (declaration === null) return parseUndeclared(parser);
      return checkIdentifier(checker, declaration, parser.advance());
    }
    case TokenKind.Number:
      return parseNumber(parser);
    case TokenKind.LeftParen: {
      const opening = parser.advance();
      const expr = parser.at(TokenKind.LeftBrace)
        ? parseStatementExpression(parser)
        : parseExpression(parser);
      parser.close(TokenKind.RightParen, opening);
      return expr;
    }
    case TokenKind.String:
      return parseString(parser);
    case TokenKind.Character:
      return parseCharacter(parser);
    case TokenKind.Generic:
      return parseGenericSelection(parser);
    case TokenKind.True:
      return integerExpr(checker.types.bool, parser.advance(), 1);
    // Outside a list, a comma operator throws embedded bytes away.
    case TokenKind.Bytes:
    case TokenKind.False:
      return integerExpr(checker.types.bool, parser.advance(), 0);
    case TokenKind.Nullptr:
      return integerExpr(checker.types.nullptr, parser.advance(), 0);
    default:
      return parser.fail("expected expression");
  }
}
