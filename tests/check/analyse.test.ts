import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { judgedProgram } from "../suites/owners/suite.ts";
import { check } from "../support/check.ts";
import { ROOT } from "../support/quern.ts";

const summary = (findings) => findings.map(({ location, rule }) => `${location.line} ${rule}`);
const checkText = (text) =>
  check({ inputs: ["a.c"], files: { "a.c": `#include <stdlib.h>\n${text}` } });

describe.each(["faults", "owners"])("in %s", (name) => {
  const folder = join(import.meta.dirname, name);
  const cases = readdirSync(folder).flatMap((file) => [
    [file, "bundled"],
    [file, undefined],
  ]);
  test.each(cases)("%s has the findings that its comments name (libc %s)", (file, libc) => {
    const lines = readFileSync(join(folder, file), "utf8").split("\n");
    const expected = lines.flatMap((line, index) => {
      const rule = /\/\/ ([a-z-]+)$/.exec(line)?.[1];
      return rule === undefined ? [] : [`${index + 1} ${rule}`];
    });
    expect(summary(check({ inputs: [join(folder, file)], libc }))).toEqual(expected);
  });
});

test("the annotated example is accepted", () => {
  expect(check({ inputs: [join(ROOT, "examples/owners.c")] })).toEqual([]);
});

test("the generator's programs are neither all accepted nor all refused", () => {
  expect(new Set(judgedProgram(1, 20).verdicts).size).toBe(2);
});

test("a fault is followed from one file into another, and its path is shown", () => {
  const files = {
    "a.c": "void drop(int *);\nint f(int *p, int x) {\nif (x)\ndrop(p);\nreturn *p; }",
    "b.c": "#include <stdlib.h>\nvoid drop(int *p) { free(p); }",
  };
  const [{ rule, path }, ...others] = check({ inputs: ["a.c", "b.c"], files });
  expect([rule, others]).toEqual(["use-after-free", []]);
  expect(
    path.map(({ location, message }) => `${location.file}:${location.line} ${message}`),
  ).toEqual([
    "a.c:3 assuming that 'x' is true",
    "a.c:4 'p' is freed by 'drop'",
    "b.c:2 'p' is freed here",
  ]);
  expect(check({ inputs: ["a.c"], files })).toEqual([]);
});

test("a leak is found past thousands of branches, each of which doubles the paths", () => {
  const branches = Array.from({ length: 3000 }, (_, index) => `if (a[${index}]) n += ${index};`);
  const text = `int f(int *a) { int n = 0; char *p = malloc(1); ${branches.join(" ")}\nreturn n; }`;
  expect(summary(checkText(text))).toEqual(["3 leak"]);
});

test("a long chain of calls needs no deep stack", () => {
  const links = Array.from(
    { length: 5000 },
    (_, index) => `void f${index + 1}(void *p) { f${index}(p); }`,
  );
  const text = `void f0(void *p) { free(p); } ${links.join(" ")}\nvoid g(void *p) { f5000(p); free(p); }`;
  expect(summary(checkText(text))).toEqual(["3 double-free"]);
});
