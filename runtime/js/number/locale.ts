/** `toLocaleString` for numbers, in American English. It rounds the shortest decimal digits. */
import { type int, max, min, truncate, type Value } from "../../system.ts";
import { toBoolean, toClampedInteger } from "../core/convert.ts";
import { throwRangeError, throwTypeError } from "../core/errors.ts";
import { substring } from "../core/string.ts";
import { StringBuilder } from "../core/string-builder.ts";
import { localeChoice, localeOption, refuseOptions, requireEnglish } from "../string/locale.ts";
import { indexOfText } from "../string/search.ts";
import { Ascii } from "../unicode/ascii.ts";
import { isDecimalDigit } from "../unicode/characters.ts";
import { incrementDigits } from "./formats.ts";
import { readSignedDecimal } from "./parse.ts";

function countOption(options: Value, name: string, least: int, most: int): int {
  const value = localeOption(options, name);
  if (value === undefined) return -1;
  const count = toClampedInteger(value);
  if (count < least || count > most) throwRangeError(`${name} value is out of range.`);
  return count;
}

function currencySymbol(options: Value): string {
  switch (localeChoice(options, "currency", " USD EUR GBP INR JPY ")) {
    case "USD":
      return "$";
    case "EUR":
      return "€";
    case "GBP":
      return "£";
    case "INR":
      return "₹";
    case "JPY":
      return "¥";
  }
  throwTypeError("Currency code is required with currency style.");
}

/** `text` is the number as `toString` gives it, or "-0". */
export function formatForLocale(text: string, locales: Value, options: Value): string {
  requireEnglish(locales);
  refuseOptions(options, "minimumSignificantDigits roundingMode roundingIncrement signDisplay ");
  refuseOptions(options, "roundingPriority trailingZeroDisplay currencySign numberingSystem ");
  localeChoice(options, "notation", " standard ");
  localeChoice(options, "currencyDisplay", " symbol narrowSymbol ");
  const style = localeChoice(options, "style", " decimal percent currency ");
  const symbol = style === "currency" ? currencySymbol(options) : "";
  const isNegative = text.charCodeAt(0) === Ascii.Minus;
  const size = substring(text, isNegative ? 1 : 0, text.length);
  let body = size === "Infinity" ? "∞" : size;
  if (isDecimalDigit(size.charCodeAt(0))) {
    const usualLeast = symbol === "" || symbol === "¥" ? 0 : 2;
    const usualMost = style === "" || style === "decimal" ? 3 : usualLeast;
    body = formatDigits(size, style === "percent" ? 2 : 0, usualLeast, usualMost, options);
  }
  return `${isNegative ? "-" : ""}${symbol}${body}${style === "percent" ? "%" : ""}`;
}

function formatDigits(
  size: string,
  scale: int,
  usualLeast: int,
  usualMost: int,
  options: Value,
): string {
  let least = countOption(options, "minimumFractionDigits", 0, 100);
  let most = countOption(options, "maximumFractionDigits", max(least, 0), 100);
  if (least < 0) least = most < 0 ? usualLeast : min(usualLeast, most);
  if (most < 0) most = max(usualMost, least);

  const digits = new StringBuilder();
  let point = readDigits(size, digits) + scale;
  if (digits.length === 0) point = 0;
  const significant = countOption(options, "maximumSignificantDigits", 1, 21);
  if (significant > 0) least = 0;
  const kept = significant > 0 ? significant : point + most;
  if (kept < digits.length) {
    const roundsUp = kept >= 0 && digits.finish().charCodeAt(kept) >= Ascii.Zero + 5;
    digits.length = max(kept, 0);
    if (roundsUp && incrementDigits(digits, 10)) {
      digits.append("1");
      point++;
    }
  }
  return layOut(digits.finish(), point, least, options);
}

/** Appends the digits from the first that is not zero. Returns how many come before the point. */
function readDigits(size: string, digits: StringBuilder): int {
  const marker = indexOfText(size, "e", 0);
  const end = marker < 0 ? size.length : marker;
  const dot = indexOfText(size, ".", 0);
  let point = dot < 0 ? end : dot;
  if (marker >= 0) point += truncate(readSignedDecimal(size, marker + 1));
  for (let index = 0; index < end; index++) {
    const unit = size.charCodeAt(index);
    if (unit === Ascii.Zero && digits.length === 0) point--;
    else if (unit !== Ascii.Dot) digits.appendUnit(unit);
  }
  return point;
}

function layOut(digits: string, point: int, leastFraction: int, options: Value): string {
  const grouping = localeOption(options, "useGrouping");
  const isGrouped = grouping === undefined || toBoolean(grouping);
  const wholeCount = max(max(point, 1), countOption(options, "minimumIntegerDigits", 1, 21));
  let end: int = digits.length;
  while (end > 0 && digits.charCodeAt(end - 1) === Ascii.Zero) end--;
  const stop = point + max(end === 0 ? 0 : end - point, leastFraction);
  const result = new StringBuilder();
  for (let index = point - wholeCount; index < stop; index++) {
    if (index === point) result.appendUnit(Ascii.Dot);
    const startsGroup = index < point && (point - index) % 3 === 0 && result.length > 0;
    if (isGrouped && startsGroup) result.appendUnit(Ascii.Comma);
    result.appendUnit(index >= 0 && index < end ? digits.charCodeAt(index) : Ascii.Zero);
  }
  return result.finish();
}
