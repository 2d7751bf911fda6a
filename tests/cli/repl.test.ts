import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { project, QUERN } from "../support/quern.ts";

/** Each row is an entry, and what it prints. */
function expectSession(flags, rows, files = {}) {
  const input = rows.map(([entry]) => `${entry}\n`).join("");
  const { status, stdout, stderr } = project(files).quern(["repl", ...flags], { input });
  expect(stdout.split("\n"), stderr).toEqual([...rows.flatMap(([, ...lines]) => lines), ""]);
  expect(status).toBe(0);
  return stderr;
}

test("TypeScript: values, entries of several lines, await, imports and errors", () => {
  const errors = expectSession(
    [],
    [
      ["{ a: 1, b: ['é'] }", "{ a: 1, b: [ 'é' ] }"],
      ["_.b.length", "1"],
      ["let x: number = (\n  1 +\n  2)", "undefined"],
      ["`a\nb`", "'a\\nb'"],
      ["await new Promise((resolve) => setTimeout(resolve, 5, x))", "3"],
      ["import { seven } from './seven.ts'", "undefined"],
      ["(await import('node:path')).join('a', '../b')", "'b'"],
      ["throw new Error('boom')"],
      ["1 +* 2"],
      ["seven = 8"],
      ["await new Promise(() => {})"],
      ["(function deep() { deep(); })()"],
      ["(x +\n.break\neval('seven * ' + x)", "21"],
      ["setTimeout(() => console.log('last'), 5), 0", "0", "last"],
    ],
    { "seven.ts": "export const seven: number = 7;" },
  );
  expect(errors).toMatch(/Uncaught Error: boom.*Unexpected token.*constant.*await.*RangeError/s);
});

test("TypeScript: optimised callers see a function that is entered again", () => {
  expectSession(
    ["--baseline-threshold=2", "--optimizing-threshold=5"],
    [
      ["function step() { return 1; }", "undefined"],
      [
        "const sum = () => { let n = 0; for (let i = 0; i < 50; i++) n += step(); return n; }",
        "undefined",
      ],
      ["sum() + sum() + sum()", "150"],
      ["function step() { return 0.5; }", "undefined"],
      ["sum()", "25"],
      ["setInterval(sum, 1e6), 0", "0"],
      [".exit\nsum()"],
    ],
  );
});

test("C: values, redefinition under optimised callers, input, errors and traps", () => {
  const errors = expectSession(
    ["--lang", "c", "--baseline-threshold=2", "--optimizing-threshold=5"],
    [
      ["int step(void) { return 1; }"],
      [
        "int sum(void)\n{\n  int n = 0;\n  for (int i = 0; i < 50; i++) n += step();\n  return n;\n}",
      ],
      ["sum() + sum() + sum()", "(int) 150"],
      ["int step(void) { return 2; }"],
      ["double root = sqrt(sum()); root", "(double) 10.0"],
      ['struct point { int x; char *name; } p = {sum(), "p"};'],
      ["p", '(struct point) {.x = 100, .name = "p"}'],
      ["1 / (p.x - 100)"],
      ["missing + 1"],
      ['#define READ(n) scanf("%d", &n)\nREAD(p.x);\n42'],
      ['printf("%d\\n", p.x);', "42"],
    ],
  );
  expect(errors).toMatch(/trap: divide by zero.*undeclared identifier 'missing'/s);
});

test.each([
  ["ts", "var n = 6; console.error('spinning'); for (;;) try { for (;;); } catch {}\nn * 7\n"],
  ["c", 'int n = 6; fputs("spinning", stderr); for (;;);\nn * 7\n'],
])("Ctrl-C ends a loop, and not the session, with --lang %s", async (language, input) => {
  const child = spawn(process.execPath, [QUERN, "repl", "--lang", language], { timeout: 60_000 });
  child.stdin.end(input);
  await once(child.stderr, "data");
  let output = "";
  child.stdout.on("data", (data) => {
    output += data;
  });
  child.kill("SIGINT");
  expect(await once(child, "close")).toEqual([0, null]);
  expect(output).toMatch(/42\n$/);
});
