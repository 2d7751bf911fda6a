// Reads a relocatable ELF file into the object model. Contents and relocations stay views of the
// file's bytes. Relocation entries are not looked at here: whoever uses one checks it.

import { FileType, GROUP_COMDAT, RELOCATION_SIZE, SectionFlag, SectionType } from "./elf.ts";
import { ElfFile, isAlignment, type SectionHeader } from "./elf-file.ts";
import {
  createObject,
  createSection,
  type ObjectFile,
  Relocations,
  type Section,
  SpecialSection,
} from "./model.ts";

/** Throws a `QuernError` that starts with `name` if the file is malformed. */
export function readObject(bytes: Uint8Array, name: string): ObjectFile {
  return objectFromElf(new ElfFile(bytes, name));
}

export function objectFromElf(file: ElfFile): ObjectFile {
  if (file.type !== FileType.Relocatable) throw file.error("not a relocatable object");
  const object = createObject(file.machine);
  object.flags = file.flags;
  const headers = file.sections;

  // The model's index for each section of the file, or 0 for the ones that it does not keep.
  const indices: number[] = [0];
  for (let index = 1; index < headers.length; index++) {
    const header = headers[index];
    indices.push(isBookkeeping(header) ? 0 : object.sections.push(readSection(file, header)) - 1);
  }
  readSymbols(file, object, indices);

  for (let index = 1; index < headers.length; index++) {
    const header = headers[index];
    if (header.type === SectionType.Rela) {
      const target = header.info < indices.length ? indices[header.info] : 0;
      if (target === 0) throw file.error(`section ${header.name} relocates no section`);
      object.sections[target].relocations = readRelocations(file, header);
    } else if (header.type === SectionType.Group) {
      readGroup(file, header, object, indices);
    } else if (header.type === SectionType.Rel && !header.name.startsWith(".rel.llvm.")) {
      throw file.error(`section ${header.name}: relocations without addends are not supported`);
    } else if (header.flags & SectionFlag.LinkOrder && indices[index] !== 0) {
      object.sections[indices[index]].linkedSection = indices[header.link] ?? 0;
    }
  }
  return object;
}

function isBookkeeping(header: SectionHeader): boolean {
  switch (header.type) {
    case SectionType.ProgBits:
      return false;
    case SectionType.Null:
    case SectionType.SymbolTable:
    case SectionType.Rela:
    case SectionType.Rel:
    case SectionType.Group:
    case SectionType.ExtendedIndices:
    // These two are optional hints that hold symbol indices, which the model does not preserve.
    case SectionType.LlvmAddressSignificance:
    case SectionType.LlvmCallGraphProfile:
      return true;
    case SectionType.StringTable:
      return header.name === ".strtab" || header.name === ".shstrtab";
    default:
      return false;
  }
}

function readSection(file: ElfFile, header: SectionHeader): Section {
  const flags = header.flags & ~SectionFlag.Group;
  const section = createSection(header.name, header.type, flags, header.alignment || 1);
  section.entrySize = header.entrySize;
  if (header.type === SectionType.NoBits) section.zeroSize = header.size;
  else if (header.size > 0) section.data = file.contents(header);
  return section;
}

function readSymbols(file: ElfFile, object: ObjectFile, indices: number[]): void {
  const table = file.findSection(SectionType.SymbolTable);
  if (table === undefined) return;
  const symbols = file.symbols(table);
  for (let index = 1; index < symbols.length; index++) {
    const symbol = symbols[index];
    if (symbol.section > 0) {
      // Old assemblers give bookkeeping sections symbols too; nothing refers to them.
      symbol.section = indices[symbol.section] || SpecialSection.Absolute;
    } else if (symbol.section === SpecialSection.Common && !isAlignment(symbol.value)) {
      throw file.error(`common symbol '${symbol.name}' has the invalid alignment ${symbol.value}`);
    }
    if (symbol.value > Number.MAX_SAFE_INTEGER || symbol.value < Number.MIN_SAFE_INTEGER) {
      throw file.error(`the value of symbol '${symbol.name}' needs more than 53 bits`);
    }
    if (symbol.size < 0) throw file.error(`symbol '${symbol.name}' has a negative size`);
    object.symbols.push(symbol);
  }
}

function readRelocations(file: ElfFile, header: SectionHeader): Relocations {
  if (header.size % RELOCATION_SIZE !== 0) {
    throw file.error(`section ${header.name} ends in the middle of an entry`);
  }
  const start = file.bytes.byteOffset + header.offset;
  if (start % 4 === 0)
    return new Relocations(new Int32Array(file.bytes.buffer, start, header.size / 4));
  // An archive aligns its members to two bytes only.
  return new Relocations(new Int32Array(file.contents(header).slice().buffer));
}

function readGroup(
  file: ElfFile,
  header: SectionHeader,
  object: ObjectFile,
  indices: number[],
): void {
  if (header.size < 4 || header.info >= object.symbols.length) {
    throw file.error(`section group ${header.name} is malformed`);
  }
  const members: number[] = [];
  for (let at = 4; at + 4 <= header.size; at += 4) {
    const member = file.view.getUint32(header.offset + at, true);
    if (member >= indices.length)
      throw file.error("a section group has a member that does not exist");
    if (indices[member] !== 0) members.push(indices[member]);
  }
  const isComdat = (file.view.getUint32(header.offset, true) & GROUP_COMDAT) !== 0;
  object.groups.push({ signature: header.info, isComdat, members });
}
