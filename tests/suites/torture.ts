// gcc.c-torture/execute: small programs that abort when they have been compiled wrongly.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { cachedFolder } from "../../bench/cache.ts";
import { inScratchFolder } from "../../bench/execute.ts";
import { HOST, type TestTarget } from "../../bench/targets.ts";
import { requireInput } from "../../scripts/inputs/catalogue.ts";
import { type Case, type Suite, Trial, Verdict } from "./case.ts";
import { spawnedCompiler } from "./compiler.ts";
import { readDirectives } from "./directives.ts";

/** Most of the tests are old C, which clang refuses unless told otherwise. */
const CLANG = [
  "clang-19",
  ...["implicit-int", "implicit-function-declaration", "int-conversion"].map(
    (name) => `-Wno-${name}`,
  ),
  ...["incompatible-function-pointer-types", "return-mismatch"].map((name) => `-Wno-${name}`),
];

export async function buildTest(trial: Trial, file: string): Promise<void> {
  const { flags, applies } = readDirectives(readFileSync(file, "latin1"), trial.target);
  if (!applies) throw new Verdict("skipped", "for another target");
  await trial.compile(["-w", ...flags, file, "-o", "test", "-lm"]);
}

export async function runTest(trial: Trial, file: string): Promise<void> {
  await buildTest(trial, file);
  await trial.run(["./test"]);
}

export const passes = (run: Promise<void>): Promise<boolean> =>
  run.then(
    () => true,
    (error) => (error instanceof Verdict ? false : Promise.reject(error)),
  );

/** Each line of a target's list is a test's name, then why it cannot pass there. */
function isExcused(file: string, target: TestTarget): boolean {
  const list = readFileSync(join(import.meta.dirname, "excused", `${target.name}.txt`), "utf8");
  return list.split("\n").some((line) => line.startsWith(`${basename(file, ".c")} `));
}

/** Another target must pass what x86-64 passes, apart from the tests on its list. */
async function runOnTarget(trial: Trial, file: string): Promise<void> {
  if (trial.target === HOST) return runTest(trial, file);
  if (isExcused(file, trial.target)) throw new Verdict("skipped", "excused");
  try {
    await runTest(trial, file);
  } catch (error) {
    if (!(error instanceof Verdict) || error.kind === "skipped") throw error;
    const passesOnHost = await inScratchFolder((folder) =>
      passes(runTest(trial.on(HOST, folder), file)),
    );
    const isCrash = error.kind === "crashed compiler";
    throw passesOnHost || isCrash ? error : new Verdict("skipped", "fails on x86-64 too");
  }
}

async function clangOpinion(file: string): Promise<string> {
  const passesAt = (level: string): Promise<boolean> =>
    inScratchFolder((folder) =>
      passes(runTest(new Trial(spawnedCompiler(CLANG), [level], folder), file)),
    );
  const folder = await cachedFolder("torture", [CLANG, basename(file)], async (partial) => {
    const passesBoth = (await passesAt("-O0")) && (await passesAt("-O2"));
    writeFileSync(join(partial, "opinion"), passesBoth ? "clang passes" : "clang fails too");
  });
  return readFileSync(join(folder, "opinion"), "utf8");
}

export function tortureFiles(): string[] {
  const folder = join(requireInput("torture"), "gcc.c-torture/execute");
  const files = readdirSync(folder).filter((file) => file.endsWith(".c"));
  return files.sort().map((file) => join(folder, file));
}

export const torture: Suite = {
  cases: (): Case[] =>
    tortureFiles().map((file) => ({
      name: basename(file, ".c"),
      run: (trial) => runOnTarget(trial, file),
      secondOpinion: () => clangOpinion(file),
    })),
};
