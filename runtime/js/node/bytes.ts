/** Between strings and the bytes of a typed array, for Node's modules. They check the bounds. */
import {
  addressOf,
  advance,
  type int,
  itemsOf,
  load,
  min,
  type Pointer,
  reinterpret,
  store,
  type uint8,
  type uint16,
  type Value,
  type word,
} from "../../system.ts";
import type { JSView } from "../buffers/view.ts";
import { toClampedInteger } from "../core/convert.ts";
import { defineFunction } from "../core/declare.ts";
import { memcmp, memcpy } from "../core/libc.ts";
import {
  baseOf,
  checkStringLength,
  flatUnitAt,
  Latin1String,
  startOf,
  stringOfBytes,
} from "../core/string.ts";
import { StringBuilder } from "../core/string-builder.ts";
import { continuationCount, decodeUtf8, scalarAt, utf8Of } from "../core/utf8.ts";

declare function memmem(bytes: Pointer, size: word, wanted: Pointer, wantedSize: word): Pointer;

const HIGH_BITS = 0x80808080 * 0x100000001;

export const nativeUtf8Length = defineFunction("utf8Length", utf8Length);
export const nativeWriteText = defineFunction("writeText", writeText);
export const nativeReadText = defineFunction("readText", readText);
export const nativeCompareBytes = defineFunction("compareBytes", compareBytes);
export const nativeFindBytes = defineFunction("findBytes", findBytes);

/** Keeps a view's bytes from being freed while a string is made of them. */
let pinned: Value;

function isAscii(bytes: Pointer, size: int): boolean {
  let all = 0;
  let at = 0;
  for (; at + 8 <= size; at += 8) all |= load<int>(bytes, at);
  for (; at < size; at++) all |= load<uint8>(bytes, at);
  return (all & HIGH_BITS) === 0;
}

function utf8Length(value: Value): int {
  const text = value as string;
  const base = baseOf(text);
  const start = startOf(text);
  if (base instanceof Latin1String && isAscii(advance(itemsOf(base), start), text.length))
    return text.length;
  const end = start + text.length;
  let size = 0;
  for (let index = start; index < end; index++) {
    const point = scalarAt(base, index, end);
    if (point > 0xffff) index++;
    size += 1 + continuationCount(point);
  }
  return size;
}

/** Writes whole characters while they fit, and gives the number of bytes. `unitSize` is 0 for UTF-8. */
function writeText(value: Value, unitSize: Value, view: Value, offset: Value, end: Value): int {
  const text = value as string;
  const base = baseOf(text);
  const start = startOf(text);
  const size = toClampedInteger(unitSize);
  const room = toClampedInteger(end) - toClampedInteger(offset);
  const target = advance(reinterpret<JSView>(view).data, toClampedInteger(offset));
  const count = min(text.length, size === 2 ? room >> 1 : room);
  if (base instanceof Latin1String && size !== 2) {
    const source = advance(itemsOf(base), start);
    if (size === 1 || isAscii(source, count)) {
      memcpy(target, source, count);
      return count;
    }
  }
  if (size !== 0) {
    for (let index = 0; index < count; index++) {
      if (size === 1) store<uint8>(target, index, flatUnitAt(base, start + index));
      else store<uint16>(target, index * 2, flatUnitAt(base, start + index));
    }
    return count * size;
  }
  let at = 0;
  for (let index = start; index < start + text.length; index++) {
    const point = scalarAt(base, index, start + text.length);
    if (point > 0xffff) index++;
    const next = at + 1 + continuationCount(point);
    if (next > room) break;
    for (let rest = utf8Of(point); at < next; rest >>= 8) store<uint8>(target, at++, rest);
  }
  return at;
}

function readText(unitSize: Value, view: Value, offset: Value, end: Value): string {
  const size = toClampedInteger(end) - toClampedInteger(offset);
  checkStringLength(size >> (toClampedInteger(unitSize) >> 1));
  pinned = view;
  const bytes = advance(reinterpret<JSView>(pinned).data, toClampedInteger(offset));
  const text = decode(toClampedInteger(unitSize), bytes, size);
  pinned = undefined;
  return text;
}

function decode(unitSize: int, bytes: Pointer, size: int): string {
  if (unitSize === 1 || (unitSize === 0 && isAscii(bytes, size))) return stringOfBytes(bytes, size);
  if (unitSize === 0) return decodeUtf8(bytes, size);
  const builder = new StringBuilder();
  for (let at = 0; at + 1 < size; at += 2) builder.appendUnit(load<uint16>(bytes, at));
  return builder.finish();
}

function compareBytes(left: Value, right: Value): int {
  const one = reinterpret<JSView>(left);
  const other = reinterpret<JSView>(right);
  let order = memcmp(one.data, other.data, min(one.byteLength, other.byteLength));
  if (order === 0) order = one.byteLength - other.byteLength;
  return order < 0 ? -1 : min(order, 1);
}

function findBytes(view: Value, needle: Value, offset: Value): int {
  const start = toClampedInteger(offset);
  const bytes = reinterpret<JSView>(view);
  const wanted = reinterpret<JSView>(needle);
  const found = memmem(
    advance(bytes.data, start),
    bytes.length - start,
    wanted.data,
    wanted.length,
  );
  return addressOf(found) === 0 ? -1 : addressOf(found) - addressOf(bytes.data);
}
