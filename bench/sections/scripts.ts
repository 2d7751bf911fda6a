// TypeScript and JavaScript programs: time and peak memory beside Node and QuickJS.

import { cpSync, mkdirSync } from "node:fs";
import { extname, join } from "node:path";
import { buildSync } from "esbuild";
import { requireInput } from "../../scripts/inputs/catalogue.ts";
import { MEMORY_MODES } from "../../src/ir/managed.ts";
import { cachedFolder } from "../cache.ts";
import { type Cost, inScratchFolder, measure, mustExecute } from "../execute.ts";
import { type Script, type TrainableScript, TYPED_SCRIPTS, UNTYPED_SCRIPTS } from "../scripts.ts";
import { type Options, printRatios, type Row } from "../section.ts";
import { QUERN } from "../targets.ts";

/** A way to run a program: makes what it needs in a folder, and gives the command. */
interface Engine {
  name: string;
  prepare(entry: string, folder: string): Promise<string[]>;
}

/** Node's best form: one file, with fields assigned in constructors rather than declared. */
function withoutTypes(entry: string, folder: string): string {
  if (extname(entry) !== ".ts") return entry;
  const outfile = join(folder, "bundle.mjs");
  const tsconfigRaw = { compilerOptions: { useDefineForClassFields: false } };
  buildSync({ entryPoints: [entry], bundle: true, format: "esm", outfile, tsconfigRaw });
  return outfile;
}

const NODE: Engine = {
  name: "node",
  prepare: async (entry, folder) => [process.execPath, withoutTypes(entry, folder)],
};

const QUICKJS: Engine = {
  name: "quickjs",
  prepare: async (entry) => {
    const built = await cachedFolder("quickjs", "qjs", async (cwd) => {
      cpSync(requireInput("quickjs"), cwd, { recursive: true });
      await mustExecute(["make", "-j2", "qjs"], { cwd });
    });
    return [join(built, "qjs"), entry];
  },
};

function quern(flags: string[]): Engine {
  const prepare = async (entry: string, cwd: string): Promise<string[]> => {
    await mustExecute([QUERN, "build", ...flags, entry, "-o", "program"], { cwd });
    return [join(cwd, "program")];
  };
  return { name: "quern", prepare };
}

/** Quern with a profile, which it records on the program's other input. */
function trained(script: TrainableScript, flags: string[]): Engine {
  const prepare = async (entry: string, folder: string): Promise<string[]> => {
    const cwd = join(folder, "training");
    mkdirSync(cwd);
    const training = script.prepareTraining(cwd);
    await mustExecute([QUERN, "run", ...flags, training, "--write-profile", "run.qprof"], { cwd });
    return quern([...flags, "--profile", "run.qprof"]).prepare(entry, cwd);
  };
  return { name: "with a profile", prepare };
}

/** The best cost of each engine, once all of them are seen to print the same. */
async function compare(script: Script, engines: Engine[], runs: number): Promise<Cost[]> {
  return inScratchFolder(async (cwd) => {
    const entry = script.prepare(cwd);
    const commands: string[][] = [];
    let expected: string | undefined;
    for (const engine of engines) {
      const command = await engine.prepare(entry, cwd);
      const { stdout } = await mustExecute(command, { cwd });
      expected ??= stdout;
      if (stdout !== expected)
        throw new Error(`${script.name} printed this on ${engine.name}:\n${stdout}`);
      commands.push(command);
    }
    const best: Cost[] = [];
    for (let run = 0; run < Math.max(runs, 1); run++) {
      for (const [index, command] of commands.entries()) {
        const cost = await measure(command, { cwd });
        if (run === 0 || cost.wallSeconds < best[index].wallSeconds) best[index] = cost;
      }
    }
    return best;
  });
}

/** The ratios of each table are over its first engine; `timed` picks those whose time is shown. */
async function printTables<One extends Script>(
  scripts: One[],
  enginesFor: (script: One) => Engine[],
  options: Options,
  timed = <Item>(items: Item[]): Item[] => items,
): Promise<void> {
  const times: Row[] = [];
  const memories: Row[] = [];
  for (const script of scripts.filter(({ name }) => options.wants(name))) {
    const costs = await compare(script, enginesFor(script), options.runs);
    times.push({
      name: script.name,
      figures: timed(costs).map((cost) =>
        options.useCpuTime ? cost.cpuSeconds : cost.wallSeconds,
      ),
    });
    memories.push({ name: script.name, figures: costs.map((cost) => cost.peakMegabytes) });
  }
  if (times.length === 0) return;
  const names = enginesFor(scripts[0]).map(({ name }) => name);
  printRatios(options.useCpuTime ? "Run, CPU s" : "Run, wall s", timed(names), times);
  printRatios("Peak MB", names, memories);
}

export function typed(options: Options): Promise<void> {
  return printTables(TYPED_SCRIPTS, () => [NODE, quern(options.subject.flags)], options);
}

export function untyped(options: Options): Promise<void> {
  return printTables(UNTYPED_SCRIPTS, () => [QUICKJS, NODE, quern(options.subject.flags)], options);
}

/** Reference counting: its time over the tracing collector's, and its memory over Node's. */
export function counting(options: Options): Promise<void> {
  const modes = MEMORY_MODES.map((name) => ({
    ...quern([...options.subject.flags, `--memory=${name}`]),
    name,
  }));
  return printTables(
    TYPED_SCRIPTS,
    () => [NODE, ...modes],
    options,
    (items) => items.slice(1),
  );
}

export function profiles(options: Options): Promise<void> {
  const { flags } = options.subject;
  return printTables(
    UNTYPED_SCRIPTS,
    (script) => [quern(flags), trained(script, flags), NODE],
    options,
  );
}
