/** Decides when work is worth sharing among threads. Results never depend on the answer. */
import type { Host, Workers } from "../host/host.ts";
import type { Job } from "./job.ts";
import type { Task } from "./tasks.ts";

/** Each thread compiles Quern's own code anew and has its own heap, so more than this seldom pays. */
const DEFAULT_THREAD_LIMIT = 4;
/** Beside each thread, V8's optimiser keeps another processor busy. */
const PROCESSORS_PER_THREAD = 2;
const THREAD_LIMIT = 64;
/** So many copies of a process are worth making for the least work that is worth a thread. */
const FORKS_PER_SHARE = 8;

export interface Work<Item, Result> {
  sizeOf(item: Item): number;
  /** Below this total size the work stays on one thread, unless the job names a thread count. */
  readonly leastSize: number;
  /** From this size on, the work outlasts V8's optimiser, and so can use every processor. */
  readonly longSize?: number;
  /** The task that lets a worker do these items, which come largest first. */
  describe(ordered: readonly Item[]): Task;
  /** Told, before each item that this thread does, what share of the total size has been begun. */
  advance?(share: number): void;
  run(item: Item): Result;
}

export class Threads {
  private workers: Workers | undefined = undefined;

  constructor(
    private readonly job: Job,
    private readonly host: Host,
  ) {}

  /** Starts the workers if the job may have any, and if it pays to do so before they are needed. */
  start(): void {
    if (!this.host.forksWorkers) this.startUpTo(THREAD_LIMIT);
  }

  private startUpTo(mostUseful: number, perThread = PROCESSORS_PER_THREAD): void {
    const { job, host } = this;
    // Timings and dumps would be lost or interleaved.
    if (this.workers !== undefined || job.timesPasses || job.dumpedPasses.length > 0) return;
    if (job.observer !== undefined) return;
    const affordable = host.forksWorkers
      ? host.processorCount
      : Math.min(Math.floor(host.processorCount / perThread), DEFAULT_THREAD_LIMIT);
    const count = job.threads ?? Math.min(affordable, mostUseful);
    if (count > 1) this.workers = host.startWorkers(Math.min(count, THREAD_LIMIT) - 1);
  }

  stop(): void {
    this.workers?.stop();
    this.workers = undefined;
  }

  /** Like `items.map(work.run)`, down to which error is thrown. */
  map<Item, Result>(items: readonly Item[], work: Work<Item, Result>): Result[] {
    const sizes = items.length > 1 ? items.map(work.sizeOf) : [];
    const total = sizes.reduce((sum, size) => sum + size, 0);
    const shares = total / work.leastSize;
    const mostUseful = this.host.forksWorkers
      ? Math.floor(shares * FORKS_PER_SHARE)
      : Math.floor(shares) * THREAD_LIMIT;
    const isWorthSharing = this.job.threads === undefined ? mostUseful > 1 : total > 0;
    const isLong = total >= (work.longSize ?? Number.POSITIVE_INFINITY);
    if (isWorthSharing) this.startUpTo(mostUseful, isLong ? 1 : PROCESSORS_PER_THREAD);
    if (!isWorthSharing || this.workers === undefined) return items.map(reporting(work, sizes));

    const order = sizes.map((_, index) => index).sort((a, b) => sizes[b] - sizes[a]);
    const ordered = order.map((index) => items[index]);
    const run = reporting(
      work,
      order.map((index) => sizes[index]),
    );
    const shared = this.workers.share(
      () => work.describe(ordered),
      ordered.length,
      (index) => run(ordered[index], index),
    );
    const results = new Map(order.map((index, place) => [index, shared[place]]));
    // An item that failed is done again here, in order, so that its error comes out as usual.
    return items.map((item, index) => results.get(index) ?? work.run(item));
  }
}

/** `work.run`, for items of these sizes that are begun in order. */
function reporting<Item, Result>(
  work: Work<Item, Result>,
  sizes: readonly number[],
): (item: Item, index: number) => Result {
  const starts = [0];
  for (const size of sizes) starts.push(starts[starts.length - 1] + size);
  return (item, index) => {
    work.advance?.(starts[index] / (starts[sizes.length] || 1));
    return work.run(item);
  };
}
