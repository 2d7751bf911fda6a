import { applyFlags } from "../driver/flags/parse.ts";
import { Job } from "../driver/job.ts";
import { connectToEditor } from "../host/node-editor.ts";
import { serve } from "../lsp/server.ts";
import { Workspace } from "../lsp/workspace.ts";
import { QuernError } from "../source/error.ts";
import type { Command } from "./command.ts";
import { LSP_HELP } from "./help.ts";

/** What editors add by themselves. The library reads the second from the process's arguments. */
const EDITOR_FLAG = /^--(stdio$|clientProcessId=)/;

export const lsp: Command = (args, host) => {
  const flags = args.filter((flag) => !EDITOR_FLAG.test(flag));
  const job = new Job("cc", host.system);
  applyFlags(job, flags);
  if (job.queries.includes("--help")) {
    host.writeOutput(LSP_HELP);
    return 0;
  }
  if (job.files.length > 0)
    throw new QuernError("the editor names the files; give only flags here");
  serve(connectToEditor(), new Workspace(host, flags));
  // The connection ends the process, when the editor says so or goes away.
  return new Promise(() => undefined);
};
