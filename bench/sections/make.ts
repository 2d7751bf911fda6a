// Builds as makefiles do them, with a process for each file, and the smallest and the largest single
// files. These are the native executable's figures, where there is one.

import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { requireInput } from "../../scripts/inputs/catalogue.ts";
import { type Cost, inScratchFolder, measure, mustExecute } from "../execute.ts";
import { PROGRAMS, type Program } from "../programs.ts";
import { bestTimes, type Options, printRatios, type Row, type Table } from "../section.ts";
import { QUERN } from "../targets.ts";

const PROJECTS = ["lua", "zlib", "bzip2"];
const HELLO = join(import.meta.dirname, "../../examples/hello.c");
const HELLO_REPEATS = 20;

function compilersOf({ subject }: Options, peers: string[]): Record<string, string[]> {
  const quern = subject.isQuern ? [`${QUERN}-cc`, ...subject.flags] : subject.command;
  return { ...Object.fromEntries(peers.map((name) => [name, [name]])), quern };
}

function shellWords(words: string[]): string {
  return words
    .map((word) => `'${word.replaceAll("'", "'\\''").replaceAll("$", "$$$$")}'`)
    .join(" ");
}

/** It builds the program's library and its first executable. */
function makefileFor({ flags, library, mains, linkFlags }: Program, compiler: string[]): string {
  const [name, main] = Object.entries(mains)[0];
  const sources = [...library, main];
  const objects = sources.map((source) => `${basename(source, ".c")}.o`);
  const rule = (head: string, args: string[]): string =>
    `${head}\n\t${shellWords([...compiler, ...args])}\n`;
  return [
    rule(`${name}: ${objects.join(" ")}`, [...objects, "-o", name, ...linkFlags]),
    ...sources.map((source, index) => rule(`${objects[index]}:`, ["-O2", ...flags, "-c", source])),
  ].join("");
}

function secondsOf(cost: Cost, { useCpuTime }: Options): number {
  return useCpuTime ? cost.cpuSeconds : cost.wallSeconds;
}

async function projects(options: Options, scratch: string): Promise<Table[]> {
  const compilers = compilersOf(options, ["gcc"]);
  const tables: Table[] = [];
  for (const jobs of [1, 2]) {
    const rows: Row[] = [];
    for (const name of PROJECTS.filter(options.wants)) {
      const program = await PROGRAMS[name]();
      const tasks = Object.entries(compilers).map(([label, compiler]) => {
        const cwd = join(scratch, `${name}-${label}`);
        mkdirSync(cwd, { recursive: true });
        writeFileSync(join(cwd, "Makefile"), makefileFor(program, compiler));
        return async (): Promise<number> =>
          secondsOf(await measure(["make", "-sB", `-j${jobs}`], { cwd }), options);
      });
      rows.push({ name, figures: await bestTimes(Math.max(options.runs, 1), tasks) });
    }
    const title = `make -j${jobs} at -O2, ${options.useCpuTime ? "CPU" : "wall"} s`;
    if (rows.length > 0) tables.push(printRatios(title, Object.keys(compilers), rows));
  }
  return tables;
}

async function hello(options: Options, cwd: string): Promise<void> {
  const compilers = compilersOf(options, ["gcc"]);
  const tasks = Object.values(compilers).map(
    (compiler) => async (): Promise<number> =>
      (await mustExecute([...compiler, "-O2", HELLO], { cwd })).seconds * 1000,
  );
  const figures = await bestTimes(HELLO_REPEATS, tasks);
  printRatios("Compile and link, wall ms", Object.keys(compilers), [{ name: "hello.c", figures }]);
}

/** Each is timed once, since gcc takes half a minute. */
async function sqlite(options: Options, cwd: string): Promise<void> {
  const compilers = compilersOf(options, ["gcc", "clang-19"]);
  const source = join(requireInput("sqlite"), "sqlite3.c");
  const costs = new Map<string, Cost[]>();
  for (const level of ["-O2", "-O0"]) {
    const row: Cost[] = [];
    for (const compiler of Object.values(compilers))
      row.push(await measure([...compiler, level, "-c", source], { cwd }));
    costs.set(`sqlite3.c ${level}`, row);
  }
  const figures = {
    "wall s": "wallSeconds",
    "CPU s": "cpuSeconds",
    "peak MB": "peakMegabytes",
  } as const;
  for (const [unit, figure] of Object.entries(figures)) {
    const rows = Array.from(costs, ([name, row]) => ({
      name,
      figures: row.map((cost) => cost[figure]),
    }));
    printRatios(`One file, ${unit}`, Object.keys(compilers), rows, { hasMean: false });
  }
}

/** Gives the projects' tables. */
export function make(options: Options): Promise<Table[]> {
  return inScratchFolder(async (scratch) => {
    const tables = await projects(options, scratch);
    if (options.wants("hello")) await hello(options, scratch);
    if (options.wants("sqlite")) await sqlite(options, scratch);
    return tables;
  });
}
