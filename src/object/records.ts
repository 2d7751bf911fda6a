// Writes ELF's fixed-size records: file, segment and section headers, and symbols.

import {
  FILE_HEADER_SIZE,
  type FileType,
  type Machine,
  PROGRAM_HEADER_SIZE,
  ReservedIndex,
  SECTION_HEADER_SIZE,
  SectionType,
} from "./elf.ts";
import type { SectionHeader, Segment } from "./elf-file.ts";
import { highWord, type ObjectSymbol, SpecialSection } from "./model.ts";
import { StringTableBuilder } from "./strings.ts";

export function write64(view: DataView, at: number, value: number): void {
  view.setInt32(at, value, true);
  view.setInt32(at + 4, highWord(value), true);
}

export interface FileHeader {
  readonly type: FileType;
  readonly machine: Machine;
  readonly flags: number;
  readonly entry: number;
  /** Whether the file has indirect functions or unique symbols, which are GNU extensions. */
  readonly usesGnuAbi: boolean;
  readonly segments: readonly Segment[];
}

/** Writes the file header and the segment table after it. See also `SectionTable.write`. */
export function writeFileHeader(view: DataView, header: FileHeader): void {
  view.setUint32(0, 0x7f454c46);
  view.setUint32(4, header.usesGnuAbi ? 0x02010103 : 0x02010100);
  view.setUint16(16, header.type, true);
  view.setUint16(18, header.machine, true);
  view.setUint32(20, 1, true);
  write64(view, 24, header.entry);
  view.setUint32(48, header.flags, true);
  view.setUint16(52, FILE_HEADER_SIZE, true);
  if (header.segments.length === 0) return;
  write64(view, 32, FILE_HEADER_SIZE);
  view.setUint16(54, PROGRAM_HEADER_SIZE, true);
  view.setUint16(56, header.segments.length, true);
  let at = FILE_HEADER_SIZE;
  for (const segment of header.segments) {
    view.setUint32(at, segment.type, true);
    view.setUint32(at + 4, segment.flags, true);
    write64(view, at + 8, segment.offset);
    write64(view, at + 16, segment.address);
    write64(view, at + 24, segment.address);
    write64(view, at + 32, segment.fileSize);
    write64(view, at + 40, segment.memorySize);
    write64(view, at + 48, segment.alignment);
    at += PROGRAM_HEADER_SIZE;
  }
}

export function createSectionHeader(
  name: string,
  type: SectionType,
  flags: number,
  alignment: number,
): SectionHeader {
  return {
    name,
    type,
    flags,
    address: 0,
    offset: 0,
    size: 0,
    link: 0,
    info: 0,
    alignment,
    entrySize: 0,
  };
}

/** The end of every file that we write: `.shstrtab`, then the section headers. */
export class SectionTable {
  /** The size of the whole file. */
  readonly end: number;
  private readonly headers: SectionHeader[];
  private readonly nameOffsets: number[];
  private readonly names: Uint8Array;
  private readonly start: number;

  /** `headers` are sections 1 and up, placed in the file before `offset`. */
  constructor(headers: readonly SectionHeader[], offset: number) {
    const own = createSectionHeader(".shstrtab", SectionType.StringTable, 0, 1);
    const names = new StringTableBuilder();
    this.headers = headers.concat(own);
    this.nameOffsets = this.headers.map((header) => names.add(header.name));
    this.names = names.bytes();
    own.offset = offset;
    own.size = names.size;
    this.start = Math.ceil((offset + own.size) / 8) * 8;
    this.end = this.start + (this.headers.length + 1) * SECTION_HEADER_SIZE;
  }

  /** Also fills in the fields of the file header that locate the table. */
  write(bytes: Uint8Array, view: DataView): void {
    const { headers, start } = this;
    const count = headers.length + 1;
    bytes.set(this.names, headers[count - 2].offset);
    write64(view, 40, start);
    view.setUint16(58, SECTION_HEADER_SIZE, true);
    const isExtended = count >= ReservedIndex.Lowest;
    view.setUint16(60, isExtended ? 0 : count, true);
    view.setUint16(62, isExtended ? ReservedIndex.Extended : count - 1, true);
    if (isExtended) {
      write64(view, start + 32, count);
      view.setUint32(start + 40, count - 1, true);
    }
    for (let index = 0; index < headers.length; index++) {
      const header = headers[index];
      const at = start + (index + 1) * SECTION_HEADER_SIZE;
      view.setUint32(at, this.nameOffsets[index], true);
      view.setUint32(at + 4, header.type, true);
      view.setInt32(at + 8, header.flags, true);
      write64(view, at + 16, header.address);
      write64(view, at + 24, header.offset);
      write64(view, at + 32, header.size);
      view.setUint32(at + 40, header.link, true);
      view.setUint32(at + 44, header.info, true);
      write64(view, at + 48, header.alignment);
      write64(view, at + 56, header.entrySize);
    }
  }
}

/** Writes a symbol whose section has the index `section` in the file, or is a `SpecialSection`. */
export function writeSymbol(
  view: DataView,
  at: number,
  nameOffset: number,
  symbol: ObjectSymbol,
  section: number = symbol.section,
): void {
  view.setUint32(at, nameOffset, true);
  view.setUint8(at + 4, (symbol.binding << 4) | symbol.type);
  view.setUint8(at + 5, symbol.visibility);
  view.setUint16(at + 6, storedSectionIndex(section), true);
  write64(view, at + 8, symbol.value);
  write64(view, at + 16, symbol.size);
}

function storedSectionIndex(section: number): number {
  if (section === SpecialSection.Absolute) return ReservedIndex.Absolute;
  if (section === SpecialSection.Common) return ReservedIndex.Common;
  return section >= ReservedIndex.Lowest ? ReservedIndex.Extended : section;
}
