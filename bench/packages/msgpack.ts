// Encodes records as MessagePack, and decodes them.
import { makeOrders, type Order } from "../samples.ts";
import { decode } from "./node_modules/@msgpack/msgpack/src/decode.ts";
import { encode } from "./node_modules/@msgpack/msgpack/src/encode.ts";

const orders = makeOrders(1, 1000);
let sum = 0;
for (let round = 0; round < 40; round++) {
  const bytes = encode(orders);
  sum += bytes.length + (decode(bytes) as Order[])[round].lines[0].price;
}
console.log(sum);
