/** Picks the command, and turns whatever stops it into a message and a status. */
import type { Host } from "../host/host.ts";
import { QuernError } from "../source/error.ts";
import { VERSION } from "../source/version.ts";
import { ar } from "./ar.ts";
import { asCommand } from "./as.ts";
import { build } from "./build.ts";
import { cc } from "./cc.ts";
import type { Command } from "./command.ts";
import { MAIN_HELP } from "./help.ts";
import { ld } from "./ld.ts";
import { load } from "./load.ts";
import { nm } from "./nm.ts";
import { objdump } from "./objdump.ts";
import { ranlib } from "./ranlib.ts";
import { repl } from "./repl.ts";
import { expandResponseFiles } from "./response-files.ts";
import { run } from "./run.ts";
import { strip } from "./strip.ts";

const COMMANDS: Record<string, Command> = {
  build,
  run,
  repl,
  check: (args, host) => (host.loadPart("check") as { check: Command }).check(args, host),
  lsp: (args, host) => (host.loadPart("lsp") as { lsp: Command }).lsp(args, host),
  cc,
  as: asCommand,
  ld,
  ar,
  ranlib,
  nm,
  strip,
  objdump,
  load,
};

export function runCommandLine(args: readonly string[], host: Host): number | Promise<number> {
  const [name, ...rest] = args;
  const isCommand = Object.hasOwn(COMMANDS, name);
  const fail = (error: unknown): number => {
    host.writeError(describeError(isCommand ? `quern ${name}` : "quern", error));
    return 1;
  };
  try {
    if (!isCommand) return runWithoutCommand(args, host);
    const command = COMMANDS[name];
    // The arguments of a program that is run are not ours to expand.
    const runsProgram = command === run || command === load;
    const status = command(runsProgram ? rest : expandResponseFiles(rest, host), host);
    return typeof status === "number" ? status : status.catch(fail);
  } catch (error) {
    return fail(error);
  }
}

function runWithoutCommand(args: readonly string[], host: Host): number {
  if (args.length === 0) {
    host.writeError(MAIN_HELP);
    return 1;
  }
  if (args[0] === "--version") host.writeOutput(`quern ${VERSION}\n`);
  else if (["--help", "-h", "help"].includes(args[0])) host.writeOutput(MAIN_HELP);
  else throw new QuernError(`unknown command '${args[0]}'; see 'quern --help'`);
  return 0;
}

function describeError(program: string, error: unknown): string {
  if (error instanceof QuernError)
    return error.message.replace(/^(?! )/gm, `${program}: error: `) + "\n";
  const detail = error instanceof Error ? error.stack : String(error);
  return `${program}: internal error: this is a bug in Quern, not in your program\n${detail}\n`;
}
