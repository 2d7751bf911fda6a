// `quern ld` beside GNU ld and lld, on gcc's objects and with the arguments that gcc would pass.

import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Binding, SymbolType } from "../../src/object/elf.ts";
import { readObject } from "../../src/object/read.ts";
import { writeObject } from "../../src/object/write.ts";
import { cachedBuild, PEERS } from "../builds.ts";
import { inScratchFolder, mustExecute } from "../execute.ts";
import { PROGRAMS } from "../programs.ts";
import { bestTimes, type Options, printRatios, type Row } from "../section.ts";
import { QUERN } from "../targets.ts";

const LINKERS: Record<string, string[]> = {
  "GNU ld": ["ld"],
  lld: ["ld.lld-19"],
  quern: [QUERN, "ld"],
};

/** These timings are short and so noisier, but cheap to repeat. */
const EXTRA_REPEATS = 5;

/** Each copy calls the next one, by names that `writeChain` fills in. */
const CHAIN_SOURCE = `
  int puts(const char *), next(int);
  static int calls;
  int own(int depth) { if (depth < 0) puts("unexpected"); return next(depth + ++calls); }`;

export async function link({ runs, wants }: Options): Promise<void> {
  const rows: Row[] = [];
  await inScratchFolder(async (cwd) => {
    const measure = async (name: string, inputs: string[], check: string[]): Promise<void> => {
      rows.push({
        name,
        figures: await timeLinkers(cwd, inputs, check, Math.max(runs, 1) * EXTRA_REPEATS),
      });
    };
    if (wants("sqlite")) {
      const inputs = await buildSqlite(cwd);
      const check = ["--verify", "--memdb", "--size", "1"];
      await measure("sqlite", inputs, check);
      await measure("sqlite, static", ["-static", ...inputs], check);
    }
    for (const count of wants("objects") ? [1000, 10000] : []) {
      await measure(`${count} objects`, await writeChain(cwd, count), []);
    }
  });
  if (rows.length > 0)
    printRatios("Link, wall ms beyond Node's start-up", Object.keys(LINKERS), rows);
}

async function buildSqlite(cwd: string): Promise<string[]> {
  const program = await PROGRAMS.sqlite();
  const { folder } = await cachedBuild(program, PEERS.gcc);
  copyFileSync(join(folder, "sqlite3.o"), join(cwd, "sqlite3.o"));
  await mustExecute(["gcc", "-c", program.mains.speedtest1], { cwd });
  return ["sqlite3.o", "speedtest1.o", ...program.linkFlags];
}

async function writeChain(cwd: string, count: number): Promise<string[]> {
  writeFileSync(join(cwd, "chain.c"), CHAIN_SOURCE);
  writeFileSync(
    join(cwd, "main.c"),
    `int f0(int); int f${count}(int n) { return n; } int main(void) { return f0(0) != ${count}; }`,
  );
  await mustExecute(["gcc", "-c", "-O2", "chain.c", "main.c"], { cwd });
  const object = readObject(readFileSync(join(cwd, "chain.o")), "chain.o");
  const globals = object.symbols.filter(
    (symbol) => symbol.binding === Binding.Global && symbol.name !== "puts",
  );
  const names = ["main.o"];
  for (let index = 0; index < count; index++) {
    for (const symbol of globals)
      symbol.name = `f${symbol.type === SymbolType.Function ? index : index + 1}`;
    names.push(`${index}.o`);
    writeFileSync(join(cwd, `${index}.o`), writeObject(object));
  }
  return names;
}

/** Each linker's best time. Its program must then run successfully on `check`. */
async function timeLinkers(
  cwd: string,
  inputs: string[],
  check: string[],
  runs: number,
): Promise<number[]> {
  const objects = inputs.filter((input) => !input.startsWith("-"));
  const flags = inputs.filter((input) => input.startsWith("-"));
  const { stderr } = await mustExecute(
    ["gcc", "-###", "-fno-use-linker-plugin", "-Wl,INPUTS", ...flags],
    { cwd },
  );
  const line = /collect2 (.*)/.exec(stderr)?.[1] ?? "";
  writeFileSync(join(cwd, "arguments"), line.replace("INPUTS", objects.join(" ")));

  const links = Object.values(LINKERS).map((command, index) => [
    ...command,
    "@arguments",
    "-o",
    `program-${index}`,
  ]);
  const tasks = [[process.execPath, "-e", "0"], ...links].map(
    (command) => async (): Promise<number> => (await mustExecute(command, { cwd })).seconds * 1000,
  );
  const [startUp, ...times] = await bestTimes(runs, tasks);
  for (const index of links.keys()) await mustExecute([`./program-${index}`, ...check], { cwd });
  return times.map((time, index) => (links[index][0] === QUERN ? time - startUp : time));
}
