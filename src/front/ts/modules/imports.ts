/**
 * Follows a unit's `import` and `export` statements and its calls of `import()`. As in tsc, an import
 * in TypeScript that is never used as a value is dropped, and its file is not read.
 */
import type * as t from "@babel/types";
import { QuernError } from "../../../source/error.ts";
import { constantKey, constantString, nameOf } from "../parse/nodes.ts";
import { type Binding, BindingKind } from "../scopes/model.ts";
import type { Walker } from "../scopes/walker.ts";
import { absentModule, isSupported, warnOfAbsentMembers } from "./absent.ts";
import { isBuiltInPath, isPublicPath } from "./built-in.ts";
import { guessSpecifiers } from "./computed.ts";
import { findLocalExports, isTypeSpecifier } from "./exports.ts";
import { asModule, asTscWouldImport } from "./facades.ts";
import { membersUsed } from "./members.ts";
import type { Registry, Request } from "./registry.ts";
import { type ImportedName, type Target, Unit } from "./unit.ts";

type Statement = t.ImportDeclaration | t.ExportNamedDeclaration | t.ExportAllDeclaration;

export function readImportsAndExports(registry: Registry, unit: Unit, walker: Walker): void {
  const { node: program, body: scope, source } = unit.code;
  if (program.type !== "Program") return;
  const localExports = findLocalExports(program);
  const exported = new Set(localExports.values());
  const isWanted = (binding: Binding): boolean =>
    !source.isTypeScript || binding.isUsed || exported.has(binding.name);
  for (const node of program.body) {
    if (node.type === "ExportAllDeclaration") {
      unit.starExports.push(request(unit, asModule(registry, find(registry, unit, node))));
    } else if (node.type === "ImportDeclaration" || node.type === "ExportNamedDeclaration") {
      if (!node.source) continue;
      if (node.specifiers.length === 0 || source.settings.verbatimModuleSyntax)
        request(unit, find(registry, unit, node));
      for (const specifier of node.specifiers) {
        if (isTypeSpecifier(specifier)) continue;
        if ("exported" in specifier) {
          unit.exports.set(
            nameOf(specifier.exported),
            importedName(registry, unit, node, specifier),
          );
          continue;
        }
        const binding = scope.binding(specifier.local.name);
        if (binding.kind !== BindingKind.Import || !isWanted(binding)) continue;
        let imported = importedName(registry, unit, node, specifier);
        // A namespace would need every export, where a few members of the default one will do.
        const members =
          imported.name === null &&
          imported.from.links !== null &&
          isPublicPath(imported.from.path) &&
          !exported.has(binding.name)
            ? membersUsed(walker, binding)
            : undefined;
        if (members?.has("default") === false) imported = { ...imported, name: "default" };
        unit.imports.set(binding, imported);
        binding.isAbsent = imported.isAbsent === true;
        if ((imported.name ?? "default") === "default")
          warnOfAbsentMembers(walker, binding, imported.from);
      }
    }
  }
  for (const [name, local] of localExports) {
    const binding = scope.bindings.get(local);
    const entry = binding?.kind === BindingKind.Import ? unit.imports.get(binding) : binding;
    if (entry !== undefined) unit.exports.set(name, entry);
  }
}

function request(unit: Unit, target: Unit): Unit {
  unit.requests.add(target);
  return target;
}

function attributeOf(statement: Statement, name: string): string | undefined {
  return statement.attributes?.find(({ key }) => nameOf(key) === name)?.value.value;
}

function find(registry: Registry, unit: Unit, statement: Statement): Unit {
  const node = statement.source as t.StringLiteral;
  const wanted: Request = {
    specifier: node.value,
    node,
    manner: "import",
    type: attributeOf(statement, "type"),
  };
  const found = registry.lookUp(unit, wanted);
  const target = found instanceof Unit ? found : (absentModule(registry, unit, wanted) ?? found);
  if (target instanceof QuernError) throw target;
  return target;
}

function importedName(
  registry: Registry,
  unit: Unit,
  statement: Statement,
  node: t.Node,
): ImportedName {
  let name: string | null = null;
  if (node.type === "ImportSpecifier") name = nameOf(node.imported);
  else if (node.type === "ExportSpecifier") name = nameOf(node.local);
  else if (node.type === "ImportDefaultSpecifier") name = "default";
  const specifier = statement.source?.value ?? "";
  const absent = (): ImportedName => {
    const nothing = registry.facade(unit, "nothing", () => "export default undefined;");
    return { from: request(unit, nothing), name: "default", specifier, node, isAbsent: true };
  };
  // In Node's modules, a large part is left out unless the program spells one of its names.
  const condition = isBuiltInPath(unit.path) ? attributeOf(statement, "when") : undefined;
  if (condition !== undefined && !registry.spells(condition)) return absent();
  let from = find(registry, unit, statement);
  // Among themselves, Node's modules hand on plain objects in place of namespaces.
  if (isBuiltInPath(unit.path) && isPublicPath(from.path)) name ??= "default";
  if (name !== null && !isSupported(from, name)) {
    const message = `'${name}' of '${specifier}' is not supported, and is undefined`;
    registry.diagnostics.warning("node-api", unit.code.source.positionOf(node), message);
    return absent();
  }
  if (from.isCommonJs && registry.importsByRequire(unit)) {
    from = asTscWouldImport(registry, from, name);
    name = "default";
  }
  return { from: request(unit, asModule(registry, from)), name, specifier, node };
}

export function readDynamicImports(registry: Registry, unit: Unit, walker: Walker): void {
  const lookUp = (specifier: string, node: t.Node, type?: string): Target => {
    const found = registry.lookUp(unit, { specifier, node, manner: "import", type });
    return found instanceof Unit ? asModule(registry, found) : found;
  };
  const computed: t.Node[] = [];
  for (const { source, options } of walker.dynamicImports) {
    const specifier = constantString(source);
    if (specifier === undefined) computed.push(source);
    else
      unit.dynamicImports.set(
        specifier,
        lookUp(specifier, source, constantString(propertyOf(propertyOf(options, "with"), "type"))),
      );
  }
  if (computed.length === 0) return;
  const guesses = guessSpecifiers(registry, unit, walker, computed, "import");
  for (const specifier of guesses)
    unit.dynamicImports.set(specifier, lookUp(specifier, computed[0]));
  if (unit.dynamicImports.size > 0) return;
  const message = "this import() will be rejected: the file spells out no path that it could load";
  registry.diagnostics.warning("import", unit.code.source.positionOf(computed[0]), message);
}

function propertyOf(object: t.Node | null | undefined, name: string): t.Node | undefined {
  for (const property of object?.type === "ObjectExpression" ? object.properties : []) {
    if (property.type === "ObjectProperty" && constantKey(property.key, property.computed) === name)
      return property.value;
  }
  return undefined;
}
