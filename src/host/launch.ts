/** What the programs in `bin/` run. */
import { accessSync, constants, existsSync } from "node:fs";
import { tuneEngine } from "./engine-flags.ts";
import { PART_NAMES } from "./host.ts";
import {
  type BundleName,
  type LoadedBundle,
  loadBundle,
  localCache,
  shippedCache,
} from "./load-bundle.ts";
import { writeFileAtomically } from "./node-files.ts";

/** Runs the command line, after `command` if the program stands for one, and exits. */
export function launch(...command: string[]): void {
  tuneEngine();
  const loaded = loadBundle("quern");
  if (loaded.script.cachedDataRejected && !existsSync(localCache("quern"))) {
    try {
      accessSync(import.meta.dirname, constants.W_OK);
      writeCaches(localCache, loaded);
    } catch {
      // A read-only installation only starts more slowly.
    }
  }
  const status = loaded.bundle.main([...command, ...process.argv.slice(2)]);
  // All output is written by now, so there is no need to wait for V8's background work.
  if (typeof status === "number") process.exit(status);
  status.then(process.exit);
}

export function writeShippedCache(): void {
  tuneEngine();
  writeCaches(shippedCache, loadBundle("quern"));
}

/** The main bundle's cache goes last, since it is the sign that all were made. */
function writeCaches(pathOf: (name: BundleName) => string, main: LoadedBundle): void {
  for (const name of PART_NAMES) writeCache(pathOf(name), loadBundle(name));
  writeCache(pathOf("quern"), main);
}

function writeCache(path: string, { script, bundle }: LoadedBundle): void {
  bundle.rehearse();
  writeFileAtomically(path, script.createCachedData(), false);
}
