import { anyDouble, below, fraction, pick, show } from "./support/cases.js";

const unary =
  "abs acos acosh asin asinh atan atanh cbrt ceil clz32 cos cosh exp expm1 floor fround log log1p log2 log10 round sign sin sinh sqrt tan tanh trunc";
const edges = [
  0,
  -0,
  1,
  -1,
  0.5,
  -0.5,
  2,
  3,
  -3,
  10,
  1e9,
  NaN,
  Infinity,
  -Infinity,
  5e-324,
  0.49999999999999994,
  709.9,
  -745,
  Math.PI,
  Math.PI / 2,
];
const argument = () =>
  pick([
    anyDouble(),
    fraction() * 2 - 1,
    (fraction() - 0.5) * 2 ** below(12),
    fraction() * 2 ** (below(70) - 35),
    (below(400) * Math.PI) / 4,
    below(100),
  ]);

for (const name of unary.split(" ")) {
  for (let round = 0; round < 1500; round++) {
    const x = edges[round] ?? argument();
    show([name, x], () => Math[name](x));
  }
}
const binary = (x, y) =>
  show(
    [x, y],
    ...[Math.pow, Math.atan2, Math.hypot, Math.max, Math.min, Math.imul].map(
      (run) => () => run(x, y),
    ),
  );
for (const x of edges) for (const y of edges) binary(x, y);
for (let round = 0; round < 5000; round++) binary(argument(), argument());
for (let round = 0; round < 200; round++) binary(1 + (fraction() - 0.5) * 1e-9, fraction() * 1e11);
for (let exponent = -325; exponent < 310; exponent++)
  show(
    exponent,
    () => 10 ** exponent,
    () => Math.log10(10 ** exponent),
  );
