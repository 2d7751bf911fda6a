import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, ROOT } from "../../support/quern.ts";

const read = (name) => readFileSync(join(import.meta.dirname, "foreign", name), "utf8");
const PROGRAM = { "main.ts": read("program.ts"), "library.c": read("library.c") };
const EXPECTED = read("program.out");

function build(files, flags = "") {
  const folder = project(files);
  const { status, stderr } = folder.quern(`build main.ts --verify -o main ${flags}`.trim());
  expect([stderr, status]).toEqual(["", 0]);
  return folder;
}

function errorsOf(files, flags = "") {
  const { quern, path } = project(files);
  const { status, stderr } = quern(`build main.ts -o main ${flags}`.trim());
  expect([status, existsSync(path("main"))]).toEqual([1, false]);
  return stderr;
}

test.each(["-O2", "-O0 --memory rc"])("values and callbacks cross with %s", (flags) => {
  const { run, path } = build(PROGRAM, flags);
  const env = { QUERN_GC: flags.includes("rc") ? "verify" : "stress" };
  expect(run(path("main"), [], { env })).toEqual({ status: 0, stdout: EXPECTED, stderr: "" });
});

test("values and callbacks cross on WebAssembly", () => {
  expect(
    build(PROGRAM, "-O1 --target wasm32-wasi -o main.wasm").quern("run main.wasm").stdout,
  ).toBe(EXPECTED);
});

test("a small function is inlined", () => {
  const { quern } = project({
    "small.h": "static inline int scramble(int x) { return x ^ 123456; }",
    "main.ts": `import { scramble } from "./small.h"; console.log(scramble(Date.now() & 255));`,
  });
  const { stdout } = quern("build main.ts --emit ir");
  expect(stdout).toMatch(/xor .*123456/);
  expect(stdout).not.toMatch(/call @__quern_thunk/);
});

test("a header's functions come from the command line, and tsc understands them", () => {
  const { run, path, quern } = build(
    {
      "my shapes/area.h": `\ufefftypedef struct { int wide, high; } box;\r\nlong area(const box *);\r\nvoid absent(void);`,
      "area.c": `#include "my shapes/area.h"\nlong area(const box *b) { return b->wide * b->high; }`,
      "main.ts": `import { area, box } from "./my shapes/area.h";
        console.log(area(new box({ wide: 3, high: 4 })));`,
      "wrong.ts": `import { area } from "./my shapes/area.h";\narea("box");`,
    },
    "area.c",
  );
  expect(run(path("main")).stdout).toBe("12\n");
  symlinkSync(join(ROOT, "node_modules"), path("node_modules"));
  const errors = quern("build main.ts wrong.ts --typecheck").stderr.match(/^.*error.*$/gm);
  expect(errors).toEqual([expect.stringMatching(/^wrong.ts:2:6: error: TS2345/)]);
});

test.each([
  ["int f(const char *, ...);", "it takes variable arguments"],
  ["long double f(void);", "a script has no value for 'long double'"],
  ["#define f(x) x", "it is a macro, and no constant"],
  ["int f;", "it is a variable"],
  ["static int f(void) { return 1; }", "it is static"],
])("%s is refused with its place", (declaration, reason) => {
  const errors = errorsOf({
    "a.c": `\n${declaration}\n`,
    "main.ts": `import { f } from "./a.c"; f();`,
  });
  expect(errors).toMatch(/main.ts:1:10: error: 'f' \(.*a.c:2\) cannot be imported: /);
  expect(errors).toContain(reason);
});

test("an error in the C is shown", () => {
  const errors = errorsOf({ "a.h": "int f(void) }", "main.ts": `import { f } from "./a.h"; f();` });
  expect(errors).toMatch(/a.h:1:\d+: error/);
});

test("bytecode refuses imported C", () => {
  const files = {
    "a.c": "int f(void) { return 1; }",
    "main.ts": `import { f } from "./a.c"; f();`,
  };
  expect(errorsOf(files, "--target bytecode")).toMatch(/main.ts:1:19: error: '.\/a.c' is C/);
});
