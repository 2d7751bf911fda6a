// The faulty programs of tests/opt/checked and their mended twins, at any level and on any target.

import { execute } from "../../bench/execute.ts";
import {
  actualReport,
  expectedReport,
  faultyPrograms,
  soundPrograms,
} from "../opt/checked/programs.ts";
import { type Case, type Suite, type Trial, Verdict } from "./case.ts";

const RUN_SECONDS = 20;

async function build(trial: Trial, program, flags: string[] = []): Promise<void> {
  if (program.needsLinux && !trial.target.name.endsWith("-linux")) {
    throw new Verdict("skipped", "needs Linux");
  }
  await trial.compile(["--checked", "--libc=bundled", "-w", ...flags, program.path, "-o", "main"]);
}

function faultyCase(program): Case {
  return {
    name: program.name,
    async run(trial) {
      await build(trial, program);
      const setting = { cwd: trial.folder, cpuLimit: RUN_SECONDS };
      const outcome = await execute(trial.target.launch(["./main"]), setting);
      trial.transcript.push(outcome.stderr);
      const actual = actualReport(program, outcome);
      for (const [fact, expected] of Object.entries(expectedReport(program))) {
        if (actual[fact] === expected) continue;
        throw new Verdict("wrong result", `${fact} is ${actual[fact]}, not ${expected}`);
      }
    },
  };
}

function soundCase(program, name: string, flags: string[]): Case {
  return {
    name,
    async run(trial) {
      await build(trial, program, flags);
      await trial.run(["./main"]);
    },
  };
}

export const checked: Suite = {
  defaultLevels: "0,1,2,s",
  cases: () => [
    ...faultyPrograms().map(faultyCase),
    ...faultyPrograms().map((program) =>
      soundCase(program, `mended-${program.name}`, ["-DMENDED"]),
    ),
    ...soundPrograms().map((program) => soundCase(program, `sound-${program.name}`, [])),
  ],
};
