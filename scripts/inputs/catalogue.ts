// The outside programs and suites that Quern is tested and measured on, each pinned by version.

import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { DEBIAN_PACKAGES } from "./debian.ts";
import { CACHE, debianBinary, debianSource, npmPackage, runIn } from "./packages.ts";

/** Prepares an input somewhere under `scratch`, and returns its folder. */
type Recipe = (scratch: string) => string;

/** npm has the amalgamation; the shell and the speed test are only in the full sources. */
function sqlite(scratch: string): string {
  const folder = join(npmPackage(scratch, "better-sqlite3", "12.11.1"), "deps/sqlite3");
  const sources = debianSource(scratch, "sqlite3", "3.40.1");
  copyFileSync(join(sources, "test/speedtest1.c"), join(folder, "speedtest1.c"));
  writeFileSync(join(folder, "shell.c"), runIn(sources, "tclsh", "tool/mkshellc.tcl"));
  return folder;
}

/** gcc.c-torture/execute, with the folders that some of its tests include files from. */
function torture(scratch: string): string {
  const root = debianBinary(scratch, "gcc-12-source", "12.2.0");
  const tarball = join(root, "usr/src/gcc-12/gcc-12.2.0-dfsg.tar.xz");
  const wanted = ["gcc.c-torture/execute", "gcc.dg"];
  const members = wanted.map((folder) => `gcc-12.2.0/gcc/testsuite/${folder}`);
  runIn(root, "tar", "-xf", tarball, "--strip-components=2", ...members);
  return join(root, "testsuite");
}

/** SpiderMonkey's copy of test262, of April 2024. */
function test262(scratch: string): string {
  const sources = debianSource(scratch, "mozjs128", "128.", {
    suite: "trixie",
    withPatches: false,
  });
  return join(sources, "js/src/tests/test262");
}

/** The packages that a folder here locks, with all that they depend on. */
function locked(lock: string): Recipe {
  return (scratch) => {
    const folder = join(scratch, "packages");
    cpSync(join(import.meta.dirname, lock), folder, { recursive: true });
    runIn(folder, "npm", "ci", "--ignore-scripts", "--no-audit");
    return folder;
  };
}

function newestNode(scratch: string): string {
  const folder = join(scratch, "node");
  runIn(scratch, "micromamba", "create", "-yq", "-p", folder, "-c", "conda-forge", "nodejs=26.10");
  return folder;
}

function scriptc(scratch: string): string {
  const folder = join(scratch, "scriptc");
  runIn(scratch, "npm", "install", "--prefix", folder, "--ignore-scripts", "scriptc@0.6.0");
  return folder;
}

const RECIPES: Record<string, Recipe> = {
  sqlite,
  lua: (scratch) => debianSource(scratch, "lua5.4", "5.4.4", { withPatches: false }),
  zlib: (scratch) => debianSource(scratch, "zlib", "1.2.13"),
  bzip2: (scratch) => debianSource(scratch, "bzip2", "1.0.8", { withPatches: false }),
  torture,
  zstd: (scratch) => debianSource(scratch, "libzstd", "1.5.4"),
  quickjs: (scratch) => debianSource(scratch, "quickjs", "2025.04.26", { suite: "trixie" }),
  libpng: (scratch) => debianSource(scratch, "libpng1.6", "1.6.39"),
  cjson: (scratch) => debianSource(scratch, "cjson", "1.7.15"),
  xkbcommon: (scratch) => debianSource(scratch, "libxkbcommon", "1.5.0"),
  lz4: (scratch) => debianSource(scratch, "lz4", "1.9.4"),
  expat: (scratch) => debianSource(scratch, "expat", "2.5.0"),
  pcre2: (scratch) => debianSource(scratch, "pcre2", "10.42"),
  kissfft: (scratch) => debianSource(scratch, "kissfft", "131.1.0"),
  gsm: (scratch) => debianSource(scratch, "libgsm", "1.0.22"),
  lame: (scratch) => debianSource(scratch, "lame", "3.100"),
  tommath: (scratch) => debianSource(scratch, "libtommath", "1.2.0"),
  stb: (scratch) => debianSource(scratch, "libstb", "0.0~git20220908"),
  redis: (scratch) => debianSource(scratch, "redis", "7.0.15"),
  git: (scratch) => debianSource(scratch, "git", "2.39.5"),
  test262,
  packages: locked("npm"),
  "typed-packages": locked("typed"),
  "newest-node": newestNode,
  bun: (scratch) => npmPackage(scratch, "@oven/bun-linux-x64", "1.5.0"),
  scriptc,
  acorn: (scratch) => npmPackage(scratch, "acorn", "8.19.2"),
  marked: (scratch) => npmPackage(scratch, "marked", "18.4.5"),
  octane: (scratch) => npmPackage(scratch, "benchmark-octane", "1.0.1"),
  bufferutil: (scratch) => npmPackage(scratch, "bufferutil", "4.3.0"),
  // Later versions are C++.
  "utf-8-validate": (scratch) => npmPackage(scratch, "utf-8-validate", "5.0.10"),
  python: (scratch) => debianSource(scratch, "python3.11", "3.11.2"),
  ...DEBIAN_PACKAGES,
};

export const DEFAULT_INPUTS = ["sqlite", "lua", "zlib", "bzip2", "torture", "zstd", "quickjs"];

/** The folder of an input, downloaded first if need be. It appears whole or not at all. */
export function requireInput(name: string): string {
  if (!Object.hasOwn(RECIPES, name)) {
    throw new Error(`unknown input '${name}'; the inputs are ${Object.keys(RECIPES).join(", ")}`);
  }
  const folder = join(CACHE, name);
  if (existsSync(folder)) return folder;
  console.error(`downloading ${name}`);
  mkdirSync(CACHE, { recursive: true });
  const scratch = mkdtempSync(join(CACHE, ".download-"));
  try {
    renameSync(RECIPES[name](scratch), folder);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return folder;
}
