// Indexes documents, and searches them by prefix and with misspellings allowed.
import { makeOrders } from "../samples.ts";
import MiniSearch from "./node_modules/minisearch/src/MiniSearch.ts";

const orders = makeOrders(1, 4000);
const index = new MiniSearch({ fields: ["note", "tags"] });
index.addAll(orders);
let sum = 0;
for (let round = 0; round < 150; round++) {
  const found = index.search(orders[round].customer.name, { prefix: true, fuzzy: 0.2 });
  sum += found.length + (found[0]?.id ?? 0);
}
console.log(sum);
