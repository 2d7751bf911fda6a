// Keys that are equal in different forms, and collections that change while they are walked.
const half = 0.5;
const map = new Map([
  [1, "one"],
  [Number.NaN, "nan"],
  [-0, "zero"],
  [1e300, "huge"],
  [10n ** 30n, "big"],
  ["a long key that is made of pieces", "rope"],
]);
const pieces = ["a long key that is ", "made of pieces"];
for (const key of [half + half, 0 / 0, -(0 / 0), 0, 1e150 * 1e150 * 0 + 1e300, 10n ** 30n, "1"]) {
  console.log(map.get(key));
}
console.log(map.get(pieces[0] + pieces[1]), Object.is([...map.keys()][2], 0));

// The same random steps on a Map and on a list, with iterators that stay open throughout.
let seed = 1;
function random(limit) {
  seed = (Math.imul(seed, 1103515245) + 12345) & 0x7fffffff;
  return (seed >> 8) % limit;
}
const objects = Array.from({ length: 50 }, (_, index) => ({ index }));
const keyOf = (number) => [number, `k${number}`, objects[number % 50], number + 0.5][number & 3];
const table = new Map();
const set = new Set();
let iterators = [];
let digest = 0;
const note = (value) => {
  digest = (Math.imul(digest, 31) + (value ?? -1)) | 0;
};
for (let step = 0; step < 20000; step++) {
  const key = keyOf(random(600));
  const isGrowing = step % 4000 < 2000;
  if (random(10) < (isGrowing ? 8 : 1)) {
    table.set(key, step);
    set.add(key);
  } else {
    note(Number(table.delete(key)) + Number(set.delete(key)));
  }
  if (random(3000) === 0) table.clear();
  if (random(100) === 0) iterators = [...iterators.slice(-5), table.values()];
  if (iterators.length > 0 && random(8) === 0)
    note(iterators[random(iterators.length)].next().value);
  note(table.get(keyOf(random(600))));
  note(table.size + set.size);
}
console.log(digest, table.size, set.size);

const growing = new Set([1]);
growing.forEach((value) => {
  growing.delete(value);
  if (value < 40) growing.add(value * 2).add(value * 2 + 1);
  note(value);
});
console.log(digest, growing.size);

class Counter extends Map {
  set(key, value) {
    return super.set(key, (this.get(key) ?? 0) + value);
  }
}
console.log(
  new Counter([
    ["a", 1],
    ["a", 2],
  ]),
  new Set("hello"),
);
for (const fail of [
  () => new Map([1]),
  () => Reflect.apply(Set, null, []),
  () => Map.prototype.get.call(new Set()),
]) {
  try {
    fail();
  } catch (error) {
    console.log(error.message);
  }
}
