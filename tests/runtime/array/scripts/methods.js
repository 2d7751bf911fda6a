// Each method gives one result on a dense array, where it has short cuts, and on what has none.
class Derived extends Array {}
function holey() {
  const array = [1, "two", Number.NaN, undefined, 2.5, -0, [6, [7]]];
  array[9] = 1;
  return array;
}
const receivers = [
  () => [],
  () => [3, 1, 2],
  holey,
  () => Object.assign(holey(), { extra: true }),
  () => Derived.from([3, 1, 2]),
  () => Object.freeze([1, 2]),
  () => ({ 0: "a", 2: "c", length: 3 }),
  () => "text",
];
const truncating = (item, _, array) => {
  if (Array.isArray(array) && !Object.isFrozen(array)) array.length = 1;
  return item;
};
const calls = [
  ["at", -1],
  ["concat", 4, holey(), [[5]]],
  ["copyWithin", 1, 0],
  ["every", Boolean],
  ["fill", 0, 1, -1],
  ["filter", truncating],
  ["find", (item) => item === undefined],
  ["findLastIndex", Boolean],
  ["flat", 5],
  ["flatMap", (item) => [item, [item]]],
  ["includes", Number.NaN],
  ["includes", undefined, -2],
  ["indexOf", 0],
  ["indexOf", 0.5 + 0.5, 1],
  ["indexOf", `tw${"o"}`],
  ["join", "—"],
  ["lastIndexOf", 1, undefined],
  ["map", truncating],
  ["pop"],
  ["push", 1, 2, 3, 4],
  ["reduce", (total, item) => `${total}${item}`],
  ["reduceRight", (total, item, index) => `${total}${item}${index}`, undefined],
  ["reverse"],
  ["shift"],
  ["slice", 1, -1],
  ["splice", 1],
  ["splice", 1, 1, "x", "y"],
  ["toReversed"],
  ["toSpliced", -2, 1, "x", "y"],
  ["unshift", "x", "y"],
  ["with", 1, "x"],
];
function tryAll() {
  for (const [name, ...values] of calls) {
    for (const make of receivers) {
      const receiver = make();
      try {
        console.log(name, Array.prototype[name].apply(receiver, values), receiver);
      } catch (error) {
        console.log(name, error.name, receiver);
      }
    }
  }
}
tryAll();

const cyclic = [1];
cyclic.push(cyclic, [cyclic, 2]);
console.log(String(cyclic));

// A queue, long enough for its items to leave the young generation.
const queue = Array.from({ length: 30000 }, (_, index) => ({ index }));
let total = 0;
for (let turn = 0; queue.length > 0; turn++) {
  const { index } = queue.shift();
  total += index;
  if (turn % 3 === 0 && turn < 60000) queue.push({ index: turn });
}
console.log(total);

// Holes read through to a prototype that has gained an item.
Array.prototype[7] = "inherited";
tryAll();
