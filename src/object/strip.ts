// Removes symbols and sections from an ELF file. An object goes through the object model and keeps
// the symbols that its relocations use. In a linked file everything that is loaded stays byte for
// byte where it is, and only the sections after that are rewritten.

import {
  alignUp,
  Binding,
  FILE_HEADER_SIZE,
  FileType,
  isDebugSection,
  SectionFlag,
  SectionType,
  SYMBOL_SIZE,
  SymbolType,
} from "./elf.ts";
import { ElfFile, type SectionHeader, viewOf } from "./elf-file.ts";
import { createObject, type ObjectSymbol, SpecialSection } from "./model.ts";
import { objectFromElf } from "./read.ts";
import { SectionTable, writeSymbol } from "./records.ts";
import { StringTableBuilder } from "./strings.ts";
import { writeObject } from "./write.ts";

export interface StripPolicy {
  /** `unneeded` keeps what a later link could refer to. Every level but `none` removes debugging information. */
  readonly level: "none" | "debug" | "unneeded" | "all";
  readonly discardLocals: "none" | "temporary" | "all";
  /** These two override the rest. */
  keepsSymbol(name: string): boolean;
  removesSymbol(name: string): boolean;
  removesSection(name: string): boolean;
}

export function stripFile(file: ElfFile, policy: StripPolicy): Uint8Array {
  return file.type === FileType.Relocatable ? stripObject(file, policy) : stripLinked(file, policy);
}

function removesSection(policy: StripPolicy, name: string): boolean {
  const stripsDebugging = policy.level !== "none" || policy.discardLocals === "all";
  return (stripsDebugging && isDebugSection(name)) || policy.removesSection(name);
}

function keepsSymbol(policy: StripPolicy, symbol: ObjectSymbol, isObject: boolean): boolean {
  const { name, type, binding, section } = symbol;
  if (policy.keepsSymbol(name)) return true;
  if (policy.removesSymbol(name) || policy.level === "all") return false;
  if (policy.level === "unneeded")
    return isObject && binding !== Binding.Local && section !== SpecialSection.Undefined;
  if (binding !== Binding.Local) return true;
  if (policy.discardLocals === "all") return false;
  if (type === SymbolType.File || type === SymbolType.Section) return policy.level === "none";
  return policy.discardLocals === "none" || !name.startsWith(".L");
}

function stripObject(file: ElfFile, policy: StripPolicy): Uint8Array {
  // Relocations are views of the file's bytes, and are about to be changed.
  const old = objectFromElf(new ElfFile(file.bytes.slice(), file.name));
  const object = createObject(old.machine);
  object.flags = old.flags;
  const sectionIndices = old.sections.map((section, index) =>
    index === 0 || removesSection(policy, section.name) ? 0 : object.sections.push(section) - 1,
  );
  const groups = old.groups.filter((group) =>
    group.members.some((member) => sectionIndices[member] !== 0),
  );

  const isUsed = new Uint8Array(old.symbols.length);
  for (const { signature } of groups) isUsed[signature] = 1;
  for (const { relocations, name } of object.sections) {
    for (let index = 0; index < relocations.count; index++) {
      if (isUsed[relocations.symbol(index)] === undefined) {
        throw file.error(
          `relocation ${index} of section ${name} refers to a symbol that does not exist`,
        );
      }
      isUsed[relocations.symbol(index)] = 1;
    }
  }
  const symbolIndices = old.symbols.map((symbol, index) => {
    const section = symbol.section > 0 ? sectionIndices[symbol.section] : symbol.section;
    if (symbol.section > 0 && section === 0) {
      if (isUsed[index])
        throw file.error(
          `section ${old.sections[symbol.section].name} is in use and cannot be removed`,
        );
      return 0;
    }
    if (index === 0 || !(isUsed[index] || keepsSymbol(policy, symbol, true))) return 0;
    return object.symbols.push({ ...symbol, section }) - 1;
  });

  for (const section of object.sections) {
    const relocations = section.relocations;
    section.linkedSection = sectionIndices[section.linkedSection];
    for (let index = 0; index < relocations.count; index++) {
      relocations.setSymbol(index, symbolIndices[relocations.symbol(index)]);
    }
  }
  for (const { signature, isComdat, members } of groups) {
    const kept = members.map((member) => sectionIndices[member]).filter((member) => member !== 0);
    object.groups.push({ signature: symbolIndices[signature], isComdat, members: kept });
  }
  return writeObject(object);
}

function stripLinked(file: ElfFile, policy: StripPolicy): Uint8Array {
  if (file.sections.length === 0) return file.bytes;
  const table = file.findSection(SectionType.SymbolTable);
  const headers: SectionHeader[] = [];
  const contents = new Map<SectionHeader, Uint8Array>();
  const indices = file.sections.map((header, index) => {
    const isLoaded = (header.flags & SectionFlag.Alloc) !== 0;
    // The last test finds relocations kept for other tools, which mean nothing without the symbols.
    const isRebuilt =
      header === table ||
      index === table?.link ||
      (!isLoaded && file.sections[header.link] === table);
    if (
      index === 0 ||
      index === file.namesIndex ||
      isRebuilt ||
      removesSection(policy, header.name)
    )
      return 0;
    const copy = { ...header };
    if (!isLoaded) contents.set(copy, file.contents(header));
    return headers.push(copy);
  });
  for (const header of headers) {
    header.link = indices[header.link] ?? 0;
    if (header.type === SectionType.Rela || header.flags & SectionFlag.InfoLink)
      header.info = indices[header.info] ?? 0;
  }
  if (table !== undefined) addSymbolTable(file, table, policy, indices, headers, contents);

  const loadedSize = loadedPartSize(file);
  let offset = loadedSize;
  for (const [header, bytes] of contents) {
    header.offset = alignUp(offset, Math.min(header.alignment || 1, 8));
    offset = header.offset + bytes.length;
  }
  const sectionTable = new SectionTable(headers, offset);
  const output = new Uint8Array(sectionTable.end);
  const view = viewOf(output);
  output.set(file.bytes.subarray(0, loadedSize));
  for (const [header, bytes] of contents) output.set(bytes, header.offset);
  renumberDynamicSymbols(file, view, indices);
  sectionTable.write(output, view);
  return output;
}

/** How much of the start of the file the headers, the segments and their sections take. */
function loadedPartSize(file: ElfFile): number {
  let size = FILE_HEADER_SIZE;
  for (const { offset, fileSize } of file.segments()) {
    if (fileSize > 0) size = Math.max(size, offset + fileSize);
  }
  for (const section of file.sections) {
    if (section.flags & SectionFlag.Alloc && section.type !== SectionType.NoBits) {
      size = Math.max(size, section.offset + section.size);
    }
  }
  if (size > file.bytes.length)
    throw file.error("file is truncated or corrupt: a segment lies outside it");
  return size;
}

function addSymbolTable(
  file: ElfFile,
  table: SectionHeader,
  policy: StripPolicy,
  indices: readonly number[],
  headers: SectionHeader[],
  contents: Map<SectionHeader, Uint8Array>,
): void {
  const symbols = file
    .symbols(table)
    .slice(1)
    .filter(
      (symbol) =>
        (symbol.section <= 0 || indices[symbol.section] !== 0) &&
        keepsSymbol(policy, symbol, false),
    );
  if (symbols.length === 0) return;
  const names = new StringTableBuilder();
  const entries = new Uint8Array((symbols.length + 1) * SYMBOL_SIZE);
  const view = viewOf(entries);
  symbols.forEach((symbol, index) => {
    const section = symbol.section > 0 ? indices[symbol.section] : symbol.section;
    writeSymbol(view, (index + 1) * SYMBOL_SIZE, names.add(symbol.name), symbol, section);
  });
  const firstGlobal = symbols.findLastIndex((symbol) => symbol.binding === Binding.Local) + 2;
  const newTable = { ...table, size: entries.length, link: headers.length + 2, info: firstGlobal };
  const newNames = { ...file.linked(table), size: names.size };
  headers.push(newTable, newNames);
  contents.set(newTable, entries).set(newNames, names.bytes());
}

function renumberDynamicSymbols(file: ElfFile, view: DataView, indices: readonly number[]): void {
  const table = file.findSection(SectionType.DynamicSymbols);
  if (table === undefined || !(table.flags & SectionFlag.Alloc)) return;
  for (let at = table.offset; at + SYMBOL_SIZE <= table.offset + table.size; at += SYMBOL_SIZE) {
    const index = indices[view.getUint16(at + 6, true)];
    if (index > 0) view.setUint16(at + 6, index, true);
  }
}
