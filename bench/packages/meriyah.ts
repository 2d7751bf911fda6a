// Parses a generated module.
import { hashOf, makeOrders } from "../samples.ts";
import { Context } from "./node_modules/meriyah/src/common.ts";
import { parseSource } from "./node_modules/meriyah/src/parser.ts";

const parts = makeOrders(1, 300).map(
  (order) => `// ${order.note}
    export async function handle${order.id}({ id, lines = [] }, ...rest) {
      const known = ${JSON.stringify(order)};
      for (let index = 0; index < lines.length; index++) {
        if (lines[index].price * 1.2 > known.id || !rest[0]) await send(id, (line) => line?.item);
      }
      return class extends Base { get total() { return this.count << ${order.id}; } };
    }`,
);
const text = parts.join("\n");
let tree: unknown;
for (let round = 0; round < 60; round++) {
  tree = parseSource(text, { ranges: round % 2 === 0 }, Context.Strict | Context.Module);
}
console.log(hashOf(JSON.stringify(tree)));
