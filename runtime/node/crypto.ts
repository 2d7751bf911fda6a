/** Of `node:crypto`, hashes, derived keys and random values. */
import { bytesOf } from "./internal/buffer/buffer.ts";
import { coded } from "./internal/errors.ts";

export { createHash, createHmac, getHashes, Hash, hash } from "./internal/crypto/hashes.ts" with {
  when: "createHash createHmac getHashes Hash hash",
};
export { createSecretKey, KeyObject } from "./internal/crypto/key-object.ts";
export {
  hkdf,
  hkdfSync,
  pbkdf2,
  pbkdf2Sync,
  scrypt,
  scryptSync,
} from "./internal/crypto/keys.ts" with { when: "(hkdf|pbkdf2|scrypt)(Sync)?" };
export * from "./internal/crypto/random.ts";
export { randomBytes as pseudoRandomBytes } from "./internal/crypto/random.ts";
export { crypto as webcrypto, subtle } from "./internal/web/crypto.ts";

export function timingSafeEqual(left: ArrayBufferView, right: ArrayBufferView): boolean {
  const [one, other] = [bytesOf(left, undefined, "buf1"), bytesOf(right, undefined, "buf2")];
  if (one.length !== other.length)
    throw coded(
      new RangeError("Input buffers must have the same byte length"),
      "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH",
    );
  let difference = 0;
  for (let index = 0; index < one.length; index++) difference |= one[index] ^ other[index];
  return difference === 0;
}
