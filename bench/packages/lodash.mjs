// Groups, sorts, copies and compares records.
import _ from "lodash";
import { hashOf, makeOrders } from "../samples.ts";

const orders = makeOrders(1, 500);
let sum = 0;
for (let round = 0; round < 20; round++) {
  const copy = _.cloneDeep(orders);
  const totals = _(copy)
    .flatMap("lines")
    .groupBy("item")
    .mapValues((lines) => _.sumBy(lines, "count"))
    .toPairs()
    .orderBy([1, 0], ["desc", "asc"])
    .value();
  const names = _.uniq(_.map(_.sortBy(copy, "customer.email"), (one) => _.camelCase(one.note)));
  const merged = _.merge({}, _.keyBy(copy, "id"), { 3: { tags: ["new"] } });
  sum += hashOf(JSON.stringify([totals, names, merged[3], _.isEqual(copy, orders)]));
}
console.log(sum);
