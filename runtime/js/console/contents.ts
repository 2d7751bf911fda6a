/** The entries of containers: what the inspector shows of an object besides its properties. */

import { integerOf } from "../../heap/values.ts";
import { hole, type int, load, min, reinterpret, type uint8 } from "../../system.ts";
import { JSTypedArray } from "../buffers/typed-array.ts";
import type { JSArrayBuffer } from "../buffers/view.ts";
import { Collection } from "../collections/collection.ts";
import { CollectionIterator, CollectionView, iterateCollection } from "../collections/iterator.ts";
import { JSMap } from "../collections/map.ts";
import { JSArray } from "../core/array.ts";
import type { Key } from "../core/key.ts";
import { List } from "../core/list.ts";
import type { JSObject } from "../core/object.ts";
import { appendIndexKeys } from "../core/own-keys.ts";
import { type JSPromise, PromiseState } from "../promise/promise.ts";
import { outlineObject } from "./classify.ts";
import { describeOwn, inspectAt, inspectNested, inspectPropertyValue } from "./inspect.ts";
import type { Inspector } from "./inspector.ts";
import { layOutEntries } from "./layout.ts";
import { Contents, Outline } from "./outline.ts";
import { hexadecimalByte, inspectPrimitive } from "./primitives.ts";
import { Style } from "./style.ts";
import { countOf, joinTexts } from "./text.ts";

export function addContents(
  inspector: Inspector,
  outline: Outline,
  level: int,
  entries: List<string>,
): void {
  const object = outline.object;
  switch (outline.contents) {
    case Contents.Items:
      addItems(inspector, reinterpret<JSArray>(object), level, entries);
      break;
    case Contents.Elements:
      addElements(inspector, reinterpret<JSTypedArray>(object), level, entries);
      break;
    case Contents.Bytes:
      entries.push(inspectBytes(inspector, reinterpret<JSArrayBuffer>(object)));
      break;
    case Contents.Members:
    case Contents.Iterator:
      addMembers(inspector, object, level, entries);
      break;
    case Contents.Promise:
      entries.push(inspectOutcome(inspector, reinterpret<JSPromise>(object), level));
      break;
    case Contents.Unknown:
      entries.push(inspector.special("<items unknown>"));
      break;
  }
}

/** Whether `addContents` would add any entry. */
export function hasContents(inspector: Inspector, outline: Outline): boolean {
  const object = outline.object;
  if (outline.contents === Contents.None) return false;
  if (object instanceof JSArray) return object.length > 0;
  if (object instanceof JSTypedArray) return object.length > 0 || inspector.showHidden;
  return object instanceof Collection ? object.size > 0 : true;
}

function addRemainder(entries: List<string>, count: int): void {
  if (count > 0) entries.push(`... ${countOf(count, "more item")}`);
}

/** A run of holes is one entry. */
function addItems(inspector: Inspector, array: JSArray, level: int, entries: List<string>): void {
  const sparseIndexes = new List<Key>();
  appendIndexKeys(array, sparseIndexes);
  let passed = 0;
  let index = 0;
  while (index < array.length && entries.length < inspector.maxArrayLength) {
    let next = index;
    if (array.isDense) {
      while (next < array.length && array.items[next] === hole) next++;
    } else {
      next = passed < sparseIndexes.length ? integerOf(sparseIndexes.at(passed)) : array.length;
    }
    if (next > index) {
      entries.push(inspector.paint(`<${countOf(next - index, "empty item")}>`, Style.Undefined));
      index = next;
    } else {
      entries.push(inspectPropertyValue(inspector, array, describeOwn(array, index), level));
      index++;
      passed++;
    }
  }
  addRemainder(entries, array.length - index);
}

function addElements(
  inspector: Inspector,
  array: JSTypedArray,
  level: int,
  entries: List<string>,
): void {
  const shown = min(array.length, inspector.maxArrayLength);
  for (let index = 0; index < shown; index++) {
    entries.push(inspectPrimitive(inspector, array.elementAt(index)));
  }
  addRemainder(entries, array.length - shown);
  if (!inspector.showHidden) return;
  entries.push(`[BYTES_PER_ELEMENT]: ${inspectPrimitive(inspector, 1 << array.shift)}`);
  entries.push(`[length]: ${inspectPrimitive(inspector, array.length)}`);
  entries.push(`[byteLength]: ${inspectPrimitive(inspector, array.byteLength)}`);
  entries.push(`[byteOffset]: ${inspectPrimitive(inspector, array.byteOffset)}`);
  const buffer = outlineObject(inspector, array.buffer, level);
  const size = inspectPrimitive(inspector, array.buffer.byteLength);
  entries.push(`[buffer]: ${buffer.opening} byteLength: ${size} }`);
}

function inspectBytes(inspector: Inspector, buffer: JSArrayBuffer): string {
  if (buffer.isDetached) return inspector.special("(detached)");
  const shown = min(buffer.byteLength, inspector.maxArrayLength);
  const bytes = new List<string>();
  for (let index = 0; index < shown; index++)
    bytes.push(hexadecimalByte(load<uint8>(buffer.data, index)));
  const hidden = buffer.byteLength - shown;
  const rest = hidden > 0 ? ` ... ${countOf(hidden, "more byte")}` : "";
  return `${inspector.special("[Uint8Contents]")}: <${joinTexts(bytes, " ")}${rest}>`;
}

/** Whether the members of a Map, a Set or one of their iterators are pairs of key and value. */
export function hasPairs(object: JSObject): boolean {
  if (object instanceof CollectionIterator) return object.view === CollectionView.Entries;
  return object instanceof JSMap;
}

/** A new iterator over a Map or a Set, or over what one of their iterators has left. */
export function previewMembers(object: JSObject): CollectionIterator | undefined {
  if (object instanceof CollectionIterator) {
    const collection = object.collection;
    return collection === undefined ? undefined : object.copy(collection);
  }
  const view = hasPairs(object) ? CollectionView.Entries : CollectionView.Values;
  return iterateCollection(reinterpret<Collection>(object), view);
}

function addMembers(
  inspector: Inspector,
  object: JSObject,
  level: int,
  entries: List<string>,
): void {
  const members = previewMembers(object);
  if (members === undefined) return;
  let hidden = 0;
  inspector.indentation += 2;
  for (let member = members.step(); member !== hole; member = members.step()) {
    if (entries.length >= inspector.maxArrayLength) hidden++;
    else if (!hasPairs(object)) entries.push(inspectAt(inspector, member, level));
    else entries.push(inspectPair(inspector, reinterpret<JSArray>(member), object, level));
  }
  inspector.indentation -= 2;
  addRemainder(entries, hidden);
}

function inspectPair(inspector: Inspector, pair: JSArray, owner: JSObject, level: int): string {
  const halves = new List<string>();
  halves.push(inspectAt(inspector, pair.items[0], level));
  halves.push(inspectAt(inspector, pair.items[1], level));
  if (owner instanceof JSMap) return joinTexts(halves, " => ");
  return layOutEntries(inspector, listOutline(pair, "["), halves, level);
}

export function listOutline(object: JSObject, opening: string): Outline {
  const outline = new Outline(object);
  outline.isList = true;
  outline.opening = opening;
  return outline;
}

function inspectOutcome(inspector: Inspector, promise: JSPromise, level: int): string {
  if (promise.state === PromiseState.Pending) return inspector.special("<pending>");
  const text = inspectNested(inspector, promise.result, level);
  return promise.state === PromiseState.Rejected
    ? `${inspector.special("<rejected>")} ${text}`
    : text;
}
