// Copy relocations. An executable's code may address a library's variable as if it were its own, so
// the variable moves into the executable: the dynamic linker copies the initial value there, and
// binds the library's own references to the copy.

import { SectionFlag, SectionType, SymbolType } from "../../object/elf.ts";
import type { SectionHeader } from "../../object/elf-file.ts";
import type { Context } from "../context.ts";
import { bindToLibrary } from "../input/resolver.ts";
import { DATA_FLAGS } from "../sections/gather.ts";
import { type LinkSymbol, Origin, SymbolFlag } from "../symbol.ts";

/** Makes room for the copies, and returns the symbols that need a copy relocation. */
export function allocateCopies(context: Context, needy: readonly LinkSymbol[]): LinkSymbol[] {
  const copied: LinkSymbol[] = [];
  for (const symbol of needy) {
    const library = symbol.library;
    if (!(symbol.flags & SymbolFlag.NeedsCopy) || symbol.isDefined || library === undefined)
      continue;
    const source = library.contents.symbol(symbol.libraryIndex);
    const home: SectionHeader | undefined = library.contents.file.sections[source.section];
    if (home === undefined || source.size <= 0) {
      context.error(
        `${library.name}: cannot copy '${symbol.name}', whose size is unknown; recompile with -fPIC`,
      );
      continue;
    }
    const alignment = Math.min(home.alignment || 1, (source.value & -source.value) >>> 0 || 1);
    const isConstant = !(home.flags & SectionFlag.Write) || home.name.includes(".rel.ro");
    const section = isConstant
      ? context.addOwnSection(".data.rel.ro", SectionType.ProgBits, DATA_FLAGS, alignment)
      : context.addOwnSection(".bss", SectionType.NoBits, DATA_FLAGS, alignment);
    section.size = source.size;
    copied.push(symbol);

    // The library may know the variable by other names, as `environ` is also `__environ`.
    const names = [symbol];
    for (const index of library.contents.aliases(symbol.libraryIndex)) {
      const alias = context.global(library.contents.symbolName(index));
      if (alias.origin === Origin.Undefined) bindToLibrary(alias, library, index);
      if (alias.library === library && alias.type !== SymbolType.Tls && alias !== symbol)
        names.push(alias);
    }
    for (const name of names) {
      section.size = Math.max(section.size, name.size);
      name.defineInSection(section, 0);
      name.flags =
        (name.flags & ~SymbolFlag.Preemptible) | SymbolFlag.Exported | SymbolFlag.UsedByObject;
    }
  }
  return copied;
}
