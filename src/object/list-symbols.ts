// A file's symbols as `nm` describes them: each with a letter for its kind, upper case if global.

import { Binding, FileType, isDebugSection, SectionFlag, SectionType, SymbolType } from "./elf.ts";
import type { ElfFile, SectionHeader } from "./elf-file.ts";
import { type ObjectSymbol, SpecialSection } from "./model.ts";
import { SharedLibrary } from "./shared-library.ts";

export interface ListedSymbol {
  readonly name: string;
  /** For a dynamic symbol, `@version` or `@@version` if it has one. */
  readonly version: string;
  readonly letter: string;
  readonly value: number;
  readonly size: number;
  readonly isDefined: boolean;
  readonly isGlobal: boolean;
  /** It stands for a source file or a section. */
  readonly isForDebugger: boolean;
}

export function listSymbols(file: ElfFile, dynamic: boolean): ListedSymbol[] {
  const table = file.findSection(dynamic ? SectionType.DynamicSymbols : SectionType.SymbolTable);
  if (table === undefined) return [];
  const library = dynamic ? new SharedLibrary(file) : undefined;
  const listed = file.symbols(table).map((symbol, index): ListedSymbol => {
    const section = symbol.section > 0 ? file.sections[symbol.section] : undefined;
    const isDefined = symbol.section !== SpecialSection.Undefined;
    const version = library?.version(index) ?? "";
    const separator =
      library?.definesVersionOf(index) && library.isDefaultVersion(index) ? "@@" : "@";
    const base = file.type === FileType.Relocatable ? (section?.address ?? 0) : 0;
    return {
      name: symbol.name || (section?.name ?? ""),
      version: version === "" || version === symbol.name ? "" : separator + version,
      letter: letterOf(symbol, section),
      value: symbol.section === SpecialSection.Common ? symbol.size : base + symbol.value,
      size: symbol.size,
      isDefined,
      isGlobal: symbol.binding !== Binding.Local,
      isForDebugger: symbol.type === SymbolType.File || symbol.type === SymbolType.Section,
    };
  });
  return listed.slice(1);
}

function letterOf(symbol: ObjectSymbol, section: SectionHeader | undefined): string {
  const weak = symbol.type === SymbolType.Object ? "v" : "w";
  if (symbol.section === SpecialSection.Common) return "C";
  if (symbol.section === SpecialSection.Undefined)
    return symbol.binding === Binding.Weak ? weak : "U";
  if (symbol.type === SymbolType.Indirect) return "i";
  if (symbol.binding === Binding.Weak) return weak.toUpperCase();
  if (symbol.binding === Binding.Unique) return "u";
  const letter = section === undefined ? "a" : sectionLetter(section);
  return symbol.binding === Binding.Local ? letter : letter.toUpperCase();
}

function sectionLetter({ flags, type, name }: SectionHeader): string {
  if (flags & SectionFlag.Execute) return "t";
  if (type === SectionType.NoBits) return "b";
  if (flags & SectionFlag.Alloc) return flags & SectionFlag.Write ? "d" : "r";
  return isDebugSection(name) ? "N" : "n";
}
