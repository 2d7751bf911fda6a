// A scratch folder in which a test builds with other compilers and runs Quern's tools in-process.

import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { ar } from "../../src/cli/ar.ts";
import { ld } from "../../src/cli/ld.ts";
import { nm } from "../../src/cli/nm.ts";
import { ranlib } from "../../src/cli/ranlib.ts";
import { strip } from "../../src/cli/strip.ts";
import { createNodeHost } from "../../src/host/node.ts";
import { QuernError } from "../../src/source/error.ts";
import { runTool, scratchFolder } from "../support/oracles.ts";

const words = (text) => text.split(" ").filter((word) => word !== "");

/** The text of a file in `programs/`. */
export const program = (name) => readFileSync(join(import.meta.dirname, "programs", name), "utf8");

/** Makes a folder with these files the current one until the test ends. */
export function enterFolder(files = {}) {
  const before = process.cwd();
  process.chdir(scratchFolder());
  onTestFinished(() => process.chdir(before));
  for (const [name, contents] of Object.entries(files)) writeFileSync(name, contents);
}

/** Runs an outside command that must succeed. */
export function run(line, env = {}) {
  const [tool, ...args] = words(line);
  return runTool(tool, args, {
    env: { ...process.env, LC_ALL: "C", LD_LIBRARY_PATH: ".", ...env },
  });
}

/** Runs one of Quern's binary utilities, and returns its status. A crash is thrown. */
export function runUtility([name, ...args], host) {
  try {
    return { ar, ld, nm, ranlib, strip }[name](args, host);
  } catch (error) {
    if (!(error instanceof QuernError)) throw error;
    host.writeError(error.message + "\n");
    return 1;
  }
}

export function tryQuern(line) {
  const result = { status: 0, output: "", errors: "" };
  const host = createNodeHost();
  host.writeOutput = (data) => {
    result.output += Buffer.from(data).toString();
  };
  host.writeError = (text) => {
    result.errors += text;
  };
  result.status = runUtility(Array.isArray(line) ? line : words(line), host);
  return result;
}

export function quern(line) {
  const { status, output, errors } = tryQuern(line);
  expect(status, errors).toBe(0);
  return output;
}

/** The `ld` command that another compiler's driver would run for a line such as `gcc a.o -o a`. */
function linkerCommand(line) {
  const [driver, ...args] = words(line);
  const { stderr } = spawnSync(driver, ["-###", ...args], { encoding: "utf8" });
  const command = stderr.split("\n").findLast((each) => /^ \S*\/(collect2|ld)"? /.test(each));
  return [
    "ld",
    ...command
      .match(/"[^"]*"|\S+/g)
      .slice(1)
      .map((word) => word.replace(/^"|"$/g, "").replace(/\\(.)/g, "$1")),
  ];
}

/** Links with `quern ld`, on the arguments of the driver that the line names. */
export const link = (line) => quern(linkerCommand(line));

/** The messages of a link that must fail. */
export function linkErrors(line) {
  const { status, errors } = tryQuern(linkerCommand(line));
  expect(status).toBe(1);
  return errors;
}

/** What the program that uses the shared library prints. */
export const USER_OUTPUT = "43 9 12 2\n102 1 42 84\n";
