/** Closures: expressions compiled to trees of functions, and pipelines of array methods. */
import { Random } from "../../examples/random.ts";

type Expression =
  | { kind: "constant"; value: number }
  | { kind: "variable"; index: number }
  | { kind: "add" | "multiply" | "least"; left: Expression; right: Expression }
  | { kind: "choose"; test: Expression; left: Expression; right: Expression };

type Compiled = (variables: number[]) => number;

function generate(random: Random, depth: number): Expression {
  if (depth === 0) {
    return random.next() < 0.4
      ? { kind: "constant", value: random.below(100) }
      : { kind: "variable", index: random.below(4) };
  }
  const [left, right] = [generate(random, depth - 1), generate(random, depth - 1)];
  if (random.next() < 0.2)
    return { kind: "choose", test: generate(random, depth - 1), left, right };
  return { kind: random.pick(["add", "multiply", "least"] as const), left, right };
}

function compile(expression: Expression): Compiled {
  if (expression.kind === "constant") return () => expression.value;
  if (expression.kind === "variable") return (variables) => variables[expression.index];
  const left = compile(expression.left);
  const right = compile(expression.right);
  switch (expression.kind) {
    case "add":
      return (variables) => left(variables) + right(variables);
    case "multiply":
      return (variables) => (left(variables) * right(variables)) % 1009;
    case "least":
      return (variables) => Math.min(left(variables), right(variables));
    case "choose": {
      const test = compile(expression.test);
      return (variables) => (test(variables) % 2 === 0 ? left(variables) : right(variables));
    }
  }
}

const random = new Random(3);
const evaluate = compile(generate(random, 7));
let total = 0;
for (let round = 0; round < 300_000; round++)
  total += evaluate([round % 97, round % 89, round % 83, 7]);

const orders = Array.from({ length: 2000 }, (_, id) => ({
  id,
  price: random.below(500),
  quantity: 1 + random.below(9),
}));
let revenue = 0;
for (let least = 0; least < 15_000; least++) {
  revenue += orders
    .filter((order) => order.price >= least % 500)
    .map((order) => order.price * order.quantity)
    .reduce((sum, amount) => sum + amount, 0);
  if (orders.some((order) => order.id === least)) revenue++;
}
console.log(total, revenue);
