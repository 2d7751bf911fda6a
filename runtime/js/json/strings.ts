/** What reading and writing JSON's strings share. */
import { type int, itemsOf, load, trailingZeros } from "../../system.ts";
import { Latin1String, type StringCell, type WideString } from "../core/string.ts";
import { EACH_BYTE, TOP_OF_EACH_BYTE } from "../string/lanes.ts";
import { Ascii } from "../unicode/ascii.ts";
import { isSurrogate } from "../unicode/characters.ts";

/** The characters with a short escape, and the letters of those escapes. */
export const ESCAPED_CHARACTERS = '"\\\n\r\t\b\f/';
export const ESCAPE_LETTERS = '"\\nrtbf/';

/** @inline */
function needsEscape(unit: int): boolean {
  return unit < Ascii.Space || unit === Ascii.Quote || unit === Ascii.Backslash;
}

/** The index of the next quote, backslash, control character or surrogate, or else `end`. @inline */
export function endOfPlainUnits(base: StringCell, start: int, end: int): int {
  let index = start;
  if (!(base instanceof Latin1String)) {
    const wide = base as WideString;
    while (index < end && !needsEscape(wide[index]) && !isSurrogate(wide[index])) index++;
    return index;
  }
  // Eight at a time: a subtraction borrows into the top bit of the first byte that is too small.
  for (; index + 8 <= end; index += 8) {
    const bytes = load<int>(itemsOf(base), index);
    const quotesAndControls = (bytes ^ (EACH_BYTE * 2)) - EACH_BYTE * 0x21;
    const backslashes = (bytes ^ (EACH_BYTE * Ascii.Backslash)) - EACH_BYTE;
    const found = (quotesAndControls | backslashes) & ~bytes & TOP_OF_EACH_BYTE;
    if (found !== 0) return index + (trailingZeros(found) >> 3);
  }
  while (index < end && !needsEscape(base[index])) index++;
  return index;
}
