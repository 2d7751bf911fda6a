import { below, checksum, pick, show, textOf } from "./support/cases.js";

const position = () => pick([undefined, NaN, Infinity, -Infinity, below(12) - 4, below(40)]);
for (let round = 0; round < 1500; round++) {
  const letters = pick(["aab $", ["a", "b", "é", "Ω", "😀", "\ud83d", "\u2003"]]);
  const text = (textOf(letters, 30) + textOf(letters, 30)).slice(below(4));
  const [part, from, to] = [textOf(letters, 3), position(), position()];
  const searches = ["indexOf", "lastIndexOf", "includes", "startsWith", "endsWith", "split"];
  const cuts = [
    "slice",
    "substring",
    "substr",
    "at",
    "charAt",
    "codePointAt",
    "trim",
    "toWellFormed",
  ];
  show(
    [text, part, from, to],
    ...searches.map((name) => () => text[name](part, from)),
    ...cuts.map((name) => () => text[name](from, to)),
    () => text.replaceAll(part, "[$&$'$1]"),
    () => text.replace(part, (_, index) => index),
    () => part.padStart(from, text),
    () => part.repeat(to),
    () => [...text].length,
  );
}
show("periodic", () => `${"a".repeat(1e5)}b`.indexOf(`${"a".repeat(300)}b`));

// Characters that Unicode 13 had, so that any Node agrees with the runtime's tables.
for (const [first, end] of [
  [0, 0x180],
  [0x1c4, 0x250],
  [0x300, 0x590],
  [0x900, 0xc00],
  [0x1e00, 0x2400],
  [0x3000, 0x3400],
  [0xac00, 0xad00],
  [0xf900, 0x10000],
  [0x10400, 0x10500],
  [0x1d400, 0x1d800],
]) {
  const text = String.fromCodePoint(
    ...Array.from({ length: end - first }, (_, index) => first + index),
  );
  const forms = ["NFC", "NFD", "NFKC", "NFKD"].map((form) => text.normalize(form));
  console.log(
    first,
    [text.toUpperCase(), text.toLowerCase(), ...forms, forms[1].normalize()].map(checksum),
  );
}
for (let round = 0; round < 1500; round++) {
  const text = textOf("aeoΣΣA .'İßǆﬁ\u0301\u0323\u0302\u0345\u031b\u1100\u1161\u11a8ậ", 6);
  show(
    text,
    () => text.toLowerCase(),
    () => text.toUpperCase(),
    () => text.normalize(),
    () => text.normalize("NFKD"),
  );
}

const collations = [
  undefined,
  undefined,
  { numeric: true },
  { sensitivity: "base" },
  { sensitivity: "accent" },
  { sensitivity: "case" },
  { caseFirst: "upper" },
  { ignorePunctuation: true },
];
for (let round = 0; round < 6000; round++) {
  const letters = pick([
    "aAbB_- .019$",
    "aAáÁàâäåeEéè",
    "oOøØöœesSßšaæÆ",
    "cçčdđðlłnñ'’",
    "zþ~€«…²ﬁfi2µяЖαΩ",
  ]);
  const [left, right, options] = [textOf(letters, 4), textOf(letters, 4), pick(collations)];
  show([left, right, options], () => left.localeCompare(right, "en", options));
}

for (let round = 0; round < 1000; round++) {
  const text = textOf(
    [
      "a",
      "/",
      "+",
      " ",
      "é",
      "€",
      "😀",
      "\ud83d",
      "%",
      "%2f",
      "%41",
      "%C3%A9",
      "%e2%82",
      "%ac",
      "%C0%80",
      "%u20ac",
    ],
    4,
  );
  show(
    text,
    ...[encodeURI, encodeURIComponent, decodeURI, decodeURIComponent, escape, unescape].map(
      (run) => () => run(text),
    ),
  );
}
