/** Quern's API on Node: the compiler as functions that take and return bytes. */
import { buildOn, checkOn, listBytecodeOn, runOn } from "./api/calls.ts";
import type {
  BuildOptions,
  BuildResult,
  CheckFinding,
  CheckOptions,
  RunOptions,
  RunResult,
} from "./api/contract.ts";
import { runCommandLine } from "./cli/main.ts";
import { createNodeHost } from "./host/node.ts";
import { VERSION } from "./source/version.ts";

export * from "./api/contract.ts";

export const version: string = VERSION;

/** Does what `quern build` does, but returns the output. Throws a `BuildError` on failure. */
export function build(options: BuildOptions): BuildResult {
  return buildOn(createNodeHost(), options);
}

/** Does what `quern check` does. Throws a `BuildError` only if the request itself is wrong. */
export function check(options: CheckOptions): CheckFinding[] {
  return checkOn(createNodeHost(), options);
}

/** Runs a program in the sandbox, on a thread of its own. Rejects one that is damaged. */
export function run(options: RunOptions): Promise<RunResult> {
  return runOn(createNodeHost(), options);
}

/** What `quern objdump` prints of bytecode. Throws if it is damaged. */
export function listBytecode(program: Uint8Array): string {
  return listBytecodeOn(createNodeHost(), program);
}

/** Runs a command line such as `["cc", "-c", "a.c"]` in this process, and gives its status. */
export function main(args: readonly string[]): number | Promise<number> {
  return runCommandLine(args, createNodeHost());
}
