/** One job as it runs: what it has read, where its results go, and how long each stage took. */
import type { IncludeDirectory } from "../front/c/preprocess/headers.ts";
import type { FileReader, FileStatus, Host } from "../host/host.ts";
import type { OptimizeOptions } from "../opt/optimize.ts";
import type { Profiling } from "../profile/format.ts";
import { QuernError } from "../source/error.ts";
import { checksOf } from "./checked/options.ts";
import { findCommands } from "./commands.ts";
import type { Job } from "./job.ts";
import { readProfiling } from "./profiles.ts";
import { Progress } from "./progress.ts";
import { Threads } from "./threads.ts";
import { Toolchain } from "./toolchain.ts";

export function rememberingReader(files: FileReader): FileReader {
  const contents = new Map<string, Uint8Array | undefined>();
  return {
    status: (path) => files.status(path),
    readFile: (path) => {
      if (!contents.has(path)) contents.set(path, files.readFile(path));
      return contents.get(path);
    },
  };
}

export class Session implements FileReader {
  readonly toolchain: Toolchain;
  readonly includeDirectories: readonly IncludeDirectory[];
  /** Reads each header once, however many units include it. */
  readonly headerFiles: FileReader;
  threads: Threads;
  progress: Progress;
  /** A set of `Check`. */
  readonly checks: number;
  optimizeOptions: OptimizeOptions;
  private stageTimes = new Map<string, number>();
  private readonly passTimes = new Map<string, number>();
  private knownProfiling: Profiling | undefined;
  readonly pathsRead = new Set<string>();

  constructor(
    readonly job: Job,
    readonly host: Host,
    headerFiles?: FileReader,
  ) {
    this.headerFiles = headerFiles ?? rememberingReader(this);
    // Which C library to use depends on what the inputs are.
    findCommands(job, host);
    this.toolchain = new Toolchain(job, host);
    this.includeDirectories = this.toolchain.includeDirectories();
    this.checks = checksOf(job, this.toolchain.libc);
    this.threads = new Threads(job, host);
    this.progress = new Progress(host, job.dumpedPasses.length > 0 ? undefined : job.startTime);
    this.optimizeOptions = {
      level: job.optimization === "0" ? 0 : job.optimization === "1" ? 1 : 2,
      forSize: job.optimization === "s",
      keepsCallsApart: job.hasScript || job.isForVm,
      isFreestanding: !job.mayCallMemoryFunctions,
      disable: job.disabledPasses,
      dump: job.dumpedPasses,
      print: (text) => host.writeError(text),
      verify: job.code.verify,
      observer: job.observer?.changed,
      advance: (share) => this.progress.report("optimising", share),
      times: job.timesPasses ? this.passTimes : undefined,
    };
    for (const { path } of job.files) this.noteInput(path);
  }

  /** For a part of the work that has settings of its own. It shares the threads and the timings. */
  forJob(job: Job): Session {
    const part = new Session(job, this.host, this.headerFiles);
    part.threads = this.threads;
    part.progress = this.progress;
    part.stageTimes = this.stageTimes;
    part.optimizeOptions = { ...part.optimizeOptions, times: this.optimizeOptions.times };
    return part;
  }

  /** Read once, however many units want it. */
  get profiling(): Profiling | undefined {
    this.knownProfiling ??= readProfiling(this);
    return this.knownProfiling;
  }

  noteInput(path: string): void {
    this.pathsRead.add(path);
  }

  readFile(path: string): Uint8Array | undefined {
    const bytes = this.host.readFile(path);
    if (bytes !== undefined) this.noteInput(path);
    return bytes;
  }

  status(path: string): FileStatus | undefined {
    return this.host.status(path);
  }

  /** Refuses an output that would replace a file that the job reads, under any name. */
  checkOutput(path: string): void {
    const output = path === "-" ? undefined : this.host.status(path);
    if (output?.kind !== "file") return;
    for (const input of this.pathsRead) {
      if (this.host.status(input)?.identity !== output.identity) continue;
      throw new QuernError(`the output '${path}' would replace the input '${input}'`);
    }
  }

  write(path: string, bytes: Uint8Array, isExecutable = false): void {
    this.checkOutput(path);
    this.progress.clear();
    this.host.writeFile(path, bytes, isExecutable);
  }

  timed<Result>(stage: string, work: () => Result): Result {
    if (!this.job.timesPasses) return work();
    const start = performance.now();
    const result = work();
    this.stageTimes.set(stage, (this.stageTimes.get(stage) ?? 0) + performance.now() - start);
    return result;
  }

  /** When there is nothing more to do. */
  finish(): void {
    this.progress.clear();
    if (!this.job.timesPasses) return;
    const rows = (times: Map<string, number>, label: string): string[] =>
      [...times].map(([name, time]) => `${time.toFixed(1).padStart(9)} ms  ${label}${name}\n`);
    this.host.writeError([...rows(this.stageTimes, ""), ...rows(this.passTimes, "pass ")].join(""));
  }
}
