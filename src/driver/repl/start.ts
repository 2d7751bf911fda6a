/** Joins the two threads of a REPL session: the line editor on this one, and the machine on another. */
import type { Host } from "../../host/host.ts";
import type { Ending, SandboxTask, System } from "../../host/system.ts";
import { prompterOf, Terminal, type TerminalLink } from "../../host/terminal.ts";
import { VERSION } from "../../source/version.ts";
import type { Platform } from "../../vm/platform.ts";
import type { RunSettings } from "../../vm/run.ts";
import { Job } from "../job.ts";
import { describeEnding, sandboxRequest, statusOf } from "../sandbox.ts";
import { LinkedRuntime } from "../script/live/runtime.ts";
import { Session } from "../session.ts";
import { runCSession } from "./c.ts";
import { Conversation } from "./conversation.ts";
import { runScriptSession } from "./script.ts";

export type ReplLanguage = "ts" | "c";

/** Gives the exit status. The job is of another bundle's class. */
export type ReplStarter = (job: Job, host: Host, language: ReplLanguage) => Promise<number>;

export interface ReplSettings extends RunSettings {
  readonly repl: {
    readonly job: Job;
    readonly language: ReplLanguage;
    readonly link: TerminalLink;
  };
}

export const startRepl: ReplStarter = async (given, host, language) => {
  const job = Job.copyOf(given);
  job.inputs.push({ path: `repl.${language}`, language: language === "c" ? "c" : "javascript" });
  const request = sandboxRequest(job, host, new Uint8Array(0), [], [".", ...job.runFolders]);
  const sandbox = host.startSandbox("live");
  const terminal = new Terminal(language);
  const { link } = terminal;
  if (link.isInteractive)
    host.writeOutput(
      `Quern ${VERSION}, for ${language === "c" ? "C" : "TypeScript"}. Type .help for help.\n`,
    );
  try {
    const settings: ReplSettings = {
      ...(request.settings as RunSettings),
      repl: { job, language, link },
    };
    const { ending } = await sandbox.run({ ...request, settings });
    host.writeError(describeEnding(job, ending));
    return statusOf(ending);
  } finally {
    terminal.close();
  }
};

/** On the machine's thread. */
export function runRepl(task: SandboxTask, system: System, platform: Platform, host: Host): Ending {
  const { job, language, link } = (task.settings as ReplSettings).repl;
  const conversation = new Conversation(prompterOf(link), system);
  return language === "c"
    ? runCSession(task, platform, new Session(Job.copyOf(job), host), conversation)
    : runScriptSession(task, new LinkedRuntime(platform), host, conversation);
}
