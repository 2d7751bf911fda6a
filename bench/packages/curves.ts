// Signs messages with Ed25519 and verifies them, all in BigInts.
import { makeBytes } from "../samples.ts";
import { ed25519 } from "./node_modules/@noble/curves/src/ed25519.ts";

const secret = makeBytes(1, 32);
const known = ed25519.getPublicKey(secret);
let sum = 0;
for (let round = 0; round < 100; round++) {
  const message = makeBytes(round, 100);
  const signature = ed25519.sign(message, secret);
  if (ed25519.verify(signature, message, known)) sum += signature[0];
}
console.log(sum);
