// The real programs: how each is built, and the work it is given. `npm run bench` times these
// workloads, and the `programs` suite compares what they print with gcc's.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { requireInput } from "../scripts/inputs/catalogue.ts";
import { cachedFolder, digest } from "./cache.ts";
import { words } from "./execute.ts";

export interface Workload {
  name: string;
  executable: string;
  /** Workloads run in order in one folder, where each leaves its output as NAME.out. */
  args: string[];
  /** The parts of the output that differ from run to run. */
  noise?: RegExp;
}

export interface Program {
  name: string;
  flags: string[];
  /** The bulk of the program. Compiling these in one command is what counts as its build time. */
  library: string[];
  /** The main file of each executable, by the executable's name. */
  mains: Record<string, string>;
  linkFlags: string[];
  workloads: Workload[];
}

export const own = (file: string): string => join(import.meta.dirname, "workloads", file);

export const sources = (folder: string, names: string): string[] =>
  words(names).map((name) => join(folder, `${name}.c`));

export const allSources = (folder: string): string[] =>
  readdirSync(folder)
    .filter((name) => name.endsWith(".c"))
    .map((name) => join(folder, name));

/** About 12 MB of C source, PostScript, PDF and binary data. */
export async function corpus(): Promise<string> {
  const samples = words("manual.ps manual.pdf sample1.ref sample2.ref sample3.ref");
  const folder = await cachedFolder("corpus", samples, async (partial) => {
    const files = samples.map((sample) => join(requireInput("bzip2"), sample));
    files.push(join(requireInput("sqlite"), "sqlite3.c"));
    writeFileSync(join(partial, "corpus"), Buffer.concat(files.map((file) => readFileSync(file))));
  });
  return join(folder, "corpus");
}

async function sqlite(): Promise<Program> {
  const folder = requireInput("sqlite");
  return {
    name: "sqlite",
    flags: [],
    library: sources(folder, "sqlite3"),
    mains: { speedtest1: join(folder, "speedtest1.c"), shell: join(folder, "shell.c") },
    linkFlags: ["-lm", "-ldl", "-lpthread"],
    workloads: [
      {
        name: "speedtest1",
        executable: "speedtest1",
        args: ["--verify", "--memdb", "--size", "40"],
        noise: / *\d+\.\d+s$/gm,
      },
      {
        name: "shell",
        executable: "shell",
        args: ["-bail", "-init", "/dev/null", ":memory:", `.read '${own("queries.sql")}'`],
      },
    ],
  };
}

async function lua(): Promise<Program> {
  const folder = join(requireInput("lua"), "src");
  const core = `lapi lcode lctype ldebug ldo ldump lfunc lgc llex lmem lobject lopcodes lparser
    lstate lstring ltable ltm lundump lvm lzio lauxlib lbaselib lcorolib ldblib liolib lmathlib
    loadlib loslib lstrlib ltablib lutf8lib linit`;
  return {
    name: "lua",
    flags: ["-DLUA_COMPAT_5_3", "-DLUA_USE_LINUX"],
    library: sources(folder, core),
    mains: { lua: join(folder, "lua.c") },
    linkFlags: ["-lm", "-ldl"],
    workloads: ["numbers", "tables", "strings", "calls"].map((name) => ({
      name,
      executable: "lua",
      args: [own(`${name}.lua`)],
    })),
  };
}

async function zlib(): Promise<Program> {
  const folder = requireInput("zlib");
  const core = `adler32 compress crc32 deflate gzclose gzlib gzread gzwrite infback inffast inflate
    inftrees trees uncompr zutil`;
  return {
    name: "zlib",
    flags: ["-DHAVE_UNISTD_H", `-I${folder}`],
    library: sources(folder, core),
    mains: { minigzip: join(folder, "test/minigzip.c"), checksum: own("gzip-checksum.c") },
    linkFlags: [],
    workloads: [
      { name: "deflate", executable: "minigzip", args: ["-9", "-c", await corpus()] },
      { name: "inflate", executable: "checksum", args: Array(16).fill("deflate.out") },
    ],
  };
}

async function bzip2(): Promise<Program> {
  const folder = requireInput("bzip2");
  return {
    name: "bzip2",
    flags: ["-D_FILE_OFFSET_BITS=64"],
    library: sources(folder, "blocksort huffman crctable randtable compress decompress bzlib"),
    mains: { bzip2: join(folder, "bzip2.c") },
    linkFlags: [],
    workloads: [
      { name: "compress", executable: "bzip2", args: ["-9", "-c", await corpus()] },
      { name: "decompress", executable: "bzip2", args: ["-dc", ...Array(3).fill("compress.out")] },
    ],
  };
}

/** Those that build for every target; bench/applications.ts has the whole set. */
export const PROGRAMS: Record<string, () => Promise<Program>> = { sqlite, lua, zlib, bzip2 };

export function objectsOf(program: Program): string[] {
  return program.library.map((source) => `${basename(source, ".c")}.o`);
}

/** The compiler's arguments for each step, run in the build folder. The library comes first. */
export function buildSteps(program: Program): string[][] {
  const { flags, library, mains, linkFlags } = program;
  const links = Object.entries(mains).map(([name, main]) => [
    ...[...flags, main, ...objectsOf(program)],
    ...["-o", name, ...linkFlags],
  ]);
  return [[...flags, "-c", ...library], ...links];
}

/** A cache key for a description: free of this checkout's place, but tied to our own files. */
export function fingerprint(description: unknown): string {
  const root = join(import.meta.dirname, "..");
  return JSON.stringify(description)
    .replaceAll(root, "")
    .replace(/\/bench\/workloads\/([\w-]+\.\w+)/g, (_, file) => digest(readFileSync(own(file))));
}

export function outputFileOf(workload: Workload): string {
  return `${workload.name}.out`;
}

/** A digest of what a workload left in `folder`, without its noise. */
export function outputDigest(workload: Workload, folder: string): string {
  const output = readFileSync(join(folder, outputFileOf(workload)));
  return digest(workload.noise ? output.toString().replace(workload.noise, "") : output);
}
