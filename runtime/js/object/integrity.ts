/** Sealing and freezing, and the changes to an object as a whole that throw when refused. */

import type { Value } from "../../system.ts";
import { JSTypedArray } from "../buffers/typed-array.ts";
import { Attributes, Descriptor, Fields } from "../core/descriptor.ts";
import { describeValue, throwTypeError } from "../core/errors.ts";
import { JSObject } from "../core/object.ts";
import { defineProperty } from "../core/properties.ts";
import { ObjectPrototype } from "../core/prototypes.ts";

/** The `Attributes` that each level takes from every property: Configurable, and Writable too. */
export enum Integrity {
  Sealed = 4,
  Frozen = 5,
}

export function forbidExtensions(object: JSObject): void {
  if (object.preventExtensions()) return;
  if (object.isProxy()) throwTypeError("'preventExtensions' on proxy: trap returned falsish");
  throwTypeError("Cannot prevent extensions");
}

/** SetIntegrityLevel. */
export function setIntegrity(object: JSObject, level: Integrity): void {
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
  for (const key of value.ownKeys()) {
    const own = value.getOwn(key);
    if (own !== undefined && (own.attributes & level) !== 0) return false;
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
