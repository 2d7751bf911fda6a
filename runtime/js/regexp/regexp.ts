/** RegExp objects, and the standard's operations that run them. */
import { ValueList } from "../../heap/cell.ts";
import { boxNumber, integerOf, isCell, isInteger } from "../../heap/values.ts";
import { type double, type int, likely, reinterpret, type Value } from "../../system.ts";
import { arrayOfList, JSArray } from "../core/array.ts";
import { call1 } from "../core/call.ts";
import { toBoolean, toLength } from "../core/convert.ts";
import { defineObject, defineShape } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { describeValue, throwIncompatibleReceiver, throwTypeError } from "../core/errors.ts";
import { isCallable } from "../core/function.ts";
import { type Key, keyOfString } from "../core/key.ts";
import { List } from "../core/list.ts";
import { makeObjectWith } from "../core/make.ts";
import { isUnchanged, JSObject } from "../core/object.ts";
import { setProperty } from "../core/properties.ts";
import { ArrayPrototype, ObjectPrototype } from "../core/prototypes.ts";
import type { Shape } from "../core/shape.ts";
import { StringBuilder } from "../core/string-builder.ts";
import { codePointIn, unitCountOf } from "../unicode/characters.ts";
import { PatternFlag, ProgramField } from "./pattern/program.ts";
import { describeRegExp } from "./prototype.ts";
import { findMatch, groupEnd, groupStart, groupText, type Pattern } from "./search.ts";

export const RegExpPrototype = defineObject(ObjectPrototype);

export class JSRegExp extends JSObject {
  constructor(
    shape: Shape,
    public pattern: Pattern,
  ) {
    super(shape);
  }

  override builtInTag(): string {
    return "RegExp";
  }

  override inspectedText(): string {
    return describeRegExp(this);
  }
}

/** Before it has `lastIndex`, which is then always in the first slot. */
export const BARE_REGEXP_SHAPE = defineShape(JSRegExp, RegExpPrototype, [], 1);
const MATCH_SHAPE = defineShape(JSArray, ArrayPrototype, ["index", "input", "groups"]);
const INDICES_SHAPE = defineShape(JSArray, ArrayPrototype, ["groups"]);

let usualShape: Shape | undefined;

/** @inline */
export function makeRegExp(pattern: Pattern): JSRegExp {
  usualShape ??= BARE_REGEXP_SHAPE.transition("lastIndex", Attributes.Writable);
  // A new slot is zero, as `lastIndex` must be.
  return new JSRegExp(usualShape as Shape, pattern);
}

/** Whether no program code can run, nor any property be seen to be read, when it is used. @inline */
export function isFastRegExp(value: Value): value is JSRegExp {
  if (!isCell(value) || value.layout !== usualShape || !isUnchanged(RegExpPrototype)) return false;
  return isInteger(reinterpret<JSObject>(value).slotAt(0));
}

/** IsRegExp. */
export function isRegExp(value: Value): boolean {
  if (!(value instanceof JSObject)) return false;
  const matcher = value.get(Symbol.match, value);
  return matcher === undefined ? value instanceof JSRegExp : toBoolean(matcher);
}

/** @inline */
export function setLastIndex(regExp: JSObject, index: int): void {
  if (likely(regExp.shape === usualShape)) regExp.setSlot(0, index);
  else setProperty(regExp, "lastIndex", index);
}

/** RegExpBuiltinExec, but the match is left in the registers. */
export function runRegExp(regExp: JSRegExp, text: string): boolean {
  const given = regExp.slotAt(0);
  const lastIndex = likely(isInteger(given) && integerOf(given) >= 0)
    ? integerOf(given)
    : toLength(given);
  const pattern = regExp.pattern;
  if (!pattern.has(PatternFlag.Global | PatternFlag.Sticky))
    return findMatch(pattern, text, 0, false);
  const isFound =
    lastIndex <= text.length &&
    findMatch(pattern, text, lastIndex, pattern.has(PatternFlag.Sticky));
  setLastIndex(regExp, isFound ? groupEnd(0) : 0);
  return isFound;
}

/** RegExpBuiltinExec. */
export function execBuiltIn(regExp: JSRegExp, text: string): JSObject | null {
  return runRegExp(regExp, text) ? makeMatchResult(regExp.pattern, text) : null;
}

/** RegExpExec. */
export function execRegExp(regExp: JSObject, text: string): JSObject | null {
  if (isFastRegExp(regExp)) return execBuiltIn(regExp, text);
  const exec = regExp.get("exec", regExp);
  if (!isCallable(exec)) return execBuiltIn(requireRegExp(regExp, "RegExp.prototype.exec"), text);
  const result = call1(exec, regExp, text);
  if (result === null) return null;
  if (result instanceof JSObject) return result;
  throwTypeError(`${describeValue(result)} is not an object or null`);
}

/** @inline */
export function requireRegExp(receiver: Value, method: string): JSRegExp {
  if (receiver instanceof JSRegExp) return receiver;
  throwIncompatibleReceiver(method, receiver);
}

/** The text of each group of the match in the registers. @inline */
export function capturedTexts(pattern: Pattern, text: string): ValueList {
  const items = new ValueList(pattern.groupCount);
  for (let group = 0; group < pattern.groupCount; group++) items[group] = groupText(text, group);
  return items;
}

function makeMatchResult(pattern: Pattern, text: string): JSObject {
  const items = capturedTexts(pattern, text);
  const groups = pattern.hasNames() ? makeGroups(pattern, items) : undefined;
  const result = new JSArray(MATCH_SHAPE, items, items.length);
  result.setSlot(0, groupStart(0));
  result.setSlot(1, text);
  result.setSlot(2, groups);
  if (pattern.has(PatternFlag.HasIndices))
    result.addProperty("indices", makeIndices(pattern), Attributes.Plain);
  return result;
}

/** @cold */
function makeIndices(pattern: Pattern): JSArray {
  const items = new ValueList(pattern.groupCount);
  for (let group = 0; group < items.length; group++) {
    const pair = new ValueList(2);
    pair[0] = groupStart(group);
    pair[1] = groupEnd(group);
    items[group] = groupStart(group) < 0 ? undefined : arrayOfList(pair);
  }
  const indices = new JSArray(INDICES_SHAPE, items, items.length);
  indices.setSlot(0, pattern.hasNames() ? makeGroups(pattern, items) : undefined);
  return indices;
}

/** An object with the item of each named group. */
export function makeGroups(pattern: Pattern, items: ValueList): JSObject {
  pattern.names ??= readNames(pattern);
  const names = pattern.names;
  const groups = makeObjectWith(null);
  for (let index = 0; index < names.length; index += 2) {
    groups.addProperty(
      reinterpret<Key>(names[index]),
      items[integerOf(names[index + 1])],
      Attributes.Plain,
    );
  }
  return groups;
}

function readNames(pattern: Pattern): ValueList {
  const names = new List();
  for (let place = pattern.wordAt(ProgramField.Names); pattern.wordAt(place) !== 0; ) {
    const group = pattern.wordAt(place);
    const end = place + 8 + 4 * pattern.wordAt(place + 4);
    const name = new StringBuilder();
    for (place += 8; place < end; place += 4) name.appendCodePoint(pattern.wordAt(place));
    names.push(keyOfString(name.finish()));
    names.push(group);
  }
  return names.finish();
}

/** AdvanceStringIndex. */
export function indexAfter(text: string, index: int, isUnicode: boolean): int {
  return index + (isUnicode && index < text.length ? unitCountOf(codePointIn(text, index)) : 1);
}

/** Where a global search goes on after the match in the registers. @inline */
export function indexAfterMatch(pattern: Pattern, text: string): int {
  const end = groupEnd(0);
  return end > groupStart(0) ? end : indexAfter(text, end, pattern.has(PatternFlag.EitherUnicode));
}

/** `findMatch`, as the pattern's flags say, from an index that may lie past the end. @inline */
export function findNextMatch(pattern: Pattern, text: string, from: int): boolean {
  return from <= text.length && findMatch(pattern, text, from, pattern.has(PatternFlag.Sticky));
}

/** Moves `lastIndex` past an empty match. */
export function stepOverEmptyMatch(regExp: JSObject, text: string, isUnicode: boolean): void {
  // It may reach 2^53, which no tagged integer holds.
  const next: double = indexAfter(text, toLength(regExp.get("lastIndex", regExp)), isUnicode);
  setProperty(regExp, "lastIndex", boxNumber(next));
}
