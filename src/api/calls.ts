/** The API's calls, on any host. */
import { listBytecode } from "../bytecode/listing.ts";
import type { FileChecker } from "../driver/check/check.ts";
import { applyFlags } from "../driver/flags/parse.ts";
import { Job } from "../driver/job.ts";
import { libraryPaths } from "../driver/library/library.ts";
import type { Observer } from "../driver/observer.ts";
import { type Report, reportOn } from "../driver/report.ts";
import { runJob } from "../driver/run-job.ts";
import { describeEnding, partThatRuns, sandboxRequest, statusOf } from "../driver/sandbox.ts";
import { Session } from "../driver/session.ts";
import type { Host } from "../host/host.ts";
import { MemoryHost } from "../host/memory.ts";
import { encodeText } from "../source/text.ts";
import {
  BuildError,
  type BuildOptions,
  type BuildResult,
  type CheckFinding,
  type CheckOptions,
  type RunOptions,
  type RunResult,
} from "./contract.ts";

export function buildOn(machine: Host, options: BuildOptions, observer?: Observer): BuildResult {
  const reports: Report[] = [];
  let output: Uint8Array = new Uint8Array(0);
  let libraryFiles: Record<string, Uint8Array> = {};
  const run = (): void => {
    const job = createJob(options, machine.system);
    job.observer = observer;
    const host = new MemoryHost(machine, job.memoryFiles);
    const paths = options.library === undefined ? undefined : libraryPaths(options.library);
    for (const path of Object.values(paths ?? {})) host.keep(path);
    runJob(new Session(job, host), (report) => reports.push(report));
    output = (paths === undefined ? host.output : host.kept.get(paths.module)) ?? output;
    if (paths !== undefined) libraryFiles = Object.fromEntries(host.kept);
  };
  reports.push(reportOn(run));
  const diagnostics = reports.flatMap((report) => report.entries);
  if (reports.some((report) => report.hasErrors)) {
    throw new BuildError(
      reports
        .map((report) => report.text)
        .join("")
        .trimEnd(),
      diagnostics,
    );
  }
  return { output, libraryFiles, diagnostics };
}

export function checkOn(machine: Host, options: CheckOptions): CheckFinding[] {
  let findings: CheckFinding[] = [];
  const { hasErrors, text, entries } = reportOn(() => {
    const host = new MemoryHost(machine, memoryFiles(options));
    const { checkFiles } = host.loadPart("check") as { checkFiles: FileChecker };
    const paths = options.inputs.map((path) => (path.startsWith("-") ? `./${path}` : path));
    const args = [...paths, ...sourceFlags(options), ...(options.flags ?? [])];
    findings = checkFiles({ ...options, args }, host);
  });
  if (hasErrors) throw new BuildError(text.trimEnd(), entries);
  return findings;
}

export async function runOn(host: Host, options: RunOptions): Promise<RunResult> {
  const { program, args = [], input = "", environment = {}, folders = [] } = options;
  const job = new Job("build", host.system);
  job.addFile(options.name ?? "program.qbc");
  applyFlags(job, [
    ...withFlag("--max-memory", [options.maxMemory]),
    ...withFlag("--timeout", [options.timeout]),
    ...withFlag("--max-tier", [options.maxTier]),
    ...(options.flags ?? []),
  ]);
  const request = sandboxRequest(job, host, program, args, folders);
  const { ending, output, errors } = await host.startSandbox(partThatRuns(job, program)).run({
    ...request,
    environment,
    input: typeof input === "string" ? encodeText(input) : input,
  });
  const message = describeEnding(job, ending).trimEnd();
  return { status: statusOf(ending), ending: ending.kind, message, stdout: output, stderr: errors };
}

export function listBytecodeOn(host: Host, program: Uint8Array): string {
  return listBytecode(program, { showsSections: true, showsSymbols: false, showsCode: true }, host);
}

function memoryFiles({ files = {} }: CheckOptions): Map<string, Uint8Array> {
  const bytesOf = (contents: string | Uint8Array): Uint8Array =>
    typeof contents === "string" ? encodeText(contents) : new Uint8Array(contents);
  return new Map(Object.entries(files).map(([path, contents]) => [path, bytesOf(contents)]));
}

/** The flags that decide how a source is read. */
function sourceFlags(options: CheckOptions): string[] {
  const defines = Object.entries(options.defines ?? {}).map(([name, value]) => `${name}=${value}`);
  return [
    ...withFlag("--target", [options.target]),
    ...withFlag("--libc", [options.libc]),
    ...withFlag("--memory", [options.memory]),
    ...withFlag("-I", options.includeFolders),
    ...withFlag("-D", defines),
  ];
}

export function createJob(options: BuildOptions, system: string): Job {
  const job = new Job("build", system);
  for (const [path, bytes] of memoryFiles(options)) job.memoryFiles.set(path, bytes);
  for (const path of options.inputs) job.addFile(path);
  applyFlags(job, [
    `-O${options.optimize ?? 2}`,
    ...sourceFlags(options),
    ...(options.addon ? ["--addon"] : []),
    ...withFlag("-L", options.libraryFolders),
    ...withFlag("-l", options.libraries),
    ...(options.flags ?? []),
  ]);
  if (options.emit !== undefined) job.stopAt(options.emit);
  if (options.library !== undefined) job.linkKind = "library";
  job.output = options.library ?? MemoryHost.OUTPUT;
  return job;
}

function withFlag(flag: string, values: readonly (string | number | undefined)[] = []): string[] {
  return values.flatMap((value) => (value === undefined ? [] : [flag, String(value)]));
}
