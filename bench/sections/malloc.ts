// The bundled malloc beside glibc's and mimalloc. Quern compiles the driver for all three.

import { join } from "node:path";
import { type Cost, inScratchFolder, measure, mustExecute, words } from "../execute.ts";
import { type Options, printRatios, type Row } from "../section.ts";
import { QUERN } from "../targets.ts";

const SOURCE = join(import.meta.dirname, "../allocation/patterns.c");

const ALLOCATORS: Record<string, string[]> = {
  glibc: ["--libc=system", "-pthread"],
  mimalloc: ["--libc=system", "-pthread", "-lmimalloc"],
  quern: ["--libc=bundled"],
};

export async function malloc({ wants, runs, useCpuTime }: Options): Promise<void> {
  const names = Object.keys(ALLOCATORS);
  await inScratchFolder(async (cwd) => {
    for (const name of names) {
      await mustExecute([QUERN, "cc", "-O2", SOURCE, "-o", name, ...ALLOCATORS[name]], { cwd });
    }
    const patterns = words((await mustExecute(["./quern"], { cwd })).stdout).filter(wants);
    if (runs === 0 || patterns.length === 0) return;
    const times: Row[] = [];
    const peaks: Row[] = [];
    for (const pattern of patterns) {
      const costs: Cost[][] = names.map(() => []);
      for (let run = 0; run < runs; run++) {
        for (const [index, name] of names.entries()) {
          costs[index].push(await measure([`./${name}`, pattern], { cwd }));
        }
      }
      const least = (figure: keyof Cost): Row => ({
        name: pattern,
        figures: costs.map((each) => Math.min(...each.map((cost) => cost[figure]))),
      });
      times.push(least(useCpuTime ? "cpuSeconds" : "wallSeconds"));
      peaks.push(least("peakMegabytes"));
    }
    printRatios(`Allocation, ${useCpuTime ? "CPU" : "wall"} s`, names, times);
    printRatios("Allocation, peak MB", names, peaks);
  });
}
