/** Reads numbers, character constants and string literals. */
import { floatClass, floatFromText } from "../../../ir/softfloat.ts";
import { decodeText } from "../../../source/text.ts";
import type { Checker } from "../check/checker.ts";
import { convert } from "../check/fold.ts";
import { fits, fromBigInt, wrap } from "../check/integers.ts";
import { stringLiteral, useLiteral } from "../check/strings.ts";
import { Byte, hexValue } from "../lex/bytes.ts";
import { decodeLiteral, type LiteralPrefix, literalPrefix } from "../lex/literals.ts";
import { TokenKind } from "../lex/token-kind.ts";
import { binaryExpr, floatExpr, integerExpr } from "../tree/build.ts";
import { type Expr, ExprKind, type Integer } from "../tree/expressions.ts";
import { quoteType } from "../types/spell.ts";
import { type TypeTable, WIDEST_BIT_INT } from "../types/table.ts";
import type { Type } from "../types/type.ts";
import type { Parser } from "./parser.ts";

const INTEGER = /^(0x[\da-f]+|0b[01]+|\d+)(.*)$/i;
const INTEGER_SUFFIX = /^([uU]?)(l|L|ll|LL|wb|WB|)([uU]?)$/;
const FLOAT = /^(0x[\da-f.]*p[+-]?\d+|[\d.]+(?:e[+-]?\d+)?)(.*)$/i;
const LARGEST_INT = 0x7fffffff;

/** The value of a decimal or hexadecimal `int` without a suffix, or -1 for any other number. */
function plainInteger(pool: Uint8Array, start: number, end: number): number {
  let radix = 10;
  let at = start;
  if (pool[at] === Byte.Zero && end - start > 1) {
    if (end - start === 2 || (pool[at + 1] | 0x20) !== Byte.LowerX) return -1;
    radix = 16;
    at += 2;
  }
  let value = 0;
  for (; at < end; at++) {
    const digit = hexValue(pool[at]);
    value = value * radix + digit;
    if (digit < 0 || digit >= radix || value > LARGEST_INT) return -1;
  }
  return value;
}

function bitIntLiteral(
  checker: Checker,
  value: Integer,
  isSigned: boolean,
  position: number,
): Expr {
  const bits = value.toString(2).length + (isSigned ? 1 : 0);
  if (bits <= WIDEST_BIT_INT)
    return integerExpr(checker.types.bitInt(bits, isSigned), position, value);
  return checker.error(position, `integer literal is wider than ${WIDEST_BIT_INT} bits`);
}

function integerLiteral(checker: Checker, digits: string, suffix: string, position: number): Expr {
  const { types } = checker;
  const [, before, length, after] = INTEGER_SUFFIX.exec(suffix) ?? [];
  if (length === undefined || (before !== "" && after !== "")) {
    return checker.error(position, `invalid suffix '${suffix}' on integer constant`);
  }
  const isOctal = /^0\d/.test(digits);
  if (isOctal && /[89]/.test(digits))
    return checker.error(position, "invalid digit in octal constant");
  const text = isOctal ? `0o${digits}` : digits;
  const value = Number.isSafeInteger(Number(text)) ? Number(text) : fromBigInt(BigInt(text));
  const isUnsigned = before !== "" || after !== "";
  if (length.toLowerCase() === "wb") return bitIntLiteral(checker, value, !isUnsigned, position);
  const mayBeUnsigned = isUnsigned || digits.startsWith("0");
  for (const signed of [types.int, types.long, types.longLong].slice(length.length)) {
    if (!isUnsigned && fits(value, signed)) return integerExpr(signed, position, value);
    const unsigned = types.withSign(signed, false);
    if (mayBeUnsigned && fits(value, unsigned)) return integerExpr(unsigned, position, value);
  }
  if (!fits(value, types.unsignedLongLong)) {
    return checker.error(position, "integer literal is too large for any integer type");
  }
  const message = "integer literal is too large for 'long long'; give it the suffix 'u'";
  checker.diagnostics.warning("implicitly-unsigned-literal", position, message);
  // That is what GCC makes of it, in spite of its warning.
  const type = checker.options.dialect.year > 1989 ? types.int128 : types.unsignedLongLong;
  return integerExpr(type, position, value);
}

function floatLiteral(checker: Checker, digits: string, suffix: string, position: number): Expr {
  const type = checker.types.floatWithSuffix(suffix.toLowerCase());
  if (type === undefined) {
    return checker.error(
      position,
      `invalid or unsupported suffix '${suffix}' on floating constant`,
    );
  }
  const bits = floatFromText(type.format, digits);
  if (bits === null) return checker.error(position, "malformed floating constant");
  if (floatClass(type.format, bits) === "infinite") {
    const message = `floating constant exceeds the range of ${quoteType(type)}`;
    checker.diagnostics.warning("overflow", position, message);
  }
  return floatExpr(type, position, bits);
}

function numberLiteral(checker: Checker, spelling: string, position: number): Expr {
  const text = spelling.replaceAll("'", "");
  const isFloat = /^(0x[\da-f]*[.p]|\d*[.e])/i.test(text);
  const [, digits, written] = (isFloat ? FLOAT : INTEGER).exec(text) ?? [];
  if (digits === undefined || (isFloat && /^x/i.test(written))) {
    return checker.error(position, "hexadecimal floating constant requires an exponent");
  }
  const suffix = written.replace(/[ij]/i, "");
  const value = (isFloat ? floatLiteral : integerLiteral)(checker, digits, suffix, position);
  if (suffix === written || value.kind === ExprKind.Error) return value;
  const zero = convert(integerExpr(checker.types.int, position, 0), value.type);
  const complex = checker.types.complexOf(value.type);
  return binaryExpr(ExprKind.MakeComplex, complex, position, zero, value);
}

export function parseNumber(parser: Parser): Expr {
  const { names, checker } = parser;
  const name = parser.spelling();
  const position = parser.advance();
  const value = plainInteger(names.pool, names.start(name), names.end(name));
  if (value >= 0) return integerExpr(checker.types.int, position, value);
  return numberLiteral(checker, names.text(name), position);
}

function unitType(types: TypeTable, prefix: LiteralPrefix, isC23: boolean): Type {
  if (prefix === "L") return types.wchar;
  if (prefix === "u") return types.unsignedShort;
  if (prefix === "U") return types.unsigned;
  return prefix === "u8" && isC23 ? types.unsignedChar : types.char;
}

/** Appends the code units of the current token, and moves past it. */
function readUnits(parser: Parser, element: Type, units: number[]): void {
  const { diagnostics } = parser.checker;
  const spelling = parser.names.bytes(parser.spelling());
  const position = parser.advance();
  const unitBytes = element.size === 1 || element.size === 2 ? element.size : 4;
  decodeLiteral(spelling, unitBytes, units, (message, warning) => {
    if (warning === undefined) diagnostics.error(position, message);
    else diagnostics.warning(warning, position, message);
  });
}

export function parseCharacter(parser: Parser): Expr {
  const { checker } = parser;
  const { types } = checker;
  const position = parser.position();
  const prefix = literalPrefix(parser.names.bytes(parser.spelling()));
  const element = unitType(types, prefix, true);
  const units: number[] = [];
  readUnits(parser, element, units);
  if (units.length === 0) return checker.error(position, "empty character constant");
  let value = wrap(units[units.length - 1], element);
  if (units.length > 1) {
    if (prefix === "u8") return checker.error(position, "character does not fit one code unit");
    checker.diagnostics.warning("multichar", position, "multi-character character constant");
    if (prefix === "") value = units.reduce((packed, unit) => (packed << 8) | unit, 0);
  }
  return integerExpr(prefix === "" ? types.int : element, position, value);
}

/** The prefix of a run of adjacent string literals. */
function joinedPrefix(parser: Parser): LiteralPrefix {
  let joined: LiteralPrefix = "";
  for (let ahead = 0; parser.peek(ahead) === TokenKind.String; ahead++) {
    const prefix = literalPrefix(parser.names.bytes(parser.spelling(ahead)));
    if (joined === "") joined = prefix;
    else if (prefix !== "" && prefix !== joined) {
      parser.fail("string literals with different prefixes cannot be joined");
    }
  }
  return joined;
}

export function parseString(parser: Parser): Expr {
  const { checker, strings } = parser;
  const position = parser.position();
  const name = parser.spelling();
  const isSingle = parser.peek(1) !== TokenKind.String;
  let literal = isSingle ? strings.get(name) : undefined;
  if (literal === undefined) {
    const element = unitType(checker.types, joinedPrefix(parser), checker.isC23);
    const units: number[] = [];
    while (parser.at(TokenKind.String)) readUnits(parser, element, units);
    literal = stringLiteral(checker, units, element, position);
    if (isSingle) strings.set(name, literal);
  } else {
    parser.advance();
  }
  return useLiteral(checker, literal, position);
}

/** A string that is for the compiler itself, as in an attribute or in `asm`. */
export function parseText(parser: Parser): string {
  if (!parser.at(TokenKind.String)) parser.fail("expected string literal");
  const units: number[] = [];
  while (parser.at(TokenKind.String)) readUnits(parser, parser.checker.types.char, units);
  return decodeText(Uint8Array.from(units));
}
