// `npm run bench`: measures Quern beside its peers in one run. See docs/internals/testing.md.

import { Command, InvalidArgumentError, Option } from "commander";
import { MEMORY_MODES } from "../src/ir/managed.ts";
import { PEERS } from "./builds.ts";
import { words } from "./execute.ts";
import type { Contender, Options, Section } from "./section.ts";
import { builtIns } from "./sections/built-ins.ts";
import { check } from "./sections/check.ts";
import { checked } from "./sections/checked.ts";
import { cross } from "./sections/cross.ts";
import { explorer } from "./sections/explorer.ts";
import { headline } from "./sections/headline.ts";
import { hello } from "./sections/hello.ts";
import { link } from "./sections/link.ts";
import { lsp } from "./sections/lsp.ts";
import { make } from "./sections/make.ts";
import { malloc } from "./sections/malloc.ts";
import { pauses } from "./sections/pauses.ts";
import { programs } from "./sections/programs.ts";
import { scaling } from "./sections/scaling.ts";
import { scriptBuilds } from "./sections/script-builds.ts";
import { scriptHello } from "./sections/script-hello.ts";
import { counting, profiles, typed, untyped } from "./sections/scripts.ts";
import { service } from "./sections/service.ts";
import { tiers } from "./sections/tiers.ts";
import { CROSS_TARGETS, QUERN } from "./targets.ts";

const SECTIONS: Record<string, Section> = {
  headline,
  programs,
  scaling,
  hello,
  make,
  link,
  malloc,
  checked,
  cross,
  "script-hello": scriptHello,
  "script-builds": scriptBuilds,
  typed,
  untyped,
  "built-ins": builtIns,
  pauses,
  counting,
  profiles,
  tiers,
  service,
  lsp,
  check,
  explorer,
};

interface Flags {
  only?: string[];
  target?: string[];
  peers: string[];
  cc?: string;
  flags: string;
  level: string;
  trained?: boolean;
  memory?: string;
  runs: number;
  cached?: boolean;
  cpu?: boolean;
  quickjs: boolean;
}

function lookUp<T>(table: Record<string, T>, name: string): T {
  if (Object.hasOwn(table, name)) return table[name];
  throw new Error(`'${name}' is not one of ${Object.keys(table).join(", ")}`);
}

function count(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

function optionsFrom(given: Flags): Options {
  const flags = [...words(given.flags), ...(given.memory ? [`--memory=${given.memory}`] : [])];
  const atLevel = (command: string[]): string[] =>
    command.map((word) => (word === "-O2" ? `-O${given.level}` : word));
  const command = [...(given.cc ? words(given.cc) : atLevel([QUERN, "cc", "-O2"])), ...flags];
  const contenders: Contender[] = given.peers.map((name) => ({
    name,
    command: atLevel(lookUp(PEERS, name)),
    isPeer: true,
  }));
  contenders.push({ name: given.cc ?? "quern", command, isPeer: false });
  return {
    contenders,
    subject: { command, flags, isQuern: given.cc === undefined },
    wants: (row) => given.only?.includes(row) ?? true,
    wantsAll: given.only === undefined,
    targets: given.target,
    runs: given.runs,
    reusePeers: given.cached === true,
    useCpuTime: given.cpu === true,
    hasQuickJs: given.quickjs,
    addsTrained: given.trained === true,
  };
}

const list = (text: string): string[] => words(text, /,/);

const commandLine = new Command("npm run bench --")
  .argument("[sections...]", Object.keys(SECTIONS).join(", "))
  .option("--only <rows>", "programs or shapes, separated by commas", list)
  .option(
    "--peers <names>",
    "peers to measure; ratios are over the first",
    list,
    Object.keys(PEERS),
  )
  .addOption(
    new Option("--target <names...>", "targets for the cross section").choices(
      CROSS_TARGETS.map(({ name }) => name),
    ),
  )
  .option("--cc <command>", "measure this compiler in Quern's place")
  .option("--flags <flags>", "extra flags for the compiler under test", "")
  .option("--level <level>", "the -O level of Quern and the peers, for C", "2")
  .option("--trained", "also build the C programs with -flto and a profile of their workloads")
  .addOption(new Option("--memory <mode>", "how scripts free memory").choices(MEMORY_MODES))
  .option("--runs <count>", "repeats of each timing; 0 only builds", count, 3)
  .option("--cached", "reuse the peers' executables and their build figures")
  .option("--no-quickjs", "leave QuickJS, which takes most of the time, out of the scripts")
  .option("--cpu", "time workloads by CPU use instead of the clock")
  .parse();
// A build that is timed must do its work; the section on rebuilds has a cache of its own.
process.env.QUERN_CACHE = "off";

try {
  const options = optionsFrom(commandLine.opts<Flags>());
  const names = commandLine.args.length > 0 ? commandLine.args : ["headline"];
  for (const section of names.map((name) => lookUp(SECTIONS, name))) await section(options);
} catch (error) {
  commandLine.error(error instanceof Error ? error.message : String(error));
}
