/** An ELF file as objdump shows it: without its bookkeeping sections, and with names worked out. */
import {
  machineName,
  RELOCATION_SIZE,
  SectionFlag,
  SectionType,
  SymbolType,
} from "../../object/elf.ts";
import { type ElfFile, read64, type SectionHeader } from "../../object/elf-file.ts";
import { listSymbols } from "../../object/list-symbols.ts";
import type { ObjectSymbol } from "../../object/model.ts";
import { cpuOfMachine, type KnownCpu } from "../cpus.ts";

export interface DumpedRelocation {
  readonly offset: number;
  readonly typeName: string;
  readonly symbolName: string;
  readonly addend: number;
}

/** In 64-bit two's complement. */
export function hex(value: number, width = 1): string {
  return (value < 0 ? BigInt.asUintN(64, BigInt(value)) : value).toString(16).padStart(width, "0");
}

export function signedHex(value: number, width = 1): string {
  return value === 0 ? "" : (value < 0 ? "-0x" : "+0x") + hex(Math.abs(value), width);
}

export function printable(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes.map((byte) => (byte >= 0x20 && byte < 0x7f ? byte : 0x2e)));
}

export class DumpedFile {
  readonly cpu: KnownCpu;
  /** The sections that are shown. */
  readonly sections: SectionHeader[];
  private readonly symbolTables = new Map<SectionHeader, ObjectSymbol[]>();
  private readonly relocationTables = new Map<SectionHeader, SectionHeader>();
  private readonly indices = new Map<SectionHeader, number>();

  constructor(readonly elf: ElfFile) {
    const cpu = cpuOfMachine(elf.machine);
    if (cpu === undefined) throw elf.error(`${machineName(elf.machine)} is not supported`);
    this.cpu = cpu;
    const symbolTable = elf.findSection(SectionType.SymbolTable);
    this.sections = elf.sections.filter((section, index) => {
      this.indices.set(section, index);
      if (index === 0 || index === elf.namesIndex || index === symbolTable?.link) return false;
      if (section.type === SectionType.Rela && (section.flags & SectionFlag.Alloc) === 0) {
        this.relocationTables.set(elf.sections[section.info], section);
        return false;
      }
      return section !== symbolTable && section.type !== SectionType.ExtendedIndices;
    });
  }

  indexOf(section: SectionHeader): number {
    return this.indices.get(section) ?? 0;
  }

  /** Without the null entry. Section symbols have their sections' names. */
  symbols(type: SectionType): ObjectSymbol[] {
    const table = this.elf.findSection(type);
    return table === undefined ? [] : this.symbolsOf(table).slice(1);
  }

  /** The relocations that apply to a section. */
  relocationsFor(section: SectionHeader): DumpedRelocation[] {
    const table = this.relocationTables.get(section);
    return table === undefined ? [] : this.relocationsIn(table);
  }

  isRelocated(section: SectionHeader): boolean {
    return this.relocationTables.has(section);
  }

  relocationsIn(table: SectionHeader): DumpedRelocation[] {
    const { view } = this.elf;
    const symbols = table.link === 0 ? [] : this.symbolsOf(this.elf.linked(table));
    const typeNames = new Map<number, string>();
    const relocations: DumpedRelocation[] = [];
    const end = table.offset + table.size - RELOCATION_SIZE;
    for (let at = table.offset; at <= end; at += RELOCATION_SIZE) {
      const type = view.getUint32(at + 8, true);
      const typeName = typeNames.get(type) ?? this.cpu.relocationName(type);
      typeNames.set(type, typeName);
      const symbolName = symbols[view.getUint32(at + 12, true)]?.name || "*ABS*";
      relocations.push({
        offset: read64(view, at),
        typeName,
        symbolName,
        addend: read64(view, at + 16),
      });
    }
    return relocations;
  }

  private addVersions(symbols: readonly ObjectSymbol[]): void {
    if (this.elf.findSection(SectionType.VersionIndices) === undefined) return;
    listSymbols(this.elf, true).forEach(({ version, isDefined }, index) => {
      const symbol = symbols[index + 1];
      if (symbol !== undefined) symbol.name += version || (isDefined ? "@@Base" : "@Base");
    });
  }

  private symbolsOf(table: SectionHeader): ObjectSymbol[] {
    if (table.type !== SectionType.SymbolTable && table.type !== SectionType.DynamicSymbols) {
      throw this.elf.error(`section ${table.name} is not a symbol table`);
    }
    let symbols = this.symbolTables.get(table);
    if (symbols === undefined) {
      symbols = this.elf.symbols(table);
      for (const symbol of symbols) {
        if (symbol.type === SymbolType.Section)
          symbol.name = this.elf.sections[symbol.section]?.name ?? "";
      }
      if (table.type === SectionType.DynamicSymbols) this.addVersions(symbols);
      this.symbolTables.set(table, symbols);
    }
    return symbols;
  }
}
