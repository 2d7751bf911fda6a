/**
 * Gives a program a thread of its own: for a stack as deep as a native program's, and so that it
 * can be stopped in any loop.
 */
import { realpathSync } from "node:fs";
import { QuernError } from "../source/error.ts";
import type { PartName } from "./host.ts";
import type {
  Ending,
  Grant,
  Sandbox,
  SandboxMessage,
  SandboxRequest,
  SandboxResult,
  SandboxTask,
} from "./system.ts";

const STACK_MEGABYTES = 64;
/** The longest that a timer can be set for. */
const LONGEST_WAIT = 2 ** 31 - 1;

export class NodeSandbox implements Sandbox {
  private readonly worker: import("node:worker_threads").Worker;

  constructor(folder: string, part: PartName) {
    // Loaded here because it would add milliseconds to the start of every other command.
    const { Worker } = require("node:worker_threads") as typeof import("node:worker_threads");
    // The program writes to the descriptors itself. The thread's own streams only carry warnings.
    this.worker = new Worker(`${folder}/sandbox-worker.cjs`, {
      workerData: part,
      resourceLimits: { stackSizeMb: STACK_MEGABYTES },
      execArgv: [],
      stdout: true,
      stderr: true,
    });
    this.worker.unref();
  }

  cancel(): void {
    this.worker.terminate();
  }

  async run(request: SandboxRequest): Promise<SandboxResult> {
    const { worker } = this;
    const { timeLimit, input } = request;
    const kept: Uint8Array[][] = [[], [], []];
    let timer: NodeJS.Timeout | undefined;
    try {
      const ending = await new Promise<Ending>((resolve, reject) => {
        const startTimer = (): void => {
          if (timeLimit === undefined) return;
          timer = setTimeout(
            () => resolve({ kind: "time" }),
            Math.min(timeLimit * 1000, LONGEST_WAIT),
          );
        };
        worker.on("error", reject).on("message", (message: SandboxMessage) => {
          if ("stream" in message) kept[message.stream].push(message.bytes);
          else if ("hasStarted" in message) startTimer();
          else if ("ending" in message) resolve(message.ending);
          else reject(new QuernError(message.refusal));
        });
        // A thread that waits in a system call cannot be stopped. Once Node has opened a stream,
        // a call on it that would wait fails instead, and the program's host tries again.
        if (timeLimit !== undefined && input === undefined)
          for (const stream of ["stdin", "stdout"]) Reflect.get(process, stream);
        worker.ref();
        worker.postMessage(taskOf(request));
      });
      const [, output, errors] = kept.map((chunks) => new Uint8Array(Buffer.concat(chunks)));
      return { ending, output, errors };
    } finally {
      clearTimeout(timer);
      this.cancel();
    }
  }
}

function taskOf(request: SandboxRequest): SandboxTask {
  const { resolve, sep } = require("node:path") as typeof import("node:path");
  // WASI's paths have neither drives nor backslashes.
  const nameOf = (folder: string): string =>
    sep === "/"
      ? resolve(folder)
      : resolve(folder)
          .replace(/^[A-Za-z]:/, "")
          .replaceAll(sep, "/");
  const grants = request.folders.map((folder): Grant => {
    return { name: nameOf(folder), path: realpathSync.native(folder).replaceAll(sep, "/") };
  });
  const environment = { ...(request.environment ?? (process.env as Record<string, string>)) };
  if (grants.length === 0) return { ...request, environment, grants };
  environment.PWD = grants[0].name;
  return { ...request, environment, grants: [{ ...grants[0], name: "." }, ...grants] };
}
