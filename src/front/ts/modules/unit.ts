/** One file of a program, with what it imports and exports. */

import type * as t from "@babel/types";
import { QuernError } from "../../../source/error.ts";
import type { Thunk } from "../foreign/thunks.ts";
import type { Goal } from "../parse.ts";
import type { LateCode } from "../scopes/late-code.ts";
import { Binding, BindingKind, type FunctionScopes } from "../scopes/model.ts";

/** A name of another module, or with no name, its namespace. */
export interface ImportedName {
  /** Node has it and Quern does not, so it is undefined. */
  readonly isAbsent?: boolean;
  readonly from: Unit;
  readonly name: string | null;
  readonly specifier: string;
  readonly node: t.Node;
}

/** A module, or why it cannot be had. */
export type Target = Unit | QuernError;

/** What loading fails with when its file is not there, as opposed to a SyntaxError. */
export class MissingModuleError extends QuernError {
  readonly isMissing = true;
}

export function isMissing(target: Target): boolean {
  return "isMissing" in target;
}

export class Unit {
  /** The modules to run before it, in order. */
  readonly requests = new Set<Unit>();
  /** Where it asks for one of the modules that Node has and Quern lacks. */
  readonly absentRequests = new Set<t.Node>();
  readonly imports = new Map<Binding, ImportedName>();
  readonly exports = new Map<string, Binding | ImportedName>();
  readonly starExports: Unit[] = [];
  /** What each name given to `import()` leads to. */
  readonly dynamicImports = new Map<string, Target>();
  /** What each call of `require` with a constant leads to. */
  readonly requires = new Map<t.Node, Target>();
  /** Those of them that are required whenever it runs, so that their failure is its own. */
  readonly needs = new Set<Unit>();
  readonly namespace: Binding;
  hasTopLevelAwait = false;
  /** If it is no file, but text that is compiled at run time. */
  late: LateCode | null = null;
  /** Why it cannot run. That fails the build, unless the program may never load it. */
  failure: QuernError | null = null;

  /** What it gives others is `module.exports`. */
  isCommonJs = false;
  /** The module that makes its `module`, `require` and so on; see commonjs.ts. */
  companion: Unit | null = null;
  /** If the compiler wrote it: the modules that its made-up specifiers stand for. */
  links: ReadonlyMap<string, Unit> | null = null;
  /** If it was written for imported C: what its free names call. */
  thunks: ReadonlyMap<string, Thunk> | null = null;
  /** The first that led to it. */
  importer: Unit | null = null;
  /** Its path from the entry's folder; empty for the entry. */
  location = "";

  constructor(
    readonly code: FunctionScopes,
    readonly goal: Goal,
  ) {
    this.namespace = new Binding("<namespace>", BindingKind.Namespace, code.body);
  }

  get path(): string {
    return this.code.source.path;
  }

  /** All that may run while it does. */
  get dependencies(): Unit[] {
    const required = [...this.requires.values()].filter((target) => target instanceof Unit);
    return [...this.requests, ...required];
  }
}

/** The units that these lead to, each after those that it leads to. By default, by static imports. */
export function evaluationOrder(
  roots: Iterable<Unit>,
  seen = new Set<Unit>(),
  follow = (unit: Unit): Iterable<Unit> => unit.requests,
): Unit[] {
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
      stack.push({ unit: next, rest: follow(next)[Symbol.iterator]() });
    }
  }
  return order;
}
