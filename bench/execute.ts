// Runs outside commands for the benchmarks and the long suites.

import { spawn } from "node:child_process";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface Setting {
  cwd: string;
  /** A file in `cwd` that takes standard output, which is otherwise collected as text. */
  outputFile?: string;
  /** A limit in CPU seconds, so that a busy machine does not cause false timeouts. */
  cpuLimit?: number;
  /** Added to this process's environment. */
  env?: Record<string, string | undefined>;
}

export interface Outcome {
  /** The exit status, or the name of the signal that ended the process. */
  status: number | string;
  timedOut: boolean;
  stdout: string;
  stderr: string;
  seconds: number;
}

export interface Cost {
  wallSeconds: number;
  cpuSeconds: number;
  peakMegabytes: number;
}

/** A process that waits for ever uses no CPU, so its limit also sets a looser one on the clock. */
const WALL_SECONDS_PER_CPU_SECOND = 20;
const MAX_COLLECTED_CHARACTERS = 1 << 20;

export function execute(command: string[], setting: Setting): Promise<Outcome> {
  const { cwd, outputFile, cpuLimit } = setting;
  const limiter = cpuLimit ? ["prlimit", "--core=0", `--cpu=${cpuLimit}:${cpuLimit + 1}`] : [];
  const [program, ...args] = [...limiter, ...command];
  const output = outputFile === undefined ? "pipe" : openSync(join(cwd, outputFile), "w");
  const start = performance.now();
  const child = spawn(program, args, {
    cwd,
    stdio: ["ignore", output, "pipe"],
    // Loading extra certificates would add tens of milliseconds to every start of Node.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...setting.env },
    timeout: cpuLimit && cpuLimit * WALL_SECONDS_PER_CPU_SECOND * 1000,
    killSignal: "SIGKILL",
  });
  if (output !== "pipe") closeSync(output);
  const text = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream]?.setEncoding("utf8").on("data", (chunk: string) => {
      if (text[stream].length < MAX_COLLECTED_CHARACTERS) text[stream] += chunk;
    });
  }
  return new Promise((resolve, reject) => {
    child.on("error", reject);
    child.on("close", (code, signal) => {
      const seconds = (performance.now() - start) / 1000;
      const timedOut = child.killed || signal === "SIGXCPU";
      resolve({ status: code ?? String(signal), timedOut, seconds, ...text });
    });
  });
}

export async function mustExecute(command: string[], setting: Setting): Promise<Outcome> {
  const outcome = await execute(command, setting);
  if (outcome.status === 0) return outcome;
  throw new Error(`${command.join(" ")} ended with ${outcome.status}\n${outcome.stderr}`);
}

/** Runs a command that must succeed under GNU time, which also counts its child processes. */
export async function measure(command: string[], setting: Setting): Promise<Cost> {
  const report = join(setting.cwd, "time.txt");
  const { seconds } = await mustExecute(
    ["time", "-f", "%U %S %M", "-o", report, ...command],
    setting,
  );
  const [user, system, kilobytes] = readFileSync(report, "utf8").split(" ").map(Number);
  return { wallSeconds: seconds, cpuSeconds: user + system, peakMegabytes: kilobytes / 1024 };
}

export async function inScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "quern-scratch-"));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Splits the value of an option that holds a command or a list. */
export function words(text: string, separator: RegExp = /\s+/): string[] {
  return text.split(separator).filter((word) => word !== "");
}
