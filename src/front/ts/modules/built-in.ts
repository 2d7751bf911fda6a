/**
 * Node's modules. Each is ordinary TypeScript under runtime/node in the package, compiled with the
 * program that imports it. Their paths start with a folder that is not on any disk, so that output
 * does not depend on where Quern is installed.
 */
import type { FileReader } from "../../../host/host.ts";

const FOLDER = "node:/";
/** Lower-case words, with at most one slash. The modules share what is under `internal/`. */
const MODULE_NAME = /^(?:node:)?((?!internal\/)[a-z][a-z0-9_]*(?:\/[a-z]+)?)$/;

/** The path that a module would have if a specifier named one. */
export function builtInPath(specifier: string): string | undefined {
  const name = MODULE_NAME.exec(specifier)?.[1];
  return name === undefined ? undefined : `${FOLDER}${name}.ts`;
}

export function isBuiltInPath(path: string): boolean {
  return path.startsWith(FOLDER);
}

/** Whether a free name in a file means a constant of the runtime; see runtime/js/node/natives.ts. */
export function isNativeName(name: string, path: string): boolean {
  return isBuiltInPath(path) && /^native[A-Z]/.test(name);
}

export function withBuiltInModules(files: FileReader, packageFolder: string): FileReader {
  const locate = (path: string): string =>
    isBuiltInPath(path) ? `${packageFolder}/runtime/node/${path.slice(FOLDER.length)}` : path;
  return {
    status: (path) => files.status(locate(path)),
    readFile: (path) => files.readFile(locate(path)),
  };
}
