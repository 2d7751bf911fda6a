/** Strings to and from bytes, in each of Node's encodings. */
import { typeFailure } from "../errors.ts";

declare function nativeUtf8Length(text: string): number;
declare function nativeWriteText(
  text: string,
  unitSize: number,
  bytes: Uint8Array,
  start: number,
  end: number,
): number;
declare function nativeReadText(
  unitSize: number,
  bytes: Uint8Array,
  start: number,
  end: number,
): string;

/** The first three are numbered as the runtime's natives want them. */
export enum Encoding {
  Utf8,
  Latin1,
  Utf16,
  Ascii,
  Hex,
  Base64,
  Base64Url,
}

const HEX_DIGITS = "0123456789abcdef";
const LETTERS_AND_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const PADDING = 0x3d;

export function findEncoding(name: unknown): Encoding | undefined {
  switch (name) {
    case undefined:
    case null:
    case "":
    case "utf8":
    case "utf-8":
      return Encoding.Utf8;
    case "latin1":
    case "binary":
      return Encoding.Latin1;
    case "ascii":
      return Encoding.Ascii;
    case "hex":
      return Encoding.Hex;
    case "base64":
      return Encoding.Base64;
    case "base64url":
      return Encoding.Base64Url;
    case "ucs2":
    case "ucs-2":
    case "utf16le":
    case "utf-16le":
      return Encoding.Utf16;
    default: {
      const lower = `${name}`.toLowerCase();
      return lower === name ? undefined : findEncoding(lower);
    }
  }
}

export function encodingOf(name: unknown): Encoding {
  const encoding = findEncoding(name);
  if (encoding === undefined)
    throw typeFailure("ERR_UNKNOWN_ENCODING", `Unknown encoding: ${name}`);
  return encoding;
}

/** Exact, unless the text is not valid in the encoding; it is then too large. */
export function encodedLength(text: string, encoding: Encoding): number {
  if (encoding === Encoding.Utf8) return nativeUtf8Length(text);
  if (encoding === Encoding.Utf16) return text.length * 2;
  if (encoding === Encoding.Hex) return text.length >>> 1;
  if (encoding < Encoding.Hex) return text.length;
  const padding = text.endsWith("==") ? 2 : Number(text.endsWith("="));
  return Math.floor(((text.length - padding) * 3) / 4);
}

/** Gives the number of bytes written. */
export function writeText(
  text: string,
  encoding: Encoding,
  bytes: Uint8Array,
  start: number,
  end: number,
): number {
  if (encoding === Encoding.Hex) return writeHex(text, bytes, start, end);
  if (encoding > Encoding.Hex) return writeBase64(text, bytes, start, end);
  return nativeWriteText(
    text,
    encoding === Encoding.Ascii ? Encoding.Latin1 : encoding,
    bytes,
    start,
    end,
  );
}

export function readText(
  encoding: Encoding,
  bytes: Uint8Array,
  start: number,
  end: number,
): string {
  if (encoding < Encoding.Ascii) return nativeReadText(encoding, bytes, start, end);
  if (encoding > Encoding.Hex)
    return readBase64(bytes, start, end, encoding === Encoding.Base64Url);
  const isHex = encoding === Encoding.Hex;
  const units = new Uint8Array((end - start) * (isHex ? 2 : 1));
  for (let index = start, at = 0; index < end; index++) {
    if (isHex) units[at++] = HEX_DIGITS.charCodeAt(bytes[index] >> 4);
    units[at++] = isHex ? HEX_DIGITS.charCodeAt(bytes[index] & 15) : bytes[index] & 0x7f;
  }
  return nativeReadText(Encoding.Latin1, units, 0, units.length);
}

/** -1 for what is no digit. */
export function hexValue(unit: number): number {
  if (unit >= 0x30 && unit <= 0x39) return unit - 0x30;
  return (unit | 0x20) >= 0x61 && (unit | 0x20) <= 0x66 ? (unit | 0x20) - 0x57 : -1;
}

function writeHex(text: string, bytes: Uint8Array, start: number, end: number): number {
  let at = start;
  for (let index = 0; index + 1 < text.length && at < end; index += 2) {
    const byte = (hexValue(text.charCodeAt(index)) << 4) | hexValue(text.charCodeAt(index + 1));
    if (byte < 0) break;
    bytes[at++] = byte;
  }
  return at - start;
}

/** Either alphabet will do. -1 for what is in neither. */
function base64Value(unit: number): number {
  if (unit >= 0x61) return unit <= 0x7a ? unit - 71 : -1;
  if (unit >= 0x41) return unit <= 0x5a ? unit - 65 : unit === 0x5f ? 63 : -1;
  if (unit >= 0x30) return unit <= 0x39 ? unit + 4 : -1;
  return unit === 0x2b || unit === 0x2d ? 62 : unit === 0x2f ? 63 : -1;
}

function writeBase64(text: string, bytes: Uint8Array, start: number, end: number): number {
  let at = start;
  let bits = 0;
  let bitCount = 0;
  for (let index = 0; index < text.length && at < end; index++) {
    const unit = text.charCodeAt(index) & 0xff;
    if (unit === PADDING) break;
    const value = base64Value(unit);
    if (value < 0) continue;
    bits = ((bits << 6) | value) & 0xffff;
    bitCount += 6;
    if (bitCount < 8) continue;
    bitCount -= 8;
    bytes[at++] = bits >> bitCount;
  }
  return at - start;
}

function readBase64(bytes: Uint8Array, start: number, end: number, isForUrls: boolean): string {
  const alphabet = isForUrls ? `${LETTERS_AND_DIGITS}-_` : `${LETTERS_AND_DIGITS}+/`;
  const units = new Uint8Array(Math.ceil((end - start) / 3) * 4);
  for (let index = start, at = 0; index < end; index += 3) {
    const second = index + 1 < end ? bytes[index + 1] : 0;
    const bits = (bytes[index] << 16) | (second << 8) | (index + 2 < end ? bytes[index + 2] : 0);
    for (let shift = 18; shift >= 0; shift -= 6)
      units[at++] = alphabet.charCodeAt((bits >> shift) & 63);
  }
  const length = Math.ceil(((end - start) * 4) / 3);
  units.fill(PADDING, length);
  return nativeReadText(Encoding.Latin1, units, 0, isForUrls ? length : units.length);
}
