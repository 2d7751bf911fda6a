/** Quern's API in a browser's worker: the entry point of `api.js`. Each call is as on Node, but waits. */
import { buildOn, checkOn, listBytecodeOn, runOn } from "./api/calls.ts";
import type {
  BuildOptions,
  BuildResult,
  CheckFinding,
  CheckOptions,
  RunOptions,
  RunResult,
} from "./api/contract.ts";
import { PART_LOADERS } from "./browser/parts.ts";
import { BrowserHost } from "./host/browser/host.ts";
import { VERSION } from "./source/version.ts";

export * from "./api/contract.ts";

export const version: string = VERSION;

/** Like Node's cache of modules, it keeps what has been fetched for the next call. */
const host = new BrowserHost(new URL(".", import.meta.url), PART_LOADERS);

/** Does what `quern build` does, but returns the output. Rejects with a `BuildError` on failure. */
export function build(options: BuildOptions): Promise<BuildResult> {
  return host.withParts(() => buildOn(host, options));
}

/** Does what `quern check` does. */
export function check(options: CheckOptions): Promise<CheckFinding[]> {
  return host.withParts(() => checkOn(host, options));
}

/** Runs a program on a worker of its own. Rejects one that is damaged. */
export function run(options: RunOptions): Promise<RunResult> {
  return runOn(host, options);
}

/** What `quern objdump` prints of bytecode. */
export function listBytecode(program: Uint8Array): Promise<string> {
  return host.withParts(() => listBytecodeOn(host, program));
}
