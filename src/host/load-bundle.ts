/**
 * Loads a bundle with its code cache, which spares parsing and compiling it. V8 ignores a cache
 * that was made by another version of itself, or under other flags.
 */
import * as fs from "node:fs";
import { Script } from "node:vm";
import type { PartName } from "./host.ts";

interface Part {
  rehearse(): void;
}

/** What `src/bundle.ts` and the entry points of the parts export. */
interface Bundles extends Record<PartName, Part> {
  quern: Part & {
    main(args: readonly string[]): number | Promise<number>;
    serveWorker(): void;
  };
}

export type BundleName = keyof Bundles;

export interface LoadedBundle<Name extends BundleName = BundleName> {
  readonly script: Script;
  readonly bundle: Bundles[Name];
}

/** Like Node's own cache of modules: what has been loaded stays warm for the next build. */
const loadedParts = new Map<string, Part>();

/** Made when the package is built. */
export function shippedCache(name: BundleName, folder = import.meta.dirname): string {
  return `${folder}/${name}.cache`;
}

/** Made on first use, if this V8 cannot use the shipped one. */
export function localCache(name: BundleName, folder = import.meta.dirname): string {
  return `${folder}/${name}-${process.versions.v8}-${process.arch}.cache`;
}

export function loadBundle<Name extends BundleName>(
  name: Name,
  folder = import.meta.dirname,
): LoadedBundle<Name> {
  const filename = `${folder}/${name}.cjs`;
  const source = `(function (module, require, __dirname) {${fs.readFileSync(filename, "utf8")}\n})`;
  const cache = [localCache(name, folder), shippedCache(name, folder)].find((path) =>
    fs.existsSync(path),
  );
  const cachedData = cache === undefined ? undefined : fs.readFileSync(cache);
  const script = new Script(source, { filename, cachedData });
  const module = { exports: {} };
  script.runInThisContext()(module, require, folder);
  return { script, bundle: module.exports as Bundles[Name] };
}

export function loadPart(name: PartName, folder: string): Part {
  const path = `${folder}/${name}`;
  const part = loadedParts.get(path) ?? loadBundle(name, folder).bundle;
  loadedParts.set(path, part);
  return part;
}
