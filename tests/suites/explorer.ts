// What takes too long in the explorer's page for every commit.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { luaFiles, Visit, withExplorer } from "../../bench/explorer.ts";
import { QUERN } from "../../bench/targets.ts";
import { TARGET_NAMES } from "../../src/inspect/program.ts";
import { type Case, type Suite, type Trial, Verdict } from "./case.ts";

const ROOT = join(import.meta.dirname, "../..");
const WORKLOAD = join(ROOT, "bench/workloads/calls.lua");
const SCRIPT = join(ROOT, "examples/explorer/anagrams.ts");
const BUILD_SECONDS = 120;

function inPage(name: string, work: (visit: Visit, trial: Trial) => Promise<void>): Case {
  const run = (trial: Trial): Promise<void> =>
    withExplorer(async (browser, address) => work(await Visit.open(browser, address), trial));
  return { name, run };
}

/** Opens the files in the page, and saves them for the command line. */
async function open(visit: Visit, trial: Trial, files: Record<string, string>): Promise<void> {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(trial.folder, name), text);
  await visit.choose("Output");
  await visit.openFiles(files);
}

/** Leaves the command line's executable as `built`. */
async function compareDownload(visit: Visit, trial: Trial, inputs: string[], target: string) {
  const command = [QUERN, "build", ...inputs, "--target", target, "-o", "built"];
  await trial.run(command, { cpuLimit: BUILD_SECONDS });
  if (!(await visit.download(target)).equals(readFileSync(join(trial.folder, "built"))))
    throw new Verdict("wrong result", `the download for ${target} has other bytes`);
}

async function lua(visit: Visit, trial: Trial): Promise<void> {
  const files = luaFiles();
  await open(visit, trial, files);
  const sources = Object.keys(files).filter((name) => name.endsWith(".c"));
  await compareDownload(visit, trial, sources, "x86_64-linux");
  const printed = await visit.run(readFileSync(WORKLOAD, "utf8"), "-");
  if (printed !== (await trial.run(["./built", WORKLOAD])))
    throw new Verdict("wrong result", `in the page, it printed ${printed}`);
}

async function scripts(visit: Visit, trial: Trial): Promise<void> {
  await open(visit, trial, { "anagrams.ts": readFileSync(SCRIPT, "utf8") });
  for (const target of TARGET_NAMES) await compareDownload(visit, trial, ["anagrams.ts"], target);
}

export const explorer: Suite = {
  defaultLevels: "2",
  cases: () => [inPage("lua", lua), inPage("scripts", scripts)],
};
