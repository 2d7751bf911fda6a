// Seals and opens a message with ChaCha20-Poly1305 and with AES-GCM.
import { makeBytes } from "../samples.ts";
import { gcm } from "./node_modules/@noble/ciphers/src/aes.ts";
import { chacha20poly1305 } from "./node_modules/@noble/ciphers/src/chacha.ts";

const [key, nonce, message] = [32, 12, 1 << 16].map((size) => makeBytes(size, size));
let sum = 0;
for (let round = 0; round < 50; round++) {
  for (const cipher of [chacha20poly1305, gcm]) {
    const sealed = cipher(key, nonce).encrypt(message);
    sum += sealed[sealed.length - 1] + cipher(key, nonce).decrypt(sealed)[round];
  }
}
console.log(sum);
