import { anyDouble, below, outcome, pick, show, textOf } from "./support/cases.js";

const anyText = () =>
  textOf(
    [
      "a",
      "key",
      "long enough text",
      '"',
      "\\",
      "\n",
      "\x01",
      "é",
      "Ω",
      "😀",
      "\ud83d",
      "1",
      "__proto__",
    ],
    3,
  );

function anyValue(depth) {
  const kind = below(depth > 0 ? 9 : 5);
  if (kind < 2)
    return pick([
      null,
      true,
      false,
      undefined,
      -0,
      below(1000) - 500,
      below(1e6) / 100,
      anyDouble(),
    ]);
  if (kind < 4) return anyText();
  if (kind === 4)
    return pick([
      new Date(below(2 ** 32) * 1000),
      Object(1),
      Object("s"),
      Symbol.iterator,
      anyText,
      { toJSON: (key) => key },
    ]);
  const items = Array.from({ length: below(5) }, () => anyValue(depth - 1));
  return kind < 7 ? items : Object.fromEntries(items.map((item) => [anyText(), item]));
}

for (let round = 0; round < 1500; round++) {
  const value = anyValue(3);
  const replacer = pick([
    undefined,
    undefined,
    ["a", 1, "a"],
    (key, item) => (key === "a" ? [key] : item),
  ]);
  const text = JSON.stringify(value, replacer, pick([undefined, 2, "\t"])) ?? "0";
  const place = below(text.length);
  const broken =
    text.slice(0, place) +
    pick(["", ...'",:{}[]\\0-.eux\n']) +
    text.slice(below(8) === 0 ? text.length : place + 1);
  show(
    text,
    () => JSON.parse(text),
    () => JSON.parse(text, (key, item) => (key === "key" ? undefined : item)),
  );
  // Later versions of Node add the line and column.
  console.log(
    outcome(() => JSON.parse(broken))
      .replace(/ \(line \d+ column \d+\)/, "")
      .toWellFormed(),
  );
}

const ring = { a: [{ b: { c: {} } }] };
ring.a[0].b.c.back = ring;
show(
  "faults",
  () => JSON.stringify(ring),
  () => JSON.stringify(1n),
  () => JSON.parse(undefined),
  () => JSON.parse('{"a":1,"b":2,"a":3}'),
);
show("deep", () => JSON.parse(`${"[".repeat(300000)}${"]".repeat(300000)}`).length);
