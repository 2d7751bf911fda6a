/**
 * `localeCompare`, by the Unicode Collation Algorithm with the root order for Latin letters, digits
 * and common punctuation. Other characters follow those, by code point and without regard to case.
 * Texts are compared by their base characters, then by accents, then by case and other variants.
 */
import { ByteList } from "../../heap/cell.ts";
import { type int, max, min, type Value } from "../../system.ts";
import { toBoolean, toText } from "../core/convert.ts";
import { defineProperties } from "../core/declare.ts";
import { StringPrototype } from "../core/prototypes.ts";
import { StringBuilder } from "../core/string-builder.ts";
import { Ascii } from "../unicode/ascii.ts";
import { indexOfUnit, isAsciiLetter, isDecimalDigit } from "../unicode/characters.ts";
import { COMPATIBILITY_TEXTS } from "../unicode/tables.generated.ts";
import { WordList } from "../unicode/word-list.ts";
import { lowerCodePoint } from "./case.ts";
import {
  firstLocale,
  isListed,
  languageOf,
  localeChoice,
  localeOption,
  throwUnsupportedLocale,
} from "./locale.ts";
import { combiningRank, decomposed } from "./normalize.ts";
import { thisText } from "./receiver.ts";

const PUNCTUATION_ORDER =
  "\t\n\v\f\r\x85\u2028\u2029 _‗-‐‒–—―,;:!¡?¿.·'‹›\"«»()[]{}‖§¶@*/\\&#%‰‱†‡•‣′‵‸";
const SYMBOL_ORDER = "`´^¯¨¸°©®+±÷×<=>¬|¦~−⁄¤¢$£¥₩₪₫€₹₽₿0123456789";
const LETTER_ORDER =
  "abƀɓƃcȼƈdɖɗƌȡeɇǝəɛfƒgǥɠɣƣhƕiıɨɩjȷɉkƙlƚȴƛmnɲƞȵŋoɔɵȣpƥqɋĸrɍsʃƪtŧƫƭʈȶuʉɯʊvʋwxyɏƴȝzƶȥɀʒƹƺþƿƻƨƽƅɂǀǁǂǃ";
const BASE_ORDER = PUNCTUATION_ORDER + SYMBOL_ORDER + LETTER_ORDER;
const ACCENT_ORDER =
  "\u0332\u0313\u0314\u0301\u0300\u0306\u0302\u030c\u030a\u0342\u0308\u030b" +
  "\u0303\u0307\u0338\u0327\u0328\u0304\u0336\u0335\u0305\u0309\u030f\u0310\u0311\u031b";
/** Each character here sorts as the three after it, less any spaces. Rare marks tell them apart. */
const EXPANSIONS =
  "æa\u0363eœo\u0363eßs\u0363sſs\u0364 øo\u0338 đd\u0335 ðd\u0363 ħh\u0335 łl\u0335 " +
  "‘'\u0363 ’'\u0364 ‚'\u0365 “\"\u0363 ”\"\u0364 „\"\u0365 ";
const UNLISTED = 256;

enum Level {
  Base,
  Accent,
  Variant,
}

/** Bits of a weight at the last level. */
const IS_COMPATIBLE = 2;
const IS_UPPER = 4;

/** The base weight of each ASCII character, once it has been wanted. */
const asciiWeights = new ByteList(128);

function isIgnorable(code: int): boolean {
  if (code < 0xa0)
    return (
      code < Ascii.Tab ||
      (code > Ascii.Return && code < Ascii.Space) ||
      (code > 0x7e && code !== 0x85)
    );
  return (
    code === 0xad || (code >= 0x200b && code <= 0x200f) || code >> 4 === 0xfe0 || code === 0xfeff
  );
}

function baseWeight(lower: int): int {
  const position = indexOfUnit(lower, BASE_ORDER);
  return position >= 0 ? position + 1 : UNLISTED + lower;
}

/** For a printable character. @inline */
function asciiWeight(unit: int): int {
  if (asciiWeights[unit] === 0) asciiWeights[unit] = baseWeight(lowerCodePoint(unit));
  return asciiWeights[unit];
}

/** @inline */
function isPrintableAscii(unit: int): boolean {
  return unit >= Ascii.Space && unit < 127;
}

/** The order under the default options if printable ASCII decides it, or else 2. */
function compareAscii(left: string, right: string): int {
  let caseOrder = 0;
  const count = min(left.length, right.length);
  for (let index = 0; index < count; index++) {
    const one = left.charCodeAt(index);
    const other = right.charCodeAt(index);
    if (!isPrintableAscii(one) || !isPrintableAscii(other)) return 2;
    if (one === other) continue;
    const difference = asciiWeight(one) - asciiWeight(other);
    if (difference !== 0) return difference < 0 ? -1 : 1;
    if (caseOrder === 0) caseOrder = one > other ? -1 : 1;
  }
  if (left.length === right.length) return caseOrder;
  if (!isPrintableAscii((left.length > count ? left : right).charCodeAt(count))) return 2;
  return left.length > count ? 1 : -1;
}

/** A text's collation elements: three weights each, of which a zero does not count. */
class Elements extends WordList {
  constructor(
    text: string,
    isNumeric: boolean,
    readonly ignoresPunctuation: boolean,
  ) {
    super();
    const codes = decomposed(text, "");
    for (let index = 0; index < codes.count; ) {
      if (isNumeric && isDecimalDigit(codes.items[index])) index = this.addNumber(codes, index);
      else this.addCharacter(codes.items[index++], 0);
    }
  }

  private add(base: int, accent: int, variant: int): void {
    this.push(base);
    this.push(accent);
    this.push(variant);
  }

  /** A run of digits sorts first by its length without leading zeros. Returns its end. */
  private addNumber(codes: WordList, from: int): int {
    let end = from;
    while (end < codes.count && isDecimalDigit(codes.items[end])) end++;
    let start = from;
    while (start < end - 1 && codes.items[start] === Ascii.Zero) start++;
    this.add(asciiWeight(Ascii.Zero), 1, 1);
    this.add(end - start, 0, 0);
    for (; start < end; start++) this.add(codes.items[start], 0, 0);
    return end;
  }

  private addCharacter(code: int, variant: int): void {
    if (isIgnorable(code)) return;
    if (combiningRank(code) !== 0) {
      const position = indexOfUnit(code, ACCENT_ORDER);
      this.add(0, position >= 0 ? position + 2 : code, 1);
      return;
    }
    const lower = lowerCodePoint(code);
    const kind = variant | (lower === code ? 0 : IS_UPPER);
    const weight = isPrintableAscii(code) ? asciiWeight(code) : baseWeight(lower);
    if (weight >= UNLISTED && this.addExpansion(code, lower, kind)) return;
    if (weight > PUNCTUATION_ORDER.length || !this.ignoresPunctuation)
      this.add(weight, 1, kind + 1);
  }

  private addExpansion(code: int, lower: int, variant: int): boolean {
    for (let start = 0; start < EXPANSIONS.length; start += 4) {
      if (EXPANSIONS.charCodeAt(start) !== lower) continue;
      if (this.ignoresPunctuation && !isAsciiLetter(EXPANSIONS.charCodeAt(start + 1))) return true;
      for (let index = start + 1; index < start + 4; index++) {
        if (EXPANSIONS.charCodeAt(index) !== Ascii.Space)
          this.addCharacter(EXPANSIONS.charCodeAt(index), variant);
      }
      return true;
    }
    const parts = compatibleParts(code);
    if (parts.count === 1 && parts.items[0] === code) return false;
    for (let index = 0; index < parts.count; index++)
      this.addCharacter(parts.items[index], IS_COMPATIBLE);
    return true;
  }

  /** With a mask, only base characters count, and only those bits of their weights. */
  compareAt(other: Elements, level: Level, mask: int): int {
    let index = 0;
    for (let otherIndex = 0; ; otherIndex += 3) {
      index = this.nextCounted(index, mask === -1 ? level : Level.Base);
      otherIndex = other.nextCounted(otherIndex, mask === -1 ? level : Level.Base);
      if (index === this.count) return otherIndex === other.count ? 0 : -1;
      if (otherIndex === other.count) return 1;
      const difference =
        (this.items[index + level] & mask) - (other.items[otherIndex + level] & mask);
      if (difference !== 0) return max(-1, min(difference, 1));
      index += 3;
    }
  }

  private nextCounted(from: int, level: Level): int {
    let index = from;
    while (index < this.count && this.items[index + level] === 0) index += 3;
    return index;
  }
}

function compatibleParts(code: int): WordList {
  const text = new StringBuilder();
  text.appendCodePoint(code);
  return decomposed(text.finish(), COMPATIBILITY_TEXTS);
}

function collate(left: string, right: string, options: Value): int {
  localeChoice(options, "usage", " sort ");
  localeChoice(options, "collation", " default ");
  const isUpperFirst = localeChoice(options, "caseFirst", " upper lower false ") === "upper";
  const sensitivity = localeChoice(options, "sensitivity", " base accent case variant ");
  const isNumeric = toBoolean(localeOption(options, "numeric"));
  const ignoresPunctuation = toBoolean(localeOption(options, "ignorePunctuation"));
  const one = new Elements(left, isNumeric, ignoresPunctuation);
  const other = new Elements(right, isNumeric, ignoresPunctuation);

  let order = one.compareAt(other, Level.Base, -1);
  if (order !== 0 || sensitivity === "base") return order;
  if (sensitivity !== "case") order = one.compareAt(other, Level.Accent, -1);
  if (order !== 0 || sensitivity === "accent") return order;
  if (isUpperFirst) order = -one.compareAt(other, Level.Variant, IS_UPPER);
  return order !== 0
    ? order
    : one.compareAt(other, Level.Variant, sensitivity === "case" ? IS_UPPER : -1);
}

defineProperties(StringPrototype, {
  localeCompare(that: Value, locales?: Value, options?: Value): int {
    const left = thisText(this, "localeCompare");
    const right = toText(that);
    if (locales !== undefined) {
      // These languages keep the root order.
      const locale = firstLocale(locales);
      if (
        !isListed(languageOf(locale), " en de fr ga id it ms nl pt sw und ") ||
        locale.length > 5
      ) {
        throwUnsupportedLocale(locale);
      }
    }
    const order = options === undefined ? compareAscii(left, right) : 2;
    return order !== 2 ? order : collate(left, right, options);
  },
});
