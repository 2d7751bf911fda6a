// Hashes a message in four ways.
import { blake3 } from "@noble/hashes/blake3.js";
import { sha256, sha512 } from "@noble/hashes/sha2.js";
import { sha3_256 } from "@noble/hashes/sha3.js";
import { makeBytes } from "../samples.ts";

const message = makeBytes(1, 1 << 16);
let sum = 0;
for (let round = 0; round < 80; round++) {
  for (const hash of [sha256, sha512, sha3_256, blake3]) sum += hash(message)[round % 32];
}
console.log(sum);
