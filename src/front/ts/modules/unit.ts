/** One file of a program, with what it imports and exports. */
import type * as t from "@babel/types";
import type { QuernError } from "../../../source/error.ts";
import type { Goal } from "../parse.ts";
import type { LateCode } from "../scopes/late-code.ts";
import { Binding, BindingKind, type FunctionScopes } from "../scopes/model.ts";

/** A name of another module, or with no name, its namespace. */
export interface ImportedName {
  readonly from: Unit;
  readonly name: string | null;
  readonly specifier: string;
  readonly node: t.Node;
}

export class Unit {
  /** The modules to run before it, in order. */
  readonly requests = new Set<Unit>();
  readonly imports = new Map<Binding, ImportedName>();
  readonly exports = new Map<string, Binding | ImportedName>();
  readonly starExports: Unit[] = [];
  /** What each name given to `import()` leads to. */
  readonly dynamicImports = new Map<string, Unit | QuernError>();
  readonly namespace: Binding;
  hasTopLevelAwait = false;
  /** If it is no file, but text that is compiled at run time. */
  late: LateCode | null = null;
  /** Why it cannot run. That fails the build, unless only `import()` leads to it. */
  failure: QuernError | null = null;

  constructor(
    readonly code: FunctionScopes,
    readonly goal: Goal,
  ) {
    this.namespace = new Binding("<namespace>", BindingKind.Namespace, code.body);
  }
}

/** The units that these lead to by static imports, in the order in which they run. */
export function evaluationOrder(roots: Iterable<Unit>, seen = new Set<Unit>()): Unit[] {
  const order: Unit[] = [];
  const stack: { unit: Unit | null; rest: Iterator<Unit> }[] = [
    { unit: null, rest: roots[Symbol.iterator]() },
  ];
  for (let top = stack.at(-1); top !== undefined; top = stack.at(-1)) {
    const { value: next, done } = top.rest.next();
    if (done) {
      if (top.unit !== null) order.push(top.unit);
      stack.pop();
    } else if (!seen.has(next)) {
      seen.add(next);
      stack.push({ unit: next, rest: next.requests.values() });
    }
  }
  return order;
}
