/** Calling JavaScript functions from the runtime. `enter`, in declare.ts, gives the convention. */
import { ValueList } from "../../heap/cell.ts";
import { noteExtraArgument } from "../../heap/manager.ts";
import {
  hole,
  type int,
  load,
  max,
  type Pointer,
  reinterpret,
  staticBytes,
  store,
  unlikely,
  type Value,
} from "../../system.ts";
import { enter } from "./declare.ts";
import { describeValue, throwRangeError, throwTypeError } from "./errors.ts";
import { isConstructor, JSFunction } from "./function.ts";
import { NO_VALUES } from "./list.ts";
import type { JSObject } from "./object.ts";

export const MOST_ARGUMENTS = 1 << 18;
/** How many arguments travel in registers. */
const DIRECT_ARGUMENTS = 3;

/** Argument `n` of the call being made is word `n - 3`. A callee takes them before all else. */
export const extraArguments = staticBytes(MOST_ARGUMENTS * 8);
/** How many words of `extraArguments` the collector must treat as roots. */
export let heldArguments: int = 0;

/** @inline */
export function setExtraArgument(index: int, value: Value): void {
  noteExtraArgument(index - DIRECT_ARGUMENTS);
  store<Value>(extraArguments, (index - DIRECT_ARGUMENTS) * 8, value);
}

/** An argument past the third, given the count that the entry was passed. @inline */
export function extraArgument(count: int, index: int): Value {
  if (index >= (count & 0xffffffff)) return undefined;
  return load<Value>(extraArguments, (index - DIRECT_ARGUMENTS) * 8);
}

/** The arguments from number `start` on, given what the entry was passed. @neverDrops */
export function collectArguments(
  count: int,
  first: Value,
  second: Value,
  third: Value,
  start: int,
): ValueList {
  const total = count & 0xffffffff;
  if (total <= start) return NO_VALUES;
  heldArguments = max(total - DIRECT_ARGUMENTS, 0);
  const list = new ValueList(total - start);
  heldArguments = 0;
  for (let index = start; index < total; index++) {
    if (index >= DIRECT_ARGUMENTS) list[index - start] = extraArgument(total, index);
    else list[index - start] = index === 0 ? first : index === 1 ? second : third;
  }
  return list;
}

/** Throws unless it can be entered. @inline */
export function asFunction(callee: Value): JSFunction {
  if (unlikely(!(callee instanceof JSFunction))) throwNotFunction(callee);
  return reinterpret<JSFunction>(callee);
}

/** @cold */
export function throwNotFunction(value: Value): never {
  throwTypeError(`${describeValue(value)} is not a function`);
}

export function call0(callee: Value, receiver: Value): Value {
  const target = asFunction(callee);
  return enter(target.entry, target, receiver, 0, undefined, undefined, undefined);
}

export function call1(callee: Value, receiver: Value, first: Value): Value {
  const target = asFunction(callee);
  return enter(target.entry, target, receiver, 1, first, undefined, undefined);
}

export function call2(callee: Value, receiver: Value, first: Value, second: Value): Value {
  const target = asFunction(callee);
  return enter(target.entry, target, receiver, 2, first, second, undefined);
}

export function call3(
  callee: Value,
  receiver: Value,
  first: Value,
  second: Value,
  third: Value,
): Value {
  const target = asFunction(callee);
  return enter(target.entry, target, receiver, 3, first, second, third);
}

export function call4(
  callee: Value,
  receiver: Value,
  first: Value,
  second: Value,
  third: Value,
  fourth: Value,
): Value {
  const target = asFunction(callee);
  setExtraArgument(3, fourth);
  return enter(target.entry, target, receiver, 4, first, second, third);
}

/** Passes the list's items from `start` on. */
export function callWithList(
  callee: Value,
  receiver: Value,
  list: ValueList,
  start: int = 0,
): Value {
  const target = asFunction(callee);
  return enterWithList(target.entry, target, receiver, list, start, list.length);
}

/** Passes the items from `start` up to `end`; holes become undefined. */
export function enterWithList(
  entry: Pointer,
  callee: JSFunction,
  receiver: Value,
  list: ValueList,
  start: int,
  end: int,
): Value {
  const count = max(end - start, 0);
  if (count > MOST_ARGUMENTS) throwRangeError("Maximum call stack size exceeded");
  for (let index = DIRECT_ARGUMENTS; index < count; index++) {
    setExtraArgument(index, argumentIn(list, start + index, end));
  }
  const first = argumentIn(list, start, end);
  const second = argumentIn(list, start + 1, end);
  return enter(entry, callee, receiver, count, first, second, argumentIn(list, start + 2, end));
}

/** @inline */
function argumentIn(list: ValueList, index: int, end: int): Value {
  return index < end && list[index] !== hole ? list[index] : undefined;
}

export function asConstructor(callee: Value): JSFunction {
  if (!isConstructor(callee)) throwTypeError(`${describeValue(callee)} is not a constructor`);
  return reinterpret<JSFunction>(callee);
}

/** Passes the first `count` of three arguments, with the callee as `new.target`. */
export function construct(
  callee: Value,
  count: int = 0,
  first: Value = undefined,
  second: Value = undefined,
  third: Value = undefined,
): JSObject {
  const target = asConstructor(callee);
  const entry = target.info.constructEntry;
  return reinterpret<JSObject>(enter(entry, target, target, count, first, second, third));
}

export function constructWithList(callee: Value, list: ValueList, newTarget: Value): JSObject {
  const target = asConstructor(callee);
  const entry = target.info.constructEntry;
  return reinterpret<JSObject>(enterWithList(entry, target, newTarget, list, 0, list.length));
}
