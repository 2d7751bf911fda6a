// Prints a digest of what an add-on gives for seeded inputs of every length and alignment.
const { createHash } = require("node:crypto");
const { resolve } = require("node:path");

const ROUNDS = 20_000;
const [name, path] = process.argv.slice(2);
const addon = require(resolve(path));

let seed = 1;
const below = (limit) => {
  seed = (seed * 48271) % 0x7fffffff;
  return seed % limit;
};
const randomBytes = (length) => Buffer.from(Array.from({ length }, () => below(256)));

const EXERCISES = {
  bufferutil() {
    const source = randomBytes(8 + below(100)).subarray(below(8));
    const mask = randomBytes(4);
    const offset = below(16);
    const target = Buffer.alloc(source.length + offset);
    addon.mask(source, mask, target, offset, source.length);
    addon.unmask(source, mask);
    return Buffer.concat([target, source]);
  },
  "utf-8-validate"() {
    const points = Array.from({ length: below(30) }, () =>
      below([0x80, 0x800, 0x110000][below(3)]),
    );
    const bytes = Buffer.from(String.fromCodePoint(...points));
    if (bytes.length > 0 && below(2) === 0) bytes[below(bytes.length)] = below(256);
    return String(addon(bytes.subarray(0, bytes.length - below(2))));
  },
};

const hash = createHash("sha256");
for (let round = 0; round < ROUNDS; round++) hash.update(EXERCISES[name]());
console.log(hash.digest("hex"));
