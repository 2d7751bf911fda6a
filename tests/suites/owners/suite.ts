// Whatever the ownership checker accepts must run clean in a checked build. What it refuses is run
// too, to show that the generator makes faults and that a checked build finds them.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execute } from "../../../bench/execute.ts";
import { check } from "../../support/check.ts";
import { Random } from "../abi/random.ts";
import { type Suite, type Trial, Verdict } from "../case.ts";
import { generateMain, generateScenario } from "./generate.ts";

const SCENARIOS_PER_SEED = 100;

/** The seed's program, and for each scenario whether the checker accepts it. */
export function judgedProgram(
  seed: number,
  count: number,
): { source: string; verdicts: boolean[] } {
  const random = new Random(seed);
  const scenarios = Array.from({ length: count }, (_, number) => generateScenario(random, number));
  const parts = [
    readFileSync(join(import.meta.dirname, "prelude.h"), "utf8"),
    ...scenarios,
    generateMain(count),
  ];
  const partOfLine = parts.flatMap((part, index) => part.split("\n").map(() => index - 1));
  const source = parts.join("\n");
  const verdicts = scenarios.map(() => true);
  for (const { rule, severity, message, location } of check({
    inputs: ["test.c"],
    files: { "test.c": source },
  })) {
    if (severity !== "error") continue;
    const scenario = partOfLine[(location?.line ?? 0) - 1];
    if (!rule.startsWith("owner-") || verdicts[scenario] === undefined)
      throw new Verdict("refused", `line ${location?.line}: ${message}`);
    verdicts[scenario] = false;
  }
  return { source, verdicts };
}

async function trySeed(trial: Trial, seed: number, totals: Record<string, number>): Promise<void> {
  const { source, verdicts } = judgedProgram(seed, SCENARIOS_PER_SEED);
  writeFileSync(join(trial.folder, "test.c"), source);
  await trial.compile(["--checked", "-w", "test.c", "-o", "test"], "build");
  for (const [number, isAccepted] of verdicts.entries()) {
    const { status, stderr } = await execute(["./test", String(number)], {
      cwd: trial.folder,
      cpuLimit: 1,
    });
    totals[`${isAccepted ? "accepted" : "refused"} and ${status === 0 ? "clean" : "faulty"}`]++;
    if (isAccepted && status !== 0)
      throw new Verdict(
        "wrong result",
        `scenario ${number} is accepted, but ${stderr.split("\n")[0]}`,
      );
  }
}

export const owners: Suite = {
  defaultSeeds: "1-30",
  defaultLevels: "0",
  cases({ seeds }) {
    const totals = {
      "accepted and clean": 0,
      "accepted and faulty": 0,
      "refused and faulty": 0,
      "refused and clean": 0,
    };
    process.once("exit", () => console.log(totals));
    return seeds.map((seed) => ({
      name: `seed-${seed}`,
      run: (trial) => trySeed(trial, seed, totals),
    }));
  },
};
