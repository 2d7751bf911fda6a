/** Repeating and padding. */
import { type int, itemsOf, min } from "../../system.ts";
import { memset } from "../core/libc.ts";
import {
  asString,
  baseOf,
  checkStringLength,
  copyUnits,
  isWide,
  Latin1String,
  makeFlatString,
  startOf,
} from "../core/string.ts";

/** Copies of a text that is not empty, cut to a length. */
export function repeatedTo(text: string, length: int): string {
  if (length <= 0) return "";
  checkStringLength(length);
  const result = makeFlatString(length, isWide(text));
  if (text.length === 1 && result instanceof Latin1String) {
    memset(itemsOf(result), text.charCodeAt(0), length);
    return asString(result);
  }
  copyUnits(result, 0, baseOf(text), startOf(text), min(text.length, length));
  for (let filled: int = text.length; filled < length; filled *= 2) {
    copyUnits(result, filled, result, 0, min(filled, length - filled));
  }
  return asString(result);
}

export function zeroPadded(digits: string, length: int): string {
  return repeatedTo("0", length - digits.length) + digits;
}
