/** Writes the linker's command line, as gcc's driver does, and links. */
import { parseLinkArguments } from "../link/arguments.ts";
import { link } from "../link/link.ts";
import type { LinkFile } from "../link/options.ts";
import type { Diagnostics } from "../source/diagnostics.ts";
import { QuernError } from "../source/error.ts";
import { NO_POSITION } from "../source/source-map.ts";
import { encodeText } from "../source/text.ts";
import type { Session } from "./session.ts";

export type LinkArgument = string | LinkFile;

export function linkProgram(
  session: Session,
  inputs: readonly LinkArgument[],
  output: string,
  diagnostics: Diagnostics,
): Uint8Array {
  const { job, host, toolchain } = session;
  const args = ["-o", output, ...linkerArguments(session, inputs)];
  if (job.isVerbose) {
    const words = args.map((word) => (typeof word === "string" ? word : word.name));
    host.writeError(` ${host.packageFolder}/bin/quern-ld ${words.join(" ")}\n`);
  }
  const options = parseLinkArguments(args);
  const { bytes, map } = link(options, {
    readFile: (path) => session.readFile(path),
    openFile: (path) => {
      session.noteInput(path);
      return host.openFile(path);
    },
    inflate: (bytes) => host.inflate(bytes),
    report: (kind, message) => {
      if (kind === "trace") host.writeOutput(message + "\n");
      else diagnostics.warning("linker", NO_POSITION, message);
    },
    undefinedHint: (symbol) => toolchain.hintAboutSymbol(symbol),
  });
  if (options.mapFile !== undefined) session.write(options.mapFile, encodeText(map ?? ""));
  return bytes;
}

function linkerArguments(session: Session, inputs: readonly LinkArgument[]): LinkArgument[] {
  const { job, toolchain } = session;
  const given = inputs.filter((input) => typeof input !== "string" || !toolchain.isBuiltIn(input));
  // The user's `-L` folders come first wherever they stand, since the linker searches in order.
  const folders = toolchain.libraryFolders().map((folder) => `-L${folder}`);
  if (job.sysroot !== "") folders.push(`--sysroot=${job.sysroot}`);
  if (job.linkKind === "relocatable") return ["-r", ...given, ...folders];

  const isBundled = toolchain.libc === "bundled";
  const isShared = job.linkKind === "shared";
  const isStatic = job.isStatic || (isBundled && !isShared);
  const isPie = !isShared && (job.isPie ?? !job.isStatic);
  const mode = ["--eh-frame-hdr"];
  // The bundled libc groups many functions in an object, each in its own section.
  if (isBundled && job.usesLibc) mode.push("--gc-sections");
  if (isShared) mode.push("-shared");
  if (isPie) mode.push("-pie");
  if (isStatic) mode.push("-static", "--no-dynamic-linker");
  const interpreter = isStatic || isShared ? undefined : toolchain.interpreter();
  if (interpreter !== undefined) mode.push("-dynamic-linker", interpreter);

  const before: string[] = [];
  const after: string[] = [];
  if (job.usesStartFiles && !isShared) {
    const start = isBundled || !isPie ? "crt1.o" : isStatic ? "rcrt1.o" : "Scrt1.o";
    before.push(findStartFile(session, start));
  }
  if (job.usesSupport || inputs.includes("-lgcc")) {
    // A dynamic glibc loads its own unwinder, and two must not mix.
    const archives = [toolchain.supportArchive];
    if (isStatic && !isBundled) archives.push(`${toolchain.runtimeFolder}/libunwind.a`);
    after.push(...archives.filter((path) => session.status(path) !== undefined));
  }
  if (job.usesLibc && !isBundled) after.push("--as-needed", ...job.impliedLibraries);
  if (job.usesLibc) after.push("--no-as-needed", "-lc");
  if (job.usesStartFiles && !isBundled) {
    before.push(findStartFile(session, "crti.o"));
    after.push(findStartFile(session, "crtn.o"));
  }
  return [...mode, ...before, ...given, ...folders, "--no-whole-archive", ...after];
}

function findStartFile({ toolchain }: Session, name: string): string {
  const path = toolchain.findLibraryFile(name);
  if (path !== undefined) return path;
  const advice =
    toolchain.libc === "system"
      ? "install the C library's development files, or use --libc bundled"
      : "this copy of Quern is not fully built";
  throw new QuernError(`cannot find ${name}; ${advice}`);
}
