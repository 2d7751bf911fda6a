import { applyFlags } from "../driver/flags/parse.ts";
import { Job } from "../driver/job.ts";
import type { Command } from "./command.ts";
import { runCompiler } from "./compile.ts";
import { BUILD_HELP } from "./help.ts";

export const build: Command = (args, host) => {
  const job = Job.forCommand(host.system);
  applyFlags(job, args);
  if (job.product === "linked") job.output ??= job.programName + outputExtension(job);
  return runCompiler(job, host, BUILD_HELP);
};

function outputExtension({ linkKind, target, isForVm, isAddon }: Job): string {
  if (isAddon) return ".node";
  if (isForVm) return ".qbc";
  return linkKind === "library" ? ".js" : target.cpu === "wasm32" ? ".wasm" : "";
}
