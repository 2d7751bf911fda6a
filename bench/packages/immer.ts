// Changes a frozen state again and again, through proxies.
import { makeOrders, Random } from "../samples.ts";
import { produce } from "./node_modules/immer/src/immer.ts";

const random = new Random(1);
let state = { orders: makeOrders(1, 50), changes: 0 };
for (let round = 0; round < 30_000; round++) {
  state = produce(state, (draft) => {
    const order = random.pick(draft.orders);
    order.lines[0].count++;
    order.customer.isMember = round % 3 === 0;
    draft.changes++;
  });
}
console.log(state.changes, state.orders[7].lines[0].count);
