// How long it takes to build npm packages: from nothing, after an edit, and with nothing changed.

import { appendFileSync, cpSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join, parse } from "node:path";
import { requireInput } from "../../scripts/inputs/catalogue.ts";
import { type Cost, inScratchFolder, measure } from "../execute.ts";
import { formatFigure, type Options, printTable } from "../section.ts";
import { QUERN } from "../targets.ts";

const WORKLOADS = join(import.meta.dirname, "../../tests/suites/packages/workloads");
const ENTRIES = [
  "marked.mjs",
  "acorn.mjs",
  "yaml.mjs",
  "zod.mjs",
  "lodash.cjs",
  "noble-hashes.mjs",
];
/** It is one file, so an edit would spare nothing, and it is built only once. */
const TSC = "node_modules/.bin/tsc";
const COLUMNS = ["-O2", "CPU", "peak MB", "KB", "unchanged", "-O1", "edited", "over -O2"];

export async function scriptBuilds({ subject, runs, wants }: Options): Promise<void> {
  const entries = [...ENTRIES, TSC].filter((entry) => wants(parse(entry).name));
  if (!subject.isQuern || entries.length === 0) return;
  await inScratchFolder(async (cwd) => {
    symlinkSync(join(requireInput("packages"), "node_modules"), join(cwd, "node_modules"));
    cpSync(WORKLOADS, cwd, { recursive: true });
    const cache = join(cwd, "cache");
    const emptyCache = (): void => rmSync(cache, { recursive: true, force: true });
    const lines = [["Build, wall seconds", ...COLUMNS]];
    for (const entry of entries) {
      const fastest = async (level: string, prepare?: () => void): Promise<Cost> => {
        const command = [QUERN, "build", "-w", ...subject.flags, level, entry, "-o", "program"];
        const costs = [];
        for (let run = 0; run < (entry === TSC ? 1 : Math.max(runs, 1)); run++) {
          prepare?.();
          costs.push(await measure(command, { cwd, env: { QUERN_CACHE: cache } }));
        }
        return costs.sort((one, other) => one.wallSeconds - other.wallSeconds)[0];
      };
      const cold = await fastest("-O2", emptyCache);
      const figures = [cold.wallSeconds, cold.cpuSeconds, cold.peakMegabytes];
      figures.push(statSync(join(cwd, "program")).size / 1024, (await fastest("-O2")).wallSeconds);
      if (entry !== TSC) {
        const edit = (): void => appendFileSync(join(cwd, entry), 'console.log("edited");\n');
        const first = await fastest("-O1", emptyCache);
        const { wallSeconds } = await fastest("-O1", edit);
        figures.push(first.wallSeconds, wallSeconds, wallSeconds / cold.wallSeconds);
      }
      const cells = COLUMNS.map((_, at) => (at < figures.length ? formatFigure(figures[at]) : "-"));
      lines.push([parse(entry).name, ...cells]);
    }
    printTable(lines);
  });
}
