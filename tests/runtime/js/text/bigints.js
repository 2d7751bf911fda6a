import { anyDouble, below, checksum, pick, show, textOf } from "./support/cases.js";

/** Limbs of all ones and all zeros are where carries and quotient estimates go wrong. */
function anyBigInt(mostLimbs) {
  const limbs = ["ffffffffffffffff", "0000000000000000", "8000000000000000", "0000000000000001"];
  const noise = () =>
    below(2 ** 32)
      .toString(16)
      .padStart(8, "0");
  let digits = "0x0";
  for (let count = below(mostLimbs + 1); count > 0; count--)
    digits += below(2) ? pick(limbs) : noise() + noise();
  return (below(2) ? 1n : -1n) * (BigInt(digits) >> BigInt(below(64)));
}

for (let round = 0; round < 1000; round++) {
  const most = round % 25 === 0 ? pick([300, 2500]) : pick([1, 2, 4, 70]);
  const [a, b] = [anyBigInt(most), anyBigInt(most)];
  const bits = below(200);
  const radix = 2 + below(35);
  const runs = [
    () => a + b,
    () => a - b,
    () => a * b,
    () => a / b,
    () => a % b,
    () => (a * b + a) / b,
    () => a & b,
    () => a | b,
    () => a ^ b,
    () => ~a,
    () => -a,
    () => a << BigInt(bits - 50),
    () => a >> BigInt(bits),
    () => a ** BigInt(bits % 4),
    () => BigInt.asIntN(bits, a),
    () => BigInt.asUintN(bits, a),
    () => a.toString(radix),
    () => BigInt(`${a}`) === a,
    () => Number(a),
    () => [a < b, a < Number(a), a > Number(a)],
  ];
  show(round, ...runs.map((run) => () => checksum(`${run()}`)));
}
for (let round = 0; round < 300; round++) {
  const [x, text] = [anyDouble(), textOf([..."0019-+ xobf."], 5)];
  show(
    [x, text],
    () => BigInt(x),
    () => BigInt(text),
    () => 5n < text,
  );
}
show(
  "large",
  () => checksum(`${3n ** 300000n}`),
  () => checksum(`${7n ** 200000n / 5n ** 100000n}`),
  () => 1n << (1n << 40n),
  () => 1234567n.toLocaleString(),
);
