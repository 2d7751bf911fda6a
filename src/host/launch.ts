/**
 * What the programs in `bin/` run. It tunes V8, then loads the bundle with its code cache, which
 * spares parsing and compiling it. V8 ignores a cache made by another version of itself.
 */
import * as fs from "node:fs";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

interface Bundle {
  main(args: readonly string[]): number | Promise<number>;
}

const BUNDLE = `${import.meta.dirname}/quern.cjs`;
const CODE_CACHE = `${import.meta.dirname}/quern.cache`;
/** Linux and macOS give the main thread 8 MiB; V8 would use less than one. */
const STACK_KILOBYTES = 7000;

function load(): { script: Script; bundle: Bundle } {
  if (process.platform !== "win32") setFlagsFromString(`--stack-size=${STACK_KILOBYTES}`);
  const source = `(function (module, require, __dirname) {${fs.readFileSync(BUNDLE, "utf8")}\n})`;
  const cachedData = fs.existsSync(CODE_CACHE) ? fs.readFileSync(CODE_CACHE) : undefined;
  const script = new Script(source, { filename: BUNDLE, cachedData });
  const module = { exports: {} };
  script.runInThisContext()(module, require, import.meta.dirname);
  return { script, bundle: module.exports as Bundle };
}

/** Runs the command line, after `command` if the program stands for one, and exits. */
export function launch(...command: string[]): void {
  const status = load().bundle.main([...command, ...process.argv.slice(2)]);
  // All output is written by now, so there is no need to wait for V8's background work.
  if (typeof status === "number") process.exit(status);
  status.then(process.exit);
}

/** Runs typical commands, so that the cache holds the functions that they need, and writes it. */
export async function writeCodeCache(commands: readonly string[][]): Promise<void> {
  const { script, bundle } = load();
  for (const args of commands) {
    if ((await bundle.main(args)) !== 0) throw new Error(`quern ${args.join(" ")} failed`);
  }
  fs.writeFileSync(CODE_CACHE, script.createCachedData());
}
