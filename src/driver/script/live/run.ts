/** Runs scripts in the VM, on this thread. */
import { unwrapScript } from "../../../bytecode/script.ts";
import { mayReachCompiler } from "../../../front/ts/infer/compiler-reach.ts";
import { readProgram } from "../../../front/ts/stored/read.ts";
import type { Ending, SandboxTask, System } from "../../../host/system.ts";
import { aboutFile } from "../../../source/error.ts";
import { SourceMap } from "../../../source/source-map.ts";
import type { Machine } from "../../../vm/machine.ts";
import type { HeapObserver } from "../../../vm/observer.ts";
import { type RunSettings, runInMachine } from "../../../vm/run.ts";
import { Additions } from "./additions.ts";
import { Evaluator } from "./evaluator.ts";
import { HOST_MODULE, type LinkedRuntime } from "./runtime.ts";

/** What the runtime's calls of the host come to; runtime/js/start declares them. */
export interface Guest {
  /** The address of the program's `Addition`. */
  readonly program: number;
  readonly evaluator: Evaluator;
  readonly session?: {
    wait(milliseconds: number, wantsEntry: boolean): number;
    isInterrupted(): boolean;
  };
}

export function runScript(task: SandboxTask, system: System, runtime: LinkedRuntime): Ending {
  const { path, script } = task.settings as RunSettings;
  const level = script?.infers === false ? 0 : 2;
  const output = script?.profileOutput;
  return runGuest(task, system, runtime, (additions) => {
    const { image, mainName } = additions.open();
    const stored = aboutFile(path, () => readProgram(unwrapScript(task.program), image, mainName));
    const isOpenWorld = script?.isOpenWorld || stored.isOpenWorld || mayReachCompiler(image);
    const sources = new SourceMap();
    sources.addFile("", new Uint8Array(stored.positionCount));
    return {
      program: additions.add(
        { ...stored, isOpenWorld },
        image,
        0,
        level,
        output === undefined ? undefined : { output },
      ),
      evaluator: new Evaluator(additions, sources, { level, isOpenWorld, isInterruptible: false }),
    };
  });
}

/** `load` adds the program to a new machine, and `start` runs it. */
export function runGuest(
  task: SandboxTask,
  system: System,
  { platform, image, manifest }: LinkedRuntime,
  load: (additions: Additions) => Guest,
  start = (machine: Machine): unknown => machine.call(machine.symbol("_start")),
): Ending {
  const { verifies, observer } = task.settings as RunSettings;
  let machine: Machine;
  let guest: Guest;
  const host = {
    program: () => guest.program,
    send: (units: number, count: number, isLast: number) =>
      guest.evaluator.receive(
        new Uint16Array(machine.view().buffer, units >>> 0, count),
        isLast !== 0,
      ),
    compile: () => guest.evaluator.compileReceived(),
    wait: (milliseconds: number, wantsEntry: number) =>
      guest.session?.wait(milliseconds, wantsEntry !== 0),
    noteHeap: (...figures: Parameters<HeapObserver>) => {
      observer?.allocated?.(...figures);
      return Number(observer?.allocated !== undefined);
    },
    isInterrupted: () => Number(guest.session?.isInterrupted() ?? false),
  };
  return runInMachine(
    task,
    system,
    platform,
    image,
    { imports: { [HOST_MODULE]: host } },
    (started) => {
      machine = started;
      guest = load(new Additions(machine, manifest, { level: 2, verify: verifies }));
      start(machine);
    },
  );
}
