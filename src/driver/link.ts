/** Writes the linker's command line, as gcc's driver does, and links. */

import { parseLinkArguments } from "../link/arguments.ts";
import { link } from "../link/link.ts";
import type { LinkFile, LinkResult, Recompiler } from "../link/options.ts";
import type { Diagnostics } from "../source/diagnostics.ts";
import { QuernError } from "../source/error.ts";
import { NO_POSITION } from "../source/source-map.ts";
import { encodeText } from "../source/text.ts";
import { ADDON_LIBC, ADDON_START, addonLinkArguments } from "./addon.ts";
import { checkedRuntime } from "./checked/options.ts";
import { hintAboutMissingLibrary } from "./near-files.ts";
import type { Session } from "./session.ts";

export type LinkArgument = string | LinkFile;

export function linkProgram(
  session: Session,
  inputs: readonly LinkArgument[],
  output: string,
  diagnostics: Diagnostics,
  recompiler?: Recompiler,
): LinkResult {
  const { job, host, toolchain } = session;
  const args = ["-o", output, ...linkerArguments(session, inputs)];
  if (job.isVerbose) {
    const words = args.map((word) => (typeof word === "string" ? word : word.name));
    host.writeError(` ${host.packageFolder}/bin/quern-ld ${words.join(" ")}\n`);
  }
  const options = parseLinkArguments(args);
  const result = link(options, {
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
    undefinedHint: (symbol, near) => toolchain.hintAboutSymbol(symbol, near),
    missingLibraryHint: (name, folders) => hintAboutMissingLibrary(host, name, folders),
    observer: job.observer?.linked,
    recompiler,
  });
  if (options.mapFile !== undefined) session.write(options.mapFile, encodeText(result.map ?? ""));
  return result;
}

function linkerArguments(session: Session, inputs: readonly LinkArgument[]): LinkArgument[] {
  const { job, toolchain } = session;
  const given = inputs.filter((input) => typeof input !== "string" || !toolchain.isBuiltIn(input));
  // The user's `-L` folders come first wherever they stand, since the linker searches in order.
  const folders = toolchain.libraryFolders().map((folder) => `-L${folder}`);
  if (job.sysroot !== "") folders.push(`--sysroot=${job.sysroot}`);
  if (job.linkKind === "relocatable") return ["-r", ...given, ...folders];

  if (job.isStripped) given.push("-s");
  const [before, after] = startFiles(session);
  const libraries = defaultLibraries(session, job.usesSupport || inputs.includes("-lgcc"));
  return [
    ...modeArguments(session),
    ...(job.isAddon ? addonLinkArguments(session) : []),
    ...before,
    ...given,
    ...folders,
    ...checkedRuntime(session),
    ...libraries,
    ...after,
  ];
}

function modeArguments({ job, toolchain }: Session): string[] {
  if (job.target.cpu === "wasm32")
    return ["-m", "wasm32", "--gc-sections", ...(job.linkKind === "shared" ? ["-shared"] : [])];
  const mode = job.isStatic ? ["--eh-frame-hdr", "-static"] : ["--eh-frame-hdr"];
  if (job.linkKind === "shared") return [...mode, "-shared"];
  if (job.linksAsPie) mode.push("-pie");
  // The bundled libc has many functions in each object, and a section for each function.
  if (toolchain.libc === "bundled" && job.usesLibc) mode.push("--gc-sections");
  // A program on the bundled libc carries its own dynamic linker, if it needs one.
  if (job.isStatic || toolchain.libc === "bundled") return [...mode, "--no-dynamic-linker"];
  const interpreter = toolchain.interpreter();
  return interpreter === undefined ? mode : [...mode, "-dynamic-linker", interpreter];
}

/** The objects that go before the inputs, and those that go last of all. */
function startFiles({ job, toolchain }: Session): [string[], string[]] {
  if (!job.usesStartFiles) return [[], []];
  const isProgram = job.linkKind === "executable";
  if (job.linkKind === "library") return [[toolchain.runtimeFile("crt1-library.o")], []];
  if (toolchain.libc === "bundled" && job.isAddon)
    return [[toolchain.runtimeFile(ADDON_START)], []];
  if (toolchain.libc === "bundled") return [isProgram ? [toolchain.runtimeFile("crt1.o")] : [], []];
  const find = (name: string): string => {
    const path = toolchain.findLibraryFile(name);
    if (path !== undefined) return path;
    const advice = "install the C library's development files, or use --libc bundled";
    throw new QuernError(`cannot find ${name}; ${advice}`);
  };
  const start = !job.linksAsPie ? "crt1.o" : job.isStatic ? "rcrt1.o" : "Scrt1.o";
  return [(isProgram ? [start, "crti.o"] : ["crti.o"]).map(find), [find("crtn.o")]];
}

function defaultLibraries({ job, toolchain }: Session, usesSupport: boolean): string[] {
  const isBundled = toolchain.libc === "bundled";
  const libraries = ["--no-whole-archive"];
  // A dynamic glibc loads the system's unwinder, and two must not mix.
  const hasOwnUnwinder = job.target.system === "linux" && (job.isStatic || isBundled);
  if (usesSupport) {
    const names = hasOwnUnwinder ? ["libsupport.a", "libunwind.a"] : ["libsupport.a"];
    libraries.push(...names.map((name) => toolchain.runtimeFile(name)));
  }
  if (!job.usesLibc) return libraries;
  if (job.target.cpu === "wasm32") return [...libraries, toolchain.runtimeFile("libc.a")];
  if (isBundled && job.isAddon) return [...libraries, toolchain.runtimeFile(ADDON_LIBC)];
  if (isBundled) return [...libraries, `--carry-libc=${toolchain.runtimeFile("libc.a")}`];
  const implied = job.hasScript ? ["-lm", ...job.impliedLibraries] : job.impliedLibraries;
  const unwinder = hasOwnUnwinder ? undefined : toolchain.findLibraryFile("libgcc_s.so.1");
  const optional = unwinder === undefined ? implied : [...implied, unwinder];
  return [...libraries, "--as-needed", ...optional, "--no-as-needed", "-lc"];
}
