/** What the programs in `bin/` run. */
import { writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { CODE_CACHE, loadBundle } from "./load-bundle.ts";

/**
 * A command is over in seconds, and V8 spends as long optimising Quern as Quern spends compiling.
 * These make its optimiser cheaper, so that fast code arrives sooner, and grow the young generation
 * in one step.
 */
const ENGINE_FLAGS =
  "--no-turbo-loop-peeling --no-turbo-escape --max-inlined-bytecode-size=80 " +
  "--semi-space-growth-factor=16";
/** V8 complains of a flag that it does not know, so they are set only where they were tried. */
const NEWEST_TUNED_NODE = 24;

function tuneEngine(): void {
  if (Number.parseInt(process.versions.node, 10) <= NEWEST_TUNED_NODE)
    setFlagsFromString(ENGINE_FLAGS);
}

/** Runs the command line, after `command` if the program stands for one, and exits. */
export function launch(...command: string[]): void {
  tuneEngine();
  const status = loadBundle().bundle.main([...command, ...process.argv.slice(2)]);
  // All output is written by now, so there is no need to wait for V8's background work.
  if (typeof status === "number") process.exit(status);
  status.then(process.exit);
}

/** Runs typical commands, so that the cache holds the functions that they need, and writes it. */
export function writeCodeCache(commands: readonly string[][]): void {
  tuneEngine();
  const { script, bundle } = loadBundle();
  for (const args of commands) {
    if (bundle.main(args) !== 0) throw new Error(`quern ${args.join(" ")} failed`);
  }
  writeFileSync(CODE_CACHE, script.createCachedData());
}
