/**
 * Worker threads behind a synchronous interface. Threads claim items from a counter in shared
 * memory, and the calling thread claims them too, so no time is lost while workers start.
 */
import type { MessagePort, Worker } from "node:worker_threads";
import { attempt, type TaskOpener, type Workers } from "./host.ts";

interface Batch {
  readonly task: unknown;
  readonly count: number;
  /** Indexed by `Counter`. */
  readonly counters: Int32Array;
  /** Takes an `Answer` for each item that the worker claims. */
  readonly port: MessagePort;
}

type Answer = readonly [index: number, result: unknown];

enum Counter {
  Claimed,
  Answered,
}

/** Only the pages that are touched take memory. */
const STACK_MEGABYTES = 256;
const YOUNG_GENERATION_MEGABYTES = 48;
/** A worker that runs out of memory dies in silence, so its items are not awaited for ever. */
const LEAST_PATIENCE_MILLISECONDS = 10_000;
const DELEGATE_PATIENCE_MILLISECONDS = 600_000;

/** Loaded on demand, since few commands use threads. */
function threads(): typeof import("node:worker_threads") {
  return require("node:worker_threads");
}

function awaitAnswers(counters: Int32Array, count: number, patience: number): void {
  for (;;) {
    const answered = Atomics.load(counters, Counter.Answered);
    if (answered >= count) return;
    if (Atomics.wait(counters, Counter.Answered, answered, patience) === "timed-out") return;
  }
}

function drain(port: MessagePort): Answer[] {
  const { receiveMessageOnPort } = threads();
  const answers: Answer[] = [];
  for (let got = receiveMessageOnPort(port); got; got = receiveMessageOnPort(port)) {
    answers.push(got.message);
  }
  port.close();
  return answers;
}

export class NodeWorkers implements Workers {
  private readonly workers: Worker[] = [];

  constructor(script: string, count: number) {
    const resourceLimits = {
      stackSizeMb: STACK_MEGABYTES,
      maxYoungGenerationSizeMb: YOUNG_GENERATION_MEGABYTES,
    };
    while (this.workers.length < count) {
      const worker = new (threads().Worker)(script, { resourceLimits, execArgv: [] });
      // The work of a thread that fails is done by the others.
      worker.on("error", () => undefined).unref();
      this.workers.push(worker);
    }
  }

  share<Result>(
    describe: () => unknown,
    count: number,
    work: (index: number) => Result,
  ): (Result | undefined)[] {
    const started = performance.now();
    const counters = new Int32Array(new SharedArrayBuffer(8));
    // The first item is the largest, and this thread is the warmest.
    counters[Counter.Claimed] = 1;
    const ports = this.post(describe(), count, counters);
    const results = new Array<Result | undefined>(count).fill(undefined);
    let othersCount = count;
    for (let index = 0; index < count; index = Atomics.add(counters, Counter.Claimed, 1)) {
      results[index] = attempt(work, index);
      othersCount--;
    }
    const patience = Math.max(LEAST_PATIENCE_MILLISECONDS, 2 * (performance.now() - started));
    awaitAnswers(counters, othersCount, patience);
    for (const [index, result] of ports.flatMap(drain)) results[index] = result as Result;
    return results;
  }

  /** Has a worker do a task's first item, then stops the workers. */
  delegate(task: unknown): unknown {
    const counters = new Int32Array(new SharedArrayBuffer(8));
    const ports = this.post(task, 1, counters);
    awaitAnswers(counters, 1, DELEGATE_PATIENCE_MILLISECONDS);
    const answer = ports.flatMap(drain).at(0);
    this.stop();
    return answer?.[1];
  }

  private post(task: unknown, count: number, counters: Int32Array): MessagePort[] {
    return this.workers.map((worker) => {
      const { port1, port2 } = new (threads().MessageChannel)();
      worker.postMessage({ task, count, counters, port: port2 } satisfies Batch, [port2]);
      return port1;
    });
  }

  stop(): void {
    for (const worker of this.workers) worker.terminate();
  }
}

/** What a worker thread runs. */
export function serveBatches(open: TaskOpener): void {
  threads().parentPort?.on("message", ({ task, count, counters, port }: Batch) => {
    if (Atomics.load(counters, Counter.Claimed) >= count) return;
    const work = open(task);
    const claim = (): number => Atomics.add(counters, Counter.Claimed, 1);
    for (let index = claim(); index < count; index = claim()) {
      port.postMessage([index, attempt(work, index)] satisfies Answer);
      Atomics.add(counters, Counter.Answered, 1);
      Atomics.notify(counters, Counter.Answered);
    }
  });
}
