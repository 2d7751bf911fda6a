/** Upper and lower case. Latin-1 needs no table. */
import type { int, Value } from "../../system.ts";
import { defineProperties } from "../core/declare.ts";
import { StringPrototype } from "../core/prototypes.ts";
import { asString, baseOf, Latin1String, startOf } from "../core/string.ts";
import { StringBuilder } from "../core/string-builder.ts";
import { Ascii } from "../unicode/ascii.ts";
import { codePointIn, isTrailSurrogate, unitCountOf } from "../unicode/characters.ts";
import { findText, mapThroughRuns, packedSetHas, textEnd, textStart } from "../unicode/packed.ts";
import {
  CASE_IGNORABLE_SET,
  CASED_SET,
  LONG_UPPERCASE_TEXTS,
  LOWERCASE_RUNS,
  UPPERCASE_RUNS,
} from "../unicode/tables.generated.ts";
import { firstLocale, isListed, languageOf, throwUnsupportedLocale } from "./locale.ts";
import { thisText } from "./receiver.ts";

const CAPITAL_SIGMA = 0x3a3;
const FINAL_SIGMA = 0x3c2;
const CAPITAL_DOTTED_I = 0x130;

/** @inline */
function lowerLatin1(unit: int): int {
  const isUpper =
    (unit >= Ascii.UpperA && unit <= Ascii.UpperZ) ||
    (unit >= 0xc0 && unit <= 0xde && unit !== 0xd7);
  return isUpper ? unit + 32 : unit;
}

/** @inline */
function upperAscii(unit: int): int {
  return unit >= Ascii.A && unit <= Ascii.Z ? unit - 32 : unit;
}

export function lowerCodePoint(code: int): int {
  return code < 256 ? lowerLatin1(code) : mapThroughRuns(LOWERCASE_RUNS, code);
}

export function lowerCased(text: string): string {
  const base = baseOf(text);
  if (!(base instanceof Latin1String)) return lowerCasedWide(text);
  const start = startOf(text);
  const length = text.length;
  let same = 0;
  while (same < length && lowerLatin1(base[start + same]) === base[start + same]) same++;
  if (same === length) return text;
  const result = new Latin1String(length);
  for (let index = 0; index < length; index++) result[index] = lowerLatin1(base[start + index]);
  return asString(result);
}

function lowerCasedWide(text: string): string {
  const result = new StringBuilder();
  for (let index = 0; index < text.length; ) {
    const code = codePointIn(text, index);
    const isFinal =
      code === CAPITAL_SIGMA && !meetsCased(text, index, 1) && meetsCased(text, index, -1);
    if (code === CAPITAL_DOTTED_I) result.append("i\u0307");
    else result.appendCodePoint(isFinal ? FINAL_SIGMA : lowerCodePoint(code));
    index += unitCountOf(code);
  }
  return result.finish();
}

/** Whether the nearest character on one side that is not ignorable has case. */
function meetsCased(text: string, from: int, direction: int): boolean {
  for (let index = from + direction; index >= 0 && index < text.length; index += direction) {
    const isSecondHalf =
      index > 0 &&
      isTrailSurrogate(text.charCodeAt(index)) &&
      codePointIn(text, index - 1) > 0xffff;
    if (isSecondHalf) continue;
    const code = codePointIn(text, index);
    if (!packedSetHas(CASE_IGNORABLE_SET, 0, code)) return packedSetHas(CASED_SET, 0, code);
  }
  return false;
}

export function upperCased(text: string): string {
  const base = baseOf(text);
  if (!(base instanceof Latin1String)) return upperCasedByTable(text);
  const start = startOf(text);
  const length = text.length;
  const result = new Latin1String(length);
  let allUnits = 0;
  for (let index = 0; index < length; index++) {
    allUnits |= base[start + index];
    result[index] = upperAscii(base[start + index]);
  }
  return allUnits < 128 ? asString(result) : upperCasedByTable(text);
}

function upperCasedByTable(text: string): string {
  const result = new StringBuilder();
  const texts = LONG_UPPERCASE_TEXTS;
  for (let index = 0; index < text.length; ) {
    const code = codePointIn(text, index);
    const record = code < 128 ? 0 : findText(texts, code);
    if (record !== 0) result.appendRange(texts, textStart(texts, record), textEnd(texts, record));
    else
      result.appendCodePoint(code < 128 ? upperAscii(code) : mapThroughRuns(UPPERCASE_RUNS, code));
    index += unitCountOf(code);
  }
  return result.finish();
}

/** Only these languages have rules of their own for case. */
function checkCaseLocale(locales: Value): void {
  const locale = firstLocale(locales);
  if (isListed(languageOf(locale), " az el lt tr ")) throwUnsupportedLocale(locale);
}

defineProperties(StringPrototype, {
  toLowerCase(): string {
    return lowerCased(thisText(this, "toLowerCase"));
  },
  toUpperCase(): string {
    return upperCased(thisText(this, "toUpperCase"));
  },
  toLocaleLowerCase(locales?: Value): string {
    const text = thisText(this, "toLocaleLowerCase");
    if (locales !== undefined) checkCaseLocale(locales);
    return lowerCased(text);
  },
  toLocaleUpperCase(locales?: Value): string {
    const text = thisText(this, "toLocaleUpperCase");
    if (locales !== undefined) checkCaseLocale(locales);
    return upperCased(text);
  },
});
