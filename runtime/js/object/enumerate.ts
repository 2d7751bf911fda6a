/** Listing an object's enumerable properties. Most objects are read straight from their shape. */

import { ValueList } from "../../heap/cell.ts";
import type { int, Value } from "../../system.ts";
import { arrayOfList, arrayOfRange, type JSArray, makeArray, makePair } from "../core/array.ts";
import { Attributes } from "../core/descriptor.ts";
import { type Key, keyToValue } from "../core/key.ts";
import { isPristine, type JSObject } from "../core/object.ts";
import { setProperty } from "../core/properties.ts";
import { NOT_FOUND, type PropertyTable } from "../core/property-table.ts";
import { OBJECT_SHAPE, ObjectPrototype } from "../core/prototypes.ts";
import { type Shape, ShapeFlag } from "../core/shape.ts";
import { isString } from "../core/string.ts";
import { JSSymbol } from "../core/symbol.ts";

export enum Listing {
  Keys,
  Values,
  Entries,
}

/** Whether its shape lists all its keys, and lists the strings among them in order. @inline */
export function isPlainRecord(object: JSObject): boolean {
  const shape = object.shape;
  return shape.classId === OBJECT_SHAPE.classId && !shape.has(ShapeFlag.HasIndexKeys);
}

export function isEnumerableOwn(object: JSObject, key: Key): boolean {
  if (object.isOrdinary(key)) {
    const slot = object.findSlot(key);
    return slot !== NOT_FOUND && (object.attributesAt(slot) & Attributes.Enumerable) !== 0;
  }
  const own = object.getOwn(key);
  return own === undefined ? false : own.isEnumerable;
}

/** EnumerableOwnProperties. */
export function listProperties(object: JSObject, listing: Listing): JSArray {
  if (isPlainRecord(object)) {
    if (listing === Listing.Keys) return listShapeKeys(object.shape);
    if (holdsOnlyData(object.shape)) return listSlots(object, listing);
  }
  const keys = object.ownKeys();
  const result = makeArray(keys.length);
  for (const key of keys) {
    if (key instanceof JSSymbol || !isEnumerableOwn(object, key)) continue;
    result.push(
      listed(listing, key, listing === Listing.Keys ? undefined : object.get(key, object)),
    );
  }
  return result;
}

/** @inline */
function listed(listing: Listing, key: Key, value: Value): Value {
  if (listing === Listing.Values) return value;
  return listing === Listing.Keys ? keyToValue(key) : makePair(keyToValue(key), value);
}

/** @inline */
function isListed(table: PropertyTable, slot: int): boolean {
  return (table.attributesAt(slot) & Attributes.Enumerable) !== 0 && isString(table.keyAt(slot));
}

function listShapeKeys(shape: Shape): JSArray {
  const table = shape.table;
  const keys = new ValueList(shape.count);
  let count = 0;
  for (let slot = 0; slot < keys.length; slot++) {
    if (isListed(table, slot)) keys[count++] = table.keyAt(slot);
  }
  return count === keys.length ? arrayOfList(keys) : arrayOfRange(keys, 0, count);
}

function listSlots(object: JSObject, listing: Listing): JSArray {
  const shape = object.shape;
  const result = makeArray(shape.count - shape.deletedCount);
  for (let slot = 0; slot < shape.count; slot++) {
    if (!isListed(shape.table, slot)) continue;
    result.push(listed(listing, shape.table.keyAt(slot), object.slotAt(slot)));
  }
  return result;
}

/** Whether reading its properties runs no code, and none is keyed by a symbol. */
function holdsOnlyData(shape: Shape): boolean {
  for (let slot = 0; slot < shape.count; slot++) {
    if (shape.table.keyAt(slot) instanceof JSSymbol) return false;
    if ((shape.table.attributesAt(slot) & Attributes.Accessor) !== 0) return false;
  }
  return true;
}

/** One source of `Object.assign`. */
export function assignProperties(target: JSObject, source: JSObject): void {
  const shape = source.shape;
  if (!isPlainRecord(source) || shape.has(ShapeFlag.Unique) || !holdsOnlyData(shape)) {
    for (const key of source.ownKeys()) assignProperty(target, source, key);
    return;
  }
  // A shared shape never changes, so it goes on listing the keys if a setter changes the source.
  for (let slot = 0; slot < shape.count; slot++) {
    const key = shape.table.keyAt(slot);
    if (source.shape !== shape) assignProperty(target, source, key);
    else if ((shape.table.attributesAt(slot) & Attributes.Enumerable) !== 0) {
      if (takesAsNew(target, key)) target.addProperty(key, source.slotAt(slot), Attributes.Plain);
      else setProperty(target, key, source.slotAt(slot));
    }
  }
}

/** Whether assigning to the key can only add a property. @inline */
function takesAsNew(target: JSObject, key: Key): boolean {
  const shape = target.shape;
  if (shape.prototype !== ObjectPrototype || !isPristine(ObjectPrototype)) return false;
  if (!isPlainRecord(target) || shape.has(ShapeFlag.NotExtensible)) return false;
  return key !== "__proto__" && target.findSlot(key) === NOT_FOUND;
}

function assignProperty(target: JSObject, source: JSObject, key: Key): void {
  if (isEnumerableOwn(source, key)) setProperty(target, key, source.get(key, source));
}

/** An array of the object's own keys, of either kind or both. */
export function listOwnKeys(object: JSObject, hasStrings: boolean, hasSymbols: boolean): JSArray {
  const keys = object.ownKeys();
  const result = makeArray(hasStrings ? keys.length : 0);
  for (const key of keys) {
    if (key instanceof JSSymbol ? hasSymbols : hasStrings) result.push(keyToValue(key));
  }
  return result;
}
