/** Reading, writing and defining properties where no cache helps, as under a computed key. */
import { boxInteger, integerOf, isCell, isInteger, isNullish } from "../../heap/values.ts";
import { hole, type int, likely, reinterpret, unsignedLess, type Value } from "../../system.ts";
import { decodeInteger, holdsPlainIntegers } from "../buffers/element.ts";
import { JSTypedArray } from "../buffers/typed-array.ts";
import { isFastArray, JSArray } from "../core/array.ts";
import { toKey } from "../core/convert.ts";
import { Attributes, Descriptor, dataDescriptor, Fields } from "../core/descriptor.ts";
import { describeValue, throwTypeError } from "../core/errors.ts";
import { describeKey, type Key, keyOfString } from "../core/key.ts";
import { JSObject } from "../core/object.ts";
import {
  createProperty,
  defineProperty,
  getProperty,
  setProperty,
  trySetProperty,
} from "../core/properties.ts";
import { NOT_FOUND } from "../core/property-table.ts";
import { OBJECT_SHAPE, ObjectPrototype } from "../core/prototypes.ts";
import { ShapeFlag } from "../core/shape.ts";
import { isString, stringOfUnit } from "../core/string.ts";
import { AccessMode } from "./lookups.ts";

/** @noinline */
export function getElement(receiver: Value, key: Value): Value {
  if (isInteger(key)) {
    const index = integerOf(key);
    if (receiver instanceof JSArray) {
      const item = itemOrHole(receiver, index);
      if (item !== hole) return item;
      if (index >= 0 && index < receiver.length + 64 && isFastArray(receiver)) return undefined;
    } else if (isString(receiver) && unsignedLess(index, receiver.length)) {
      return stringOfUnit(receiver.charCodeAt(index));
    } else if (receiver instanceof JSTypedArray && unsignedLess(index, receiver.length)) {
      const bits = receiver.bitsAt(index);
      if (!holdsPlainIntegers(receiver.kind)) return receiver.decode(bits);
      return boxInteger(decodeInteger(receiver.kind, bits));
    }
  }
  return getByKey(receiver, key);
}

/** @noinline */
function getByKey(receiver: Value, given: Value): Value {
  const key = keyFor(receiver, given);
  if (isPlainObject(receiver)) {
    const slot = receiver.findSlot(key);
    if (slot !== NOT_FOUND && (receiver.attributesAt(slot) & Attributes.Accessor) === 0)
      return receiver.slotAt(slot);
  }
  return getProperty(receiver, key);
}

/** @inline */
function isPlainObject(value: Value): value is JSObject {
  return isCell(value) && value.layout.classId === OBJECT_SHAPE.classId;
}

/** A receiver that is undefined or null is reported before the key runs any code. @inline */
function keyFor(receiver: Value, key: Value): Key {
  if (isString(key)) return keyOfString(key);
  return toKey(isNullish(receiver) && key instanceof JSObject ? describeValue(key) : key);
}

/** @inline */
export function itemOrHole(array: JSArray, index: int): Value {
  const items = array.items;
  return likely(unsignedLess(index, items.length)) ? items[index] : hole;
}

/** @inline */
export function getElementInline(receiver: Value, key: Value): Value {
  if (likely(receiver instanceof JSArray && isInteger(key))) {
    const item = itemOrHole(reinterpret<JSArray>(receiver), integerOf(key));
    if (likely(item !== hole)) return item;
  }
  return getElement(receiver, key);
}

/** @noinline */
export function setElement(receiver: Value, key: Value, value: Value, mode: AccessMode): void {
  if (isInteger(key) && isFastArray(receiver)) {
    const index = integerOf(key);
    if (index === receiver.length) {
      receiver.push(value);
      return;
    }
    if (unsignedLess(index, receiver.length)) {
      receiver.items[index] = value;
      return;
    }
  } else if (receiver instanceof JSTypedArray && isInteger(key) && mode <= AccessMode.SetSloppy) {
    if (!isInteger(value) || !holdsPlainIntegers(receiver.kind))
      receiver.setElementAt(integerOf(key), value);
    else if (unsignedLess(integerOf(key), receiver.length))
      receiver.setBitsAt(integerOf(key), integerOf(value));
    return;
  }
  setByKey(receiver, key, value, mode);
}

/** @noinline */
function setByKey(receiver: Value, given: Value, value: Value, mode: AccessMode): void {
  const key = keyFor(receiver, given);
  if (mode > AccessMode.Define || !isPlainObject(receiver) || !putPlainly(receiver, key, value))
    writeByMode(receiver, key, value, mode);
}

/** Overwrites a plain property, or adds one that nothing inherited stands in the way of. @inline */
function putPlainly(object: JSObject, key: Key, value: Value): boolean {
  const slot = object.findSlot(key);
  if (slot !== NOT_FOUND) {
    if (object.attributesAt(slot) !== Attributes.Plain) return false;
    object.writeProperty(slot, value);
    return true;
  }
  const prototype = object.shape.prototype;
  const isFree =
    prototype === null ||
    (prototype === ObjectPrototype && ObjectPrototype.findSlot(key) === NOT_FOUND);
  if (!isFree || object.shape.has(ShapeFlag.NotExtensible)) return false;
  object.appendProperty(key, value, Attributes.Plain);
  return true;
}

/** @inline */
export function setElementInline(
  receiver: Value,
  key: Value,
  value: Value,
  mode: AccessMode,
): void {
  if (likely(receiver instanceof JSArray && isInteger(key))) {
    const array = reinterpret<JSArray>(receiver);
    if (likely(itemOrHole(array, integerOf(key)) !== hole)) {
      array.items[integerOf(key)] = value;
      return;
    }
  }
  setElement(receiver, key, value, mode);
}

export function writeByMode(receiver: Value, key: Key, value: Value, mode: AccessMode): void {
  switch (mode) {
    case AccessMode.Set:
      setProperty(receiver, key, value);
      break;
    case AccessMode.SetSloppy:
      trySetProperty(receiver, key, value);
      break;
    case AccessMode.Define:
      createProperty(reinterpret<JSObject>(receiver), key, value);
      break;
    case AccessMode.SetPrivate: {
      const slot = privateSlot(receiver, key, "write", "to");
      reinterpret<JSObject>(receiver).setSlot(slot, value);
      break;
    }
    default:
      definePrivateMember(reinterpret<JSObject>(receiver), key, value);
  }
}

export function getPrivateMember(receiver: Value, key: Key): Value {
  const slot = privateSlot(receiver, key, "read", "from");
  return reinterpret<JSObject>(receiver).slotAt(slot);
}

function privateSlot(receiver: Value, key: Key, verb: string, preposition: string): int {
  const slot = receiver instanceof JSObject ? receiver.findSlot(key) : NOT_FOUND;
  if (slot !== NOT_FOUND) return slot;
  const member = `private member ${describeKey(key)}`;
  throwTypeError(
    `Cannot ${verb} ${member} ${preposition} an object whose class did not declare it`,
  );
}

function definePrivateMember(object: JSObject, key: Key, value: Value): void {
  if (object.findSlot(key) !== NOT_FOUND) {
    throwTypeError(`Cannot initialize ${describeKey(key)} twice on the same object`);
  }
  object.addProperty(key, value, Attributes.Plain);
}

export function getOnBehalf(object: Value, key: Value, receiver: Value): Value {
  if (!(object instanceof JSObject)) return getElement(object, key);
  return object.get(toKey(key), receiver);
}

export function hasKey(key: Value, object: Value): boolean {
  if (object instanceof JSObject) return object.has(toKey(key));
  const sought = describeValue(key);
  throwTypeError(`Cannot use 'in' operator to search for '${sought}' in ${describeValue(object)}`);
}

export function defineHidden(object: JSObject, key: Value, value: Value): void {
  defineProperty(object, toKey(key), dataDescriptor(value, Attributes.Hidden));
}

/** A half that is undefined is left as it is. */
export function defineGetterOrSetter(
  object: JSObject,
  key: Value,
  getter: Value,
  setter: Value,
  isEnumerable: Value,
): void {
  const halves =
    (getter === undefined ? 0 : Fields.Getter) | (setter === undefined ? 0 : Fields.Setter);
  const fields = halves | Fields.Enumerable | Fields.Configurable;
  const attributes = Attributes.Configurable | (isEnumerable === true ? Attributes.Enumerable : 0);
  defineProperty(object, toKey(key), new Descriptor(fields, attributes, undefined, getter, setter));
}

export function prototypeOfOrdinary(object: JSObject): Value {
  return object.shape.prototype;
}
