// The dynamic symbols of a shared library. A program uses few of a library's thousands, so they are
// looked up through the library's own hash table, as the dynamic linker would, and never listed.

import { Binding, DynamicTag, SectionType, SYMBOL_SIZE, VersionIndex } from "./elf.ts";
import type { ElfFile, SectionHeader } from "./elf-file.ts";
import type { ObjectSymbol } from "./model.ts";
import { StringTable } from "./strings.ts";

export class SharedLibrary {
  readonly file: ElfFile;
  /** Empty if the library states none. */
  soname = "";
  readonly dependencies: string[] = [];
  readonly symbolCount: number;
  private readonly table: SectionHeader;
  private readonly strings: StringTable;
  private readonly versionIndices: SectionHeader | undefined;
  private readonly versionNames = new Map<number, string>();
  private readonly ownVersions = new Set<number>();
  private readonly hashTable: SectionHeader | undefined;
  /** Stands in for a missing `.gnu.hash`. */
  private indicesByName: Map<string, number[]> | undefined = undefined;

  constructor(file: ElfFile) {
    const table = file.findSection(SectionType.DynamicSymbols);
    if (table === undefined) throw file.error("no dynamic symbol table");
    this.file = file;
    this.table = table;
    this.symbolCount = Math.floor(table.size / SYMBOL_SIZE);
    this.strings = new StringTable(file.contents(file.linked(table)));
    this.versionIndices = file.findSection(SectionType.VersionIndices);
    if (this.versionIndices !== undefined && this.versionIndices.size < this.symbolCount * 2) {
      throw file.error("the table of symbol versions is too short");
    }
    this.hashTable = file.findSection(SectionType.GnuHash);
    this.readDynamicSection();
    this.readVersionDefinitions();
    this.readVersionNeeds();
  }

  /** The 32-bit word at an offset within a section. */
  private word(section: SectionHeader, offset: number): number {
    if (offset < 0 || offset + 4 > section.size)
      throw this.file.error(`section ${section.name} is corrupt`);
    return this.file.view.getUint32(section.offset + offset, true);
  }

  private readDynamicSection(): void {
    const section = this.file.findSection(SectionType.Dynamic);
    for (let at = 0; section !== undefined && at + 16 <= section.size; at += 16) {
      const tag = this.word(section, at);
      if (tag === DynamicTag.Null) break;
      if (tag === DynamicTag.Soname) this.soname = this.strings.at(this.word(section, at + 8));
      if (tag === DynamicTag.Needed)
        this.dependencies.push(this.strings.at(this.word(section, at + 8)));
    }
  }

  private readVersionDefinitions(): void {
    const section = this.file.findSection(SectionType.VersionDefinitions);
    if (section === undefined) return;
    for (let at = 0, step = 1; step !== 0; at += step) {
      const nameOffset = this.word(section, at + this.word(section, at + 12));
      const version = this.word(section, at + 4) & 0xffff;
      this.versionNames.set(version, this.strings.at(nameOffset));
      this.ownVersions.add(version);
      step = this.word(section, at + 16);
    }
  }

  private readVersionNeeds(): void {
    const section = this.file.findSection(SectionType.VersionNeeds);
    if (section === undefined) return;
    // Records take 16 bytes, so a table that seems to hold more of them overlaps itself.
    let budget = section.size / 16;
    for (let at = 0, step = 1; step !== 0; at += step) {
      for (let entry = at + this.word(section, at + 8), next = 1; next !== 0; entry += next) {
        if (--budget < 0) throw this.file.error(`section ${section.name} is corrupt`);
        const name = this.strings.at(this.word(section, entry + 8));
        this.versionNames.set(this.word(section, entry + 4) >>> 16, name);
        next = this.word(section, entry + 12);
      }
      step = this.word(section, at + 12);
    }
  }

  symbolName(index: number): string {
    return this.strings.at(this.file.view.getUint32(this.table.offset + index * SYMBOL_SIZE, true));
  }

  symbol(index: number): ObjectSymbol {
    return this.file.symbol(this.table, index, this.symbolName(index));
  }

  private isDefined(index: number): boolean {
    return this.file.view.getUint16(this.table.offset + index * SYMBOL_SIZE + 6, true) !== 0;
  }

  private versionIndex(index: number): number {
    const table = this.versionIndices;
    return table ? this.file.view.getUint16(table.offset + index * 2, true) : VersionIndex.Global;
  }

  /** The version that a symbol has or asks for; empty for none. */
  version(index: number): string {
    const version = this.versionIndex(index) & ~VersionIndex.HiddenBit;
    return version > VersionIndex.Global ? (this.versionNames.get(version) ?? "") : "";
  }

  /** Whether a symbol's version is the library's own, rather than one that it needs. */
  definesVersionOf(index: number): boolean {
    return this.ownVersions.has(this.versionIndex(index) & ~VersionIndex.HiddenBit);
  }

  isDefaultVersion(index: number): boolean {
    return (this.versionIndex(index) & VersionIndex.HiddenBit) === 0;
  }

  /** The indices of the symbols that the library needs from others. */
  undefinedSymbols(): number[] {
    const indices: number[] = [];
    const bytes = this.file.bytes;
    let at = this.table.offset + 6;
    for (let index = 1; index < this.symbolCount; index++) {
      at += SYMBOL_SIZE;
      if (bytes[at] === 0 && bytes[at + 1] === 0) indices.push(index);
    }
    return indices;
  }

  /** The indices of the default-version definitions at the same address as a symbol, itself too. */
  aliases(index: number): number[] {
    const { view } = this.file;
    const own = this.table.offset + index * SYMBOL_SIZE;
    const section = view.getUint16(own + 6, true);
    const address = view.getInt32(own + 8, true);
    const indices: number[] = [];
    for (let other = 1; other < this.symbolCount; other++) {
      const at = this.table.offset + other * SYMBOL_SIZE;
      if (view.getInt32(at + 8, true) !== address || view.getUint16(at + 6, true) !== section)
        continue;
      if (this.isDefaultVersion(other)) indices.push(other);
    }
    return indices;
  }

  /** The index of a definition, or 0. `hash` is the name's `gnuHash`; no version means the default. */
  find(name: string, hash: number, version: string): number {
    const table = this.hashTable;
    if (table === undefined) return this.findWithoutHashTable(name, version);
    const bucketCount = this.word(table, 0);
    if (bucketCount === 0) return 0;
    const buckets = 16 + this.word(table, 8) * 8;
    const chains = buckets + (bucketCount - this.word(table, 4)) * 4;
    let index = this.word(table, buckets + ((hash >>> 0) % bucketCount) * 4);
    for (; index !== 0 && index < this.symbolCount; index++) {
      // A chain holds each symbol's hash, with the lowest bit set on the last.
      const entry = this.word(table, chains + index * 4);
      if (
        (entry | 1) === (hash | 1) &&
        this.symbolName(index) === name &&
        this.provides(index, version)
      ) {
        return index;
      }
      if (entry & 1) break;
    }
    return 0;
  }

  private findWithoutHashTable(name: string, version: string): number {
    if (this.indicesByName === undefined) {
      this.indicesByName = new Map();
      for (let index = 1; index < this.symbolCount; index++) {
        const key = this.symbolName(index);
        const indices = this.indicesByName.get(key);
        if (indices === undefined) this.indicesByName.set(key, [index]);
        else indices.push(index);
      }
    }
    return this.indicesByName.get(name)?.find((index) => this.provides(index, version)) ?? 0;
  }

  private provides(index: number, version: string): boolean {
    const binding = this.file.bytes[this.table.offset + index * SYMBOL_SIZE + 4] >> 4;
    if (!this.isDefined(index) || binding === Binding.Local) return false;
    if (version !== "") return this.version(index) === version;
    return this.isDefaultVersion(index) && this.versionIndex(index) !== VersionIndex.Local;
  }
}
