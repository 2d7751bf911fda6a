// Seeded TypeScript programs, each of which must print what it prints in Node.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { format } from "node:util";
import { runInNewContext } from "node:vm";
import { scrambleProfile } from "../../support/profiles.ts";
import { type Suite, type Trial, Verdict } from "../case.ts";
import { asJavaScript, asTypeScript } from "./context.ts";
import { generateProgram } from "./program.ts";

const LONGEST_OUTPUT = 200_000;
const NODE_MILLISECONDS = 2000;

/** Undefined if it does not end by itself, or runs into a limit, where engines may differ. */
export function outputInNode(program: string): string | undefined {
  let output = "";
  const log = (...values) => {
    if (output.length < LONGEST_OUTPUT) output += `${format(...values)}\n`;
  };
  try {
    const source = `"use strict";${asJavaScript(program)}`;
    runInNewContext(
      source,
      { console: { log } },
      { timeout: NODE_MILLISECONDS, microtaskMode: "afterEvaluate" },
    );
  } catch (error) {
    if (error?.name === "SyntaxError") throw error;
    return undefined;
  }
  return output.length < LONGEST_OUTPUT && !output.includes("RangeError") ? output : undefined;
}

/** The seed's first program that has a definite output. */
export function usableProgram(seed: number): { program: string; expected: string } {
  for (let attempt = 0; ; attempt++) {
    const program = generateProgram(seed + attempt * 1_000_003);
    const expected = outputInNode(program);
    if (expected !== undefined) return { program, expected };
  }
}

/** Writes the seed's program, and gives a way to build it with some flags and check what it prints. */
function prepare(trial: Trial, seed: number): (...flags: string[]) => Promise<void> {
  const { program, expected } = usableProgram(seed);
  writeFileSync(join(trial.folder, "test.ts"), asTypeScript(program));
  writeFileSync(join(trial.folder, "expected"), expected);
  // Otherwise the repository's own would apply, under which fields are assigned and not defined.
  writeFileSync(join(trial.folder, "tsconfig.json"), "{}");
  return async (...flags) => {
    await trial.compile([...flags, "test.ts", "-o", "test"], "build");
    // A leak shows in no output, so counts are always checked.
    const env = trial.flags.includes("--memory=rc") ? { QUERN_GC: "verify" } : {};
    const actual = await trial.run(["./test"], { env });
    if (actual === expected) return;
    const [ours, nodes] = [actual.split("\n"), expected.split("\n")];
    const line = ours.findIndex((text, index) => text !== nodes[index]);
    throw new Verdict(
      "wrong result",
      `line ${line + 1} is '${ours[line]}', but Node's '${nodes[line]}'`,
    );
  };
}

async function runWithProfiles(trial: Trial, seed: number): Promise<void> {
  const check = prepare(trial, seed);
  await check("--write-profile=true.qprof");
  await check("--profile=true.qprof");
  const recorded = readFileSync(join(trial.folder, "true.qprof"), "utf8");
  writeFileSync(join(trial.folder, "wrong.qprof"), scrambleProfile(recorded, seed));
  await check("--profile=wrong.qprof");
}

function seeded(defaultSeeds: string, run: (trial: Trial, seed: number) => Promise<void>): Suite {
  return {
    defaultSeeds,
    cases: ({ seeds }) =>
      seeds.map((seed) => ({ name: `seed-${seed}`, run: (trial) => run(trial, seed) })),
  };
}

export const generated = seeded("1-3000", (trial, seed) => prepare(trial, seed)());
export const profiled: Suite = { ...seeded("1-500", runWithProfiles), defaultLevels: "2" };
