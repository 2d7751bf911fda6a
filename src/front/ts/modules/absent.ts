/**
 * The parts of Node's API that Quern lacks. A package often imports one for a feature that a program
 * never uses, so each is a warning at its place, and is undefined.
 */
import type * as t from "@babel/types";
import type { Binding } from "../scopes/model.ts";
import type { Walker } from "../scopes/walker.ts";
import { BUILT_IN_FOLDER, builtInPath, isBuiltInPath } from "./built-in.ts";
import { ANY_NAME, exportedNames } from "./exports.ts";
import type { Registry, Request } from "./registry.ts";
import { isInPackage } from "./resolve/folders.ts";
import { Unit } from "./unit.ts";

const ABSENT_PATH = `${BUILT_IN_FOLDER}internal/absent.ts`;
/** What a default export has from its kind, or from code that imports it. */
const COMMON_MEMBERS = /^(__esModule|default|prototype|call|apply|bind|name|length)$/;

/** An empty module in place of one of Node's. Undefined if the request is for no such module. */
export function absentModule(
  registry: Registry,
  importer: Unit,
  { specifier, node }: Request,
): Unit | undefined {
  const empty =
    builtInPath(specifier) === undefined ? undefined : registry.find(ABSENT_PATH, undefined);
  if (!(empty instanceof Unit)) return undefined;
  const message = `Node's module '${specifier}' is not supported, and is empty`;
  // A statement asks once for each name that it imports.
  if (!importer.absentRequests.has(node))
    registry.diagnostics.warning("node-api", importer.code.source.positionOf(node), message);
  importer.absentRequests.add(node);
  return empty;
}

/** False only for a name that one of Node's modules lacks here. */
export function isSupported({ path, code }: Unit, name: string): boolean {
  if (!isBuiltInPath(path) || isInPackage(path)) return true;
  const names = exportedNames(code.node);
  return names.has(name) || names.has(ANY_NAME);
}

/** A file that asks with `typeof` can do without. */
export function warnOfAbsentGlobal(
  { source, diagnostics }: Walker,
  name: string,
  node: t.Node,
): void {
  if (new RegExp(`typeof\\s*\\(?${name}\\b`).test(source.text)) return;
  diagnostics.warning(
    "node-api",
    source.positionOf(node),
    `'${name}' is not supported, and throws ReferenceError`,
  );
}

/** For `fs.watch(...)` and the like, where `binding` holds all of a module. */
export function warnOfAbsentMembers(walker: Walker, binding: Binding, from: Unit): void {
  if (!isBuiltInPath(from.path) || from.path === ABSENT_PATH || isBuiltInPath(walker.source.path))
    return;
  const checked = new Set<string>();
  for (const reference of binding.references) {
    const node = walker.uses.get(reference);
    const [, name] = (node && /^\.(\w+)\(/.exec(walker.source.textAfter(node))) ?? [];
    if (node === undefined || name === undefined || checked.has(name)) continue;
    checked.add(name);
    if (COMMON_MEMBERS.test(name) || isSupported(from, name)) continue;
    const message = `'${binding.name}.${name}' is not supported, and is undefined`;
    walker.diagnostics.warning("node-api", walker.source.positionOf(node), message);
  }
}
