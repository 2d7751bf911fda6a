/** Map, ECMA-262 §24.1. */

import { isNullish } from "../../heap/values.ts";
import { hole, type int, reinterpret, unlikely, type Value } from "../../system.ts";
import { type JSArray, makeArray } from "../core/array.ts";
import { call2 } from "../core/call.ts";
import {
  defineConstructor,
  defineObject,
  defineProperties,
  defineShape,
  methodOf,
} from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { throwIncompatibleReceiver, throwTypeError } from "../core/errors.ts";
import { getIterator } from "../core/iteration.ts";
import type { JSObject } from "../core/object.ts";
import { requireCallable } from "../core/properties.ts";
import { GlobalObject, ObjectPrototype } from "../core/prototypes.ts";
import type { Shape } from "../core/shape.ts";
import { Collection } from "./collection.ts";
import { addFromIterable, shapeForNew } from "./fill.ts";
import { CollectionView, forEachEntry, hasPlainIterator, iterateCollection } from "./iterator.ts";

export class JSMap extends Collection {
  constructor(shape: Shape) {
    super(shape, 1);
  }

  /** Undefined if it has no such key. */
  lookUp(key: Value): Value {
    const place = this.find(key);
    return place === 0 ? undefined : this.entries[place + 1];
  }

  put(key: Value, value: Value): void {
    const place = this.findOrAdd(key);
    this.entries[place + 1] = value;
  }
}

export const MapPrototype = defineObject(ObjectPrototype);
const MapConstructor = defineConstructor("Map", MapPrototype, constructMap);
const MAP_SHAPE = defineShape(JSMap, MapPrototype);

defineProperties(GlobalObject, { Map: MapConstructor });

export function makeMap(): JSMap {
  return new JSMap(MAP_SHAPE);
}

function constructMap(newTarget: Value, iterable?: Value): JSObject {
  const map = new JSMap(shapeForNew(newTarget, MapConstructor, MAP_SHAPE, "Map"));
  const isCopy =
    iterable instanceof JSMap && iterable.shape === MAP_SHAPE && map.shape === MAP_SHAPE;
  if (!isCopy || !hasPlainIterator(map, MapPrototype)) return addFromIterable(map, iterable, true);
  map.copyFrom(reinterpret<JSMap>(iterable));
  return map;
}

/** @inline */
function thisMap(receiver: Value, method: string): JSMap {
  if (unlikely(!(receiver instanceof JSMap))) throwIncompatibleReceiver(method, receiver);
  return reinterpret<JSMap>(receiver);
}

defineProperties(MapConstructor, {
  groupBy(items: Value, callback: Value): JSMap {
    if (isNullish(items)) throwTypeError("Map.groupBy called on null or undefined");
    const keyOf = requireCallable(callback);
    const groups = makeMap();
    const record = getIterator(items);
    try {
      let index = 0;
      for (let item = record.step(); item !== hole; item = record.step()) {
        const place = groups.findOrAdd(call2(keyOf, undefined, item, index++)) + 1;
        if (groups.entries[place] === 0) groups.entries[place] = makeArray();
        reinterpret<JSArray>(groups.entries[place]).push(item);
      }
    } catch (exception) {
      record.abort();
      throw exception;
    }
    return groups;
  },
  get [Symbol.species](): Value {
    return this;
  },
});

defineProperties(MapPrototype, {
  get(key: Value): Value {
    return thisMap(this, "Map.prototype.get").lookUp(key);
  },
  set(key: Value, value: Value): Value {
    thisMap(this, "Map.prototype.set").put(key, value);
    return this;
  },
  has(key: Value): boolean {
    return thisMap(this, "Map.prototype.has").find(key) !== 0;
  },
  delete(key: Value): boolean {
    return thisMap(this, "Map.prototype.delete").remove(key);
  },
  clear(): undefined {
    thisMap(this, "Map.prototype.clear").clear();
    return undefined;
  },
  entries(): JSObject {
    return iterateCollection(thisMap(this, "Map.prototype.entries"), CollectionView.Entries);
  },
  forEach(callback: Value, receiver?: Value): undefined {
    return forEachEntry(thisMap(this, "Map.prototype.forEach"), callback, receiver);
  },
  keys(): JSObject {
    return iterateCollection(thisMap(this, "Map.prototype.keys"), CollectionView.Keys);
  },
  get size(): int {
    return thisMap(this, "get Map.prototype.size").size;
  },
  values(): JSObject {
    return iterateCollection(thisMap(this, "Map.prototype.values"), CollectionView.Values);
  },
});
defineProperties(MapPrototype, { [Symbol.toStringTag]: "Map" }, Attributes.Configurable);
defineProperties(MapPrototype, { [Symbol.iterator]: methodOf(MapPrototype, "entries") });
