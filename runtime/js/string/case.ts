/** Upper and lower case. ASCII is changed eight characters at a time. */
import { IntList } from "../../heap/cell.ts";
import { type int, itemsOf, load, store, type Value } from "../../system.ts";
import { defineProperties } from "../core/declare.ts";
import { StringPrototype } from "../core/prototypes.ts";
import {
  asString,
  baseOf,
  copyOfUnits,
  flatUnitAt,
  Latin1String,
  startOf,
  WideString,
} from "../core/string.ts";
import { StringBuilder } from "../core/string-builder.ts";
import { Ascii } from "../unicode/ascii.ts";
import { codePointIn, isSurrogate, isTrailSurrogate, unitCountOf } from "../unicode/characters.ts";
import { findText, mapThroughRuns, packedSetHas, textEnd, textStart } from "../unicode/packed.ts";
import {
  CASE_IGNORABLE_SET,
  CASED_SET,
  LONG_UPPERCASE_TEXTS,
  LOWERCASE_RUNS,
  UPPERCASE_RUNS,
} from "../unicode/tables.generated.ts";
import { bytesInRange, TOP_OF_EACH_BYTE } from "./lanes.ts";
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

/** Changes the case of the letters in a range, if all the text is ASCII. @inline */
function flipAscii(text: string, first: int, last: int): string | undefined {
  const base = baseOf(text);
  if (!(base instanceof Latin1String)) return undefined;
  const start = startOf(text);
  const length = text.length;
  const result = new Latin1String(length);
  let allBytes = 0;
  let allChanges = 0;
  let index = 0;
  for (; index + 8 <= length; index += 8) {
    const bytes = load<int>(itemsOf(base), start + index);
    const changes = bytesInRange(bytes, first, last) >>> 2;
    store<int>(itemsOf(result), index, bytes ^ changes);
    allBytes |= bytes;
    allChanges |= changes;
  }
  for (; index < length; index++) {
    const unit = base[start + index];
    const change = bytesInRange(unit, first, last) >>> 2;
    result[index] = unit ^ change;
    allBytes |= unit;
    allChanges |= change;
  }
  if ((allBytes & TOP_OF_EACH_BYTE) !== 0) return undefined;
  return allChanges === 0 ? text : asString(result);
}

/** The characters beyond ASCII whose case was changed lately, above what they became. */
const recentLower = new IntList(256);
const recentUpper = new IntList(256);

/** Maps a text unit by unit, unless it has a character that needs more. @inline */
function mapUnits(text: string, recent: IntList, isUpper: boolean): string | undefined {
  const base = baseOf(text);
  const start = startOf(text);
  const result = new WideString(text.length);
  for (let index = 0; index < text.length; index++) {
    const unit = flatUnitAt(base, start + index);
    if (unit < 128) {
      result[index] = isUpper ? upperAscii(unit) : lowerLatin1(unit);
      continue;
    }
    if (recent[unit & 255] >> 16 !== unit) {
      const isSpecial = isUpper
        ? findText(LONG_UPPERCASE_TEXTS, unit) !== 0
        : unit === CAPITAL_SIGMA || unit === CAPITAL_DOTTED_I;
      if (isSpecial || isSurrogate(unit)) return undefined;
      recent[unit & 255] =
        (unit << 16) | mapThroughRuns(isUpper ? UPPERCASE_RUNS : LOWERCASE_RUNS, unit);
    }
    result[index] = recent[unit & 255];
  }
  return base instanceof WideString ? asString(result) : copyOfUnits(result, 0, result.length);
}

function lowerCased(text: string): string {
  return (
    flipAscii(text, Ascii.UpperA, Ascii.UpperZ) ??
    mapUnits(text, recentLower, false) ??
    lowerCasedInFull(text)
  );
}

function upperCased(text: string): string {
  return (
    flipAscii(text, Ascii.A, Ascii.Z) ?? mapUnits(text, recentUpper, true) ?? upperCasedInFull(text)
  );
}

function lowerCasedInFull(text: string): string {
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
    if (!packedSetHas(CASE_IGNORABLE_SET, code)) return packedSetHas(CASED_SET, code);
  }
  return false;
}

function upperCasedInFull(text: string): string {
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
