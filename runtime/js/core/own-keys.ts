/** Lists the keys of ordinary properties in the standard's order: indexes, strings, symbols. */
import { integerOf, isInteger } from "../../heap/values.ts";
import type { int } from "../../system.ts";
import type { Key } from "./key.ts";
import type { List } from "./list.ts";
import type { JSObject } from "./object.ts";
import { ShapeFlag } from "./shape.ts";
import { isString } from "./string.ts";
import { JSSymbol } from "./symbol.ts";

export function appendOrdinaryKeys(object: JSObject, keys: List<Key>): void {
  appendIndexKeys(object, keys);
  appendNamedKeys(object, keys);
}

export function appendIndexKeys(object: JSObject, keys: List<Key>): void {
  const shape = object.shape;
  if (!shape.has(ShapeFlag.HasIndexKeys)) return;
  const start = keys.length;
  let isSorted = true;
  for (let slot = 0; slot < shape.count; slot++) {
    const key = shape.table.keyAt(slot);
    if (!isInteger(key)) continue;
    if (keys.length > start && integerOf(keys.at(keys.length - 1)) > integerOf(key))
      isSorted = false;
    keys.push(key);
  }
  if (!isSorted) heapSort(keys, start);
}

export function appendNamedKeys(object: JSObject, keys: List<Key>): void {
  if (object.shape.count === 0) object.prepare();
  const shape = object.shape;
  for (let slot = 0; slot < shape.count; slot++) {
    if (isString(shape.table.keyAt(slot))) keys.push(shape.table.keyAt(slot));
  }
  for (let slot = 0; slot < shape.count; slot++) {
    const key = shape.table.keyAt(slot);
    if (key instanceof JSSymbol && !key.isPrivate) keys.push(key);
  }
}

/** Not the sort that arrays use, which would bring much code into every program. */
function heapSort(keys: List<Key>, start: int): void {
  const count = keys.length - start;
  for (let root = count >> 1; root >= 0; root--) siftDown(keys, start, root, count);
  for (let end = count - 1; end > 0; end--) {
    const largest = keys.at(start);
    keys.items[start] = keys.at(start + end);
    keys.items[start + end] = largest;
    siftDown(keys, start, 0, end);
  }
}

function siftDown(keys: List<Key>, start: int, root: int, count: int): void {
  const key = keys.at(start + root);
  let at = root;
  for (let child = at * 2 + 1; child < count; child = at * 2 + 1) {
    const hasSibling = child + 1 < count;
    if (hasSibling && integerOf(keys.at(start + child + 1)) > integerOf(keys.at(start + child)))
      child++;
    if (integerOf(keys.at(start + child)) <= integerOf(key)) break;
    keys.items[start + at] = keys.at(start + child);
    at = child;
  }
  keys.items[start + at] = key;
}
