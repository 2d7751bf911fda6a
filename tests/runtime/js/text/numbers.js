import { anyDouble, below, fraction, pick, show, textOf } from "./support/cases.js";

const edges = [
  0,
  -0,
  NaN,
  Infinity,
  5e-324,
  2.2250738585072014e-308,
  Number.MAX_VALUE,
  1e21,
  1e-7,
  1e23,
  0.5,
  1.5,
  2.5,
  1.005,
  9.995,
  999.9995,
  2 ** 53,
  -1e-6,
];
for (let exponent = -1074; exponent < 1024; exponent++) show(exponent, () => 2 ** exponent);
for (let round = 0; round < 4000; round++) {
  const x =
    edges[round] ??
    pick([anyDouble(), fraction(), below(1e6) / 1000, (fraction() - 0.5) * 10 ** below(23)]);
  const digits = below(8) === 0 ? below(103) : below(20);
  show(
    x,
    () => Number(String(x)),
    () => x.toFixed(digits),
    () => x.toPrecision(digits),
    () => x.toExponential(digits),
    () => x.toExponential(),
    () => x.toString(2 + below(35)),
    () => Number(x.toPrecision(15 + below(30))),
    () => x.toLocaleString(),
  );
}
for (let round = 0; round < 4000; round++) {
  const text = textOf(
    [
      ..."00123456789999..eE-+ xXbo_f",
      "Infinity",
      "e-32",
      "e30",
      "\u00a0",
      "4503599627370497",
      "00000000000000000",
    ],
    7,
  );
  show(
    text,
    () => Number(text),
    () => Number.parseFloat(text),
    () => Number.parseInt(text, pick([0, 10, 16])),
    () => Number.parseInt(text, below(38)),
  );
}
for (const tie of ["9007199254740993", "2.4703282292062327208e-324", "1.7976931348623158079e308"]) {
  show(
    tie,
    () => Number(tie),
    () => Number(tie.replace(/(e|$)/, `${tie.includes(".") ? "" : "."}${"0".repeat(900)}1$1`)),
  );
}
const formats = [
  { minimumFractionDigits: 2 },
  { maximumFractionDigits: 0 },
  { style: "percent" },
  { style: "currency", currency: "USD" },
  { style: "currency", currency: "JPY" },
  { useGrouping: false, minimumIntegerDigits: 3 },
  { maximumSignificantDigits: 3 },
];
for (const x of [...edges, -1234567.891, 0.00049, 99.5])
  show(x, ...formats.map((format) => () => x.toLocaleString("en-US", format)));
