import { expect, test } from "vitest";
import { build } from "../../../src/index.ts";

const repeated = (count, make) =>
  Array.from({ length: count }, (_, index) => make(index)).join("\n");

/** The engine checks its limits as it compiles the module. */
function compile(body, optimize, prelude = "") {
  const source = `${prelude}\n__attribute__((export_name("run"))) int run(int x) { ${body} }`;
  const { output } = build({
    inputs: ["large.c"],
    files: { "large.c": source },
    target: "wasm32-wasi",
    optimize,
    flags: ["-nostartfiles", "-Wl,--no-entry"],
  });
  return {
    size: output.length,
    run: new WebAssembly.Instance(new WebAssembly.Module(output)).exports.run,
  };
}

test("more than 50,000 values are live at once", () => {
  const count = 51_000;
  const { run } = compile(
    `${repeated(count, (index) => `int v${index} = cell++;`)}
     if (x) cell = 0;
     ${repeated(count, (index) => `cell += v${index};`)}
     return cell;`,
    1,
    "volatile int cell;",
  );
  expect(run(1)).toBe((count * (count - 1)) / 2);
});

test("thousands of nested loops with entries of their own take little code", () => {
  const count = 2000;
  const { size, run } = compile(
    `switch (x) { ${repeated(count, (index) => `case ${index}: goto l${index};`)} }
     ${repeated(count, (index) => `l${index}: x++;`)}
     ${repeated(count, (index) => `if (cell == ${count - index}) { cell = 0; goto l${count - index - 1}; }`)}
     return x;`,
    2,
    "volatile int cell = 1001;",
  );
  expect(run(5)).toBe(count + 1000);
  expect(size).toBeLessThan(count * 80);
});

test("a switch has more than 65,520 cases", () => {
  const count = 70_000;
  const cases = repeated(count, (index) => `case ${index}: goto l${index % 7};`);
  const labels = repeated(7, (index) => `l${index}: return x * ${index + 2};`);
  const { run } = compile(`switch (x) { ${cases} } return -1; ${labels}`, 0);
  const inside = [0, 64_999, 65_000, 65_001, 69_999];
  expect(inside.map(run)).toEqual(inside.map((x) => x * ((x % 7) + 2)));
  expect([-1, count].map(run)).toEqual([-1, -1]);
});

test("a function has more than 7.6 MB of code, with a loop and a longjmp across it", () => {
  const count = 4400;
  // Each constant of type long double takes eighteen bytes.
  const list = (item) => Array(100).fill(item).join();
  const { size, run } = compile(
    `jmp_buf back;
     volatile int turns = 0;
     if (setjmp(back)) return turns + total + x;
     while (turns++ < 2) { ${`step(${list("0")});`.repeat(count)} }
     longjmp(back, 1);`,
    0,
    `#include <setjmp.h>\nint total; void step(${list("long double")}) { total++; }`,
  );
  expect(size).toBeGreaterThan(7_654_321);
  expect(run(5)).toBe(3 + 2 * count + 5);
});
