import { isBytecode } from "../bytecode/container.ts";
import { holdsScript } from "../bytecode/script.ts";
import { applyFlags } from "../driver/flags/parse.ts";
import { BYTECODE_TARGET } from "../driver/flags/values.ts";
import { Job } from "../driver/job.ts";
import { describeEnding, partThatRuns, sandboxRequest, statusOf } from "../driver/sandbox.ts";
import { type Host, readRequiredFile } from "../host/host.ts";
import { MemoryHost } from "../host/memory.ts";
import type { Sandbox } from "../host/system.ts";
import { findTarget, WASM32_WASI } from "../ir/target.ts";
import { isWasmModule } from "../object/wasm.ts";
import { QuernError } from "../source/error.ts";
import { extensionOf } from "../source/path.ts";
import type { Command } from "./command.ts";
import { runCompiler } from "./compile.ts";
import { findEmulator } from "./emulator.ts";
import { RUN_HELP } from "./help.ts";
import { expandResponseFiles } from "./response-files.ts";

/** Expands response files itself, since the program's own arguments must stay as they are. */
export const run: Command = (args, host) => {
  const separator = args.includes("--") ? args.indexOf("--") : args.length;
  const job = Job.forCommand(host.system);
  applyFlags(job, expandResponseFiles(args.slice(0, separator), host));
  if (job.product !== "linked" || job.queries.length > 0) return runCompiler(job, host, RUN_HELP);
  if (job.output !== undefined || job.linkKind !== "executable") {
    throw new QuernError("nothing is kept of a program that is run; use 'quern build'");
  }
  const programArguments = args.slice(separator + 1);
  const runIn = async (sandbox: Sandbox, program: Uint8Array): Promise<number> => {
    const request = sandboxRequest(job, host, program, programArguments, [".", ...job.runFolders]);
    const { ending } = await sandbox.run(request);
    host.writeError(describeEnding(job, ending));
    return statusOf(ending);
  };
  const ready = readyProgram(job, host);
  if (ready !== undefined) return runIn(host.startSandbox(partThatRuns(job, ready)), ready);

  choosePlace(job, host);
  // The thread gets ready while the program is built.
  const sandbox = job.target.cpu === "wasm32" ? host.startSandbox(partThatRuns(job)) : undefined;
  const emulator = sandbox === undefined ? findEmulator(job.target, host) : undefined;
  const capturing = new MemoryHost(host);
  job.output = MemoryHost.OUTPUT;
  job.isRunAtOnce = true;
  const status = runCompiler(job, capturing, RUN_HELP);
  const executable = capturing.output;
  if (executable === undefined) {
    sandbox?.cancel();
    return status;
  }
  if (sandbox !== undefined) return runIn(sandbox, executable);
  return host.runProgram(executable, job.programName, programArguments, emulator);
};

/** The only input, if that is a WebAssembly module or bytecode already. */
function readyProgram(job: Job, host: Host): Uint8Array | undefined {
  const { files, inputs } = job;
  const hasLibrary = inputs.some((input) => typeof input === "string" && input.startsWith("-l"));
  if (files.length !== 1 || files[0].language !== "linker" || hasLibrary) return undefined;
  const { path } = files[0];
  const bytes = readRequiredFile(host, path);
  if (isWasmModule(bytes) || isBytecode(bytes)) {
    if (job.profileOutput !== undefined && !holdsScript(bytes))
      throw new QuernError(`${path}: is compiled already; give --write-profile when it is built`);
    // For any other target, bytecode is compiled first.
    return isBytecode(bytes) && job.hasChosenTarget && !job.isForVm ? undefined : bytes;
  }
  if (extensionOf(path) === ".wasm") throw new QuernError(`${path}: is not a WebAssembly module`);
  if (extensionOf(path) === ".qbc") throw new QuernError(`${path}: is not Quern bytecode`);
  return undefined;
}

/**
 * With no `--target`, the VM is for what asks for it, and for where nothing else would run.
 * A checked program, which bytecode cannot hold, is compiled for the same sandbox.
 */
function choosePlace(job: Job, host: Host): void {
  const hasLimit = job.memoryLimit !== undefined || job.timeLimit !== undefined;
  const wantsVm = job.wantsVm || job.files.some(({ path }) => extensionOf(path) === ".qbc");
  if (!job.hasChosenTarget) {
    if (wantsVm || hasLimit || findTarget(host.system) === undefined)
      job.chooseTarget(wantsVm || job.wantedChecks === 0 ? BYTECODE_TARGET : WASM32_WASI.name);
  } else if (job.wantsVm && !job.isForVm) {
    throw new QuernError(`the VM runs bytecode, and not programs for ${job.target.name}`);
  } else if (hasLimit && job.target.cpu !== "wasm32") {
    throw new QuernError("--max-memory and --timeout need the VM, or --target wasm32-wasi");
  }
}
