import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { describeWith, runTool } from "../../support/oracles.ts";
import { project, QUERN } from "../../support/quern.ts";

const SEED = process.env.LIBC_SEED ?? "1";
const ROUNDS = process.env.MATH_ROUNDS ?? "1000";

const COMPILERS = {
  quern: [process.execPath, QUERN, "build"],
  gcc: ["gcc", "-w"],
};

/** Without built-ins, every call reaches the library. */
function build(source, compiler, libraries = []) {
  const executable = project().path("program");
  const [command, ...flags] = COMPILERS[compiler];
  const path = join(import.meta.dirname, source);
  runTool(command, [...flags, "-fno-builtin", path, "-o", executable, ...libraries, "-lm"]);
  return executable;
}

const run = (program, args = [], options = {}) =>
  runTool(program, args, { timeout: 100_000, ...options });

describeWith(["gcc"], "the mathematical library beside its references", () => {
  test("results, errno and exceptions agree with MPFR and MPC", () => {
    const input = run(build("sample.c", "quern"), [SEED, ROUNDS], { encoding: "buffer" });
    const report = run(build("judge.c", "gcc", ["-lmpc", "-lmpfr"]), [], { input });
    if (process.env.MATH_ROUNDS) console.log(report);
    expect(report).toMatch(/\d{6,} calls, 0 faults/);
  });

  test("exact functions and complex special values agree with glibc", () => {
    const [expected, actual] = ["gcc", "quern"].map((compiler) =>
      run(build("special-values.c", compiler)).split("\n"),
    );
    expect(actual.filter((line, index) => line !== expected[index])).toEqual([]);
    expect(actual.length).toBe(expected.length);
  });
});

describe("the mathematical library", () => {
  test("has a working environment, type-generic macros and C23's additions", () => {
    expect(run(build("interface.c", "quern"))).toBe("");
  });
});
