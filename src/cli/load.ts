import { runtimeFolder } from "../driver/toolchain.ts";
import { readRequiredFile } from "../host/host.ts";
import { X86_64_LINUX } from "../ir/target.ts";
import { QuernError } from "../source/error.ts";
import { baseNameOf } from "../source/path.ts";
import type { Command } from "./command.ts";

const HELP = `Usage: quern load [--trace] PROGRAM [ARGUMENT]...
Runs a program through Quern's own loader instead of the kernel's.
  --trace  Print each step, and each function as it is bound, to standard error
`;

/** The loader itself is a native program, built from runtime/load. */
export const load: Command = (args, host) => {
  const traces = args[0] === "--trace";
  const [path, ...rest] = args.slice(traces ? 1 : 0);
  if (path === "--help") {
    host.writeOutput(HELP);
    return 0;
  }
  if (path === undefined) throw new QuernError("no program given");
  if (path.startsWith("-")) throw new QuernError(`unrecognized option '${path}'`);
  const loader = readRequiredFile(host, `${runtimeFolder(host.packageFolder, X86_64_LINUX)}/load`);
  return host.runProgram(loader, baseNameOf(path) || "load", [
    traces ? "trace" : "quiet",
    path,
    ...rest,
  ]);
};
