/** `quern objdump`: shows what is in objects, archives, libraries and programs. */
import type { Disassembler } from "../asm/dump/disassembler.ts";
import { DumpedFile } from "../asm/dump/dumped-file.ts";
import { Listing } from "../asm/dump/listing.ts";
import { loadingTables } from "../asm/dump/loading.ts";
import { relocationTable, sectionContents, sectionTable, symbolTable } from "../asm/dump/tables.ts";
import { isBytecode } from "../bytecode/container.ts";
import { listBytecode } from "../bytecode/listing.ts";
import { type Host, readRequiredFile } from "../host/host.ts";
import { isArchive } from "../object/archive.ts";
import { SectionFlag } from "../object/elf.ts";
import { ElfFile } from "../object/elf-file.ts";
import { aboutFile, QuernError } from "../source/error.ts";
import { openArchive, versionLine } from "./binary-utility.ts";
import type { Command } from "./command.ts";
import { getOptions } from "./getopt.ts";

const HELP = `Usage: quern objdump OPTION... [FILE]...
Shows what is in objects, archives, libraries and programs (default a.out). Bytecode needs no option.
  -d, --disassemble         Disassemble the sections of code
  -D, --disassemble-all     Disassemble all sections
  -h, --section-headers     List the sections
  -p, --private-headers     List the segments, the dynamic section and the symbol versions
  -r, --reloc               List the relocations; with -d, under their instructions
  -t, --syms                List the symbols
  -s, --full-contents       Show the contents of sections in hexadecimal
  -j, --section=NAME        Only this section; may be repeated
  -z, --disassemble-zeroes  Do not skip runs of zeros
      --no-show-raw-insn    Leave out the bytes of instructions
`;

class Settings {
  disassembles: "nothing" | "code" | "all" = "nothing";
  showsLoading = false;
  showsSections = false;
  showsRelocations = false;
  showsSymbols = false;
  showsContents = false;
  showsBytes = true;
  skipsZeros = true;
  readonly onlySections: string[] = [];
  /** By format, since making one costs more than most members of an archive do. */
  readonly disassemblers = new Map<string, Disassembler>();
  /** The text of `--help` or `--version`. */
  answer = "";
}

export const objdump: Command = (args, host) => {
  const settings = new Settings();
  const paths = parseArguments(args, settings);
  if (settings.answer !== "") {
    host.writeOutput(settings.answer);
    return 0;
  }
  const { showsSections, showsRelocations, showsSymbols, showsContents } = settings;
  const showsTable =
    settings.showsLoading || showsSections || showsRelocations || showsSymbols || showsContents;
  const disassembles = settings.disassembles !== "nothing";
  const needOption = (): void => {
    if (!showsTable && !disassembles)
      throw new QuernError("at least one of -d, -D, -h, -p, -r, -s and -t is needed");
  };
  const show = (bytes: Uint8Array, path: string, name: string): void => {
    if (isBytecode(bytes)) {
      const showsCode = disassembles || showsRelocations || showsContents || !showsTable;
      const choices = { showsSections: showsSections || !showsTable, showsSymbols, showsCode };
      host.writeOutput(
        `\n${name}:     ${aboutFile(path, () => listBytecode(bytes, choices, host))}`,
      );
    } else {
      needOption();
      dump(host, settings, new ElfFile(bytes, path), name);
    }
  };
  if (paths.length === 0) needOption();
  for (const path of paths.length > 0 ? paths : ["a.out"]) {
    const bytes = readRequiredFile(host, path);
    if (!isArchive(bytes)) {
      show(bytes, path, path);
      continue;
    }
    host.writeOutput(`In archive ${path}:\n`);
    for (const { name, contents } of openArchive(host, path, bytes).members()) {
      show(contents, `${path}(${name})`, name);
    }
  }
  return 0;
};

function parseArguments(args: readonly string[], settings: Settings): string[] {
  return getOptions(args, {
    "-d --disassemble": () => (settings.disassembles = "code"),
    "-D --disassemble-all": () => (settings.disassembles = "all"),
    "-h --section-headers --headers": () => (settings.showsSections = true),
    "-p --private-headers": () => (settings.showsLoading = true),
    "-r --reloc": () => (settings.showsRelocations = true),
    "-t --syms": () => (settings.showsSymbols = true),
    "-s --full-contents": () => (settings.showsContents = true),
    "-j --section=": (name) => settings.onlySections.push(name),
    "-z --disassemble-zeroes": () => (settings.skipsZeros = false),
    "--show-raw-insn": () => (settings.showsBytes = true),
    "--no-show-raw-insn": () => (settings.showsBytes = false),
    "-H --help": () => (settings.answer = HELP),
    "-V --version": () => (settings.answer = versionLine("objdump")),
  });
}

function dump(host: Host, settings: Settings, elf: ElfFile, name: string): void {
  const file = new DumpedFile(elf);
  const { onlySections, disassembles } = settings;
  const isChosen = onlySections.length > 0;
  const sections = file.sections.filter((each) => !isChosen || onlySections.includes(each.name));
  const write = (text: string): void => host.writeOutput(text);

  write(
    `\n${name}:     file format ${file.cpu.format}\n${settings.showsLoading ? loadingTables(elf) : ""}\n`,
  );
  if (settings.showsSections) write(sectionTable(file, sections));
  if (settings.showsSymbols) write(symbolTable(file));
  if (settings.showsRelocations && disassembles === "nothing") {
    for (const section of sections) write(relocationTable(file, section));
  }
  if (settings.showsContents) for (const section of sections) write(sectionContents(file, section));
  if (disassembles === "nothing") return;
  const disassembler = settings.disassemblers.get(file.cpu.format) ?? file.cpu.createDisassembler();
  settings.disassemblers.set(file.cpu.format, disassembler);
  const listing = new Listing(file, disassembler, settings, write);
  for (const section of sections) {
    const isCode = (section.flags & SectionFlag.Execute) !== 0;
    if (isCode || isChosen || disassembles === "all")
      listing.section(section, disassembles === "all");
  }
}
