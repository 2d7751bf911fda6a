// The calling convention: one half of each generated program is built by a peer, the other by the
// compiler under test.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { cachedFolder } from "../../../bench/cache.ts";
import { execute, mustExecute } from "../../../bench/execute.ts";
import { WASM } from "../../../bench/targets.ts";
import { type Case, type Suite, type Trial, Verdict } from "../case.ts";
import { generateHalves, type Halves } from "./generate.ts";
import { FEATURES } from "./types.ts";

function writeHalves(halves: Halves, folder: string): void {
  writeFileSync(join(folder, "caller.c"), halves.caller);
  writeFileSync(join(folder, "callee.c"), halves.callee);
}

async function runHalf(trial: Trial, halves: Halves, ours: keyof Halves): Promise<void> {
  const { peer, launch } = trial.target;
  if (trial.target === WASM) throw new Verdict("skipped", "the peer's objects have another format");
  const objects = await cachedFolder("abi", [peer, halves], async (cwd) => {
    writeHalves(halves, cwd);
    await mustExecute([...peer, "-O0", "-w", "-c", "caller.c", "callee.c"], { cwd });
    await mustExecute([...peer, "caller.o", "callee.o", "-o", "test"], { cwd });
  });
  const { status } = await execute(launch(["./test"]), { cwd: objects, cpuLimit: 1 });
  if (status !== 0) throw new Verdict("skipped", "the peer disagrees with itself");
  writeHalves(halves, trial.folder);
  const theirs = join(objects, ours === "caller" ? "callee.o" : "caller.o");
  await trial.compile(["-w", `${ours}.c`, theirs, "-o", "test"]);
  await trial.run(["./test"]);
}

export const abi: Suite = {
  defaultSeeds: "1-100",
  cases({ seeds, without }): Case[] {
    const unknown = without.find((name) => !FEATURES.some((feature) => feature === name));
    if (unknown) throw new Error(`'${unknown}' is not one of ${FEATURES.join(", ")}`);
    return seeds.flatMap((seed) =>
      (["caller", "callee"] as const).map((ours) => ({
        name: `${ours}-${seed}`,
        run: (trial: Trial) => runHalf(trial, generateHalves(seed, without), ours),
      })),
    );
  },
};
