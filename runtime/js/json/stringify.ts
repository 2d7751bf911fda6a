/** Writes JSON. Plain objects and arrays are read through their slots, with no lists of keys. */

import type { ValueList } from "../../heap/cell.ts";
import { integerOf, isInteger, isNumber, numberOf } from "../../heap/values.ts";
import {
  advance,
  type double,
  type int,
  itemsOf,
  min,
  reinterpret,
  type Value,
} from "../../system.ts";
import { isFastArray } from "../core/array.ts";
import { call1, call2 } from "../core/call.ts";
import { primitiveToString, toClampedInteger, toNumber, toText } from "../core/convert.ts";
import { Attributes } from "../core/descriptor.ts";
import { throwTypeError } from "../core/errors.ts";
import { isCallable, JSFunction } from "../core/function.ts";
import { type Key, keyOfString, keyToValue } from "../core/key.ts";
import { List } from "../core/list.ts";
import { makeObject } from "../core/make.ts";
import { Numeric } from "../core/numeric.ts";
import { isPristine, JSObject } from "../core/object.ts";
import { getIndex, getProperty, isArray, lengthOf } from "../core/properties.ts";
import { NOT_FOUND } from "../core/property-table.ts";
import { ArrayPrototype, OBJECT_SHAPE, ObjectPrototype } from "../core/prototypes.ts";
import { ShapeFlag } from "../core/shape.ts";
import { baseOf, isString, startOf, substring } from "../core/string.ts";
import { StringBuilder } from "../core/string-builder.ts";
import { JSSymbol } from "../core/symbol.ts";
import { JSWrapper } from "../core/wrapper.ts";
import { integerInRadix } from "../number/formats.ts";
import { isFiniteDouble, LONGEST_NUMBER, numberToString, writeNumber } from "../number/print.ts";
import { isEnumerableOwn } from "../object/enumerate.ts";
import { checkStack } from "../start/stack.ts";
import { repeatedTo, zeroPadded } from "../string/repeat.ts";
import { Ascii } from "../unicode/ascii.ts";
import { codePointIn, indexOfUnit, unitCountOf } from "../unicode/characters.ts";
import { ESCAPE_LETTERS, ESCAPED_CHARACTERS, endOfPlainUnits } from "./strings.ts";

const LONGEST_GAP = 10;

/** The keys of an object's own enumerable properties that are not symbols. */
export function enumerableNames(object: JSObject): ValueList<Key> {
  const names = new List<Key>();
  for (const key of object.ownKeys()) {
    if (key instanceof JSSymbol) continue;
    if (isEnumerableOwn(object, key)) names.push(key);
  }
  return names.finish();
}

/** Whether its keys are those of its shape, which cannot change. @inline */
function hasSharedPlainShape(object: JSObject): boolean {
  return object.shape.classId === OBJECT_SHAPE.classId && !object.shape.has(ShapeFlag.Unique);
}

/** @inline */
function surelyLacksToJson(object: JSObject): boolean {
  if (!isPristine(ObjectPrototype)) return false;
  if (isFastArray(object)) return isPristine(ArrayPrototype);
  return (
    hasSharedPlainShape(object) &&
    object.shape.prototype === ObjectPrototype &&
    object.findSlot("toJSON") === NOT_FOUND
  );
}

function unwrapped(wrapper: JSWrapper): Value {
  if (isNumber(wrapper.value)) return toNumber(wrapper);
  if (isString(wrapper.value)) return toText(wrapper);
  return wrapper.value instanceof JSSymbol ? wrapper : wrapper.value;
}

/** @inline */
function isWritable(value: Value): boolean {
  return value !== undefined && !(value instanceof JSSymbol) && !isCallable(value);
}

class JsonWriter extends StringBuilder {
  /** The objects being written, each followed by the key that led to it. */
  private readonly open: List = new List();

  constructor(
    private readonly replacer: JSFunction | undefined,
    private readonly names: ValueList<Key> | undefined,
    private readonly gap: string,
  ) {
    super();
  }

  /** What to write for a property, after `toJSON` and the replacer. @inline */
  resolve(holder: JSObject, key: Key, value: Value): Value {
    const isSettled =
      value instanceof JSObject ? surelyLacksToJson(value) : !(value instanceof Numeric);
    return isSettled && this.replacer === undefined
      ? value
      : this.resolveSlowly(holder, key, value);
  }

  private resolveSlowly(holder: JSObject, key: Key, given: Value): Value {
    let value = given;
    if (value instanceof JSObject || value instanceof Numeric) {
      const method = getProperty(value, "toJSON");
      if (isCallable(method)) value = call1(method, value, keyToValue(key));
    }
    if (this.replacer !== undefined) value = call2(this.replacer, holder, keyToValue(key), value);
    return value instanceof JSWrapper ? unwrapped(value) : value;
  }

  write(key: Key, value: Value): void {
    if (isString(value)) this.writeString(value);
    else if (isNumber(value)) this.writeDouble(numberOf(value));
    else if (value instanceof JSObject) this.writeNested(key, value);
    else if (value instanceof Numeric) throwTypeError("Do not know how to serialize a BigInt");
    else this.append(primitiveToString(value));
  }

  private writeDouble(value: double): void {
    if (!isFiniteDouble(value)) {
      this.append("null");
    } else if (this.isWide) {
      this.append(numberToString(value));
    } else {
      if (this.length + LONGEST_NUMBER > this.units.length) this.reserve(LONGEST_NUMBER, false);
      this.length += writeNumber(advance(itemsOf(this.units), this.length), value);
    }
  }

  private writeString(text: string): void {
    const base = baseOf(text);
    const offset = startOf(text);
    this.appendUnit(Ascii.Quote);
    for (let index = 0; ; ) {
      const end = endOfPlainUnits(base, offset + index, offset + text.length) - offset;
      this.appendRange(text, index, end);
      if (end === text.length) break;
      const code = codePointIn(text, end);
      this.writeSpecial(code);
      index = end + unitCountOf(code);
    }
    this.appendUnit(Ascii.Quote);
  }

  private writeSpecial(code: int): void {
    if (code > 0xffff) {
      this.appendCodePoint(code);
      return;
    }
    const short = indexOfUnit(code, ESCAPED_CHARACTERS);
    this.appendUnit(Ascii.Backslash);
    if (short >= 0) this.appendUnit(ESCAPE_LETTERS.charCodeAt(short));
    else this.append(`u${zeroPadded(integerInRadix(code, 16), 4)}`);
  }

  private writeNested(key: Key, object: JSObject): void {
    checkStack();
    const open = this.open;
    for (let index = 0; index < open.length; index += 2) {
      if (open.at(index) === object) throwCircular(open, index, key);
    }
    open.push(object);
    open.push(key);
    const isList = isArray(object);
    this.appendUnit(isList ? Ascii.OpenBracket : Ascii.OpenBrace);
    const start = this.length;
    if (isList) this.writeItems(object);
    else if (this.names === undefined && hasSharedPlainShape(object))
      this.writeSlots(object, start);
    else {
      for (const name of this.names ?? enumerableNames(object))
        this.writeMember(object, name, object.get(name, object), start);
    }
    open.length -= 2;
    if (this.length > start) this.breakLine();
    this.appendUnit(isList ? Ascii.CloseBracket : Ascii.CloseBrace);
  }

  /** @inline */
  private breakLine(): void {
    if (this.gap.length === 0) return;
    this.appendUnit(Ascii.LineFeed);
    for (let level = 0; level < this.open.length; level += 2) this.append(this.gap);
  }

  private writeItems(list: JSObject): void {
    const length = lengthOf(list);
    for (let index = 0; index < length; index++) {
      if (index > 0) this.appendUnit(Ascii.Comma);
      this.breakLine();
      const value = this.resolve(list, index, getIndex(list, index));
      this.write(index, isWritable(value) ? value : null);
    }
  }

  private writeSlots(object: JSObject, start: int): void {
    const shape = object.shape;
    for (let slot = 0; slot < shape.count; slot++) {
      const key = shape.table.keyAt(slot);
      const attributes = shape.table.attributesAt(slot);
      if ((attributes & Attributes.Enumerable) === 0 || key instanceof JSSymbol) continue;
      const isDirect = object.shape === shape && (attributes & Attributes.Accessor) === 0;
      this.writeMember(
        object,
        key,
        isDirect ? object.slotAt(slot) : object.get(key, object),
        start,
      );
    }
  }

  /** `start` is where the object's first member goes. */
  private writeMember(object: JSObject, key: Key, given: Value, start: int): void {
    const value = this.resolve(object, key, given);
    if (!isWritable(value)) return;
    if (this.length > start) this.appendUnit(Ascii.Comma);
    this.breakLine();
    this.writeString(reinterpret<string>(keyToValue(key)));
    this.appendUnit(Ascii.Colon);
    if (this.gap.length > 0) this.appendUnit(Ascii.Space);
    this.write(key, value);
  }
}

function describeStep(key: Value): string {
  if (isInteger(key)) return `index ${integerOf(key)}`;
  return key === "" ? "<anonymous>" : `property '${toText(key)}'`;
}

function describeMaker(object: Value): string {
  const maker = getProperty(object, "constructor");
  const name = maker instanceof JSFunction ? maker.info.name : "";
  return `object with constructor '${name.length === 0 ? "Object" : name}'`;
}

/** @cold */
function throwCircular(open: List, first: int, closingKey: Key): never {
  let message = `Converting circular structure to JSON\n    --> starting at ${describeMaker(open.at(first))}`;
  for (let index = first + 2; index < open.length; index += 2) {
    if (index <= first + 4 || index === open.length - 2) {
      message += `\n    |     ${describeStep(open.at(index + 1))} -> ${describeMaker(open.at(index))}`;
    } else if (index === first + 6) {
      message += "\n    |     ...";
    }
  }
  throwTypeError(`${message}\n    --- ${describeStep(closingKey)} closes the circle`);
}

/** The names that an array given as the replacer lists. */
function listedNames(list: JSObject): ValueList<Key> {
  const names = new List<Key>();
  const seen = makeObject();
  const length = lengthOf(list);
  for (let index = 0; index < length; index++) {
    const item = getIndex(list, index);
    const primitive = item instanceof JSWrapper ? item.value : item;
    if (!isString(primitive) && !isNumber(primitive)) continue;
    const key = keyOfString(toText(item));
    if (!seen.hasOwn(key)) names.push(key);
    seen.create(key, true);
  }
  return names.finish();
}

function toGap(given: Value): string {
  const space = given instanceof JSWrapper ? unwrapped(given) : given;
  if (isNumber(space)) return repeatedTo(" ", min(toClampedInteger(space), LONGEST_GAP));
  return isString(space) ? substring(space, 0, min(space.length, LONGEST_GAP)) : "";
}

export function stringifyJson(given: Value, replacer: Value, space: Value): Value {
  const names = isArray(replacer) ? listedNames(replacer as JSObject) : undefined;
  const writer = new JsonWriter(isCallable(replacer) ? replacer : undefined, names, toGap(space));
  const holder = makeObject();
  if (isCallable(replacer)) holder.create("", given);
  const value = writer.resolve(holder, "", given);
  if (!isWritable(value)) return undefined;
  writer.write("", value);
  return writer.finish();
}
