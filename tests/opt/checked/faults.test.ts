import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { scratchFolder } from "../../support/oracles.ts";
import { ROOT } from "../../support/quern.ts";
import { actualReport, expectedReport, faultyPrograms, soundPrograms } from "./programs.ts";

// The bundle is several times faster than the sources are under the test runner.
const { build } = createRequire(import.meta.url)(join(ROOT, "dist/quern.cjs"));
const LEVELS = [0, 1, 2, "s"];

function run({ path }, optimize, flags = []) {
  const executable = join(scratchFolder(), "program");
  const { output } = build({
    inputs: [path],
    optimize,
    flags: ["--checked", "--verify", ...flags],
  });
  writeFileSync(executable, output, { mode: 0o755 });
  return spawnSync(executable, { encoding: "utf8", input: "", timeout: 20_000 });
}

// The levels take turns here; `npm run suite -- checked` runs each program at every level.
describe("a checked build reports the fault, and nothing once it is mended", () => {
  faultyPrograms().forEach((program, index) => {
    it(program.name, () => {
      const level = LEVELS[index % LEVELS.length];
      expect(actualReport(program, run(program, level))).toMatchObject(expectedReport(program));
      expect(run(program, level, ["-DMENDED"])).toMatchObject({ stderr: "", status: 0 });
    });
  });
});

describe("a checked build reports nothing of", () => {
  for (const program of soundPrograms()) {
    it.each([0, 2])(`${program.name} at -O%s`, (level) => {
      expect(run(program, level)).toMatchObject({ stderr: "", status: 0 });
    });
  }
});
