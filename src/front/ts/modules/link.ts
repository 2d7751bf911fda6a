/** Joins each import to the variable that it names, by ResolveExport of ECMA-262 §16.2.1.6. */
import { Binding, NEVER } from "../scopes/model.ts";
import { evaluationOrder, type ImportedName, type Unit } from "./unit.ts";

const AMBIGUOUS = "ambiguous";

export function linkUnits(units: readonly Unit[]): void {
  markCycles(units);
  for (const unit of units) {
    for (const [binding, imported] of unit.imports) {
      binding.target = resolveOrFail(unit, imported, binding.references.length === 0);
      // Outside a cycle, all that a module imports has run before any of its own code can.
      binding.safeFrom = unit.code.body.isCyclic ? NEVER : 0;
    }
    for (const exported of unit.exports.values()) {
      if (exported instanceof Binding) exported.isExported = true;
      else resolveOrFail(unit, exported, true);
    }
  }
}

/** `isPassedOn` if it is only exported again, which TypeScript may do with a type. */
function resolveOrFail(unit: Unit, imported: ImportedName, isPassedOn: boolean): Binding | null {
  const { from, name, specifier, node } = imported;
  const found = name === null ? from.namespace : resolveExport(from, name);
  if (found instanceof Binding) return found;
  const { source } = unit.code;
  if (found === null && isPassedOn && source.isTypeScript) return null;
  const fault =
    found === null
      ? `does not provide an export named '${name}'`
      : `contains conflicting star exports for name '${name}'`;
  unit.failure ??= source.error(node, `The requested module '${specifier}' ${fault}`);
  return null;
}

export function resolveExport(unit: Unit, name: string): Binding | typeof AMBIGUOUS | null {
  const seen = new Map<Unit, Set<string>>();
  const pending: [Unit, string][] = [[unit, name]];
  let found: Binding | null = null;
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const [holder, wanted] = next;
    const names = seen.get(holder) ?? new Set();
    if (names.has(wanted)) continue;
    seen.set(holder, names.add(wanted));
    const entry = holder.exports.get(wanted);
    if (entry === undefined) {
      if (wanted !== "default") for (const star of holder.starExports) pending.push([star, wanted]);
    } else if (entry instanceof Binding || entry.name === null) {
      const binding = entry instanceof Binding ? entry : entry.from.namespace;
      if (found !== null && found !== binding) return AMBIGUOUS;
      found = binding;
    } else pending.push([entry.from, entry.name]);
  }
  return found;
}

/** What a module's namespace object holds, in its order. */
export function namespaceEntries(unit: Unit): [string, Binding][] {
  const names = new Set<string>();
  const holders = new Set([unit]);
  for (const holder of holders) {
    for (const name of holder.exports.keys()) names.add(name);
    for (const star of holder.starExports) holders.add(star);
  }
  return [...names].sort().flatMap((name): [string, Binding][] => {
    const binding = resolveExport(unit, name);
    return binding instanceof Binding ? [[name, binding]] : [];
  });
}

/** Kosaraju's algorithm for the strongly connected components. */
function markCycles(units: readonly Unit[]): void {
  const importers = new Map<Unit, Unit[]>(units.map((unit) => [unit, []]));
  for (const unit of units)
    for (const request of unit.dependencies) importers.get(request)?.push(unit);
  const placed = new Set<Unit>();
  for (const root of evaluationOrder(units, new Set(), (unit) => unit.dependencies).reverse()) {
    if (placed.has(root)) continue;
    const component = [root];
    placed.add(root);
    for (const member of component) {
      for (const importer of importers.get(member) ?? []) {
        if (!placed.has(importer)) component.push(importer);
        placed.add(importer);
      }
    }
    const isCyclic = component.length > 1 || root.dependencies.includes(root);
    for (const member of component) member.code.body.isCyclic = isCyclic;
  }
}
