// Writes records as YAML, and reads them back.
import { parse, stringify } from "yaml";
import { hashOf, makeOrders } from "../samples.ts";

const orders = makeOrders(1, 100);
let sum = 0;
for (let round = 0; round < 12; round++) sum += hashOf(JSON.stringify(parse(stringify(orders))));
console.log(sum);
