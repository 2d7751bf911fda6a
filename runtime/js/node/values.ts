/** What `node:util` and `structuredClone` need to know of values, and to make of them. */
import type { int, Value } from "../../system.ts";
import { JSDataView } from "../buffers/data-view.ts";
import { JSTypedArray } from "../buffers/typed-array.ts";
import { JSArrayBuffer } from "../buffers/view.ts";
import { Collection } from "../collections/collection.ts";
import { CollectionIterator } from "../collections/iterator.ts";
import { formatValues } from "../console/format.ts";
import { inspectAt } from "../console/inspect.ts";
import { Inspector } from "../console/inspector.ts";
import { internalClassName } from "../console/outline.ts";
import { displayWidth } from "../console/width.ts";
import { JSArray } from "../core/array.ts";
import { typeOf } from "../core/convert.ts";
import { defineFunction, type Rest } from "../core/declare.ts";
import { asList } from "../core/list.ts";
import { JSObject } from "../core/object.ts";
import { JSWrapper } from "../core/wrapper.ts";
import { JSError } from "../error/error.ts";
import { ModuleNamespace } from "../language/namespace.ts";
import { JSPromise } from "../promise/promise.ts";
import { JSProxy } from "../proxy/proxy.ts";
import { JSWeakMap } from "../weak/collections.ts";
import { WeakTable } from "../weak/table.ts";

export const nativeInspect = defineFunction("inspect", inspect);
export const nativeFormat = defineFunction("format", format);
export const nativeKindOf = defineFunction("kindOf", kindOf);
export const nativeDisplayWidth = defineFunction("displayWidth", widthOf);

function inspect(value: Value, options: Value): string {
  const inspector = new Inspector(false);
  inspector.configure(options);
  return inspectAt(inspector, value, 0);
}

function format(colors: Value, ...values: Rest): string {
  return formatValues(asList(values), colors === true);
}

function widthOf(text: Value): int {
  return displayWidth(text as string);
}

/** The built-in class that made an object, whatever its prototype; "" for a primitive. */
function kindOf(value: Value): string {
  if (!(value instanceof JSObject)) return "";
  if (value instanceof JSProxy) return "Proxy";
  if (value instanceof JSArray) return "Array";
  if (value instanceof JSError) return "Error";
  if (value instanceof JSTypedArray) return value.type.name;
  if (value instanceof JSDataView) return "DataView";
  if (value instanceof JSArrayBuffer) return value.isShared ? "SharedArrayBuffer" : "ArrayBuffer";
  if (value instanceof Collection) return internalClassName(value);
  if (value instanceof CollectionIterator) return value.isOfMap ? "Map Iterator" : "Set Iterator";
  if (value instanceof WeakTable) return value instanceof JSWeakMap ? "WeakMap" : "WeakSet";
  if (value instanceof JSPromise) return "Promise";
  if (value instanceof ModuleNamespace) return "Module";
  return value instanceof JSWrapper ? `boxed ${typeOf(value.value)}` : value.builtInTag();
}
