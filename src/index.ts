/**
 * Quern's API: the compiler as functions that take and return bytes. Only this file's declarations
 * ship, so its exported types name nothing from other files.
 */
import { listBytecode as list } from "./bytecode/listing.ts";
import { runCommandLine } from "./cli/main.ts";
import type { FileChecker } from "./driver/check/check.ts";
import { applyFlags } from "./driver/flags/parse.ts";
import { Job } from "./driver/job.ts";
import { libraryPaths } from "./driver/library/library.ts";
import { type Report, reportOn } from "./driver/report.ts";
import { runJob } from "./driver/run-job.ts";
import { describeEnding, partThatRuns, sandboxRequest, statusOf } from "./driver/sandbox.ts";
import { Session } from "./driver/session.ts";
import { MemoryHost } from "./host/memory.ts";
import { createNodeHost } from "./host/node.ts";
import { encodeText } from "./source/text.ts";
import { VERSION } from "./source/version.ts";

export const version: string = VERSION;

export interface BuildOptions {
  /** Paths of sources, objects and libraries, in `files` or on disk. */
  readonly inputs: readonly string[];
  /** Files held in memory, headers too. They hide those on disk that have the same path. */
  readonly files?: Readonly<Record<string, string | Uint8Array>>;
  /** What to make, if not an executable. Each of these takes a single source. */
  readonly emit?: "preprocessed" | "tokens" | "ast" | "lowered" | "ir" | "asm" | "object";
  /** The default is 2. */
  readonly optimize?: 0 | 1 | 2 | "s";
  readonly target?: string;
  readonly libc?: "bundled" | "system";
  /** How a script frees memory: by a tracing collector, which is the default, or by counts. */
  readonly memory?: "gc" | "rc";
  readonly includeFolders?: readonly string[];
  readonly defines?: Readonly<Record<string, string | number>>;
  readonly libraries?: readonly string[];
  readonly libraryFolders?: readonly string[];
  /** Makes a library for JavaScript, as `--library` does. This is its ES module's name. */
  readonly library?: string;
  /** Makes a Node-API add-on, as `--addon` does. */
  readonly addon?: boolean;
  /** Any other flags of `quern cc`. */
  readonly flags?: readonly string[];
}

/** Lines and columns count from 1, and columns are in bytes. */
export interface BuildLocation {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export interface BuildDiagnostic {
  readonly severity: "error" | "warning" | "note";
  readonly message: string;
  /** The warning's name as in `-Wname`, or "". */
  readonly name: string;
  /** Null for a fault that lies in no source line. */
  readonly location: BuildLocation | null;
}

export interface BuildResult {
  /** Text is UTF-8. */
  readonly output: Uint8Array;
  /** For a library, by name: the ES module, its declarations, and the output. */
  readonly libraryFiles: Readonly<Record<string, Uint8Array>>;
  /** The warnings, with their notes. */
  readonly diagnostics: readonly BuildDiagnostic[];
}

/** A build failed. The message is what the command line would print. */
export class BuildError extends Error {
  override readonly name = "BuildError";

  constructor(
    message: string,
    readonly diagnostics: readonly BuildDiagnostic[],
  ) {
    super(message);
  }
}

/** Does what `quern build` does, but returns the output. Throws a `BuildError` on failure. */
export function build(options: BuildOptions): BuildResult {
  const reports: Report[] = [];
  let output: Uint8Array = new Uint8Array(0);
  let libraryFiles: Record<string, Uint8Array> = {};
  const run = (): void => {
    const machine = createNodeHost();
    const job = createJob(options, machine.system);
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

export interface CheckOptions
  extends Pick<
    BuildOptions,
    "files" | "target" | "libc" | "memory" | "includeFolders" | "defines" | "flags"
  > {
  /** Paths of sources. With none, those that `compile_commands.json` lists are checked. */
  readonly inputs: readonly string[];
  /** That file or its folder, if it is not in the current folder or in `build`. */
  readonly compileCommands?: string;
  /** Also say why functions of a script stay generic. */
  readonly explain?: boolean;
}

export interface CheckNote {
  readonly location: BuildLocation | null;
  readonly message: string;
}

export interface CheckFinding extends CheckNote {
  /** The kind of fault, such as `leak`; a warning's name; or `compile-error`. */
  readonly rule: string;
  readonly severity: "error" | "warning" | "note";
  /** The steps that lead to the fault, in the order that they run. */
  readonly path: readonly CheckNote[];
  readonly notes: readonly CheckNote[];
}

/** Does what `quern check` does. Throws a `BuildError` only if the request itself is wrong. */
export function check(options: CheckOptions): CheckFinding[] {
  let findings: CheckFinding[] = [];
  const { hasErrors, text, entries } = reportOn(() => {
    const host = new MemoryHost(createNodeHost(), memoryFiles(options));
    const { checkFiles } = host.loadPart("check") as { checkFiles: FileChecker };
    const paths = options.inputs.map((path) => (path.startsWith("-") ? `./${path}` : path));
    const args = [...paths, ...sourceFlags(options), ...(options.flags ?? [])];
    findings = checkFiles({ ...options, args }, host);
  });
  if (hasErrors) throw new BuildError(text.trimEnd(), entries);
  return findings;
}

export interface RunOptions {
  /** What `build` made for the target `bytecode` or `wasm32-wasi`. */
  readonly program: Uint8Array;
  /** What it sees as its name, and messages call it. */
  readonly name?: string;
  readonly args?: readonly string[];
  /** Its standard input. */
  readonly input?: string | Uint8Array;
  /** By default it has no variables, and may use no folder. It starts in the first folder. */
  readonly environment?: Readonly<Record<string, string>>;
  readonly folders?: readonly string[];
  /** In bytes, and in seconds. */
  readonly maxMemory?: number;
  readonly timeout?: number;
  readonly maxTier?: "interpreter" | "baseline" | "optimizing";
  /** Any other flags of `quern run` that set the tiers. */
  readonly flags?: readonly string[];
}

export interface RunResult {
  /** As the command's. */
  readonly status: number;
  readonly ending: "exit" | "trap" | "memory" | "time";
  /** What the command would say of any ending but an exit, with the calls that led to a trap. */
  readonly message: string;
  readonly stdout: Uint8Array;
  readonly stderr: Uint8Array;
}

/** Runs a program in the sandbox, on a thread of its own. Rejects one that is damaged. */
export async function run(options: RunOptions): Promise<RunResult> {
  const { program, args = [], input = "", environment = {}, folders = [] } = options;
  const host = createNodeHost();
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

/** What `quern objdump` prints of bytecode. Throws if it is damaged. */
export function listBytecode(program: Uint8Array): string {
  return list(
    program,
    { showsSections: true, showsSymbols: false, showsCode: true },
    createNodeHost(),
  );
}

/** Runs a command line such as `["cc", "-c", "a.c"]` in this process, and gives its status. */
export function main(args: readonly string[]): number | Promise<number> {
  return runCommandLine(args, createNodeHost());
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

function createJob(options: BuildOptions, system: string): Job {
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
