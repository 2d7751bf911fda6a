/** The operations on objects of ECMA-262 §7.3, and the errors that a refused one throws. */
import { ValueList } from "../../heap/cell.ts";
import { integerOf, isInteger, isNullish } from "../../heap/values.ts";
import { hole, type int, unsignedLess, type Value } from "../../system.ts";
import { JSArray } from "./array.ts";
import { call0, MOST_ARGUMENTS, throwNotFunction } from "./call.ts";
import { prototypeOfPrimitive, toLength, toObject, typeOf } from "./convert.ts";
import type { Descriptor } from "./descriptor.ts";
import { describeValue, throwRangeError, throwTypeError } from "./errors.ts";
import { isCallable, isConstructor, type JSFunction } from "./function.ts";
import { describeKey, type Key } from "./key.ts";
import { JSObject } from "./object.ts";
import { isString, stringOfUnit } from "./string.ts";

/** GetV: `value[key]`, for any value. */
export function getProperty(value: Value, key: Key): Value {
  if (value instanceof JSObject) return value.get(key, value);
  if (isNullish(value)) {
    const subject = describeValue(value);
    throwTypeError(`Cannot read properties of ${subject} (reading '${describeKey(key)}')`);
  }
  if (isString(value)) {
    if (key === "length") return value.length;
    if (isInteger(key) && integerOf(key) < value.length) {
      return stringOfUnit(value.charCodeAt(integerOf(key)));
    }
  }
  return prototypeOfPrimitive(value).get(key, value);
}

/** `value[key] = item`. Returns whether it was allowed. */
export function trySetProperty(value: Value, key: Key, item: Value): boolean {
  if (isNullish(value)) {
    const subject = describeValue(value);
    throwTypeError(`Cannot set properties of ${subject} (setting '${describeKey(key)}')`);
  }
  return toObject(value).set(key, item, value);
}

/** `value[key] = item`, in strict code. */
export function setProperty(value: Value, key: Key, item: Value): void {
  if (!trySetProperty(value, key, item)) throwRefusedSet(value, key);
}

/** @cold */
export function throwRefusedSet(value: Value, key: Key): never {
  const name = describeKey(key);
  const subject = describeValue(value);
  let holder: JSObject | null = toObject(value);
  for (; holder !== null; holder = holder.shape.prototype) {
    if (holder.isProxy())
      throwTypeError(`'set' on proxy: trap returned falsish for property '${name}'`);
    const found = holder.getOwn(key);
    if (found === undefined) continue;
    if (found.isAccessor)
      throwTypeError(`Cannot set property ${name} of ${subject} which has only a getter`);
    if (found.isWritable) break;
    throwTypeError(
      `Cannot assign to read only property '${name}' of ${typeOf(value)} '${subject}'`,
    );
  }
  if (value instanceof JSObject)
    throwTypeError(`Cannot add property ${name}, object is not extensible`);
  throwTypeError(`Cannot create property '${name}' on ${typeOf(value)} '${subject}'`);
}

/** For any index up to 2^53. @inline */
export function getIndex(object: JSObject, index: int): Value {
  if (object instanceof JSArray && unsignedLess(index, object.items.length)) {
    const item = object.items[index];
    if (item !== hole) return item;
  }
  return object.get(index, object);
}

export function hasIndex(object: JSObject, index: int): boolean {
  return (object instanceof JSArray && object.denseItem(index) !== hole) || object.has(index);
}

export function setIndex(object: JSObject, index: int, item: Value): void {
  if (object instanceof JSArray && object.denseItem(index) !== hole) object.items[index] = item;
  else setProperty(object, index, item);
}

/** CreateDataPropertyOrThrow. */
export function createProperty(object: JSObject, key: Key, value: Value): void {
  if (!object.create(key, value)) throwRefusedDefinition(object, key);
}

/** DefinePropertyOrThrow. */
export function defineProperty(object: JSObject, key: Key, descriptor: Descriptor): void {
  if (!object.defineOwn(key, descriptor)) throwRefusedDefinition(object, key);
}

/** @cold */
function throwRefusedDefinition(object: JSObject, key: Key): never {
  const name = describeKey(key);
  if (object.isProxy()) {
    throwTypeError(`'defineProperty' on proxy: trap returned falsish for property '${name}'`);
  }
  if (object.hasOwn(key)) throwTypeError(`Cannot redefine property: ${name}`);
  throwTypeError(`Cannot define property ${name}, object is not extensible`);
}

/** DeletePropertyOrThrow. */
export function deleteProperty(object: JSObject, key: Key): void {
  if (object.delete(key)) return;
  throwTypeError(`Cannot delete property '${describeKey(key)}' of ${describeValue(object)}`);
}

export function getMethod(value: Value, key: Key): JSFunction | undefined {
  const method = getProperty(value, key);
  return isNullish(method) ? undefined : requireCallable(method);
}

export function requireCallable(value: Value): JSFunction {
  if (isCallable(value)) return value;
  throwNotFunction(value);
}

/** Invoke, with no arguments. */
export function invoke(value: Value, key: Key): Value {
  return call0(getProperty(value, key), value);
}

/** LengthOfArrayLike. @inline */
export function lengthOf(object: JSObject): int {
  return object instanceof JSArray ? object.length : toLength(object.get("length", object));
}

/** CreateListFromArrayLike. */
export function listOfArrayLike(value: Value): ValueList {
  if (!(value instanceof JSObject)) throwTypeError("CreateListFromArrayLike called on non-object");
  const length = lengthOf(value);
  if (length > MOST_ARGUMENTS * 64) throwRangeError("Invalid array length");
  const list = new ValueList(length);
  for (let index = 0; index < length; index++) list[index] = getIndex(value, index);
  return list;
}

/** IsArray, which sees through proxies. */
export function isArray(value: Value): boolean {
  return value instanceof JSArray || (value instanceof JSObject && value.standsForArray());
}

export function speciesConstructor(object: JSObject, usual: JSFunction): Value {
  const maker = object.get("constructor", object);
  if (maker === undefined) return usual;
  if (!(maker instanceof JSObject)) throwTypeError("The .constructor property is not an object");
  const species = maker.get(Symbol.species, maker);
  if (isNullish(species)) return usual;
  if (!isConstructor(species))
    throwTypeError("object.constructor[Symbol.species] is not a constructor");
  return species;
}
