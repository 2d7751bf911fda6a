/** White space at the ends of a text. */
import type { int } from "../../system.ts";
import { substring } from "../core/string.ts";
import { isWhiteSpace } from "../unicode/characters.ts";

export function trimmedStart(text: string): int {
  let start = 0;
  while (start < text.length && isWhiteSpace(text.charCodeAt(start))) start++;
  return start;
}

export function trimmedEnd(text: string): int {
  let end = text.length;
  while (end > 0 && isWhiteSpace(text.charCodeAt(end - 1))) end--;
  return end;
}

export function trimmed(text: string): string {
  return substring(text, trimmedStart(text), trimmedEnd(text));
}
