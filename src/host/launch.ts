/** What the programs in `bin/` run: it tunes V8 for a compiler, then starts the bundle. */
import { writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { CODE_CACHE, loadBundle } from "./load-bundle.ts";

/** Linux and macOS give the main thread 8 MiB; V8 would use less than one. */
const STACK_KILOBYTES = 7000;

function tuneEngine(): void {
  if (process.platform !== "win32") setFlagsFromString(`--stack-size=${STACK_KILOBYTES}`);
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
