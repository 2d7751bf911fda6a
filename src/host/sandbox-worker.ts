/** The script of the thread that runs a program. It loads its part while the program is being built. */
import { parentPort, workerData } from "node:worker_threads";
import { isWasmModule } from "../object/wasm.ts";
import { QuernError } from "../source/error.ts";
import { tuneForModule } from "./engine-flags.ts";
import { keptStreams } from "./kept-streams.ts";
import { loadPart } from "./load-bundle.ts";
import { NodeSystem } from "./node-system.ts";
import type { ProgramRunner, SandboxMessage, SandboxTask } from "./system.ts";

const MOST_FRAMES = 1000;

const runner = loadPart(workerData, import.meta.dirname) as unknown as ProgramRunner;
const send = (message: SandboxMessage): void => parentPort?.postMessage(message);

parentPort?.once("message", (task: SandboxTask) => {
  const { program, input } = task;
  if (isWasmModule(program)) tuneForModule(program);
  Error.stackTraceLimit = MOST_FRAMES;
  const streams = input && keptStreams(input, (stream, bytes) => send({ stream, bytes }));
  try {
    send({
      ending: runner.runProgram(task, new NodeSystem(streams, () => send({ hasStarted: true }))),
    });
  } catch (error) {
    if (!(error instanceof QuernError)) throw error;
    send({ refusal: error.message });
  }
});
