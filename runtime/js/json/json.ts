/** The `JSON` object. */
import type { Value } from "../../system.ts";
import { call2 } from "../core/call.ts";
import { toText } from "../core/convert.ts";
import { defineObject, defineProperties } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { isCallable } from "../core/function.ts";
import { type Key, keyToValue } from "../core/key.ts";
import { makeObject } from "../core/make.ts";
import { JSObject } from "../core/object.ts";
import { isArray, lengthOf } from "../core/properties.ts";
import { GlobalObject, ObjectPrototype } from "../core/prototypes.ts";
import { checkStack } from "../start/stack.ts";
import { parseJson } from "./parse.ts";
import { enumerableNames, stringifyJson } from "./stringify.ts";

const JsonObject = defineObject(ObjectPrototype);

/** InternalizeJSONProperty. */
function revive(holder: JSObject, key: Key, reviver: Value): Value {
  checkStack();
  const value = holder.get(key, holder);
  if (value instanceof JSObject) {
    if (isArray(value)) {
      const length = lengthOf(value);
      for (let index = 0; index < length; index++) reviveInPlace(value, index, reviver);
    } else {
      for (const name of enumerableNames(value)) reviveInPlace(value, name, reviver);
    }
  }
  return call2(reviver, holder, keyToValue(key), value);
}

function reviveInPlace(holder: JSObject, key: Key, reviver: Value): void {
  const value = revive(holder, key, reviver);
  if (value === undefined) holder.delete(key);
  else holder.create(key, value);
}

defineProperties(GlobalObject, { JSON: JsonObject });

defineProperties(JsonObject, {
  parse(text: Value, reviver: Value): Value {
    const value = parseJson(toText(text));
    if (!isCallable(reviver)) return value;
    const root = makeObject();
    root.create("", value);
    return revive(root, "", reviver);
  },
  stringify(value: Value, replacer: Value, space: Value): Value {
    return stringifyJson(value, replacer, space);
  },
});

defineProperties(JsonObject, { [Symbol.toStringTag]: "JSON" }, Attributes.Configurable);
