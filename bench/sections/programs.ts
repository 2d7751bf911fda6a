// Builds the real programs with every compiler, checks that their outputs agree, and compares
// what building and running them costs.

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { ALL_PROGRAMS } from "../applications.ts";
import { type Build, build, cachedBuild } from "../builds.ts";
import { type Cost, inScratchFolder, measure } from "../execute.ts";
import { outputDigest, outputFileOf, type Program, type Workload } from "../programs.ts";
import {
  bestTimes,
  geometricMean,
  type Options,
  printRatios,
  type Row,
  type Table,
} from "../section.ts";
import { HOST, type TestTarget } from "../targets.ts";

interface Result {
  name: string;
  builds: Build[];
  workloads: Row[];
}

const BUILD_FIGURES: Record<string, (made: Build) => number> = {
  "Build, wall s": (made) => made.wallSeconds,
  "Build, CPU s": (made) => made.cpuSeconds,
  "Build, peak MB": (made) => made.peakMegabytes,
  "Code, KB": (made) => made.codeBytes / 1024,
};

async function buildWithAll(program: Program, options: Options, scratch: string): Promise<Build[]> {
  const builds: Build[] = [];
  for (const { name, command, isPeer } of options.contenders) {
    console.error(`building ${program.name} with ${name}`);
    const folder = join(scratch, `build-${builds.length}`);
    mkdirSync(folder);
    const reuse = isPeer && options.reusePeers;
    builds.push(await (reuse ? cachedBuild(program, command) : build(program, command, folder)));
  }
  return builds;
}

/** Builds the whole program as one, from a profile of the workloads that it is then timed on. */
async function buildTrained(
  program: Program,
  target: TestTarget,
  { subject }: Options,
  cwd: string,
): Promise<Build> {
  console.error(`training ${program.name}`);
  const [folder, profile] = [join(cwd, "trained"), join(cwd, "profile")];
  mkdirSync(folder);
  await build(program, [...subject.command, `-fprofile-generate=${profile}`], folder);
  for (const workload of program.workloads) await runWorkload(workload, target, folder, cwd);
  return build(program, [...subject.command, "-flto", `-fprofile-use=${profile}`], folder);
}

function runWorkload(
  workload: Workload,
  target: TestTarget,
  folder: string,
  cwd: string,
): Promise<Cost> {
  const command = target.launch([join(folder, workload.executable), ...workload.args]);
  return measure(command, { cwd, outputFile: outputFileOf(workload) });
}

function columnsOf({ contenders, addsTrained }: Options): string[] {
  return [...contenders.map(({ name }) => name), ...(addsTrained ? ["trained"] : [])];
}

async function benchmark(
  program: Program,
  target: TestTarget,
  options: Options,
  cwd: string,
): Promise<Result> {
  const builds = await buildWithAll(program, options, cwd);
  if (options.addsTrained) builds.push(await buildTrained(program, target, options, cwd));
  const workloads: Row[] = [];
  for (const workload of program.workloads) {
    const name = `${program.name} ${workload.name}`;
    let expected: string | undefined;
    const tasks = builds.map(({ folder }, index) => async (): Promise<number> => {
      const cost = await runWorkload(workload, target, folder, cwd);
      const output = outputDigest(workload, cwd);
      expected ??= output;
      if (output !== expected) {
        const columns = columnsOf(options);
        throw new Error(`${name}: ${columns[index]} and ${columns[0]} disagree`);
      }
      return options.useCpuTime ? cost.cpuSeconds : cost.wallSeconds;
    });
    workloads.push({ name, figures: await bestTimes(options.runs, tasks) });
  }
  return { name: program.name, builds, workloads };
}

export async function programs(options: Options): Promise<Table[]> {
  const names = Object.keys(ALL_PROGRAMS).filter(options.wants);
  return comparePrograms(
    await Promise.all(names.map((name) => ALL_PROGRAMS[name]())),
    HOST,
    options,
  );
}

export async function comparePrograms(
  all: Program[],
  target: TestTarget,
  options: Options,
): Promise<Table[]> {
  const results: Result[] = [];
  for (const program of all) {
    results.push(await inScratchFolder((folder) => benchmark(program, target, options, folder)));
  }
  if (results.length === 0) return [];

  const columns = columnsOf(options);
  const tables = Object.entries(BUILD_FIGURES).map(([title, figure]) => {
    const rows = results.map(({ name, builds }) => ({ name, figures: builds.map(figure) }));
    return printRatios(title, columns, rows);
  });
  if (options.runs === 0) return tables;
  const unit = options.useCpuTime ? "CPU s" : "wall s";
  printRatios(
    `Workloads, ${unit}`,
    columns,
    results.flatMap(({ workloads }) => workloads),
  );
  const means = results.map(({ name, workloads }) => ({
    name,
    figures: columns.map((_, column) => geometricMean(workloads.map((row) => row.figures[column]))),
  }));
  return [...tables, printRatios(`Run, ${unit}`, columns, means)];
}
