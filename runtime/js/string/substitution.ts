/** What replaces a match: the result of a function, or a template with its `$` patterns filled in. */
import type { ValueList } from "../../heap/cell.ts";
import { type int, min, reinterpret, type Value } from "../../system.ts";
import { call3, callWithList } from "../core/call.ts";
import { toObject, toText } from "../core/convert.ts";
import { isCallable } from "../core/function.ts";
import { resizedList } from "../core/list.ts";
import { getProperty } from "../core/properties.ts";
import { substring } from "../core/string.ts";
import type { StringBuilder } from "../core/string-builder.ts";
import { unitOrZero } from "../number/parse.ts";
import { Ascii } from "../unicode/ascii.ts";
import { isDecimalDigit } from "../unicode/characters.ts";
import { indexOfText } from "./search.ts";

export function hasSubstitutions(template: string): boolean {
  return indexOfText(template, "$", 0) >= 0;
}

/**
 * `replacement` is a function or a string. `captures` starts with the whole match, and `groups`
 * holds the named ones or is undefined.
 */
export function appendReplacement(
  output: StringBuilder,
  replacement: Value,
  text: string,
  position: int,
  captures: ValueList,
  groups: Value,
): void {
  if (!isCallable(replacement)) {
    const named = groups === undefined ? undefined : toObject(groups);
    appendSubstitution(output, reinterpret<string>(replacement), text, position, captures, named);
    return;
  }
  const count = captures.length;
  if (count === 1 && groups === undefined) {
    output.append(toText(call3(replacement, undefined, captures[0], position, text)));
    return;
  }
  const list = resizedList(captures, count, count + (groups === undefined ? 2 : 3));
  list[count] = position;
  list[count + 1] = text;
  if (groups !== undefined) list[count + 2] = groups;
  output.append(toText(callWithList(replacement, undefined, list)));
}

function appendSubstitution(
  result: StringBuilder,
  template: string,
  text: string,
  position: int,
  captures: ValueList,
  groups: Value,
): void {
  const matched = reinterpret<string>(captures[0]);
  for (let index = 0; index < template.length; index++) {
    const unit = template.charCodeAt(index);
    const next = unit === Ascii.Dollar ? unitOrZero(template, index + 1) : 0;
    if (isDecimalDigit(next)) {
      index += appendNumbered(result, template, index, captures);
    } else if (next === Ascii.Less && groups !== undefined) {
      index += appendNamed(result, template, index, groups);
    } else if (next === Ascii.Ampersand) {
      result.append(matched);
      index++;
    } else if (next === Ascii.Backtick) {
      result.appendRange(text, 0, position);
      index++;
    } else if (next === Ascii.Apostrophe) {
      result.appendRange(text, min(position + matched.length, text.length), text.length);
      index++;
    } else {
      result.appendUnit(unit);
      if (next === Ascii.Dollar) index++;
    }
  }
}

/** Returns how many units after the `$` it used, as does `appendNamed`. */
function appendNumbered(
  result: StringBuilder,
  template: string,
  index: int,
  captures: ValueList,
): int {
  const first = template.charCodeAt(index + 1) - Ascii.Zero;
  const second = unitOrZero(template, index + 2);
  const both = first * 10 + second - Ascii.Zero;
  const takesBoth = isDecimalDigit(second) && both < captures.length;
  const group = takesBoth ? both : first;
  if (group === 0 || group >= captures.length) {
    result.appendUnit(Ascii.Dollar);
    return 0;
  }
  if (captures[group] !== undefined) result.append(reinterpret<string>(captures[group]));
  return takesBoth ? 2 : 1;
}

function appendNamed(result: StringBuilder, template: string, index: int, groups: Value): int {
  const end = indexOfText(template, ">", index);
  if (end < 0) {
    result.appendUnit(Ascii.Dollar);
    return 0;
  }
  const capture = getProperty(groups, substring(template, index + 2, end));
  if (capture !== undefined) result.append(toText(capture));
  return end - index;
}
