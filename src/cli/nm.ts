import { type Host, readRequiredFile } from "../host/host.ts";
import { type Archive, isArchive } from "../object/archive.ts";
import { isElf } from "../object/elf.ts";
import { ElfFile } from "../object/elf-file.ts";
import { type ListedSymbol, listSymbols } from "../object/list-symbols.ts";
import { QuernError } from "../source/error.ts";
import { openArchive, versionLine } from "./binary-utility.ts";
import type { Command } from "./command.ts";
import { getOptions } from "./getopt.ts";

const HELP = `Usage: quern nm [OPTION]... [FILE]...
Lists the symbols of objects, archives, libraries and programs (default a.out).
  -D, --dynamic          List the dynamic symbols instead
  -g, --extern-only      Only global symbols
  -u, --undefined-only   Only undefined symbols
  -U, --defined-only     Only defined symbols
  -W, --no-weak          No weak symbols
  -a, --debug-syms       Also the symbols of files and sections
  -n, --numeric-sort     Sort by address
      --size-sort        Sort by size
  -p, --no-sort          Keep the file's order
  -r, --reverse-sort     Reverse the order
  -S, --print-size       Show sizes
  -A, --print-file-name  Start each line with the file's name
  -s, --print-armap      Show an archive's index
  -t, --radix=d|o|x      Choose the base of numbers
  -f, --format=bsd|posix|just-symbols, or -B, -P, -j
`;

interface Settings {
  dynamic: boolean;
  filters: ((symbol: ListedSymbol) => boolean)[];
  showsAll: boolean;
  order: "name" | "address" | "size" | "none";
  isReversed: boolean;
  showsSize: boolean;
  showsFile: boolean;
  showsIndex: boolean;
  showsVersions: boolean;
  isQuiet: boolean;
  radix: number;
  format: "bsd" | "posix" | "just-symbols";
  /** The text of `--help` or `--version`. */
  answer: string;
}

export const nm: Command = (args, host) => {
  const { settings, paths } = parseArguments(args);
  if (settings.answer !== "") {
    host.writeOutput(settings.answer);
    return 0;
  }
  for (const path of paths.length > 0 ? paths : ["a.out"]) {
    const bytes = readRequiredFile(host, path);
    if (isArchive(bytes))
      listArchive(host, settings, openArchive(host, path, bytes), paths.length > 1);
    else
      listFile(host, settings, new ElfFile(bytes, path), path, paths.length > 1 ? path : undefined);
  }
  return 0;
};

function parseArguments(args: readonly string[]): { settings: Settings; paths: string[] } {
  const settings: Settings = {
    dynamic: false,
    filters: [],
    showsAll: false,
    order: "name",
    isReversed: false,
    showsSize: false,
    showsFile: false,
    showsIndex: false,
    showsVersions: true,
    isQuiet: false,
    radix: 16,
    format: "bsd",
    answer: "",
  };
  const paths = getOptions(args, {
    "-D --dynamic": () => (settings.dynamic = true),
    "-g --extern-only": () => settings.filters.push((symbol) => symbol.isGlobal),
    "-u --undefined-only": () => settings.filters.push((symbol) => !symbol.isDefined),
    "-U --defined-only": () => settings.filters.push((symbol) => symbol.isDefined),
    "-W --no-weak": () => settings.filters.push((symbol) => !"vVwW".includes(symbol.letter)),
    "-a --debug-syms": () => (settings.showsAll = true),
    "-n -v --numeric-sort": () => (settings.order = "address"),
    "--size-sort": () => (settings.order = "size"),
    "-p --no-sort": () => (settings.order = "none"),
    "-r --reverse-sort": () => (settings.isReversed = true),
    "-S --print-size": () => (settings.showsSize = true),
    "-A -o --print-file-name": () => (settings.showsFile = true),
    "-s --print-armap": () => (settings.showsIndex = true),
    "--with-symbol-versions": () => (settings.showsVersions = true),
    "--without-symbol-versions": () => (settings.showsVersions = false),
    "--quiet": () => (settings.isQuiet = true),
    "-t --radix=": (value) => (settings.radix = parseRadix(value)),
    "-f --format=": (value) => (settings.format = parseFormat(value)),
    "-B": () => (settings.format = "bsd"),
    "-P --portability": () => (settings.format = "posix"),
    "-j --just-symbols": () => (settings.format = "just-symbols"),
    "-C --demangle": () => settings.filters.push(refuseMangledName),
    "--no-demangle": () => {},
    "--plugin=": () => {},
    "-h --help": () => (settings.answer = HELP),
    "-V --version": () => (settings.answer = versionLine("nm")),
  });
  return { settings, paths };
}

function parseRadix(text: string): number {
  if (text === "d") return 10;
  if (text === "o") return 8;
  if (text === "x") return 16;
  throw new QuernError(`invalid radix '${text}'`);
}

function parseFormat(text: string): Settings["format"] {
  if (text === "bsd" || text === "posix" || text === "just-symbols") return text;
  throw new QuernError(`unsupported output format '${text}'`);
}

function refuseMangledName({ name }: ListedSymbol): boolean {
  if (name.startsWith("_Z"))
    throw new QuernError(`cannot demangle '${name}': C++ is not supported`);
  return true;
}

function listArchive(host: Host, settings: Settings, archive: Archive, isOneOfMany: boolean): void {
  const isPosix = settings.format === "posix";
  if (isOneOfMany && settings.format === "bsd") host.writeOutput(`\n${archive.name}:\n`);
  if (settings.showsIndex) {
    const { names, offsets } = archive.index();
    const lines = names.map(
      (name, index) => `${name} in ${archive.memberAt(offsets[index]).name}\n`,
    );
    if (lines.length > 0) host.writeOutput("\nArchive index:\n" + lines.join(""));
  }
  for (const { name, contents } of archive.members()) {
    const fullName = `${archive.name}(${name})`;
    if (!isElf(contents)) {
      host.writeError(`quern nm: ${fullName}: file format not recognized\n`);
      continue;
    }
    const label = isPosix ? `${archive.name}[${name}]` : `${archive.name}:${name}`;
    listFile(host, settings, new ElfFile(contents, fullName), label, isPosix ? label : name);
  }
}

/** `label` starts each line under `-A`; otherwise `heading` comes before them all. */
function listFile(
  host: Host,
  settings: Settings,
  file: ElfFile,
  label: string,
  heading: string | undefined,
): void {
  const { format, showsFile } = settings;
  const all = listSymbols(file, settings.dynamic);
  if (all.length === 0 && !settings.isQuiet)
    host.writeError(`quern nm: ${file.name}: no symbols\n`);
  const symbols = all.filter(
    (symbol) =>
      (settings.showsAll || !symbol.isForDebugger) &&
      (settings.order !== "size" || (symbol.isDefined && symbol.size > 0)) &&
      settings.filters.every((accepts) => accepts(symbol)),
  );
  if (settings.order !== "none") {
    const direction = settings.isReversed ? -1 : 1;
    symbols.sort((left, right) => direction * compareSymbols(left, right, settings.order));
  }
  let text = "";
  let prefix = "";
  if (format !== "just-symbols" && showsFile)
    prefix = format === "posix" ? label + ": " : label + ":";
  else if (format !== "just-symbols" && heading !== undefined)
    text = `${format === "bsd" ? "\n" : ""}${heading}:\n`;
  for (const symbol of symbols) text += prefix + describeSymbol(symbol, settings) + "\n";
  host.writeOutput(text);
}

function compareSymbols(left: ListedSymbol, right: ListedSymbol, order: Settings["order"]): number {
  let difference = 0;
  if (order === "size") difference = left.size - right.size;
  if (order === "address") {
    difference =
      Number(left.isDefined) - Number(right.isDefined) ||
      (left.isDefined ? left.value - right.value : 0);
  }
  return difference || (left.name < right.name ? -1 : left.name > right.name ? 1 : 0);
}

function describeSymbol(
  symbol: ListedSymbol,
  { format, radix, order, showsSize, showsVersions }: Settings,
): string {
  const { letter, value, size } = symbol;
  const name = showsVersions ? symbol.name + symbol.version : symbol.name;
  const digits = (number: number): string => BigInt.asUintN(64, BigInt(number)).toString(radix);
  if (format === "just-symbols") return name;
  if (format === "posix") {
    return `${name} ${letter} ${symbol.isDefined ? `${digits(value)} ${size > 0 ? digits(size) : ""}` : " ".repeat(8)}`;
  }
  if (!symbol.isDefined) return `${" ".repeat(16)} ${letter} ${name}`;
  const numbers = showsSize && size > 0 ? [value, size] : [order === "size" ? size : value];
  return `${numbers.map((number) => digits(number).padStart(16, "0")).join(" ")} ${letter} ${name}`;
}
