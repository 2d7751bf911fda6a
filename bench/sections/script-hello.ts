// The smallest script and the one that keeps every built-in: build time, start-up and size.

import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inScratchFolder, measure, mustExecute } from "../execute.ts";
import {
  bestTimes,
  formatFigure,
  type Options,
  printRatios,
  printTable,
  type Table,
} from "../section.ts";
import { QUERN } from "../targets.ts";

const SOURCES = {
  hello: 'console.log("hello");\n',
  // Once the global object escapes, nothing can be left out.
  everything: 'console.log(Reflect.ownKeys(globalThis).length > 50 ? "hello" : "too few");\n',
};

const EXTRA_REPEATS = 5;
/** A shell starts a program this many times, since Node takes longer to spawn one than it runs. */
const STARTS = 20;

export async function scriptHello({ subject, runs, wants }: Options): Promise<Table[]> {
  const scripts = Object.entries(SOURCES).filter(([name]) => wants(name));
  if (!subject.isQuern || scripts.length === 0) return [];
  return inScratchFolder(async (cwd) => {
    const milliseconds = (commands: string[][]): Promise<number[]> =>
      bestTimes(
        Math.max(runs, 1) * EXTRA_REPEATS,
        commands.map((command) => async () => (await mustExecute(command, { cwd })).seconds * 1000),
      );
    const builds = [];
    const starts = [];
    const files = [["Executable", "bytes", "peak MB"]];
    for (const [name, source] of scripts) {
      writeFileSync(join(cwd, `${name}.js`), source);
      const program = join(cwd, name);
      const build = [QUERN, "build", ...subject.flags, `${name}.js`, "-o", program];
      builds.push({ name, figures: await milliseconds([[process.execPath, "-e", "0"], build]) });
      const { stdout } = await mustExecute([program], { cwd });
      if (stdout !== "hello\n") throw new Error(`${name} printed ${stdout}`);

      const loop = [
        "sh",
        "-c",
        `for run in ${"1 ".repeat(STARTS)}; do "$@"; done >/dev/null`,
        "sh",
      ];
      const totals = await milliseconds([
        [...loop, process.execPath, `${name}.js`],
        [...loop, program],
      ]);
      starts.push({ name, figures: totals.map((total) => total / STARTS) });
      const { peakMegabytes } = await measure([program], { cwd });
      files.push([name, String(statSync(program).size), formatFigure(peakMegabytes)]);
    }
    const tables = [
      printRatios("Build, wall ms", ["node -e 0", "quern build"], builds),
      printRatios("Start and end, wall ms", ["node", "quern"], starts),
    ];
    printTable(files);
    return tables;
  });
}
