/** Key derivation, on the `@noble/hashes` package. */
import { hkdf as expand } from "@noble/hashes/hkdf.js";
import { pbkdf2 as stretch } from "@noble/hashes/pbkdf2.js";
import { scrypt as harden } from "@noble/hashes/scrypt.js";
import { bytesOf } from "../buffer/buffer.ts";
import { checkFunction, checkInteger, coded } from "../errors.ts";
import { later } from "../later.ts";
import { algorithmOf } from "./hashes.ts";
import { keyBytes } from "./key-object.ts";

type Cost = "N" | "cost" | "r" | "blockSize" | "p" | "parallelization" | "maxmem";

const LARGEST = 2 ** 31 - 1;

export function pbkdf2Sync(
  password: unknown,
  salt: unknown,
  iterations: number,
  length: number,
  digest: unknown,
): Buffer {
  checkInteger(iterations, "iterations", 1, LARGEST);
  checkInteger(length, "keylen", 0, LARGEST);
  const [secret, spice] = [
    bytesOf(password, undefined, "password"),
    bytesOf(salt, undefined, "salt"),
  ];
  const key = stretch(algorithmOf(digest), secret, spice, { c: iterations, dkLen: length || 1 });
  return Buffer.from(key.subarray(0, length));
}

export function scryptSync(
  password: unknown,
  salt: unknown,
  length: number,
  options: Partial<Record<Cost, number>> = {},
): Buffer {
  checkInteger(length, "keylen", 0, LARGEST);
  const [secret, spice] = [
    bytesOf(password, undefined, "password"),
    bytesOf(salt, undefined, "salt"),
  ];
  const costs = {
    N: options.N || options.cost || 16384,
    r: options.r || options.blockSize || 8,
    p: options.p || options.parallelization || 1,
    maxmem: options.maxmem || 32 << 20,
  };
  try {
    return Buffer.from(harden(secret, spice, { ...costs, dkLen: length || 1 }).subarray(0, length));
  } catch {
    throw coded(new RangeError("Invalid scrypt params"), "ERR_CRYPTO_INVALID_SCRYPT_PARAMS");
  }
}

export function hkdfSync(
  digest: unknown,
  key: unknown,
  salt: unknown,
  info: unknown,
  length: number,
): ArrayBufferLike {
  checkInteger(length, "length", 0, LARGEST);
  const [secret, spice, context] = [key, salt, info].map((part) => keyBytes(part));
  return new Uint8Array(expand(algorithmOf(digest), secret, spice, context, length)).buffer;
}

function withCallback(derive: (...values: never[]) => unknown, values: unknown[]): void {
  const callback = values.pop() as (error: unknown, key?: unknown) => void;
  checkFunction(callback, "callback");
  later(derive, values, (key) => callback(null, key), callback);
}

export function pbkdf2(...values: unknown[]): void {
  withCallback(pbkdf2Sync, values);
}

export function scrypt(...values: unknown[]): void {
  withCallback(scryptSync, values);
}

export function hkdf(...values: unknown[]): void {
  withCallback(hkdfSync, values);
}
