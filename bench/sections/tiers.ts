// The VM's tiers beside native code and WebAssembly that is compiled ahead of time, and its start-up.
// A run that has the plotted programs also draws docs/warm-up.svg.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inScratchFolder, mustExecute, words } from "../execute.ts";
import {
  bestTimes,
  formatFigure,
  geometricMean,
  type Options,
  printRatios,
  printTable,
} from "../section.ts";
import { QUERN } from "../targets.ts";
import { plotWarmUp } from "../tiers/plot.ts";
import { ROUND_PROGRAMS, type RoundProgram } from "../tiers/programs.ts";

const ROOT = join(import.meta.dirname, "../..");
const PLOTTED = ["sqlite", "lua", "zlib", "n-body", "richards"];
const START_UP_REPEATS = 5;

/** For each way to run a program: the milliseconds of each round. */
interface Rounds {
  native: number[];
  wasm: number[];
  interpreter: number[];
  baseline: number[];
  optimizing: number[];
}

interface Result {
  program: RoundProgram;
  rounds: Rounds;
}

async function measure(program: RoundProgram, flags: string[], cwd: string): Promise<Rounds> {
  const inputs = await program.prepare(cwd);
  for (const [output, ...target] of [
    ["native"],
    ["program.wasm", "--target=wasm32-wasi"],
    ["program.qbc", "--target=bytecode"],
  ]) {
    await mustExecute([QUERN, "build", ...target, ...flags, ...inputs, "-o", output], { cwd });
  }
  let expected: string | undefined;
  const run = async (command: string[], count: number): Promise<number[]> => {
    const { stdout } = await mustExecute([...command, String(count)], { cwd });
    const lines = words(stdout, /\n/).map((line) => words(line));
    expected ??= lines[0][1];
    if (lines.length !== count || lines.some(([, result]) => result !== expected)) {
      throw new Error(`${program.name} printed this for ${command.join(" ")}:\n${stdout}`);
    }
    return lines.map(([milliseconds]) => Number(milliseconds));
  };
  const inVm = (tier: string): string[] => [QUERN, "run", "program.qbc", "--max-tier", tier, "--"];
  return {
    native: await run(["./native"], 20),
    wasm: await run([QUERN, "run", "program.wasm", "--"], 30),
    interpreter: await run(inVm("interpreter"), 3),
    baseline: await run(inVm("baseline"), 12),
    optimizing: await run(inVm("optimizing"), 100),
  };
}

const best = (rounds: number[]): number => Math.min(...rounds);

/** The seconds by which rounds ran over the median one, which is the cost of warming up. */
function warmUp(rounds: number[]): number {
  const typical = rounds.toSorted((one, other) => one - other)[rounds.length >> 1];
  return rounds.reduce((sum, round) => sum + Math.max(round - typical, 0), 0) / 1000;
}

const COLUMNS: [string, (rounds: Rounds) => number][] = [
  ["Native, ms", ({ native }) => best(native)],
  ["Interpreter / native", ({ interpreter, native }) => best(interpreter) / best(native)],
  ["Baseline's speed-up", ({ interpreter, baseline }) => best(interpreter) / best(baseline)],
  ["Optimizing's", ({ interpreter, optimizing }) => best(interpreter) / best(optimizing)],
  ["JIT / wasm", ({ optimizing, wasm }) => best(optimizing) / best(wasm)],
  ["Warm-up, s", ({ optimizing }) => warmUp(optimizing)],
];

function printResults(results: Result[]): void {
  const lines = [["Program", ...COLUMNS.map(([title]) => title)]];
  const line = (name: string, some: Result[]): string[] => [
    name,
    ...COLUMNS.map(([, figure]) =>
      formatFigure(geometricMean(some.map(({ rounds }) => figure(rounds)))),
    ),
  ];
  for (const kind of new Set(results.map(({ program }) => program.kind))) {
    const ofKind = results.filter(({ program }) => program.kind === kind);
    lines.push(...ofKind.map((result) => line(result.program.name, [result])));
    if (ofKind.length > 1) lines.push(line(`geometric mean, ${kind}`, ofKind));
  }
  printTable(lines);
}

async function printStartUp(runs: number): Promise<void> {
  const commands = [
    [process.execPath, "-e", "0"],
    [QUERN, "run", "--vm", "examples/hello.c"],
    [QUERN, "run", "--vm", "examples/hello.ts"],
  ];
  const tasks = commands.map(
    (command) => async (): Promise<number> =>
      (await mustExecute(command, { cwd: ROOT })).seconds * 1000,
  );
  const figures = await bestTimes(Math.max(runs, 1) * START_UP_REPEATS, tasks);
  const columns = ["node -e 0", "hello.c", "hello.ts"];
  printRatios("quern run --vm, wall ms", columns, [{ name: "hello", figures }]);
}

export async function tiers({ wants, subject, runs }: Options): Promise<void> {
  const results: Result[] = [];
  for (const program of ROUND_PROGRAMS.filter(({ name }) => wants(name))) {
    const rounds = await inScratchFolder((cwd) => measure(program, subject.flags, cwd));
    results.push({ program, rounds });
  }
  if (results.length > 0) printResults(results);
  if (wants("hello")) await printStartUp(runs);
  if (!PLOTTED.every(wants)) return;
  const curves = results
    .filter(({ program }) => PLOTTED.includes(program.name))
    .map(({ program, rounds }) => ({
      name: program.name,
      rounds: rounds.optimizing,
      aheadOfTime: best(rounds.wasm),
    }));
  writeFileSync(join(ROOT, "docs/warm-up.svg"), plotWarmUp(curves));
}
