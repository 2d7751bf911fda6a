import { join } from "node:path";
import { expect, test } from "vitest";
import { HOST, WASM } from "../../../bench/targets.ts";
import { runTool, scratchFolder } from "../../support/oracles.ts";
import { describeTargets, outputOf, SEED } from "../programs.ts";

function buildJudge(target) {
  const executable = join(scratchFolder(), "judge");
  const flags = target === HOST ? [] : ["-DJUDGE_BINARY128"];
  const source = join(import.meta.dirname, "judge.c");
  runTool("gcc", ["-w", ...flags, source, "-o", executable, "-lmpc", "-lmpfr", "-lm"]);
  return executable;
}

describeTargets("the mathematical library", (target) => {
  test("results, errno and exceptions agree with MPFR and MPC", () => {
    const rounds = process.env.MATH_ROUNDS ?? (target === HOST ? "1000" : "50");
    const input = outputOf("math/sample.c", target, "bundled", [SEED, rounds], {
      encoding: "buffer",
    });
    const report = runTool(buildJudge(target), [], { input, timeout: 100_000 });
    if (process.env.MATH_ROUNDS) console.log(report);
    expect(report).toMatch(/\d{5,} calls, 0 faults/);
  });

  // The program prints exception flags, which WebAssembly lacks.
  if (target !== WASM) {
    test("exact functions and complex special values agree with glibc", () => {
      const [expected, actual] = ["glibc", "bundled"].map((library) =>
        outputOf("math/special-values.c", target, library).split("\n"),
      );
      expect(actual.filter((line, index) => line !== expected[index])).toEqual([]);
      expect(actual.length).toBe(expected.length);
    });
  }

  test("has a working environment, type-generic macros and C23's additions", () => {
    expect(outputOf("math/interface.c", target, "bundled")).toBe("");
  });
});
