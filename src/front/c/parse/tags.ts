/** Reads struct, union and enum specifiers. */
import { type Attributes, NO_ATTRIBUTES } from "../attributes.ts";
import { Storage } from "../check/declarations.ts";
import { requireInteger } from "../check/evaluate.ts";
import { calculate } from "../check/integers.ts";
import {
  checkField,
  completeEnumeration,
  completeRecord,
  declareEnumerator,
  resolveTag,
  setUnderlyingType,
  type TaggedType,
  type TagUse,
} from "../check/tags.ts";
import { TokenKind } from "../lex/token-kind.ts";
import { Attribute } from "../tree/declarations.ts";
import { ExprKind, type Integer } from "../tree/expressions.ts";
import type { Field } from "../types/layout.ts";
import { quoteType } from "../types/spell.ts";
import { isInteger, isRecord, type Tag, type Type, TypeKind, UNKNOWN } from "../types/type.ts";
import { parseAttributes, startsAttributes } from "./attributes.ts";
import { parseStaticAssert } from "./declarations.ts";
import { declaredType, Naming, parseDeclarator } from "./declarators.ts";
import { parseConditional } from "./expressions.ts";
import type { Parser } from "./parser.ts";
import { parsePragma } from "./pragmas.ts";
import {
  checkOmittedType,
  parseSpecifiers,
  type Specifiers,
  startsDeclaration,
  startsSpecifiers,
} from "./specifiers.ts";

// member-declarator = declarator | [declarator] ":" constant-expression [attributes]
function parseMember(parser: Parser, specifiers: Specifiers): Field {
  const { checker } = parser;
  const naming = parser.at(TokenKind.Colon) ? Naming.Forbidden : Naming.Required;
  const declarator = parseDeclarator(parser, specifiers.attributes, naming);
  const width = parser.accept(TokenKind.Colon) ? parseConditional(parser) : null;
  declarator.attributes = parseAttributes(parser, declarator.attributes);
  const { name, position, attributes } = declarator;
  const type = declaredType(checker, specifiers.type, declarator);
  return checkField(checker, parser.names.text(name), position, type, width, attributes);
}

// member-declaration = specifiers [member-declarator ("," member-declarator)*] ";"
//                    | static-assert | pragma | ";"
function parseMemberDeclaration(parser: Parser, fields: Field[]): void {
  const { checker } = parser;
  while (parser.accept(TokenKind.Extension));
  if (parser.accept(TokenKind.Semicolon)) return;
  if (parser.at(TokenKind.Pragma) || parser.at(TokenKind.StaticAssert)) {
    (parser.at(TokenKind.Pragma) ? parsePragma : parseStaticAssert)(parser);
    return;
  }
  if (!startsDeclaration(parser) && !startsAttributes(parser))
    parser.fail("expected a member declaration");
  const specifiers = parseSpecifiers(parser, NO_ATTRIBUTES);
  const { type, position, origin, attributes } = specifiers;
  if (specifiers.storage !== Storage.None || specifiers.isThreadLocal || origin === "inferred") {
    checker.error(position, "a member cannot have a storage class");
  }
  if (origin === "omitted") checkOmittedType(checker, position);
  if (!parser.at(TokenKind.Semicolon) && !parser.at(TokenKind.RightBrace)) {
    do fields.push(parseMember(parser, specifiers));
    while (parser.accept(TokenKind.Comma));
  } else if (
    isRecord(type) &&
    ((origin === "tag" && type.tag?.name === "") || checker.options.msExtensions === true)
  ) {
    fields.push(checkField(checker, "", position, type, null, attributes));
  } else {
    checker.diagnostics.warning(
      "missing-declarations",
      position,
      "declaration does not declare anything",
    );
  }
  if (!parser.at(TokenKind.RightBrace)) parser.expectSemicolon("member declaration");
}

// enumerators = name [attributes] ["=" constant-expression] ("," enumerators | [","])
function parseEnumerators(parser: Parser, enumeration: TaggedType): void {
  const { checker } = parser;
  let next: Integer = 0;
  let type = checker.types.int;
  do {
    const position = parser.position();
    const name = parser.expectIdentifier();
    const { flags } = parseAttributes(parser, NO_ATTRIBUTES);
    if (parser.accept(TokenKind.Assign)) {
      const expr = parseConditional(parser);
      next = requireInteger(checker, expr) ?? next;
      if (isInteger(expr.type)) type = expr.type;
    }
    const constant = declareEnumerator(checker, enumeration, name, position, next, type);
    constant.mayBeUnused = (flags & Attribute.Unused) !== 0;
    next = calculate(ExprKind.Add, next, 1);
  } while (parser.accept(TokenKind.Comma) && !parser.at(TokenKind.RightBrace));
}

// enum-type-specifier = ":" specifiers
function parseUnderlyingType(parser: Parser): Type | null {
  if (!parser.at(TokenKind.Colon) || !startsSpecifiers(parser, 1)) return null;
  parser.advance();
  const { type, position } = parseSpecifiers(parser, NO_ATTRIBUTES);
  if (isInteger(type) && type.tag === null) return type.plain;
  if (type.kind === TypeKind.Error) return null;
  parser.checker.error(position, `invalid underlying type ${quoteType(type)} for an enumeration`);
  return null;
}

function parseDefinition(
  parser: Parser,
  tagged: TaggedType,
  leading: Attributes,
  outer: Tag | null,
): void {
  const { tag } = tagged;
  const opening = parser.advance();
  const fields: Field[] = [];
  tag.isBeingDefined = true;
  if (tag.keyword === "enum") parseEnumerators(parser, tagged);
  else tag.isDamaged = !parser.readItems(TokenKind.RightBrace, fields, parseMemberDeclaration);
  parser.close(TokenKind.RightBrace, opening);
  const attributes = parseAttributes(parser, leading);
  if (tag.keyword === "enum") completeEnumeration(parser.checker, tagged, attributes, outer);
  else completeRecord(parser.checker, tagged, fields, attributes, outer);
  tag.isBeingDefined = false;
}

// tag-specifier = ("struct" | "union") [attributes] [name] ["{" member-declaration* "}"]
//               | "enum" [attributes] [name] [enum-type-specifier] ["{" enumerators "}"]
/** If it `isAlone` before a `;`, it declares a new tag even where an outer one is visible. */
export function parseTagSpecifier(parser: Parser, isAlone: boolean): Type {
  const { checker } = parser;
  const keyword = parser.at(TokenKind.Struct)
    ? "struct"
    : parser.at(TokenKind.Union)
      ? "union"
      : "enum";
  let position = parser.advance();
  const attributes = parseAttributes(parser, NO_ATTRIBUTES);
  const name = parser.at(TokenKind.Identifier) ? parser.spelling() : 0;
  if (name !== 0) position = parser.advance();
  const underlying = keyword === "enum" ? parseUnderlyingType(parser) : null;

  let use: TagUse = isAlone && parser.at(TokenKind.Semicolon) ? "declaration" : "reference";
  if (parser.at(TokenKind.LeftBrace)) use = "definition";
  else if (name === 0) parser.fail(`expected a name or '{' after '${keyword}'`);
  const outer = checker.tags.find(name)?.tag ?? null;
  const tagged = resolveTag(checker, keyword, name, position, use);
  if (underlying !== null && tagged.type.size === UNKNOWN) {
    setUnderlyingType(tagged.tag, underlying);
  } else if (
    underlying !== null &&
    (tagged.type.rank !== underlying.rank || tagged.type.isSigned !== underlying.isSigned)
  ) {
    checker.error(position, "enumeration redeclared with a different underlying type");
  }
  if (use === "definition") parseDefinition(parser, tagged, attributes, outer);
  return tagged.type;
}
