/**
 * Runs a WebAssembly program on Node's WASI. It gets a thread of its own, for a stack as deep as a
 * native program's.
 */
import { QuernError } from "../source/error.ts";
import type { ModuleOutcome } from "./host.ts";

export interface WasiRequest {
  readonly module: Uint8Array;
  readonly args: readonly string[];
  readonly environment: object;
  /** By the name that the program knows it by: each folder that it may use. */
  readonly folders: Record<string, string>;
}

export type WasiOutcome = ModuleOutcome | { readonly refusal: string };

const STACK_MEGABYTES = 64;
/**
 * V8 optimises a function that is often called, but cannot switch to that code in a loop that is
 * running, which leaves an interpreter at half its speed. So up to this size, where that takes a few
 * tenths of a second, each function is optimised when it is first called.
 */
const SMALL_MODULE_BYTES = 2_000_000;

export async function runModule(
  module: Uint8Array,
  args: readonly string[],
  folders: readonly string[],
): Promise<ModuleOutcome> {
  // Loaded here because they would add milliseconds to the start of every other command.
  const { resolve, sep } = await import("node:path");
  const { setFlagsFromString } = await import("node:v8");
  const { Worker } = await import("node:worker_threads");
  // Node 20's fast calls into WASI crash once the memory has grown.
  setFlagsFromString("--no-turbo-fast-api-calls");
  if (module.length < SMALL_MODULE_BYTES) setFlagsFromString("--no-liftoff");
  // WASI's paths have neither drives nor backslashes.
  const nameOf = (path: string): string =>
    sep === "/" ? path : path.replace(/^[A-Za-z]:/, "").replaceAll(sep, "/");
  const request: WasiRequest = {
    module,
    args,
    environment: { ...process.env, PWD: nameOf(resolve(".")) },
    folders: { ".": resolve(".") },
  };
  for (const folder of [".", ...folders])
    request.folders[nameOf(resolve(folder))] = resolve(folder);
  // The program writes to the descriptors itself. The thread's own streams only carry warnings.
  const worker = new Worker(`${import.meta.dirname}/wasi-worker.cjs`, {
    workerData: request,
    resourceLimits: { stackSizeMb: STACK_MEGABYTES },
    execArgv: [],
    stdout: true,
    stderr: true,
  });
  const outcome = await new Promise<WasiOutcome>((settle) => {
    worker.on("message", settle).on("error", (error) => settle({ refusal: error.message }));
  });
  worker.unref();
  if ("refusal" in outcome) throw new QuernError(`cannot run ${args[0]}: ${outcome.refusal}`);
  return outcome;
}
