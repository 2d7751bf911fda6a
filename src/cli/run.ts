import { applyFlags } from "../driver/flags/parse.ts";
import { Job } from "../driver/job.ts";
import { type Host, readRequiredFile } from "../host/host.ts";
import { MemoryHost } from "../host/memory.ts";
import { isWasmModule } from "../object/wasm.ts";
import { QuernError } from "../source/error.ts";
import { extensionOf } from "../source/path.ts";
import type { Command } from "./command.ts";
import { runCompiler } from "./compile.ts";
import { findEmulator } from "./emulator.ts";
import { RUN_HELP } from "./help.ts";
import { expandResponseFiles } from "./response-files.ts";
import { runModule } from "./run-module.ts";

/** Expands response files itself, since the program's own arguments must stay as they are. */
export const run: Command = (args, host) => {
  const separator = args.includes("--") ? args.indexOf("--") : args.length;
  const job = new Job("build", host.system);
  applyFlags(job, expandResponseFiles(args.slice(0, separator), host));
  if (job.product !== "linked" || job.queries.length > 0) return runCompiler(job, host, RUN_HELP);
  if (job.output !== undefined || job.linkKind !== "executable") {
    throw new QuernError("nothing is kept of a program that is run; use 'quern build'");
  }
  const programArguments = args.slice(separator + 1);
  const runInWasi = (module: Uint8Array): Promise<number> =>
    runModule(host, module, [job.programName, ...programArguments], job.runFolders);
  const ready = readyModule(job, host);
  if (ready !== undefined) return runInWasi(ready);

  const isWasm = job.target.cpu === "wasm32";
  const emulator = isWasm ? undefined : findEmulator(job.target, host);
  const capturing = new MemoryHost(host);
  job.output = MemoryHost.OUTPUT;
  const status = runCompiler(job, capturing, RUN_HELP);
  const executable = capturing.output;
  if (executable === undefined) return status;
  if (isWasm) return runInWasi(executable);
  return host.runProgram(executable, job.programName, programArguments, emulator);
};

/** The only input, if that is a WebAssembly module already. */
function readyModule({ files }: Job, host: Host): Uint8Array | undefined {
  if (files.length !== 1 || files[0].language !== "linker") return undefined;
  const { path } = files[0];
  const bytes = readRequiredFile(host, path);
  if (isWasmModule(bytes)) return bytes;
  if (extensionOf(path) === ".wasm") throw new QuernError(`${path}: is not a WebAssembly module`);
  return undefined;
}
