// What `--checked` costs on the real programs, which must report nothing, beside valgrind.

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { requireInput } from "../../scripts/inputs/catalogue.ts";
import { build } from "../builds.ts";
import { inScratchFolder, measure } from "../execute.ts";
import { outputDigest, outputFileOf, PROGRAMS, type Program, type Workload } from "../programs.ts";
import { bestTimes, type Options, printRatios, type Row } from "../section.ts";
import { QUERN } from "../targets.ts";

/** valgrind can only replace the `malloc` of a shared library, so the normal build has glibc. */
const BUILDS = { normal: ["--libc=system"], checked: ["--libc=bundled", "--checked"] };
const VALGRIND = ["valgrind", "--quiet"];

/** The first workload on less input, or the shortest, since valgrind takes tens of times as long. */
function shortWorkload({ name, workloads }: Program): Workload {
  const [first] = workloads;
  if (name === "lua") return workloads[workloads.length - 1];
  const input = name === "sqlite" ? "5" : join(requireInput("sqlite"), "shell.c");
  return { ...first, name: `${first.name}, short`, args: [...first.args.slice(0, -1), input] };
}

/** `launchers` are the commands that come before the executable's name, the last a folder. */
async function timeWorkload(
  workload: Workload,
  launchers: string[][],
  { runs, useCpuTime }: Options,
  cwd: string,
): Promise<number[]> {
  let expected: string | undefined;
  const tasks = launchers.map((launcher) => async (): Promise<number> => {
    const executable = join(launcher[launcher.length - 1], workload.executable);
    const command = [...launcher.slice(0, -1), executable, ...workload.args];
    const cost = await measure(command, { cwd, outputFile: outputFileOf(workload) });
    expected ??= outputDigest(workload, cwd);
    if (outputDigest(workload, cwd) !== expected)
      throw new Error(`${command[0]} printed otherwise`);
    return useCpuTime ? cost.cpuSeconds : cost.wallSeconds;
  });
  return bestTimes(runs, tasks);
}

export async function checked(options: Options): Promise<void> {
  const builds: Row[] = [];
  const whole: Row[] = [];
  const short: Row[] = [];
  for (const name of Object.keys(PROGRAMS).filter(options.wants)) {
    const program = await PROGRAMS[name]();
    await inScratchFolder(async (cwd) => {
      const launchers: string[][] = [];
      const figures: number[] = [];
      for (const [kind, flags] of Object.entries(BUILDS)) {
        console.error(`building ${name}, ${kind}`);
        const folder = join(cwd, kind);
        mkdirSync(folder);
        figures.push((await build(program, [QUERN, "cc", "-O2", ...flags], folder)).cpuSeconds);
        launchers.push([folder]);
      }
      builds.push({ name, figures });
      const row = async (workload: Workload, all: string[][], runs: number): Promise<Row> => ({
        name: `${name} ${workload.name}`,
        figures: await timeWorkload(workload, all, { ...options, runs }, cwd),
      });
      if (options.runs === 0) return;
      for (const workload of program.workloads)
        whole.push(await row(workload, launchers, options.runs));
      short.push(
        await row(shortWorkload(program), [...launchers, [...VALGRIND, ...launchers[0]]], 1),
      );
    });
  }
  const kinds = Object.keys(BUILDS);
  const unit = `${options.useCpuTime ? "CPU" : "wall"} s`;
  if (builds.length > 0) printRatios("Build, CPU s", kinds, builds);
  if (whole.length === 0) return;
  printRatios(`Run, ${unit}`, kinds, whole);
  printRatios(`Run once, ${unit}`, [...kinds, "valgrind"], short);
}
