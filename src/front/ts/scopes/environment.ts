/**
 * The variables that code compiled at run time may use. Where a program calls `eval` directly on a
 * computed string, everything in scope is given a box, and the call hands over the boxes with a
 * description of their scopes. The compiler rebuilds those scopes around the text.
 *
 * Descriptions are part of stored bytecode, so they hold names and never the numbers of enums.
 */
import { QuernError } from "../../../source/error.ts";
import { CONTAINER } from "../parse/namespaces.ts";
import {
  type Analysis,
  type Binding,
  BindingKind,
  CLASS,
  HOME,
  type PrivateMethods,
  Residence,
  type Scope,
  ScopeKind,
  WITH_OBJECT,
} from "./model.ts";
import { sharedParameter, type Walker } from "./walker.ts";

/** Beside these, the closures of private methods. */
const VISIBLE_HIDDEN_NAMES = [HOME, CLASS, WITH_OBJECT, CONTAINER];
const METHOD_ROLES = ["method", "get", "set"] as const;

/** Variables name each other by their place among all the variables, which is that of their box. */
interface VariableDescription {
  readonly name: string;
  readonly kind: string;
  /** For a member of an enum or a namespace. */
  readonly target?: number;
  /** For the name of a private method or accessor. */
  readonly methods?: Partial<Record<(typeof METHOD_ROLES)[number], number>>;
}

interface ScopeDescription {
  readonly kind: string;
  readonly variables: readonly VariableDescription[];
  readonly home?: number;
}

interface Description {
  readonly isStrict: boolean;
  /** From the outermost. */
  readonly scopes: readonly ScopeDescription[];
}

export interface Environment {
  readonly description: string;
  readonly variables: readonly Binding[];
}

function isVisible({ name }: Binding): boolean {
  if (!name.startsWith("<")) return true;
  return VISIBLE_HIDDEN_NAMES.includes(name) || name.includes("#");
}

function scopesAround(innermost: Scope): Scope[] {
  const scopes: Scope[] = [];
  for (let scope: Scope | null = innermost; scope !== null; scope = scope.parent)
    scopes.push(scope);
  return scopes.reverse();
}

/** As in tsc, an import that TypeScript code never uses may be of a type, and is dropped. */
export function variablesInSight(scope: Scope, isTypeScript: boolean): Binding[] {
  const isDropped = ({ kind, isUsed }: Binding): boolean =>
    isTypeScript && kind === BindingKind.Import && !isUsed;
  return scopesAround(scope)
    .flatMap(({ bindings }) => [...bindings.values()])
    .filter((binding) => isVisible(binding) && !isDropped(binding));
}

/** Those of a scope, and the parameters that a `var` in it would be the same variable as. */
function exposedIn(scope: Scope): Binding[] {
  const parameters = [...(scope.owner?.parameters.bindings.keys() ?? [])]
    .filter((name) => !scope.bindings.has(name))
    .flatMap((name) => sharedParameter(scope, name) ?? []);
  return [...scope.bindings.values(), ...parameters].filter(({ isExposed }) => isExposed);
}

export function describeEnvironment(analysis: Analysis, innermost: Scope): Environment {
  const groups = scopesAround(innermost)
    .map((scope) => ({ scope, exposed: exposedIn(scope) }))
    .filter(({ scope, exposed }) => exposed.length > 0 || scope.kind !== ScopeKind.Block);
  const variables = groups.flatMap(({ exposed }) => exposed);
  const places = new Map<Binding | null | undefined, number>(
    variables.map((binding, index) => [binding, index]),
  );
  const describeVariable = (binding: Binding): VariableDescription => {
    const methods = analysis.privateMethods.get(binding);
    return {
      name: binding.name,
      kind: BindingKind[binding.kind === BindingKind.Import ? BindingKind.Const : binding.kind],
      target: binding.kind === BindingKind.Member ? places.get(binding.target) : undefined,
      methods:
        methods &&
        Object.fromEntries(METHOD_ROLES.map((role) => [role, places.get(methods[role])])),
    };
  };
  const description: Description = {
    isStrict: innermost.isStrict,
    scopes: groups.map(({ scope, exposed }) => ({
      kind: ScopeKind[scope.kind === ScopeKind.Global ? ScopeKind.Block : scope.kind],
      variables: exposed.map(describeVariable),
      home: places.get(scope.home),
    })),
  };
  return { description: JSON.stringify(description), variables };
}

function damaged(): never {
  throw new QuernError("the description of the variables around this text is damaged");
}

function named<Tag extends number>(tags: Record<string, Tag | string>, name: string): Tag {
  const tag = tags[name];
  return typeof tag === "number" ? tag : damaged();
}

/** To the reader of bytecode a description is a string like any other, so it is checked here. */
function readDescription(text: string): Description {
  try {
    const description: Description = JSON.parse(text);
    const isSound = description.scopes.every(({ variables }) =>
      variables.every(({ name, methods }) => typeof name === "string" && methods !== null),
    );
    return isSound ? description : damaged();
  } catch {
    return damaged();
  }
}

/** Leaves the walker in the innermost scope. Gives the variables, in the order of their boxes. */
export function rebuildEnvironment(walker: Walker, text: string): Binding[] {
  const { isStrict, scopes } = readDescription(text);
  const variables: Binding[] = [];
  const links: (() => void)[] = [];
  const link = (binding: Binding, { target, methods }: VariableDescription): void => {
    if (binding.kind === BindingKind.Import) damaged();
    if (binding.kind === BindingKind.Member) {
      binding.target = variables[target ?? -1] ?? damaged();
      if (binding.target.name !== CONTAINER) damaged();
    }
    if (methods === undefined) return;
    const rebuilt: PrivateMethods = { isStatic: false };
    for (const role of METHOD_ROLES) rebuilt[role] = variables[methods[role] ?? -1];
    walker.analysis.privateMethods.set(binding, rebuilt);
  };
  for (const described of scopes) {
    const scope = walker.newScope(named<ScopeKind>(ScopeKind, described.kind));
    walker.scope = scope;
    for (const variable of described.variables) {
      const binding = scope.declare(variable.name, named<BindingKind>(BindingKind, variable.kind));
      binding.residence = Residence.Boxed;
      variables.push(binding);
      links.push(() => link(binding, variable));
    }
    scope.home = variables[described.home ?? -1] ?? null;
  }
  for (const finish of links) finish();
  walker.scope.isStrict = isStrict;
  return variables;
}
