import { applyFlags } from "../driver/flags/parse.ts";
import { Job } from "../driver/job.ts";
import { MemoryHost } from "../host/memory.ts";
import { QuernError } from "../source/error.ts";
import type { Command } from "./command.ts";
import { runCompiler } from "./compile.ts";
import { RUN_HELP } from "./help.ts";
import { expandResponseFiles } from "./response-files.ts";

/** Expands response files itself, since the program's own arguments must stay as they are. */
export const run: Command = (args, host) => {
  const separator = args.includes("--") ? args.indexOf("--") : args.length;
  const job = new Job("build");
  applyFlags(job, expandResponseFiles(args.slice(0, separator), host));
  if (job.product !== "linked") return runCompiler(job, host, RUN_HELP);
  if (job.output !== undefined || job.linkKind !== "executable") {
    throw new QuernError("nothing is kept of a program that is run; use 'quern build'");
  }
  if (job.target.cpu !== "x86_64")
    throw new QuernError(`programs for ${job.target.name} cannot be run; use 'quern build'`);
  const capturing = new MemoryHost(host);
  job.output = MemoryHost.OUTPUT;
  const status = runCompiler(job, capturing, RUN_HELP);
  const executable = capturing.output;
  if (executable === undefined) return status;
  return host.runProgram(executable, job.programName, args.slice(separator + 1));
};
