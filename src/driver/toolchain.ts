/**
 * Where a job's headers, start files and libraries are. Nothing of gcc's is needed: the system
 * supplies only its C library, and Quern's own support archive stands in for libgcc and crtbegin.
 */
import type { IncludeDirectory } from "../front/c/preprocess/headers.ts";
import { type Host, isWindows } from "../host/host.ts";
import type { Target } from "../ir/target.ts";
import { QuernError } from "../source/error.ts";
import { joinPath } from "../source/path.ts";
import { decodeText } from "../source/text.ts";
import { addonFolder, hintAboutAddonSymbol } from "./addon.ts";
import type { Job, LibcChoice } from "./job.ts";
import { hintAboutLibrary } from "./known-libraries.ts";

/** Libraries that are part of the bundled libc. */
const BUNDLED_LIBRARIES = /^-l(c|m|pthread|dl|rt|util|resolv)$/;
/** gcc's own libraries, whose routines are in the support archive. */
const SUPPORT_LIBRARIES = /^-l(gcc|gcc_eh|gcc_s|atomic)$/;

/** Names the C functions that a target cannot have, each with what the target has none of. */
export const LACKING_FILE = "lacking.json";

export function systemTriple(target: Target): string {
  return `${target.name}-gnu`;
}

/** The folder of what Quern's own build compiled for a target. */
export function runtimeFolder(packageFolder: string, target: Target): string {
  return `${packageFolder}/dist/runtime/${target.name}`;
}

export class Toolchain {
  readonly libc: LibcChoice;
  private readonly runtimeFolder: string;

  constructor(
    private readonly job: Job,
    private readonly host: Host,
  ) {
    this.runtimeFolder = runtimeFolder(host.packageFolder, job.target);
    this.libc = job.libc ?? this.chooseLibc();
    if (this.libc === "system" && job.target.system === "wasi")
      throw new QuernError(`${job.target.name} has only the bundled libc; leave out --libc system`);
    if (this.libc === "system" && job.sysroot === "" && !host.system.endsWith("-linux"))
      throw new QuernError(
        `this machine has no libc for ${job.target.name}; name one with --sysroot`,
      );
  }

  /** A file that Quern's own build compiled for the target. */
  runtimeFile(name: string): string {
    return `${this.runtimeFolder}/${name}`;
  }

  get compilerHeaders(): string {
    return `${this.host.packageFolder}/runtime/include`;
  }

  /** The search list for headers, without folders that are missing or come twice. */
  includeDirectories(): IncludeDirectory[] {
    const { quote, user, system, after } = this.job.directories;
    const addon = this.job.isAddon ? [`${addonFolder(this.host.packageFolder)}/include`] : [];
    const standard = this.job.usesStandardIncludes
      ? [this.compilerHeaders, ...addon, ...this.libcHeaderFolders(this.libc)]
      : [];
    const seen = new Set<string>();
    const keep = (paths: string[], kind: IncludeDirectory["kind"]): IncludeDirectory[] =>
      paths.flatMap((path) => {
        const status = this.host.status(path);
        if (status?.kind !== "directory" || seen.has(status.identity)) return [];
        seen.add(status.identity);
        return [{ path, kind }];
      });
    // As in gcc, `-I` of a system folder leaves it in its own place, where `#include_next` works.
    const systemPaths = [...system, ...this.pathList("C_INCLUDE_PATH"), ...standard, ...after];
    const systemDirectories = keep(systemPaths, "system");
    const userDirectories = keep([...user, ...this.pathList("CPATH")], "user");
    const quoteDirectories = quote.map((path): IncludeDirectory => ({ path, kind: "quote" }));
    return [...quoteDirectories, ...userDirectories, ...systemDirectories];
  }

  libraryFolders(): string[] {
    const own = this.libc === "bundled" ? [this.runtimeFolder] : this.systemLibraryFolders();
    return [...this.job.prefixes, ...this.pathList("LIBRARY_PATH"), ...own];
  }

  findLibraryFile(name: string): string | undefined {
    return this.findIn(this.libraryFolders(), name);
  }

  /** Whether a linker argument names a library whose contents are linked anyway. */
  isBuiltIn(argument: string): boolean {
    return (
      SUPPORT_LIBRARIES.test(argument) ||
      (this.libc === "bundled" && this.job.usesLibc && BUNDLED_LIBRARIES.test(argument))
    );
  }

  /** The dynamic linker, if it is not glibc's, which the linker assumes. */
  interpreter(): string | undefined {
    const musl = `/lib/ld-musl-${this.job.target.cpu}.so.1`;
    const isMusl = this.findLibraryFile("libc.so.6") === undefined;
    return isMusl && this.host.status(this.job.sysroot + musl) !== undefined ? musl : undefined;
  }

  /** Advice for the error about an undefined symbol. */
  hintAboutSymbol(symbol: string, near?: string): string | undefined {
    const spelling = near && `'${near}' is defined; is one of them misspelt?`;
    if (symbol === "main") return spelling;
    if (symbol.startsWith("__checked_")) return "link with the checks that it was compiled with";
    const addonHint = this.job.isAddon ? hintAboutAddonSymbol(symbol) : undefined;
    if (addonHint !== undefined) return addonHint;
    if (this.libc === "system") return hintAboutLibrary(symbol) ?? spelling;
    const { name, system } = this.job.target;
    if (system === "wasi") {
      const cause = this.lacking().get(symbol);
      return cause === undefined ? spelling : `${name} has no ${cause}`;
    }
    return (
      hintAboutLibrary(symbol, true) ??
      spelling ??
      "if it belongs to the C library, the bundled one lacks it; try --libc system"
    );
  }

  hintAboutHeader(name: string): string | undefined {
    if (name === "node_api.h" && !this.job.isAddon) return "it comes with --addon";
    if (this.libc === "system" || !this.job.usesStandardIncludes) return undefined;
    if (!this.hasSystemLibc()) return undefined;
    const isInstalled = this.findIn(this.libcHeaderFolders("system"), name) !== undefined;
    return isInstalled ? "the system has it, so try --libc system" : undefined;
  }

  private lacking(): Map<string, string> {
    const bytes = this.host.readFile(this.runtimeFile(LACKING_FILE));
    return new Map(
      bytes === undefined ? [] : Object.entries<string>(JSON.parse(decodeText(bytes))),
    );
  }

  /** This machine's own headers are no use for another CPU or system. */
  private hasSystemLibc(): boolean {
    const { target, sysroot } = this.job;
    if (target.system !== "linux") return false;
    if (sysroot !== "") return true;
    if (!this.host.system.endsWith("-linux")) return false;
    const triple = systemTriple(target);
    const signs =
      this.host.system === target.name
        ? this.libcHeaderFolders("system").map((folder) => `${folder}/stdio.h`)
        : [`/usr/${triple}/include/stdio.h`, `/usr/include/${triple}/bits/stdio.h`];
    return signs.some((path) => this.host.status(path) !== undefined);
  }

  private chooseLibc(): LibcChoice {
    if (this.job.isAddon || !this.hasSystemLibc()) return "bundled";
    // Objects and libraries from elsewhere were compiled against the system's headers.
    const hasForeignCode = this.job.inputs.some((input) =>
      typeof input === "string"
        ? input.startsWith("-l") && !BUNDLED_LIBRARIES.test(input) && !SUPPORT_LIBRARIES.test(input)
        : input.language === "linker" || input.language === "preprocessed",
    );
    const isForLater = this.job.product === "object" || this.job.product === "preprocessed";
    const isWholeProgram = this.job.linkKind === "executable" && !isForLater;
    const isBundled =
      this.job.command === "build" && isWholeProgram && !hasForeignCode && !this.job.sysroot;
    return isBundled ? "bundled" : "system";
  }

  private libcHeaderFolders(libc: LibcChoice): string[] {
    if (libc === "bundled") return [`${this.host.packageFolder}/runtime/libc/include`];
    const triple = systemTriple(this.job.target);
    // Debian's cross libraries are in a folder named for the target.
    const folders = [`${triple}/include`, "local/include", `include/${triple}`, "include"];
    const { sysroot } = this.job;
    const underUsr = folders.map((folder) => `${sysroot}/usr/${folder}`);
    return sysroot === "" ? underUsr : [...underUsr, `${sysroot}/include`];
  }

  private systemLibraryFolders(): string[] {
    const triple = systemTriple(this.job.target);
    const folders = [`lib/${triple}`, "lib64", "lib"].flatMap((lib) => [`/usr/${lib}`, `/${lib}`]);
    const local = [`/usr/local/lib/${triple}`, "/usr/local/lib64", "/usr/local/lib"];
    return [`/usr/${triple}/lib`, ...folders, ...local]
      .map((folder) => this.job.sysroot + folder)
      .filter((folder) => this.host.status(folder) !== undefined);
  }

  private findIn(folders: readonly string[], name: string): string | undefined {
    const paths = folders.map((folder) => joinPath(folder, name));
    return paths.find((path) => this.host.status(path) !== undefined);
  }

  private pathList(variable: string): string[] {
    const list = this.host.environment(variable);
    return list ? list.split(isWindows(this.host) ? ";" : ":").map((path) => path || ".") : [];
  }
}
