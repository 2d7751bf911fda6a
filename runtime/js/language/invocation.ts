/** What compiled functions need to be called, constructed and joined into classes. */
import { ValueList } from "../../heap/cell.ts";
import { copyValues } from "../../heap/manager.ts";
import { isNullish } from "../../heap/values.ts";
import {
  hole,
  type int,
  likely,
  max,
  type Pointer,
  reinterpret,
  unlikely,
  type Value,
} from "../../system.ts";
import { toObject } from "../core/convert.ts";
import { Attributes } from "../core/descriptor.ts";
import {
  describeValue,
  throwRangeError,
  throwReferenceError,
  throwTypeError,
} from "../core/errors.ts";
import { isConstructor, JSFunction } from "../core/function.ts";
import { makeInstance, makeObjectWith } from "../core/make.ts";
import { JSObject } from "../core/object.ts";
import { GlobalObject, ObjectPrototype } from "../core/prototypes.ts";

import { ShapeFlag } from "../core/shape.ts";

/** A chain of tail calls takes no stack, so this is what ends one that has run away. */
const MOST_TAIL_CALLS = 1 << 25;

/** @inline */
export function checkCallee(callee: Value, name: string): void {
  if (unlikely(!(callee instanceof JSFunction))) throwUncallable(name);
}

/** @cold */
export function throwUncallable(name: string): never {
  throwTypeError(`${name} is not a function`);
}

/** @noinline */
export function checkRareCallee(callee: Value, name: string): void {
  checkCallee(callee, name);
}

export function constructEntryOf(callee: Value, name: string): Pointer {
  if (!isConstructor(callee)) throwTypeError(`${name} is not a constructor`);
  return reinterpret<JSFunction>(callee).info.constructEntry;
}

/** @noinline */
export function makeRareInstance(newTarget: JSFunction): JSObject {
  return makeInstance(newTarget);
}

/** In a base constructor's first stores: whether the compiler allocated `this` with its fields. @inline */
export function isPlannedInstance(instance: JSObject): boolean {
  return instance.shape.has(ShapeFlag.Planned);
}

/** Gives the count for the next call of the chain. @inline */
export function countTailCall(count: int): int {
  if (unlikely(count >= MOST_TAIL_CALLS)) throwRangeError("Maximum call stack size exceeded");
  return count + 1;
}

/** The entry of every class's constructor. */
export function refuseCallOfClass(
  callee: JSFunction,
  _receiver: Value,
  _count: int,
  _first: Value,
  _second: Value,
  _third: Value,
): Value {
  const name = callee.info.name;
  if (name === "") throwTypeError("Class constructors cannot be invoked without 'new'");
  throwTypeError(`Class constructor ${name} cannot be invoked without 'new'`);
}

/** @inline */
export function listedArgument(list: ValueList, index: int): Value {
  return index < list.length ? list[index] : undefined;
}

export function listedRest(list: ValueList, start: int): ValueList {
  const rest = new ValueList(max(list.length - start, 0));
  copyValues(rest, 0, list, start, rest.length);
  return rest;
}

/** What `new` gives. @inline */
export function constructedValue(returned: Value, instance: Value): Value {
  return returned instanceof JSObject ? returned : instance;
}

/** @inline */
export function sloppyReceiver(receiver: Value): Value {
  return likely(receiver instanceof JSObject) ? receiver : otherSloppyReceiver(receiver);
}

/** @noinline */
export function otherSloppyReceiver(receiver: Value): Value {
  if (receiver instanceof JSObject) return receiver;
  return isNullish(receiver) ? GlobalObject : toObject(receiver);
}

/** @cold */
export function throwUninitialized(name: string): never {
  if (name !== "this") throwReferenceError(`Cannot access '${name}' before initialization`);
  const when = "before accessing 'this' or returning from derived constructor";
  throwReferenceError(`Must call super constructor in derived class ${when}`);
}

/** Gives the class's new prototype object. `parent` is the hole if it extends nothing. */
export function joinClass(maker: JSFunction, parent: Value): JSObject {
  let inherited: Value = parent === hole ? ObjectPrototype : null;
  if (parent !== hole && parent !== null) {
    if (!isConstructor(parent)) {
      throwTypeError(`Class extends value ${describeValue(parent)} is not a constructor or null`);
    }
    inherited = reinterpret<JSObject>(parent).get("prototype", parent);
    if (inherited !== null && !(inherited instanceof JSObject)) {
      const found = describeValue(inherited);
      throwTypeError(`Class extends value does not have valid prototype property ${found}`);
    }
    maker.setPrototype(reinterpret<JSObject>(parent));
  }
  const prototype = makeObjectWith(reinterpret<JSObject | null>(inherited));
  prototype.makeUnique();
  prototype.addProperty("constructor", maker, Attributes.Hidden);
  maker.addProperty("prototype", prototype, Attributes.None);
  return prototype;
}
