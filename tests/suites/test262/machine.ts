// Runs tests in the VM. Each is stored as bytecode once, and then run in every mode of the tiers on
// this thread, each time in a new machine. The machines share the compiled runtime.

import { applyFlags } from "../../../src/driver/flags/parse.ts";
import { Job } from "../../../src/driver/job.ts";
import { describeEnding, sandboxRequest, statusOf } from "../../../src/driver/sandbox.ts";
import { runScript } from "../../../src/driver/script/live/run.ts";
import { LinkedRuntime } from "../../../src/driver/script/live/runtime.ts";
import { storeScripts } from "../../../src/driver/script/stored.ts";
import { Session } from "../../../src/driver/session.ts";
import { runtimeFolder } from "../../../src/driver/toolchain.ts";
import type { Host } from "../../../src/host/host.ts";
import { keptStreams } from "../../../src/host/kept-streams.ts";
import { MemoryHost } from "../../../src/host/memory.ts";
import { NodeSystem } from "../../../src/host/node-system.ts";
import { WASM32_WASI } from "../../../src/ir/target.ts";
import { Diagnostics } from "../../../src/source/diagnostics.ts";
import { SourceMap } from "../../../src/source/source-map.ts";
import { encodeText } from "../../../src/source/text.ts";
import { Platform } from "../../../src/vm/platform.ts";
import type { Script } from "./harness.ts";

export class Machines {
  private readonly runtime: LinkedRuntime;

  constructor(
    private readonly host: Host,
    private readonly flags: readonly string[],
    private readonly environment: Record<string, string>,
  ) {
    const folder = runtimeFolder(host.packageFolder, WASM32_WASI);
    this.runtime = new LinkedRuntime(new Platform(host, folder));
  }

  /** Throws a `QuernError` if the compiler refuses them. */
  store(scripts: readonly Script[]): Uint8Array {
    const files = new Map(scripts.map(({ path, text }) => [path, encodeText(text)]));
    const named = scripts.flatMap(({ path, isModule }) => [
      "-x",
      isModule ? "module" : "script",
      path,
    ]);
    const session = new Session(this.jobWith(named), new MemoryHost(this.host, files));
    return storeScripts(session, this.runtime.manifest, new Diagnostics(new SourceMap()));
  }

  run(program: Uint8Array, flags: readonly string[]): { status: number; output: string } {
    const job = this.jobWith([...flags, "test.qbc"]);
    const request = sandboxRequest(job, this.host, program, [], []);
    const chunks: Uint8Array[] = [];
    const system = new NodeSystem(keptStreams(new Uint8Array(0), (_, bytes) => chunks.push(bytes)));
    const task = { ...request, environment: this.environment, grants: [] };
    const ending = runScript(task, system, this.runtime);
    return {
      status: statusOf(ending),
      output: Buffer.concat(chunks) + describeEnding(job, ending),
    };
  }

  private jobWith(flags: readonly string[]): Job {
    const job = new Job("build");
    applyFlags(job, [...this.flags, ...flags]);
    return job;
  }
}
