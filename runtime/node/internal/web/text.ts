/** `TextEncoder` and `TextDecoder`. */
import { Encoding, encodedLength, readText, writeText } from "../buffer/encodings.ts";
import { incompleteLength } from "../buffer/partial.ts";
import { coded, invalidType, typeFailure } from "../errors.ts";

const LABELS: readonly (readonly [name: string, encoding: Encoding, labels: RegExp])[] = [
  ["utf-8", Encoding.Utf8, /^(unicode-1-1-)?utf-?8$/],
  ["utf-16le", Encoding.Utf16, /^(utf-16(le)?|ucs-2|unicode)$/],
  ["utf-16be", Encoding.Utf16, /^(utf-16be|unicodefffe)$/],
  ["windows-1252", Encoding.Latin1, /^(l(atin)?1|(us-)?ascii|iso-?8859-?1|(cp|windows-)1252)$/],
];
/** The bytes from 0x80 on, where Windows-1252 differs from Latin-1. */
const WINDOWS_CHARACTERS = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
const NOTHING = new Uint8Array(0);

export class TextEncoder {
  get encoding(): string {
    return "utf-8";
  }

  encode(given: unknown = ""): Uint8Array {
    const text = `${given}`;
    const bytes = new Uint8Array(encodedLength(text, Encoding.Utf8));
    writeText(text, Encoding.Utf8, bytes, 0, bytes.length);
    return bytes;
  }

  encodeInto(text: string, bytes: Uint8Array): { read: number; written: number } {
    if (typeof text !== "string") throw invalidType("src", "of type string", text);
    if (!(bytes instanceof Uint8Array))
      throw invalidType("dest", "an instance of Uint8Array", bytes);
    const written = writeText(text, Encoding.Utf8, bytes, 0, bytes.length);
    return { read: readText(Encoding.Utf8, bytes, 0, written).length, written };
  }
}

function bytesIn(input: unknown): Uint8Array {
  if (input instanceof Uint8Array) return input;
  if (ArrayBuffer.isView(input))
    return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (input instanceof ArrayBuffer || input instanceof SharedArrayBuffer)
    return new Uint8Array(input);
  throw invalidType("input", "an instance of ArrayBuffer or ArrayBufferView", input);
}

function withPairsSwapped(bytes: Uint8Array): Uint8Array {
  return Uint8Array.from(bytes, (byte, index) => bytes[index ^ 1] ?? byte);
}

export class TextDecoder {
  readonly encoding: string;
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;
  readonly #encoding: Encoding;
  #held = NOTHING;
  #hasBegun = false;

  constructor(label: unknown = "utf-8", options?: { fatal?: boolean; ignoreBOM?: boolean }) {
    const row = LABELS.find(([, , labels]) => labels.test(`${label}`.trim().toLowerCase()));
    if (row === undefined)
      throw coded(
        new RangeError(`The "${label}" encoding is not supported`),
        "ERR_ENCODING_NOT_SUPPORTED",
      );
    [this.encoding, this.#encoding] = row;
    this.fatal = Boolean(options?.fatal);
    this.ignoreBOM = Boolean(options?.ignoreBOM);
  }

  decode(input: unknown = NOTHING, options?: { stream?: boolean }): string {
    let bytes = bytesIn(input);
    if (this.#held.length > 0) {
      const joined = new Uint8Array(this.#held.length + bytes.length);
      joined.set(this.#held);
      joined.set(bytes, this.#held.length);
      bytes = joined;
    }
    const units = this.encoding === "utf-16be" ? withPairsSwapped(bytes) : bytes;
    const end = bytes.length - (options?.stream ? incompleteLength(units, this.#encoding) : 0);
    this.#held = end === bytes.length ? NOTHING : Uint8Array.from(bytes.subarray(end));
    const text = this.#read(units, end);
    const dropsMark = !this.#hasBegun && !this.ignoreBOM && text.startsWith("\uFEFF");
    this.#hasBegun = Boolean(options?.stream) && (this.#hasBegun || text !== "");
    return dropsMark ? text.slice(1) : text;
  }

  #read(bytes: Uint8Array, end: number): string {
    const encoding = this.#encoding;
    let text = readText(encoding, bytes, 0, end);
    if (encoding === Encoding.Latin1)
      return text.replace(/[\x80-\x9f]/g, (unit) => WINDOWS_CHARACTERS[unit.charCodeAt(0) - 0x80]);
    if (encoding === Encoding.Utf16) text = text.toWellFormed() + (end % 2 === 1 ? "\uFFFD" : "");
    if (!this.fatal || !text.includes("\uFFFD")) return text;
    // The replacement character may itself have been in the bytes.
    const again = new Uint8Array(encodedLength(text, encoding));
    writeText(text, encoding, again, 0, again.length);
    if (again.length === end && again.every((byte, index) => byte === bytes[index])) return text;
    throw typeFailure(
      "ERR_ENCODING_INVALID_ENCODED_DATA",
      `The encoded data was not valid for encoding ${this.encoding}`,
    );
  }
}
