/**
 * How a profile describes a layout, and what a lookup on it comes to. The program that records and
 * the one that is built from the record both describe what they meet with this code.
 */
import type { Cell } from "../../heap/cell.ts";
import { isInteger } from "../../heap/values.ts";
import { type int, min, reinterpret } from "../../system.ts";
import { JSTypedArray } from "../buffers/typed-array.ts";
import { JSFunction } from "../core/function.ts";
import { describeKey } from "../core/key.ts";
import { JSObject } from "../core/object.ts";
import { NOT_FOUND } from "../core/property-table.ts";
import { type Shape, ShapeFlag } from "../core/shape.ts";
import { isString } from "../core/string.ts";
import { StringBuilder } from "../core/string-builder.ts";
import { AccessMode, type Lookup, Outcome } from "../language/lookups.ts";

/** What compiled code can do for an access, once it knows the layout. */
export enum Way {
  None,
  /** A tagged word in the object. */
  Field,
  /** A bare double in the object. */
  Double,
  Overflow,
  Constant,
  Accessor,
  /** Take a new shape, and store in the object. */
  Add,
  TypedLength,
}

/** The layout and the `extra` of an object. */
const HEADER_WORDS = 2;
/** A unique shape gains keys as time goes on, so only its first few name it. */
const KEYS_OF_UNIQUE = 6;

export function wayOf(lookup: Lookup, receiver: Cell): Way {
  switch (lookup.outcome) {
    case Outcome.Inline:
      return Way.Field;
    case Outcome.Slot:
      return lookup.place < reinterpret<JSObject>(receiver).shape.inlineCount
        ? Way.Double
        : Way.Overflow;
    case Outcome.Constant:
      return Way.Constant;
    case Outcome.Accessor:
      return readsTypedLength(lookup, receiver) ? Way.TypedLength : Way.Accessor;
    case Outcome.Added: {
      const next = reinterpret<Shape>(lookup.value);
      return next.count > next.inlineCount ? Way.None : Way.Add;
    }
    default:
      return Way.None;
  }
}

function readsTypedLength(lookup: Lookup, receiver: Cell): boolean {
  const getter = lookup.value;
  if (lookup.mode !== AccessMode.Get || !(receiver instanceof JSTypedArray)) return false;
  if (!(getter instanceof JSFunction) || getter.info.source !== undefined) return false;
  return getter.info.name === "get length";
}

/** An index into the overflow, or else of the words after the object's header; 0 for no place. */
export function placeOf(way: Way, lookup: Lookup, receiver: Cell): int {
  if (way === Way.Field) return (lookup.place >> 3) - HEADER_WORDS;
  if (way !== Way.Double && way !== Way.Overflow && way !== Way.Add) return 0;
  const shape = reinterpret<JSObject>(receiver).shape;
  if (way === Way.Overflow) return lookup.place - shape.inlineCount;
  return (shape.offsetOfSlot(way === Way.Add ? shape.count : lookup.place) >> 3) - HEADER_WORDS;
}

/** Such as `Point{x,y}`. Layouts may share a name, and one that has none gives the empty string. */
export function nameOfLayout(cell: Cell): string {
  if (!(cell instanceof JSObject)) return isString(cell) ? "string" : "";
  const shape = cell.shape;
  if (!shape.has(ShapeFlag.Unique)) return nameOfShape(shape);
  // A built-in object has only the properties that its program can reach.
  if (!(cell instanceof JSFunction)) return shape.inlineCount === 0 ? "" : nameOfShape(shape);
  if (cell.info.source === undefined) return "";
  const name = new StringBuilder();
  appendFunction(name, cell);
  return `${name.finish()}:${nameOfShape(shape)}`;
}

/** A semicolon stands before the first key that is in the overflow. */
export function nameOfShape(shape: Shape): string {
  const name = new StringBuilder();
  const isUnique = shape.has(ShapeFlag.Unique);
  const prototype = shape.prototype;
  if (prototype !== null) appendOwner(name, prototype);
  name.append("{");
  const count = isUnique ? min(shape.count, KEYS_OF_UNIQUE) : shape.count;
  for (let slot = 0; slot < count; slot++) {
    if (slot > 0) name.append(slot === shape.inlineCount ? ";" : ",");
    const key = shape.table.keyAt(slot);
    if (!shape.table.isDeleted(slot) && !isInteger(key)) appendPrintable(name, describeKey(key));
  }
  name.append(isUnique ? "...}" : "}");
  return name.finish();
}

/** A prototype goes by its constructor, or else by its first function. */
function appendOwner(name: StringBuilder, prototype: JSObject): void {
  const constructorSlot = prototype.findSlot("constructor");
  const first = constructorSlot === NOT_FOUND ? 0 : constructorSlot;
  for (let slot = first; slot < prototype.shape.count; slot++) {
    const value = prototype.slotAt(slot);
    if (!(value instanceof JSFunction)) continue;
    appendFunction(name, value);
    return;
  }
}

function appendFunction(name: StringBuilder, named: JSFunction): void {
  const info = named.info;
  const source = info.source;
  appendPrintable(name, info.name);
  // A method's name says little, and many functions have none.
  const isCapital = info.name.length > 0 && info.name.charCodeAt(0) < 0x61;
  if (!isCapital && source !== undefined) name.append(`@${source.length}`);
}

export function appendPrintable(text: StringBuilder, part: string): void {
  for (let index = 0; index < part.length; index++) {
    const unit = part.charCodeAt(index);
    text.appendUnit(unit > 0x20 && unit < 0x7f ? unit : 0x3f);
  }
}
