/** `Object.prototype`, with the accessors of Annex B. */

import { isBoolean, isNullish, isNumber } from "../../heap/values.ts";
import { isStaticCell, type Value } from "../../system.ts";
import { JSArray } from "../core/array.ts";
import { inheritsFrom } from "../core/compare.ts";
import { toKey, toObject } from "../core/convert.ts";
import { defineProperties } from "../core/declare.ts";
import { Attributes, Descriptor, Fields } from "../core/descriptor.ts";
import { throwTypeError } from "../core/errors.ts";
import { isCallable } from "../core/function.ts";
import { isPristine, JSObject } from "../core/object.ts";
import { defineProperty, invoke, isArray } from "../core/properties.ts";
import { NOT_FOUND } from "../core/property-table.ts";
import { ArrayPrototype, ObjectPrototype } from "../core/prototypes.ts";
import { isString } from "../core/string.ts";
import { JSWrapper } from "../core/wrapper.ts";
import { JSError } from "../error/error.ts";
import { ArgumentsObject } from "../language/arguments.ts";
import { checkStack } from "../start/stack.ts";
import { isEnumerableOwn, isPlainRecord } from "./enumerate.ts";
import { changePrototype, requirePrototype } from "./integrity.ts";

/** What `Object.prototype.toString` gives. */
export function taggedText(value: Value): string {
  if (isNullish(value)) return value === null ? "[object Null]" : "[object Undefined]";
  const object = toObject(value);
  if (isPristine(ObjectPrototype)) {
    const parent = object.shape.prototype;
    const isArrayChild = parent !== null && isStaticCell(parent, ArrayPrototype);
    if (
      isArrayChild &&
      object.shape.count === 0 &&
      object instanceof JSArray &&
      isPristine(parent)
    ) {
      return "[object Array]";
    }
    const isLiteral = isPlainRecord(object) && parent === ObjectPrototype;
    if (isLiteral && object.findSlot(Symbol.toStringTag) === NOT_FOUND) return "[object Object]";
  }
  const usual = builtInText(object);
  const tag = object.get(Symbol.toStringTag, object);
  return isString(tag) ? `[object ${tag}]` : usual;
}

function builtInText(object: JSObject): string {
  if (isArray(object)) return "[object Array]";
  if (isCallable(object)) return "[object Function]";
  if (object instanceof JSWrapper) {
    if (isString(object.value)) return "[object String]";
    if (isNumber(object.value)) return "[object Number]";
    if (isBoolean(object.value)) return "[object Boolean]";
  }
  if (object instanceof JSError) return "[object Error]";
  if (object instanceof ArgumentsObject) return "[object Arguments]";
  return object.builtInTag() === "Object" ? "[object Object]" : `[object ${object.builtInTag()}]`;
}

/** `field` is `Fields.Getter` or `Fields.Setter`, here and below. */
function defineHalfAccessor(receiver: Value, name: Value, accessor: Value, field: Fields): void {
  const object = toObject(receiver);
  if (!isCallable(accessor)) {
    const method = field === Fields.Getter ? "__defineGetter__" : "__defineSetter__";
    throwTypeError(`Object.prototype.${method}: Expecting function`);
  }
  const attributes = Attributes.Enumerable | Attributes.Configurable;
  const descriptor = new Descriptor(field | attributes, attributes);
  if (field === Fields.Getter) descriptor.getter = accessor;
  else descriptor.setter = accessor;
  defineProperty(object, toKey(name), descriptor);
}

function lookUpAccessor(receiver: Value, name: Value, field: Fields): Value {
  let holder: JSObject | null = toObject(receiver);
  const key = toKey(name);
  for (; holder !== null; holder = holder.getPrototype()) {
    const own = holder.getOwn(key);
    if (own !== undefined) return field === Fields.Getter ? own.getter : own.setter;
  }
  return undefined;
}

defineProperties(ObjectPrototype, {
  __defineGetter__(name: Value, getter: Value): void {
    defineHalfAccessor(this, name, getter, Fields.Getter);
  },

  __defineSetter__(name: Value, setter: Value): void {
    defineHalfAccessor(this, name, setter, Fields.Setter);
  },

  /** @reflects */
  hasOwnProperty(name: Value): boolean {
    const key = toKey(name);
    return toObject(this).hasOwn(key);
  },

  /** @reflects */
  __lookupGetter__(name: Value): Value {
    return lookUpAccessor(this, name, Fields.Getter);
  },

  /** @reflects */
  __lookupSetter__(name: Value): Value {
    return lookUpAccessor(this, name, Fields.Setter);
  },

  isPrototypeOf(value: Value): boolean {
    return value instanceof JSObject && inheritsFrom(value, toObject(this));
  },

  propertyIsEnumerable(name: Value): boolean {
    const key = toKey(name);
    return isEnumerableOwn(toObject(this), key);
  },

  toString(): string {
    return taggedText(this);
  },

  valueOf(): JSObject {
    return toObject(this);
  },

  get __proto__(): Value {
    return toObject(this).getPrototype();
  },

  set __proto__(parent: Value) {
    if (isNullish(this)) {
      throwTypeError("set Object.prototype.__proto__ called on null or undefined");
    }
    if (this instanceof JSObject && (parent === null || parent instanceof JSObject)) {
      changePrototype(this, requirePrototype(parent));
    }
  },

  toLocaleString(): Value {
    if (isNullish(this)) {
      throwTypeError("Object.prototype.toLocaleString called on null or undefined");
    }
    checkStack();
    return invoke(this, "toString");
  },
});
