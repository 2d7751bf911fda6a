/** The queue of microtasks. A job is its own link, so that queueing one allocates nothing. */
import { Cell } from "../../heap/cell.ts";
import type { Value } from "../../system.ts";
import { call0 } from "../core/call.ts";
import { defineProperties } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { throwTypeError } from "../core/errors.ts";
import { isCallable } from "../core/function.ts";
import { GlobalObject } from "../core/prototypes.ts";
import { asyncContext, enterAsyncContext } from "./context.ts";

export abstract class Job extends Cell {
  following: Job | undefined = undefined;
  context: Value = asyncContext();

  abstract run(): void;
}

class JobQueue extends Cell {
  first: Job | undefined = undefined;
  last: Job | undefined = undefined;

  /** @inline */
  add(job: Job): void {
    const last = this.last;
    if (last === undefined) this.first = job;
    else last.following = job;
    this.last = job;
  }

  /** @inline */
  take(): Job | undefined {
    const job = this.first;
    if (job === undefined) return undefined;
    const following = job.following;
    this.first = following;
    if (following === undefined) this.last = undefined;
    else job.following = undefined;
    return job;
  }
}

const microtasks = new JobQueue();
const afterMicrotasks = new JobQueue();
let isEntryUnsettled: boolean = false;

export function enqueueJob(job: Job): void {
  microtasks.add(job);
}

/** For a job that waits until no microtask is left. */
export function enqueueLateJob(job: Job): void {
  afterMicrotasks.add(job);
}

/** Throws what a callback throws, or the reason of a rejection that nothing has handled. */
export function runJobs(): void {
  for (;;) {
    const job = microtasks.take() ?? afterMicrotasks.take();
    if (job === undefined) return;
    enterAsyncContext(job.context);
    job.run();
  }
}

/** Whether the entry module is still waiting in a top-level `await`. */
export function hasUnsettledModule(): boolean {
  return isEntryUnsettled;
}

export function noteEntryUnsettled(isUnsettled: boolean): void {
  isEntryUnsettled = isUnsettled;
}

class CallbackJob extends Job {
  constructor(private readonly callback: Value) {
    super();
  }

  run(): void {
    call0(this.callback, undefined);
  }
}

defineProperties(
  GlobalObject,
  {
    queueMicrotask(callback: Value): undefined {
      if (!isCallable(callback)) throwTypeError('The "callback" argument must be of type function');
      enqueueJob(new CallbackJob(callback));
      return undefined;
    },
  },
  Attributes.Plain,
);
