/** The iteration operations of the IR. A source is a plain array, or else an `IteratorRecord`. */
import { integerOf } from "../../heap/values.ts";
import { hole, likely, reinterpret, type Value } from "../../system.ts";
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
  if (!(source instanceof JSArray)) return reinterpret<IteratorRecord>(source).step();
  if (integerOf(count) >= source.length) return hole;
  const item = itemOrHole(source, integerOf(count));
  return likely(item !== hole) ? item : getElement(source, count);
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
