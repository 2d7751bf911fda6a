/** Runs a program to its end on this thread: a WebAssembly module as it is, or bytecode in the VM. */
import { readContainer } from "../bytecode/container.ts";
import { readModules } from "../bytecode/program.ts";
import type { Ending, SandboxTask, SourceCall, System } from "../host/system.ts";
import { isWasmModule } from "../object/wasm.ts";
import { aboutFile, QuernError } from "../source/error.ts";
import { encodeText } from "../source/text.ts";
import { type Image, linkImage } from "./image.ts";
import { DATA_START } from "./layout.ts";
import { Machine, type MachineOptions } from "./machine.ts";
import { guardGrowth } from "./memory-limit.ts";
import type { MachineObserver } from "./observer.ts";
import type { TierOptions } from "./optimise/options.ts";
import { attachTiers } from "./optimise/tiers.ts";
import type { Platform } from "./platform.ts";
import { engineCalls, Trap } from "./trace.ts";
import { Exit } from "./wasi/errors.ts";
import { WASI_IMPORTS, Wasi } from "./wasi/wasi.ts";

/** A `SandboxRequest`'s settings. */
export interface RunSettings {
  /** What messages call the program's file. */
  readonly path: string;
  readonly tiers: TierOptions;
  readonly verifies: boolean;
  readonly observer?: MachineObserver;
  /** For a script, which is specialised as it is loaded. */
  readonly script?: {
    readonly isOpenWorld: boolean;
    readonly infers: boolean;
    readonly profileOutput: string | undefined;
  };
}

/** A program that is ready to start. */
interface Process {
  readonly memory: WebAssembly.Memory;
  /** The size of the memory that it may not grow past. */
  readonly memoryLimit: number | undefined;
  start(): void;
  callsOf(error: Error): SourceCall[];
}

export function runProgram(task: SandboxTask, system: System, platform: Platform): Ending {
  const { program } = task;
  const { path } = task.settings as RunSettings;
  if (isWasmModule(program)) return supervise(task, system, (imports) => loadModule(task, imports));
  const units = aboutFile(path, () => readModules(readContainer(program)));
  return runInMachine(task, system, platform, linkImage({ units }, platform), { units });
}

/** Makes a machine with WASI and the tiers, and runs `start` in it; by default, the image's own. */
export function runInMachine(
  task: SandboxTask,
  system: System,
  platform: Platform,
  image: Image,
  options: MachineOptions,
  start = (machine: Machine): unknown => machine.call(machine.symbol("_start")),
): Ending {
  const { tiers, verifies, observer } = task.settings as RunSettings;
  // The stacks and the VM's own areas do not count.
  const memoryLimit = task.memoryLimit === undefined ? undefined : DATA_START + task.memoryLimit;
  if (memoryLimit !== undefined && image.dataEnd > memoryLimit) return { kind: "memory" };
  return supervise(task, system, (wasi) => {
    const imports = { ...options.imports, ...wasi };
    const machine = new Machine(image, platform, {
      ...options,
      imports,
      memoryLimit,
      verifies,
      observer,
    });
    const print = (line: string): unknown => system.streams[2].write(encodeText(`${line}\n`), null);
    attachTiers(machine, tiers, print, observer);
    observer?.started?.(machine);
    return {
      memory: machine.space.memory,
      memoryLimit,
      start: () => start(machine),
      callsOf: (error) => machine.callsOf(error),
    };
  });
}

type Imports = NonNullable<MachineOptions["imports"]>;

function loadModule({ program, args, memoryLimit }: SandboxTask, imports: Imports): Process {
  const refusal = (cause: string): QuernError => new QuernError(`cannot run ${args[0]}: ${cause}`);
  let exports: Record<string, unknown>;
  try {
    let module = new WebAssembly.Module(program);
    if (memoryLimit !== undefined)
      module = new WebAssembly.Module(guardGrowth(program, memoryLimit));
    exports = new WebAssembly.Instance(module, imports).exports;
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    throw refusal(error.message.replace(/^WebAssembly\.\w+\(\): /, ""));
  }
  const { memory, _start: start } = exports;
  if (typeof start !== "function") throw refusal("it has no _start, so it is no program");
  if (!(memory instanceof WebAssembly.Memory)) throw refusal("it exports no memory");
  const callsOf = (error: Error): SourceCall[] =>
    engineCalls(error).map(({ name }) => ({ name, place: "" }));
  return { memory, memoryLimit, start: () => start(), callsOf };
}

function supervise(task: SandboxTask, system: System, load: (imports: Imports) => Process): Ending {
  let running: Process | undefined;
  const wasi = new Wasi(system, task, () => running?.memory.buffer ?? new ArrayBuffer(0));
  const isTooLarge = (): boolean =>
    running !== undefined && running.memory.buffer.byteLength > (running.memoryLimit ?? Infinity);
  try {
    running = load({ [WASI_IMPORTS]: wasi.imports });
    if (isTooLarge()) return { kind: "memory" };
    system.noteStart();
    running.start();
    return { kind: "exit", status: 0 };
  } catch (error) {
    if (error instanceof Exit) return { kind: "exit", status: error.status };
    if (running === undefined) throw error;
    if (isTooLarge()) return { kind: "memory" };
    if (error instanceof WebAssembly.Exception)
      return { kind: "trap", cause: "longjmp to a function that has returned", calls: [] };
    const cause = trapCause(error);
    if (cause === undefined || !(error instanceof Error)) throw error;
    return { kind: "trap", cause, calls: running.callsOf(error) };
  } finally {
    wasi.finish();
  }
}

/** What to call an error that is the program's own fault; undefined for any other. */
export function trapCause(error: unknown): string | undefined {
  if (error instanceof Trap || error instanceof WebAssembly.RuntimeError) return error.message;
  return error instanceof RangeError && /call stack/.test(error.message)
    ? "stack overflow"
    : undefined;
}
