/** Reads initialisers, handing each value to the part of the object that it is for. */

import { convertAsIfAssigned, Purpose } from "../check/assignment.ts";
import type { Checker } from "../check/checker.ts";
import { requireInteger } from "../check/evaluate.ts";
import { convert } from "../check/fold.ts";
import { scalarInitializer } from "../check/functions.ts";
import { InitializerBuilder } from "../check/initializer-builder.ts";
import {
  InitializerCursor,
  isAggregate,
  storeValue,
  takesString,
} from "../check/initializer-cursor.ts";
import { TokenKind } from "../lex/token-kind.ts";
import { integerExpr } from "../tree/build.ts";
import { Attribute, type Global, type Initializer, type Local } from "../tree/declarations.ts";
import type { Expr } from "../tree/expressions.ts";
import { quoteType } from "../types/spell.ts";
import {
  type BitField,
  isComplete,
  isScalar,
  type Type,
  TypeKind,
  UNKNOWN,
} from "../types/type.ts";
import { parseAssignment, parseConditional } from "./expressions.ts";
import type { Parser } from "./parser.ts";

/** The part of `[first ... last]` that is left to fill once its last element has been read. */
interface Range {
  readonly mark: number;
  readonly count: number;
  readonly stride: number;
}

/** The most elements that one initialiser's range may fill. */
const LONGEST_RANGE = 2 ** 26;

function startsDesignation(parser: Parser): boolean {
  const kind = parser.kind();
  if (kind === TokenKind.Identifier) return parser.peek(1) === TokenKind.Colon;
  return kind === TokenKind.Dot || kind === TokenKind.LeftBracket;
}

// index-designator = "[" constant-expression ["..." constant-expression] "]"
function parseIndex(
  parser: Parser,
  builder: InitializerBuilder,
  cursor: InitializerCursor | null,
  ranges: Range[],
): boolean {
  const { checker } = parser;
  const position = parser.advance();
  const first = requireInteger(checker, parseConditional(parser));
  const last = parser.accept(TokenKind.Ellipsis)
    ? requireInteger(checker, parseConditional(parser))
    : first;
  parser.close(TokenKind.RightBracket, position);
  if (cursor === null || first === null || last === null) return false;
  if (!cursor.selectElement(first, position) || !cursor.selectElement(last, position)) return false;
  const count = Number(last) - Number(first);
  if (count === 0) return true;
  if (
    count < 0 ||
    ranges.reduce((total, range) => total * (range.count + 1), count) > LONGEST_RANGE
  ) {
    const problem = count < 0 ? "is empty" : `covers more than ${LONGEST_RANGE} elements`;
    checker.error(position, `array designator range ${problem}`);
    return false;
  }
  ranges.push({ mark: builder.startRecording(), count, stride: cursor.type.size });
  return true;
}

// designation = (index-designator | "." name)+ "=" | index-designator | name ":"
/** Moves the cursor; returns false if the designation leads nowhere. */
function parseDesignation(
  parser: Parser,
  builder: InitializerBuilder,
  cursor: InitializerCursor,
  ranges: Range[],
): boolean {
  cursor.restart();
  if (parser.at(TokenKind.Identifier)) {
    const isFound = cursor.selectMember(parser.text(), parser.advance());
    parser.advance();
    return isFound;
  }
  const isLoneIndex = parser.at(TokenKind.LeftBracket);
  let isFound = true;
  let count = 0;
  for (; parser.at(TokenKind.Dot) || parser.at(TokenKind.LeftBracket); count++) {
    if (count > 0 && isFound) cursor.enter();
    if (parser.accept(TokenKind.Dot)) {
      const position = parser.position();
      const name = parser.names.text(parser.expectIdentifier());
      isFound &&= cursor.selectMember(name, position);
    } else {
      isFound = parseIndex(parser, builder, isFound ? cursor : null, ranges);
    }
  }
  if (isLoneIndex && count === 1) parser.accept(TokenKind.Assign);
  else parser.expect(TokenKind.Assign);
  return isFound;
}

/** Reads an initialiser that has no object. */
function skipInitializer(parser: Parser): void {
  const { checker } = parser;
  const { error } = checker.types;
  parseInto(parser, new InitializerBuilder(checker, error, 0, false), error, 0, null);
}

function warnOfExcess(checker: Checker, type: Type, position: number): void {
  if (type.kind === TypeKind.Error) return;
  const message = `excess elements in initializer of ${quoteType(type)}`;
  checker.diagnostics.warning("excess-initializers", position, message);
}

// initializer-list = [designation] initializer ("," [designation] initializer)* [","]
function parseList(parser: Parser, builder: InitializerBuilder, type: Type, offset: number): void {
  const { checker } = parser;
  const cursor = new InitializerCursor(checker, builder, type, offset);
  const ranges: Range[] = [];
  let hasExcess = false;
  for (let isFirst = true; !parser.at(TokenKind.RightBrace); isFirst = false) {
    const position = parser.position();
    if (parser.at(TokenKind.Bytes)) {
      if (!cursor.storeBytes(parser.names.bytes(parser.spelling()), parser.advance()))
        cursor.exhaust();
      parser.expect(TokenKind.Comma);
      continue;
    }
    const isDesignated = startsDesignation(parser);
    let isStored = isDesignated
      ? parseDesignation(parser, builder, cursor, ranges)
      : cursor.focus(position);
    if (!isStored) {
      skipInitializer(parser);
    } else if (parser.at(TokenKind.LeftBrace)) {
      parseInto(parser, builder, cursor.type, cursor.offset, cursor.bitField);
    } else {
      const value = parseAssignment(parser);
      if (isFirst && !isDesignated && takesString(type, value)) {
        storeValue(checker, builder, type, offset, null, value);
        cursor.exhaust();
      } else {
        isStored = cursor.store(value);
      }
    }
    if (!isStored && !isDesignated && !hasExcess) warnOfExcess(checker, type, position);
    hasExcess ||= !isStored;
    for (let range = ranges.pop(); range !== undefined; range = ranges.pop()) {
      builder.repeat(range.mark, range.count, range.stride);
    }
    cursor.advance();
    if (!parser.accept(TokenKind.Comma)) break;
  }
}

// initializer = assignment-expression | "{" [initializer-list] "}"
function parseInto(
  parser: Parser,
  builder: InitializerBuilder,
  type: Type,
  offset: number,
  bitField: BitField | null,
): void {
  const { checker } = parser;
  if (!parser.at(TokenKind.LeftBrace)) {
    storeValue(checker, builder, type, offset, bitField, parseAssignment(parser));
    return;
  }
  parser.enter();
  const opening = parser.advance();
  if (isAggregate(type) || type.kind === TypeKind.Error) {
    builder.clear(offset, type.size);
    parseList(parser, builder, type, offset);
  } else if (parser.at(TokenKind.RightBrace)) {
    builder.store(offset, bitField, convert(integerExpr(checker.types.int, opening, 0), type));
  } else {
    parseInto(parser, builder, type, offset, bitField);
    while (parser.accept(TokenKind.Comma) && !parser.at(TokenKind.RightBrace)) {
      warnOfExcess(checker, type, parser.position());
      skipInitializer(parser);
    }
  }
  parser.close(TokenKind.RightBrace, opening);
  parser.leave();
}

/** Reads the initialiser of an object, or uses the one `given`, and completes the object's type. */
function parseObject(
  parser: Parser,
  object: Local | Global,
  given: Expr | null,
  isStatic: boolean,
): InitializerBuilder {
  const { checker } = parser;
  const { position } = object;
  const isEmpty = parser.at(TokenKind.LeftBrace) && parser.peek(1) === TokenKind.RightBrace;
  if (object.type.sizeVariable !== null && !isEmpty) {
    object.type = checker.typeError(
      position,
      "a variable-length array can only be initialized by {}",
    );
  } else if (!isComplete(object.type) && object.type.kind !== TypeKind.Array) {
    const message = `cannot initialize an object of incomplete type ${quoteType(object.type)}`;
    object.type = checker.typeError(position, message);
  }
  const { type } = object;
  const builder = new InitializerBuilder(checker, type, position, isStatic);
  builder.isConstexpr = (object.attributes & Attribute.Constexpr) !== 0;
  if (given === null) parseInto(parser, builder, type, 0, null);
  else storeValue(checker, builder, type, 0, null, given);
  if (type.kind === TypeKind.Array && type.length === UNKNOWN && type.sizeVariable === null) {
    object.type = checker.types.arrayOf(type.base, builder.openLength);
    object.type.align = type.align;
  }
  return builder;
}

export function parseAutomaticInitializer(
  parser: Parser,
  local: Local,
  given: Expr | null,
): Initializer {
  if (isScalar(local.type) && !parser.at(TokenKind.LeftBrace)) {
    const value = given ?? parseAssignment(parser);
    return scalarInitializer(
      convertAsIfAssigned(parser.checker, value, local.type, Purpose.Initializing),
    );
  }
  return parseObject(parser, local, given, false).finishAutomatic(local.type.size);
}

export function parseStaticInitializer(parser: Parser, global: Global, given: Expr | null): void {
  const { checker } = parser;
  const { uses, isInStaticInitializer } = checker;
  // What the object needs is what its relocations name, and not what its function does.
  checker.uses = [];
  checker.isInStaticInitializer = true;
  global.data = parseObject(parser, global, given, true).finishStatic(global.type.size);
  checker.uses = uses;
  checker.isInStaticInitializer = isInStaticInitializer;
}
