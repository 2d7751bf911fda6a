import { createRequire } from "node:module";
import { join } from "node:path";
import { runtimeFolder } from "../../src/driver/toolchain.ts";
import { keptStreams } from "../../src/host/kept-streams.ts";
import { createNodeHost } from "../../src/host/node.ts";
import { NodeSystem } from "../../src/host/node-system.ts";
import { WASM32_WASI } from "../../src/ir/target.ts";
import { DEFAULT_TIER_OPTIONS, Tier } from "../../src/vm/optimise/options.ts";
import { Platform } from "../../src/vm/platform.ts";
import { runProgram } from "../../src/vm/run.ts";
import { ROOT } from "./quern.ts";

export const quern = createRequire(import.meta.url)(join(ROOT, "dist/quern.cjs"));
export const platform = new Platform(createNodeHost(), runtimeFolder(ROOT, WASM32_WASI));

/** One setting for each kind of code. */
export const TIERS = {
  interpreter: { maxTier: Tier.Interpreter },
  baseline: { maxTier: Tier.Baseline, baselineThreshold: 1 },
  mixed: { baselineThreshold: 2, optimizingThreshold: 4 },
};

/** `files` may be the text of main.c. */
export function buildBytecode(files, options = {}) {
  const all = typeof files === "string" ? { "main.c": files } : files;
  const inputs = Object.keys(all).filter((name) => !name.endsWith(".h"));
  return quern.build({ inputs, files: all, target: "bytecode", flags: ["-w"], ...options }).output;
}

/** Runs bytecode or a module on this thread. Gives how it ended, and all that it printed. */
export function runHere(program, tiers = TIERS.interpreter, task = {}, run = runProgram) {
  let output = "";
  const streams = keptStreams(new Uint8Array(0), (_, bytes) => {
    output += Buffer.from(bytes).toString();
  });
  const settings = {
    path: "main.qbc",
    tiers: { ...DEFAULT_TIER_OPTIONS, ...tiers },
    verifies: true,
  };
  const whole = {
    program,
    args: ["main"],
    environment: {},
    folders: [],
    grants: [],
    settings,
    ...task,
  };
  return { ...run(whole, new NodeSystem(streams), platform), output };
}
