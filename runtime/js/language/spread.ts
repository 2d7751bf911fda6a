/** Spread and rest, in arrays, calls and objects. */

import type { ValueList } from "../../heap/cell.ts";
import { copyValues } from "../../heap/manager.ts";
import { isNullish } from "../../heap/values.ts";
import { hole, likely, reinterpret, unlikely, type Value } from "../../system.ts";
import type { JSArray } from "../core/array.ts";
import { arraysAreOrdinary } from "../core/assumptions.ts";
import { enterWithList } from "../core/call.ts";
import { toKey, toObject } from "../core/convert.ts";
import { Attributes } from "../core/descriptor.ts";
import { describeValue, throwTypeError } from "../core/errors.ts";
import type { JSFunction } from "../core/function.ts";
import { arrayIteratorsArePlain, getIterator, iteratesPlainly } from "../core/iteration.ts";
import type { Key } from "../core/key.ts";
import { NO_VALUES } from "../core/list.ts";
import { makeObject } from "../core/make.ts";
import type { JSObject } from "../core/object.ts";
import { OBJECT_SHAPE } from "../core/prototypes.ts";
import { ShapeFlag } from "../core/shape.ts";
import { isString } from "../core/string.ts";
import { isEnumerableOwn } from "../object/enumerate.ts";
import { checkCallee, constructEntryOf } from "./invocation.ts";

/** @inline */
export function arraysIteratePlainly(): boolean {
  return likely(arraysAreOrdinary && arrayIteratorsArePlain());
}

export function appendItem(array: JSArray, item: Value): void {
  array.push(item);
}

export function appendSpread(array: JSArray, iterable: Value, name: string): void {
  if (iteratesPlainly(iterable)) {
    const start = array.length;
    array.resize(start + iterable.length);
    const items = array.items;
    copyValues(items, start, iterable.items, 0, iterable.length);
    for (let index = start; index < start + iterable.length; index++) {
      if (unlikely(items[index] === hole)) items[index] = undefined;
    }
    return;
  }
  const record = getIterator(iterable, name);
  for (let item = record.step(); item !== hole; item = record.step()) array.push(item);
}

export function callSpread(callee: Value, name: string, receiver: Value, values: JSArray): Value {
  checkCallee(callee, name);
  const target = reinterpret<JSFunction>(callee);
  return enterWithList(target.entry, target, receiver, values.items, 0, values.length);
}

export function constructSpread(
  callee: Value,
  name: string,
  newTarget: Value,
  values: JSArray,
): JSObject {
  const entry = constructEntryOf(callee, name);
  const target = reinterpret<JSFunction>(callee);
  return reinterpret<JSObject>(
    enterWithList(entry, target, newTarget, values.items, 0, values.length),
  );
}

export function spreadProperties(target: JSObject, source: Value): void {
  if (!isNullish(source)) copyDataProperties(target, toObject(source), NO_VALUES);
}

/** `taken` holds the keys that the pattern has named. */
export function restOfProperties(source: Value, taken: ValueList): JSObject {
  for (let index = 0; index < taken.length; index++) taken[index] = toKey(taken[index]);
  const rest = makeObject();
  copyDataProperties(rest, toObject(source), taken);
  return rest;
}

function copyDataProperties(target: JSObject, source: JSObject, excluded: ValueList): void {
  if (hasOnlyPlainProperties(source)) {
    const shape = source.shape;
    const isFirst = target.shape.count === 0;
    for (let slot = 0; slot < shape.count; slot++) {
      const key = shape.table.keyAt(slot);
      if (includesKey(excluded, key)) continue;
      if (isFirst) target.appendProperty(key, source.slotAt(slot), Attributes.Plain);
      else target.create(key, source.slotAt(slot));
    }
    return;
  }
  for (const key of source.ownKeys()) {
    if (includesKey(excluded, key)) continue;
    if (isEnumerableOwn(source, key)) target.create(key, source.get(key, source));
  }
}

/** Whether its slots are its enumerable properties, in order, with no getter among them. */
function hasOnlyPlainProperties(object: JSObject): boolean {
  const shape = object.shape;
  if (shape.classId !== OBJECT_SHAPE.classId || shape.has(ShapeFlag.Unique)) return false;
  for (let slot = 0; slot < shape.count; slot++) {
    const kind = shape.table.attributesAt(slot) & (Attributes.Enumerable | Attributes.Accessor);
    if (kind !== Attributes.Enumerable || !isString(shape.table.keyAt(slot))) return false;
  }
  return true;
}

function includesKey(keys: ValueList, key: Key): boolean {
  for (const other of keys) if (reinterpret<Key>(other) === key) return true;
  return false;
}

/** `subject` is as in "property 'a' of ". The name is empty if the value has none. @cold */
export function throwNotDestructurable(value: Value, subject: string, name: string): never {
  const shown = describeValue(value);
  throwTypeError(`Cannot destructure ${subject}'${name === "" ? shown : name}' as it is ${shown}.`);
}
