import { outcome, pick, show, textOf } from "./support/cases.js";
import { disjunction } from "./support/patterns.js";

for (let round = 0; round < 3000; round++) {
  const source = disjunction(2);
  const flags = pick(["", "g", "y", "gd"]) + pick(["", "", "i", "m", "s", "u", "iu"]);
  if (outcome(() => new RegExp(source, flags), false) === "SyntaxError") continue;
  const pattern = new RegExp(source, flags);
  for (const letters of [
    "aaabbcA1 \né",
    ["a", "a", "b", "k", "S", "ſ", "ω", "\n", "😀", "\ud83d"],
  ]) {
    const text = textOf(letters, 12);
    // V8 also tries inside a surrogate pair, against the standard.
    if (flags.includes("u") && text.includes("😀") && /\\B|\(\?<?!/.test(source)) continue;
    pattern.lastIndex = 0;
    show(
      [source, flags, text],
      () => pattern.exec(text),
      () => pattern.lastIndex,
      () => text.replace(pattern, "<$1|$&>"),
      () => text.split(pattern),
    );
  }
}

const pieces = [
  ..."ab1()[]{}|^$*+?.,-\\\\&<>=!:kcpqux0",
  "(?<n>",
  "\\k<n>",
  "{1,2}",
  "\\u{41}",
  "\\p{Lu}",
  "\\q{ab|c}",
  "--",
  "&&",
  "[^",
  "\\d",
  "\\18",
];
for (let round = 0; round < 6000; round++) {
  const [source, flags] = [textOf(pieces, 6), pick(["", "u", "v"])];
  console.log(
    source,
    flags,
    outcome(() => "ab1-A\\c{,}k<n>\x01u&".match(new RegExp(source, `${flags}g`)), false),
  );
}

const prose = "Größe: 12 Äpfel, ΑΒΓ αβγ; 日本語 👩‍🚀 🇫🇷 2024-05-17 x";
const literals = [
  /\p{L}+/gu,
  /\P{Script=Latin}+/gu,
  /\p{scx=Hira}|\p{sc=Han}/gu,
  /\p{RGI_Emoji}/gv,
  /[\p{L}--[a-z]]+/gv,
  /[\p{Lu}&&\p{ASCII}]/gv,
  /äPFEL|αΒγ/gi,
  /(?<=\d+-)\d+/g,
];
for (const literal of literals) show(`${literal}`, () => prose.match(literal));
console.log(
  /(?<year>\d{4})-(?<month>\d\d)/d.exec(prose),
  RegExp.$2,
  RegExp.leftContext,
  [...prose.matchAll(/(\d)(\d)?/g)].join(),
);
console.log(
  prose.replace(/(?<y>\d{4})-(\d\d)/, (...parts) => JSON.stringify(parts.slice(0, 4))),
  prose.replace(/(?<y>\d{4})/, "$<y>$<z>$`$$"),
);
show(
  "long",
  () => /^(?:a|bc)*$/.test("abc".repeat(300000)),
  () => "x".repeat(5000).search(/\w+@/),
  () => /\n\/[/]/.source,
);
