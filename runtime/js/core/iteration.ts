/** The operations on iterators of ECMA-262 §7.4. Built-in iterators are stepped with no garbage. */
import { Cell, type ValueList } from "../../heap/cell.ts";
import { isNullish } from "../../heap/values.ts";
import { hole, likely, reinterpret, type Value } from "../../system.ts";
import { getCached, ReadCache } from "../language/caches.ts";
import { isFastArray, type JSArray } from "./array.ts";
import { call0 } from "./call.ts";
import { toBoolean, typeOf } from "./convert.ts";
import { defineShape } from "./declare.ts";
import { describeValue, throwTypeError } from "./errors.ts";
import { isCallable } from "./function.ts";
import { List, resizedList } from "./list.ts";
import { isPristine, JSObject } from "./object.ts";
import { getMethod } from "./properties.ts";
import { ArrayIteratorPrototype, IteratorPrototype, ObjectPrototype } from "./prototypes.ts";

const RESULT_SHAPE = defineShape(JSObject, ObjectPrototype, ["value", "done"]);
const ITERATOR_CACHE = new ReadCache(Symbol.iterator);
const NEXT_CACHE = new ReadCache("next");
const DONE_CACHE = new ReadCache("done");
const VALUE_CACHE = new ReadCache("value");

export function makeIteratorResult(value: Value, isDone: boolean): JSObject {
  const result = new JSObject(RESULT_SHAPE);
  result.setSlot(0, value);
  result.setSlot(1, isDone);
  return result;
}

/** A built-in iterator. Its `next` method is `nextResult`, after a check of the receiver. */
export abstract class NativeIterator extends JSObject {
  /** The next value, or the hole when there is none. */
  abstract step(): Value;
  /** Whether the function is the `next` that its class was made with. */
  abstract isOwnNext(method: Value): boolean;

  nextResult(): JSObject {
    const value = this.step();
    return value === hole ? makeIteratorResult(undefined, true) : makeIteratorResult(value, false);
  }
}

export class IteratorRecord extends Cell {
  /** It has ended or thrown, and so must not be closed. */
  isDone: boolean = false;
  private readonly isNative: boolean;

  constructor(
    readonly iterator: JSObject,
    readonly next: Value,
  ) {
    super();
    this.isNative = iterator instanceof NativeIterator && iterator.isOwnNext(next);
  }

  /** IteratorStepValue: the next value, or the hole when there is none. */
  step(): Value {
    this.isDone = true;
    if (this.isNative) {
      const value = reinterpret<NativeIterator>(this.iterator).step();
      this.isDone = value === hole;
      return value;
    }
    const result = requireIteratorResult(call0(this.next, this.iterator));
    if (toBoolean(getCached(result, DONE_CACHE))) return hole;
    const value = getCached(result, VALUE_CACHE);
    this.isDone = false;
    return value;
  }

  /** IteratorClose, when nothing was thrown. */
  close(): void {
    if (this.isDone) return;
    this.isDone = true;
    const method = getMethod(this.iterator, "return");
    if (method !== undefined) requireIteratorResult(call0(method, this.iterator));
  }

  /** IteratorClose, from a `catch` that will throw again. */
  abort(): void {
    try {
      this.close();
    } catch {
      // The first exception wins.
    }
  }
}

export function requireIteratorResult(result: Value): JSObject {
  if (result instanceof JSObject) return result;
  throwTypeError(`Iterator result ${describeValue(result)} is not an object`);
}

/** `name` is what the error calls a value that is not iterable. */
export function getIterator(iterable: Value, name: string | undefined = undefined): IteratorRecord {
  const method = isNullish(iterable) ? undefined : getCached(iterable, ITERATOR_CACHE);
  if (isCallable(method)) return iteratorFromMethod(iterable, method);
  if (name !== undefined) throwTypeError(`${name} is not iterable`);
  const isNamedByType = iterable instanceof JSObject || iterable === undefined;
  const subject = isNamedByType
    ? typeOf(iterable)
    : `${typeOf(iterable)} ${describeValue(iterable)}`;
  throwTypeError(`${subject} is not iterable (cannot read property Symbol(Symbol.iterator))`);
}

export function iteratorFromMethod(iterable: Value, method: Value): IteratorRecord {
  const iterator = call0(method, iterable);
  if (!(iterator instanceof JSObject)) {
    throwTypeError("Result of the Symbol.iterator method is not an object");
  }
  return new IteratorRecord(iterator, getCached(iterator, NEXT_CACHE));
}

/** Whether it is an array that can be walked by index with no one able to tell. @inline */
export function iteratesPlainly(value: Value): value is JSArray {
  return isFastArray(value) && arrayIteratorsArePlain();
}

/** The usual case of that, with no call. @inline */
export function iteratesPlainlyAtOnce(value: Value): boolean {
  return (
    likely(
      isFastArray(value) && isPristine(ArrayIteratorPrototype) && isPristine(IteratorPrototype),
    ) && isPristine(ObjectPrototype)
  );
}

export function arrayIteratorsArePlain(): boolean {
  if (!isPristine(ArrayIteratorPrototype) || !isPristine(IteratorPrototype)) return false;
  return isPristine(ObjectPrototype) || !ObjectPrototype.hasOwn("return");
}

/** A new list of all that an iterable gives. */
export function listOfIterable(iterable: Value): ValueList {
  if (iteratesPlainly(iterable)) {
    const items = resizedList(iterable.items, iterable.length, iterable.length);
    for (let index = 0; index < items.length; index++) {
      if (items[index] === hole) items[index] = undefined;
    }
    return items;
  }
  return drainIterator(getIterator(iterable));
}

export function drainIterator(record: IteratorRecord): ValueList {
  const list = new List();
  for (let value = record.step(); value !== hole; value = record.step()) list.push(value);
  return list.finish();
}
