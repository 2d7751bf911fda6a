// The headers and tables of any ELF file, as they are stored. Every range is checked against the
// file here, so that readers built on this never look outside it.

import { QuernError } from "../source/error.ts";
import {
  FILE_HEADER_SIZE,
  type FileType,
  isElf,
  type Machine,
  PROGRAM_HEADER_SIZE,
  ReservedIndex,
  SECTION_HEADER_SIZE,
  SectionType,
  type SegmentType,
  SYMBOL_SIZE,
} from "./elf.ts";
import { asLazyFile, type LazyFile } from "./lazy-file.ts";
import { type ObjectSymbol, SpecialSection } from "./model.ts";
import { StringTable } from "./strings.ts";

export interface SectionHeader {
  name: string;
  type: SectionType;
  flags: number;
  address: number;
  offset: number;
  size: number;
  link: number;
  info: number;
  alignment: number;
  entrySize: number;
}

export interface Segment {
  type: SegmentType;
  flags: number;
  offset: number;
  address: number;
  fileSize: number;
  memorySize: number;
  alignment: number;
}

/** Reads 64 bits as a signed number, which is exact up to 2^53. */
export function read64(view: DataView, at: number): number {
  const low = view.getInt32(at, true);
  const high = view.getInt32(at + 4, true);
  return high === low >> 31 ? low : high * 0x100000000 + (low >>> 0);
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export class ElfFile {
  readonly name: string;
  readonly bytes: Uint8Array;
  readonly view: DataView;
  readonly type: FileType;
  readonly machine: Machine;
  readonly flags: number;
  readonly entry: number;
  readonly sections: SectionHeader[];
  /** The index of the section that holds the names of sections. */
  readonly namesIndex: number;
  private readonly file: LazyFile;
  private extendedIndices: SectionHeader | undefined = undefined;

  /** `name` is what messages call the file. */
  constructor(contents: Uint8Array | LazyFile, name: string) {
    this.name = name;
    this.file = asLazyFile(contents);
    const bytes = this.file.bytes;
    this.bytes = bytes;
    const view = viewOf(bytes);
    this.view = view;
    if (!isElf(bytes)) throw this.error("file format not recognized");
    if (bytes.length < FILE_HEADER_SIZE) throw this.error("file is truncated in its ELF header");
    if (bytes[4] !== 2 || bytes[5] !== 1) throw this.error("not a 64-bit little-endian ELF file");
    this.type = view.getUint16(16, true);
    this.machine = view.getUint16(18, true);
    this.entry = read64(view, 24);
    this.flags = view.getUint32(48, true);
    this.sections = [];
    this.namesIndex = this.readSectionHeaders();
  }

  error(cause: string): QuernError {
    return new QuernError(`${this.name}: ${cause}`);
  }

  private checkRange(offset: number, size: number, what: string): void {
    if (offset < 0 || size < 0 || offset + size > this.bytes.length) {
      throw this.error(`file is truncated or corrupt: ${what} lies outside it`);
    }
    this.file.load(offset, size);
  }

  private readSectionHeaders(): number {
    const { view, sections } = this;
    const start = read64(view, 40);
    if (start === 0) return 0;
    this.checkRange(start, SECTION_HEADER_SIZE, "the section table");
    // Values too large for the file header are kept in the null section's header.
    const count = view.getUint16(60, true) || read64(view, start + 32);
    let namesIndex = view.getUint16(62, true);
    if (namesIndex === ReservedIndex.Extended) namesIndex = view.getUint32(start + 40, true);
    this.checkRange(start, count * SECTION_HEADER_SIZE, "the section table");
    if (namesIndex >= count) throw this.error("the table of section names is missing");

    const namesHeader = start + namesIndex * SECTION_HEADER_SIZE;
    const namesOffset = read64(view, namesHeader + 24);
    const namesSize = read64(view, namesHeader + 32);
    this.checkRange(namesOffset, namesSize, "the table of section names");
    const names = new StringTable(this.bytes.subarray(namesOffset, namesOffset + namesSize));

    for (let index = 0; index < count; index++) {
      const at = start + index * SECTION_HEADER_SIZE;
      const header: SectionHeader = {
        name: names.at(view.getUint32(at, true)),
        type: view.getUint32(at + 4, true),
        flags: view.getInt32(at + 8, true),
        address: read64(view, at + 16),
        offset: read64(view, at + 24),
        size: read64(view, at + 32),
        link: view.getUint32(at + 40, true),
        info: view.getUint32(at + 44, true),
        alignment: read64(view, at + 48),
        entrySize: read64(view, at + 56),
      };
      const { type, offset, size, alignment } = header;
      if (type === SectionType.NoBits) {
        if (size < 0) throw this.error(`section ${header.name} has a negative size`);
      } else if (type === SectionType.Null) {
        header.offset = header.size = 0;
      } else if (offset < 0 || size < 0 || offset + size > this.bytes.length) {
        this.checkRange(offset, size, `section ${header.name}`);
      }
      if (!isAlignment(alignment)) {
        throw this.error(`section ${header.name} has the invalid alignment ${alignment}`);
      }
      sections.push(header);
    }
    return namesIndex;
  }

  segments(): Segment[] {
    const view = this.view;
    const start = read64(view, 32);
    const count = view.getUint16(56, true);
    this.checkRange(start, count * PROGRAM_HEADER_SIZE, "the segment table");
    const segments: Segment[] = [];
    for (let index = 0; index < count; index++) {
      const at = start + index * PROGRAM_HEADER_SIZE;
      segments.push({
        type: view.getUint32(at, true),
        flags: view.getUint32(at + 4, true),
        offset: read64(view, at + 8),
        address: read64(view, at + 16),
        fileSize: read64(view, at + 32),
        memorySize: read64(view, at + 40),
        alignment: read64(view, at + 48),
      });
    }
    return segments;
  }

  /** The first section of a type. Its contents can then be read through `bytes` and `view`. */
  findSection(type: SectionType): SectionHeader | undefined {
    for (let index = 1; index < this.sections.length; index++) {
      const section = this.sections[index];
      if (section.type !== type) continue;
      this.file.load(section.offset, section.size);
      return section;
    }
    return undefined;
  }

  contents(section: SectionHeader): Uint8Array {
    const size = section.type === SectionType.NoBits ? 0 : section.size;
    return this.file.slice(section.offset, size);
  }

  /** The section named by another's `link`, such as a symbol table's strings. */
  linked(section: SectionHeader): SectionHeader {
    if (section.link === 0 || section.link >= this.sections.length) {
      throw this.error(`section ${section.name} links to a section that does not exist`);
    }
    return this.sections[section.link];
  }

  /** Every entry of a symbol table, with `section` as an index into this file's `sections`. */
  symbols(table: SectionHeader): ObjectSymbol[] {
    const names = new StringTable(this.contents(this.linked(table)));
    const count = Math.floor(table.size / SYMBOL_SIZE);
    const symbols: ObjectSymbol[] = [];
    for (let index = 0; index < count; index++) {
      const nameOffset = this.view.getUint32(table.offset + index * SYMBOL_SIZE, true);
      symbols.push(this.symbol(table, index, nameOffset === 0 ? "" : names.at(nameOffset)));
    }
    return symbols;
  }

  /** One entry of a symbol table, whose name the caller has already found. */
  symbol(table: SectionHeader, index: number, name: string): ObjectSymbol {
    const view = this.view;
    const at = table.offset + index * SYMBOL_SIZE;
    const info = view.getUint8(at + 4);
    let section = view.getUint16(at + 6, true);
    if (section >= ReservedIndex.Lowest) section = this.reservedSection(section, index);
    if (section >= this.sections.length) {
      throw this.error(`symbol '${name}' is in section ${section}, which does not exist`);
    }
    return {
      name,
      section,
      value: read64(view, at + 8),
      size: read64(view, at + 16),
      binding: info >> 4,
      type: info & 15,
      visibility: view.getUint8(at + 5) & 3,
    };
  }

  private reservedSection(stored: number, symbolIndex: number): number {
    if (stored === ReservedIndex.Absolute) return SpecialSection.Absolute;
    if (stored === ReservedIndex.Common) return SpecialSection.Common;
    this.extendedIndices ??= this.findSection(SectionType.ExtendedIndices);
    const table = this.extendedIndices;
    if (stored !== ReservedIndex.Extended || !table || symbolIndex * 4 + 4 > table.size) {
      throw this.error(`symbol ${symbolIndex} has the unsupported section index ${stored}`);
    }
    return this.view.getUint32(table.offset + symbolIndex * 4, true);
  }
}

/** Zero, or a power of two up to 1 GiB. */
export function isAlignment(value: number): boolean {
  return value >= 0 && value <= 0x40000000 && (value & (value - 1)) === 0;
}
