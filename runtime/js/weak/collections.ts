/** WeakMap and WeakSet, ECMA-262 §24.3 and §24.4. */
import { hole, reinterpret, unlikely, type Value } from "../../system.ts";
import { addFromIterable, shapeForNew } from "../collections/fill.ts";
import { defineConstructor, defineObject, defineProperties, defineShape } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { throwIncompatibleReceiver, throwTypeError } from "../core/errors.ts";
import type { JSObject } from "../core/object.ts";
import { GlobalObject, ObjectPrototype } from "../core/prototypes.ts";
import { canBeHeldWeakly, WeakTable } from "./table.ts";

export class JSWeakMap extends WeakTable {}
export class JSWeakSet extends WeakTable {}

const WeakMapPrototype = defineObject(ObjectPrototype);
const WeakSetPrototype = defineObject(ObjectPrototype);
const WeakMapConstructor = defineConstructor("WeakMap", WeakMapPrototype, constructWeakMap);
const WeakSetConstructor = defineConstructor("WeakSet", WeakSetPrototype, constructWeakSet);
const WEAK_MAP_SHAPE = defineShape(JSWeakMap, WeakMapPrototype);
const WEAK_SET_SHAPE = defineShape(JSWeakSet, WeakSetPrototype);

defineProperties(GlobalObject, { WeakMap: WeakMapConstructor, WeakSet: WeakSetConstructor });

export function makeWeakMap(): JSWeakMap {
  return new JSWeakMap(WEAK_MAP_SHAPE);
}

function constructWeakMap(newTarget: Value, iterable?: Value): JSObject {
  const map = new JSWeakMap(shapeForNew(newTarget, WeakMapConstructor, WEAK_MAP_SHAPE, "WeakMap"));
  return addFromIterable(map, iterable, true);
}

function constructWeakSet(newTarget: Value, iterable?: Value): JSObject {
  const set = new JSWeakSet(shapeForNew(newTarget, WeakSetConstructor, WEAK_SET_SHAPE, "WeakSet"));
  return addFromIterable(set, iterable, false);
}

/** @inline */
function thisWeakMap(receiver: Value, method: string): JSWeakMap {
  if (unlikely(!(receiver instanceof JSWeakMap))) throwIncompatibleReceiver(method, receiver);
  return reinterpret<JSWeakMap>(receiver);
}

/** @inline */
function thisWeakSet(receiver: Value, method: string): JSWeakSet {
  if (unlikely(!(receiver instanceof JSWeakSet))) throwIncompatibleReceiver(method, receiver);
  return reinterpret<JSWeakSet>(receiver);
}

defineProperties(WeakMapPrototype, {
  delete(key: Value): boolean {
    return thisWeakMap(this, "WeakMap.prototype.delete").remove(key);
  },
  get(key: Value): Value {
    const value = thisWeakMap(this, "WeakMap.prototype.get").lookUp(key);
    return value === hole ? undefined : value;
  },
  set(key: Value, value: Value): Value {
    const map = thisWeakMap(this, "WeakMap.prototype.set");
    if (!canBeHeldWeakly(key)) throwTypeError("Invalid value used as weak map key");
    map.put(key, value);
    return this;
  },
  has(key: Value): boolean {
    return thisWeakMap(this, "WeakMap.prototype.has").lookUp(key) !== hole;
  },
});
defineProperties(WeakMapPrototype, { [Symbol.toStringTag]: "WeakMap" }, Attributes.Configurable);

defineProperties(WeakSetPrototype, {
  delete(value: Value): boolean {
    return thisWeakSet(this, "WeakSet.prototype.delete").remove(value);
  },
  has(value: Value): boolean {
    return thisWeakSet(this, "WeakSet.prototype.has").lookUp(value) !== hole;
  },
  add(value: Value): Value {
    const set = thisWeakSet(this, "WeakSet.prototype.add");
    if (!canBeHeldWeakly(value)) throwTypeError("Invalid value used in weak set");
    set.put(value, true);
    return this;
  },
});
defineProperties(WeakSetPrototype, { [Symbol.toStringTag]: "WeakSet" }, Attributes.Configurable);
