/** Sealing and freezing, and the changes to an object as a whole that throw when refused. */
import { ValueList } from "../../heap/cell.ts";
import { hole, type int, max, reinterpret, type Value } from "../../system.ts";
import { JSTypedArray } from "../buffers/typed-array.ts";
import { JSArray } from "../core/array.ts";
import { Attributes, Descriptor, Fields } from "../core/descriptor.ts";
import { describeValue, throwTypeError } from "../core/errors.ts";
import { isPrivateKey } from "../core/key.ts";
import { NO_VALUES } from "../core/list.ts";
import { JSObject } from "../core/object.ts";
import { defineProperty } from "../core/properties.ts";
import { NO_PROPERTIES, type PropertyTable } from "../core/property-table.ts";
import { ARRAY_SHAPE, ObjectPrototype } from "../core/prototypes.ts";
import { Shape, ShapeFlag } from "../core/shape.ts";
import { isPlainRecord } from "./enumerate.ts";

/** The `Attributes` that each level takes from every property: Configurable, and Writable too. */
export enum Integrity {
  Sealed = 4,
  Frozen = 5,
}

const RECENT_SHAPES = 128;
/** Pairs of a shape and its sealed or frozen form. The two levels use alternate pairs. */
const recentShapes = new ValueList(RECENT_SHAPES * 2);

/** The table of indexes is never freed, which is what limits it. */
const LONGEST_SHARING = 4096;
const frozenArrayShapes = new ValueList(RECENT_SHAPES);
let frozenIndexes: PropertyTable | undefined;
let frozenIndexCount: int = 0;

export function forbidExtensions(object: JSObject): void {
  if (object.preventExtensions()) return;
  if (object.isProxy()) throwTypeError("'preventExtensions' on proxy: trap returned falsish");
  throwTypeError("Cannot prevent extensions");
}

/** Objects that shared a shape go on sharing one, so that the caches of their readers still hit. */
function restrictedShape(shape: Shape, level: Integrity): Shape {
  const entry = ((shape.identityHash() * 2 + level) % RECENT_SHAPES) * 2;
  if (recentShapes[entry] === shape) return reinterpret<Shape>(recentShapes[entry + 1]);
  const restricted = shape.copy();
  const table = shape.table.copy(shape.count, shape.count);
  for (let slot = 0; slot < shape.count; slot++) {
    if (!isPrivateKey(table.keyAt(slot)))
      table.setAttributes(slot, table.attributesAt(slot) & ~level);
  }
  restricted.table = table;
  restricted.flags |= ShapeFlag.NotExtensible;
  recentShapes[entry] = shape;
  recentShapes[entry + 1] = restricted;
  return restricted;
}

/** Frozen arrays with no holes share a shape for each length, and those share a table. */
function shapeOfFrozenArray(length: int): Shape {
  const known = frozenArrayShapes[length % frozenArrayShapes.length];
  if (known instanceof Shape && known.count === length) return known;
  let table = frozenIndexes ?? NO_PROPERTIES;
  for (let index = frozenIndexCount; index < length; index++)
    table = table.extended(index, index, Attributes.Enumerable);
  const shape = ARRAY_SHAPE.copy();
  shape.table = table;
  shape.count = length;
  shape.flags |=
    ShapeFlag.Sparse | ShapeFlag.FixedLength | ShapeFlag.NotExtensible | ShapeFlag.HasIndexKeys;
  frozenIndexes = table;
  frozenIndexCount = max(frozenIndexCount, length);
  frozenArrayShapes[length % frozenArrayShapes.length] = shape;
  return shape;
}

/** Returns false, with nothing done, unless the array is plain, short and without holes. */
function freezeQuickly(array: JSArray): boolean {
  const items = array.items;
  const length = array.length;
  if (array.layout !== ARRAY_SHAPE || length > LONGEST_SHARING) return false;
  for (let index = 0; index < length; index++) if (items[index] === hole) return false;
  const shape = shapeOfFrozenArray(length);
  if (length === 0) array.layout = shape;
  else array.advanceTo(shape, items[length - 1]);
  for (let index = 0; index < length - 1; index++) array.setSlot(index, items[index]);
  array.items = NO_VALUES;
  return true;
}

/** SetIntegrityLevel. */
export function setIntegrity(object: JSObject, level: Integrity): void {
  if (level === Integrity.Frozen && object instanceof JSArray && freezeQuickly(object)) return;
  if (isPlainRecord(object) && !object.shape.has(ShapeFlag.Unique)) {
    object.layout = restrictedShape(object.shape, level);
    return;
  }
  forbidExtensions(object);
  if (level === Integrity.Frozen && object instanceof JSTypedArray && object.length > 0) {
    throwTypeError("Cannot freeze array buffer views with elements");
  }
  const sealing = new Descriptor(Fields.Configurable, Attributes.None);
  const freezing = new Descriptor(Fields.Configurable | Fields.Writable, Attributes.None);
  for (const key of object.ownKeys()) {
    if (level === Integrity.Sealed) {
      defineProperty(object, key, sealing);
      continue;
    }
    const own = object.getOwn(key);
    if (own !== undefined) defineProperty(object, key, own.isAccessor ? sealing : freezing);
  }
}

/** TestIntegrityLevel, for any value. */
export function hasIntegrity(value: Value, level: Integrity): boolean {
  if (!(value instanceof JSObject)) return true;
  if (value.isExtensible()) return false;
  const shape = value.shape;
  if (isPlainRecord(value) || shape.has(ShapeFlag.FixedLength)) return isRestricted(shape, level);
  for (const key of value.ownKeys()) {
    const own = value.getOwn(key);
    if (own !== undefined && (own.attributes & level) !== 0) return false;
  }
  return true;
}

function isRestricted(shape: Shape, level: Integrity): boolean {
  const table = shape.table;
  for (let slot = 0; slot < shape.count; slot++) {
    if ((table.attributesAt(slot) & level) === 0 || table.isDeleted(slot)) continue;
    if (!isPrivateKey(table.keyAt(slot))) return false;
  }
  return true;
}

export function requirePrototype(value: Value): JSObject | null {
  if (value === null) return null;
  if (value instanceof JSObject) return value;
  throwTypeError(`Object prototype may only be an Object or null: ${describeValue(value)}`);
}

export function changePrototype(object: JSObject, prototype: JSObject | null): void {
  if (object.setPrototype(prototype)) return;
  if (object.isProxy()) {
    throwTypeError("'setPrototypeOf' on proxy: trap returned falsish for property 'undefined'");
  }
  if (object === ObjectPrototype) {
    throwTypeError("Immutable prototype object 'Object.prototype' cannot have their prototype set");
  }
  if (object.isExtensible()) throwTypeError("Cyclic __proto__ value");
  throwTypeError(`${describeValue(object)} is not extensible`);
}
