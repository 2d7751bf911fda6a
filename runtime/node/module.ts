/** `node:module`. */
import { invalidValue } from "./internal/errors.ts";
import { fileURLToPath } from "./internal/file-url.ts";
import { NODE_MODULE_NAMES } from "./internal/module-names.ts";
import { type Require, requireFrom } from "./internal/require.ts";

export const builtinModules = NODE_MODULE_NAMES;

export function createRequire(filename: string | URL): Require {
  const path = `${filename}`;
  if (path.startsWith("file:")) return requireFrom(fileURLToPath(filename));
  if (path.startsWith("/")) return requireFrom(path);
  throw invalidValue(
    "filename",
    filename,
    "must be a file URL object, file URL string, or absolute path string",
  );
}

export function isBuiltin(name: string): boolean {
  return NODE_MODULE_NAMES.includes(`${name}`.replace(/^node:/, ""));
}

/** There is nothing left to compile, so no cache is made. */
export function enableCompileCache(): { status: number } {
  return { status: 3 };
}
