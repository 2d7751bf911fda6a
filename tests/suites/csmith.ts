// Csmith's random programs, each of which prints a checksum that must equal gcc's.

import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cachedFolder } from "../../bench/cache.ts";
import { execute, mustExecute } from "../../bench/execute.ts";
import { type Suite, type Trial, Verdict } from "./case.ts";

const BUILD = ["-w", "-I/usr/include/csmith", "test.c", "-o", "test", "-lm"];

/** A folder with the program and, if it ends within a second, the checksum that it prints. */
function reference(seed: number): Promise<string> {
  return cachedFolder("csmith", seed, async (cwd) => {
    await mustExecute(["csmith", "--seed", String(seed)], { cwd, outputFile: "test.c" });
    await mustExecute(["gcc", "-O0", ...BUILD], { cwd });
    const outcome = await execute(["./test"], { cwd, cpuLimit: 1 });
    if (outcome.status === 0) writeFileSync(join(cwd, "expected"), outcome.stdout);
    rmSync(join(cwd, "test"));
  });
}

async function runSeed(trial: Trial, seed: number): Promise<void> {
  const folder = await reference(seed);
  if (!existsSync(join(folder, "expected"))) throw new Verdict("skipped", "too slow with gcc");
  copyFileSync(join(folder, "test.c"), join(trial.folder, "test.c"));
  await trial.compile(BUILD);
  const actual = (await trial.run(["./test"])).trim();
  const expected = readFileSync(join(folder, "expected"), "utf8").trim();
  if (actual !== expected) throw new Verdict("wrong result", `${actual}, but gcc's ${expected}`);
}

export const csmith: Suite = {
  defaultSeeds: "1-600",
  cases: ({ seeds }) =>
    seeds.map((seed) => ({ name: `seed-${seed}`, run: (trial) => runSeed(trial, seed) })),
};
