/** The binary form's units: 32-bit numbers in LEB128, and byte strings with their length. */
import { QuernError } from "../../source/error.ts";

export class Writer {
  private buffer = new Uint8Array(1024);
  length = 0;

  unsigned(number: number): void {
    this.reserve(5);
    let rest = number;
    for (; (rest & ~0x7f) !== 0; rest >>>= 7) this.buffer[this.length++] = rest | 0x80;
    this.buffer[this.length++] = rest;
  }

  /** The sign goes in the lowest bit, so that small negative numbers are short too. */
  signed(number: number): void {
    this.unsigned((number << 1) ^ (number >> 31));
  }

  /** Any safe integer. */
  wide(number: number): void {
    this.signed(Math.floor(number / 2 ** 32));
    this.unsigned(number | 0);
  }

  flag(isSet: boolean): void {
    this.unsigned(isSet ? 1 : 0);
  }

  bytes(bytes: Uint8Array): void {
    this.unsigned(bytes.length);
    this.append(bytes);
  }

  /** With no length before them. */
  append(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
  }

  text(text: string): void {
    this.unsigned(text.length);
    for (let index = 0; index < text.length; index++) this.unsigned(text.charCodeAt(index));
  }

  list<Item>(items: readonly Item[], write: (item: Item) => void): void {
    this.unsigned(items.length);
    for (const item of items) write(item);
  }

  /** Returns what has been written, and starts again. */
  take(): Uint8Array {
    const bytes = this.buffer.slice(0, this.length);
    this.length = 0;
    return bytes;
  }

  private reserve(count: number): void {
    if (this.length + count <= this.buffer.length) return;
    const larger = new Uint8Array((this.length + count) * 2);
    larger.set(this.buffer);
    this.buffer = larger;
  }
}

export function damaged(): never {
  throw new QuernError("the stored IR is damaged or cut short");
}

export class Reader {
  private readonly buffer: Uint8Array;
  private offset = 0;

  constructor(buffer: Uint8Array) {
    this.buffer = buffer;
  }

  get isAtEnd(): boolean {
    return this.offset === this.buffer.length;
  }

  /** The 32 bits of the number, as a signed one. */
  unsigned(): number {
    let number = 0;
    for (let shift = 0; shift < 35 && this.offset < this.buffer.length; shift += 7) {
      const byte = this.buffer[this.offset++];
      number |= (byte & 0x7f) << shift;
      if (byte < 0x80) return number;
    }
    return damaged();
  }

  /** An index or a tag, which must be less than the limit. */
  below(limit: number): number {
    const number = this.unsigned();
    return number >= 0 && number < limit ? number : damaged();
  }

  /** A number of things still to come, each of which takes at least a byte. */
  count(): number {
    return this.below(this.buffer.length - this.offset + 1);
  }

  signed(): number {
    const number = this.unsigned();
    return (number >>> 1) ^ -(number & 1);
  }

  wide(): number {
    return this.signed() * 2 ** 32 + (this.unsigned() >>> 0);
  }

  flag(): boolean {
    return this.below(2) === 1;
  }

  bytes(): Uint8Array {
    const length = this.count();
    this.offset += length;
    if (this.offset > this.buffer.length) damaged();
    return this.buffer.subarray(this.offset - length, this.offset);
  }

  text(): string {
    let text = "";
    for (let left = this.count(); left > 0; left--) text += String.fromCharCode(this.unsigned());
    return text;
  }

  list<Item>(read: () => Item): Item[] {
    const items: Item[] = [];
    for (let left = this.count(); left > 0; left--) items.push(read());
    return items;
  }
}
