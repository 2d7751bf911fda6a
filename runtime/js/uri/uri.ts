/** The global functions that write and read percent escapes. */
import type { int, Value } from "../../system.ts";
import { toText } from "../core/convert.ts";
import { defineProperties } from "../core/declare.ts";
import { GlobalObject, URIErrorPrototype } from "../core/prototypes.ts";
import { baseOf, flatUnitAt, startOf } from "../core/string.ts";
import { StringBuilder } from "../core/string-builder.ts";
import { continuationCount } from "../core/utf8.ts";
import { makeError } from "../error/error.ts";
import { unitOrZero } from "../number/parse.ts";
import { indexOfText } from "../string/search.ts";
import { Ascii } from "../unicode/ascii.ts";
import {
  codePointIn,
  hexadecimalAt,
  isAsciiLetter,
  isDecimalDigit,
  isOneOf,
  isSurrogate,
  LAST_CODE_POINT,
  unitCountOf,
} from "../unicode/characters.ts";

const MARKS = "-_.!~*'()";
const RESERVED = "/:;?@&=+$,#";

/** @cold */
function throwMalformed(): never {
  throw makeError(URIErrorPrototype, "URI malformed");
}

/** The end of the letters, digits and marks from an index on. */
function endOfKept(text: string, start: int, marks: string): int {
  const base = baseOf(text);
  const offset = startOf(text);
  let end = start;
  for (; end < text.length; end++) {
    const unit = flatUnitAt(base, offset + end);
    if (!isAsciiLetter(unit) && !isDecimalDigit(unit) && !isOneOf(unit, marks)) break;
  }
  return end;
}

function appendEscape(result: StringBuilder, value: int, digitCount: int): void {
  result.appendUnit(Ascii.Percent);
  if (digitCount > 2) result.appendUnit(Ascii.U);
  for (let shift = 4 * digitCount - 4; shift >= 0; shift -= 4) {
    result.appendUnit("0123456789ABCDEF".charCodeAt((value >> shift) & 15));
  }
}

function encode(text: string, marks: string): string {
  const result = new StringBuilder();
  for (let index = 0; index < text.length; ) {
    const end = endOfKept(text, index, marks);
    result.appendRange(text, index, end);
    if (end === text.length) break;
    const code = codePointIn(text, end);
    index = end + unitCountOf(code);
    if (isSurrogate(code)) throwMalformed();
    let rest = continuationCount(code);
    appendEscape(result, rest === 0 ? code : (0xff80 >> rest) | (code >> (6 * rest)), 2);
    while (rest > 0) appendEscape(result, 0x80 | ((code >> (6 * --rest)) & 0x3f), 2);
  }
  return result.finish();
}

function escapedByte(text: string, index: int): int {
  const byte = unitOrZero(text, index) === Ascii.Percent ? hexadecimalAt(text, index + 1, 2) : -1;
  if (byte < 0) throwMalformed();
  return byte;
}

/** The code point whose UTF-8 is escaped at an index. */
function escapedCodePoint(text: string, index: int): int {
  const lead = escapedByte(text, index);
  if (lead < 0x80) return lead;
  if (lead < 0xc0 || lead >= 0xf8) throwMalformed();
  const rest = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
  let code = lead & (0x3f >> rest);
  for (let count = 1; count <= rest; count++) {
    const byte = escapedByte(text, index + 3 * count);
    if (byte >> 6 !== 2) throwMalformed();
    code = (code << 6) | (byte & 0x3f);
  }
  if (continuationCount(code) !== rest || isSurrogate(code) || code > LAST_CODE_POINT)
    throwMalformed();
  return code;
}

function decode(text: string, preserved: string): string {
  const result = new StringBuilder();
  let copied = 0;
  for (let index = indexOfText(text, "%", 0); index >= 0; index = indexOfText(text, "%", copied)) {
    const code = escapedCodePoint(text, index);
    result.appendRange(text, copied, index);
    copied = index + 3 * (1 + continuationCount(code));
    if (isOneOf(code, preserved)) result.appendRange(text, index, copied);
    else result.appendCodePoint(code);
  }
  if (copied === 0) return text;
  result.appendRange(text, copied, text.length);
  return result.finish();
}

defineProperties(GlobalObject, {
  decodeURI(text: Value): string {
    return decode(toText(text), RESERVED);
  },
  decodeURIComponent(text: Value): string {
    return decode(toText(text), "");
  },
  encodeURI(text: Value): string {
    return encode(toText(text), RESERVED + MARKS);
  },
  encodeURIComponent(text: Value): string {
    return encode(toText(text), MARKS);
  },
  escape(given: Value): string {
    const text = toText(given);
    const result = new StringBuilder();
    for (let index = 0; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      if (isAsciiLetter(unit) || isDecimalDigit(unit) || isOneOf(unit, "@*_+-./"))
        result.appendUnit(unit);
      else appendEscape(result, unit, unit > 0xff ? 4 : 2);
    }
    return result.finish();
  },
  unescape(given: Value): string {
    const text = toText(given);
    const result = new StringBuilder();
    for (let index = 0; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      const isLong = unitOrZero(text, index + 1) === Ascii.U;
      const value =
        unit === Ascii.Percent ? hexadecimalAt(text, index + (isLong ? 2 : 1), isLong ? 4 : 2) : -1;
      result.appendUnit(value < 0 ? unit : value);
      if (value >= 0) index += isLong ? 5 : 2;
    }
    return result.finish();
  },
});
