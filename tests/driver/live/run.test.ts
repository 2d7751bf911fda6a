import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../../support/quern.ts";
import { runInNode } from "../../support/scripts.ts";
import { buildBytecode, quern, TIERS } from "../../support/vm.ts";
import { runScriptHere } from "../../support/vm-scripts.ts";

const PROGRAMS = join(import.meta.dirname, "programs");

function outputOf(files, flags = [], tiers = TIERS.interpreter) {
  return runScriptHere(buildBytecode(files, { flags: ["-w", ...flags] }), tiers).output;
}

test.each(readdirSync(PROGRAMS))("%s prints what it prints in Node, under stress", (name) => {
  const path = join(PROGRAMS, name);
  const { output } = quern.build({ inputs: [path], target: "bytecode" });
  const ending = runScriptHere(output, TIERS.interpreter, { environment: { QUERN_GC: "stress" } });
  expect(ending).toEqual({ kind: "exit", status: 0, output: runInNode(path).stdout });
});

test("optimised code follows what evaluated text changes", () => {
  const text = `globalThis.scale = (n) => n * 2;
    function sum(points) { let all = 0; for (const { x } of points) all += scale(x); return all; }
    const points = [{ x: 1 }, { x: 2 }];
    const run = () => { let last; for (let i = 0; i < 20; i++) last = sum(points); console.log(last); };
    run();
    for (const change of ["scale = (n) => n / 4", "points.push({ y: 0, x: '8' })", "points[0] = 5"]) {
      eval(change);
      run();
    }`;
  expect(outputOf({ "main.js": text }, [], TIERS.mixed)).toBe("6\n0.75\n2.75\nNaN\n");
});

test("in an open world, results that are worked out unboxed serve as any value", () => {
  const text = `function mix(a) { let n = 5; return [\`\${a < 1}\`, n++ * a, (2.5 % 2) - a]; }
    console.log(mix(0), mix("2"));`;
  expect(outputOf({ "main.js": text }, ["--open-world"])).toBe(
    "[ 'true', 0, 0.5 ] [ 'false', 10, -1.5 ]\n",
  );
});

test("a program that reaches the compiler unseen is told of --open-world", () => {
  const files = {
    "main.js": `const make = Reflect.get(() => {}, ["con", "structor"].join(""));
      try { console.log(make("return 6 * 7")()); } catch (error) { console.log(String(error)); }`,
  };
  expect(outputOf(files)).toMatch(/^EvalError: .* --open-world\n$/);
  expect(outputOf(files, ["--open-world"])).toBe("42\n");
});

test("evaluated text sees the lexical variables of global scripts", () => {
  const files = {
    "a.js": "let shared = 1;",
    "b.js": "(0, eval)(String('shared++')); console.log(shared);",
  };
  const { quern } = project(files);
  expect(quern("run --vm -x script a.js b.js").stdout).toBe("2\n");
});

test("bytecode is run and listed, and errors keep their lines", () => {
  const { quern } = project({
    "app.ts": `function fail(why: string): never {\n  throw new Error(why);\n}\nfail(process.argv[2]);`,
  });
  expect(quern("build app.ts --target bytecode").stderr).toBe("");
  expect(quern("run app.qbc -- héllo")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/Error: héllo\n {4}at fail \(app.ts:2:9\)\n {4}at app.ts:4:1/),
  });
  expect(quern("objdump app.qbc").stdout).toMatch(/qbc-1.* script\n.*function @fail/s);
  expect(quern("run --memory rc app.qbc").stderr).toContain("only the tracing collector");
});

test("scripts and C do not share a file", () => {
  expect(() => buildBytecode({ "a.ts": "", "b.c": "int b;" })).toThrow("either scripts or C");
});
