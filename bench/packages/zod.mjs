// Validates records, some of which are refused.
import { z } from "zod";
import { makeOrders } from "../samples.ts";

const line = z.object({ item: z.string(), count: z.int().positive(), price: z.number().max(99) });
const order = z.object({
  id: z.number(),
  customer: z.object({ name: z.string().min(2), email: z.email(), isMember: z.boolean() }),
  note: z.string().optional(),
  tags: z.array(z.string()),
  lines: z.array(line),
});
const orders = makeOrders(1, 1000);
let sum = 0;
for (let round = 0; round < 100; round++) {
  for (const one of orders) {
    const { data, error } = order.safeParse(one);
    sum += error === undefined ? data.lines.length : error.issues.length;
  }
}
console.log(sum);
