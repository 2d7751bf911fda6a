/** Typed arrays as objects, ECMA-262 §10.4.5: every key that spells a number names an element. */
import { Cell, type ValueList } from "../../heap/cell.ts";
import { integerOf, isInteger } from "../../heap/values.ts";
import { type int, type uint8, unsignedLess, type Value } from "../../system.ts";
import { bigIntToInt64, toBigInt } from "../bigint/bigint.ts";
import { Attributes, type Descriptor, dataDescriptor, Fields } from "../core/descriptor.ts";
import type { JSFunction } from "../core/function.ts";
import { INDEX_LIMIT, type Key } from "../core/key.ts";
import { List } from "../core/list.ts";
import { appendNamedKeys } from "../core/own-keys.ts";
import type { Shape } from "../core/shape.ts";
import { isString } from "../core/string.ts";
import { stringToNumber } from "../number/parse.ts";
import { numberToString } from "../number/print.ts";
import { Ascii } from "../unicode/ascii.ts";
import { isDecimalDigit } from "../unicode/characters.ts";
import {
  decodeBigInt,
  decodeNumber,
  encodeNumber,
  loadElementBits,
  storeElementBits,
} from "./element.ts";
import { type JSArrayBuffer, JSView } from "./view.ts";

/** One of the eleven classes of typed array. */
export class ElementType extends Cell {
  constructor(
    readonly name: string,
    readonly kind: uint8,
    readonly maker: JSFunction,
    readonly usualShape: Shape,
  ) {
    super();
  }
}

export class JSTypedArray extends JSView {
  constructor(
    shape: Shape,
    readonly type: ElementType,
    buffer: JSArrayBuffer,
    byteOffset: int,
    fixedLength: int,
  ) {
    super(shape, type.kind, buffer, byteOffset, fixedLength);
  }

  /** Converts a value to an element's bits. It may run any code, and so change `length`. */
  encode(value: Value): int {
    return encodeNumber(this.kind, value);
  }

  decode(bits: int): Value {
    return decodeNumber(this.kind, bits);
  }

  /** The index is not checked. @inline */
  bitsAt(index: int): int {
    return loadElementBits(this.data, index, this.shift);
  }

  /** The index is not checked. @inline */
  setBitsAt(index: int, bits: int): void {
    storeElementBits(this.data, index, this.shift, bits);
  }

  /** TypedArrayGetElement. @inline */
  elementAt(index: int): Value {
    return unsignedLess(index, this.length) ? this.decode(this.bitsAt(index)) : undefined;
  }

  /** TypedArraySetElement. */
  setElementAt(index: int, value: Value): void {
    const bits = this.encode(value);
    if (unsignedLess(index, this.length)) this.setBitsAt(index, bits);
  }

  private hasElement(key: Key): boolean {
    return unsignedLess(indexOfKey(key), this.length);
  }

  override isOrdinary(key: Key): boolean {
    return !spellsNumber(key);
  }

  override getOwn(key: Key): Descriptor | undefined {
    if (!spellsNumber(key)) return super.getOwn(key);
    if (!this.hasElement(key)) return undefined;
    return dataDescriptor(this.elementAt(indexOfKey(key)), Attributes.Plain);
  }

  override defineOwn(key: Key, descriptor: Descriptor): boolean {
    if (!spellsNumber(key)) return super.defineOwn(key, descriptor);
    const denied = descriptor.fields & Attributes.Plain & ~descriptor.attributes;
    if (!this.hasElement(key) || denied !== 0 || descriptor.isAccessor) return false;
    if (descriptor.has(Fields.Value)) this.setElementAt(indexOfKey(key), descriptor.value);
    return true;
  }

  override has(key: Key): boolean {
    return spellsNumber(key) ? this.hasElement(key) : super.has(key);
  }

  override get(key: Key, receiver: Value): Value {
    if (isInteger(key)) return this.elementAt(integerOf(key));
    return spellsNumber(key) ? this.elementAt(indexOfKey(key)) : super.get(key, receiver);
  }

  override set(key: Key, value: Value, receiver: Value): boolean {
    if (!spellsNumber(key)) return super.set(key, value, receiver);
    if (receiver !== this) return !this.hasElement(key) || super.set(key, value, receiver);
    this.setElementAt(indexOfKey(key), value);
    return true;
  }

  override delete(key: Key): boolean {
    return spellsNumber(key) ? !this.hasElement(key) : super.delete(key);
  }

  override ownKeys(): ValueList<Key> {
    const keys = new List<Key>();
    for (let index = 0; index < this.length; index++) keys.push(index);
    appendNamedKeys(this, keys);
    return keys.finish();
  }
}

/** A class of its own, so that other typed arrays do not bring BigInt into a program. */
export class JSBigIntArray extends JSTypedArray {
  override encode(value: Value): int {
    return bigIntToInt64(toBigInt(value));
  }

  override decode(bits: int): Value {
    return decodeBigInt(this.kind, bits);
  }
}

/** The longest array's last element is the one whose index is no array index, and so is a string. */
function indexOfKey(key: Key): int {
  return isInteger(key) ? integerOf(key) : key === "4294967295" ? INDEX_LIMIT : -1;
}

/** CanonicalNumericIndexString, as a test. @inline */
function spellsNumber(key: Key): boolean {
  return isInteger(key) || (isString(key) && isCanonicalNumber(key));
}

function isCanonicalNumber(text: string): boolean {
  if (text.length === 0) return false;
  const first = text.charCodeAt(0);
  if (!isDecimalDigit(first) && first !== Ascii.Minus) return text === "Infinity" || text === "NaN";
  return text === "-0" || numberToString(stringToNumber(text)) === text;
}
