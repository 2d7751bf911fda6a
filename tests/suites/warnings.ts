// Real sources under -Wall -Wextra: gcc must give each warning that Quern does, by the same name
// and on the same line. So what is clean under gcc's -Werror is clean under Quern's.

import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { execute, mustExecute, words } from "../../bench/execute.ts";
import { requireInput } from "../../scripts/inputs/catalogue.ts";
import { CACHE } from "../../scripts/inputs/packages.ts";
import { type Suite, type Trial, Verdict } from "./case.ts";

interface Sources {
  /** Each is searched for headers, and its C files are checked. */
  folders: string;
  headerFolders?: string;
  flags?: string;
  /** Writes the headers that the project's build would, into the current folder. */
  prepare?: string;
}

const SOURCES: Record<string, Sources> = {
  lua: { folders: "src", flags: "-DLUA_USE_LINUX" },
  sqlite: { folders: "." },
  zlib: { folders: ". test", flags: "-DHAVE_UNISTD_H" },
  bzip2: { folders: "." },
  cjson: { folders: ". tests" },
  libpng: {
    folders: ". contrib/libtests contrib/tools",
    prepare: 'cp "$SOURCES"/scripts/pnglibconf.h.prebuilt pnglibconf.h',
  },
  zstd: {
    folders: "lib/common lib/compress lib/decompress lib/dictBuilder lib/legacy programs tests",
    headerFolders: "lib",
  },
  quickjs: { folders: ".", flags: '-D_GNU_SOURCE -DCONFIG_VERSION="1"' },
  redis: {
    folders: "src deps/hiredis deps/lua/src deps/linenoise deps/hdr_histogram",
  },
  git: {
    folders: ". builtin refs reftable xdiff trace2 t/helper",
    flags: "-DSHA1_BLK -DSHA256_BLK -DNO_STRLCPY -DNO_OPENSSL -DHAVE_ALLOCA_H -DHAVE_PATHS_H",
  },
  python: {
    folders:
      "Parser Objects Python Modules Modules/_io Modules/_sre Modules/_ctypes Modules/_sqlite",
    headerFolders: "Include Include/internal",
    flags: "-std=c11 -DNDEBUG -DPy_BUILD_CORE",
    prepare: 'sh "$SOURCES"/configure',
  },
};

/** What gcc 12 calls the warnings that Quern names otherwise; empty where it has no name. */
const GCC_NAMES: Record<string, string> = {
  "maybe-uninitialized": "uninitialized",
  "return-mismatch": "return-type",
  "compare-distinct-pointer-types": "",
  "macro-redefined": "",
};

/** Each warning as `name file:line`, where for gcc the places of its notes count too. */
function parseWarnings(messages: string, isGcc: boolean): string[] {
  const found: string[] = [];
  let name = "";
  for (const [, file, line, severity, text] of messages.matchAll(
    /^(\S+?):(\d+):(?:\d+:)? (warning|note): (.*)/gm,
  )) {
    if (severity === "warning") name = /\[-W([\w-]+)=?\]$/.exec(text)?.[1] ?? "";
    else if (!isGcc) continue;
    found.push(`${GCC_NAMES[name] ?? name} ${basename(file)}:${line}`);
    // gcc may blame either of two operators, and they are often on neighbouring lines.
    if (isGcc && name === "parentheses")
      found.push(`${name} ${basename(file)}:${Number(line) + 1}`);
  }
  return found;
}

/** The folder of an input's generated headers and of gcc's answers, which are both kept. */
async function preparedFolder(input: string, { prepare }: Sources): Promise<string> {
  const folder = join(CACHE, ".built/warnings", input);
  if (existsSync(join(folder, "ready"))) return folder;
  mkdirSync(folder, { recursive: true });
  const env = { SOURCES: requireInput(input) };
  if (prepare) await mustExecute(["sh", "-c", prepare], { cwd: folder, env });
  writeFileSync(join(folder, "ready"), "");
  return folder;
}

/** gcc's warnings, or null if it refuses the file. It finds some only as it makes code. */
async function askGcc(folder: string, key: string, args: string[]): Promise<string[] | null> {
  const answer = join(folder, `${key.replaceAll("/", "-")}.json`);
  if (!existsSync(answer)) {
    const command = ["gcc", "-fno-diagnostics-show-caret", ...args];
    const { status, stderr } = await execute(command, { cwd: folder });
    writeFileSync(answer, JSON.stringify(status === 0 ? parseWarnings(stderr, true) : null));
  }
  return JSON.parse(readFileSync(answer, "utf8"));
}

async function checkSources(trial: Trial, input: string, sources: Sources): Promise<void> {
  const root = requireInput(input);
  const prepared = await preparedFolder(input, sources);
  const folders = words(sources.folders);
  const includes = [...folders, ...words(sources.headerFolders ?? "")];
  const flags = [
    ...words(`-Wall -Wextra -Wshadow -Wmissing-prototypes ${sources.flags ?? ""}`),
    ...[prepared, ...includes.map((folder) => join(root, folder))].map((folder) => `-I${folder}`),
  ];
  const files = folders.flatMap((folder) =>
    readdirSync(join(root, folder))
      .filter((name) => name.endsWith(".c"))
      .map((name) => join(folder, name)),
  );
  const faults = new Set<string>();
  const given = new Set<string>();
  let checked = 0;
  for (const file of files) {
    const args = [...flags, join(root, file)];
    const gcc = (stage: string) =>
      askGcc(prepared, `${file}${stage}`, [stage, "-O2", "-o", "/dev/null", ...args]);
    const messages = await trial.compile(["-fsyntax-only", ...args]).catch(async (refusal) => {
      // Some files are for other systems, or are parts of others.
      if ((await gcc("-fsyntax-only")) !== null) faults.add(`${file}: ${refusal.message}`);
    });
    if (messages === undefined) continue;
    checked++;
    // One in a header is compared for the first file that has it.
    let unmatched = parseWarnings(messages, false).filter((warning) => !given.has(warning));
    for (const warning of unmatched) given.add(warning);
    for (const stage of ["-fsyntax-only", "-S"]) {
      if (unmatched.length === 0) break;
      const theirs = await gcc(stage);
      unmatched = theirs === null ? [] : unmatched.filter((warning) => !theirs.includes(warning));
    }
    for (const warning of unmatched) faults.add(warning);
  }
  console.log(`${input}: ${given.size} warnings in ${checked} files`);
  if (faults.size > 0) {
    throw new Verdict("wrong result", ["gcc does not say:", ...faults].join("\n    "));
  }
}

export const warnings: Suite = {
  defaultLevels: "2",
  cases: () =>
    Object.entries(SOURCES).map(([name, sources]) => ({
      name,
      run: (trial) => checkSources(trial, name, sources),
    })),
};
