// `npm run suite`: the suites that take too long for every commit. See docs/internals/testing.md.

import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Argument, Command, Option } from "commander";
import { inScratchFolder, words } from "../../bench/execute.ts";
import { HOST, TEST_TARGETS } from "../../bench/targets.ts";
import { MEMORY_MODES } from "../../src/ir/managed.ts";
import { abi } from "./abi/suite.ts";
import { FEATURES } from "./abi/types.ts";
import { addons } from "./addons/suite.ts";
import { analyzer } from "./analyzer.ts";
import { asm } from "./asm.ts";
import type { Case, Suite } from "./case.ts";
import { checked } from "./checked.ts";
import { chroot } from "./chroot/suite.ts";
import { spawnedCompiler, WarmQuern } from "./compiler.ts";
import { counting } from "./counting/suite.ts";
import { csmith } from "./csmith.ts";
import { debian } from "./debian.ts";
import { explorer } from "./explorer.ts";
import { generated, profiled } from "./generated/suite.ts";
import { install } from "./install.ts";
import { loops } from "./loops.ts";
import { owners } from "./owners/suite.ts";
import { packages } from "./packages/suite.ts";
import { programs } from "./programs.ts";
import { projects } from "./projects/suite.ts";
import { report, runCases } from "./runner.ts";
import { selfHosted } from "./self-hosted.ts";
import { bytecode, tiers } from "./tiers/suite.ts";
import { torture } from "./torture.ts";
import { warnings } from "./warnings.ts";

const SUITES: Record<string, Suite> = {
  torture,
  csmith,
  loops,
  generated,
  counting,
  profiled,
  abi,
  programs,
  asm,
  projects,
  debian,
  warnings,
  packages,
  install,
  "self-hosted": selfHosted,
  addons,
  chroot,
  checked,
  analyzer,
  owners,
  tiers,
  explorer,
};
const TARGETS = [...TEST_TARGETS, bytecode()];
const ROOT = join(import.meta.dirname, "../..");

const commandLine = new Command("npm run suite --")
  .addArgument(new Argument("<suite>").choices(Object.keys(SUITES)))
  .argument("[patterns...]", "regular expressions; run the cases whose names match one")
  .option("--cc <command>", "spawn this compiler instead of keeping Quern loaded")
  .option("--flags <flags>", "extra flags for the compiler under test", "")
  .addOption(
    new Option("--target <name>", "build for this target").choices(TARGETS.map(({ name }) => name)),
  )
  .addOption(new Option("--memory <mode>", "how scripts free memory").choices(MEMORY_MODES))
  .option("--levels <levels>", "optimisation levels, separated by commas (default: 0,2)")
  .option("--seeds <first-last>", "the seeds of a generated suite")
  .option("--without <features>", "features for the abi suite to leave out", "")
  .option("--failed", "run only the cases that failed when last run")
  .option("--resume", "keep the projects' build trees, and the tests that passed in them", false)
  .option("--no-opinion", "do not try failing cases with clang")
  .option("-j, --jobs <count>", "cases to run at once", String(availableParallelism()))
  .parse();
process.env.QUERN_CACHE = "off";
const options = commandLine.opts();
const target = TARGETS.find(({ name }) => name === options.target) ?? HOST;

function parseSeeds(range: string): number[] {
  const match = /^(\d+)(?:-(\d+))?$/.exec(range);
  if (!match) throw new Error(`'${range}' is not a seed or a range such as 1-100`);
  const first = Number(match[1]);
  return Array.from({ length: Number(match[2] ?? first) - first + 1 }, (_, index) => first + index);
}

async function selectCases(suite: Suite, patterns: string[], folder: string): Promise<Case[]> {
  const seeds = parseSeeds(options.seeds ?? suite.defaultSeeds ?? "1");
  const all = await suite.cases({
    seeds,
    resume: options.resume,
    without: [
      ...words(options.without, /,/),
      ...FEATURES.filter((name) => target.lacks.includes(name)),
    ],
  });
  const pattern = new RegExp(patterns.join("|"));
  const failed = new Set(readdirSync(folder).map((kept) => kept.replace(/-O\w$/, "")));
  return all.filter(({ name }) => pattern.test(name) && (!options.failed || failed.has(name)));
}

async function runSuite(scratch: string): Promise<void> {
  const [name, ...patterns] = commandLine.args;
  const folder = join(ROOT, ".cache/failures", target === HOST ? name : `${name}-${target.name}`);
  mkdirSync(folder, { recursive: true });
  const cases = await selectCases(SUITES[name], patterns, folder);
  if (cases.length === 0) throw new Error("no case is selected");
  if (!/^[1-9]\d*$/.test(options.jobs)) throw new Error("--jobs needs a positive number");
  if (!options.cc && !existsSync(join(ROOT, "dist/quern.cjs"))) {
    throw new Error("Quern is not built; run `npm run build`");
  }

  const compilers = Array.from({ length: Number(options.jobs) }, (_, job) =>
    options.cc ? spawnedCompiler(words(options.cc)) : new WarmQuern(join(scratch, `${job}.log`)),
  );
  try {
    const levels = words(options.levels ?? SUITES[name].defaultLevels ?? "0,2", /,/);
    const plan = {
      compilers,
      levels,
      flags: [...words(options.flags), ...(options.memory ? [`--memory=${options.memory}`] : [])],
      target,
      folder,
      askPeer: options.opinion && target === HOST,
    };
    const findings = await runCases(cases, plan);
    console.log(report(cases.length, findings));
    if (findings.some(({ verdict }) => verdict.kind !== "skipped")) {
      console.log(`Each failure's files and commands are kept in ${folder}`);
      process.exitCode = 1;
    }
  } finally {
    for (const compiler of compilers) compiler.close?.();
  }
}

await inScratchFolder(runSuite).catch((error) => commandLine.error(error.message));
