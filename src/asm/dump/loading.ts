/** `objdump -p`: what the loader reads. Scripts look here for a library's name and what it needs. */
import {
  DynamicTag,
  PROGRAM_HEADER_SIZE,
  SectionType,
  SegmentFlag,
  SegmentType,
} from "../../object/elf.ts";
import { type ElfFile, read64, type SectionHeader } from "../../object/elf-file.ts";
import { StringTable } from "../../object/strings.ts";
import { hex } from "./dumped-file.ts";

const DYNAMIC_ENTRY_SIZE = 16;
/** The smallest record of the tables of versions. */
const VERSION_NAME_SIZE = 8;

const SEGMENT_NAMES = "NULL LOAD DYNAMIC INTERP NOTE SHLIB PHDR TLS";
/** From `SegmentType.EhFrame` on. */
const GNU_SEGMENT_NAMES = "EH_FRAME STACK RELRO";

const TAG_NAMES =
  "NULL NEEDED PLTRELSZ PLTGOT HASH STRTAB SYMTAB RELA RELASZ RELAENT STRSZ SYMENT INIT FINI SONAME " +
  "RPATH SYMBOLIC REL RELSZ RELENT PLTREL DEBUG TEXTREL JMPREL BIND_NOW INIT_ARRAY FINI_ARRAY " +
  "INIT_ARRAYSZ FINI_ARRAYSZ RUNPATH FLAGS 0x1f PREINIT_ARRAY PREINIT_ARRAYSZ 0x22 RELRSZ RELR RELRENT";
/** From `DynamicTag.RelativeCount` on. */
const GNU_TAG_NAMES = "RELACOUNT RELCOUNT FLAGS_1 VERDEF VERDEFNUM VERNEED VERNEEDNUM";

function nameOf(number: number, standard: string, gnu: string, firstOfGnu: number): string {
  const name =
    number < firstOfGnu ? standard.split(" ").at(number) : gnu.split(" ").at(number - firstOfGnu);
  return name ?? `0x${hex(number)}`;
}

function tagName(tag: number): string {
  if (tag === DynamicTag.GnuHash) return "GNU_HASH";
  if (tag === DynamicTag.VersionIndices) return "VERSYM";
  return nameOf(tag, TAG_NAMES, GNU_TAG_NAMES, DynamicTag.RelativeCount);
}

function segmentTable(elf: ElfFile): string {
  const segments = elf.segments();
  if (segments.length === 0) return "";
  const rows = segments.map((segment, index) => {
    const { offset, address, fileSize, memorySize, flags } = segment;
    const name = nameOf(segment.type, SEGMENT_NAMES, GNU_SEGMENT_NAMES, SegmentType.EhFrame);
    const physical = read64(elf.view, read64(elf.view, 32) + index * PROGRAM_HEADER_SIZE + 24);
    const alignment = Math.ceil(Math.log2(Math.max(segment.alignment, 1)));
    const letter = (flag: SegmentFlag, text: string): string => ((flags & flag) !== 0 ? text : "-");
    return (
      `${name.padStart(8)} off    0x${hex(offset, 16)} vaddr 0x${hex(address, 16)} ` +
      `paddr 0x${hex(physical, 16)} align 2**${alignment}\n` +
      `         filesz 0x${hex(fileSize, 16)} memsz 0x${hex(memorySize, 16)} flags ` +
      `${letter(SegmentFlag.Read, "r")}${letter(SegmentFlag.Write, "w")}${letter(SegmentFlag.Execute, "x")}\n`
    );
  });
  return `\nProgram Header:\n${rows.join("")}`;
}

/** A section of 32-bit words, some of which name strings or lead to the next record. */
class Records {
  private readonly strings: StringTable;
  /** A table that seems to hold more records than this overlaps itself. */
  private budget: number;

  constructor(
    private readonly elf: ElfFile,
    readonly section: SectionHeader,
  ) {
    this.strings = new StringTable(elf.contents(elf.linked(section)));
    this.budget = section.size / VERSION_NAME_SIZE;
  }

  word(at: number): number {
    if (at + 4 > this.section.size || this.budget < 0)
      throw this.elf.error(`section ${this.section.name} is corrupt`);
    return this.elf.view.getUint32(this.section.offset + at, true);
  }

  text(at: number): string {
    return this.strings.at(this.word(at));
  }

  /** The offsets of a list's records. Each has the distance to the next at `link`, or zero. */
  chain(first: number, link: number): number[] {
    const offsets: number[] = [];
    for (let at = first, step = 1; step !== 0; at += step) {
      this.budget--;
      offsets.push(at);
      step = this.word(at + link);
    }
    return offsets;
  }
}

function dynamicTable(records: Records): string {
  const textTags = [DynamicTag.Needed, DynamicTag.Soname, DynamicTag.Rpath, DynamicTag.Runpath];
  let text = "\nDynamic Section:\n";
  for (let at = 0; at + DYNAMIC_ENTRY_SIZE <= records.section.size; at += DYNAMIC_ENTRY_SIZE) {
    const tag = records.word(at);
    if (tag === DynamicTag.Null) break;
    const value = textTags.includes(tag)
      ? records.text(at + 8)
      : `0x${hex(records.word(at + 12), 8)}${hex(records.word(at + 8), 8)}`;
    text += `  ${tagName(tag).padEnd(20)} ${value}\n`;
  }
  return text;
}

function versionDefinitions(records: Records): string {
  let text = "\nVersion definitions:\n";
  for (const at of records.chain(0, 16)) {
    const names = records.chain(at + records.word(at + 12), 4).map((name) => records.text(name));
    const flags = hex(records.word(at) >>> 16, 2);
    text += `${records.word(at + 4) & 0xffff} 0x${flags} 0x${hex(records.word(at + 8), 8)} ${names[0]}\n`;
    if (names.length > 1) text += `\t${names.slice(1).join(" ")} \n`;
  }
  return text;
}

function versionReferences(records: Records): string {
  let text = "\nVersion References:\n";
  for (const at of records.chain(0, 12)) {
    text += `  required from ${records.text(at + 4)}:\n`;
    for (const entry of records.chain(at + records.word(at + 8), 12)) {
      const flags = hex(records.word(entry + 4) & 0xffff, 2);
      const index = String(records.word(entry + 4) >>> 16).padStart(2, "0");
      text += `    0x${hex(records.word(entry), 8)} 0x${flags} ${index} ${records.text(entry + 8)}\n`;
    }
  }
  return text;
}

export function loadingTables(elf: ElfFile): string {
  const table = (type: SectionType, show: (records: Records) => string): string => {
    const section = elf.findSection(type);
    return section === undefined ? "" : show(new Records(elf, section));
  };
  return (
    segmentTable(elf) +
    table(SectionType.Dynamic, dynamicTable) +
    table(SectionType.VersionDefinitions, versionDefinitions) +
    table(SectionType.VersionNeeds, versionReferences)
  );
}
