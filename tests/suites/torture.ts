// gcc.c-torture/execute: small programs that abort when they have been compiled wrongly.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { cachedFolder } from "../../bench/cache.ts";
import { inScratchFolder } from "../../bench/execute.ts";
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

async function runTest(trial: Trial, file: string): Promise<void> {
  const { flags, applies } = readDirectives(readFileSync(file, "latin1"));
  if (!applies) throw new Verdict("skipped", "for another target");
  await trial.compile(["-w", ...flags, file, "-o", "test", "-lm"]);
  await trial.run(["./test"]);
}

async function clangOpinion(file: string): Promise<string> {
  const passesAt = (level: string): Promise<boolean> =>
    inScratchFolder((folder) =>
      runTest(new Trial(spawnedCompiler(CLANG), [level], folder), file),
    ).then(
      () => true,
      (error) => (error instanceof Verdict ? false : Promise.reject(error)),
    );
  const folder = await cachedFolder("torture", [CLANG, basename(file)], async (partial) => {
    const passes = (await passesAt("-O0")) && (await passesAt("-O2"));
    writeFileSync(join(partial, "opinion"), passes ? "clang passes" : "clang fails too");
  });
  return readFileSync(join(folder, "opinion"), "utf8");
}

export const torture: Suite = {
  cases(): Case[] {
    const folder = join(requireInput("torture"), "gcc.c-torture/execute");
    const files = readdirSync(folder).filter((file) => file.endsWith(".c"));
    return files.sort().map((file) => ({
      name: basename(file, ".c"),
      run: (trial) => runTest(trial, join(folder, file)),
      secondOpinion: () => clangOpinion(join(folder, file)),
    }));
  },
};
