/** JSON: writing, reading and totalling a set of records. */
import { Random } from "../../examples/random.ts";
import { makeWords } from "./words.ts";

interface Order {
  id: number;
  customer: { name: string; isMember: boolean };
  note: string | null;
  lines: { item: string; price: number; quantity: number }[];
}

const random = new Random(13);
const words = makeWords(random, 1000, 500);
let orders: Order[] = Array.from({ length: 3000 }, (_, id) => ({
  id,
  customer: { name: `${random.pick(words)} ${random.pick(words)}`, isMember: random.next() < 0.3 },
  note: random.next() < 0.5 ? null : `"${random.pick(words)}"\n${random.pick(words)}`,
  lines: Array.from({ length: 1 + random.below(5) }, () => ({
    item: random.pick(words),
    price: random.below(10_000) / 100,
    quantity: 1 + random.below(9),
  })),
}));

let characters = 0;
let takings = 0;
for (let round = 0; round < 150; round++) {
  const text = JSON.stringify(orders, null, round % 3 === 0 ? 2 : undefined);
  characters += text.length;
  orders = JSON.parse(text);
  for (const { customer, lines } of orders) {
    for (const line of lines) takings += line.price * line.quantity * (customer.isMember ? 0.9 : 1);
  }
}
console.log(characters, takings.toFixed(2));
