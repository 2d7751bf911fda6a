/** Property descriptors to and from the objects that programs see. */

import type { Value } from "../../system.ts";
import { toBoolean } from "../core/convert.ts";
import { defineShape } from "../core/declare.ts";
import { Descriptor, Fields } from "../core/descriptor.ts";
import { describeValue, throwTypeError } from "../core/errors.ts";
import { isCallable } from "../core/function.ts";
import type { Key } from "../core/key.ts";
import { makeObject } from "../core/make.ts";
import { JSObject } from "../core/object.ts";
import { ObjectPrototype } from "../core/prototypes.ts";

const DATA_DESCRIPTOR_SHAPE = defineShape(JSObject, ObjectPrototype, [
  "value",
  "writable",
  "enumerable",
  "configurable",
]);
const ACCESSOR_DESCRIPTOR_SHAPE = defineShape(JSObject, ObjectPrototype, [
  "get",
  "set",
  "enumerable",
  "configurable",
]);

/** FromPropertyDescriptor. */
export function objectOfDescriptor(descriptor: Descriptor | undefined): Value {
  if (descriptor === undefined) return undefined;
  const isAccessor = descriptor.fields === Fields.WholeAccessor;
  if (!isAccessor && descriptor.fields !== Fields.WholeData) return objectOfPartial(descriptor);
  const object = new JSObject(isAccessor ? ACCESSOR_DESCRIPTOR_SHAPE : DATA_DESCRIPTOR_SHAPE);
  if (isAccessor) {
    object.setSlot(0, descriptor.getter);
    object.setSlot(1, descriptor.setter);
  } else {
    object.setSlot(0, descriptor.value);
    object.setSlot(1, descriptor.isWritable);
  }
  object.setSlot(2, descriptor.isEnumerable);
  object.setSlot(3, descriptor.isConfigurable);
  return object;
}

function objectOfPartial(descriptor: Descriptor): JSObject {
  const object = makeObject();
  if (descriptor.has(Fields.Value)) object.create("value", descriptor.value);
  if (descriptor.has(Fields.Writable)) object.create("writable", descriptor.isWritable);
  if (descriptor.has(Fields.Getter)) object.create("get", descriptor.getter);
  if (descriptor.has(Fields.Setter)) object.create("set", descriptor.setter);
  if (descriptor.has(Fields.Enumerable)) object.create("enumerable", descriptor.isEnumerable);
  if (descriptor.has(Fields.Configurable)) object.create("configurable", descriptor.isConfigurable);
  return object;
}

/** ToPropertyDescriptor. */
export function toDescriptor(source: Value): Descriptor {
  if (!(source instanceof JSObject)) {
    throwTypeError(`Property description must be an object: ${describeValue(source)}`);
  }
  const descriptor = new Descriptor(0, 0);
  readAttribute(descriptor, source, "enumerable", Fields.Enumerable);
  readAttribute(descriptor, source, "configurable", Fields.Configurable);
  descriptor.value = readField(descriptor, source, "value", Fields.Value);
  readAttribute(descriptor, source, "writable", Fields.Writable);
  descriptor.getter = checkAccessor(readField(descriptor, source, "get", Fields.Getter), "Getter");
  descriptor.setter = checkAccessor(readField(descriptor, source, "set", Fields.Setter), "Setter");
  if (descriptor.isAccessor && descriptor.isData) {
    throwTypeError(
      `Invalid property descriptor. Cannot both specify accessors and a value or writable attribute, ${describeValue(source)}`,
    );
  }
  return descriptor;
}

function readField(descriptor: Descriptor, source: JSObject, key: Key, field: Fields): Value {
  if (!source.has(key)) return undefined;
  descriptor.fields |= field;
  return source.get(key, source);
}

function readAttribute(descriptor: Descriptor, source: JSObject, key: Key, field: Fields): void {
  if (toBoolean(readField(descriptor, source, key, field))) descriptor.attributes |= field;
}

function checkAccessor(value: Value, role: string): Value {
  if (value === undefined || isCallable(value)) return value;
  throwTypeError(`${role} must be a function: ${describeValue(value)}`);
}
