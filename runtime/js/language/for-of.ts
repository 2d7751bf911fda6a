/**
 * The iteration operations of the IR. A source is a plain array, a typed array that is proved to
 * iterate plainly, or else an `IteratorRecord`.
 */

import { integerOf } from "../../heap/values.ts";
import { hole, type int, likely, reinterpret, type Value } from "../../system.ts";
import type { JSTypedArray } from "../buffers/typed-array.ts";
import { JSArray } from "../core/array.ts";
import { getIterator, IteratorRecord, iteratesPlainly } from "../core/iteration.ts";
import { getElement, itemOrHole } from "./access.ts";

export function startIteration(iterable: Value, name: string): Value {
  return iteratesPlainly(iterable)
    ? iterable
    : getIterator(iterable, name === "" ? undefined : name);
}

/** @inline */
export function stepIterationInline(source: Value, count: Value): Value {
  if (!(source instanceof JSArray)) {
    if (likely(source instanceof IteratorRecord)) return reinterpret<IteratorRecord>(source).step();
    return stepTypedArray(reinterpret<JSTypedArray>(source), integerOf(count));
  }
  if (integerOf(count) >= source.length) return hole;
  const item = itemOrHole(source, integerOf(count));
  return likely(item !== hole) ? item : getElement(source, count);
}

/** @noinline */
function stepTypedArray(array: JSTypedArray, index: int): Value {
  return index < array.length ? array.elementAt(index) : endOfTypedArray(array);
}

/** Gives the hole, unless the array has ended because its buffer has gone. @inline */
export function endOfTypedArray(array: JSTypedArray): Value {
  array.requireInBounds("Array Iterator.prototype.next");
  return hole;
}

/** @noinline */
export function stepIteration(source: Value, count: Value): Value {
  return stepIterationInline(source, count);
}

/** @inline */
export function closeIteration(source: Value): void {
  if (source instanceof IteratorRecord) source.close();
}

export function abortIteration(source: Value): void {
  if (source instanceof IteratorRecord) source.abort();
}
