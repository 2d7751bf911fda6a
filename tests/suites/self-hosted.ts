// The native executable and the compiler on Node must write the same bytes and the same messages.

import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { execute } from "../../bench/execute.ts";
import { objectsOf, PROGRAMS, type Program } from "../../bench/programs.ts";
import { HOST } from "../../bench/targets.ts";
import { NATIVE_EXECUTABLE } from "../../src/host/native-layout.ts";
import { type Case, type Suite, type Trial, Verdict } from "./case.ts";
import { readDirectives } from "./directives.ts";
import { tortureFiles } from "./torture.ts";

const NATIVE = join(import.meta.dirname, "../..", NATIVE_EXECUTABLE);
const COMPILE_SECONDS = 300;
/** With no Node to hand the work to, the native executable must do it all itself. */
const ENVIRONMENT = { QUERN_NODE: "/none" };

async function compareBuilds(trial: Trial, args: string[], output: string): Promise<void> {
  const all = [...args, "-o", output];
  const messages = await trial.compile(all).catch((error) => {
    throw error instanceof Verdict ? new Verdict("skipped", "not built on Node") : error;
  });
  const expected = readFileSync(join(trial.folder, output));
  const target = trial.target === HOST ? [] : [`--target=${trial.target.name}`];
  const command = [NATIVE, "cc", ...target, ...trial.flags, ...all];
  const setting = { cwd: trial.folder, cpuLimit: COMPILE_SECONDS, env: ENVIRONMENT };
  const { status, stderr } = await execute(command, setting);
  trial.transcript.push(command.join(" "), stderr);
  if (status !== 0) throw new Verdict("crashed compiler", `ended with ${status} ${stderr}`);
  if (stderr !== messages) throw new Verdict("wrong result", `the messages for ${output} differ`);
  if (!readFileSync(join(trial.folder, output)).equals(expected))
    throw new Verdict("wrong result", `${output} differs`);
}

async function compareProgram(trial: Trial, program: Program): Promise<void> {
  const { flags, library, mains, linkFlags } = program;
  const objects = objectsOf(program);
  for (const [index, source] of library.entries())
    await compareBuilds(trial, [...flags, "-Wall", "-c", source], objects[index]);
  for (const [name, main] of Object.entries(mains))
    await compareBuilds(trial, [...flags, main, ...objects, ...linkFlags], name);
}

function compareTest(trial: Trial, file: string): Promise<void> {
  const { flags, applies } = readDirectives(readFileSync(file, "latin1"), trial.target);
  if (!applies) throw new Verdict("skipped", "for another target");
  return compareBuilds(trial, [...flags, file, "-lm"], "test");
}

export const selfHosted: Suite = {
  defaultLevels: "2",
  cases: (): Case[] => {
    if (!existsSync(NATIVE)) throw new Error("there is no native executable; run `npm run build`");
    const programs = Object.entries(PROGRAMS).map(
      ([name, describe]): Case => ({
        name,
        run: async (trial) => compareProgram(trial, await describe()),
      }),
    );
    const tests = tortureFiles().map(
      (file): Case => ({
        name: `torture-${basename(file, ".c")}`,
        run: async (trial) => compareTest(trial, file),
      }),
    );
    return [...programs, ...tests];
  },
};
