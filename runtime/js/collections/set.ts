/** Set, ECMA-262 §24.2. */
import { hole, type int, reinterpret, unlikely, type Value } from "../../system.ts";
import {
  defineConstructor,
  defineObject,
  defineProperties,
  defineShape,
  methodOf,
} from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { throwIncompatibleReceiver } from "../core/errors.ts";
import { iteratesPlainly } from "../core/iteration.ts";
import { isUnchanged, type JSObject } from "../core/object.ts";
import { GlobalObject, ObjectPrototype } from "../core/prototypes.ts";
import type { Shape } from "../core/shape.ts";
import { Collection } from "./collection.ts";
import { addFromIterable, shapeForNew } from "./fill.ts";
import { CollectionView, forEachEntry, hasPlainIterator, iterateCollection } from "./iterator.ts";

export class JSSet extends Collection {
  constructor(shape: Shape) {
    super(shape, 0);
  }
}

export const SetPrototype = defineObject(ObjectPrototype);
const SetConstructor = defineConstructor("Set", SetPrototype, constructSet);
const SET_SHAPE = defineShape(JSSet, SetPrototype);

defineProperties(GlobalObject, { Set: SetConstructor });

function constructSet(newTarget: Value, iterable?: Value): JSObject {
  const set = new JSSet(shapeForNew(newTarget, SetConstructor, SET_SHAPE, "Set"));
  if (iterable === undefined) return set;
  if (set.shape !== SET_SHAPE || !isUnchanged(SetPrototype))
    return addFromIterable(set, iterable, false);
  if (
    iterable instanceof JSSet &&
    iterable.shape === SET_SHAPE &&
    hasPlainIterator(set, SetPrototype)
  ) {
    set.copyFrom(iterable);
  } else if (iteratesPlainly(iterable)) {
    for (let index = 0; index < iterable.length; index++) {
      const item = iterable.items[index];
      set.findOrAdd(item === hole ? undefined : item);
    }
  } else {
    addFromIterable(set, iterable, false);
  }
  return set;
}

/** @inline */
function thisSet(receiver: Value, method: string): JSSet {
  if (unlikely(!(receiver instanceof JSSet))) throwIncompatibleReceiver(method, receiver);
  return reinterpret<JSSet>(receiver);
}

defineProperties(SetConstructor, {
  get [Symbol.species](): Value {
    return this;
  },
});

defineProperties(SetPrototype, {
  has(value: Value): boolean {
    return thisSet(this, "Set.prototype.has").find(value) !== 0;
  },
  add(value: Value): Value {
    thisSet(this, "Set.prototype.add").findOrAdd(value);
    return this;
  },
  delete(value: Value): boolean {
    return thisSet(this, "Set.prototype.delete").remove(value);
  },
  clear(): undefined {
    thisSet(this, "Set.prototype.clear").clear();
    return undefined;
  },
  entries(): JSObject {
    return iterateCollection(thisSet(this, "Set.prototype.entries"), CollectionView.Entries);
  },
  forEach(callback: Value, receiver?: Value): undefined {
    return forEachEntry(thisSet(this, "Set.prototype.forEach"), callback, receiver);
  },
  get size(): int {
    return thisSet(this, "get Set.prototype.size").size;
  },
  values(): JSObject {
    return iterateCollection(thisSet(this, "Set.prototype.values"), CollectionView.Values);
  },
});
defineProperties(SetPrototype, { keys: methodOf(SetPrototype, "values") });
defineProperties(SetPrototype, { [Symbol.toStringTag]: "Set" }, Attributes.Configurable);
defineProperties(SetPrototype, { [Symbol.iterator]: methodOf(SetPrototype, "values") });
