/**
 * Objects. The public methods are the internal methods of ECMA-262 §10.1. An exotic class says in
 * `isOrdinary` which keys it treats specially and overrides `getOwn`, `defineOwn`, `delete` and
 * `ownKeys` for those; `has`, `get` and `set` then follow from them, unless it overrides these too.
 */
import { Cell, Sequence, type ValueList } from "../../heap/cell.ts";
import {
  boxInteger,
  fromUnboxed,
  integerOf,
  isInteger,
  isNumber,
  toUnboxed,
} from "../../heap/values.ts";
import {
  doubleAt,
  hole,
  type int,
  isStaticCell,
  likely,
  reinterpret,
  setDoubleAt,
  setWordAt,
  type uint32,
  type Value,
  wordAt,
} from "../../system.ts";
import { checkStack } from "../start/stack.ts";
import { distrustArrays, forgetAssumptions } from "./assumptions.ts";
import { call0, call1 } from "./call.ts";
import {
  AccessorPair,
  Attributes,
  accessorDescriptor,
  Descriptor,
  dataDescriptor,
  Fields,
} from "./descriptor.ts";
import { nextIdentityHash } from "./identity.ts";
import type { Key } from "./key.ts";
import { List } from "./list.ts";
import { appendOrdinaryKeys } from "./own-keys.ts";
import { NOT_FOUND } from "./property-table.ts";
import { ArrayPrototype, ObjectPrototype } from "./prototypes.ts";
import { isCompatibleDescriptor, mergeDescriptors } from "./redefine.ts";
import { type Shape, ShapeFlag } from "./shape.ts";

/** With more properties than this, an object is taken for a dictionary. */
export const MOST_SHARED_PROPERTIES = 128;

/** The slots that do not fit in an object. */
export class Overflow extends Sequence {
  [index: int]: Value;
  hash: uint32 = 0;
}

export class JSObject extends Cell {
  /** Its `Overflow`. Without one, its identity hash, or zero. */
  extra: Value = 0;

  constructor(shape: Shape) {
    super();
    this.layout = shape;
  }

  /** @inline */
  get shape(): Shape {
    return reinterpret<Shape>(this.layout);
  }

  // Internal methods

  /** Whether the shape's table and the ordinary rules decide this key. It may change the shape. */
  isOrdinary(_key: Key): boolean {
    return true;
  }

  /** Adds the properties that the object makes only when they are wanted, if its shape is empty. */
  prepare(): void {}

  /** A proxy's shape must have no prototype, and it has no ordinary key but private ones. */
  isProxy(): boolean {
    return false;
  }

  /** Whether it is a proxy for an array. */
  standsForArray(): boolean {
    return false;
  }

  /** The name that `Object.prototype.toString` gives a class that few programs have. */
  builtInTag(): string {
    return "Object";
  }

  /** What the inspector shows of a date or a regular expression. */
  inspectedText(): string | undefined {
    return undefined;
  }

  getPrototype(): JSObject | null {
    return this.shape.prototype;
  }

  setPrototype(prototype: JSObject | null): boolean {
    if (prototype === this.shape.prototype) return true;
    if (this.shape.has(ShapeFlag.NotExtensible) || this === ObjectPrototype) return false;
    // A proxy's shape has no prototype, which ends the search as the standard asks.
    for (let link = prototype; link !== null; link = link.shape.prototype) {
      if (link === this) return false;
    }
    this.changeShape(ShapeFlag.Unchanged).prototype = prototype;
    return true;
  }

  isExtensible(): boolean {
    return !this.shape.has(ShapeFlag.NotExtensible);
  }

  preventExtensions(): boolean {
    if (!this.shape.has(ShapeFlag.NotExtensible)) {
      this.changeShape(ShapeFlag.Unextended).flags |= ShapeFlag.NotExtensible;
    }
    return true;
  }

  /** A fresh, whole descriptor. */
  getOwn(key: Key): Descriptor | undefined {
    this.isOrdinary(key);
    const slot = this.findSlot(key);
    return slot === NOT_FOUND ? undefined : this.describeSlot(slot);
  }

  defineOwn(key: Key, descriptor: Descriptor): boolean {
    this.isOrdinary(key);
    const slot = this.findSlot(key);
    const current = slot === NOT_FOUND ? undefined : this.describeSlot(slot);
    const isExtensible = !this.shape.has(ShapeFlag.NotExtensible);
    if (!isCompatibleDescriptor(isExtensible, descriptor, current)) return false;
    const merged = current === undefined ? descriptor : mergeDescriptors(current, descriptor);
    const isAccessor = merged.isAccessor;
    const attributes = merged.attributes | (isAccessor ? Attributes.Accessor : 0);
    const value = isAccessor ? new AccessorPair(merged.getter, merged.setter) : merged.value;
    if (slot === NOT_FOUND) {
      this.addProperty(key, value, attributes);
      return true;
    }
    if (isAccessor || attributes !== (this.attributesAt(slot) & Attributes.All)) {
      this.changeShape(ShapeFlag.Unchanged).table.setAttributes(slot, attributes);
    }
    this.writeProperty(slot, value);
    return true;
  }

  has(key: Key): boolean {
    if (this.hasOwn(key)) return true;
    const prototype = this.shape.prototype;
    if (prototype === null) return false;
    checkStack();
    return prototype.has(key);
  }

  hasOwn(key: Key): boolean {
    return this.isOrdinary(key) ? this.findSlot(key) !== NOT_FOUND : this.getOwn(key) !== undefined;
  }

  get(key: Key, receiver: Value): Value {
    if (!this.isOrdinary(key)) {
      const own = this.getOwn(key);
      if (own !== undefined) return own.isAccessor ? callGetter(own.getter, receiver) : own.value;
    } else {
      const slot = this.findSlot(key);
      if (slot !== NOT_FOUND) return this.readProperty(slot, receiver);
    }
    for (let holder = this.shape.prototype; holder !== null; holder = holder.shape.prototype) {
      if (!holder.isOrdinary(key)) {
        checkStack();
        return holder.get(key, receiver);
      }
      const slot = holder.findSlot(key);
      if (slot !== NOT_FOUND) return holder.readProperty(slot, receiver);
    }
    return undefined;
  }

  set(key: Key, value: Value, receiver: Value): boolean {
    let own: Descriptor | undefined;
    if (!this.isOrdinary(key)) {
      own = this.getOwn(key);
    } else {
      const slot = this.findSlot(key);
      if (slot !== NOT_FOUND) {
        if (receiver === this && (this.attributesAt(slot) & Attributes.Writable) !== 0) {
          this.writeProperty(slot, value);
          return true;
        }
        own = this.describeSlot(slot);
      }
    }
    const prototype = this.shape.prototype;
    if (own === undefined && prototype !== null) {
      checkStack();
      return prototype.set(key, value, receiver);
    }
    if (own !== undefined && own.isAccessor) {
      if (own.setter !== undefined) call1(own.setter, receiver, value);
      return own.setter !== undefined;
    }
    if (own !== undefined && !own.isWritable) return false;
    return receiver instanceof JSObject && receiver.receive(key, value);
  }

  delete(key: Key): boolean {
    this.isOrdinary(key);
    const slot = this.findSlot(key);
    if (slot === NOT_FOUND) return true;
    if ((this.attributesAt(slot) & Attributes.Configurable) === 0) return false;
    this.removeSlot(slot);
    return true;
  }

  ownKeys(): ValueList<Key> {
    const keys = new List<Key>();
    appendOrdinaryKeys(this, keys);
    return keys.finish();
  }

  /** CreateDataProperty. */
  create(key: Key, value: Value): boolean {
    if (this.isOrdinary(key) && this.findSlot(key) === NOT_FOUND) {
      if (this.shape.has(ShapeFlag.NotExtensible)) return false;
      this.addProperty(key, value, Attributes.Plain);
      return true;
    }
    return this.defineOwn(key, dataDescriptor(value, Attributes.Plain));
  }

  /** The end of an assignment to this object that nothing on the prototype chain has stopped. */
  private receive(key: Key, value: Value): boolean {
    if (this.isOrdinary(key) && this.findSlot(key) === NOT_FOUND) return this.create(key, value);
    const existing = this.getOwn(key);
    if (existing === undefined) return this.create(key, value);
    return existing.isWritable && this.defineOwn(key, new Descriptor(Fields.Value, 0, value));
  }

  // Slots

  /** @inline */
  findSlot(key: Key): int {
    return this.shape.table.find(key, this.shape.count);
  }

  /** @inline */
  attributesAt(slot: int): int {
    return this.shape.table.attributesAt(slot);
  }

  /** @inline */
  slotAt(slot: int): Value {
    const shape = this.shape;
    if (slot >= shape.inlineCount)
      return reinterpret<Overflow>(this.extra)[slot - shape.inlineCount];
    return likely(!shape.isUnboxed(slot))
      ? wordAt(this, shape.offsetOfSlot(slot))
      : this.unboxedAt(slot);
  }

  /** For an object that no cache can have watched, such as a new one. @inline */
  setSlot(slot: int, value: Value): void {
    const shape = this.shape;
    if (slot >= shape.inlineCount)
      reinterpret<Overflow>(this.extra)[slot - shape.inlineCount] = value;
    else if (likely(!shape.isUnboxed(slot))) setWordAt(this, shape.offsetOfSlot(slot), value);
    else this.setUnboxed(slot, value);
  }

  /** @noinline */
  private unboxedAt(slot: int): Value {
    return fromUnboxed(doubleAt(this, this.shape.offsetOfSlot(slot)));
  }

  /** Anything but a number or undefined makes the slot a tagged one, for this object alone. @noinline */
  private setUnboxed(slot: int, value: Value): void {
    const offset = this.shape.offsetOfSlot(slot);
    if (value === undefined || isNumber(value)) {
      setDoubleAt(this, offset, toUnboxed(value));
      return;
    }
    const shape = this.changeShape(0);
    setDoubleAt(this, offset, 0);
    shape.rawWords &= ~(1 << (offset >> 3));
    setWordAt(this, offset, value);
  }

  /** Calls the getter, if the property has one. */
  readProperty(slot: int, receiver: Value): Value {
    const value = this.slotAt(slot);
    if ((this.attributesAt(slot) & Attributes.Accessor) === 0) return value;
    return callGetter(reinterpret<AccessorPair>(value).getter, receiver);
  }

  writeProperty(slot: int, value: Value): void {
    const attributes = this.attributesAt(slot);
    if ((attributes & Attributes.Watched) !== 0) {
      const marked = (attributes & Attributes.All) | Attributes.Restless;
      this.shape.table.setAttributes(slot, marked);
      this.shape.instanceShape = undefined;
      forgetAssumptions();
    }
    this.loseFlags(ShapeFlag.Unchanged);
    this.setSlot(slot, value);
  }

  private describeSlot(slot: int): Descriptor {
    const attributes = this.attributesAt(slot);
    if ((attributes & Attributes.Accessor) === 0)
      return dataDescriptor(this.slotAt(slot), attributes);
    const pair = reinterpret<AccessorPair>(this.slotAt(slot));
    return accessorDescriptor(pair.getter, pair.setter, attributes);
  }

  /** Adds a property that the object lacks, whether or not it is extensible. */
  addProperty(key: Key, value: Value, attributes: int): void {
    if (this.shape.count === 0) this.prepare();
    this.appendProperty(key, value, attributes);
  }

  /** As `addProperty`, for `prepare` itself. */
  appendProperty(key: Key, value: Value, attributes: int): void {
    const old = this.shape;
    const isIndex = isInteger(key);
    if (!old.has(ShapeFlag.Unique) && !isIndex && old.count < MOST_SHARED_PROPERTIES) {
      const next = old.transition(key, attributes);
      if (next !== undefined) {
        this.advanceTo(next, value);
        if (next.count > next.inlineCount) next.noteOverflow();
        return;
      }
    }
    this.takeOwnShape();
    const shape = this.changeShape(ShapeFlag.Unextended | (isIndex ? ShapeFlag.Unchanged : 0));
    if (isIndex) shape.flags |= ShapeFlag.HasIndexKeys;
    if (shape.deletedCount * 2 > shape.count + 8) this.dropDeleted();
    const slot = shape.count;
    shape.table = shape.table.extended(slot, key, attributes);
    this.reserveSlot(slot);
    shape.count++;
    this.setSlot(slot, value);
  }

  /** Takes a shape with one more property. */
  advanceTo(next: Shape, value: Value): void {
    this.reserveSlot(next.count - 1);
    this.layout = next;
    this.setSlot(next.count - 1, value);
  }

  private reserveSlot(slot: int): void {
    const index = slot - this.shape.inlineCount;
    const extra = this.extra;
    if (index < 0 || (extra instanceof Overflow && index < extra.length)) return;
    const grown = new Overflow(index + (index >> 1) + 4);
    if (extra instanceof Overflow) {
      for (let at = 0; at < index; at++) grown[at] = extra[at];
      grown.hash = extra.hash;
    } else {
      grown.hash = integerOf(extra);
    }
    this.extra = grown;
  }

  removeSlot(slot: int): void {
    const shape = this.changeShape(ShapeFlag.Unchanged);
    shape.table[slot * 2] = hole;
    this.setSlot(slot, undefined);
    shape.deletedCount++;
  }

  /** Closes the gaps that deleted properties have left, once they are most of the table. */
  private dropDeleted(): void {
    const shape = this.shape;
    const old = shape.table;
    let table = old.copy(0, (shape.count - shape.deletedCount) * 2 + 4);
    for (let slot = 0; slot < shape.count; slot++) {
      if (old.isDeleted(slot)) continue;
      const value = this.slotAt(slot);
      this.setSlot(slot, undefined);
      this.setSlot(table.used, value);
      table = table.extended(table.used, old.keyAt(slot), old.attributesAt(slot));
    }
    shape.table = table;
    shape.count = table.used;
    shape.deletedCount = 0;
  }

  // Shapes

  makeUnique(): void {
    if (this.shape.count === 0) this.prepare();
    this.takeOwnShape();
  }

  private takeOwnShape(): void {
    if (this.shape.has(ShapeFlag.Unique)) return;
    const shape = this.shape.copy();
    shape.table = shape.table.copy(shape.count, shape.count + 2);
    shape.flags |= ShapeFlag.Unique;
    this.layout = shape;
  }

  /** Makes every cache that compares with the object's unique shape miss. */
  renewShape(): void {
    const old = this.shape;
    if (!old.has(ShapeFlag.Cached)) return;
    const shape = old.copy();
    shape.roots = old.roots;
    shape.instanceShape = old.instanceShape;
    this.layout = shape;
  }

  /** Has any change to a property's value empty the caches. Refuses one that is known to change. */
  watchValue(slot: int): boolean {
    const attributes = this.attributesAt(slot);
    if ((attributes & Attributes.Restless) !== 0) return false;
    if ((attributes & Attributes.Watched) !== 0) return true;
    this.makeUnique();
    this.renewShape();
    this.shape.table.setAttributes(slot, attributes | Attributes.Watched);
    return true;
  }

  /** A shape that is the object's alone and that no cache relies on, for the caller to change. */
  changeShape(lostFlags: int): Shape {
    if (!this.shape.has(ShapeFlag.Unique)) this.makeUnique();
    this.renewShape();
    this.loseFlags(lostFlags);
    const shape = this.shape;
    shape.instanceShape = undefined;
    if (shape.has(ShapeFlag.Watched)) {
      shape.flags &= ~ShapeFlag.Watched;
      shape.disturbances++;
      forgetAssumptions();
    }
    return shape;
  }

  /** @inline */
  private loseFlags(flags: int): void {
    if (!this.shape.has(flags)) return;
    this.shape.flags &= ~flags;
    const isArrayAncestor = isStaticCell(this, ArrayPrototype) || this === ObjectPrototype;
    if (isArrayAncestor && (flags & ShapeFlag.Unchanged) !== 0) distrustArrays();
  }

  /** @neverDrops */
  identityHash(): int {
    const extra = this.extra;
    if (extra instanceof Overflow) {
      if (extra.hash === 0) extra.hash = nextIdentityHash();
      return extra.hash;
    }
    if (extra === 0) this.extra = boxInteger(nextIdentityHash());
    return integerOf(this.extra);
  }
}

function callGetter(getter: Value, receiver: Value): Value {
  return getter === undefined ? undefined : call0(getter, receiver);
}

/** @inline */
export function isObject(value: Value): value is JSObject {
  return value instanceof JSObject;
}

/** Whether a built-in object still has each property that it started with, and no index keys. @inline */
export function isUnchanged(builtIn: JSObject): boolean {
  return builtIn.shape.has(ShapeFlag.Unchanged);
}

/** Whether it has gained no property, either. @inline */
export function isPristine(builtIn: JSObject): boolean {
  const both = ShapeFlag.Unchanged | ShapeFlag.Unextended;
  return (builtIn.shape.flags & both) === both;
}
