/** The rarer operations on members: `delete`, `super`, private names, and computed names. */
import { isNullish } from "../../heap/values.ts";
import { reinterpret, type Value } from "../../system.ts";
import { toKey, toObject } from "../core/convert.ts";
import { describeValue, throwTypeError } from "../core/errors.ts";
import type { JSFunction } from "../core/function.ts";
import { describeKey } from "../core/key.ts";
import { JSObject } from "../core/object.ts";
import { deleteProperty, throwRefusedSet, trySetProperty } from "../core/properties.ts";
import { NOT_FOUND } from "../core/property-table.ts";
import { JSSymbol } from "../core/symbol.ts";

export function deleteMember(holder: Value, key: Value, isStrict: boolean): boolean {
  const object = toObject(holder);
  if (!isStrict) return object.delete(toKey(key));
  deleteProperty(object, toKey(key));
  return true;
}

/** `super[key] = value`. */
export function setOnBehalf(
  base: Value,
  given: Value,
  value: Value,
  receiver: Value,
  isStrict: boolean,
): void {
  const key = toKey(given);
  const isAllowed = isNullish(base)
    ? trySetProperty(base, key, value)
    : reinterpret<JSObject>(base).set(key, value, receiver);
  if (!isAllowed && isStrict) throwRefusedSet(isNullish(receiver) ? base : receiver, key);
}

/** `__proto__: value`, in an object literal. */
export function setLiteralPrototype(object: JSObject, prototype: Value): void {
  if (prototype === null || prototype instanceof JSObject) {
    object.setPrototype(reinterpret<JSObject | null>(prototype));
  }
}

export function makePrivateName(description: string): JSSymbol {
  return new JSSymbol(description, true);
}

/** `#name in object`. */
export function hasPrivateMember(object: Value, name: JSSymbol): boolean {
  if (object instanceof JSObject) return object.findSlot(name) !== NOT_FOUND;
  throwTypeError(
    `Cannot use 'in' operator to search for '${name.describe()}' in ${describeValue(object)}`,
  );
}

/** SetFunctionName, for a computed key. */
export function nameFunction(closure: JSFunction, key: Value, prefix: string): void {
  let name = "";
  if (!(key instanceof JSSymbol)) name = describeKey(toKey(key));
  else if (key.description !== undefined) name = `[${key.description ?? ""}]`;
  closure.prepare();
  closure.writeProperty(closure.findSlot("name"), prefix + name);
}

/** What a derived constructor returns, if not undefined. */
export function checkDerivedResult(result: Value): void {
  if (!(result instanceof JSObject)) {
    throwTypeError("Derived constructors may only return object or undefined");
  }
}
