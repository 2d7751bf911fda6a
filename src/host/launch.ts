/** What the programs in `bin/` run. */
import { writeFileSync } from "node:fs";
import { CODE_CACHE, loadBundle } from "./load-bundle.ts";

/** Runs the command line, after `command` if the program stands for one, and exits. */
export function launch(...command: string[]): void {
  const status = loadBundle().bundle.main([...command, ...process.argv.slice(2)]);
  // All output is written by now, so there is no need to wait for V8's background work.
  if (typeof status === "number") process.exit(status);
  status.then(process.exit);
}

/** Runs typical commands, so that the cache holds the functions that they need, and writes it. */
export function writeCodeCache(commands: readonly string[][]): void {
  const { script, bundle } = loadBundle();
  for (const args of commands) {
    if (bundle.main(args) !== 0) throw new Error(`quern ${args.join(" ")} failed`);
  }
  writeFileSync(CODE_CACHE, script.createCachedData());
}
