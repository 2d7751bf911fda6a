/** Gives a program a worker of its own, so that it can be stopped in any loop. */

import { QuernError } from "../../source/error.ts";
import { joinBytes } from "../../source/text.ts";
import type {
  Ending,
  Sandbox,
  SandboxMessage,
  SandboxRequest,
  SandboxResult,
  SandboxTask,
} from "../system.ts";

declare class Worker {
  constructor(url: URL, options: { type: "module" });
  onmessage: (event: { data: SandboxMessage }) => void;
  onerror: (event: { message?: string }) => void;
  postMessage(task: SandboxTask): void;
  terminate(): void;
}

/** The longest that a timer can be set for. */
const LONGEST_WAIT = 2 ** 31 - 1;

export class BrowserSandbox implements Sandbox {
  private worker: Worker | undefined = undefined;

  constructor(private readonly site: URL) {}

  cancel(): void {
    this.worker?.terminate();
  }

  async run(request: SandboxRequest): Promise<SandboxResult> {
    if (request.folders.length > 0) throw new QuernError("a browser has no folders to grant");
    const url = new URL("sandbox.js", this.site);
    const worker = new Worker(url, { type: "module" });
    this.worker = worker;
    const wait = Math.min((request.timeLimit ?? Infinity) * 1000, LONGEST_WAIT);
    const kept: Uint8Array[][] = [[], [], []];
    let timer: ReturnType<typeof setTimeout> | undefined;
    try {
      const ending = await new Promise<Ending>((resolve, reject) => {
        worker.onerror = ({ message }) => reject(new Error(message ?? `cannot load ${url}`));
        worker.onmessage = ({ data }) => {
          if ("stream" in data) kept[data.stream].push(data.bytes);
          else if ("hasStarted" in data) timer = setTimeout(() => resolve({ kind: "time" }), wait);
          else if ("ending" in data) resolve(data.ending);
          else reject(new QuernError(data.refusal));
        };
        worker.postMessage({ environment: {}, ...request, grants: [] });
      });
      return { ending, output: joinBytes(kept[1]), errors: joinBytes(kept[2]) };
    } finally {
      clearTimeout(timer);
      this.cancel();
    }
  }
}
