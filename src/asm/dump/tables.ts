/** objdump's tables of sections, symbols and relocations, and its hexadecimal dump. */
import { Binding, SectionFlag, SectionType, SymbolType } from "../../object/elf.ts";
import type { SectionHeader } from "../../object/elf-file.ts";
import { type ObjectSymbol, SpecialSection } from "../../object/model.ts";
import { type DumpedFile, hex, printable, signedHex } from "./dumped-file.ts";

const VISIBILITIES = ["", ".internal ", ".hidden ", ".protected "];
const SPECIAL_SECTIONS = new Map([
  [SpecialSection.Undefined, "*UND*"],
  [SpecialSection.Absolute, "*ABS*"],
  [SpecialSection.Common, "*COM*"],
]);

export function sectionTable(file: DumpedFile, sections: readonly SectionHeader[]): string {
  const shown = new Set(sections);
  let text =
    "Sections:\nIdx Name          Size      VMA               LMA               File off  Algn\n";
  file.sections.forEach((section, index) => {
    if (!shown.has(section)) return;
    const address = hex(section.address, 16);
    const alignment = Math.ceil(Math.log2(Math.max(section.alignment, 1)));
    text +=
      `${String(index).padStart(3)} ${section.name.padEnd(13)} ${hex(section.size, 8)}  ` +
      `${address}  ${address}  ${hex(section.offset, 8)}  2**${alignment}\n` +
      `${" ".repeat(18)}${sectionTraits(file, section).join(", ")}\n`;
  });
  return text;
}

function sectionTraits(file: DumpedFile, section: SectionHeader): string[] {
  const has = (flag: SectionFlag): boolean => (section.flags & flag) !== 0;
  const hasContents = section.type !== SectionType.NoBits;
  const isLoaded = hasContents && has(SectionFlag.Alloc);
  const isDebugging = !has(SectionFlag.Alloc) && /^\.(debug|zdebug|line|stab)/.test(section.name);
  const isGroup = section.type === SectionType.Group;
  const traits: [string, boolean][] = [
    ["CONTENTS", hasContents],
    ["ALLOC", has(SectionFlag.Alloc)],
    ["LOAD", isLoaded],
    ["RELOC", file.isRelocated(section)],
    ["READONLY", !has(SectionFlag.Write)],
    ["CODE", has(SectionFlag.Execute)],
    ["DATA", isLoaded && !has(SectionFlag.Execute)],
    ["DEBUGGING", isDebugging],
    ["EXCLUDE", has(SectionFlag.Exclude)],
    ["THREAD_LOCAL", has(SectionFlag.Tls)],
    ["GROUP", isGroup],
    ["OCTETS", isDebugging || (!has(SectionFlag.Alloc) && section.name.startsWith(".note.gnu"))],
    ["LINK_ONCE_DISCARD", isGroup && (file.elf.contents(section)[0] & 1) !== 0],
  ];
  return traits.filter(([, holds]) => holds).map(([name]) => name);
}

export function symbolTable(file: DumpedFile): string {
  // Only dynamic symbols have versions, but the column is there all the same.
  const versionColumn = file.elf.findSection(SectionType.VersionIndices) ? " ".repeat(13) : "";
  const lines = file.symbols(SectionType.SymbolTable).map((symbol) => {
    const section = SPECIAL_SECTIONS.get(symbol.section) ?? file.elf.sections[symbol.section].name;
    // A common symbol's value is its alignment, and objdump shows the two the other way round.
    const isCommon = symbol.section === SpecialSection.Common;
    const [value, size] = isCommon ? [symbol.size, symbol.value] : [symbol.value, symbol.size];
    const name = versionColumn + VISIBILITIES[symbol.visibility] + symbol.name;
    return `${hex(value, 16)} ${symbolLetters(symbol)} ${section}\t${hex(size, 16)} ${name}\n`;
  });
  return `SYMBOL TABLE:\n${lines.join("") || "no symbols\n"}\n\n`;
}

function symbolLetters({ binding, type, section }: ObjectSymbol): string {
  const isDefined = section !== SpecialSection.Undefined && section !== SpecialSection.Common;
  let scope = binding === Binding.Local ? "l" : binding === Binding.Unique ? "u" : " ";
  if (binding === Binding.Global && isDefined) scope = "g";
  let kind = type === SymbolType.Function ? "F" : type === SymbolType.File ? "f" : " ";
  if (type === SymbolType.Object || type === SymbolType.Common) kind = "O";
  const debugging = type === SymbolType.File || type === SymbolType.Section ? "d" : " ";
  return `${scope}${binding === Binding.Weak ? "w" : " "}  ${type === SymbolType.Indirect ? "i" : " "}${debugging}${kind}`;
}

export function relocationTable(file: DumpedFile, section: SectionHeader): string {
  const lines = file
    .relocationsFor(section)
    .map(
      ({ offset, typeName, symbolName, addend }) =>
        `${hex(offset, 16)} ${typeName.padEnd(16)}  ${symbolName}${signedHex(addend, 16)}\n`,
    );
  if (lines.length === 0) return "";
  return `RELOCATION RECORDS FOR [${section.name}]:\nOFFSET           TYPE              VALUE\n${lines.join("")}\n\n`;
}

export function sectionContents(file: DumpedFile, section: SectionHeader): string {
  const bytes = file.elf.contents(section);
  if (bytes.length === 0) return "";
  const width = Math.max(hex(section.address + bytes.length - 1).length, 4);
  const lines = [`Contents of section ${section.name}:\n`];
  for (let at = 0; at < bytes.length; at += 16) {
    const row = bytes.subarray(at, at + 16);
    const digits = Array.from(
      row,
      (byte, index) => hex(byte, 2) + (index % 4 === 3 ? " " : ""),
    ).join("");
    lines.push(
      ` ${hex(section.address + at, width)} ${digits.padEnd(36)} ${printable(row).padEnd(16)}\n`,
    );
  }
  return lines.join("");
}
