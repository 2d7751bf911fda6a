/** What a module's statements say that it exports. */
import type * as t from "@babel/types";
import { boundIdentifiers, nameOf } from "../parse/nodes.ts";
import { DEFAULT_EXPORT } from "../scopes/model.ts";

/** Among the names of a module that has `export *`. */
export const ANY_NAME = "*";

export function isTypeSpecifier(node: t.Node): boolean {
  if (node.type === "ImportSpecifier") return node.importKind === "type";
  return node.type === "ExportSpecifier" && node.exportKind === "type";
}

/** From each exported name to the variable's own. */
export function findLocalExports(program: t.Program): Map<string, string> {
  const exports = new Map<string, string>();
  for (const node of program.body) {
    if (node.type === "ExportDefaultDeclaration") {
      const isNamed = node.declaration.type.endsWith("Declaration");
      const [id] = isNamed ? boundIdentifiers(node.declaration) : [];
      exports.set("default", id?.name ?? DEFAULT_EXPORT);
    } else if (node.type === "ExportNamedDeclaration" && !node.source) {
      for (const { name } of boundIdentifiers(node.declaration ?? null)) exports.set(name, name);
      for (const specifier of node.specifiers) {
        if (specifier.type !== "ExportSpecifier" || isTypeSpecifier(specifier)) continue;
        exports.set(nameOf(specifier.exported), specifier.local.name);
      }
    }
  }
  return exports;
}

export function exportedNames(program: t.Node): Set<string> {
  if (program.type !== "Program") return new Set();
  const names = new Set(findLocalExports(program).keys());
  for (const node of program.body) {
    if (node.type === "ExportAllDeclaration") names.add(ANY_NAME);
    else if (node.type === "ExportNamedDeclaration")
      for (const { exported } of node.specifiers) names.add(nameOf(exported));
  }
  return names;
}
