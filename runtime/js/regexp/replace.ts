/** `RegExp.prototype[Symbol.replace]`. */
import { type int, max, min, reinterpret, type Value } from "../../system.ts";
import { toClampedInteger, toText } from "../core/convert.ts";
import { isCallable } from "../core/function.ts";
import { List } from "../core/list.ts";
import type { JSObject } from "../core/object.ts";
import { getIndex, lengthOf } from "../core/properties.ts";
import { substring } from "../core/string.ts";
import { StringBuilder } from "../core/string-builder.ts";
import { appendReplacement, hasSubstitutions } from "../string/substitution.ts";
import { PatternFlag } from "./pattern/program.ts";
import { flagsOf } from "./protocols.ts";
import {
  capturedTexts,
  execRegExp,
  findNextMatch,
  indexAfterMatch,
  isFastRegExp,
  type JSRegExp,
  makeGroups,
  runRegExp,
  setLastIndex,
  stepOverEmptyMatch,
} from "./regexp.ts";
import { groupEnd, groupStart, type Pattern } from "./search.ts";

export function replaceMatches(regExp: JSObject, text: string, given: Value): string {
  const replacement = isCallable(given) ? given : toText(given);
  if (isFastRegExp(regExp)) return replaceQuickly(regExp, text, replacement);
  const results = collectResults(regExp, text);
  const output = new StringBuilder();
  let copied = 0;
  for (let index = 0; index < results.length; index++) {
    const result = results.at(index);
    const count = max(lengthOf(result), 1);
    const matched = toText(getIndex(result, 0));
    const position = min(max(toClampedInteger(result.get("index", result)), 0), text.length);
    const captures = new List();
    captures.push(matched);
    for (let group = 1; group < count; group++) {
      const capture = getIndex(result, group);
      captures.push(capture === undefined ? undefined : toText(capture));
    }
    const piece = new StringBuilder();
    appendReplacement(
      piece,
      replacement,
      text,
      position,
      captures.finish(),
      result.get("groups", result),
    );
    if (position < copied) continue;
    output.appendRange(text, copied, position);
    output.append(piece.finish());
    copied = position + matched.length;
  }
  output.appendRange(text, min(copied, text.length), text.length);
  return output.finish();
}

function collectResults(regExp: JSObject, text: string): List<JSObject> {
  const flags = flagsOf(regExp);
  const results = new List<JSObject>();
  if ((flags & PatternFlag.Global) !== 0) setLastIndex(regExp, 0);
  for (let result = execRegExp(regExp, text); result !== null; result = execRegExp(regExp, text)) {
    results.push(result);
    if ((flags & PatternFlag.Global) === 0) break;
    if (toText(getIndex(result, 0)).length === 0) {
      stepOverEmptyMatch(regExp, text, (flags & PatternFlag.EitherUnicode) !== 0);
    }
  }
  return results;
}

/** Matching and replacing take turns, which only the legacy properties of `RegExp` can tell. */
function replaceQuickly(regExp: JSRegExp, text: string, replacement: Value): string {
  const pattern = regExp.pattern;
  const isGlobal = pattern.has(PatternFlag.Global);
  if (isGlobal) setLastIndex(regExp, 0);
  if (!(isGlobal ? findNextMatch(pattern, text, 0) : runRegExp(regExp, text))) return text;
  const isPlain = !isCallable(replacement) && !hasSubstitutions(reinterpret<string>(replacement));
  if (isPlain && !isGlobal) {
    const after = substring(text, groupEnd(0), text.length);
    return substring(text, 0, groupStart(0)) + reinterpret<string>(replacement) + after;
  }
  const output = new StringBuilder();
  let copied = 0;
  let next: int;
  do {
    output.appendRange(text, copied, max(copied, groupStart(0)));
    copied = groupEnd(0);
    next = indexAfterMatch(pattern, text);
    if (isPlain) output.append(reinterpret<string>(replacement));
    else appendForMatch(output, pattern, text, replacement);
  } while (isGlobal && findNextMatch(pattern, text, next));
  output.appendRange(text, copied, text.length);
  return output.finish();
}

function appendForMatch(
  output: StringBuilder,
  pattern: Pattern,
  text: string,
  replacement: Value,
): void {
  const captures = capturedTexts(pattern, text);
  const groups = pattern.hasNames() ? makeGroups(pattern, captures) : undefined;
  appendReplacement(output, replacement, text, groupStart(0), captures, groups);
}
