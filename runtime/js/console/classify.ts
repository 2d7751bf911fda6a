/** Fills in the outline of each kind of object. */

import { copyValues } from "../../heap/manager.ts";
import { integerOf, isBoolean, isInteger, isNumber } from "../../heap/values.ts";
import type { int, Value } from "../../system.ts";
import { bufferClassName } from "../buffers/array-buffer.ts";
import { JSDataView } from "../buffers/data-view.ts";
import { JSTypedArray } from "../buffers/typed-array.ts";
import { JSArrayBuffer } from "../buffers/view.ts";
import { Collection } from "../collections/collection.ts";
import { CollectionIterator, CollectionView } from "../collections/iterator.ts";
import { JSArray } from "../core/array.ts";
import { toBoolean, toText } from "../core/convert.ts";
import { FunctionFlag, isCallable, type JSFunction } from "../core/function.ts";
import type { Key } from "../core/key.ts";
import { List } from "../core/list.ts";
import type { JSObject } from "../core/object.ts";
import { appendNamedKeys } from "../core/own-keys.ts";
import { getProperty, lengthOf } from "../core/properties.ts";
import { isString } from "../core/string.ts";
import { JSSymbol } from "../core/symbol.ts";
import { JSWrapper, StringWrapper } from "../core/wrapper.ts";
import { ArgumentsObject } from "../language/arguments.ts";
import { ModuleNamespace } from "../language/namespace.ts";
import { isEnumerableOwn } from "../object/enumerate.ts";
import { JSPromise } from "../promise/promise.ts";
import { JSWeakMap } from "../weak/collections.ts";
import { WeakTable } from "../weak/table.ts";
import { inspectError, isErrorLike } from "./errors.ts";
import type { Inspector } from "./inspector.ts";
import { Contents, findClassName, internalClassName, Outline } from "./outline.ts";
import { inspectPrimitive, styleOfPrimitive } from "./primitives.ts";
import { Style } from "./style.ts";

export function outlineObject(inspector: Inspector, object: JSObject, level: int): Outline {
  const outline = new Outline(object);
  outline.className = findClassName(inspector, object, level);
  const tag = object.get(Symbol.toStringTag, object);
  if (isString(tag) && !showsProperty(inspector, object, Symbol.toStringTag)) outline.tag = tag;

  const isIterable = outline.className === undefined || object.has(Symbol.iterator);
  if (isIterable) outlineIterable(outline);
  listKeys(inspector, outline);
  if (outline.contents === Contents.None) outlineOther(inspector, outline);
  return outline;
}

function showsProperty(inspector: Inspector, object: JSObject, key: Key): boolean {
  // An export in its dead zone throws when asked about.
  if (object instanceof ModuleNamespace && !(key instanceof JSSymbol)) return true;
  return inspector.showHidden ? object.hasOwn(key) : isEnumerableOwn(object, key);
}

function listKeys(inspector: Inspector, outline: Outline): void {
  const object = outline.object;
  const candidates = new List<Key>();
  // The indexes of a list are not even listed, since there may be millions.
  if (outline.isList && object instanceof JSArray) candidates.push("length");
  if (outline.isList) appendNamedKeys(object, candidates);
  const spelt = object instanceof StringWrapper ? lengthOf(object) : 0;
  for (const key of outline.isList ? candidates.finish() : object.ownKeys()) {
    if (isInteger(key) && integerOf(key) < spelt) continue;
    if (showsProperty(inspector, object, key)) outline.keys.push(key);
  }
}

function outlineIterable(outline: Outline): void {
  const object = outline.object;
  outline.isList = object instanceof JSArray || object instanceof JSTypedArray;
  if (object instanceof JSArray) {
    outline.openWith(outline.title("Array", `(${object.length})`), Contents.Items);
    if (outline.className === "Array" && outline.tag === "") outline.opening = "[";
  } else if (object instanceof JSTypedArray) {
    outline.openWith(outline.title(object.type.name, `(${object.length})`), Contents.Elements);
  } else if (object instanceof Collection) {
    const title = outline.title(internalClassName(object), `(${object.size})`);
    outline.openWith(title, Contents.Members);
  } else if (object instanceof CollectionIterator) {
    const kind = object.isOfMap ? "Map" : "Set";
    const tag = outline.tag === "" || outline.tag === `${kind} Iterator` ? "" : `[${outline.tag}] `;
    const role = object.view === CollectionView.Entries ? "Entries" : "Iterator";
    outline.openWith(`${tag}[${kind} ${role}]`, Contents.Iterator);
  }
}

function outlineOther(inspector: Inspector, outline: Outline): void {
  const object = outline.object;
  const text = object.inspectedText();
  if (isCallable(object)) {
    const isClass = object.hasFlag(FunctionFlag.IsClass);
    outline.base = isClass ? describeClass(outline) : describeFunction(outline, object);
    outline.style = Style.Special;
  } else if (outline.className === "Object") {
    if (object instanceof ArgumentsObject) outline.opening = "[Arguments] {";
    else if (outline.tag !== "") outline.openWith(outline.title("Object"), Contents.None);
  } else if (text !== undefined) {
    const kind = object.builtInTag();
    const title = outline.title(kind);
    outline.base = title === kind ? text : `${title} ${text}`;
    outline.style = kind === "Date" ? Style.Date : Style.RegExp;
  } else if (isErrorLike(object)) {
    outline.base = inspectError(inspector, outline);
  } else if (object instanceof JSWrapper) {
    outline.base = describeWrapper(inspector, outline, object.value);
    outline.style = styleOfPrimitive(object.value);
  } else {
    outlineContainer(outline);
  }
}

function outlineContainer(outline: Outline): void {
  const object = outline.object;
  if (object instanceof JSArrayBuffer) {
    outline.openWith(outline.title(bufferClassName(object.isShared)), Contents.Bytes);
    putKeyFirst(outline, "byteLength");
  } else if (object instanceof JSDataView) {
    outline.openWith(outline.title("DataView"), Contents.None);
    putKeyFirst(outline, "buffer");
    putKeyFirst(outline, "byteOffset");
    putKeyFirst(outline, "byteLength");
  } else if (object instanceof JSPromise) {
    outline.openWith(outline.title("Promise"), Contents.Promise);
  } else if (object instanceof WeakTable) {
    const title = outline.title(object instanceof JSWeakMap ? "WeakMap" : "WeakSet");
    outline.openWith(title, Contents.Unknown);
  } else if (object instanceof ModuleNamespace) {
    outline.openWith(outline.title("Module"), Contents.None);
  } else {
    outline.openWith(outline.shortTitle, Contents.None);
  }
}

function putKeyFirst(outline: Outline, key: Key): void {
  const keys = outline.keys;
  keys.push(key);
  copyValues(keys.items, 1, keys.items, 0, keys.length - 1);
  keys.items[0] = key;
}

function describeClass(outline: Outline): string {
  const object = outline.object;
  const className = outline.className;
  const name = object.hasOwn("name") ? object.get("name", object) : undefined;
  let text = `class ${toBoolean(name) ? toText(name) : "(anonymous)"}`;
  if (className !== undefined && className !== "Function") text += ` [${className}]`;
  text += outline.tagSuffix(className);
  if (className === undefined) return `[${text} extends [null prototype]]`;
  const parentName = getProperty(object.getPrototype(), "name");
  return toBoolean(parentName) ? `[${text} extends ${toText(parentName)}]` : `[${text}]`;
}

function describeFunction(outline: Outline, target: JSFunction): string {
  const className = outline.className;
  const isAsync = outline.tag === "AsyncFunction" || outline.tag === "AsyncGeneratorFunction";
  const isGenerator = target.info.instanceParent !== undefined;
  const isCompiled = target.info.source !== undefined;
  const kind = `${isAsync && isCompiled ? "Async" : ""}${isGenerator ? "Generator" : ""}Function`;
  const name = target.get("name", target);
  let text = className === undefined ? `[${kind} (null prototype)` : `[${kind}`;
  text += name === "" ? " (anonymous)]" : `: ${toText(name)}]`;
  if (className !== undefined && className !== kind) text += ` ${className}`;
  return text + outline.tagSuffix(className);
}

function wrapperClassName(value: Value): string {
  if (isString(value)) return "String";
  if (isNumber(value)) return "Number";
  if (isBoolean(value)) return "Boolean";
  return value instanceof JSSymbol ? "Symbol" : "BigInt";
}

function describeWrapper(inspector: Inspector, outline: Outline, value: Value): string {
  const kind = wrapperClassName(value);
  const className = outline.className;
  const subclass = className === kind ? "" : ` (${className ?? "null prototype"})`;
  const colors = inspector.colors;
  inspector.colors = false;
  const text = inspectPrimitive(inspector, value);
  inspector.colors = colors;
  return `[${kind}${subclass}: ${text}]${outline.tagSuffix(className)}`;
}
