/**
 * What `match`, `matchAll`, `search` and `split` do with a regular expression. Each follows the
 * standard step by step, after a short cut for one that nobody has tampered with.
 */
import { hole, type int, min, type Value } from "../../system.ts";
import { type JSArray, makeArray } from "../core/array.ts";
import { construct } from "../core/call.ts";
import { sameValue } from "../core/compare.ts";
import { toLength, toText, toUint32 } from "../core/convert.ts";
import { defineObject, defineProperties, defineShape, methodOf } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { throwIncompatibleReceiver } from "../core/errors.ts";
import { NativeIterator } from "../core/iteration.ts";
import { isUnchanged, JSObject } from "../core/object.ts";
import { getIndex, lengthOf, setProperty, speciesConstructor } from "../core/properties.ts";
import { IteratorPrototype } from "../core/prototypes.ts";
import type { Shape } from "../core/shape.ts";
import { substring } from "../core/string.ts";
import { isOneOf } from "../unicode/characters.ts";
import { RegExpConstructor } from "./constructor.ts";
import { FLAG_LETTERS, PatternFlag } from "./pattern/program.ts";
import {
  execRegExp,
  findNextMatch,
  indexAfter,
  indexAfterMatch,
  isFastRegExp,
  makeRegExp,
  setLastIndex,
  stepOverEmptyMatch,
} from "./regexp.ts";
import { findMatch, groupEnd, groupStart, groupText, type Pattern } from "./search.ts";

function flagsInText(letters: string): int {
  let flags = 0;
  for (let bit = 0; bit < FLAG_LETTERS.length; bit++) {
    if (isOneOf(FLAG_LETTERS.charCodeAt(bit), letters)) flags |= 1 << bit;
  }
  return flags;
}

/** The flags that its `flags` property names. */
export function flagsOf(regExp: JSObject): int {
  return isFastRegExp(regExp)
    ? regExp.pattern.flags
    : flagsInText(toText(regExp.get("flags", regExp)));
}

export function matchRegExp(regExp: JSObject, text: string): Value {
  const flags = flagsOf(regExp);
  if ((flags & PatternFlag.Global) === 0) return execRegExp(regExp, text);
  setLastIndex(regExp, 0);
  const matches = makeArray();
  if (isFastRegExp(regExp)) {
    const pattern = regExp.pattern;
    for (let next = 0; findNextMatch(pattern, text, next); next = indexAfterMatch(pattern, text)) {
      matches.push(groupText(text, 0));
    }
  } else {
    for (
      let result = execRegExp(regExp, text);
      result !== null;
      result = execRegExp(regExp, text)
    ) {
      const matched = toText(getIndex(result, 0));
      matches.push(matched);
      if (matched.length === 0)
        stepOverEmptyMatch(regExp, text, (flags & PatternFlag.EitherUnicode) !== 0);
    }
  }
  return matches.length === 0 ? null : matches;
}

export function searchRegExp(regExp: JSObject, text: string): Value {
  if (isFastRegExp(regExp)) return findNextMatch(regExp.pattern, text, 0) ? groupStart(0) : -1;
  const previous = regExp.get("lastIndex", regExp);
  if (!sameValue(previous, 0)) setLastIndex(regExp, 0);
  const result = execRegExp(regExp, text);
  if (!sameValue(regExp.get("lastIndex", regExp), previous))
    setProperty(regExp, "lastIndex", previous);
  return result === null ? -1 : result.get("index", result);
}

export function toSplitLimit(limit: Value): int {
  return limit === undefined ? 0xffffffff : toUint32(limit);
}

export function splitByRegExp(regExp: JSObject, text: string, limit: Value): JSArray {
  if (isFastRegExp(regExp) && isUnchanged(RegExpConstructor) && !(limit instanceof JSObject)) {
    return splitQuickly(regExp.pattern, text, toSplitLimit(limit));
  }
  const maker = speciesConstructor(regExp, RegExpConstructor);
  const letters = toText(regExp.get("flags", regExp));
  const flags = flagsInText(letters);
  const splitter = construct(
    maker,
    2,
    regExp,
    (flags & PatternFlag.Sticky) === 0 ? `${letters}y` : letters,
  );
  const most = toSplitLimit(limit);
  const parts = makeArray();
  if (most === 0 || (text.length === 0 && execRegExp(splitter, text) !== null)) return parts;
  let start = 0;
  for (let index = 0; index < text.length; ) {
    setLastIndex(splitter, index);
    const result = execRegExp(splitter, text);
    const end =
      result === null ? start : min(toLength(splitter.get("lastIndex", splitter)), text.length);
    if (result === null || end === start) {
      index = indexAfter(text, index, (flags & PatternFlag.EitherUnicode) !== 0);
      continue;
    }
    parts.push(substring(text, start, index));
    const count = parts.length < most ? lengthOf(result) : 0;
    for (let group = 1; group < count && parts.length < most; group++)
      parts.push(getIndex(result, group));
    if (parts.length === most) return parts;
    start = end;
    index = end;
  }
  parts.push(substring(text, start, text.length));
  return parts;
}

function splitQuickly(pattern: Pattern, text: string, most: int): JSArray {
  const parts = makeArray();
  if (most === 0 || (text.length === 0 && findMatch(pattern, text, 0, false))) return parts;
  let start = 0;
  for (let index = 0; index < text.length && findMatch(pattern, text, index, false); ) {
    if (groupStart(0) === text.length) break;
    if (groupEnd(0) === start) {
      index = indexAfterMatch(pattern, text);
      continue;
    }
    parts.push(substring(text, start, groupStart(0)));
    for (let group = 1; group < pattern.groupCount && parts.length < most; group++)
      parts.push(groupText(text, group));
    if (parts.length === most) return parts;
    start = groupEnd(0);
    index = start;
  }
  parts.push(substring(text, start, text.length));
  return parts;
}

const MatchIteratorPrototype = defineObject(IteratorPrototype);
const MatchIteratorNext = methodOf(MatchIteratorPrototype, "next");

class MatchIterator extends NativeIterator {
  private isDone: boolean = false;

  constructor(
    shape: Shape,
    readonly regExp: JSObject,
    readonly text: string,
    readonly flags: int,
  ) {
    super(shape);
  }

  step(): Value {
    if (this.isDone) return hole;
    const result = execRegExp(this.regExp, this.text);
    this.isDone = result === null || (this.flags & PatternFlag.Global) === 0;
    if (result === null) return hole;
    if (!this.isDone && toText(getIndex(result, 0)).length === 0) {
      stepOverEmptyMatch(this.regExp, this.text, (this.flags & PatternFlag.EitherUnicode) !== 0);
    }
    return result;
  }

  isOwnNext(method: Value): boolean {
    return method === MatchIteratorNext;
  }
}

const MATCH_ITERATOR_SHAPE = defineShape(MatchIterator, MatchIteratorPrototype);

export function iterateMatches(regExp: JSObject, text: string): JSObject {
  let matcher: JSObject;
  let flags: int;
  if (isFastRegExp(regExp) && isUnchanged(RegExpConstructor)) {
    matcher = makeRegExp(regExp.pattern);
    flags = regExp.pattern.flags;
  } else {
    const maker = speciesConstructor(regExp, RegExpConstructor);
    const letters = toText(regExp.get("flags", regExp));
    matcher = construct(maker, 2, regExp, letters);
    flags = flagsInText(letters);
  }
  setLastIndex(matcher, toLength(regExp.get("lastIndex", regExp)));
  return new MatchIterator(MATCH_ITERATOR_SHAPE, matcher, text, flags);
}

defineProperties(MatchIteratorPrototype, {
  next(): Value {
    if (this instanceof MatchIterator) return this.nextResult();
    throwIncompatibleReceiver("%RegExpStringIterator%.prototype.next", this);
  },
});

defineProperties(
  MatchIteratorPrototype,
  { [Symbol.toStringTag]: "RegExp String Iterator" },
  Attributes.Configurable,
);
