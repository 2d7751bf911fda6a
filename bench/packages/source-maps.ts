// Encodes the mappings of a source map, and decodes them.
import { Random } from "../samples.ts";
import { decode, encode } from "./node_modules/@jridgewell/sourcemap-codec/src/sourcemap-codec.ts";

const random = new Random(1);
const lines = Array.from({ length: 2000 }, (_, line) =>
  Array.from({ length: random.below(30) }, (_, at): [number, number, number, number] => [
    at * 9 + random.below(9),
    random.below(3),
    line + random.below(40),
    random.below(100),
  ]),
);
let sum = 0;
for (let round = 0; round < 100; round++) {
  const text = encode(lines);
  sum += text.length + decode(text)[round].length;
}
console.log(sum);
