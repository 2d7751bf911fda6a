/**
 * Arrays. A *dense* one keeps its items in a list, with holes for those it lacks and for the room
 * past its length; they all have plain attributes, and it is extensible. Anything else makes it
 * *sparse*: its list is then empty, and its items are ordinary properties.
 */
import { ValueList } from "../../heap/cell.ts";
import { copyValues, fillValues, moveItemsTo } from "../../heap/manager.ts";
import { integerOf, isCell, isInteger } from "../../heap/values.ts";
import { hole, type int, likely, max, min, unlikely, type Value } from "../../system.ts";
import { arraysAreOrdinary } from "./assumptions.ts";
import { toDouble, toUint32 } from "./convert.ts";
import { Attributes, Descriptor, dataDescriptor, Fields } from "./descriptor.ts";
import { throwRangeError } from "./errors.ts";
import type { Key } from "./key.ts";
import { List, NO_VALUES } from "./list.ts";
import { JSObject } from "./object.ts";
import { appendIndexKeys, appendNamedKeys } from "./own-keys.ts";
import { NOT_FOUND } from "./property-table.ts";
import { ARRAY_SHAPE, ArrayPrototype } from "./prototypes.ts";
import { isCompatibleDescriptor } from "./redefine.ts";
import { type Shape, ShapeFlag } from "./shape.ts";

/** An array stays dense while it is no longer than this, however few items it has. */
export const LONGEST_EMPTY = 1 << 25;
/** Or while a write lands no further than this past its end. */
const WIDEST_GAP = 1 << 12;
/** Past this length, gaps may make it grow only while it has an item in every `THINNEST` places. */
const LONGEST_THIN = 1 << 20;
const THINNEST = 32;
export const LONGEST_DENSE = 1 << 29;

export class JSArray extends JSObject {
  constructor(
    shape: Shape,
    public items: ValueList = NO_VALUES,
    public length: int = 0,
  ) {
    super(shape);
  }

  /** @inline */
  get isDense(): boolean {
    return !this.shape.has(ShapeFlag.Sparse);
  }

  private get hasWritableLength(): boolean {
    return !this.shape.has(ShapeFlag.FixedLength);
  }

  /** Adds an item to a dense array. @inline */
  push(item: Value): void {
    const length = this.length;
    if (unlikely(length === this.items.length)) this.reserve(length + 1);
    this.items[length] = item;
    this.length = length + 1;
  }

  /** Makes room in a dense array for a given length. @noinline */
  reserve(length: int): void {
    if (length <= this.items.length) return;
    if (length > LONGEST_DENSE) throwRangeError("Invalid array length");
    const grown = this.items.length + (this.items.length >> 1) + 4;
    this.setCapacity(min(max(length, grown), LONGEST_DENSE));
  }

  /** Cuts a dense array short, or extends it with holes. */
  resize(length: int): void {
    if (length >= this.length) this.reserve(length);
    else fillValues(this.items, length, this.length, hole);
    this.length = length;
    if (length * 8 + 1024 < this.items.length) this.setCapacity(length * 2);
  }

  private setCapacity(capacity: int): void {
    const items = new ValueList(capacity);
    fillValues(items, this.length, capacity, hole);
    moveItemsTo(this, items);
  }

  makeSparse(): void {
    if (!this.isDense) return;
    const items = this.items;
    this.changeShape(0).flags |= ShapeFlag.Sparse;
    this.items = NO_VALUES;
    for (let index = 0; index < this.length; index++) {
      if (items[index] !== hole) this.addProperty(index, items[index], Attributes.Plain);
    }
  }

  override isOrdinary(key: Key): boolean {
    return key !== "length" && !isInteger(key);
  }

  override getOwn(key: Key): Descriptor | undefined {
    if (key === "length") {
      return dataDescriptor(this.length, this.hasWritableLength ? Attributes.Writable : 0);
    }
    if (!isInteger(key) || !this.isDense) return super.getOwn(key);
    const item = this.denseItem(integerOf(key));
    return item === hole ? undefined : dataDescriptor(item, Attributes.Plain);
  }

  override hasOwn(key: Key): boolean {
    if (!isInteger(key)) return super.hasOwn(key);
    return this.isDense
      ? this.denseItem(integerOf(key)) !== hole
      : this.findSlot(key) !== NOT_FOUND;
  }

  override get(key: Key, receiver: Value): Value {
    if (key === "length") return this.length;
    const item = isInteger(key) ? this.ownItem(key) : hole;
    return item !== hole ? item : super.get(key, receiver);
  }

  override set(key: Key, value: Value, receiver: Value): boolean {
    if (receiver !== this) return super.set(key, value, receiver);
    if (key === "length" && isInteger(value) && isFastArray(this)) {
      return this.defineOwn(key, new Descriptor(Fields.Value, 0, value));
    }
    const isDirect =
      isInteger(key) && (this.denseItem(integerOf(key)) !== hole || isFastArray(this));
    return (isDirect && this.putDense(integerOf(key), value)) || super.set(key, value, receiver);
  }

  override create(key: Key, value: Value): boolean {
    return (isInteger(key) && this.putDense(integerOf(key), value)) || super.create(key, value);
  }

  override defineOwn(key: Key, descriptor: Descriptor): boolean {
    if (key === "length") return this.defineLength(descriptor);
    if (!isInteger(key)) return super.defineOwn(key, descriptor);
    const index = integerOf(key);
    if (index >= this.length && !this.hasWritableLength) return false;
    const existing = this.denseItem(index);
    const kept = existing === hole ? 0 : Attributes.Plain & ~descriptor.fields;
    if (!descriptor.isAccessor && (descriptor.attributes | kept) === Attributes.Plain) {
      const value = existing === hole || descriptor.has(Fields.Value) ? descriptor.value : existing;
      if (this.putDense(index, value)) return true;
    }
    this.makeSparse();
    if (!super.defineOwn(key, descriptor)) return false;
    this.length = max(this.length, index + 1);
    return true;
  }

  override delete(key: Key): boolean {
    if (key === "length") return false;
    if (!isInteger(key) || !this.isDense) return super.delete(key);
    if (integerOf(key) < this.length) this.items[integerOf(key)] = hole;
    return true;
  }

  override preventExtensions(): boolean {
    this.makeSparse();
    return super.preventExtensions();
  }

  override ownKeys(): ValueList<Key> {
    const keys = new List<Key>();
    for (let index = 0; index < min(this.length, this.items.length); index++) {
      if (this.items[index] !== hole) keys.push(index);
    }
    appendIndexKeys(this, keys);
    keys.push("length");
    appendNamedKeys(this, keys);
    return keys.finish();
  }

  /** The hole unless the array is dense and has the item. @inline */
  denseItem(index: int): Value {
    return likely(index < this.items.length) ? this.items[index] : hole;
  }

  /** The hole unless the array has a value, and not an accessor, under the index. */
  ownItem(index: Key): Value {
    if (this.isDense) return this.denseItem(integerOf(index));
    const slot = this.findSlot(index);
    const isData = slot !== NOT_FOUND && (this.attributesAt(slot) & Attributes.Accessor) === 0;
    return isData ? this.slotAt(slot) : hole;
  }

  /** Defines an item if the array is dense and can stay so. */
  private putDense(index: int, value: Value): boolean {
    // Items of Array.prototype must go through its shape, which is watched.
    if (!this.isDense || this === ArrayPrototype) return false;
    if (index >= this.length) {
      const isNear = index < this.length * 2 + WIDEST_GAP || index < this.items.length;
      if (!isNear || index >= LONGEST_DENSE) return false;
      const leapsAndGrows = index > this.length && index >= max(this.items.length, LONGEST_THIN);
      if (leapsAndGrows && this.countItems() * THINNEST < index) return false;
      this.reserve(index + 1);
      this.length = index + 1;
    }
    this.items[index] = value;
    return true;
  }

  private countItems(): int {
    let count = 0;
    for (let index = 0; index < this.length; index++) if (this.items[index] !== hole) count++;
    return count;
  }

  /** ArraySetLength, ECMA-262 §10.4.2.4. */
  private defineLength(descriptor: Descriptor): boolean {
    let length = -1;
    if (descriptor.has(Fields.Value)) {
      length = toUint32(descriptor.value);
      if (toDouble(descriptor.value) !== length) throwRangeError("Invalid array length");
    }
    const wanted = new Descriptor(descriptor.fields, descriptor.attributes, length);
    if (!isCompatibleDescriptor(true, wanted, this.getOwn("length"))) return false;
    const hasSucceeded = length < 0 || this.setLength(length);
    if (descriptor.has(Fields.Writable) && !descriptor.isWritable && this.hasWritableLength) {
      this.makeSparse();
      this.changeShape(0).flags |= ShapeFlag.FixedLength;
    }
    return hasSucceeded;
  }

  /** Stops short at the last item that cannot be deleted. */
  private setLength(length: int): boolean {
    if (length > max(this.items.length, LONGEST_EMPTY)) this.makeSparse();
    if (this.isDense) {
      this.resize(length);
      return true;
    }
    if (length === this.length - 1) {
      if (!this.delete(length)) return false;
    } else if (length < this.length) {
      const indexes = new List<Key>();
      appendIndexKeys(this, indexes);
      while (indexes.length > 0) {
        const index = integerOf(indexes.pop());
        if (index < length) break;
        if (this.delete(index)) continue;
        this.length = index + 1;
        return false;
      }
    }
    this.length = length;
    return true;
  }
}

/**
 * Whether it is a dense array with no other properties, under prototypes that are as they started:
 * its holes read as undefined, and nothing done to its items can run a program's code.
 * @inline
 */
export function isFastArray(value: Value): value is JSArray {
  return likely(isCell(value) && value.layout === ARRAY_SHAPE) && arraysAreOrdinary;
}

/** An empty array with room for some items. @neverDrops */
export function makeArray(capacity: int = 0): JSArray {
  if (capacity === 0) return new JSArray(ARRAY_SHAPE);
  const items = new ValueList(capacity);
  fillValues(items, 0, capacity, hole);
  return new JSArray(ARRAY_SHAPE, items, 0);
}

/** An array that takes the list over. @inline */
export function arrayOfList(items: ValueList): JSArray {
  return new JSArray(ARRAY_SHAPE, items, items.length);
}

/** @inline */
export function makePair(first: Value, second: Value): JSArray {
  const items = new ValueList(2);
  items[0] = first;
  items[1] = second;
  return arrayOfList(items);
}

/** An array of a copy of some of a list's items. @neverDrops */
export function arrayOfRange(list: ValueList, start: int, count: int): JSArray {
  const items = new ValueList(count);
  copyValues(items, 0, list, start, count);
  return arrayOfList(items);
}
