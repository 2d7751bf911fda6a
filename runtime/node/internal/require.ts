/** `require` as a value. It can load only what the program was built with, which each file lists. */
import { dirname, isAbsolute, join } from "./path/posix.ts";

declare function nativeExecutablePath(): string;

/** A specifier, the file's path from the entry's folder, and how to load it if it was built in. */
export type Row = readonly [specifier: string, location: string, load?: () => unknown];

export interface Require {
  (specifier: string): unknown;
  resolve(specifier: string): string;
  main: unknown;
  cache: object;
  extensions: object;
}

const ENDINGS = ["", ".js", ".json", ".ts", ".cjs", "/index.js", "/index.json", "/index.ts"];

const rowsByFile = new Map<string, readonly Row[]>();
const cache = Object.create(null);
let mainModule: unknown;

function pathOf([specifier, location]: Row): string {
  if (location.startsWith("node:")) return specifier;
  return location === "" ? nativeExecutablePath() : join(dirname(nativeExecutablePath()), location);
}

function findRow(filename: string, specifier: string, mustLoad: boolean): Row {
  const isUsable = (row: Row): boolean => !mustLoad || row[2] !== undefined;
  const own = rowsByFile.get(filename)?.find((row) => row[0] === specifier && isUsable(row));
  if (own !== undefined) return own;
  // A bundle may make `require` in one file and call it in others.
  const rows = [...rowsByFile.values()].flat().filter(isUsable);
  const isPath = /^\.{0,2}(\/|$)/.test(specifier);
  const path = isAbsolute(specifier) ? join(specifier) : join(dirname(filename), specifier);
  for (const ending of ENDINGS) {
    const row = rows.find((row) =>
      isPath ? pathOf(row) === join(path + ending) : row[0] === specifier,
    );
    if (row !== undefined) return row;
  }
  const error = new Error(`Cannot find module '${specifier}'\nRequire stack:\n- ${filename}`);
  throw Object.assign(error, { code: "MODULE_NOT_FOUND", requireStack: [filename] });
}

export function requireFrom(filename: string): Require {
  function require(specifier: string): unknown {
    return findRow(filename, specifier, true)[2]?.();
  }
  require.resolve = (specifier: string): string => pathOf(findRow(filename, specifier, false));
  require.main = mainModule;
  require.cache = cache;
  require.extensions = {};
  return require;
}

export function makeRequire(filename: string, main: unknown, rows: readonly Row[]): Require {
  rowsByFile.set(filename, rows);
  mainModule = main;
  return requireFrom(filename);
}
