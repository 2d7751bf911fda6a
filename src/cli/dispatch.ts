/** Runs a command, and turns whatever stops it into a message and a status. */
import type { Host } from "../host/host.ts";
import { QuernError } from "../source/error.ts";
import type { Command } from "./command.ts";
import { expandResponseFiles } from "./response-files.ts";

export function withResponseFiles(command: Command): Command {
  return (args, host) => command(expandResponseFiles(args, host), host);
}

/** `program` is what messages call it. */
export function runCommand(
  program: string,
  command: Command,
  args: readonly string[],
  host: Host,
): number | Promise<number> {
  const fail = (error: unknown): number => {
    host.writeError(describeError(program, error));
    return 1;
  };
  try {
    const status = command(args, host);
    return typeof status === "number" ? status : status.catch(fail);
  } catch (error) {
    return fail(error);
  }
}

function describeError(program: string, error: unknown): string {
  if (error instanceof QuernError)
    return error.message.replace(/^(?! )/gm, `${program}: error: `) + "\n";
  const detail = error instanceof Error ? error.stack : String(error);
  return `${program}: internal error: this is a bug in Quern, not in your program\n${detail}\n`;
}
