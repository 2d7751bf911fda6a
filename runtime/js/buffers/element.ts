/** The types of the elements in a buffer, and how a value of each is read and written. */

import { boxDouble, boxInteger, integerOf, isInteger } from "../../heap/values.ts";
import {
  type double,
  doubleFromBits,
  doubleToBits,
  type float32,
  type int,
  likely,
  load,
  type Pointer,
  staticBytes,
  store,
  type uint8,
  type uint16,
  type uint32,
  type Value,
} from "../../system.ts";
import { bigIntOfInt64, bigIntOfUint64 } from "../bigint/bigint.ts";
import { doubleToInt32, toDouble } from "../core/convert.ts";

export enum ElementKind {
  Int8,
  Uint8,
  Uint8Clamped,
  Int16,
  Uint16,
  Int32,
  Uint32,
  Float32,
  Float64,
  BigInt64,
  BigUint64,
}

/** The logarithm of each kind's size, a hexadecimal digit each, from the right. */
const SIZE_SHIFTS = 0x33322211000;
const SIGNED_KINDS =
  (1 << ElementKind.Int8) |
  (1 << ElementKind.Int16) |
  (1 << ElementKind.Int32) |
  (1 << ElementKind.BigInt64);
const float32Room = staticBytes(8);

/** @inline */
export function elementShift(kind: ElementKind): int {
  return (SIZE_SHIFTS >> (kind << 2)) & 3;
}

/** @inline */
export function holdsBigInts(kind: ElementKind): boolean {
  return kind >= ElementKind.BigInt64;
}

/** @inline */
export function holdsFloats(kind: ElementKind): boolean {
  return kind === ElementKind.Float32 || kind === ElementKind.Float64;
}

/** Those that are no BigInts, and that wrap. @inline */
export function holdsPlainIntegers(kind: ElementKind): boolean {
  return kind < ElementKind.Float32 && kind !== ElementKind.Uint8Clamped;
}

/** @inline */
export function holdsSignedIntegers(kind: ElementKind): boolean {
  return ((SIGNED_KINDS >> kind) & 1) !== 0;
}

/** The bits of an element of `1 << shift` bytes, without their sign. @inline */
export function loadElementBits(data: Pointer, index: int, shift: int): int {
  if (shift === 2) return load<uint32>(data, index << 2);
  if (shift === 3) return load<int>(data, index << 3);
  return shift === 0 ? load<uint8>(data, index) : load<uint16>(data, index << 1);
}

/** @inline */
export function storeElementBits(data: Pointer, index: int, shift: int, bits: int): void {
  if (shift === 2) store<uint32>(data, index << 2, bits);
  else if (shift === 3) store<int>(data, index << 3, bits);
  else if (shift === 0) store<uint8>(data, index, bits);
  else store<uint16>(data, index << 1, bits);
}

/** The bits that stand for a value, in an element that is no BigInt. It may run any code. @inline */
export function encodeNumber(kind: ElementKind, value: Value): int {
  const wraps = holdsPlainIntegers(kind);
  return likely(wraps && isInteger(value)) ? integerOf(value) : encodeDouble(kind, toDouble(value));
}

/** @inline */
export function encodeDouble(kind: ElementKind, number: double): int {
  if (kind === ElementKind.Float64) return doubleToBits(number);
  if (kind === ElementKind.Float32) return float32ToBits(number);
  return kind === ElementKind.Uint8Clamped ? clampToByte(number) : doubleToInt32(number);
}

/** @inline */
export function decodeNumber(kind: ElementKind, bits: int): Value {
  if (holdsFloats(kind)) return boxDouble(decodeDouble(kind, bits));
  return boxInteger(decodeInteger(kind, bits));
}

export function decodeBigInt(kind: ElementKind, bits: int): Value {
  return kind === ElementKind.BigInt64 ? bigIntOfInt64(bits) : bigIntOfUint64(bits);
}

/** @inline */
export function decodeDouble(kind: ElementKind, bits: int): double {
  if (kind === ElementKind.Float64) return doubleFromBits(bits);
  if (kind === ElementKind.Float32) return float32FromBits(bits);
  return decodeInteger(kind, bits);
}

/** @inline */
export function decodeInteger(kind: ElementKind, bits: int): int {
  if (!holdsSignedIntegers(kind)) return bits;
  const unused = 64 - (8 << elementShift(kind));
  return (bits << unused) >> unused;
}

/** Rounds a half to even, by adding a number so large that the fraction is rounded away. @inline */
export function clampToByte(number: double): int {
  if (!(number > 0)) return 0;
  return number >= 255 ? 255 : doubleToBits(number + 4503599627370496.0) & 0xff;
}

/** @inline */
function float32ToBits(number: double): int {
  store<float32>(float32Room, 0, number);
  return load<uint32>(float32Room, 0);
}

/** @inline */
function float32FromBits(bits: int): double {
  store<uint32>(float32Room, 0, bits);
  return load<float32>(float32Room, 0);
}
