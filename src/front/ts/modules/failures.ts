/**
 * What comes of a module that cannot be built. If the program loads it whenever it runs, the build
 * fails. Otherwise the build warns, and the `import()` or `require` that leads to it throws.
 */
import type { Diagnostics } from "../../../source/diagnostics.ts";
import { QuernError } from "../../../source/error.ts";
import { evaluationOrder, type Target, Unit } from "./unit.ts";

const certainlyLoaded = ({ requests, needs }: Unit): Unit[] => [...requests, ...needs];

export function runnableUnits(
  all: readonly Unit[],
  entries: readonly Unit[],
  diagnostics: Diagnostics,
): Unit[] {
  const failed = evaluationOrder(entries, new Set(), certainlyLoaded).find(
    ({ failure }) => failure,
  );
  if (failed?.failure) throw withChain(failed.failure, failed);
  spreadFailures(all);

  const seen = new Set<Unit>();
  const units = evaluationOrder(entries, seen);
  const follow = <Key>(
    unit: Unit,
    targets: Map<Key, Target>,
    outcome: (key: Key) => string,
  ): void => {
    for (const [key, target] of targets) {
      const failure = target instanceof Unit ? target.failure : target;
      if (failure !== null) {
        targets.set(key, failure);
        if (unit.links === null)
          diagnostics.warning(
            "import",
            failure.position,
            `${failure.message}, so that ${outcome(key)}`,
          );
      } else if (target instanceof Unit)
        for (const next of evaluationOrder([target], seen)) units.push(next);
    }
  };
  // The list grows as it is walked.
  for (const unit of units) {
    follow(unit, unit.dynamicImports, (specifier) => `import("${specifier}") will be rejected`);
    follow(unit, unit.requires, (call) => `${unit.code.source.textOf(call)} will throw`);
  }
  return units;
}

function spreadFailures(all: readonly Unit[]): void {
  const users = new Map<Unit, Unit[]>(all.map((unit) => [unit, []]));
  for (const unit of all) for (const used of certainlyLoaded(unit)) users.get(used)?.push(unit);
  const failed = all.filter(({ failure }) => failure !== null);
  // The list grows as it is walked.
  for (const unit of failed) {
    for (const user of users.get(unit) ?? []) {
      if (user.failure === null) failed.push(user);
      user.failure ??= unit.failure;
    }
  }
}

function withChain(failure: QuernError, failed: Unit): QuernError {
  const paths = new Set<string>();
  for (let unit: Unit | null = failed; unit !== null; unit = unit.importer) paths.add(unit.path);
  const chain = [...paths].slice(1).map((path) => `\n  imported from ${path}`);
  return new QuernError(failure.message + chain.join(""), failure.position);
}
