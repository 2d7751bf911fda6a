// Sorting is stable, and compares the same pairs in the same order as Node.
let state = 1;
function random(limit) {
  state = (Math.imul(state, 1103515245) + 12345) >>> 0;
  return (state >>> 8) % limit;
}
const patterns = {
  random: () => random(1000),
  few: () => random(3),
  ascending: (index) => index,
  descending: (index) => -index,
  sawtooth: (index) => (index % 97) + (random(50) === 0 ? 200 : 0),
  blocks: (index) => ((index >> 7) % 5) * 1000 + (index & 127),
};
const digest = (hash, value) => (Math.imul(hash, 31) + value) | 0;

for (const [name, make] of Object.entries(patterns)) {
  for (const length of [0, 1, 2, 63, 64, 65, 500, 5000]) {
    const items = Array.from({ length }, (_, index) => ({ index, key: make(index) }));
    let pairs = 0;
    items.sort((left, right) => {
      pairs = digest(digest(pairs, left.index), right.index);
      return left.key - right.key;
    });
    console.log(name, length, pairs, items.map(({ index }) => index).reduce(digest, 0));
  }
}

for (let round = 0; round < 20; round++) {
  const shuffled = Array.from({ length: 700 }, (_, index) => index);
  console.log(shuffled.sort(() => (random(20) < round ? -1 : 1)).reduce(digest, 0));
}

console.log([10, 9, 1, 100, -1, -10, -9, 0, 2 ** 40, 1.5, -0, 99, 990].sort());
const mixed = ["b", undefined, null, "a", true, [0]];
mixed[8] = "c";
console.log(mixed.toSorted(), mixed.sort());

const untouched = [3, 1, 2];
try {
  untouched.sort(() => {
    throw new Error("stop");
  });
} catch (error) {
  console.log(error.message, untouched);
}
const shrinking = [5, 4, 3, 2, 1];
console.log(
  shrinking.sort((left, right) => {
    shrinking.length = 0;
    return left - right;
  }),
);
