// `--carry-libc`: dynamic linking without an installed dynamic linker, as the bundled libc does it.
//
// A program that uses shared libraries takes in the whole C library, the dynamic linker included,
// and exports it. A shared library takes none of it, and counts on the program to have it. A program
// that uses no libraries gets only what it needs, as from any archive.

import { Visibility } from "../object/elf.ts";
import { gnuHash } from "../object/symbol-hashes.ts";
import type { Context } from "./context.ts";
import type { InputObject, InputSection } from "./input/files.ts";
import type { SearchedArchive } from "./input/resolver.ts";
import type { LinkSymbol } from "./symbol.ts";

/** Start-up code calls this if it is there, and `dlopen` and its kin draw it in. */
const DYNAMIC_LINKER = "__dynamic_load";
/** The libc's own name for one of its functions, which stays its own if a program replaces the other. */
const OWN_NAME_PREFIX = "__libc_";

/** A spare bit of a dynamic symbol's `st_other`; runtime/libc/dynamic/module.h has the same number. */
export const LIBC_FUNCTION_MARK = 0x10;

export class CarriedLibc {
  readonly archive: SearchedArchive;
  /** Whether the output holds all of it, and so can load libraries. */
  isWhole = false;
  private readonly isStatic: boolean;

  constructor(archive: SearchedArchive, isStatic: boolean) {
    this.archive = archive;
    this.isStatic = isStatic;
  }

  defines(name: string): boolean {
    return this.archive.index().has(name);
  }

  holds(file: InputObject | undefined): boolean {
    return file?.archive === this.archive.archive.name;
  }

  /** A library's definition replaces the libc's, as it would if the libc came after it. */
  isReplacedByLibrary(context: Context, name: string): boolean {
    return context.libraries.some(
      (library) => library.isNeeded && library.contents.find(name, gnuHash(name), "") !== 0,
    );
  }

  /** Whether the dynamic linker should do likewise, for libraries that only other libraries name. */
  isReplaceable(context: Context, symbol: LinkSymbol): boolean {
    return this.holds(symbol.file) && context.globalsByName.has(OWN_NAME_PREFIX + symbol.name);
  }

  /** Only a debugger needs its unwind tables, so only a program with debugging information has them. */
  dropUnwindTables({ objects, options }: Context): void {
    const find = (file: InputObject, name: string): InputSection | undefined =>
      file.sections.find((section, index) => index > 0 && section.name === name);
    const isDebugged =
      options.strip === "none" &&
      objects.some((file) => !this.holds(file) && find(file, ".debug_info"));
    for (const file of isDebugged ? [] : objects)
      if (this.holds(file)) find(file, ".eh_frame")?.discard();
  }

  isWantedWhole(context: Context): boolean {
    if (context.isShared || this.isStatic) return false;
    return (
      context.definedGlobal(DYNAMIC_LINKER) !== undefined ||
      context.libraries.some((library) => library.isNeeded)
    );
  }

  /** Two C libraries cannot share a process. */
  checkLibraries(context: Context): void {
    for (const { isNeeded, contents, name, soname } of context.libraries) {
      if (!isNeeded || !contents.dependencies.concat(soname).includes("libc.so.6")) continue;
      context.error(
        `${name}: needs the system's C library; rebuild it with --libc bundled, or link with --libc system`,
      );
    }
  }

  /** Where a function is replaced, exports the original too, for `dlsym(RTLD_NEXT)`. */
  exportReplacedFunctions(context: Context): void {
    for (const symbol of context.globals) {
      if (symbol.isDefined && this.holds(symbol.file)) continue;
      const original = context.definedGlobal(OWN_NAME_PREFIX + symbol.name);
      if (original !== undefined) original.visibility = Visibility.Default;
    }
  }
}
