// `quern check` beside gcc's and clang's analysers: CPU time, and how many reports are false.

import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { requireInput } from "../../scripts/inputs/catalogue.ts";
import { cachedFolder } from "../cache.ts";
import { inScratchFolder, measure } from "../execute.ts";
import { PROGRAMS } from "../programs.ts";
import { type Options, printRatios, printTable, type Row } from "../section.ts";
import { QUERN } from "../targets.ts";

/** Compiler warnings are off throughout, and so is clang's search for stores that nothing reads. */
const ANALYSERS: Record<string, string[]> = {
  gcc: ["gcc", "-fanalyzer", "-S", "-fdiagnostics-plain-output"],
  clang: [
    ...["clang-19", "--analyze", "--analyzer-output", "text"],
    ...["-Xclang", "-analyzer-disable-checker=deadcode"],
  ],
  quern: [QUERN, "check", "-w"],
};
const REPORT = /^(\S+):(\d+):\d+: (?:warning|error): (.*\[(?!-W(?!analyzer)).*\])$/gm;
const LABELS = join(import.meta.dirname, "check-labels.txt");

interface Run {
  seconds: number;
  output: string;
}

/** The flags and sources of a program, less the drivers that are this project's own. */
async function argumentsOf(name: string): Promise<string[]> {
  const folder = requireInput(name);
  if (name === "cjson") return ["cJSON.c", "cJSON_Utils.c"].map((file) => join(folder, file));
  const { flags, library, mains } = await PROGRAMS[name]();
  return [...flags, ...library, ...Object.values(mains).filter((path) => path.startsWith(folder))];
}

async function analyse(command: string[], cwd: string): Promise<Run> {
  // Findings make some of these commands fail.
  const capture = ["sh", "-c", '"$@" >output.txt 2>&1; true', "sh"];
  const { cpuSeconds } = await measure([...capture, ...command], { cwd });
  return { seconds: cpuSeconds, output: readFileSync(join(cwd, "output.txt"), "utf8") };
}

/** The peers take minutes, so each is run once. */
async function analyseOnce(command: string[]): Promise<Run> {
  const key = command.map((word) => basename(word));
  const folder = await cachedFolder("analysers", key, async (partial) => {
    const run = await inScratchFolder((cwd) => analyse(command, cwd));
    writeFileSync(join(partial, "run.json"), JSON.stringify(run));
  });
  return JSON.parse(readFileSync(join(folder, "run.json"), "utf8"));
}

/** As `false/all`. A report that has no label is printed, and counts as false. */
function countReports(analyser: string, { output }: Run): string {
  const labels = readFileSync(LABELS, "utf8").split("\n");
  const reports = new Map(
    [...output.matchAll(REPORT)].map(([, file, line, text]) => [`${basename(file)}:${line}`, text]),
  );
  let falseCount = 0;
  for (const [place, text] of reports) {
    const label = labels.find((line) => line.startsWith(`${analyser} ${place} `));
    if (label === undefined) console.log(`not labelled: ${analyser} ${place} ${text}`);
    if (label?.split(" ")[2] !== "true") falseCount++;
  }
  return `${falseCount}/${reports.size}`;
}

export async function check({ wants }: Options): Promise<void> {
  const analysers = Object.keys(ANALYSERS);
  const times: Row[] = [];
  const counts = [["False reports of all, model-labelled", ...analysers]];
  for (const name of ["lua", "zlib", "bzip2", "cjson"].filter(wants)) {
    const runs: Run[] = [];
    for (const analyser of analysers) {
      const command = [...ANALYSERS[analyser], ...(await argumentsOf(name))];
      const isPeer = analyser !== "quern";
      runs.push(
        await (isPeer ? analyseOnce(command) : inScratchFolder((cwd) => analyse(command, cwd))),
      );
    }
    times.push({ name, figures: runs.map(({ seconds }) => seconds) });
    counts.push([name, ...runs.map((run, index) => countReports(analysers[index], run))]);
  }
  if (times.length === 0) return;
  printRatios("Analysis, CPU seconds", analysers, times);
  printTable(counts);
}
