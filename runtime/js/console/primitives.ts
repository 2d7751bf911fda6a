/** How the inspector writes primitive values and the names of properties. */

import type { ValueList } from "../../heap/cell.ts";
import { isNullish, isNumber, isTaggedDouble, taggedDoubleOf } from "../../heap/values.ts";
import { doubleToBits, type int, max, type Value } from "../../system.ts";
import { primitiveToString } from "../core/convert.ts";
import { describeKey, type Key } from "../core/key.ts";
import { List } from "../core/list.ts";
import { Numeric } from "../core/numeric.ts";
import { isString, stringOfUnit, substring } from "../core/string.ts";
import { StringBuilder } from "../core/string-builder.ts";
import { JSSymbol } from "../core/symbol.ts";
import { hasTextAt, indexOfText } from "../string/search.ts";
import { Ascii } from "../unicode/ascii.ts";
import { codePointIn, isAsciiLetter, isDecimalDigit, isSurrogate } from "../unicode/characters.ts";
import { FULLY_COMPACT, type Inspector } from "./inspector.ts";
import { printLine, Stream } from "./output.ts";
import { isColoured, paintText, Style } from "./style.ts";
import { containsText, countOf, joinTexts, spaces } from "./text.ts";

/** A string this short is never split at its line ends. */
const SHORTEST_SPLIT = 16;

/** What `console.log` does with one primitive. It needs no inspector. */
export function printPrimitive(value: Value): void {
  printLine(showPrimitive(value));
}

/** What it does with several, if the first holds no `%`. */
export function printPrimitives(values: ValueList): void {
  let line = showPrimitive(values[0]);
  for (let index = 1; index < values.length; index++) line += ` ${showPrimitive(values[index])}`;
  printLine(line);
}

function showPrimitive(value: Value): string {
  if (isString(value)) return value;
  const text = plainPrimitive(value);
  return isColoured(Stream.Output) ? paintText(text, styleOfPrimitive(value)) : text;
}

/** For any primitive but a string. */
export function plainPrimitive(value: Value): string {
  if (value instanceof JSSymbol) return value.describe();
  if (isTaggedDouble(value) && doubleToBits(taggedDoubleOf(value)) === 1 << 63) return "-0";
  const text = primitiveToString(value);
  return value instanceof Numeric ? `${text}n` : text;
}

export function styleOfPrimitive(value: Value): Style {
  if (isNullish(value)) return value === null ? Style.Null : Style.Undefined;
  return isString(value) || value instanceof JSSymbol ? Style.Text : Style.Number;
}

export function inspectPrimitive(inspector: Inspector, value: Value): string {
  if (isString(value)) return inspectString(inspector, value);
  const text = plainPrimitive(value);
  const isGrouped = inspector.numericSeparator && (isNumber(value) || value instanceof Numeric);
  return inspector.paint(isGrouped ? groupDigits(text) : text, styleOfPrimitive(value));
}

/** Puts an underscore after every third digit, counting both ways from the point. */
function groupDigits(text: string): string {
  if (containsText(text, "e")) return text;
  let point = hasTextAt(text, 0, "-") ? 1 : 0;
  while (point < text.length && isDecimalDigit(text.charCodeAt(point))) point++;
  const grouped = new StringBuilder();
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    const distance = index < point ? point - index : index - point - 1;
    const isBetweenDigits =
      index > 0 && isDecimalDigit(unit) && isDecimalDigit(text.charCodeAt(index - 1));
    if (isBetweenDigits && distance % 3 === 0) grouped.appendUnit(Ascii.Underscore);
    grouped.appendUnit(unit);
  }
  return grouped.finish();
}

function inspectString(inspector: Inspector, whole: string): string {
  const hidden = whole.length - inspector.maxStringLength;
  const text = hidden > 0 ? substring(whole, 0, inspector.maxStringLength) : whole;
  const trailer = hidden > 0 ? `... ${countOf(hidden, "more character")}` : "";
  const room = max(inspector.breakLength - inspector.indentation - 4, SHORTEST_SPLIT);
  if (inspector.compact === FULLY_COMPACT || text.length <= room) {
    return inspector.paint(quoteForDisplay(text), Style.Text) + trailer;
  }
  const lines = new List<string>();
  for (let start = 0; start < text.length; ) {
    const feed = indexOfText(text, "\n", start);
    const end = feed < 0 ? text.length : feed + 1;
    lines.push(inspector.paint(quoteForDisplay(substring(text, start, end)), Style.Text));
    start = end;
  }
  return joinTexts(lines, ` +\n${spaces(inspector.indentation + 2)}`) + trailer;
}

/** Picks a kind of quote that needs no escaping, if there is one. */
function quoteForDisplay(text: string): string {
  let quote = "'";
  if (containsText(text, "'")) {
    if (!containsText(text, '"')) quote = '"';
    else if (!containsText(text, "`") && !containsText(text, "${")) quote = "`";
  }
  return quote + escapeForDisplay(text, quote === "'") + quote;
}

function escapeForDisplay(text: string, escapesApostrophes: boolean): string {
  let escaped = "";
  let copied = 0;
  for (let index = 0; index < text.length; index++) {
    const code = codePointIn(text, index);
    if (code > 0xffff) index++;
    const isControl = code < Ascii.Space || (code >= 0x7f && code < 0xa0);
    const isMark = code === Ascii.Backslash || (code === Ascii.Apostrophe && escapesApostrophes);
    if (!isControl && !isMark && !(code <= 0xffff && isSurrogate(code))) continue;
    escaped += `${substring(text, copied, index)}\\${isMark ? stringOfUnit(code) : escapeCode(code)}`;
    copied = index + 1;
  }
  return escaped + substring(text, copied, text.length);
}

/** What follows the backslash. */
function escapeCode(code: int): string {
  if (code > 0xff) return `u${hexadecimalByte(code >> 8)}${hexadecimalByte(code)}`;
  if (code >= Ascii.Backspace && code <= Ascii.Return && code !== Ascii.VerticalTab) {
    return stringOfUnit("btnvfr".charCodeAt(code - Ascii.Backspace));
  }
  return `x${twoDigitsOf(code, "0123456789ABCDEF")}`;
}

export function hexadecimalByte(byte: int): string {
  return twoDigitsOf(byte, "0123456789abcdef");
}

function twoDigitsOf(byte: int, digits: string): string {
  return (
    stringOfUnit(digits.charCodeAt((byte >> 4) & 15)) + stringOfUnit(digits.charCodeAt(byte & 15))
  );
}

export function inspectKey(inspector: Inspector, key: Key, isEnumerable: boolean): string {
  const name = describeKey(key);
  if (key instanceof JSSymbol)
    return `[${inspector.paint(escapeForDisplay(name, true), Style.Text)}]`;
  if (name === "__proto__") return "['__proto__']";
  if (!isEnumerable) return `[${escapeForDisplay(name, true)}]`;
  return needsNoQuotes(name) ? name : inspector.paint(quoteForDisplay(name), Style.Text);
}

function needsNoQuotes(name: string): boolean {
  for (let index = 0; index < name.length; index++) {
    const unit = name.charCodeAt(index);
    const isLetter = isAsciiLetter(unit) || unit === Ascii.Underscore;
    if (!isLetter && (index === 0 || !isDecimalDigit(unit))) return false;
  }
  return name.length > 0;
}
