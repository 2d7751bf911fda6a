/**
 * Values as Node's `util.inspect` shows them. An object is outlined (classify.ts), its contents
 * (contents.ts) and properties become entries, and those are broken into lines (layout.ts).
 */

import { copyValues } from "../../heap/manager.ts";
import { type int, reinterpret, type Value } from "../../system.ts";
import { timsort } from "../array/timsort.ts";
import { arrayOfRange } from "../core/array.ts";
import { call0, call3 } from "../core/call.ts";
import { toBoolean, toText } from "../core/convert.ts";
import { entryOf } from "../core/declare.ts";
import { Attributes, type Descriptor, dataDescriptor } from "../core/descriptor.ts";
import {
  FunctionInfo,
  isCallable,
  makeNativeClosure,
  type NativeClosure,
} from "../core/function.ts";
import type { Key } from "../core/key.ts";
import { List } from "../core/list.ts";
import { JSObject } from "../core/object.ts";
import { getProperty } from "../core/properties.ts";
import { isString } from "../core/string.ts";
import { ModuleNamespace } from "../language/namespace.ts";
import { JSProxy } from "../proxy/proxy.ts";
import { checkStack } from "../start/stack.ts";
import { findRegisteredSymbol } from "../symbol/symbol.ts";
import { outlineObject } from "./classify.ts";
import { addContents, hasContents, listOutline } from "./contents.ts";
import { describeLimit, FULLY_COMPACT, Inspector } from "./inspector.ts";
import { layOutEntries, visibleText } from "./layout.ts";
import { isBuiltInPrototype, type Outline } from "./outline.ts";
import { inspectKey, inspectPrimitive } from "./primitives.ts";
import { Style, styleNamed } from "./style.ts";
import { indentLines, spaces } from "./text.ts";
import { displayWidth } from "./width.ts";

const INSPECT_INFO = new FunctionInfo("inspect", 2);
const STYLIZE_INFO = new FunctionInfo("stylize", 2);
/** How many prototypes `showHidden` looks at. */
const SHOWN_PROTOTYPES = 3;

/** With the default options, and no colours. */
export function inspectValue(value: Value): string {
  return inspectAt(new Inspector(false), value, 0);
}

/** `level` counts the objects around the value. */
export function inspectAt(inspector: Inspector, value: Value, level: int): string {
  if (!(value instanceof JSObject)) return inspectPrimitive(inspector, value);
  checkStack();
  let object: JSObject = value;
  if (value instanceof JSProxy) {
    if (value.handler === null) return inspector.special("<Revoked Proxy>");
    if (inspector.showProxy) return inspectProxy(inspector, value, level);
    object = value.target;
  }
  const custom = inspector.customInspect
    ? inspectByHook(inspector, value, object, level)
    : undefined;
  if (custom !== undefined) return custom;
  if (inspector.ancestors.indexOf(object) < 0) return inspectObject(inspector, object, level);
  if (inspector.circular.indexOf(object) < 0) inspector.circular.push(object);
  return inspector.special(`[Circular *${inspector.circular.indexOf(object) + 1}]`);
}

/** For a value that is indented within another. */
export function inspectNested(inspector: Inspector, value: Value, level: int): string {
  inspector.indentation += 2;
  const text = inspectAt(inspector, value, level);
  inspector.indentation -= 2;
  return text;
}

function inspectProxy(inspector: Inspector, proxy: JSProxy, level: int): string {
  if (level > inspector.depth) return inspector.special("Proxy [Array]");
  const entries = new List<string>();
  entries.push(inspectNested(inspector, proxy.target, level + 1));
  entries.push(inspectNested(inspector, proxy.handler, level + 1));
  return layOutEntries(inspector, listOutline(proxy, "Proxy ["), entries, level + 1);
}

/** Calls the method that the object keeps under `util.inspect.custom`. `shown` may be its proxy. */
function inspectByHook(
  inspector: Inspector,
  shown: JSObject,
  object: JSObject,
  level: int,
): string | undefined {
  const symbol = findRegisteredSymbol("nodejs.util.inspect.custom");
  const hook = symbol === undefined ? undefined : object.get(symbol, object);
  if (!isCallable(hook)) return undefined;
  // A prototype's method is meant for its instances.
  const maker = object.get("constructor", object);
  if (maker instanceof JSObject && maker.get("prototype", maker) === object) return undefined;
  const options = inspector.describe();
  options.create("stylize", makeNativeClosure(entryOf(stylizeForHook), STYLIZE_INFO, inspector));
  const inspect = makeNativeClosure(entryOf(inspectForHook), INSPECT_INFO, undefined);
  const result = call3(hook, shown, describeLimit(inspector.depth - level), options, inspect);
  if (result === shown) return undefined;
  return isString(result)
    ? indentLines(result, inspector.indentation)
    : inspectAt(inspector, result, level);
}

function stylizeForHook(callee: NativeClosure, text: Value, style: Value): string {
  return reinterpret<Inspector>(callee.state).paint(toText(text), styleNamed(toText(style)));
}

function inspectForHook(value: Value, options: Value): string {
  const inspector = new Inspector(false);
  inspector.configure(options);
  return inspectAt(inspector, value, 0);
}

function inspectObject(inspector: Inspector, object: JSObject, level: int): string {
  const outline = outlineObject(inspector, object, level);
  const isTooDeep = level > inspector.depth;
  const inherited = new List<string>();
  if (inspector.showHidden && !isTooDeep) addInherited(inspector, object, level, inherited);
  const isBare = outline.keys.length === 0 && inherited.length === 0;
  if (outline.base !== "" && (isBare || (isTooDeep && outline.style === Style.RegExp))) {
    return inspector.paint(outline.base, outline.style);
  }
  if (isBare && !hasContents(inspector, outline)) return outline.opening + outline.closing;
  if (isTooDeep) {
    const title = outline.shortTitle;
    return inspector.special(outline.className === undefined ? title : `[${title}]`);
  }

  inspector.ancestors.push(object);
  inspector.latestLevel = level + 1;
  const entries = new List<string>();
  addContents(inspector, outline, level + 1, entries);
  const firstSorted = outline.isList ? entries.length : 0;
  for (let index = 0; index < outline.keys.length; index++) {
    entries.push(inspectOwnProperty(inspector, outline, outline.keys.at(index), level + 1));
  }
  for (let index = 0; index < inherited.length; index++) entries.push(inherited.at(index));
  inspector.ancestors.pop();

  if (toBoolean(inspector.sorted)) sortEntries(entries, firstSorted, inspector.sorted);
  markIfCircular(inspector, outline);
  return layOutEntries(inspector, outline, entries, level + 1);
}

function sortEntries(entries: List<string>, start: int, order: Value): void {
  const sorted = arrayOfRange(entries.items, start, entries.length - start).items;
  timsort(sorted, sorted.length, isCallable(order) ? order : undefined);
  copyValues(entries.items, start, sorted, 0, sorted.length);
}

function markIfCircular(inspector: Inspector, outline: Outline): void {
  const index = inspector.circular.indexOf(outline.object);
  if (index < 0) return;
  const mark = inspector.special(`<ref *${index + 1}>`);
  if (inspector.compact === FULLY_COMPACT) outline.opening = `${mark} ${outline.opening}`;
  else outline.base = outline.base === "" ? mark : `${mark} ${outline.base}`;
}

/** What the program's own prototypes give the object, other than methods. */
function addInherited(
  inspector: Inspector,
  object: JSObject,
  level: int,
  entries: List<string>,
): void {
  const passed = new List<Key>();
  let holder = object.getPrototype();
  inspector.ancestors.push(object);
  for (let count = 0; count < SHOWN_PROTOTYPES; count++) {
    if (holder === null || isBuiltInPrototype(holder)) break;
    for (const key of holder.ownKeys()) {
      if (key === "constructor" || object.hasOwn(key) || passed.indexOf(key) >= 0) continue;
      passed.push(key);
      const own = describeOwn(holder, key);
      if (isCallable(own.value)) continue;
      const text = inspectPropertyValue(inspector, object, own, level);
      entries.push(
        inspector.paint(`${inspectKey(inspector, key, own.isEnumerable)}: ${text}`, Style.Faint),
      );
    }
    holder = holder.getPrototype();
  }
  inspector.ancestors.pop();
}

/** A key that is shown though it is inherited, such as `byteLength`, passes for a plain property. */
export function describeOwn(object: JSObject, key: Key): Descriptor {
  return object.getOwn(key) ?? dataDescriptor(object.get(key, object), Attributes.Plain);
}

function isUninitialised(object: JSObject, key: Key): boolean {
  if (!(object instanceof ModuleNamespace)) return false;
  try {
    object.getOwn(key);
    return false;
  } catch {
    return true;
  }
}

function inspectOwnProperty(inspector: Inspector, outline: Outline, key: Key, level: int): string {
  const object = outline.object;
  if (isUninitialised(object, key)) {
    return `${inspectKey(inspector, key, true)}: ${inspector.special("<uninitialized>")}`;
  }
  const own = describeOwn(object, key);
  const name = inspectKey(inspector, key, own.isEnumerable);
  if (inspector.compact !== FULLY_COMPACT || outline.isList) {
    return `${name}: ${inspectPropertyValue(inspector, object, own, level)}`;
  }
  inspector.indentation++;
  const text = inspectPropertyValue(inspector, object, own, level);
  inspector.indentation--;
  const isLong = displayWidth(visibleText(inspector, text)) > inspector.breakLength;
  return `${name}:${isLong ? `\n${spaces(inspector.indentation + 3)}` : " "}${text}`;
}

export function inspectPropertyValue(
  inspector: Inspector,
  object: JSObject,
  own: Descriptor,
  level: int,
): string {
  const hasSetter = own.setter !== undefined;
  if (own.getter === undefined) {
    return hasSetter ? inspector.special("[Setter]") : inspectNested(inspector, own.value, level);
  }
  const label = hasSetter ? "Getter/Setter" : "Getter";
  const isCalled = inspector.getters === true || inspector.getters === (hasSetter ? "set" : "get");
  if (!isCalled) return inspector.special(`[${label}]`);
  let text = "";
  try {
    const value = call0(own.getter, object);
    text = inspectNested(inspector, value, level);
    if (value instanceof JSObject) return `${inspector.special(`[${label}]`)} ${text}`;
  } catch (error) {
    text = `<Inspection threw (${toText(getProperty(error as Value, "message"))})>`;
  }
  return `${inspector.special(`[${label}:`)} ${text}${inspector.special("]")}`;
}
