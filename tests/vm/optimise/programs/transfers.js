// Each function is optimised on what it sees at first, and then meets something else while objects
// that were never allocated, or the frames of inlined calls, are in use.
const TRIPS = 400;
const RARE = 377;

function removedAllocations(values) {
  let total = 0;
  for (let index = 0; index < values.length; index++) {
    const inner = { value: index * 0.5, index };
    const outer = { inner, twin: inner, name: "outer" };
    total += values[index] * outer.inner.value;
    if (index === RARE) console.log(outer, outer.inner === outer.twin, total);
  }
  return total;
}

const scale = (value, factor) => value * factor;
const shift = (value, amount) => scale(value, 2) + amount;

function inlinedFrames(values, change) {
  const results = [];
  for (const value of values) results.push([value, change(value, 1)].join());
  return results.slice(RARE - 1, RARE + 2);
}

class Square {
  side = 2;
  area() {
    return this.side ** 2;
  }
}

class Circle {
  radius = 1.5;
  area() {
    if (this.radius < 0) throw new RangeError("no such circle");
    return 3 * this.radius ** 2;
  }
}

function newShapes(shapes) {
  let total = 0;
  for (const shape of shapes) {
    try {
      total += shape.area();
    } catch (error) {
      console.log(error.message, total);
    }
  }
  return total;
}

function overflow() {
  let product = 1;
  for (let index = 1; index < TRIPS; index++)
    product = index < RARE ? product + index : product * 9;
  return product;
}

function buffers() {
  let sum = 0;
  for (let index = 0; index < TRIPS; index++) {
    const words = new Int32Array(64).fill(index);
    sum +=
      words[1] + (index === RARE ? Array.from({ length: 50_000 }, String).length : 0) + words[2];
  }
  return sum;
}

function* counting(values) {
  let sum = 0;
  for (const value of values) {
    sum += value;
    yield sum;
  }
}

const values = Array.from({ length: TRIPS }, (_, index) => (index === RARE ? "7" : index));
const shapes = values.map((_, index) => (index < 300 ? new Square() : new Circle()));
shapes[RARE].radius = -1;
shapes[RARE + 5] = { area: () => 0.25 };

console.log(removedAllocations(values));
console.log(inlinedFrames(values, shift));
console.log(newShapes(shapes));
console.log(overflow());
console.log(buffers());
console.log([...counting(values)].at(-1));
