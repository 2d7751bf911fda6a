/** The methods of strings that hand over to a regular expression, or else search for plain text. */
import { ValueList } from "../../heap/cell.ts";
import { isNullish } from "../../heap/values.ts";
import { type int, max, min, reinterpret, type Value } from "../../system.ts";
import { arrayOfList, type JSArray, makeArray } from "../core/array.ts";
import { call1, call2 } from "../core/call.ts";
import { toText } from "../core/convert.ts";
import { defineProperties } from "../core/declare.ts";
import { throwTypeError } from "../core/errors.ts";
import { isCallable, type JSFunction } from "../core/function.ts";
import type { Key } from "../core/key.ts";
import { isPristine } from "../core/object.ts";
import { getMethod, getProperty } from "../core/properties.ts";
import { ObjectPrototype, StringPrototype } from "../core/prototypes.ts";
import { isString, stringOfUnit, substring } from "../core/string.ts";
import { StringBuilder } from "../core/string-builder.ts";
import { toPattern } from "../regexp/constructor.ts";
import { PatternFlag } from "../regexp/pattern/program.ts";
import { matchRegExp, toSplitLimit } from "../regexp/protocols.ts";
import { isFastRegExp, isRegExp, makeRegExp } from "../regexp/regexp.ts";
import { checkStringReceiver } from "./receiver.ts";
import { indexOfText } from "./search.ts";
import { appendReplacement, hasSubstitutions } from "./substitution.ts";

/** The method through which an argument takes the work over, if it has one. */
function protocolOf(argument: Value, key: Key): JSFunction | undefined {
  if (isString(argument) && isPristine(StringPrototype) && isPristine(ObjectPrototype))
    return undefined;
  return isNullish(argument) ? undefined : getMethod(argument, key);
}

/** `match`, `matchAll` and `search`. */
function delegate(receiver: Value, regExp: Value, key: Key, flags: Value): Value {
  const method = protocolOf(regExp, key);
  if (method !== undefined) return call1(method, regExp, receiver);
  const text = toText(receiver);
  const made = makeRegExp(toPattern(regExp, flags));
  return call1(made.get(key, made), made, text);
}

function requireGlobal(search: Value, method: string): void {
  if (isFastRegExp(search) ? search.pattern.has(PatternFlag.Global) : !isRegExp(search)) return;
  const flags = getProperty(search, "flags");
  if (isNullish(flags) || indexOfText(toText(flags), "g", 0) < 0) {
    throwTypeError(`String.prototype.${method} called with a non-global RegExp argument`);
  }
}

function replaceText(receiver: Value, search: Value, given: Value, replacesAll: boolean): Value {
  const method = protocolOf(search, Symbol.replace);
  if (method !== undefined) return call2(method, search, receiver, given);
  const text = toText(receiver);
  const wanted = toText(search);
  const replacement = isCallable(given) ? given : toText(given);
  let found = indexOfText(text, wanted, 0);
  if (found < 0) return text;
  const isPlain = isString(replacement) && !hasSubstitutions(replacement);
  const captures = new ValueList(1);
  captures[0] = wanted;
  const output = new StringBuilder();
  let copied = 0;
  do {
    output.appendRange(text, copied, found);
    if (isPlain) output.append(reinterpret<string>(replacement));
    else appendReplacement(output, replacement, text, found, captures, undefined);
    copied = found + wanted.length;
    found = replacesAll ? indexOfText(text, wanted, found + max(wanted.length, 1)) : -1;
  } while (found >= 0);
  return output.finish() + substring(text, copied, text.length);
}

function splitIntoUnits(text: string, count: int): JSArray {
  const units = new ValueList(count);
  for (let index = 0; index < count; index++) units[index] = stringOfUnit(text.charCodeAt(index));
  return arrayOfList(units);
}

function splitByText(text: string, separator: string, most: int): JSArray {
  const parts = makeArray(8);
  for (let start = 0; parts.length < most; ) {
    const found = indexOfText(text, separator, start);
    parts.push(substring(text, start, found < 0 ? text.length : found));
    if (found < 0) break;
    start = found + separator.length;
  }
  return parts;
}

defineProperties(StringPrototype, {
  match(regExp: Value): Value {
    if (isString(this) && isFastRegExp(regExp)) return matchRegExp(regExp, this);
    checkStringReceiver(this, "match");
    return delegate(this, regExp, Symbol.match, undefined);
  },
  matchAll(regExp: Value): Value {
    checkStringReceiver(this, "matchAll");
    requireGlobal(regExp, "matchAll");
    return delegate(this, regExp, Symbol.matchAll, "g");
  },
  replace(search: Value, replacement: Value): Value {
    checkStringReceiver(this, "replace");
    return replaceText(this, search, replacement, false);
  },
  replaceAll(search: Value, replacement: Value): Value {
    checkStringReceiver(this, "replaceAll");
    requireGlobal(search, "replaceAll");
    return replaceText(this, search, replacement, true);
  },
  search(regExp: Value): Value {
    checkStringReceiver(this, "search");
    return delegate(this, regExp, Symbol.search, undefined);
  },
  split(separator: Value, limit: Value): Value {
    checkStringReceiver(this, "split");
    const method = protocolOf(separator, Symbol.split);
    if (method !== undefined) return call2(method, separator, this, limit);
    const text = toText(this);
    const most = toSplitLimit(limit);
    const wanted = toText(separator);
    if (separator === undefined) {
      const whole = makeArray(1);
      if (most > 0) whole.push(text);
      return whole;
    }
    return wanted.length === 0
      ? splitIntoUnits(text, min(most, text.length))
      : splitByText(text, wanted, most);
  },
});
