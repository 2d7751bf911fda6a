/** The entry point of `dist/live.cjs`: the VM with the compilers at hand, for scripts and the REPL. */

import { BYTECODE_TARGET } from "./driver/flags/values.ts";
import { Job } from "./driver/job.ts";
import { runRepl } from "./driver/repl/start.ts";
import { sandboxRequest } from "./driver/sandbox.ts";
import { compileScripts } from "./driver/script/compile.ts";
import { runScript } from "./driver/script/live/run.ts";
import { LinkedRuntime } from "./driver/script/live/runtime.ts";
import { Session } from "./driver/session.ts";
import { runtimeFolder } from "./driver/toolchain.ts";
import { keptStreams } from "./host/kept-streams.ts";
import { createNodeHost } from "./host/node.ts";
import { NodeSystem } from "./host/node-system.ts";
import type { Ending, SandboxTask, System } from "./host/system.ts";
import { WASM32_WASI } from "./ir/target.ts";
import { Platform } from "./vm/platform.ts";

export { startRepl } from "./driver/repl/start.ts";

export function runProgram(task: SandboxTask, system: System): Ending {
  const host = createNodeHost();
  const platform = new Platform(host, runtimeFolder(host.packageFolder, WASM32_WASI));
  if ("repl" in (task.settings as object)) return runRepl(task, system, platform, host);
  return runScript(task, system, new LinkedRuntime(platform));
}

/** Does a typical run, since a code cache holds only the functions that have run. */
export function rehearse(): void {
  const host = createNodeHost();
  const job = new Job("build");
  job.chooseTarget(BYTECODE_TARGET);
  job.addFile(`${host.packageFolder}/examples/routes.ts`);
  Object.assign(job.tiers, { baselineThreshold: 2, optimizingThreshold: 10 });
  const { output } = compileScripts(new Session(job, host));
  if (output === undefined) return;
  const task = { ...sandboxRequest(job, host, output, [], []), environment: {}, grants: [] };
  runProgram(task, new NodeSystem(keptStreams(new Uint8Array(0), () => {})));
}
