/** `KeyObject`, of which only secret keys exist. */
import { bytesOfAny } from "../buffer/buffer.ts";

export class KeyObject {
  readonly type = "secret";
  readonly #bytes: Buffer;

  constructor(bytes: Uint8Array) {
    this.#bytes = Buffer.from(bytes);
  }

  get [Symbol.toStringTag](): string {
    return "KeyObject";
  }

  get symmetricKeySize(): number {
    return this.#bytes.length;
  }

  export(options?: { format?: string }): object {
    if (options?.format === "jwk") return { kty: "oct", k: this.#bytes.toString("base64url") };
    return Buffer.from(this.#bytes);
  }

  equals(other: KeyObject): boolean {
    return this.#bytes.equals(other.#bytes);
  }
}

export function keyBytes(key: unknown, encoding?: string): Uint8Array {
  if (key instanceof KeyObject) return key.export() as Buffer;
  return bytesOfAny(key, encoding, "key");
}

export function createSecretKey(key: unknown, encoding?: string): KeyObject {
  return new KeyObject(keyBytes(key, encoding));
}
