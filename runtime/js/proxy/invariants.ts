/** A trap may not deny what its target has promised by being non-configurable or non-extensible. */

import type { ValueList } from "../../heap/cell.ts";
import type { Value } from "../../system.ts";
import { sameValue } from "../core/compare.ts";
import { toKey } from "../core/convert.ts";
import { type Descriptor, Fields } from "../core/descriptor.ts";
import { describeValue, throwTypeError } from "../core/errors.ts";
import { describeKey, type Key } from "../core/key.ts";
import { List } from "../core/list.ts";
import { makeObjectWith } from "../core/make.ts";
import { JSObject } from "../core/object.ts";
import { getIndex, lengthOf } from "../core/properties.ts";
import { isCompatibleDescriptor } from "../core/redefine.ts";
import { isString } from "../core/string.ts";
import { JSSymbol } from "../core/symbol.ts";
import { toDescriptor } from "../object/descriptors.ts";
import { requirePrototype } from "../object/integrity.ts";

/** @cold */
export function throwBrokenTrap(trap: string, fault: string): never {
  throwTypeError(`'${trap}' on proxy: ${fault}`);
}

/** The fault is `before`, the property's name, and `after`. @cold */
function throwBrokenFor(trap: string, before: string, key: Key, after: string): never {
  throwBrokenTrap(trap, `${before} property '${describeKey(key)}'${after}`);
}

/** The target's property, if it is not configurable. */
function fixedProperty(target: JSObject, key: Key): Descriptor | undefined {
  const own = target.getOwn(key);
  return own === undefined || own.isConfigurable ? undefined : own;
}

export function checkTrappedPrototype(target: JSObject, answer: Value): JSObject | null {
  if (answer !== null && !(answer instanceof JSObject)) {
    throwBrokenTrap("getPrototypeOf", "trap returned neither object nor null");
  }
  if (target.isExtensible() || target.getPrototype() === answer) return requirePrototype(answer);
  throwBrokenTrap(
    "getPrototypeOf",
    "proxy target is non-extensible but the trap did not return its actual prototype",
  );
}

export function checkTrappedDescriptor(
  target: JSObject,
  key: Key,
  answer: Value,
): Descriptor | undefined {
  const trap = "getOwnPropertyDescriptor";
  if (answer === undefined) {
    checkTrappedAbsence(target, key, trap, "undefined");
    return undefined;
  }
  if (!(answer instanceof JSObject)) {
    throwBrokenFor(trap, "trap returned neither object nor undefined for", key, "");
  }
  const own = target.getOwn(key);
  const isExtensible = target.isExtensible();
  const given = toDescriptor(answer);
  given.fields = given.isAccessor ? Fields.WholeAccessor : Fields.WholeData;
  if (!isCompatibleDescriptor(isExtensible, given, own)) {
    const after = " that is incompatible with the existing property in the proxy target";
    throwBrokenFor(trap, "trap returned descriptor for", key, after);
  }
  if (given.isConfigurable) return given;
  if (own === undefined || own.isConfigurable) {
    const after = " which is either non-existent or configurable in the proxy target";
    throwBrokenFor(trap, "trap reported non-configurability for", key, after);
  }
  if (given.isData && !given.isWritable && own.isWritable) {
    const after = " which is non-configurable, non-writable in the proxy target";
    throwBrokenFor(trap, "trap reported non-configurable and writable for", key, after);
  }
  return given;
}

export function checkTrappedDefinition(target: JSObject, key: Key, wanted: Descriptor): void {
  const trap = "defineProperty";
  const own = target.getOwn(key);
  const isExtensible = target.isExtensible();
  if (!isCompatibleDescriptor(isExtensible, wanted, own)) {
    const after =
      own === undefined
        ? "  to the non-extensible proxy target"
        : "  that is incompatible with the existing property in the proxy target";
    throwBrokenFor(trap, "trap returned truish for adding", key, after);
  }
  const before = "trap returned truish for defining non-configurable";
  if (own === undefined || own.isConfigurable) {
    if (!wanted.has(Fields.Configurable) || wanted.isConfigurable) return;
    const after = " which is either non-existent or configurable in the proxy target";
    throwBrokenFor(trap, before, key, after);
  }
  if (own.isWritable && wanted.has(Fields.Writable) && !wanted.isWritable) {
    const after =
      " which cannot be non-writable, unless there exists a corresponding " +
      "non-configurable, non-writable own property of the target object.";
    throwBrokenFor(trap, before, key, after);
  }
}

/** After a trap has said, by returning `answer`, that the property is not there. */
export function checkTrappedAbsence(
  target: JSObject,
  key: Key,
  trap: string,
  answer: string,
): void {
  const own = target.getOwn(key);
  if (own === undefined || (own.isConfigurable && target.isExtensible())) return;
  let after = " which is non-configurable in the proxy target";
  if (own.isConfigurable) after = " but the proxy target is not extensible";
  else if (trap === "has") after = " which exists in the proxy target as non-configurable";
  throwBrokenFor(trap, `trap returned ${answer} for`, key, after);
}

export function checkTrappedRead(target: JSObject, key: Key, value: Value): void {
  const own = fixedProperty(target, key);
  if (own === undefined || own.isWritable || own.getter !== undefined) return;
  if (sameValue(value, own.value)) return;
  const fault = own.isAccessor
    ? "non-configurable accessor property on the proxy target and does not have a " +
      "getter function, but the trap did not return 'undefined' ("
    : `read-only and non-configurable data property on the proxy target but the proxy did ` +
      `not return its actual value (expected '${describeValue(own.value)}' but `;
  throwBrokenTrap(
    "get",
    `property '${describeKey(key)}' is a ${fault}got '${describeValue(value)}')`,
  );
}

export function checkTrappedWrite(target: JSObject, key: Key, value: Value): void {
  const own = fixedProperty(target, key);
  if (own === undefined || own.isWritable || own.setter !== undefined) return;
  if (own.isData && sameValue(value, own.value)) return;
  const kind = own.isData
    ? "data property with a different value"
    : "accessor property without a setter";
  const after = ` which exists in the proxy target as a non-configurable and non-writable ${kind}`;
  throwBrokenFor("set", "trap returned truish for", key, after);
}

export function checkTrappedKeys(target: JSObject, answer: Value): ValueList<Key> {
  const keys = readKeys(answer);
  // An object with no prototype serves as a set of keys.
  const listed = makeObjectWith(null);
  listed.makeUnique();
  for (const key of keys) {
    if (listed.hasOwn(key)) {
      throwBrokenTrap("ownKeys", "trap returned duplicate entries");
    }
    listed.create(key, true);
  }
  const isExtensible = target.isExtensible();
  const ownKeys = target.ownKeys();
  let missing: Key | undefined;
  for (const key of ownKeys) {
    const isRequired = fixedProperty(target, key) !== undefined || !isExtensible;
    if (isRequired && missing === undefined && !listed.hasOwn(key)) missing = key;
  }
  if (missing !== undefined) {
    throwBrokenTrap("ownKeys", `trap result did not include '${describeKey(missing)}'`);
  }
  if (isExtensible || keys.length === ownKeys.length) return keys;
  throwBrokenTrap("ownKeys", "trap returned extra keys but proxy target is non-extensible");
}

function readKeys(answer: Value): ValueList<Key> {
  if (!(answer instanceof JSObject)) throwTypeError("CreateListFromArrayLike called on non-object");
  const keys = new List<Key>();
  const length = lengthOf(answer);
  for (let index = 0; index < length; index++) {
    const name = getIndex(answer, index);
    if (!isString(name) && !(name instanceof JSSymbol)) {
      throwTypeError(`${describeValue(name)} is not a valid property name`);
    }
    keys.push(toKey(name));
  }
  return keys.finish();
}
