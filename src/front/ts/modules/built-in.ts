/**
 * Node's modules. Each is ordinary TypeScript under runtime/node in the package, compiled with the
 * program that imports it. Their paths start with a folder that is not on any disk, so that output
 * does not depend on where Quern is installed.
 */

import { NODE_MODULE_NAMES } from "../../../../runtime/node/internal/module-names.ts";
import type { FolderReader } from "../../../host/host.ts";

export const BUILT_IN_FOLDER = "node:/";
/** The packages that they are built on, which the build of Quern copies. */
const PACKAGES_FOLDER = `${BUILT_IN_FOLDER}node_modules`;

/** The path that one of Node's modules has if Quern has it. Undefined for any other specifier. */
export function builtInPath(specifier: string): string | undefined {
  if (isBuiltInPath(specifier)) return specifier;
  const name = specifier.replace(/^node:/, "");
  if (NODE_MODULE_NAMES.includes(name)) return `${BUILT_IN_FOLDER}${name}.ts`;
  return name === specifier ? undefined : `${BUILT_IN_FOLDER}unknown`;
}

export function isBuiltInPath(path: string): boolean {
  return path.startsWith(BUILT_IN_FOLDER);
}

/** Whether it is that of a module which programs can name. */
export function isPublicPath(path: string): boolean {
  return (
    isBuiltInPath(path) &&
    NODE_MODULE_NAMES.includes(path.slice(BUILT_IN_FOLDER.length, -".ts".length))
  );
}

/** Whether it is in runtime/node, where a free name may mean one of the runtime's natives. */
export function isOwnModule(path: string): boolean {
  return isBuiltInPath(path) && !path.startsWith(PACKAGES_FOLDER);
}

export function withBuiltInModules(files: FolderReader, packageFolder: string): FolderReader {
  const locate = (path: string): string => {
    if (path.startsWith(PACKAGES_FOLDER))
      return `${packageFolder}/dist/node${path.slice(PACKAGES_FOLDER.length)}`;
    return isBuiltInPath(path)
      ? `${packageFolder}/runtime/node/${path.slice(BUILT_IN_FOLDER.length)}`
      : path;
  };
  return {
    currentFolder: files.currentFolder,
    status: (path) => files.status(locate(path)),
    readFile: (path) => files.readFile(locate(path)),
    listFolder: (path) => files.listFolder(locate(path)),
    realPath: (path) => (isBuiltInPath(path) ? path : files.realPath(path)),
  };
}
