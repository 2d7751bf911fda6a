import { expect, test } from "vitest";
import { project } from "../../../support/quern.ts";
import { diagnosticsOf } from "../checked.ts";

const LONG = 20_000;
const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("");
const inFunction = (text) => `int f(int x) { ${text} return x; }`;

test.each([
  ["else if", inFunction(`${repeat(LONG, (n) => `if (x == ${n}) x++; else `)};`)],
  ["sum", inFunction(`x = x${" + x".repeat(LONG)};`)],
  ["conditional", inFunction(`x = ${repeat(LONG, (n) => `x == ${n} ? 1 : `)}0;`)],
  ["comma", inFunction(`x++${", x++".repeat(LONG)};`)],
  ["case", inFunction(`switch (x) { ${repeat(LONG, (n) => `case ${n}: `)} x++; }`)],
  ["label", inFunction(repeat(LONG, (n) => `l${n}: __attribute__((unused)) `))],
  ["string", `char s[] = ${'"ab" '.repeat(LONG)};`],
  ["backward designator", `int a, *p[] = { ${repeat(LONG, (n) => `[${LONG - n}] = &a, `)} };`],
])("a long %s chain needs no deep recursion", (_, source) => {
  expect(diagnosticsOf(source, ["-Wall", "-Wextra"])).toEqual([]);
});

test("a table of a million elements is checked in a small heap", () => {
  const source = `int a[] = { ${"1, 22, 333, -4, ".repeat(250_000)} }; _Static_assert(sizeof a == 4000000, "");`;
  const env = { ...process.env, NODE_OPTIONS: "--max-old-space-size=48" };
  const { stderr, status } = project({ "a.c": source }).quern("cc -fsyntax-only a.c", { env });
  expect({ stderr, status }).toEqual({ stderr: "", status: 0 });
});

test.each([
  ["parentheses", (depth) => `int x = ${"(".repeat(depth)}1${")".repeat(depth)};`],
  ["blocks", (depth) => `void f(void) ${"{".repeat(depth)}${"}".repeat(depth)}`],
  ["declarators", (depth) => `int ${"*".repeat(depth)}p;`],
])("%s nest up to the limit, and no further", (_, make) => {
  const { quern } = project({ "deep.c": make(9000), "deeper.c": make(11_000) });
  expect(quern("cc -fsyntax-only deep.c").stderr).toBe("");
  expect(quern("cc -fsyntax-only deeper.c").stderr).toContain("the limit is 10000 levels");
});
