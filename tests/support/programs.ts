import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "../../src/index.ts";
import { runTool, scratchFolder } from "./oracles.ts";

/** Builds a program with the IR verifier on, runs it, and returns its standard output. */
export function buildAndRun(options) {
  const { output } = build({ ...options, flags: ["--verify", ...(options.flags ?? [])] });
  const executable = join(scratchFolder(), "program");
  writeFileSync(executable, output, { mode: 0o755 });
  return runTool(executable);
}
