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
declare function nativeReadHex(bytes: Uint8Array, start: number, end: number): string;
declare function nativeWriteHex(
  text: string,
  bytes: Uint8Array,
  start: number,
  end: number,
): number;
declare function nativeReadBase64(
  alphabet: string,
  bytes: Uint8Array,
  start: number,
  end: number,
): string;
declare function nativeWriteBase64(
  text: string,
  bytes: Uint8Array,
  start: number,
  end: number,
): number;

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

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
const BASE64_URL = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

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
  if (encoding === Encoding.Hex) return nativeWriteHex(text, bytes, start, end);
  if (encoding > Encoding.Hex) return nativeWriteBase64(text, bytes, start, end);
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
  if (encoding === Encoding.Hex) return nativeReadHex(bytes, start, end);
  if (encoding > Encoding.Hex)
    return nativeReadBase64(encoding === Encoding.Base64 ? BASE64 : BASE64_URL, bytes, start, end);
  const units = new Uint8Array(end - start);
  for (let index = start; index < end; index++) units[index - start] = bytes[index] & 0x7f;
  return nativeReadText(Encoding.Latin1, units, 0, units.length);
}

/** -1 for what is no digit. */
export function hexValue(unit: number): number {
  if (unit >= 0x30 && unit <= 0x39) return unit - 0x30;
  return (unit | 0x20) >= 0x61 && (unit | 0x20) <= 0x66 ? (unit | 0x20) - 0x57 : -1;
}
