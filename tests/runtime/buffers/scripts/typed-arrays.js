// Conversions between element types, sorting, searching and views.
const types = [
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
];
const numbers = [0, -0, 1.5, 2.5, -1, 255.5, -129, 65537, 2 ** 31, -(2 ** 53), 1e40, Number.NaN];
let state = 1;
function random() {
  state = (Math.imul(state, 1103515245) + 12345) | 0;
  return state;
}

for (const Type of types) {
  const array = new Type(numbers);
  console.log(
    array,
    array.toSorted(),
    array.toSorted((left, right) => (right | 0) - (left | 0)),
  );
  console.log(types.map((Other) => new Other(array).join()).join("\n"));
  console.log(
    numbers
      .map((number) => [array.indexOf(number), array.lastIndexOf(number), array.includes(number)])
      .join(" "),
  );
  console.log(
    array
      .map((item) => item * 2)
      .filter((item) => item > 0)
      .reverse()
      .with(0, 7),
  );

  const long = Type.from({ length: 3000 }, (_, index) =>
    index % 50 === 0 ? numbers[(index / 50) % 12] : random() / 7,
  );
  const expected = [...long].sort(
    (left, right) =>
      Number.isNaN(left) - Number.isNaN(right) || left - right || 1 / left - 1 / right || 0,
  );
  console.log(long.sort().every((item, index) => Object.is(item, expected[index])));
  console.log(long.fill(3, 5, -5).subarray(2990), long.copyWithin(1, 0, 3).slice(0, 8));

  const overlapping = new Type(4);
  const bytes = new Uint8Array(overlapping.buffer, 0, 3).fill(9);
  overlapping.set(bytes, 1);
  console.log(overlapping);
}

const big = new BigInt64Array([5n, -(2n ** 63n), 2n ** 63n - 1n, -1n, 2n ** 64n]);
console.log(big.toSorted(), new BigUint64Array(big).sort(), big.indexOf(-1n));

const view = new DataView(new ArrayBuffer(24), 3);
for (const name of ["Int8", "Uint16", "Int16", "Int32", "Uint32", "Float32", "Float64"]) {
  view[`set${name}`](1, -1234.5);
  console.log(view[`get${name}`](1), view[`get${name}`](1, true), view.buffer);
}
view.setBigInt64(2, -2n, true);
console.log(view.getBigUint64(2), view.getBigInt64(2, true));

const resizable = new ArrayBuffer(8, { maxByteLength: 16 });
const fixed = new Uint16Array(resizable, 2, 2).fill(7);
const following = Array.from({ length: 20 }, () => new Uint16Array(resizable, 2));
for (const length of [16, 5, 1, 8]) {
  resizable.resize(length);
  console.log(fixed.length, fixed[1], fixed.byteOffset, following[19].length, following[0][1]);
}

const shared = new Int32Array(new SharedArrayBuffer(8));
console.log(Atomics.add(shared, 0, 5), Atomics.compareExchange(shared, 0, 5, 9), shared);
console.log(Atomics.wait(shared, 0, 0), Atomics.wait(shared, 1, 0, 1), Atomics.notify(shared, 0));

for (const fault of [
  () => new Int32Array(-1),
  () => new Int32Array(resizable, 1),
  () => new Int32Array(new ArrayBuffer(3)),
  () => new Int32Array(new ArrayBuffer(4), 8),
  () => new Int32Array(big),
  () => new ArrayBuffer(2 ** 50),
  () => fixed.set([1, 2, 3]),
  () => view.getInt32(20),
  () => Object.freeze(shared),
]) {
  try {
    fault();
  } catch (error) {
    console.log(String(error));
  }
}
