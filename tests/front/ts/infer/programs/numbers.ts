// Integers at the edges of their ranges, -0 and NaN, through each representation.
const EDGES = [
  0,
  1,
  -1,
  7,
  -7,
  2 ** 31 - 1,
  -(2 ** 31),
  2 ** 32,
  2 ** 53 - 1,
  -(2 ** 53),
  0.5,
  -0,
  1e300,
  1e-300,
  NaN,
];
const show = (value) => (Object.is(value, -0) ? "-0" : String(value));

function everyOperator(a, b) {
  return [
    a + b,
    a - b,
    a * b,
    a / b,
    a % b,
    a & b,
    a | b,
    a ^ b,
    a << b,
    a >> b,
    a >>> b,
    -a,
    ~a,
    a < b,
    a <= b,
    a === b,
  ];
}
for (const a of EDGES)
  console.log(EDGES.map((b) => everyOperator(a, b).map(show).join()).join(" "));

function integersOnly(a, b) {
  return [
    a + b,
    a - b,
    a * b,
    a % b,
    -a,
    Math.abs(a),
    Math.min(a, b),
    Math.max(a, b),
    Math.imul(a, b),
  ]
    .map(show)
    .join();
}
const INTEGERS = [0, 1, -1, 6, -6, 94906267, -94906267, 9007199254740991, -9007199254740991];
for (let a = 0; a < INTEGERS.length; a++)
  for (let b = 0; b < INTEGERS.length; b++) console.log(integersOnly(INTEGERS[a], INTEGERS[b]));

function smallRanges() {
  const found = [];
  for (let a = -2; a <= 2; a++)
    for (let b = -2; b <= 2; b++) found.push(show(a * b), show(a % b), show(-a), show(a ** b));
  return found.join();
}
console.log(smallRanges());

function rounding(value) {
  return [
    Math.floor(value),
    Math.ceil(value),
    Math.round(value),
    Math.trunc(value),
    Math.abs(value),
    Math.min(value, 0),
    Math.max(value, -0),
  ]
    .map(show)
    .join();
}
for (const value of [
  0.5,
  -0.5,
  2.5,
  -2.5,
  -0,
  0.49999999999999994,
  -1,
  4503599627370495.5,
  1e18,
  -1e300,
  NaN,
  Infinity,
])
  console.log(rounding(value));

function doubling() {
  let value = 1;
  let steps = 0;
  for (; value + 1 !== value; steps++) value += value;
  return [value, steps];
}
console.log(doubling());

function countPastSafe() {
  let value = 9007199254740989;
  for (let step = 0; step < 6; step++) value++;
  return value;
}
console.log(countPastSafe());

function congruential() {
  let seed = 42;
  for (let step = 0; step < 1000; step++) seed = (seed * 1103515245 + 12345) % 2147483648;
  return seed;
}
console.log(congruential());

function outsideTypedArrays() {
  const doubles = new Float64Array([1.5, 2.5]);
  const bytes = new Uint8ClampedArray(4);
  const found = [];
  for (let index = -1; index < 3; index += 0.5) {
    bytes[index] = index * 127.25;
    found.push(doubles[index], doubles[index] + 1, bytes[index]);
  }
  return found;
}
console.log(outsideTypedArrays());
