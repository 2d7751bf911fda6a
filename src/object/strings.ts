// ELF string tables: names, each ended by a zero byte and known by its offset.

import { decodeText, encodeText } from "../source/text.ts";

/** The string at an offset, for tables of which only a few entries are wanted. */
export function stringAt(bytes: Uint8Array, offset: number): string {
  const end = bytes.indexOf(0, offset);
  return decodeText(bytes.subarray(offset, end < 0 ? bytes.length : end));
}

const ARGUMENTS_PER_CALL = 0x2000;

/** One character for each byte, so that any bytes can be a key of a map. */
export function binaryText(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += ARGUMENTS_PER_CALL) {
    text += Reflect.apply(
      String.fromCharCode,
      undefined,
      bytes.subarray(at, at + ARGUMENTS_PER_CALL),
    );
  }
  return text;
}

/** Decodes a whole table in one call, which costs far less than a call for each name. */
export class StringTable {
  private readonly bytes: Uint8Array;
  private readonly text: string;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    this.text = decodeText(bytes);
  }

  /** An offset outside the table gives the empty string. */
  at(offset: number): string {
    const text = this.text;
    // Offsets into the bytes are offsets into the text unless a character took several bytes.
    if (text.length !== this.bytes.length) return stringAt(this.bytes, offset);
    const end = text.indexOf("\0", offset);
    return text.slice(offset, end < 0 ? text.length : end);
  }
}

const NON_ASCII = /[^\0-\x7f]/;

export class StringTableBuilder {
  size = 1;
  private text = "\0";

  /** Appends a name and returns its offset. */
  add(name: string): number {
    if (name === "") return 0;
    const offset = this.size;
    this.text += name + "\0";
    this.size += (NON_ASCII.test(name) ? encodeText(name).length : name.length) + 1;
    return offset;
  }

  bytes(): Uint8Array {
    return encodeText(this.text);
  }
}
