/** Arrays and typed arrays as text. As in V8, one that contains itself is empty the second time. */

import type { ValueList } from "../../heap/cell.ts";
import { isNullish } from "../../heap/values.ts";
import { type int, reinterpret, type Value } from "../../system.ts";
import { call0, callWithList } from "../core/call.ts";
import { toObject, toText } from "../core/convert.ts";
import { defineProperties, type Rest } from "../core/declare.ts";
import { throwTypeError } from "../core/errors.ts";
import { isCallable } from "../core/function.ts";
import type { Key } from "../core/key.ts";
import { INDEX_LIMIT } from "../core/key.ts";
import { asList, List, NO_VALUES } from "../core/list.ts";
import type { JSObject } from "../core/object.ts";
import { getProperty, lengthOf } from "../core/properties.ts";
import { ArrayPrototype } from "../core/prototypes.ts";
import {
  asString,
  checkStringLength,
  copyText,
  isString,
  isWide,
  makeFlatString,
} from "../core/string.ts";
import { StringBuilder } from "../core/string-builder.ts";
import { taggedText } from "../object/prototype.ts";
import { checkStack } from "../start/stack.ts";
import { denseItemsOf, isFastUpTo, readItem } from "./items.ts";

/** The objects whose items are being converted. */
const beingJoined = new List<JSObject>();

export function joinItems(object: JSObject, length: int, separator: Value): string {
  const between = separator === undefined ? "," : toText(separator);
  if (isFastUpTo(object, length) && areAllStrings(denseItemsOf(object), length)) {
    return joinStrings(denseItemsOf(object), length, between);
  }
  return joinConverted(object, length, between, undefined, NO_VALUES);
}

/** `options` are passed to each item's `toLocaleString`. */
export function joinLocally(object: JSObject, length: int, options: ValueList): string {
  return joinConverted(object, length, ",", "toLocaleString", options);
}

function areAllStrings(items: ValueList, count: int): boolean {
  for (let index = 0; index < count; index++) if (!isString(items[index])) return false;
  return true;
}

/** Joins the first `count` of a list of strings, measuring them first so as to copy each once. */
export function joinStrings(items: ValueList, count: int, between: string): string {
  if (count <= 1) return count === 0 ? "" : reinterpret<string>(items[0]);
  let length = between.length * (count - 1);
  let needsWide = isWide(between);
  for (let index = 0; index < count; index++) {
    const text = reinterpret<string>(items[index]);
    length += text.length;
    if (isWide(text)) needsWide = true;
  }
  checkStringLength(length);
  const joined = makeFlatString(length, needsWide);
  let at = 0;
  for (let index = 0; index < count; index++) {
    if (index > 0 && between.length > 0) {
      copyText(joined, at, between);
      at += between.length;
    }
    const text = reinterpret<string>(items[index]);
    copyText(joined, at, text);
    at += text.length;
  }
  return asString(joined);
}

/** The key is passed in, so that a plain `join` does not link what formats for a locale. */
function joinConverted(
  object: JSObject,
  length: int,
  between: string,
  method: Key | undefined,
  options: ValueList,
): string {
  if (beingJoined.indexOf(object) >= 0) return "";
  if (length > INDEX_LIMIT) throwTypeError("Invalid array length");
  checkStringLength(between.length * (length - 1));
  checkStack();
  const builder = new StringBuilder();
  beingJoined.push(object);
  try {
    for (let index = 0; index < length; index++) {
      if (index > 0) builder.append(between);
      let item = readItem(object, index, false);
      if (isNullish(item)) continue;
      if (method !== undefined) item = callWithList(getProperty(item, method), item, options);
      builder.append(toText(item));
    }
  } finally {
    beingJoined.pop();
  }
  return builder.finish();
}

defineProperties(ArrayPrototype, {
  join(separator: Value): string {
    const object = toObject(this);
    return joinItems(object, lengthOf(object), separator);
  },

  toLocaleString(...options: Rest): string {
    const object = toObject(this);
    return joinLocally(object, lengthOf(object), asList(options));
  },

  toString(): Value {
    const object = toObject(this);
    const join = object.get("join", object);
    checkStack();
    return isCallable(join) ? call0(join, object) : taggedText(object);
  },
});
