// Writes the object model as a relocatable ELF file. The sections come in this order: groups (which
// must precede their members), the model's own, their relocations, and the symbol tables.

import {
  alignUp,
  Binding,
  FILE_HEADER_SIZE,
  FileType,
  GROUP_COMDAT,
  RELOCATION_SIZE,
  ReservedIndex,
  SectionFlag,
  SectionType,
  SYMBOL_SIZE,
  SymbolType,
} from "./elf.ts";
import { type SectionHeader, viewOf } from "./elf-file.ts";
import { type ObjectFile, type ObjectSymbol, type Section, sectionSize } from "./model.ts";
import { createSectionHeader, SectionTable, writeFileHeader, writeSymbol } from "./records.ts";
import { StringTableBuilder } from "./strings.ts";

export function writeObject(object: ObjectFile): Uint8Array {
  return new ObjectWriter(object).write();
}

export function usesGnuAbi(symbol: Pick<ObjectSymbol, "type" | "binding">): boolean {
  return symbol.type === SymbolType.Indirect || symbol.binding === Binding.Unique;
}

class ObjectWriter {
  private readonly object: ObjectFile;
  private readonly headers: SectionHeader[] = [];
  private readonly contents: Uint8Array[] = [];
  /** What to add to the model's index of a section to get the file's. */
  private readonly sectionBase: number;
  /** The file's index of each symbol of the model: ELF wants the local ones first. */
  private readonly symbolIndices: Int32Array;
  private readonly localCount: number;

  constructor(object: ObjectFile) {
    const symbols = object.symbols;
    this.object = object;
    this.sectionBase = object.groups.length;
    this.symbolIndices = new Int32Array(symbols.length);
    let next = 0;
    for (let index = 0; index < symbols.length; index++) {
      if (symbols[index].binding === Binding.Local) this.symbolIndices[index] = next++;
    }
    this.localCount = next;
    for (let index = 0; index < symbols.length; index++) {
      if (symbols[index].binding !== Binding.Local) this.symbolIndices[index] = next++;
    }
  }

  write(): Uint8Array {
    const sections = this.object.sections;
    let next = this.sectionBase + sections.length;
    const relocationIndices = sections.map((section) =>
      section.relocations.count > 0 ? next++ : 0,
    );
    const symbolTableIndex = next;

    const grouped = this.addGroups(relocationIndices, symbolTableIndex);
    for (let index = 1; index < sections.length; index++) this.addSection(sections[index]);
    for (let index = 1; index < sections.length; index++) {
      if (relocationIndices[index] !== 0) this.addRelocations(index, symbolTableIndex);
    }
    this.addSymbols(symbolTableIndex);
    for (const index of grouped) this.headers[index - 1].flags |= SectionFlag.Group;
    return this.assemble();
  }

  private add(name: string, type: SectionType, alignment: number, data: Uint8Array): SectionHeader {
    const header = createSectionHeader(name, type, 0, alignment);
    header.size = data.length;
    this.headers.push(header);
    this.contents.push(data);
    return header;
  }

  /** Returns the file's indices of all sections that belong to a group. */
  private addGroups(relocationIndices: number[], symbolTableIndex: number): number[] {
    const grouped: number[] = [];
    for (const group of this.object.groups) {
      const words = [group.isComdat ? GROUP_COMDAT : 0];
      for (const member of group.members) {
        words.push(member + this.sectionBase);
        if (relocationIndices[member] !== 0) words.push(relocationIndices[member]);
      }
      for (let index = 1; index < words.length; index++) grouped.push(words[index]);
      const header = this.add(
        ".group",
        SectionType.Group,
        4,
        new Uint8Array(Int32Array.from(words).buffer),
      );
      header.link = symbolTableIndex;
      header.info = this.symbolIndices[group.signature];
      header.entrySize = 4;
    }
    return grouped;
  }

  private addSection(section: Section): void {
    const header = this.add(section.name, section.type, section.alignment, section.data);
    header.size = sectionSize(section);
    header.flags = section.flags;
    header.entrySize = section.entrySize;
    if (section.linkedSection !== 0) header.link = section.linkedSection + this.sectionBase;
  }

  private addRelocations(index: number, symbolTableIndex: number): void {
    const { name, relocations } = this.object.sections[index];
    const header = this.add(".rela" + name, SectionType.Rela, 8, relocations.bytes());
    header.flags = SectionFlag.InfoLink;
    header.link = symbolTableIndex;
    header.info = index + this.sectionBase;
    header.entrySize = RELOCATION_SIZE;
  }

  private addSymbols(symbolTableIndex: number): void {
    const symbols = this.object.symbols;
    const names = new StringTableBuilder();
    const entries = new Uint8Array(symbols.length * SYMBOL_SIZE);
    const view = viewOf(entries);
    const isExtended = this.sectionBase + this.object.sections.length > ReservedIndex.Lowest;
    const extended = new Int32Array(isExtended ? symbols.length : 0);
    for (let index = 1; index < symbols.length; index++) {
      const symbol = symbols[index];
      const position = this.symbolIndices[index];
      const section = symbol.section > 0 ? symbol.section + this.sectionBase : symbol.section;
      writeSymbol(view, position * SYMBOL_SIZE, names.add(symbol.name), symbol, section);
      if (section >= ReservedIndex.Lowest) extended[position] = section;
    }
    const table = this.add(".symtab", SectionType.SymbolTable, 8, entries);
    table.link = symbolTableIndex + 1;
    table.info = this.localCount;
    table.entrySize = SYMBOL_SIZE;
    this.add(".strtab", SectionType.StringTable, 1, names.bytes());
    if (isExtended) {
      const header = this.add(
        ".symtab_shndx",
        SectionType.ExtendedIndices,
        4,
        new Uint8Array(extended.buffer),
      );
      header.link = symbolTableIndex;
      header.entrySize = 4;
    }
  }

  private assemble(): Uint8Array {
    const { object, headers, contents } = this;
    let offset = FILE_HEADER_SIZE;
    for (let index = 0; index < headers.length; index++) {
      // An object is read, not mapped, so nothing gains from more padding than this.
      headers[index].offset = alignUp(offset, Math.min(headers[index].alignment || 1, 8));
      offset = headers[index].offset + contents[index].length;
    }
    const table = new SectionTable(headers, offset);
    const bytes = new Uint8Array(table.end);
    const view = viewOf(bytes);
    writeFileHeader(view, {
      type: FileType.Relocatable,
      machine: object.machine,
      flags: object.flags,
      entry: 0,
      usesGnuAbi: object.symbols.some(usesGnuAbi),
      segments: [],
    });
    for (let index = 0; index < headers.length; index++) {
      const header = headers[index];
      bytes.set(contents[index], header.offset);
      if (header.type === SectionType.Rela) this.renumberSymbols(view, header);
    }
    table.write(bytes, view);
    return bytes;
  }

  private renumberSymbols(view: DataView, relocations: SectionHeader): void {
    const end = relocations.offset + relocations.size;
    for (let at = relocations.offset + 12; at < end; at += RELOCATION_SIZE) {
      view.setInt32(at, this.symbolIndices[view.getInt32(at, true)], true);
    }
  }
}
