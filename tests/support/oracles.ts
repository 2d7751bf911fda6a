import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, onTestFinished } from "vitest";

const isInstalled = (tool) => spawnSync("sh", ["-c", 'command -v "$0"', tool]).status === 0;

/** A `describe` that needs outside tools. Without them it says so and skips; in CI it fails. */
export function describeWith(tools, name, body) {
  const missing = tools.filter((tool) => !isInstalled(tool)).join(", ");
  if (missing === "") return describe(name, body);
  if (process.env.CI) throw new Error(`${name}: not installed: ${missing}`);
  console.warn(`skipping "${name}": not installed: ${missing}`);
  return describe.skip(name, body);
}

/** A fresh folder that is removed when the current test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "quern-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs a program that must succeed, and returns its standard output. */
export function runTool(tool, args = [], options = {}) {
  const result = spawnSync(tool, args, { encoding: "utf8", maxBuffer: 1 << 28, ...options });
  if (result.error) throw result.error;
  if (result.status !== 0) {
    const status = result.signal ?? `status ${result.status}`;
    throw new Error(`${tool} ${args.join(" ")} ended with ${status}\n${result.stderr}`);
  }
  return result.stdout;
}
