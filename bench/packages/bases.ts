// Writes bytes in several bases, and reads them back.
import { hashOf, makeBytes } from "../samples.ts";
import { base32, base58, base64urlnopad, bech32 } from "./node_modules/@scure/base/index.ts";

let sum = 0;
for (let round = 0; round < 8000; round++) {
  const bytes = makeBytes(round, 20 + (round % 25));
  for (const base of [base32, base58, base64urlnopad]) {
    const text = base.encode(bytes);
    sum += hashOf(text) + base.decode(text)[3];
  }
  sum += bech32.decode(bech32.encode("bc", bech32.toWords(bytes))).words.length;
}
console.log(sum);
