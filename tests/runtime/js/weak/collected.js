// Large arrays force major collections. Only what the standard and both engines promise is printed.
function collect() {
  const kept = [];
  for (let round = 0; round < 150; round++) kept[round % 8] = new Array(200000).fill(round);
}
const nextTurn = () => new Promise((resolve) => setTimeout(resolve, 1));

const links = new WeakMap();
const first = {};
const cleaned = [];
const registry = new FinalizationRegistry((held) => cleaned.push(held));
const token = {};

function build() {
  let key = first;
  for (let index = 0; index < 20000; index++) {
    const next = { index };
    links.set(key, next);
    key = next;
  }
  const lost = {};
  const value = { lost };
  links.set(lost, value);
  registry.register(value, "value");
  registry.register({}, "withdrawn", token);
  registry.register(first, "first");
  return [new WeakRef(key), new WeakRef(value)];
}

const [last, dead] = build();
collect();
console.log("kept for this turn", dead.deref() !== undefined, registry.unregister(token));
for (let turn = 0; turn < 20 && cleaned.length === 0; turn++) {
  await nextTurn();
  collect();
}
let length = 0;
for (let key = links.get(first); key !== undefined; key = links.get(key)) length++;
console.log(length, last.deref().index, dead.deref(), cleaned, registry.unregister(token));

const symbol = Symbol("weak");
const seen = new WeakSet([symbol, first]);
console.log(seen.has(symbol), seen.delete(first), seen.has(first), seen.has(1));
try {
  seen.add(Symbol.for("registered"));
} catch (error) {
  console.log(error.message);
}
