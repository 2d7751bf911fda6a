import * as c from "./library.c";
import { $keep, $release, add, node, point } from "./library.c";

function attempt(action) {
  try {
    console.log(action());
  } catch (error) {
    console.log(`${error.name}: ${error.message}`);
  }
}

function churn() {
  return Array.from({ length: 3000 }, (_, index) => ({ index })).length;
}

console.log(c.ANSWER, c.HALF, c.GREETING, c.ALL_BITS, c.NOWHERE.$address, c.limit);
console.log(c.BLUE, c.colour.GREEN, c.plus(1, 2), add === c.add);
console.log(add(-2, 5), c.halve(3), c.negate(true), c.next_byte(255), c.mix(3), c.mix(2n ** 63n));
console.log(c.delete(1, 0.5, 2, 3, 4, 5, 6, 7, 8));
console.log(c.measure("né"), c.measure(null), c.after("a/é", 47), c.after("a", 47));
c.say("from C");
console.log(c.total(new Float64Array([9, 1, 2.5]).subarray(1), 2), c.total([1, 2], 2));

const quotient = new Int32Array(1);
const rest = [0];
c.divide(17, 5, quotient, rest);
console.log(quotient[0], rest[0], c.measure_all(["ab", "cde"]));

const half = c.middle(new point({ x: 2, y: 4 }), { x: 4 });
console.log(half.x, half.y, half instanceof point);

const list = c.same(new node({ value: 1, flags: 7, next: new node({ value: 2, label: "two" }) }));
list.place.y = 8;
list.marks.$set(2, -3);
list.next.weigh = (value) => value * 10 + churn() - 3000;
for (let round = 0; round < 40; round++) churn();
console.log(c.weigh_all(list), list.flags, list.next.label, list.next.next);
console.log(list.place.y, list.marks.$at(2));

const made = [null];
c.open_counter(made);
console.log(c.step(made[0]), c.step(made[0]));

const items = Int32Array.from({ length: 20 }, (_, index) => (index * 7) % 20);
const young = { text: `young ${churn()}` };
c.sort(items, items.length, (left, right) => {
  const inner = c.visit(`${young.text}!`, (text, at) => churn() + text.length + at.y);
  return left.$at(0) - right.$at(0) + inner - 3024;
});
console.log(items.join(""), young.text);
for (let round = 0; round < 200; round++) c.visit("", () => round);

const listener = $keep((number) => console.log("heard", number));
c.listen_with(listener);
c.announce(1);
$release(listener);
attempt(() => c.announce(2));

attempt(() =>
  c.sort(items, 2, () => {
    throw new RangeError("from a callback");
  }),
);
attempt(() => c.visit("", () => "1"));
attempt(() => add(1.5, 2));
attempt(() => add(1));
attempt(() => c.next_byte(256));
attempt(() => c.mix(-1));
attempt(() => c.measure("a\0b"));
attempt(() => c.total(new Float32Array(2), 2));
attempt(() => c.step(list));
attempt(() => new c.counter());
attempt(() => {
  list.flags = 8;
});
c.close_counter(made[0]);
