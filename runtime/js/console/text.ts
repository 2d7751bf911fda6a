/** The few operations on text that laying it out needs. */
import type { int } from "../../system.ts";
import { joinStrings } from "../array/join.ts";
import { List } from "../core/list.ts";
import { substring } from "../core/string.ts";
import { repeatedTo } from "../string/repeat.ts";
import { indexOfText } from "../string/search.ts";

export function spaces(count: int): string {
  return repeatedTo(" ", count);
}

export function containsText(text: string, part: string): boolean {
  return indexOfText(text, part, 0) >= 0;
}

export function joinTexts(texts: List<string>, between: string): string {
  return joinStrings(texts.items, texts.length, between);
}

export function splitLines(text: string): List<string> {
  const lines = new List<string>();
  let start = 0;
  for (let end = indexOfText(text, "\n", 0); end >= 0; end = indexOfText(text, "\n", start)) {
    lines.push(substring(text, start, end));
    start = end + 1;
  }
  lines.push(substring(text, start, text.length));
  return lines;
}

/** Indents every line but the first. */
export function indentLines(text: string, columns: int): string {
  return columns === 0 ? text : joinTexts(splitLines(text), `\n${spaces(columns)}`);
}

/** As in "3 empty items". */
export function countOf(count: int, noun: string): string {
  return `${count} ${noun}${count > 1 ? "s" : ""}`;
}
