/** The script of the thread that runs a WebAssembly program. */
import { WASI } from "node:wasi";
import { parentPort, workerData } from "node:worker_threads";
import type { WasiOutcome, WasiRequest } from "./node-wasi.ts";

const MOST_FRAMES = 1000;
const BROKEN_PIPE = 64;
const BROKEN_PIPE_STATUS = 141;

/** WASI has no signals, so without this a program would go on writing to a pipe that has closed. */
function endingOnBrokenPipe(calls: WASI["wasiImport"]): object {
  const write = (descriptor: number, pieces: number, count: number, written: number): number => {
    const error = calls.fd_write(descriptor, pieces, count, written);
    return error === BROKEN_PIPE ? calls.proc_exit(BROKEN_PIPE_STATUS) : error;
  };
  return { ...calls, fd_write: write };
}

function run({ module, args, environment, folders }: WasiRequest): WasiOutcome {
  const options = { args: [...args], env: environment, preopens: folders, returnOnExit: true };
  const wasi = new WASI({ version: "preview1", ...options });
  Error.stackTraceLimit = MOST_FRAMES;
  let instance: WebAssembly.Instance | undefined;
  try {
    const imports = { wasi_snapshot_preview1: endingOnBrokenPipe(wasi.wasiImport) };
    instance = new WebAssembly.Instance(new WebAssembly.Module(module), imports);
    if (!("_start" in instance.exports))
      return { refusal: "it has no _start, so it is no program" };
    return { status: wasi.start(instance) };
  } catch (error) {
    if (!(error instanceof Error))
      return { trap: "longjmp to a function that has returned", functions: [] };
    if (instance === undefined)
      return { refusal: error.message.replace(/^WebAssembly\.\w+\(\): /, "") };
    const frames =
      error.stack?.matchAll(/^ +at (?:(.*) \()?wasm:\S*?(wasm-function\[\d+\])/gm) ?? [];
    return { trap: error.message, functions: Array.from(frames, (frame) => frame[1] ?? frame[2]) };
  }
}

parentPort?.postMessage(run(workerData));
