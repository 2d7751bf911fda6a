/** The global `crypto`: random values, and of `subtle` only digests. */
import { bytesOfAny } from "../buffer/buffer.ts";
import { createHash } from "../crypto/hashes.ts" with { when: "subtle" };
import { getRandomValues, randomUUID } from "../crypto/random.ts";

async function digest(
  algorithm: string | { name: string },
  data: ArrayBuffer | ArrayBufferView,
): Promise<ArrayBuffer> {
  const hash = createHash(typeof algorithm === "string" ? algorithm : algorithm.name);
  return new Uint8Array(hash.update(bytesOfAny(data)).digest() as Buffer).buffer;
}

export const crypto = { getRandomValues, randomUUID, subtle: { digest } };
export const { subtle } = crypto;
