// Is recorded with no argument. With one, its hot arithmetic meets the limits of each representation.
const extremes = [0, -1, 2 ** 31 - 1, -(2 ** 31), 2 ** 32, 2 ** 53 - 1, 1 - 2 ** 53, 0.5, -0];
const values = process.argv.length > 2 ? extremes : [1, 2, 3];
// A write under a computed key of an unknown object, so that inference proves next to nothing.
JSON.parse("{}")[process.argv[0]] = Object.getPrototypeOf([]);

const words = new Int32Array(2);
const wide = (a, b) => [a + b, a - b, a * b, a * 8 + 1, a < b, Math.clz32(a)];
const narrow = (a, b) => {
  words[0] = a;
  words[1] = b;
  return [words[0] + words[1], words[0] * words[1], (words[0] & 0xff) * 4 + (words[1] >> 8)];
};

const lines = new Set();
for (let round = 0; round < 200; round++)
  for (const a of values)
    for (const b of values)
      lines.add([...wide(a, b), ...narrow(a, b)].map((x) => (Object.is(x, -0) ? "-0" : x)).join());
console.log([...lines].join("\n"));
