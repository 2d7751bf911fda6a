import { join } from "node:path";
import { expect, test } from "vitest";
import { describeWith, runTool, scratchFolder } from "../../support/oracles.ts";
import { buildAndRun } from "../../support/programs.ts";

describeWith(["gcc"], "the support library", () => {
  test("gives libgcc's results, in every rounding mode", () => {
    const source = join(import.meta.dirname, "arithmetic.c");
    const reference = join(scratchFolder(), "reference");
    runTool("gcc", [source, "-lm", "-o", reference]);
    const output = buildAndRun({ inputs: [source], optimize: 0, libraries: ["m"] });
    expect(output).toBe(runTool(reference));
  });
});
