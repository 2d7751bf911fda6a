/** Picks the command. */
import type { Host } from "../host/host.ts";
import { QuernError } from "../source/error.ts";
import { VERSION } from "../source/version.ts";
import type { Command } from "./command.ts";
import { runCommand, withResponseFiles } from "./dispatch.ts";
import { MAIN_HELP } from "./help.ts";
import { load } from "./load.ts";
import { objdump } from "./objdump.ts";
import { repl } from "./repl.ts";
import { run } from "./run.ts";
import { TOOLS } from "./tools.ts";

const OTHER_COMMANDS = new Map<string, Command>([
  ["run", run],
  ["repl", repl],
  ["check", (args, host) => (host.loadPart("check") as { check: Command }).check(args, host)],
  ["lsp", (args, host) => (host.loadPart("lsp") as { lsp: Command }).lsp(args, host)],
  [
    "explore",
    (args, host) => (host.loadPart("explore") as { explore: Command }).explore(args, host),
  ],
  ["objdump", objdump],
  ["load", load],
]);

export function runCommandLine(args: readonly string[], host: Host): number | Promise<number> {
  const [name, ...rest] = args;
  const command = TOOLS.get(name) ?? OTHER_COMMANDS.get(name);
  if (command === undefined) return runCommand("quern", runWithoutCommand, args, host);
  // The arguments of a program that is run are not ours to expand.
  const runsProgram = command === run || command === load;
  return runCommand(
    `quern ${name}`,
    runsProgram ? command : withResponseFiles(command),
    rest,
    host,
  );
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
