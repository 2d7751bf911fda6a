// Csmith's random programs, each of which prints a checksum that must equal the peer's.

import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cachedFolder } from "../../bench/cache.ts";
import { execute, mustExecute } from "../../bench/execute.ts";
import { HOST, type TestTarget } from "../../bench/targets.ts";
import { type Suite, type Trial, Verdict } from "./case.ts";

const BUILD = ["-w", "-I/usr/include/csmith", "test.c", "-o", "test", "-lm"];
const EMULATED_SECONDS = 5;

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

/** The checksum depends on the width of `long` and the sign of `char`. */
async function checksumOn(target: TestTarget, folder: string, seed: number): Promise<string> {
  const kept =
    target === HOST
      ? folder
      : await cachedFolder("csmith", [target.peer, seed], async (cwd) => {
          copyFileSync(join(folder, "test.c"), join(cwd, "test.c"));
          await mustExecute([...target.peer, "-O0", ...BUILD], { cwd });
          const outcome = await execute(target.launch(["./test"]), {
            cwd,
            cpuLimit: EMULATED_SECONDS,
          });
          if (outcome.status === 0) writeFileSync(join(cwd, "expected"), outcome.stdout);
          for (const file of ["test", "test.c"]) rmSync(join(cwd, file));
        });
  if (!existsSync(join(kept, "expected"))) throw new Verdict("skipped", "too slow with the peer");
  return readFileSync(join(kept, "expected"), "utf8").trim();
}

async function runSeed(trial: Trial, seed: number): Promise<void> {
  const folder = await reference(seed);
  // What is slow natively is not worth trying under an emulator.
  await checksumOn(HOST, folder, seed);
  const expected = await checksumOn(trial.target, folder, seed);
  copyFileSync(join(folder, "test.c"), join(trial.folder, "test.c"));
  await trial.compile(BUILD);
  const actual = (await trial.run(["./test"])).trim();
  if (actual !== expected)
    throw new Verdict("wrong result", `${actual}, but the peer's ${expected}`);
}

export const csmith: Suite = {
  defaultSeeds: "1-600",
  cases: ({ seeds }) =>
    seeds.map((seed) => ({ name: `seed-${seed}`, run: (trial) => runSeed(trial, seed) })),
};
