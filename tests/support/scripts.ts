import { spawnSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "./oracles.ts";
import { ROOT } from "./quern.ts";

const require = createRequire(import.meta.url);
const quern = require(join(ROOT, "dist/quern.cjs"));

function outcomeOf(command, args, env) {
  const options = { encoding: "utf8", maxBuffer: 1 << 28, env: { ...process.env, ...env } };
  const { status, signal, stdout, stderr } = spawnSync(command, args, options);
  return { status: signal ?? status, stdout, stderr };
}

/** Gives the executable's path. */
export function buildScript(path, flags = []) {
  const executable = join(scratchFolder(), "program");
  const { output } = quern.build({ inputs: [path], flags: ["--verify", ...flags] });
  writeFileSync(executable, output, { mode: 0o755 });
  return executable;
}

/** Builds a script and runs it. `flags` are the compiler's, and `env` is the program's. */
export function runScript(path, { flags = [], env = {} } = {}) {
  return outcomeOf(buildScript(path, flags), [], env);
}

/** Node is the oracle; tsx takes the types out for it. */
export function runInNode(path, { env = {} } = {}) {
  const loader = /\.[cm]?ts$/.test(path) ? ["--import", require.resolve("tsx")] : [];
  return outcomeOf(process.execPath, [...loader, path], env);
}

/** The script must print what it prints in Node, and end with the same status, at each level. */
export function expectSameAsNode(path, { levels = ["0", "2"], flags = [], env = {} } = {}) {
  const { status, stdout } = runInNode(path, { env });
  expect(stdout).not.toBe("");
  for (const level of levels) {
    const outcome = runScript(path, { flags: [`-O${level}`, ...flags], env });
    expect(outcome.stdout, `-O${level}: ${outcome.stderr}`).toBe(stdout);
    expect(outcome.status, `-O${level}: ${outcome.stderr}`).toBe(status);
  }
}

/** A test for each script directly in a folder. What they import belongs in a folder below it. */
export function testScriptsIn(folder, options) {
  for (const name of readdirSync(folder).filter((name) => /\.[cm]?[jt]s$/.test(name))) {
    test(`${name} prints what it prints in Node`, () =>
      expectSameAsNode(join(folder, name), options));
  }
}
