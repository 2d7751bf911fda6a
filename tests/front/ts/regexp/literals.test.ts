import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compileLiteral } from "../../../../src/front/ts/regexp/literal.ts";
import { pick } from "../../../runtime/js/text/support/cases.js";
import { disjunction } from "../../../runtime/js/text/support/patterns.js";
import { scratchFolder } from "../../../support/oracles.ts";
import { expectSameAsNode, runScript } from "../../../support/scripts.ts";

const { build } = createRequire(import.meta.url)("../../../../dist/quern.cjs");
const CASES = join(import.meta.dirname, "../../../runtime/js/text/support/cases.js");

test("literals with machine code of their own match as in Node", () => {
  const literals = Array.from({ length: 110 }, () => [
    disjunction(2) || "a",
    pick(["", "g", "i", "gm", "u"]),
  ])
    .filter(([source, flags]) => typeof compileLiteral(source, flags) !== "string")
    .map(([source, flags]) => `/${source}/${flags}`);
  const path = join(scratchFolder(), "literals.mjs");
  writeFileSync(
    path,
    `import { show, textOf } from ${JSON.stringify(CASES)};
    for (const pattern of [${literals.join(",\n")}]) {
      for (let round = 0; round < 50; round++) {
        const text = textOf("aaabbcA1 \\né", 10);
        show([pattern.source, text], () => pattern.exec(text), () => text.replace(pattern, "<$1$2>"));
      }
    }
    show("deep", () => /^(?:ab|a|b)*c/.test("ab".repeat(200000) + "c"));`,
  );
  expectSameAsNode(path, { levels: ["2"] });
});

test("patterns that a profile saw match as in Node, on input of either width", () => {
  const patterns = Array.from({ length: 90 }, (_, index) => [
    (disjunction(2) || "a").replace("b", index % 2 === 0 ? "b" : pick(["ő", "😀", "[^ő]"])),
    pick(["", "g", "i", "gm", "u", "u"]),
  ]).filter(([source, flags]) => typeof compileLiteral(source, flags) !== "string");
  const [path, profile] = ["seen.mjs", "p"].map((name) => join(scratchFolder(), name));
  writeFileSync(
    path,
    `import { show, textOf } from ${JSON.stringify(CASES)};
    ${patterns.map((parts) => `use(new RegExp(...${JSON.stringify(parts)}), (p, t) => p.exec(t));`).join("\n")}
    function use(pattern, exec) {
      for (let round = 0; round < 60; round++) {
        const text = textOf(round % 4 === 0 ? "aaabbcA1 \\né" : [..."aaabcA1 \\nőŐ😀😀"], 10);
        show([pattern.source, text], () => exec(pattern, text));
      }
    }`,
  );
  runScript(path, { flags: ["--write-profile", profile] });
  expect(readFileSync(profile, "utf8")).toContain("pattern wide");
  expectSameAsNode(path, { levels: ["2"], flags: ["--profile", profile] });
}, 120_000);

test.each([
  ["(", "", "Unterminated group"],
  ["a**", "", "Nothing to repeat"],
  ["\\k<b>(?<a>)", "", "Invalid named capture referenced"],
  ["\\p{Nope}", "u", "Invalid property name"],
  ["[^\\q{ab}]", "v", "Negated character class may contain strings"],
  ["a", "uv", "Invalid regular expression flags"],
  [`${"(?:".repeat(50000)}${")".repeat(50000)}`, "", "Regular expression too large"],
])("refuses bad literal %#", (source, flags, fault) => {
  expect(compileLiteral(source, flags)).toContain(fault);
});

test.each([
  ['/a/.constructor("\\\\p{Lu}", "u").test("É")'],
  ['/a/[["constr", "uctor"].join("")]("\\\\p{Lu}", "u").test("É")'],
  ['"aÉb".split(Object.assign(/\\p{Lu}/u, { note: 1 })).length'],
  ['"é".match("(?<é>.)").groups.é'],
])("the Unicode tables are there for %s", (expression) => {
  const path = join(scratchFolder(), "tables.mjs");
  writeFileSync(path, `console.log(${expression});`);
  expectSameAsNode(path, { levels: ["2"] });
});

test("a program that cannot ask for a Unicode property has no table of them", () => {
  const path = join(scratchFolder(), "plain.mjs");
  writeFileSync(path, 'console.log("a b".split(/ +/).length);');
  expect(Buffer.from(build({ inputs: [path] }).output).includes("Hex_Digit")).toBe(false);
});
