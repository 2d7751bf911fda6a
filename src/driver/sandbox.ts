/** Runs a built program in the sandbox, and puts the way that it ended into words. */
import { holdsScript } from "../bytecode/script.ts";
import type { Host, PartName } from "../host/host.ts";
import type { Ending, SandboxRequest, SourceCall } from "../host/system.ts";
import { QuernError } from "../source/error.ts";
import type { RunSettings } from "../vm/run.ts";
import type { Job } from "./job.ts";

/** As for a native program that aborts, that the kernel kills for its memory, or that `timeout` ends. */
const STATUSES = { trap: 134, memory: 137, time: 124 };
export const NO_COUNTING =
  "the VM has only the tracing collector; --memory rc needs a compiled program";
const MOST_LINES = 30;

/** The bundle that runs what a job builds, or the program that it names. */
export function partThatRuns(job: Job, program?: Uint8Array): PartName {
  const isScript = program === undefined ? job.isForVm && job.hasScript : holdsScript(program);
  return isScript ? "live" : "vm";
}

export function sandboxRequest(
  job: Job,
  host: Host,
  program: Uint8Array,
  args: readonly string[],
  folders: readonly string[],
): SandboxRequest {
  for (const folder of folders) {
    if (host.status(folder)?.kind !== "directory")
      throw new QuernError(`--dir ${folder}: no such folder`);
  }
  if (job.memory !== "gc" && partThatRuns(job, program) === "live")
    throw new QuernError(NO_COUNTING);
  const { memoryLimit, timeLimit, programName, tiers, isOpenWorld, profileOutput } = job;
  const settings: RunSettings = {
    path: job.files[0].path,
    tiers,
    verifies: job.code.verify,
    script: { isOpenWorld, infers: job.optimization !== "0", profileOutput },
  };
  return { program, args: [programName, ...args], folders, memoryLimit, timeLimit, settings };
}

export function statusOf(ending: Ending): number {
  return ending.kind === "exit" ? ending.status : STATUSES[ending.kind];
}

/** Empty for a program that exits. */
export function describeEnding(
  { programName, memoryLimit = 0, timeLimit }: Job,
  ending: Ending,
): string {
  switch (ending.kind) {
    case "exit":
      return "";
    case "trap":
      return `${programName}: trap: ${ending.cause}\n${describeCalls(ending.calls)}`;
    case "memory": {
      const megabytes = Number((memoryLimit / 2 ** 20).toFixed(2));
      return `${programName}: out of memory: it needs more than the ${megabytes} MB of --max-memory\n`;
    }
    case "time":
      return `${programName}: timed out: it ran for the ${timeLimit} s of --timeout\n`;
  }
}

export function describeCalls(calls: readonly SourceCall[]): string {
  const texts = calls.map(({ name, place }) => (place === "" ? name : `${name} at ${place}`));
  const lines: string[] = [];
  for (let index = 0; index < texts.length && lines.length < MOST_LINES; ) {
    const first = index;
    while (texts[index] === texts[first]) index++;
    lines.push(`  in ${texts[first]}${index - first > 1 ? ", recursively" : ""}\n`);
  }
  return lines.join("");
}
