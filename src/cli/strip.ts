import { type Host, readRequiredFile } from "../host/host.ts";
import { isArchive, writeArchive } from "../object/archive.ts";
import { isElf } from "../object/elf.ts";
import { ElfFile } from "../object/elf-file.ts";
import { matchesGlob } from "../object/glob.ts";
import { type StripPolicy, stripFile } from "../object/strip.ts";
import { isWasmModule, stripModule } from "../object/wasm.ts";
import { QuernError } from "../source/error.ts";
import { openArchive, versionLine } from "./binary-utility.ts";
import type { Command } from "./command.ts";
import { getOptions } from "./getopt.ts";

const HELP = `Usage: quern strip [OPTION]... FILE...
Removes symbols and sections from objects, archives, libraries and programs.
  -s, --strip-all            Remove all symbols and debugging information (the default)
  -g, -S, --strip-debug      Remove debugging information only
      --strip-unneeded       Remove what a later link does not need
  -x, --discard-all          Remove local symbols
  -X, --discard-locals       Remove the compiler's own local labels
  -K, --keep-symbol=NAME     Keep a symbol
  -N, --strip-symbol=NAME    Remove a symbol
  -w, --wildcard             Take those names as patterns
  -R, --remove-section=NAME  Remove the sections that match a pattern
  -o FILE                    Write to FILE, and leave the input as it is
`;

export const strip: Command = (args, host) => {
  let level: StripPolicy["level"] | undefined;
  let discardLocals: StripPolicy["discardLocals"] | undefined;
  let output: string | undefined;
  let usesPatterns = false;
  let answer = "";
  const kept: string[] = [];
  const removed: string[] = [];
  const sections: string[] = [];
  const paths = getOptions(args, {
    "-s --strip-all": () => (level = "all"),
    "-g -S -d --strip-debug": () => (level = "debug"),
    "--strip-unneeded": () => (level = "unneeded"),
    "-x --discard-all": () => (discardLocals = "all"),
    "-X --discard-locals": () => (discardLocals = "temporary"),
    "-K --keep-symbol=": (name) => kept.push(name),
    "-N --strip-symbol=": (name) => removed.push(name),
    "-w --wildcard": () => (usesPatterns = true),
    "-R --remove-section=": (name) => sections.push(name),
    "-o=": (path) => (output = path),
    "-D --enable-deterministic-archives": () => {},
    "-h --help": () => (answer = HELP),
    "-V --version": () => (answer = versionLine("strip")),
  });
  if (answer !== "") {
    host.writeOutput(answer);
    return 0;
  }
  if (paths.length === 0) throw new QuernError("no input files");
  if (output !== undefined && paths.length > 1)
    throw new QuernError("-o needs exactly one input file");

  const isListed = (list: string[], name: string): boolean =>
    usesPatterns ? list.some((pattern) => matchesGlob(pattern, name)) : list.includes(name);
  const policy: StripPolicy = {
    level: level ?? (discardLocals === undefined && removed.length === 0 ? "all" : "none"),
    discardLocals: discardLocals ?? "none",
    keepsSymbol: (name) => isListed(kept, name),
    removesSymbol: (name) => isListed(removed, name),
    removesSection: (name) => sections.some((pattern) => matchesGlob(pattern, name)),
  };
  for (const path of paths)
    host.writeFile(output ?? path, stripped(host, path, policy), host.status(path)?.isExecutable);
  return 0;
};

function stripped(host: Host, path: string, policy: StripPolicy): Uint8Array {
  const bytes = readRequiredFile(host, path);
  if (isWasmModule(bytes)) return policy.level === "all" ? stripModule(bytes, path) : bytes;
  if (!isArchive(bytes)) return stripFile(new ElfFile(bytes, path), policy);
  const members = openArchive(host, path, bytes)
    .members()
    .map(({ name, contents }) => ({
      name,
      contents: isElf(contents)
        ? stripFile(new ElfFile(contents, `${path}(${name})`), policy)
        : contents,
    }));
  return writeArchive(members, path);
}
