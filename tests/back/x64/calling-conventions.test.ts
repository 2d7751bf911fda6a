// A few seeds of the `abi` suite's generator, with either half built by gcc.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { generateHalves } from "../../suites/abi/generate.ts";
import { describeWith, runTool, scratchFolder } from "../../support/oracles.ts";
import { buildAndRun } from "../../support/programs.ts";

describeWith(["gcc"], "calls to and from gcc's code", () => {
  const cases = [1, 2, 3, 4].flatMap((seed) => [
    [seed, "caller", "callee"],
    [seed, "callee", "caller"],
  ]);
  test.each(cases)("seed %i passes every value with our %s", (seed, ours, theirs) => {
    const halves = generateHalves(seed, []);
    const folder = scratchFolder();
    for (const half of [ours, theirs]) writeFileSync(join(folder, `${half}.c`), halves[half]);
    runTool("gcc", ["-w", "-c", `${theirs}.c`], { cwd: folder });
    const inputs = [join(folder, `${ours}.c`), join(folder, `${theirs}.o`)];
    expect(buildAndRun({ inputs, optimize: seed % 2 === 0 ? 0 : 2, flags: ["-w"] })).toBe("");
  });
});
