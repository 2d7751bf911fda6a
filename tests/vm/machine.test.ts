import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readContainer } from "../../src/bytecode/container.ts";
import { readModules } from "../../src/bytecode/program.ts";
import { linkImage } from "../../src/vm/image.ts";
import { Machine } from "../../src/vm/machine.ts";
import { buildBytecode, platform, runHere, TIERS } from "../support/vm.ts";

const FEATURES = readFileSync(join(import.meta.dirname, "programs/features.c"), "utf8");
const tiers = Object.entries(TIERS);

describe.each([0, 2])("at -O%d", (optimize) => {
  const program = buildBytecode(FEATURES, { optimize });
  const compiled = runHere(buildBytecode(FEATURES, { optimize, target: "wasm32-wasi" }));

  test.each(tiers)("%s code does all that compiled C does", (_, settings) => {
    expect(compiled).toMatchObject({ status: 3, output: expect.stringMatching(/^(.+\n){7}$/) });
    expect(runHere(program, settings)).toEqual(compiled);
  });
});

test("files are linked as for a compiled program", () => {
  const program = buildBytecode({
    "main.c": `#include <stdio.h>
      #include <string.h>
      int shared; __attribute__((weak)) int pick(void) { return 1; }
      int first(void) __attribute__((alias("pick")));
      static int own(void) { return 10; }
      int other(void), fork(void);
      int unreached(void) { return fork(); }
      int main(void) { printf("%d %d %d %s", pick(), first(), own() + other(), strdup("x")); }`,
    "other.c": `static int own(void) { return 20; } extern int shared;
      int pick(void) { return 2; } int other(void) { return own() + shared; }
      static char pool[64] = "?"; void *malloc(unsigned long size) { return pool; }`,
  });
  expect(runHere(program)).toMatchObject({ status: 0, output: "2 1 30 x" });
  expect(() => buildBytecode("int fork(void); int main(void) { return fork(); }")).toThrow(
    /undefined reference to 'fork' from main.c \(in 'main'\); wasm32-wasi has no processes/,
  );
});

describe.each(tiers)("in %s code", (_, settings) => {
  const placesOf = (source) => {
    const { cause, calls } = runHere(buildBytecode(source), settings);
    return [
      cause,
      ...calls.map(({ name, place }) => `${name} ${place.replace(/:\d+$/, "")}`.trim()),
    ];
  };

  test("a trap names each call and its line, inlined or not", () => {
    const places = placesOf(`#include <stdlib.h>
      static int divide(int a, int b) { return a / b; }
      static volatile int left = 9;
      static int compare(const void *a, const void *b) {
        return divide(1, left--);
      }
      __attribute__((noinline)) void sort(int *pair) { qsort(pair, 2, 4, compare); }
      int main(void) {
        for (int pair[2] = {1, 2};;) sort(pair);
      }`);
    expect(places.slice(0, 3)).toEqual(["divide by zero", "divide main.c:2", "compare main.c:5"]);
    expect(places.filter((place) => /^(sort|main) /.test(place))).toEqual([
      "sort main.c:7",
      "main main.c:9",
    ]);
  });

  test("a wild store, a null call and endless recursion are traps", () => {
    const main = (statement) => `int *volatile wild = (int *)-8; void (*volatile none)(void);
      int deep(int n) { return n < 0 ? 0 : deep(n + 1) * 3 + deep(n + 2); }
      int main(void) { ${statement}; return 0; }`;
    expect(placesOf(main("*wild = 1")).slice(0, 2)).toEqual([
      "memory access out of bounds",
      "main main.c:3",
    ]);
    expect(placesOf(main("none()")).slice(0, 2)).toEqual([
      expect.stringMatching(/null function/),
      "main main.c:3",
    ]);
    expect(placesOf(main("return deep(0)")).slice(0, 3)).toEqual([
      "stack overflow",
      expect.any(String),
      "deep main.c:2",
    ]);
  });
});

test("a running machine takes more modules, which may replace functions and use any of libc", () => {
  const unitOf = (source) =>
    readModules(readContainer(buildBytecode(source, { emit: "object", optimize: 0 })))[0];
  const image = linkImage({ units: [], keepsAll: true, startFile: null }, platform);
  const machine = new Machine(image, platform);
  const call = (name) => machine.call(machine.symbol(name));
  machine.add(
    unitOf(
      "int count, *where = &count; int step(void) { return 1; } int go(void) { return *where += step(); }",
    ),
  );
  expect([call("go"), call("go")]).toEqual([1, 2]);
  machine.add(
    unitOf(
      'int atoi(const char *); extern int count; int step(void) { return atoi("40") / (count - 42); }',
    ),
  );
  expect(call("go")).toBe(1);
  machine.add(
    unitOf(
      "int fail(void) { __builtin_trap(); } int none(void); int lost(void) { return none(); }",
    ),
  );
  expect(() => call("fail")).toThrow("unreachable");
  machine.unwind();
  expect(() => call("lost")).toThrow("undefined reference to 'none'");
  machine.unwind();
  expect(call("go")).toBe(1);
});
