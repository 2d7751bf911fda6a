/** The class of a buffer, apart from its constructor's many forms. */
import {
  checkInteger,
  checkString,
  coded,
  invalidType,
  invalidValue,
  outOfRange,
} from "../errors.ts";
import { Encoding, encodedLength, encodingOf, readText, writeText } from "./encodings.ts";
import { NumberBuffer } from "./numbers.ts";

declare function nativeCompareBytes(left: Uint8Array, right: Uint8Array): number;
declare function nativeFindBytes(bytes: Uint8Array, wanted: Uint8Array, start: number): number;

const POOL_SIZE = 8192;
const MOST_SHOWN_BYTES = 50;

const { indexOf: findByte, lastIndexOf: findLastByte } = Uint8Array.prototype;

let pool: ArrayBuffer | undefined;
let pooled = POOL_SIZE;

/** Small buffers share their memory, as in Node, since each `ArrayBuffer` costs a call of `malloc`. */
export function allocate(size: number): Bytes {
  if (size >= POOL_SIZE / 2) return new Bytes(size);
  if (pool === undefined || size > pool.byteLength - pooled) {
    pool = new ArrayBuffer(POOL_SIZE);
    pooled = 0;
  }
  const bytes = new Bytes(pool, pooled, size);
  pooled += (size + 7) & ~7;
  return bytes;
}

export function encode(text: string, encoding: Encoding): Bytes {
  const bytes = allocate(encodedLength(text, encoding));
  const length = writeText(text, encoding, bytes, 0, bytes.length);
  return length === bytes.length ? bytes : bytes.subarray(0, length);
}

export function checkBytes(value: unknown, name: string): asserts value is Uint8Array {
  if (!(value instanceof Uint8Array))
    throw invalidType(name, "an instance of Buffer or Uint8Array", value);
}

/** An index that may count from the end. */
function clamp(index: number | undefined, length: number, usual: number): number {
  const whole = index === undefined ? usual : Math.trunc(index) || 0;
  return whole < 0 ? Math.max(whole + length, 0) : Math.min(whole, length);
}

function search(
  bytes: Bytes,
  value: unknown,
  offset: unknown,
  encoding: unknown,
  isForward: boolean,
): number {
  const name = typeof offset === "string" ? offset : encoding;
  let start = typeof offset === "string" ? Number.NaN : Math.trunc(offset as number);
  if (Number.isNaN(start)) start = isForward ? 0 : bytes.length;
  if (start < 0) start += bytes.length;
  if (start < 0 && !isForward) return -1;
  if (typeof value === "number")
    return (isForward ? findByte : findLastByte).call(bytes, value & 0xff, Math.max(start, 0));
  const wanted = typeof value === "string" ? encode(value, encodingOf(name)) : value;
  if (!(wanted instanceof Uint8Array))
    throw invalidType(
      "value",
      "one of type number or string or an instance of Buffer or Uint8Array",
      value,
    );
  if (isForward) return nativeFindBytes(bytes, wanted, Math.min(Math.max(start, 0), bytes.length));
  for (let at = Math.min(start, bytes.length - wanted.length); at >= 0; at--) {
    let same = 0;
    while (same < wanted.length && bytes[at + same] === wanted[same]) same++;
    if (same === wanted.length) return at;
  }
  return -1;
}

function swap(bytes: Bytes, size: number): Bytes {
  if (bytes.length % size !== 0)
    throw coded(
      new RangeError(`Buffer size must be a multiple of ${size * 8}-bits`),
      "ERR_INVALID_BUFFER_SIZE",
    );
  for (let start = 0; start < bytes.length; start += size) {
    for (let low = start, high = start + size - 1; low < high; low++, high--) {
      const byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
  return bytes;
}

export class Bytes extends NumberBuffer {
  override toString(encoding?: unknown, start = 0, end = this.length): string {
    const from = start > 0 ? clamp(start, this.length, 0) : 0;
    const to = end > 0 ? clamp(end, this.length, 0) : 0;
    return readText(encodingOf(encoding), this, from, Math.max(from, to));
  }

  write(text: string, offset?: unknown, length?: unknown, encoding?: unknown): number {
    checkString(text, "argument");
    if (typeof offset === "string") return this.write(text, 0, undefined, offset);
    if (typeof length === "string") return this.write(text, offset, undefined, length);
    const [start, most] = [offset ?? 0, length ?? this.length];
    checkInteger(start, "offset", 0, this.length);
    checkInteger(most, "length", 0, this.length);
    return writeText(text, encodingOf(encoding), this, start, Math.min(start + most, this.length));
  }

  override subarray(start?: number, end?: number): Bytes {
    const from = clamp(start, this.length, 0);
    const length = Math.max(clamp(end, this.length, this.length) - from, 0);
    return new Bytes(this.buffer, this.byteOffset + from, length);
  }

  override slice(start?: number, end?: number): Bytes {
    return this.subarray(start, end);
  }

  copy(target: Uint8Array, targetStart = 0, start = 0, end = this.length): number {
    checkBytes(target, "target");
    if (targetStart < 0) throw outOfRange("targetStart", ">= 0", targetStart);
    if (start < 0 || start > this.length)
      throw outOfRange("sourceStart", `>= 0 && <= ${this.length}`, start);
    if (end < 0) throw outOfRange("sourceEnd", ">= 0", end);
    const at = clamp(targetStart, target.length, 0);
    const part = this.subarray(start, Math.min(end, Math.trunc(start) + target.length - at));
    target.set(part, at);
    return part.length;
  }

  override fill(value: unknown, offset?: unknown, limit?: unknown, encoding?: unknown): this {
    if (typeof offset === "string") return this.fill(value, 0, undefined, offset);
    if (typeof limit === "string") return this.fill(value, offset, undefined, limit);
    const [start, end] = [offset ?? 0, limit ?? this.length];
    checkInteger(start, "offset");
    checkInteger(end, "end", 0, this.length);
    const pattern =
      typeof value === "string" && value !== "" ? encode(value, encodingOf(encoding)) : value;
    if (!(pattern instanceof Uint8Array)) return super.fill(Number(pattern), start, end);
    if (pattern.length === 0) throw invalidValue("value", value);
    for (let at = start; at < end; at++) this[at] = pattern[(at - start) % pattern.length];
    return this;
  }

  equals(other: Uint8Array): boolean {
    checkBytes(other, "otherBuffer");
    return this.length === other.length && nativeCompareBytes(this, other) === 0;
  }

  compare(
    target: Uint8Array,
    targetStart?: number,
    targetEnd?: number,
    start?: number,
    end?: number,
  ): number {
    checkBytes(target, "target");
    return nativeCompareBytes(this.subarray(start, end), target.subarray(targetStart, targetEnd));
  }

  override indexOf(value: unknown, offset?: unknown, encoding?: unknown): number {
    return search(this, value, offset, encoding, true);
  }

  override lastIndexOf(value: unknown, offset?: unknown, encoding?: unknown): number {
    return search(this, value, offset, encoding, false);
  }

  override includes(value: unknown, offset?: unknown, encoding?: unknown): boolean {
    return search(this, value, offset, encoding, true) >= 0;
  }

  swap16(): Bytes {
    return swap(this, 2);
  }

  swap32(): Bytes {
    return swap(this, 4);
  }

  swap64(): Bytes {
    return swap(this, 8);
  }

  toJSON(): { type: "Buffer"; data: number[] } {
    return { type: "Buffer", data: Array.from(this) };
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    const shown = readText(Encoding.Hex, this, 0, Math.min(this.length, MOST_SHOWN_BYTES));
    const more = this.length - MOST_SHOWN_BYTES;
    const rest = more > 0 ? ` ... ${more} more byte${more > 1 ? "s" : ""}` : "";
    return `<Buffer ${shown.replace(/..(?!$)/g, "$& ")}${rest}>`;
  }
}
