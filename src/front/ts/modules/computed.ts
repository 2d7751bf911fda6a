/** Which modules a name that is computed at run time may turn out to be. */
import type * as t from "@babel/types";
import { baseNameOf, directoryOf, joinPath } from "../../../source/path.ts";
import type { Walker } from "../scopes/walker.ts";
import { PathReader } from "./paths.ts";
import type { Registry } from "./registry.ts";
import type { Manner } from "./resolve/packages.ts";
import type { Unit } from "./unit.ts";

const LOADABLE = /(?<!\.d)\.([cm]?[jt]s|[jt]sx|json)$/;

/** Every relative path that the file spells out, and every file whose path starts as one of `names` does. */
export function guessSpecifiers(
  { resolver, files }: Registry,
  unit: Unit,
  walker: Walker,
  names: readonly t.Node[],
  manner: Manner,
): Set<string> {
  // "./" and "../" are far more often parts of paths than names of modules.
  const candidates = walker.pathLiterals
    .map(({ value }) => value)
    .filter((path) => /[^./]/.test(path));
  for (const { text, isWhole } of names.map((name) => new PathReader(unit.path).read(name))) {
    if (!/^\.\.?\//.test(text)) continue;
    const folder = directoryOf(text);
    const entries = isWhole ? [] : files.listFolder(joinPath(directoryOf(unit.path), folder));
    const matching = entries.filter(
      ({ name }) => name.startsWith(baseNameOf(text)) && name !== "node_modules",
    );
    candidates.push(text, ...matching.map(({ name }) => folder + name).sort());
  }
  return new Set(
    candidates.filter((name) => LOADABLE.test(resolver.resolve(name, unit.path, manner) ?? "")),
  );
}
