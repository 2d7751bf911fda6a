/**
 * `arguments` objects. The items stay in the list that the function was given until one is deleted
 * or redefined, and then become ordinary properties. An item that a parameter shares is a `Box`.
 */
import { Box, ValueList } from "../../heap/cell.ts";
import { integerOf, isInteger } from "../../heap/values.ts";
import {
  hole,
  type int,
  likely,
  max,
  reinterpret,
  unsignedLess,
  type Value,
} from "../../system.ts";
import { arrayOfRange, type JSArray } from "../core/array.ts";
import { callWithList } from "../core/call.ts";
import { defineShape, methodOf } from "../core/declare.ts";
import {
  AccessorPair,
  Attributes,
  type Descriptor,
  dataDescriptor,
  Fields,
} from "../core/descriptor.ts";
import type { Key } from "../core/key.ts";
import { List, NO_VALUES } from "../core/list.ts";
import { JSObject } from "../core/object.ts";
import { appendOrdinaryKeys } from "../core/own-keys.ts";
import { ArrayPrototype, FunctionPrototype, ObjectPrototype } from "../core/prototypes.ts";
import type { Shape } from "../core/shape.ts";
import { RestrictedAccess, requireApplicable } from "../function/function.ts";
import { getElement } from "./access.ts";

export class ArgumentsObject extends JSObject {
  /** Otherwise the list keeps only its boxes, and holes. */
  private isDense: boolean = true;

  constructor(
    shape: Shape,
    readonly items: ValueList,
  ) {
    super(shape);
  }

  override isOrdinary(key: Key): boolean {
    return !isInteger(key);
  }

  /** @inline */
  private itemAt(key: Key): Value {
    return isInteger(key) && integerOf(key) < this.items.length ? this.items[integerOf(key)] : hole;
  }

  override get(key: Key, receiver: Value): Value {
    const item = this.itemAt(key);
    if (item === hole) return super.get(key, receiver);
    return item instanceof Box ? item.value : item;
  }

  override getOwn(key: Key): Descriptor | undefined {
    const item = this.itemAt(key);
    if (item === hole) return super.getOwn(key);
    const attributes = this.isDense ? Attributes.Plain : this.attributesAt(this.findSlot(key));
    return dataDescriptor(item instanceof Box ? item.value : item, attributes);
  }

  override defineOwn(key: Key, descriptor: Descriptor): boolean {
    if (isInteger(key)) this.makeSparse();
    const box = this.itemAt(key);
    if (!(box instanceof Box)) return super.defineOwn(key, descriptor);
    this.writeProperty(this.findSlot(key), box.value);
    if (!super.defineOwn(key, descriptor)) return false;
    if (descriptor.has(Fields.Value)) box.value = descriptor.value;
    const isFrozen = descriptor.has(Fields.Writable) && !descriptor.isWritable;
    if (descriptor.isAccessor || isFrozen) this.items[integerOf(key)] = hole;
    return true;
  }

  override delete(key: Key): boolean {
    if (isInteger(key)) this.makeSparse();
    if (!super.delete(key)) return false;
    if (this.itemAt(key) !== hole) this.items[integerOf(key)] = hole;
    return true;
  }

  override ownKeys(): ValueList<Key> {
    const keys = new List<Key>();
    if (this.isDense) for (let index = 0; index < this.items.length; index++) keys.push(index);
    appendOrdinaryKeys(this, keys);
    return keys.finish();
  }

  private makeSparse(): void {
    if (!this.isDense) return;
    this.isDense = false;
    for (let index = 0; index < this.items.length; index++) {
      const item = this.items[index];
      this.addProperty(index, item instanceof Box ? item.value : item, Attributes.Plain);
      if (!(item instanceof Box)) this.items[index] = hole;
    }
  }
}

const EMPTY_SHAPE = defineShape(ArgumentsObject, ObjectPrototype, [], 3);
const ARRAY_VALUES = methodOf(ArrayPrototype, "values");
const APPLY = methodOf(FunctionPrototype, "apply");
const RESTRICTED_CALLEE = new AccessorPair(RestrictedAccess, RestrictedAccess);
let sloppyShape: Shape | undefined;
let strictShape: Shape | undefined;

function shapeOfArguments(calleeAttributes: int): Shape {
  const model = new ArgumentsObject(EMPTY_SHAPE, NO_VALUES);
  model.addProperty("length", undefined, Attributes.Hidden);
  model.addProperty("callee", undefined, calleeAttributes);
  model.addProperty(Symbol.iterator, undefined, Attributes.Hidden);
  return model.shape;
}

/** `held` is a function's list of arguments, or the object already. No callee means a strict one. */
export function argumentsObjectOf(held: Value, callee: Value): ArgumentsObject {
  if (held instanceof ArgumentsObject) return held;
  const items = reinterpret<ValueList>(held);
  if (callee === undefined) strictShape ??= shapeOfArguments(Attributes.Accessor);
  else sloppyShape ??= shapeOfArguments(Attributes.Hidden);
  const object = new ArgumentsObject(
    reinterpret<Shape>(callee === undefined ? strictShape : sloppyShape),
    items,
  );
  object.setSlot(0, items.length);
  object.setSlot(1, callee ?? RESTRICTED_CALLEE);
  object.setSlot(2, ARRAY_VALUES);
  return object;
}

/** @inline */
export function lengthOfArguments(held: Value): Value {
  return likely(held instanceof ValueList)
    ? reinterpret<ValueList>(held).length
    : getElement(held, "length");
}

/** @inline */
export function itemOfArguments(held: Value, key: Value, callee: Value): Value {
  if (likely(held instanceof ValueList && isInteger(key))) {
    const items = reinterpret<ValueList>(held);
    if (unsignedLess(integerOf(key), items.length)) return items[integerOf(key)];
  }
  return getElement(argumentsObjectOf(held, callee), key);
}

/** @inline */
export function canApplyToList(apply: Value, held: Value): boolean {
  return likely(apply === APPLY && held instanceof ValueList);
}

export function applyToList(target: Value, receiver: Value, items: ValueList): Value {
  return callWithList(requireApplicable(target), receiver, items);
}

export function mapArgument(object: ArgumentsObject, index: int, parameter: Box): void {
  if (index < object.items.length) object.items[index] = parameter;
}

export function restOfArguments(items: ValueList, start: int): JSArray {
  return arrayOfRange(items, start, max(items.length - start, 0));
}
