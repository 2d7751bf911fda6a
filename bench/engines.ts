// The ways to run a TypeScript or JavaScript program: Quern's, and its peers'.

import { cpSync, existsSync, mkdirSync } from "node:fs";
import { extname, join } from "node:path";
import { buildSync } from "esbuild";
import { requireInput } from "../scripts/inputs/catalogue.ts";
import { CACHE } from "../scripts/inputs/packages.ts";
import { cachedFolder } from "./cache.ts";
import { mustExecute } from "./execute.ts";
import type { TrainableScript } from "./scripts.ts";
import { QUERN } from "./targets.ts";

export interface Engine {
  name: string;
  isPeer: boolean;
  /** Makes what it needs in a folder, and gives the command. */
  prepare(entry: string, folder: string): Promise<string[]>;
}

const LONGEST_PEER_BUILD_SECONDS = 60;

/** An engine's best form: one file, with fields assigned in constructors rather than declared. */
export function bundled(entry: string, folder: string): string {
  if (extname(entry) === ".cjs") return entry;
  const outfile = join(folder, "bundle.mjs");
  buildSync({
    entryPoints: [entry],
    bundle: true,
    format: "esm",
    outfile,
    minifyWhitespace: true,
    tsconfigRaw: { compilerOptions: { useDefineForClassFields: false } },
    logLevel: "error",
  });
  return outfile;
}

function runner(name: string, program: () => Promise<string> | string): Engine {
  const prepare = async (entry: string, folder: string): Promise<string[]> => [
    await program(),
    bundled(entry, folder),
  ];
  return { name, isPeer: true, prepare };
}

export const NODE = runner(
  `node ${Number.parseInt(process.versions.node, 10)}`,
  () => process.execPath,
);

export const QUICKJS = runner("quickjs", async () => {
  const built = await cachedFolder("quickjs", "qjs", async (cwd) => {
    cpSync(requireInput("quickjs"), cwd, { recursive: true });
    await mustExecute(["make", "-j2", "qjs"], { cwd });
  });
  return join(built, "qjs");
});

function newestNode(): string {
  return join(requireInput("newest-node"), "bin/node");
}

const SCRIPTC: Engine = {
  name: "scriptc",
  isPeer: true,
  prepare: async (entry, cwd) => {
    const launcher = join(requireInput("scriptc"), "node_modules/scriptc/launcher.mjs");
    const command = [newestNode(), launcher, "build", entry, "-o", "by-scriptc"];
    const env = { SCRIPTC_LINKER: "clang-19" };
    await mustExecute(command, { cwd, env, cpuLimit: LONGEST_PEER_BUILD_SECONDS });
    return [join(cwd, "by-scriptc")];
  },
};

/** Those that `npm run inputs` has fetched. */
export function optionalPeers(): Engine[] {
  const peers = {
    "newest-node": runner("newest node", newestNode),
    bun: runner("bun", () => join(requireInput("bun"), "bin/bun")),
    scriptc: SCRIPTC,
  };
  return Object.entries(peers).flatMap(([input, peer]) =>
    existsSync(join(CACHE, input)) ? [peer] : [],
  );
}

export function quern(flags: string[], name = "quern"): Engine {
  const prepare = async (entry: string, cwd: string): Promise<string[]> => {
    await mustExecute([QUERN, "build", "-w", ...flags, entry, "-o", name], { cwd });
    return [join(cwd, name)];
  };
  return { name, isPeer: false, prepare };
}

/** Quern with a profile, which it records on the program's other input. */
export function trained(script: TrainableScript, flags: string[]): Engine {
  const prepare = async (entry: string, folder: string): Promise<string[]> => {
    const cwd = join(folder, "training");
    mkdirSync(cwd);
    const training = script.prepareTraining(cwd);
    await mustExecute([QUERN, "run", ...flags, training, "--write-profile", "run.qprof"], { cwd });
    return quern([...flags, "--profile", "run.qprof"]).prepare(entry, cwd);
  };
  return { name: "with a profile", isPeer: false, prepare };
}
