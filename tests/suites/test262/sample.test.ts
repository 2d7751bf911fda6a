import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { ROOT } from "../../support/quern.ts";

const MINUTES = 60_000;

/** The first run downloads the suite. */
test.each([
  ["in batches", ["--sample", "600"]],
  ["each built on its own", ["--sample", "30", "--seed", "2", "--plain"]],
  ["in the collector's stress mode", ["--sample", "100", "--seed", "3", "--stress"]],
])("a sample of test262 passes %s", { timeout: 10 * MINUTES }, (_, options) => {
  const args = ["run", "--silent", "test262", "--", "--jobs", "1", "--at-least", "99", ...options];
  const { status, stdout, stderr } = spawnSync("npm", args, { cwd: ROOT, encoding: "utf8" });
  expect(stdout).toMatch(/^language: \d+ of \d+ passed/m);
  expect(status, stdout + stderr).toBe(0);
});
