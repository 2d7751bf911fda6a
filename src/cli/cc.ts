import { applyFlags } from "../driver/flags/parse.ts";
import { Job } from "../driver/job.ts";
import type { Command } from "./command.ts";
import { runCompiler } from "./compile.ts";
import { CC_HELP } from "./help.ts";

export const cc: Command = (args, host) => {
  const job = new Job("cc", host.system);
  applyFlags(job, args);
  return runCompiler(job, host, CC_HELP);
};
