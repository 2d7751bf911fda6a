/** The parts of manager.ts that take work to count, and none to trace. */
import type { JSArray } from "../../js/core/array.ts";
import { type int, reinterpret, type Value } from "../../system.ts";
import type { EphemeronList, ValueList, WeakList } from "../cell.ts";
import { copyValues, dropFirstValue } from "./lists.ts";

/** As `readWeak`, for a value that is only compared. @inline */
export function peekWeak(list: WeakList | EphemeronList, index: int): Value {
  return reinterpret<WeakList>(list)[index];
}

/** @inline */
export function writeWeak(list: WeakList, index: int, value: Value): void {
  list[index] = value;
}

/** `place` is the index of its key. @inline */
export function readEphemeronValue(list: EphemeronList, place: int): Value {
  return list[place + 1];
}

/** @inline */
export function writeEphemeron(list: EphemeronList, place: int, key: Value, value: Value): void {
  list[place] = key;
  list[place + 1] = value;
}

/** Moves a dense array's items down by one, in constant time on average. @inline */
export function dropFirstItem(array: JSArray): void {
  array.items = dropFirstValue(array.items);
}

/** Gives a dense array another list, whose first items are still zero. @inline */
export function moveItemsTo(array: JSArray, list: ValueList): void {
  copyValues(list, 0, array.items, 0, array.length);
  array.items = list;
}

/** That word of `extraArguments` is about to be written. @inline */
export function noteExtraArgument(_index: int): void {}

/** No function of the program is running. @inline */
export function noteTurnEnd(): void {}

/** The last thing that a program does. @inline */
export function finishManager(_hasReturned: boolean): void {}
