// Where the callback is known, the compiler writes the method's loop at the call.
class Derived extends Array {}
function holey() {
  const array = [1, 2.5, 3];
  array[5] = 4;
  return array;
}

function exercise(array) {
  const seen = [];
  array.forEach(
    function (item, index, all) {
      seen.push(this.mark, item, index, all === array);
    },
    { mark: "m" },
  );
  console.log(
    seen,
    array.map((item, index) => item * index),
    array.filter((item) => item > 1),
  );
  console.log(array.reduce((total, item, index) => total + item * index, 0));
  console.log(array.reduceRight((total, ...rest) => total + rest.length + rest[0], ""));
  console.log(
    array.some((item) => item === undefined),
    array.every((item) => item),
  );
  console.log(
    array.find((item) => item > 2),
    array.findIndex((item) => !item),
  );
  console.log(
    array.findLast((item) => item < 3),
    array.findLastIndex((item) => item > 9),
  );
}
for (const array of [[], [3, 1, 2], holey(), Derived.of(1, 2), Object.freeze([4, 5])])
  exercise(array);

const shrinking = [1, 2, 3, 4];
console.log(shrinking.map((item) => shrinking.pop() + item));
const growing = [1, 2];
console.log(
  growing.filter((item) => growing.push(item) > 3),
  growing,
);
console.log([1, 2, 3].reduce((total, item) => total * 2 ** 26 + item, 1));
try {
  [1, 2].forEach((item) => {
    throw item;
  });
} catch (error) {
  console.log("threw", error);
}
const arrayLike = { 0: "a", 2: "c", length: 3, map: Array.prototype.map };
console.log(arrayLike.map((item) => item + item));

const depth = (tree) => 1 + tree.reduce((deepest, child) => Math.max(deepest, depth(child)), 0);
const endless = [];
endless.push(endless);
console.log(depth([[], [[]]]));
try {
  depth(endless);
} catch (error) {
  console.log(error.name);
}

const buffer = new ArrayBuffer(16, { maxByteLength: 32 });
for (const item of new Float64Array([1.5, -0])) console.log(item);
try {
  for (const item of new Int32Array(buffer, 0, 4)) {
    console.log(item);
    buffer.resize(4);
  }
} catch (error) {
  console.log(error.name);
}
const [first, , third = "none"] = new Uint8Array([7, 8]);
console.log(first, third);
