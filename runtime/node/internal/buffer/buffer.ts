/** `Buffer`: the function, which may be called without `new`, and its static methods. */
import { checkInteger, invalidType, outOfRange } from "../errors.ts";
import { addAliases } from "./aliases.ts" with {
  when: "(read|write)?(Big)?Uint(8|16|32|64)?(BE|LE)?",
};
import { Encoding, encodedLength, encodingOf, findEncoding } from "./encodings.ts";
import { allocate, Bytes, checkBytes, encode } from "./methods.ts";

declare function nativeCompareBytes(left: Uint8Array, right: Uint8Array): number;

export const kMaxLength = 2 ** 32;

function checkSize(size: number): number {
  if (typeof size !== "number") throw invalidType("size", "of type number", size);
  if (!(size >= 0 && size <= kMaxLength))
    throw outOfRange("size", `>= 0 && <= ${kMaxLength}`, size);
  return Math.trunc(size);
}

function isArrayBuffer(value: unknown): value is ArrayBuffer {
  return value instanceof ArrayBuffer || value instanceof SharedArrayBuffer;
}

function copyOf(items: ArrayLike<number>): Bytes {
  const bytes = allocate(typeof items.length === "number" ? items.length : 0);
  if (bytes.length > 0) bytes.set(items);
  return bytes;
}

function from(value: unknown, detail?: unknown, length?: number): Bytes {
  if (typeof value === "string")
    return encode(value, typeof detail === "string" ? encodingOf(detail) : Encoding.Utf8);
  if (isArrayBuffer(value)) return new Bytes(value, detail as number, length);
  if (typeof value === "object" && value !== null) {
    const inner = value.valueOf?.();
    if (inner !== value && (typeof inner === "string" || typeof inner === "object"))
      return from(inner, detail, length);
    if ("length" in value || ArrayBuffer.isView(value)) return copyOf(value as ArrayLike<number>);
    if ("data" in value && Array.isArray(value.data)) return copyOf(value.data);
    if (Symbol.toPrimitive in value) return from(`${value}`, detail);
  }
  throw invalidType(
    "first argument",
    "of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object",
    value,
  );
}

function Buffer(value: unknown, detail?: unknown, length?: number): Bytes {
  return typeof value === "number" ? new Bytes(checkSize(value)) : from(value, detail, length);
}

Buffer.prototype = Bytes.prototype;
Bytes.prototype.constructor = Buffer;
Buffer[Symbol.species] = Bytes;
addAliases?.();

Buffer.poolSize = 8192;
Buffer.from = from;
Buffer.of = (...items: number[]): Bytes => copyOf(items);
Buffer.allocUnsafe = (size: number): Bytes => allocate(checkSize(size));
Buffer.allocUnsafeSlow = (size: number): Bytes => new Bytes(checkSize(size));
Buffer.isBuffer = (value: unknown): boolean => value instanceof Bytes;
Buffer.isEncoding = (name: unknown): boolean =>
  typeof name === "string" && name !== "" && findEncoding(name) !== undefined;

Buffer.alloc = (size: number, fill?: unknown, encoding?: string): Bytes => {
  const bytes = new Bytes(checkSize(size));
  return fill === undefined || size === 0 ? bytes : bytes.fill(fill, 0, bytes.length, encoding);
};

Buffer.byteLength = (value: unknown, encoding?: string): number => {
  if (typeof value === "string")
    return encodedLength(value, findEncoding(encoding) ?? Encoding.Utf8);
  if (ArrayBuffer.isView(value) || isArrayBuffer(value)) return value.byteLength;
  throw invalidType("string", "of type string or an instance of Buffer or ArrayBuffer", value);
};

Buffer.compare = (left: Uint8Array, right: Uint8Array): number => {
  checkBytes(left, "buf1");
  checkBytes(right, "buf2");
  return nativeCompareBytes(left, right);
};

Buffer.concat = (list: readonly Uint8Array[], length?: number): Bytes => {
  if (!Array.isArray(list)) throw invalidType("list", "an instance of Array", list);
  let total = 0;
  for (let index = 0; index < list.length; index++) {
    if (!(list[index] instanceof Uint8Array)) checkBytes(list[index], `list[${index}]`);
    total += list[index].length;
  }
  if (length !== undefined) checkInteger(length, "length");
  const bytes = allocate(list.length === 0 ? 0 : (length ?? total));
  let at = 0;
  for (const part of list) {
    const fitting = part.length <= bytes.length - at ? part : part.subarray(0, bytes.length - at);
    bytes.set(fitting, at);
    at += fitting.length;
  }
  return bytes;
};

const typed = Buffer as unknown as BufferConstructor;

export { typed as Buffer };

/** A string's bytes, or a view's own. `name` is the argument's. */
export function bytesOf(data: unknown, encoding: unknown, name = "data"): globalThis.Buffer {
  if (typeof data === "string") return typed.from(data, encoding as BufferEncoding);
  if (ArrayBuffer.isView(data)) return typed.from(data.buffer, data.byteOffset, data.byteLength);
  throw invalidType(name, "of type string or an instance of Buffer, TypedArray, or DataView", data);
}

/** As `bytesOf`, for the functions that also take an `ArrayBuffer`. */
export function bytesOfAny(data: unknown, encoding?: unknown, name?: string): globalThis.Buffer {
  return isArrayBuffer(data) ? typed.from(data) : bytesOf(data, encoding, name);
}
