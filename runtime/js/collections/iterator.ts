/**
 * Walking a Map or a Set while it changes. When a collection moves to a new list, the old one keeps
 * its holes and names the new one, so an iterator can work out its place there.
 */

import type { ValueList } from "../../heap/cell.ts";
import {
  hole,
  type int,
  max,
  reinterpret,
  type uint8,
  unlikely,
  type Value,
} from "../../system.ts";
import { makePair } from "../core/array.ts";
import { call3 } from "../core/call.ts";
import { defineObject, defineProperties, defineShape, methodOf } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { throwIncompatibleReceiver } from "../core/errors.ts";
import { NativeIterator } from "../core/iteration.ts";
import { isUnchanged, type JSObject } from "../core/object.ts";
import { requireCallable } from "../core/properties.ts";
import { IteratorPrototype } from "../core/prototypes.ts";
import type { Shape } from "../core/shape.ts";
import { type Collection, FIRST_ENTRY, SUCCESSOR } from "./collection.ts";

export enum CollectionView {
  Keys,
  Values,
  Entries,
}

export class CollectionIterator extends NativeIterator {
  /** Undefined once it has ended. */
  collection: Collection | undefined;
  /** The list in which `passed` counts entries. */
  private entries: ValueList;
  private passed: int = 0;
  readonly isOfMap: boolean;

  constructor(
    shape: Shape,
    collection: Collection,
    readonly view: uint8,
  ) {
    super(shape);
    this.collection = collection;
    this.entries = collection.entries;
    this.isOfMap = collection.entryShift !== 0;
  }

  step(): Value {
    const collection = this.collection;
    if (collection === undefined) return hole;
    const place = this.advance(collection);
    if (place === 0) {
      this.collection = undefined;
      return hole;
    }
    const key = this.entries[place];
    if (this.view === CollectionView.Keys) return key;
    const value = this.entries[place + collection.entryShift];
    return this.view === CollectionView.Values ? value : makePair(key, value);
  }

  isOwnNext(method: Value): boolean {
    return method === (this.isOfMap ? MAP_NEXT : SET_NEXT);
  }

  /** Another iterator at the same place. */
  copy(collection: Collection): CollectionIterator {
    const copy = new CollectionIterator(this.shape, collection, this.view);
    copy.entries = this.entries;
    copy.passed = this.passed;
    return copy;
  }

  /** The next entry's place in the collection's present list, or 0. @inline */
  advance(collection: Collection): int {
    if (unlikely(this.entries !== collection.entries)) this.catchUp(collection);
    for (let entry = max(this.passed, collection.leadingHoles); entry < collection.used; entry++) {
      const place = collection.placeOf(entry);
      if (this.entries[place] === hole) continue;
      this.passed = entry + 1;
      return place;
    }
    return 0;
  }

  /** @cold @noinline */
  private catchUp(collection: Collection): void {
    let list = this.entries;
    while (list !== collection.entries && this.passed > 0) {
      const end = collection.placeOf(this.passed);
      for (let place = FIRST_ENTRY; place < end; place += 1 << collection.entryShift) {
        if (list[place] === hole) this.passed--;
      }
      list = reinterpret<ValueList>(list[SUCCESSOR]);
    }
    this.entries = collection.entries;
  }
}

export const MapIteratorPrototype = defineObject(IteratorPrototype);
export const SetIteratorPrototype = defineObject(IteratorPrototype);
const MAP_ITERATOR_SHAPE = defineShape(CollectionIterator, MapIteratorPrototype);
const SET_ITERATOR_SHAPE = defineShape(CollectionIterator, SetIteratorPrototype);

defineProperties(MapIteratorPrototype, {
  next(): JSObject {
    if (this instanceof CollectionIterator && this.isOfMap) return this.nextResult();
    throwIncompatibleReceiver("Map Iterator.prototype.next", this);
  },
});
defineProperties(SetIteratorPrototype, {
  next(): JSObject {
    if (this instanceof CollectionIterator && !this.isOfMap) return this.nextResult();
    throwIncompatibleReceiver("Set Iterator.prototype.next", this);
  },
});
defineProperties(
  MapIteratorPrototype,
  { [Symbol.toStringTag]: "Map Iterator" },
  Attributes.Configurable,
);
defineProperties(
  SetIteratorPrototype,
  { [Symbol.toStringTag]: "Set Iterator" },
  Attributes.Configurable,
);

const MAP_NEXT = methodOf(MapIteratorPrototype, "next");
const SET_NEXT = methodOf(SetIteratorPrototype, "next");

/** Whether a collection of its class's first shape can be walked with no one able to tell. */
export function hasPlainIterator(collection: Collection, prototype: JSObject): boolean {
  const iterators = collection.entryShift === 0 ? SetIteratorPrototype : MapIteratorPrototype;
  return isUnchanged(prototype) && isUnchanged(iterators);
}

export function iterateCollection(
  collection: Collection,
  view: CollectionView,
): CollectionIterator {
  const shape = collection.entryShift === 0 ? SET_ITERATOR_SHAPE : MAP_ITERATOR_SHAPE;
  return new CollectionIterator(shape, collection, view);
}

export function forEachEntry(collection: Collection, callback: Value, receiver: Value): undefined {
  const visit = requireCallable(callback);
  const walk = iterateCollection(collection, CollectionView.Keys);
  for (let place = walk.advance(collection); place !== 0; place = walk.advance(collection)) {
    const entries = collection.entries;
    call3(visit, receiver, entries[place + collection.entryShift], entries[place], collection);
  }
  return undefined;
}
