/** The small modules through which CommonJS and ES modules see one another. */
import { initSync, parse } from "cjs-module-lexer";
import { isBuiltInPath } from "./built-in.ts";
import { ANY_NAME, exportedNames } from "./exports.ts";
import type { Registry } from "./registry.ts";
import { Unit } from "./unit.ts";

/** The export that `require` gives in place of a namespace. */
export const REQUIRED_EXPORT = "module.exports";

/** As in Node, it exports `module.exports` by default, and the names that its text is seen to assign. */
export function asModule(registry: Registry, unit: Unit): Unit {
  if (!unit.isCommonJs) return unit;
  return registry.facade(unit, "module", () => {
    const lines = [...assignedNames(registry, unit)].map((name, index) => {
      const quoted = JSON.stringify(name);
      return `const _${index} = value?.[${quoted}]; export { _${index} as ${quoted} };`;
    });
    return `const value = require("<own>"); export default value; ${lines.join("")}`;
  });
}

/** Exports by default what an import of one name gives under tsc's `esModuleInterop`. */
export function asTscWouldImport(registry: Registry, unit: Unit, name: string | null): Unit {
  let value = `value[${JSON.stringify(name)}]`;
  if (name === null) value = "value?.__esModule ? value : { ...value, default: value }";
  else if (name === "default") value = "value?.__esModule ? value.default : value";
  return registry.facade(
    unit,
    value,
    () => `const value = require("<own>"); export default ${value};`,
  );
}

/** Node marks a module that has a default export, for the sake of code that was compiled to CommonJS. */
export function asRequired(registry: Registry, unit: Unit): Unit {
  if (unit.isCommonJs || isGivenByDefault(unit)) return unit;
  const names = exportedNames(unit.code.node);
  if (!names.has("default") || names.has(REQUIRED_EXPORT) || names.has("__esModule")) return unit;
  const text =
    'export * from "<own>"; export { default } from "<own>"; export const __esModule = true;';
  return registry.facade(unit, "required", () => text);
}

/** One of Node's modules exports an object of all its exports by default, unless it says otherwise. */
export function withDefaultExport(registry: Registry, unit: Unit): Unit {
  const names = new Set<string>();
  const holders = [unit];
  // The list grows as it is walked.
  for (const holder of holders) {
    const { node } = holder.code;
    for (const name of exportedNames(node))
      if (name !== ANY_NAME && (name !== "default" || holder === unit)) names.add(name);
    for (const statement of node.type === "Program" ? node.body : []) {
      if (statement.type !== "ExportAllDeclaration") continue;
      const found = registry.lookUp(holder, {
        specifier: statement.source.value,
        node,
        manner: "import",
      });
      if (found instanceof Unit) holders.push(found);
    }
  }
  if (names.has("default")) return unit;
  const list = `{ ${[...names].join(", ")} }`;
  return registry.facade(
    unit,
    "default",
    () => `import ${list} from "<own>"; export ${list}; export default ${list};`,
  );
}

/** Whether `require` gives its default export. */
export function isGivenByDefault({ path }: Unit): boolean {
  return path.endsWith(".json") || (isBuiltInPath(path) && path.endsWith(".ts"));
}

function assignedNames(registry: Registry, first: Unit): Set<string> {
  initSync();
  const names = new Set<string>();
  const units = new Set([first]);
  // The set grows as it is walked.
  for (const unit of units) {
    const { exports, reexports } = scan(unit.code.source.text);
    for (const name of exports) names.add(name);
    for (const specifier of reexports) {
      const found = registry.lookUp(unit, { specifier, node: unit.code.node, manner: "require" });
      if (found instanceof Unit && found.isCommonJs) units.add(found);
    }
  }
  names.delete("default");
  return names;
}

/** As in Node, text that the lexer cannot follow exports no names. */
function scan(text: string): ReturnType<typeof parse> {
  try {
    return parse(text);
  } catch {
    return { exports: [], reexports: [] };
  }
}
