/** Surrogate pairs and the character classes that ECMAScript's own grammars share. */
import type { int } from "../../system.ts";

export const LAST_CODE_POINT = 0x10ffff;

/** @inline */
export function isLeadSurrogate(unit: int): boolean {
  return unit >> 10 === 0xd800 >> 10;
}

/** @inline */
export function isTrailSurrogate(unit: int): boolean {
  return unit >> 10 === 0xdc00 >> 10;
}

/** @inline */
export function isSurrogate(unit: int): boolean {
  return unit >> 11 === 0xd800 >> 11;
}

/** @inline */
export function joinSurrogates(lead: int, trail: int): int {
  return 0x10000 + ((lead - 0xd800) << 10) + (trail - 0xdc00);
}

/** @inline */
export function leadSurrogateOf(code: int): int {
  return 0xd800 + ((code - 0x10000) >> 10);
}

/** @inline */
export function trailSurrogateOf(code: int): int {
  return 0xdc00 + (code & 0x3ff);
}

/** @inline */
export function unitCountOf(code: int): int {
  return code > 0xffff ? 2 : 1;
}

/** A lone surrogate stands for itself. */
export function codePointIn(text: string, index: int): int {
  const unit = text.charCodeAt(index);
  if (!isLeadSurrogate(unit) || index + 1 === text.length) return unit;
  const trail = text.charCodeAt(index + 1);
  return isTrailSurrogate(trail) ? joinSurrogates(unit, trail) : unit;
}

/** @inline */
export function isDecimalDigit(unit: int): boolean {
  return unit >= 48 && unit <= 57;
}

/** @inline */
export function isAsciiLetter(unit: int): boolean {
  return (unit | 32) >= 97 && (unit | 32) <= 122;
}

/** What a digit or letter is worth in a radix up to 36. Anything else gives 36. @inline */
export function digitValueOf(unit: int): int {
  if (isDecimalDigit(unit)) return unit - 48;
  return isAsciiLetter(unit) ? (unit | 32) - 87 : 36;
}

/** The value of `count` hexadecimal digits, or -1. */
export function hexadecimalAt(text: string, start: int, count: int): int {
  if (start + count > text.length) return -1;
  let value = 0;
  for (let index = start; index < start + count; index++) {
    const digit = digitValueOf(text.charCodeAt(index));
    if (digit >= 16) return -1;
    value = value * 16 + digit;
  }
  return value;
}

/** @inline */
export function isLineTerminator(unit: int): boolean {
  return unit === 10 || unit === 13 || (unit | 1) === 0x2029;
}

/** WhiteSpace or LineTerminator. @inline */
export function isWhiteSpace(unit: int): boolean {
  if (unit < 128) return unit === 32 || (unit >= 9 && unit <= 13);
  return isWideSpace(unit);
}

function isWideSpace(unit: int): boolean {
  if (unit < 0x2000) return unit === 0xa0 || unit === 0x1680;
  if (unit <= 0x200a || (unit | 1) === 0x2029) return true;
  return unit === 0x202f || unit === 0x205f || unit === 0x3000 || unit === 0xfeff;
}

/** Where a unit first stands in a short text, or -1. */
export function indexOfUnit(unit: int, choices: string): int {
  for (let index = 0; index < choices.length; index++) {
    if (choices.charCodeAt(index) === unit) return index;
  }
  return -1;
}

export function isOneOf(unit: int, choices: string): boolean {
  return indexOfUnit(unit, choices) >= 0;
}

/** Whether `text` has `word` at an index. */
export function hasWordAt(text: string, start: int, word: string): boolean {
  if (start + word.length > text.length) return false;
  for (let index = 0; index < word.length; index++) {
    if (text.charCodeAt(start + index) !== word.charCodeAt(index)) return false;
  }
  return true;
}
