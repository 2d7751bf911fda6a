/** Runs a WebAssembly program, and reports a trap with the calls that led to it. */
import type { Host } from "../host/host.ts";
import { QuernError } from "../source/error.ts";

/** What a native program gives when it aborts. */
const TRAP_STATUS = 134;
const MOST_LINES = 30;

export async function runModule(
  host: Host,
  module: Uint8Array,
  args: readonly string[],
  folders: readonly string[],
): Promise<number> {
  for (const folder of folders) {
    if (host.status(folder)?.kind !== "directory")
      throw new QuernError(`--dir ${folder}: no such folder`);
  }
  const outcome = await host.runModule(module, args, folders);
  if ("status" in outcome) return outcome.status;
  host.writeError(`${args[0]}: trap: ${outcome.trap}\n${describeCalls(outcome.functions)}`);
  return TRAP_STATUS;
}

function describeCalls(functions: readonly string[]): string {
  const lines: string[] = [];
  for (let index = 0; index < functions.length && lines.length < MOST_LINES; ) {
    const first = index;
    while (functions[index] === functions[first]) index++;
    lines.push(`  in ${functions[first]}${index - first > 1 ? ", recursively" : ""}\n`);
  }
  return lines.join("");
}
