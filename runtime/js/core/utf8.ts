/** Strings to and from UTF-8. What is not well formed becomes U+FFFD. */
import { ByteList } from "../../heap/cell.ts";
import { type int, load, type Pointer, type uint8 } from "../../system.ts";
import { baseOf, flatUnitAt, type StringCell, startOf } from "./string.ts";
import { StringBuilder } from "./string-builder.ts";

const REPLACEMENT = 0xfffd;

/** The bytes, and then `padding` zeros: one makes a C string. */
export function encodeUtf8(text: string, padding: int = 0): ByteList {
  const base = baseOf(text);
  const start = startOf(text);
  const end = start + text.length;
  let size = 0;
  for (let index = start; index < end; index++) {
    const point = scalarAt(base, index, end);
    if (point > 0xffff) index++;
    size += 1 + continuationCount(point);
  }
  const bytes = new ByteList(size + padding);
  let at = 0;
  for (let index = start; index < end; index++) {
    const point = scalarAt(base, index, end);
    if (point > 0xffff) index++;
    for (let rest = utf8Of(point); ; rest >>= 8) {
      bytes[at++] = rest;
      if (rest < 0x100) break;
    }
  }
  return bytes;
}

/** The bytes of a code point, the first lowest. @inline */
export function utf8Of(point: int): int {
  if (point < 0x80) return point;
  const count = continuationCount(point);
  let bytes = 0;
  for (let done = 0; done < count; done++)
    bytes = (bytes | 0x80 | ((point >> (6 * done)) & 0x3f)) << 8;
  return bytes | ((0xff80 >> count) & 0xff) | (point >> (6 * count));
}

/** @inline */
export function continuationCount(point: int): int {
  return point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
}

/** The code point at a unit of a flat string, or U+FFFD for a lone surrogate. @inline */
export function scalarAt(base: StringCell, index: int, end: int): int {
  const unit = flatUnitAt(base, index);
  if ((unit & 0xf800) !== 0xd800) return unit;
  const next = unit < 0xdc00 && index + 1 < end ? flatUnitAt(base, index + 1) : 0;
  return (next & 0xfc00) === 0xdc00 ? ((unit - 0xd7c0) << 10) | (next & 0x3ff) : REPLACEMENT;
}

/** The bytes must lie outside the heap. */
export function decodeUtf8(bytes: Pointer, size: int): string {
  const builder = new StringBuilder();
  let at = 0;
  while (at < size) {
    const lead = load<uint8>(bytes, at++);
    if (lead < 0xc2 || lead > 0xf4) {
      builder.appendUnit(lead < 0x80 ? lead : REPLACEMENT);
      continue;
    }
    let rest = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
    let point = lead & (0x3f >> rest);
    // The second byte's range rules out long forms, surrogates, and what lies past U+10FFFF.
    let lowest = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
    let highest = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
    for (; rest > 0 && at < size; rest--) {
      const byte = load<uint8>(bytes, at);
      if (byte < lowest || byte > highest) break;
      point = (point << 6) | (byte & 0x3f);
      lowest = 0x80;
      highest = 0xbf;
      at++;
    }
    builder.appendCodePoint(rest === 0 ? point : REPLACEMENT);
  }
  return builder.finish();
}
