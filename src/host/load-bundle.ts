/**
 * Loads the bundle with its code cache, which spares parsing and compiling it. V8 ignores a cache
 * that was made by another version of itself, or under other flags.
 */
import * as fs from "node:fs";
import { Script } from "node:vm";

/** What `src/bundle.ts` exports for the launchers. */
interface Bundle {
  rehearse(): void;
  main(args: readonly string[]): number | Promise<number>;
  serveWorker(): void;
}

const BUNDLE = `${import.meta.dirname}/quern.cjs`;
/** Made when the package is built. */
export const SHIPPED_CACHE = `${import.meta.dirname}/quern.cache`;
/** Made on first use, if this V8 cannot use the shipped one. */
export const LOCAL_CACHE = `${import.meta.dirname}/quern-${process.versions.v8}-${process.arch}.cache`;

export function loadBundle(): { script: Script; bundle: Bundle } {
  const source = `(function (module, require, __dirname) {${fs.readFileSync(BUNDLE, "utf8")}\n})`;
  const cache = [LOCAL_CACHE, SHIPPED_CACHE].find((path) => fs.existsSync(path));
  const cachedData = cache === undefined ? undefined : fs.readFileSync(cache);
  const script = new Script(source, { filename: BUNDLE, cachedData });
  const module = { exports: {} };
  script.runInThisContext()(module, require, import.meta.dirname);
  return { script, bundle: module.exports as Bundle };
}
