// Runs tests in the VM, on this thread. Bytecode is made once and run in every mode of the tiers, and
// all machines share the compiled runtime. A batch has one machine for each mode, whose memory is put
// back before each run, so that the harness is compiled only once.

import { applyFlags } from "../../../src/driver/flags/parse.ts";
import { Job } from "../../../src/driver/job.ts";
import { describeEnding, sandboxRequest, statusOf } from "../../../src/driver/sandbox.ts";
import type { Additions } from "../../../src/driver/script/live/additions.ts";
import { Evaluator } from "../../../src/driver/script/live/evaluator.ts";
import { type Guest, runGuest, runScript } from "../../../src/driver/script/live/run.ts";
import { LinkedRuntime } from "../../../src/driver/script/live/runtime.ts";
import { storeScripts } from "../../../src/driver/script/stored.ts";
import { Session } from "../../../src/driver/session.ts";
import { runtimeFolder } from "../../../src/driver/toolchain.ts";
import { tagNumber } from "../../../src/front/ts/image/tags.ts";
import { readProgram } from "../../../src/front/ts/stored/read.ts";
import type { Host } from "../../../src/host/host.ts";
import { keptStreams } from "../../../src/host/kept-streams.ts";
import { MemoryHost } from "../../../src/host/memory.ts";
import { NodeSystem } from "../../../src/host/node-system.ts";
import type { Ending } from "../../../src/host/system.ts";
import { WASM32_WASI } from "../../../src/ir/target.ts";
import { Diagnostics } from "../../../src/source/diagnostics.ts";
import { SourceMap } from "../../../src/source/source-map.ts";
import { encodeText } from "../../../src/source/text.ts";
import { DATA_START } from "../../../src/vm/layout.ts";
import type { Machine } from "../../../src/vm/machine.ts";
import { Platform } from "../../../src/vm/platform.ts";
import { trapCause } from "../../../src/vm/run.ts";
import { Exit } from "../../../src/vm/wasi/errors.ts";
import { CHOICE } from "./batch.ts";
import type { Script } from "./harness.ts";

export interface Outcome {
  status: number;
  output: string;
}

const LEVEL = 2;

function runToEnd(machine: Machine, start: string): Ending {
  try {
    return { kind: "exit", status: Number(machine.call(machine.symbol(start), 0, 0)) };
  } catch (error) {
    if (error instanceof Exit) return { kind: "exit", status: error.status };
    const cause = trapCause(error);
    if (cause === undefined) throw error;
    return { kind: "trap", cause, calls: machine.callsOf(error) };
  }
}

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

  run(program: Uint8Array, flags: readonly string[]): Outcome {
    const { task, system, outcomeOf } = this.prepare(program, flags);
    return outcomeOf(runScript(task, system, this.runtime));
  }

  /** Does these runs of what a `Batch` has stored. */
  runBatch(section: Uint8Array, numbers: readonly number[], flags: readonly string[]): Outcome[] {
    const { task, system, outcomeOf } = this.prepare(section, flags);
    const outcomes: Outcome[] = [];
    const sources = new SourceMap();
    const guest = {} as { program: number; evaluator: Evaluator };
    let choose: (machine: Machine, number: number) => void;
    const load = (additions: Additions): Guest => {
      const { image, mainName } = additions.open();
      const stored = readProgram(section, image, mainName);
      sources.addFile("", new Uint8Array(stored.positionCount));
      const box = [...image.cells.values()].find(
        (cell) => "fields" in cell && cell.fields.value === CHOICE,
      );
      guest.program = additions.add(stored, image, 0, LEVEL);
      const word =
        additions.resolve(image.module.globals[box.id]) +
        image.runtimeClass("Box").fields.value.offset;
      choose = (machine, number) => {
        machine.view().setBigUint64(word, tagNumber(number), true);
        guest.evaluator = new Evaluator(additions, sources, {
          level: LEVEL,
          isOpenWorld: true,
          isInterruptible: false,
        });
      };
      return guest;
    };
    runGuest(task, system, this.runtime, load, (machine) => {
      const memory = (): Uint8Array => new Uint8Array(machine.view().buffer);
      // The libc's start grows the memory, which costs the engine a full collection. So that is done
      // once, with no run chosen, and the runs start at `main`.
      runToEnd(machine, "_start");
      const cells = memory().slice(guest.program, machine.space.arenaTop);
      const data = memory().slice(DATA_START);
      for (const number of numbers) {
        memory().set(cells, guest.program);
        memory().set(data, DATA_START);
        machine.unwind();
        choose(machine, number);
        outcomes.push(outcomeOf(runToEnd(machine, "main")));
      }
    });
    return outcomes;
  }

  private prepare(program: Uint8Array, flags: readonly string[]) {
    const job = this.jobWith([...flags, "test.qbc"]);
    const request = sandboxRequest(job, this.host, program, [], []);
    const chunks: Uint8Array[] = [];
    const system = new NodeSystem(keptStreams(new Uint8Array(0), (_, bytes) => chunks.push(bytes)));
    const task = { ...request, environment: this.environment, grants: [] };
    const outcomeOf = (ending: Ending): Outcome => ({
      status: statusOf(ending),
      output: Buffer.concat(chunks.splice(0)) + describeEnding(job, ending),
    });
    return { task, system, outcomeOf };
  }

  private jobWith(flags: readonly string[]): Job {
    const job = new Job("build");
    applyFlags(job, [...this.flags, ...flags]);
    return job;
  }
}
