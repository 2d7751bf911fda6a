/** Bytes as hexadecimal or Base64 text, for Node's modules. They check the bounds. */
import {
  advance,
  type int,
  type int8,
  itemsOf,
  load,
  min,
  type Pointer,
  quotient,
  reinterpret,
  store,
  table,
  type uint8,
  type uint32,
  type Value,
} from "../../system.ts";
import type { JSView } from "../buffers/view.ts";
import { toClampedInteger } from "../core/convert.ts";
import { defineFunction } from "../core/declare.ts";
import {
  asString,
  baseOf,
  checkStringLength,
  flatUnitAt,
  Latin1String,
  startOf,
} from "../core/string.ts";
import { digitValueOf } from "../unicode/characters.ts";

const HEX_DIGITS = "0123456789abcdef";
const PADDING = 0x3d;
/** By ASCII code, in either alphabet. -1 for what is in neither. */
const BASE64_VALUES = table<int8>([
  -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
  -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, 62, -1, 62, -1, 63,
  52, 53, 54, 55, 56, 57, 58, 59, 60, 61, -1, -1, -1, -1, -1, -1, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9,
  10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, -1, -1, -1, -1, 63, -1, 26, 27,
  28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51,
  -1, -1, -1, -1, -1,
]);

export const nativeReadHex = defineFunction("readHex", readHex);
export const nativeWriteHex = defineFunction("writeHex", writeHex);
export const nativeReadBase64 = defineFunction("readBase64", readBase64);
export const nativeWriteBase64 = defineFunction("writeBase64", writeBase64);

function readHex(view: Value, offset: Value, end: Value): string {
  const size = toClampedInteger(end) - toClampedInteger(offset);
  checkStringLength(size * 2);
  const text = new Latin1String(size * 2);
  const bytes = advance(reinterpret<JSView>(view).data, toClampedInteger(offset));
  for (let index = 0; index < size; index++) {
    const byte = load<uint8>(bytes, index);
    text[index * 2] = HEX_DIGITS.charCodeAt(byte >> 4);
    text[index * 2 + 1] = HEX_DIGITS.charCodeAt(byte & 15);
  }
  return asString(text);
}

/** Stops at the first pair that is not two digits. Gives the number of bytes written. */
function writeHex(value: Value, view: Value, offset: Value, end: Value): int {
  const text = value as string;
  const count = min(text.length >> 1, toClampedInteger(end) - toClampedInteger(offset));
  const base = baseOf(text);
  const start = startOf(text);
  const target = advance(reinterpret<JSView>(view).data, toClampedInteger(offset));
  for (let index = 0; index < count; index++) {
    const high = digitValueOf(flatUnitAt(base, start + index * 2));
    const low = digitValueOf(flatUnitAt(base, start + index * 2 + 1));
    if ((high | low) >= 16) return index;
    store<uint8>(target, index, (high << 4) | low);
  }
  return count;
}

/** The alphabet is a literal. The text is padded if that has a 65th character to do it with. */
function readBase64(alphabet: Value, view: Value, offset: Value, end: Value): string {
  const digits = alphabet as string;
  const size = toClampedInteger(end) - toClampedInteger(offset);
  const digitCount = quotient(size * 4 + 2, 3);
  const length = digits.length > 64 ? (digitCount + 3) & -4 : digitCount;
  checkStringLength(length);
  const text = new Latin1String(length);
  const bytes = advance(reinterpret<JSView>(view).data, toClampedInteger(offset));
  const units = reinterpret<Latin1String>(alphabet);
  let index = 0;
  let at = 0;
  for (; index + 3 <= size; index += 3) {
    const bits =
      (load<uint8>(bytes, index) << 16) |
      (load<uint8>(bytes, index + 1) << 8) |
      load<uint8>(bytes, index + 2);
    const low = units[bits >> 18] | (units[(bits >> 12) & 63] << 8);
    const high = units[(bits >> 6) & 63] | (units[bits & 63] << 8);
    store<uint32>(itemsOf(text), at, low | (high << 16));
    at += 4;
  }
  let rest = 0;
  for (let shift = 16; index < size; shift -= 8) rest |= load<uint8>(bytes, index++) << shift;
  for (let shift = 18; at < digitCount; shift -= 6)
    text[at++] = digits.charCodeAt((rest >> shift) & 63);
  while (at < length) text[at++] = PADDING;
  return asString(text);
}

/** Like Node, it looks only at a unit's low byte. @inline */
function base64Value(unit: int): int {
  return BASE64_VALUES[unit & 0x7f] | -((unit >> 7) & 1);
}

/** Decodes groups of four digits up to the first that holds anything else, and gives their count. */
function writeGroups(digits: Pointer, target: Pointer, most: int): int {
  for (let group = 0; group < most; group++) {
    const four = load<uint32>(digits, group * 4);
    if ((four & 0x80808080) !== 0) return group;
    const bits =
      (BASE64_VALUES[four & 0xff] << 18) |
      (BASE64_VALUES[(four >> 8) & 0xff] << 12) |
      (BASE64_VALUES[(four >> 16) & 0xff] << 6) |
      BASE64_VALUES[four >> 24];
    if (bits < 0) return group;
    store<uint8>(target, group * 3, bits >> 16);
    store<uint8>(target, group * 3 + 1, bits >> 8);
    store<uint8>(target, group * 3 + 2, bits);
  }
  return most;
}

/** Skips what is no digit, and stops at padding. Gives the number of bytes written. */
function writeBase64(value: Value, view: Value, offset: Value, end: Value): int {
  const text = value as string;
  const room = toClampedInteger(end) - toClampedInteger(offset);
  const base = baseOf(text);
  let index = startOf(text);
  const last = index + text.length;
  const target = advance(reinterpret<JSView>(view).data, toClampedInteger(offset));
  let at = 0;
  let bits = 0;
  let bitCount = 0;
  while (index < last && at < room) {
    if (bitCount === 0 && base instanceof Latin1String) {
      const most = min((last - index) >> 2, quotient(room - at, 3));
      const groups = writeGroups(advance(itemsOf(base), index), advance(target, at), most);
      index += groups * 4;
      at += groups * 3;
      if (index === last || at === room) break;
    }
    const unit = flatUnitAt(base, index++) & 0xff;
    if (unit === PADDING) break;
    if (base64Value(unit) < 0) continue;
    bits = (bits << 6) | base64Value(unit);
    bitCount += 6;
    if (bitCount < 8) continue;
    bitCount -= 8;
    store<uint8>(target, at++, bits >> bitCount);
  }
  return at;
}
