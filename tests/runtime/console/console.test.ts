import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { buildScript, testScriptsIn } from "../../support/scripts.ts";

testScriptsIn(join(import.meta.dirname, "scripts"), { levels: ["2"] });

test("output and errors stay in order when they share a pipe", () => {
  const script = join(import.meta.dirname, "streams.js");
  const merged = (...command) =>
    execFileSync("sh", ["-c", '"$@" 2>&1', "sh", ...command], { encoding: "utf8" });
  expect(merged(buildScript(script))).toBe(merged(process.execPath, script));
});
