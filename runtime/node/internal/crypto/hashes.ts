/** Hashes and HMACs, on the `@noble/hashes` package. */
import { md5, sha1 } from "@noble/hashes/legacy.js";
import { sha224, sha256, sha384, sha512 } from "@noble/hashes/sha2.js";
import type { CHash } from "@noble/hashes/utils.js";
import { Transform } from "../../stream.ts" with { when: "pipe pipeline" };
import { bytesOf } from "../buffer/buffer.ts";
import { checkString, failure } from "../errors.ts";
import { keyBytes } from "./key-object.ts";

interface State {
  update(bytes: Uint8Array): State;
  digest(): Uint8Array;
  clone(): State;
}

const ALGORITHMS: ReadonlyMap<string, CHash> = new Map(
  Object.entries({ md5, sha1, sha224, sha256, sha384, sha512 }),
);

export function algorithmOf(name: unknown): CHash {
  checkString(name, "algorithm");
  const algorithm = ALGORITHMS.get(name.toLowerCase().replace(/^rsa-|-/g, ""));
  if (algorithm === undefined) throw new Error("Digest method not supported");
  return algorithm;
}

/** It is a stream only in a program that pipes. */
export class Hash extends (Transform ?? class {}) {
  #state: State | undefined;
  /** The outer hash of an HMAC. */
  readonly #outer: State | undefined;

  constructor(state: State, outer?: State) {
    super();
    this.#state = state;
    this.#outer = outer;
  }

  update(data: unknown, encoding?: string): this {
    this.#open().update(bytesOf(data, encoding));
    return this;
  }

  digest(encoding?: BufferEncoding | "buffer"): string | Buffer {
    const inner = this.#open().digest();
    this.#state = undefined;
    const bytes = Buffer.from(this.#outer?.update(inner).digest() ?? inner);
    return encoding && encoding !== "buffer" ? bytes.toString(encoding) : bytes;
  }

  copy(): Hash {
    return new Hash(this.#open().clone(), this.#outer?.clone());
  }

  override _transform(chunk: Uint8Array, _encoding: string, done: () => void): void {
    this.update(chunk);
    done();
  }

  override _flush(done: (error: null, digest: unknown) => void): void {
    done(null, this.copy().digest());
  }

  #open(): State {
    if (this.#state === undefined)
      throw failure("ERR_CRYPTO_HASH_FINALIZED", "Digest already called");
    return this.#state;
  }
}

export function createHash(name: unknown): Hash {
  return new Hash(algorithmOf(name).create());
}

/** RFC 2104. */
export function createHmac(name: unknown, secret: unknown): Hash {
  const { blockLen, create } = algorithmOf(name);
  const given = keyBytes(secret);
  const key = new Uint8Array(blockLen);
  key.set(given.length > blockLen ? create().update(given).digest() : given);
  const [inner, outer] = [0x36, 0x5c].map((pad) => create().update(key.map((byte) => byte ^ pad)));
  return new Hash(inner, outer);
}

export function hash(
  name: unknown,
  data: unknown,
  encoding: BufferEncoding | "buffer" = "hex",
): string | Buffer {
  return createHash(name).update(data).digest(encoding);
}

export function getHashes(): string[] {
  return [...ALGORITHMS.keys()];
}
