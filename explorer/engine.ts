/** A worker that compiles or runs, so that the page never does. It can be ended in any loop. */
import type { Call, Reply, Services } from "../src/inspect/model.ts";
import type { RunEvent } from "../src/inspect/running/model.ts";

/** What a call rejects with when it is stopped, or when another takes its place. */
export class Stopped extends Error {}

export class Engine {
  private worker: Worker | undefined = undefined;
  private abandon: ((error: Error) => void) | undefined = undefined;

  get isBusy(): boolean {
    return this.abandon !== undefined;
  }

  call<Name extends keyof Services>(
    service: Name,
    request: Call<Name>["request"],
    onEvents?: (events: readonly RunEvent[]) => void,
  ): Promise<Awaited<ReturnType<Services[Name]>>> {
    this.stop();
    const worker = this.worker ?? new Worker("worker.js", { type: "module" });
    this.worker = worker;
    return new Promise((resolve, reject) => {
      this.abandon = reject;
      worker.onerror = ({ message }) =>
        this.end(new Error(message ?? "the compiler could not be loaded"));
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if (this.worker !== worker) return;
        if ("events" in data) {
          onEvents?.(data.events);
          return;
        }
        this.abandon = undefined;
        if ("failure" in data) reject(new Error(data.failure));
        else resolve(data.result as Awaited<ReturnType<Services[Name]>>);
      };
      worker.postMessage({ service, request });
    });
  }

  /** An idle worker stays, since it is warm. */
  stop(): void {
    if (this.isBusy) this.end(new Stopped());
  }

  private end(error: Error): void {
    this.worker?.terminate();
    this.abandon?.(error);
    this.worker = this.abandon = undefined;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
