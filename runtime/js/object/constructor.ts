/** `Object` and its own functions. */

import { isNullish } from "../../heap/values.ts";
import { hole, reinterpret, type Value } from "../../system.ts";
import { JSArray, makeArray } from "../core/array.ts";
import { call2 } from "../core/call.ts";
import { sameValue } from "../core/compare.ts";
import { toKey, toObject } from "../core/convert.ts";
import { defineConstructor, defineProperties, type Rest } from "../core/declare.ts";
import type { Descriptor } from "../core/descriptor.ts";
import { describeValue, throwTypeError } from "../core/errors.ts";
import type { JSFunction } from "../core/function.ts";
import { getIterator } from "../core/iteration.ts";
import type { Key } from "../core/key.ts";
import { asList, List } from "../core/list.ts";
import { makeInstance, makeObject, makeObjectWith } from "../core/make.ts";
import { JSObject } from "../core/object.ts";
import { defineProperty, getIndex, requireCallable } from "../core/properties.ts";
import { GlobalObject, ObjectPrototype } from "../core/prototypes.ts";
import { objectOfDescriptor, toDescriptor } from "./descriptors.ts";
import {
  assignProperties,
  isEnumerableOwn,
  Listing,
  listOwnKeys,
  listProperties,
} from "./enumerate.ts";
import {
  changePrototype,
  forbidExtensions,
  hasIntegrity,
  Integrity,
  requirePrototype,
  setIntegrity,
} from "./integrity.ts";

const ObjectConstructor = defineConstructor("Object", ObjectPrototype, constructObject);

function constructObject(newTarget: Value, value: Value): JSObject {
  if (newTarget !== undefined && newTarget !== ObjectConstructor) {
    return makeInstance(reinterpret<JSFunction>(newTarget));
  }
  return isNullish(value) ? makeObject() : toObject(value);
}

/** The first argument of a function that takes only objects. */
export function requireTarget(value: Value, method: string): JSObject {
  if (value instanceof JSObject) return value;
  throwTypeError(`${method} called on non-object`);
}

/** ObjectDefineProperties: every descriptor is read before any is applied. */
function defineDescribed(target: JSObject, descriptions: Value): JSObject {
  const source = toObject(descriptions);
  const keys = new List<Key>();
  const descriptors = new List<Descriptor>();
  for (const key of source.ownKeys()) {
    if (!isEnumerableOwn(source, key)) continue;
    keys.push(key);
    descriptors.push(toDescriptor(source.get(key, source)));
  }
  for (let index = 0; index < keys.length; index++) {
    defineProperty(target, keys.at(index), descriptors.at(index));
  }
  return target;
}

function addEntry(target: JSObject, entry: Value): void {
  if (!(entry instanceof JSObject)) {
    throwTypeError(`Iterator value ${describeValue(entry)} is not an entry object`);
  }
  const key = getIndex(entry, 0);
  const value = getIndex(entry, 1);
  target.create(toKey(key), value);
}

function addToGroup(groups: JSObject, key: Key, item: Value): void {
  const known = groups.get(key, groups);
  const group = known instanceof JSArray ? known : makeArray();
  if (known === undefined) groups.create(key, group);
  group.push(item);
}

defineProperties(ObjectConstructor, {
  /** @length 2 */
  assign(target: Value, ...sources: Rest): JSObject {
    const object = toObject(target);
    for (const source of asList(sources)) {
      if (!isNullish(source)) assignProperties(object, toObject(source));
    }
    return object;
  },

  create(prototype: Value, descriptions: Value): JSObject {
    const object = makeObjectWith(requirePrototype(prototype));
    return descriptions === undefined ? object : defineDescribed(object, descriptions);
  },

  /** @reflects */
  defineProperties(target: Value, descriptions: Value): JSObject {
    return defineDescribed(requireTarget(target, "Object.defineProperties"), descriptions);
  },

  /** @reflects */
  defineProperty(target: Value, name: Value, description: Value): JSObject {
    const object = requireTarget(target, "Object.defineProperty");
    const key = toKey(name);
    defineProperty(object, key, toDescriptor(description));
    return object;
  },

  keys(value: Value): JSArray {
    return listProperties(toObject(value), Listing.Keys);
  },

  values(value: Value): JSArray {
    return listProperties(toObject(value), Listing.Values);
  },

  entries(value: Value): JSArray {
    return listProperties(toObject(value), Listing.Entries);
  },

  fromEntries(entries: Value): JSObject {
    const object = makeObject();
    const record = getIterator(entries);
    try {
      for (let entry = record.step(); entry !== hole; entry = record.step())
        addEntry(object, entry);
    } catch (error) {
      record.abort();
      throw error;
    }
    return object;
  },

  groupBy(items: Value, classifier: Value): JSObject {
    if (isNullish(items)) throwTypeError("Object.groupBy called on null or undefined");
    const callback = requireCallable(classifier);
    const groups = makeObjectWith(null);
    const record = getIterator(items);
    let index = 0;
    try {
      for (let item = record.step(); item !== hole; item = record.step()) {
        addToGroup(groups, toKey(call2(callback, undefined, item, index++)), item);
      }
    } catch (error) {
      record.abort();
      throw error;
    }
    return groups;
  },

  /** @reflects */
  getOwnPropertyDescriptor(value: Value, name: Value): Value {
    const object = toObject(value);
    return objectOfDescriptor(object.getOwn(toKey(name)));
  },

  /** @reflects */
  getOwnPropertyDescriptors(value: Value): JSObject {
    const object = toObject(value);
    const descriptions = makeObject();
    for (const key of object.ownKeys()) {
      const own = object.getOwn(key);
      if (own !== undefined) descriptions.create(key, objectOfDescriptor(own));
    }
    return descriptions;
  },

  /** @reflects */
  getOwnPropertyNames(value: Value): JSArray {
    return listOwnKeys(toObject(value), true, false);
  },

  /** @reflects */
  getOwnPropertySymbols(value: Value): JSArray {
    return listOwnKeys(toObject(value), false, true);
  },

  /** @reflects */
  hasOwn(value: Value, name: Value): boolean {
    const object = toObject(value);
    return object.hasOwn(toKey(name));
  },

  is(left: Value, right: Value): boolean {
    return sameValue(left, right);
  },

  getPrototypeOf(value: Value): Value {
    return toObject(value).getPrototype();
  },

  setPrototypeOf(value: Value, parent: Value): Value {
    if (isNullish(value)) throwTypeError("Object.setPrototypeOf called on null or undefined");
    const prototype = requirePrototype(parent);
    if (value instanceof JSObject) changePrototype(value, prototype);
    return value;
  },

  preventExtensions(value: Value): Value {
    if (value instanceof JSObject) forbidExtensions(value);
    return value;
  },

  seal(value: Value): Value {
    if (value instanceof JSObject) setIntegrity(value, Integrity.Sealed);
    return value;
  },

  freeze(value: Value): Value {
    if (value instanceof JSObject) setIntegrity(value, Integrity.Frozen);
    return value;
  },

  isExtensible(value: Value): boolean {
    return value instanceof JSObject && value.isExtensible();
  },

  isSealed(value: Value): boolean {
    return hasIntegrity(value, Integrity.Sealed);
  },

  isFrozen(value: Value): boolean {
    return hasIntegrity(value, Integrity.Frozen);
  },
});

defineProperties(GlobalObject, { Object: ObjectConstructor });
