/** Answers to the questions that build systems put to a compiler. */
import type { Session } from "../driver/session.ts";
import { systemTriple } from "../driver/toolchain.ts";
import { GNU_VERSION } from "../front/c/preprocess/predefined.ts";
import type { Target } from "../ir/target.ts";
import { QuernError } from "../source/error.ts";
import { VERSION } from "../source/version.ts";

const { major, minor, patch } = GNU_VERSION;
const GNU_RELEASE = `${major}.${minor}.${patch}`;
const TOOLS = ["as", "ld", "ar", "ranlib", "nm", "strip", "objdump"];

export function answerQuery(query: string, { job, host, toolchain }: Session): string {
  const [name, value = ""] = query.split(/=(.*)/s);
  switch (name) {
    case "--version":
      // Meson takes a compiler for gcc's kind by the Foundation's name.
      return [
        `quern cc (Quern ${VERSION}), compatible with gcc ${GNU_RELEASE}`,
        "It accepts the options and C extensions of the Free Software Foundation's gcc.",
      ].join("\n");
    case "-dumpversion":
      return String(major);
    case "-dumpfullversion":
      return GNU_RELEASE;
    case "-dumpmachine":
    case "-print-multiarch":
      return triple(job.target);
    case "-print-prog-name":
      return TOOLS.includes(value) ? `${host.packageFolder}/bin/quern-${value}` : value;
    case "-print-file-name":
      if (value === "include") return toolchain.compilerHeaders;
      return toolchain.findLibraryFile(value) ?? value;
    case "-print-libgcc-file-name":
      return toolchain.runtimeFile("libsupport.a");
    case "-print-search-dirs":
      return [
        `install: ${host.packageFolder}/`,
        `programs: =${host.packageFolder}/bin/`,
        `libraries: =${toolchain.libraryFolders().join(":")}`,
      ].join("\n");
    case "-print-sysroot":
      return job.sysroot;
    case "-print-multi-directory":
      return ".";
    case "-print-multi-os-directory":
      return "../lib";
    case "-print-multi-lib":
      return ".;";
    default:
      throw new QuernError(`unknown or unsupported option '${query}'`);
  }
}

/**
 * What `-v` prints. Build systems read the search list, and know gcc's kind by the first words of
 * the last line before it, so those have gcc's wording.
 */
export function describeSession({ job, includeDirectories }: Session): string {
  const folders = (isQuote: boolean): string[] =>
    includeDirectories
      .filter(({ kind }) => (kind === "quote") === isQuote)
      .map(({ path }) => ` ${path}`);
  const lines = [
    `Quern version ${VERSION}`,
    `Target: ${triple(job.target)}`,
    "Thread model: posix",
    `gcc version ${GNU_RELEASE} compatibility (Quern ${VERSION})`,
  ];
  if (job.sources.length > 0) {
    lines.push('#include "..." search starts here:', ...folders(true));
    lines.push("#include <...> search starts here:", ...folders(false), "End of search list.");
  }
  return lines.join("\n") + "\n";
}

/** As `configure` scripts know the target. */
function triple(target: Target): string {
  return target.system === "wasi" ? target.name : systemTriple(target);
}
