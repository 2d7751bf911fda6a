// The benchmark's real programs, whose workloads must print what they print when built by gcc.

import { join } from "node:path";
import { cachedBuild, PEERS } from "../../bench/builds.ts";
import { cachedFolder } from "../../bench/cache.ts";
import { mustExecute } from "../../bench/execute.ts";
import {
  buildSteps,
  fingerprint,
  outputDigest,
  outputFileOf,
  PROGRAMS,
  type Program,
} from "../../bench/programs.ts";
import { type Suite, type Trial, Verdict } from "./case.ts";

const WORKLOAD_SECONDS = 60;

/** A folder that holds the output of each workload. */
function reference(program: Program): Promise<string> {
  return cachedFolder("outputs", fingerprint(program), async (cwd) => {
    const { folder } = await cachedBuild(program, PEERS.gcc);
    for (const workload of program.workloads) {
      const command = [join(folder, workload.executable), ...workload.args];
      await mustExecute(command, { cwd, outputFile: outputFileOf(workload) });
    }
  });
}

async function runProgram(trial: Trial, program: Program): Promise<void> {
  for (const step of buildSteps(program)) await trial.compile(step);
  await runWorkloads(trial, program);
}

/** Runs the executables that are in the trial's folder, each through `launcher` if there is one. */
export async function runWorkloads(
  trial: Trial,
  program: Program,
  launcher: string[] = [],
): Promise<void> {
  const expected = await reference(program);
  for (const workload of program.workloads) {
    const outputFile = outputFileOf(workload);
    await trial.run([...launcher, `./${workload.executable}`, ...workload.args], {
      outputFile,
      cpuLimit: WORKLOAD_SECONDS,
    });
    if (outputDigest(workload, trial.folder) !== outputDigest(workload, expected)) {
      throw new Verdict("wrong result", `output differs from ${join(expected, outputFile)}`);
    }
  }
}

export const programs: Suite = {
  cases: () =>
    Object.entries(PROGRAMS).map(([name, describe]) => ({
      name,
      run: async (trial) => runProgram(trial, await describe()),
    })),
};
