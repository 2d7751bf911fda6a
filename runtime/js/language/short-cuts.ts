/** The usual cases of some built-in functions, which the compiler inlines where it sees a call. */
import type { Cell } from "../../heap/cell.ts";
import { integerOf, isCell, isInteger } from "../../heap/values.ts";
import {
  type double,
  doubleToBits,
  hole,
  type int,
  likely,
  reinterpret,
  truncate,
  unsignedLess,
  type Value,
} from "../../system.ts";
import { isFastArray, JSArray } from "../core/array.ts";
import { Attributes } from "../core/descriptor.ts";
import { JSFunction } from "../core/function.ts";
import type { Key } from "../core/key.ts";
import type { JSObject } from "../core/object.ts";
import { OBJECT_SHAPE } from "../core/prototypes.ts";
import {
  cellOfString,
  flatUnitAt,
  IndirectString,
  isString,
  stringOfUnit,
} from "../core/string.ts";
import { getElement, setElement } from "./access.ts";
import type { AccessMode } from "./lookups.ts";

/** Whether each way of rounding gives an integer, and so neither -0 nor anything too large. @inline */
export function roundsToInteger(number: double): boolean {
  // Positive doubles are ordered as their bits are.
  return unsignedLess(doubleToBits(number), doubleToBits(4e15)) || (number <= -1 && number > -4e15);
}

/** @inline */
export function truncateToInteger(number: double): int {
  return truncate(number);
}

/** @inline */
export function floorToInteger(number: double): int {
  const whole = truncate(number);
  return likely(number >= 0) || whole === number ? whole : whole - 1;
}

/** @inline */
export function ceilingToInteger(number: double): int {
  const whole = truncate(number);
  return whole < number ? whole + 1 : whole;
}

/** @inline */
export function roundToInteger(number: double): int {
  const floor = floorToInteger(number);
  return number - floor >= 0.5 ? floor + 1 : floor;
}

// Each `can...` says whether its `do...` applies to a receiver and arguments.

/** @inline */
export function canPush(receiver: Value, _item: Value): boolean {
  return isFastArray(receiver);
}

/** @inline */
export function doPush(array: JSArray, item: Value): int {
  array.push(item);
  return array.length;
}

/** @inline */
export function canPop(receiver: Value): boolean {
  return isFastArray(receiver) && receiver.length > 0;
}

/** @inline */
export function doPop(array: JSArray): Value {
  const item = array.items[--array.length];
  array.items[array.length] = hole;
  return item === hole ? undefined : item;
}

/** @inline */
export function canReadUnit(receiver: Value, index: Value): boolean {
  if (!likely(isString(receiver) && isInteger(index))) return false;
  return unsignedLess(integerOf(index), reinterpret<string>(receiver).length);
}

/** @inline */
export function doReadUnit(text: string, index: Value): int {
  return text.charCodeAt(integerOf(index));
}

/** @inline */
export function canMakeUnit(_receiver: Value, code: Value): boolean {
  return isInteger(code);
}

/** @inline */
export function doMakeUnit(_receiver: Value, code: Value): string {
  return stringOfUnit(integerOf(code) & 0xffff);
}

/** A proxy has the class of a function. @inline */
export function canTestForArray(_receiver: Value, value: Value): boolean {
  return !(value instanceof JSFunction);
}

/** @inline */
export function doTestForArray(_receiver: Value, value: Value): boolean {
  return value instanceof JSArray;
}

/** Whether a plain object, of whatever shape, has an ordinary property in that slot. @inline */
export function hasFieldInSlot(receiver: Value, key: Key, slot: int): boolean {
  if (!likely(isCell(receiver) && receiver.layout.classId === OBJECT_SHAPE.classId)) return false;
  const shape = reinterpret<JSObject>(receiver).shape;
  if (!likely(slot < shape.count && slot < shape.inlineCount && shape.rawWords === 0)) return false;
  return (
    likely(shape.table.keyAt(slot) === key) && shape.table.attributesAt(slot) === Attributes.Plain
  );
}

/** As `canReadUnit`, but not of a rope, so that reading needs no call. @inline */
export function canReadFlatUnit(receiver: Value, index: Value): boolean {
  return likely(canReadUnit(receiver, index)) && isFlatOrSlice(receiver);
}

/** @inline */
export function isFlatOrSlice(text: Value): boolean {
  const cell = reinterpret<Cell>(text);
  return !(cell instanceof IndirectString) || likely(cell.right === undefined);
}

/** @inline */
export function doReadFlatUnit(text: string, index: Value): int {
  const cell = cellOfString(text);
  if (!(cell instanceof IndirectString)) return flatUnitAt(cell, integerOf(index));
  return flatUnitAt(cellOfString(cell.left), cell.start + integerOf(index));
}

/** `receiver[key]`, for what is expected to be a string. @inline */
export function getUnitInline(receiver: Value, key: Value): Value {
  if (!likely(canReadUnit(receiver, key))) return getElement(receiver, key);
  return stringOfUnit(doReadUnit(reinterpret<string>(receiver), key));
}

/** An assignment to an array's item, which need not be there yet. @inline */
export function putItem(array: JSArray, index: int, value: Value, mode: AccessMode): void {
  const items = array.items;
  if (likely(unsignedLess(index, items.length))) {
    const isPresent = items[index] !== hole;
    if (likely(isPresent || isFastArray(array))) {
      items[index] = value;
      if (!isPresent && index >= array.length) array.length = index + 1;
      return;
    }
  }
  setElement(array, index, value, mode);
}
