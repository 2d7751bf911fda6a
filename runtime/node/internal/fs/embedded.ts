/** The files that were built into the program. They lie, read-only, where they did beside its entry. */
import { dirname, join, resolve } from "../path/posix.ts";
import { Errno } from "../system-errors.ts";

declare function nativeExecutablePath(): string;

/** A file's bytes, one in each character, or the names in a folder. */
export type Embedded = string | string[];

let byPath: Map<string, Embedded> | undefined;

/** The compiler writes the one call. Each path is from the entry's folder. */
export function embed(files: readonly (readonly [path: string, contents: string])[]): void {
  byPath = new Map();
  for (const [location, contents] of files) {
    let path = join(dirname(nativeExecutablePath()), location);
    byPath.set(path, contents);
    for (let isNew = true; isNew && path !== "/"; path = dirname(path)) {
      const names = byPath.get(dirname(path)) ?? [];
      isNew = names.length === 0;
      if (typeof names !== "string") names.push(path.slice(path.lastIndexOf("/") + 1));
      byPath.set(dirname(path), names);
    }
  }
}

/** An embedded file hides a real one. A folder counts only if a call on the real one gave `result`, a failure. */
export function findEmbedded(path: string, result: number = Errno.NoEntry): Embedded | undefined {
  const found = path === "" ? undefined : byPath?.get(resolve(path));
  return typeof found === "string" || result < 0 ? found : undefined;
}
