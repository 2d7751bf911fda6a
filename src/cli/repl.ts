/** `quern repl`: TypeScript or C, an entry at a time, in a machine that lives as long as the session. */
import { applyFlags } from "../driver/flags/parse.ts";
import { BYTECODE_TARGET } from "../driver/flags/values.ts";
import { Job } from "../driver/job.ts";
import type { ReplLanguage, ReplStarter } from "../driver/repl/start.ts";
import { QuernError } from "../source/error.ts";
import type { Command } from "./command.ts";
import { REPL_HELP } from "./help.ts";

const LANGUAGES: Readonly<Record<string, ReplLanguage>> = {
  c: "c",
  ts: "ts",
  typescript: "ts",
  js: "ts",
  javascript: "ts",
};

export const repl: Command = (args, host) => {
  if (args.includes("--help") || args.includes("-h")) {
    host.writeOutput(REPL_HELP);
    return 0;
  }
  const words = args.flatMap((word) =>
    word.startsWith("--lang=") ? word.split(/=(.*)/, 2) : word,
  );
  const at = words.indexOf("--lang");
  const [, name = ""] = at < 0 ? ["", "ts"] : words.splice(at, 2);
  if (!Object.hasOwn(LANGUAGES, name))
    throw new QuernError(`--lang takes 'ts' or 'c', not '${name}'`);
  const job = new Job("build");
  job.chooseTarget(BYTECODE_TARGET);
  applyFlags(job, words);
  if (job.files.length > 0) {
    const way = LANGUAGES[name] === "c" ? "#include" : "import";
    throw new QuernError(
      `${job.files[0].path}: the REPL takes no files; use ${way} in it, or pipe the file in`,
    );
  }
  if (!job.isForVm) throw new QuernError("the REPL runs in the VM, and takes no other target");
  return (host.loadPart("live") as { startRepl: ReplStarter }).startRepl(
    job,
    host,
    LANGUAGES[name],
  );
};
