import { runtimeFolder } from "../driver/toolchain.ts";
import { type Host, readRequiredFile } from "../host/host.ts";
import { findTarget, type Target, X86_64_LINUX } from "../ir/target.ts";
import { Machine } from "../object/elf.ts";
import { QuernError } from "../source/error.ts";
import { baseNameOf } from "../source/path.ts";
import type { Command } from "./command.ts";
import { findEmulator } from "./emulator.ts";

const MACHINE_OFFSET = 18;
const TARGET_NAMES = new Map([
  [Machine.X86_64, "x86_64-linux"],
  [Machine.AArch64, "aarch64-linux"],
  [Machine.RiscV, "riscv64-linux"],
]);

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
  const target = targetOf(path, host);
  const loader = readRequiredFile(host, `${runtimeFolder(host.packageFolder, target)}/load`);
  const loaderArguments = [traces ? "trace" : "quiet", path, ...rest];
  const name = baseNameOf(path) || "load";
  return host.runProgram(loader, name, loaderArguments, findEmulator(target, host));
};

/** A file for no known CPU goes to this machine's loader, which says what is wrong with it. */
function targetOf(path: string, host: Host): Target {
  const header = new Uint8Array(MACHINE_OFFSET + 2);
  const file = host.openFile(path);
  if (file !== undefined && file.size >= header.length) file.read(header, 0);
  const name = TARGET_NAMES.get(new DataView(header.buffer).getUint16(MACHINE_OFFSET, true));
  return findTarget(name ?? host.system) ?? X86_64_LINUX;
}
