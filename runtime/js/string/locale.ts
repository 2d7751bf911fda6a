/**
 * The arguments of the methods that take a locale. Only American English is built in; to ask for
 * anything that would need more is an error, never a different result from Node's.
 */
import type { Value } from "../../system.ts";
import { toObject, toText } from "../core/convert.ts";
import { throwRangeError } from "../core/errors.ts";
import type { Key } from "../core/key.ts";
import { JSObject } from "../core/object.ts";
import { getIndex, lengthOf } from "../core/properties.ts";
import { substring } from "../core/string.ts";
import { indexOfText } from "./search.ts";

/** The locale that a `locales` argument puts first. */
export function firstLocale(locales: Value): string {
  if (locales === undefined) return "en-US";
  if (!(locales instanceof JSObject)) return toText(locales);
  return lengthOf(locales) === 0 ? "en-US" : toText(getIndex(locales, 0));
}

export function languageOf(locale: string): string {
  const end = indexOfText(locale, "-", 0);
  return end < 0 ? locale : substring(locale, 0, end);
}

/** Whether a word is among those of a list, which has a space before and after each. */
export function isListed(word: string, list: string): boolean {
  return indexOfText(list, ` ${word} `, 0) >= 0;
}

/** @cold */
export function throwUnsupportedLocale(locale: string): never {
  throwRangeError(`The locale '${locale}' is not supported; only en-US is built in`);
}

export function requireEnglish(locales: Value): void {
  if (locales === undefined) return;
  const locale = firstLocale(locales);
  if (!isListed(locale, " en en-US en-us default ")) throwUnsupportedLocale(locale);
}

export function localeOption(options: Value, name: Key): Value {
  if (options === undefined) return undefined;
  const object = toObject(options);
  return object.get(name, object);
}

/** The value of an option, which must be in a list as `isListed` takes it; or "". */
export function localeChoice(options: Value, name: string, choices: string): string {
  const value = localeOption(options, name);
  if (value === undefined) return "";
  const text = toText(value);
  if (!isListed(text, choices)) throwRangeError(`The option ${name}: '${text}' is not supported`);
  return text;
}

/** Refuses each of some options, whose names are each followed by a space. */
export function refuseOptions(options: Value, names: string): void {
  if (options === undefined) return;
  for (let start = 0; start < names.length; ) {
    const end = indexOfText(names, " ", start);
    localeChoice(options, substring(names, start, end), "");
    start = end + 1;
  }
}
