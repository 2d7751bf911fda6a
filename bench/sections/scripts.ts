// TypeScript and JavaScript programs: time and peak memory beside Node and the other engines.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MEMORY_MODES } from "../../src/ir/managed.ts";
import { cachedFolder, digest } from "../cache.ts";
import { bundled, type Engine, NODE, optionalPeers, QUICKJS, quern, trained } from "../engines.ts";
import { type Cost, inScratchFolder, measure } from "../execute.ts";
import {
  OCTANE_SCRIPTS,
  OWN_TYPED_SCRIPTS,
  PACKAGE_SCRIPTS,
  type Script,
  type TrainableScript,
  TYPED_SCRIPTS,
} from "../scripts.ts";
import { type Options, printRatios, type Row, type Table } from "../section.ts";

interface Run extends Cost {
  output: string;
}

const NO_COST: Cost = {
  wallSeconds: Number.NaN,
  cpuSeconds: Number.NaN,
  peakMegabytes: Number.NaN,
};
/** A run that takes this long is steady enough not to be repeated. */
const LONG_RUN_SECONDS = 4;

async function bestRun(engine: Engine, entry: string, cwd: string, runs: number): Promise<Run> {
  const command = await engine.prepare(entry, cwd);
  const setting = { cwd, outputFile: "output.txt" };
  let best = await measure(command, setting);
  for (let run = 1; run < runs && best.cpuSeconds < LONG_RUN_SECONDS; run++) {
    const cost = await measure(command, setting);
    if (cost.wallSeconds < best.wallSeconds) best = cost;
  }
  return { ...best, output: readFileSync(join(cwd, setting.outputFile), "utf8") };
}

/** Null if a peer cannot build or run the program, as some lack an API or a feature. */
async function runOn(
  engine: Engine,
  entry: string,
  cwd: string,
  options: Options,
): Promise<Run | null> {
  const run = (): Promise<Run> => bestRun(engine, entry, cwd, options.runs);
  if (!engine.isPeer) return run();
  const attempt = (): Promise<Run | null> => (engine === NODE ? run() : run().catch(() => null));
  if (!options.reusePeers) return attempt();
  const key = [engine.name, digest(readFileSync(bundled(entry, cwd)))];
  const kept = await cachedFolder("script-runs", key, async (folder) =>
    writeFileSync(join(folder, "run.json"), JSON.stringify(await attempt())),
  );
  return JSON.parse(readFileSync(join(kept, "run.json"), "utf8"));
}

/** The cost on each engine. Quern must print what the first one does. */
function compare(script: Script, engines: Engine[], options: Options): Promise<Cost[]> {
  return inScratchFolder(async (cwd) => {
    const entry = script.prepare(cwd);
    const costs: Cost[] = [];
    let expected: string | undefined;
    for (const engine of engines) {
      const run = await runOn(engine, entry, cwd, options);
      expected ??= run?.output;
      const agrees = run !== null && run.output === expected;
      if (!agrees && !engine.isPeer)
        throw new Error(`${script.name} printed this on ${engine.name}:\n${run?.output}`);
      costs.push(agrees ? run : NO_COST);
    }
    return costs;
  });
}

/** The ratios of each table are over its first engine; `timed` picks those whose time is shown. */
async function printTables<One extends Script>(
  scripts: One[],
  enginesFor: (script: One) => Engine[],
  options: Options,
  timed = <Item>(items: Item[]): Item[] => items,
): Promise<Table[]> {
  const times: Row[] = [];
  const memories: Row[] = [];
  for (const script of scripts.filter(({ name }) => options.wants(name))) {
    console.error(`running ${script.name}`);
    const costs = await compare(script, enginesFor(script), options);
    times.push({
      name: script.name,
      figures: timed(costs).map((cost) =>
        options.useCpuTime ? cost.cpuSeconds : cost.wallSeconds,
      ),
    });
    memories.push({ name: script.name, figures: costs.map((cost) => cost.peakMegabytes) });
  }
  if (times.length === 0) return [];
  const names = enginesFor(scripts[0]).map(({ name }) => name);
  return [
    printRatios(options.useCpuTime ? "Run, CPU s" : "Run, wall s", timed(names), times),
    printRatios("Peak MB", names, memories),
  ];
}

export function typed(options: Options): Promise<Table[]> {
  const engines = [NODE, quern(options.subject.flags), ...optionalPeers()];
  if (options.hasQuickJs) engines.push(QUICKJS);
  return printTables(TYPED_SCRIPTS, () => engines, options);
}

async function printUntyped(
  enginesFor: (script: TrainableScript) => Engine[],
  options: Options,
): Promise<Table[]> {
  return [
    ...(await printTables(PACKAGE_SCRIPTS, enginesFor, options)),
    ...(await printTables(OCTANE_SCRIPTS, enginesFor, options)),
  ];
}

export function untyped(options: Options): Promise<Table[]> {
  const engines = [NODE, quern(options.subject.flags), ...(options.hasQuickJs ? [QUICKJS] : [])];
  return printUntyped(() => engines, options);
}

export function profiles(options: Options): Promise<Table[]> {
  return printUntyped((script) => [NODE, trained(script, options.subject.flags)], options);
}

/** Reference counting: its time over the tracing collector's, and its memory over Node's. */
export function counting(options: Options): Promise<Table[]> {
  const modes = MEMORY_MODES.map((mode) =>
    quern([...options.subject.flags, `--memory=${mode}`], mode),
  );
  return printTables(
    OWN_TYPED_SCRIPTS,
    () => [NODE, ...modes],
    options,
    (items) => items.slice(1),
  );
}
