// Whatever dies here must leave nothing behind, which the check at exit sees to.
const table = new WeakMap();
const kept = [];
for (let at = 0; at < 3000; at++) {
  const key = { at };
  // By turns: a value that holds its own key, one that holds the table, and one with no cells.
  table.set(key, [{ key }, { table }, `text ${at}`][at % 3]);
  if (at % 500 < 3) kept.push(key);
  if (at % 7 === 0) table.set(key, { again: key });
  if (at % 11 === 0) table.delete(key);
}
console.log(kept.map((key) => Object.keys(table.get(key) ?? {}).length).join());

// Each value is the next key, and one key is in many tables.
let head = {};
let last = head;
for (let at = 0; at < 50_000; at++) {
  table.set(last, { at });
  last = table.get(last);
}
let length = 0;
for (let key = head; table.has(key); key = table.get(key)) length++;
console.log(length, last);
[head, last] = [null, null];
const sets = Array.from({ length: 2000 }, () => new WeakSet([kept[0], Object, Symbol("lost")]));
sets.length = 10;
console.log(sets.every((set) => set.has(kept[0]) && set.has(Object) && !set.has(kept[1])));

// A table that only its own value holds, under a key that lives on.
for (let at = 0; at < 2000; at++) {
  const own = new WeakMap();
  own.set(kept[0], { own });
}

// Keys and shapes that come and go.
let total = 0;
for (let at = 0; at < 5000; at++) {
  const object = { [`key${at % 700}`]: at, [`other${at}`]: 1 };
  total += object[`key${at % 700}`] + Object.keys(object).length;
}
console.log(total);
