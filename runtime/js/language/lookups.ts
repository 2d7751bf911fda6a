/**
 * What reading or writing a named property comes to, for all receivers of one layout. Caches keep
 * these. One that looked along a prototype chain holds only for its epoch; see assumptions.ts.
 */
import { Cell, type Layout } from "../../heap/cell.ts";
import { type int, reinterpret, type uint8, type uint32, type Value } from "../../system.ts";
import { epoch } from "../core/assumptions.ts";
import { prototypeOfPrimitive } from "../core/convert.ts";
import { type AccessorPair, Attributes } from "../core/descriptor.ts";
import { JSFunction } from "../core/function.ts";
import type { Key } from "../core/key.ts";
import { JSObject, MOST_SHARED_PROPERTIES } from "../core/object.ts";
import { NOT_FOUND } from "../core/property-table.ts";
import { ShapeFlag } from "../core/shape.ts";
import { isString } from "../core/string.ts";

export enum AccessMode {
  Get,
  GetPrivate,
  Set,
  SetSloppy,
  Define,
  SetPrivate,
  DefinePrivate,
}

export enum Outcome {
  /** No short cut. */
  General,
  /** The receiver's own data property, at the byte offset `place`. */
  Inline,
  /** The same, in slot `place`, which is in its overflow or holds a bare double. */
  Slot,
  /** The receiver's own accessor, in slot `place`. */
  OwnAccessor,
  /** Reading gives `value`. */
  Constant,
  /** `value` is the getter or setter. */
  Accessor,
  /** Writing adds a property, and `value` is the new shape. */
  Added,
}

/** An object that has emptied the caches this often is not worth relying on. */
const MOST_DISTURBANCES = 100;

export class Lookup extends Cell {
  outcome: uint8 = Outcome.General;
  place: uint32 = 0;
  value: Value = undefined;
  readonly epoch: int;

  constructor(
    public receiverLayout: Layout,
    readonly key: Key,
    readonly mode: int,
  ) {
    super();
    this.epoch = epoch;
  }

  settle(outcome: Outcome, value: Value): void {
    this.outcome = outcome;
    this.value = value;
  }

  settleOnSlot(object: JSObject, slot: int): void {
    const shape = object.shape;
    const isInline = slot < shape.inlineCount && !shape.isUnboxed(slot);
    this.outcome = isInline ? Outcome.Inline : Outcome.Slot;
    this.place = isInline ? shape.offsetOfSlot(slot) : slot;
  }
}

export function lookUp(receiver: Cell, key: Key, mode: AccessMode): Lookup {
  // This may give a function its properties, and so change its layout.
  const isOrdinary = receiver instanceof JSObject && receiver.isOrdinary(key);
  const lookup = new Lookup(receiver.layout, key, mode);
  if (receiver instanceof JSObject) {
    if (receiver.shape.has(ShapeFlag.Unique)) receiver.shape.flags |= ShapeFlag.Cached;
    if (!isOrdinary) return lookup;
    if (mode <= AccessMode.GetPrivate) findRead(lookup, receiver);
    else findWrite(lookup, receiver);
  } else if (mode === AccessMode.Get && !(isString(receiver) && key === "length")) {
    findInheritedRead(lookup, prototypeOfPrimitive(receiver));
  }
  return lookup;
}

function findRead(lookup: Lookup, object: JSObject): void {
  const slot = object.findSlot(lookup.key);
  if (slot !== NOT_FOUND) {
    if ((object.attributesAt(slot) & Attributes.Accessor) !== 0) {
      lookup.outcome = Outcome.OwnAccessor;
      lookup.place = slot;
      return;
    }
    const value = object.slotAt(slot);
    // A static method, or a function of a namespace, is as steady as an inherited one.
    const isSteady =
      value instanceof JSFunction &&
      object.shape.has(ShapeFlag.Unique) &&
      slot >= object.shape.inlineCount;
    if (isSteady && lookup.mode === AccessMode.Get && object.watchValue(slot))
      lookup.settle(Outcome.Constant, value);
    else lookup.settleOnSlot(object, slot);
    object.shape.flags |= object.shape.has(ShapeFlag.Unique) ? ShapeFlag.Cached : 0;
    lookup.receiverLayout = object.layout;
  } else if (lookup.mode === AccessMode.Get) {
    findInheritedRead(lookup, object.shape.prototype);
  }
}

function findInheritedRead(lookup: Lookup, first: JSObject | null): void {
  for (let holder = first; holder !== null; holder = holder.shape.prototype) {
    if (!watchKeys(holder, lookup.key)) return;
    const slot = holder.findSlot(lookup.key);
    if (slot === NOT_FOUND) continue;
    if (!holder.watchValue(slot)) return;
    const value = holder.slotAt(slot);
    if ((holder.attributesAt(slot) & Attributes.Accessor) === 0) {
      lookup.settle(Outcome.Constant, value);
    } else if (reinterpret<AccessorPair>(value).getter !== undefined) {
      lookup.settle(Outcome.Accessor, reinterpret<AccessorPair>(value).getter);
    }
    return;
  }
  lookup.settle(Outcome.Constant, undefined);
}

function findWrite(lookup: Lookup, object: JSObject): void {
  const shape = object.shape;
  const mode = lookup.mode;
  const slot = object.findSlot(lookup.key);
  if (slot !== NOT_FOUND) {
    const attributes = object.attributesAt(slot);
    const needed = mode === AccessMode.Define ? Attributes.Plain : Attributes.Writable;
    const isDirect = (attributes & (needed | Attributes.Watched)) === needed;
    if (isDirect && mode !== AccessMode.DefinePrivate && !shape.has(ShapeFlag.Unchanged)) {
      lookup.settleOnSlot(object, slot);
    }
    return;
  }
  if (mode === AccessMode.SetPrivate) return;
  if (mode <= AccessMode.SetSloppy && !allowsAdding(lookup, shape.prototype)) return;
  const isUnprepared = shape.count === 0 && object instanceof JSFunction;
  const isClosed = shape.has(ShapeFlag.Unique | ShapeFlag.NotExtensible);
  if (isUnprepared || isClosed || shape.count >= MOST_SHARED_PROPERTIES) return;
  const next = shape.transition(lookup.key, Attributes.Plain);
  if (next === undefined) return;
  if (next.count > next.inlineCount) next.noteOverflow();
  lookup.settle(Outcome.Added, next);
}

/** Whether no inherited property stands in the way of an assignment. A setter settles the lookup. */
function allowsAdding(lookup: Lookup, first: JSObject | null): boolean {
  for (let holder = first; holder !== null; holder = holder.shape.prototype) {
    if (!watchKeys(holder, lookup.key)) return false;
    const slot = holder.findSlot(lookup.key);
    if (slot === NOT_FOUND) continue;
    const attributes = holder.attributesAt(slot);
    if ((attributes & Attributes.Accessor) === 0) return (attributes & Attributes.Writable) !== 0;
    const setter = reinterpret<AccessorPair>(holder.slotAt(slot)).setter;
    if (setter !== undefined) lookup.settle(Outcome.Accessor, setter);
    return false;
  }
  return true;
}

/** Has any change to the object's keys, attributes or prototype empty the caches. */
export function watchKeys(holder: JSObject, key: Key): boolean {
  if (!holder.isOrdinary(key) || holder.shape.disturbances >= MOST_DISTURBANCES) return false;
  holder.makeUnique();
  holder.shape.flags |= ShapeFlag.Watched;
  return true;
}
