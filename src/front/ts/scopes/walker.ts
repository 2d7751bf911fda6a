/**
 * The state of the walk that builds scopes, and how names are declared and looked up. Lookups wait
 * until a whole file has been seen, since `var` and `eval` declare names after their uses.
 */
import type * as t from "@babel/types";
import type { Diagnostics } from "../../../source/diagnostics.ts";
import type { SourceText } from "../parse/source-text.ts";
import { variablesInSight } from "./environment.ts";
import {
  type Analysis,
  type Binding,
  BindingKind,
  type FunctionNode,
  FunctionScopes,
  type OuterDeclarations,
  Reference,
  Scope,
  ScopeKind,
  Use,
  WITH_OBJECT,
} from "./model.ts";

/** A syntax error in the text of an `eval` that only its surroundings reveal. */
export class EvalSyntaxError extends Error {}

/** A call of `require`, `require.resolve` or `module.require`, or of what bundlers rename them to. */
export interface RequireCall {
  readonly node: t.CallExpression;
  readonly isInTry: boolean;
}

export class Walker {
  scope: Scope;
  /** The `import()` calls seen, and the strings that look like relative paths. */
  readonly dynamicImports: t.ImportExpression[] = [];
  readonly pathLiterals: t.StringLiteral[] = [];
  readonly requireCalls: RequireCall[] = [];
  /** The node of each use of a name. */
  readonly uses = new Map<Reference, t.Node>();
  hasTopLevelAwait = false;
  /** How many `try` blocks that have a `catch` are open. */
  tryDepth = 0;
  /** May refuse an assignment to a name that is left to the global object. */
  checkGlobalWrite: ((node: t.Node, name: string) => void) | undefined = undefined;
  private readonly computedEvals: { readonly scope: Scope; readonly time: number }[] = [];

  constructor(
    readonly analysis: Analysis,
    public source: SourceText,
    readonly diagnostics: Diagnostics,
  ) {
    this.scope = analysis.global;
  }

  tick(): number {
    return ++this.analysis.clock;
  }

  newScope(kind: ScopeKind, parent = this.scope, owner = parent.owner): Scope {
    const scope = new Scope(kind, parent, owner);
    this.analysis.allScopes.push(scope);
    return scope;
  }

  newFunction(node: FunctionNode, outer = this.scope): FunctionScopes {
    const code = new FunctionScopes(node, this.source, outer.owner, outer);
    this.analysis.functions.set(node, code);
    this.analysis.allScopes.push(code.name, code.parameters);
    return code;
  }

  within(scope: Scope, walk: () => void): void {
    const outer = this.scope;
    this.scope = scope;
    try {
      walk();
    } finally {
      this.scope = outer;
    }
  }

  /** Walks in a new scope, which `node` owns. */
  inBlock(node: t.Node, walk: (scope: Scope) => void, kind = ScopeKind.Block): void {
    const scope = this.newScope(kind);
    this.analysis.scopes.set(node, scope);
    this.within(scope, () => walk(scope));
  }

  /** Declares a variable that has its value from now on. */
  declareReady(scope: Scope, name: string, kind = BindingKind.Const): Binding {
    const binding = scope.declare(name, kind);
    binding.initializeAt(this.tick());
    return binding;
  }

  /** Notes that a node uses a name. */
  refer(node: t.Node, name: string, use = Use.Read): void {
    const reference = new Reference(name, this.scope, this.tick(), use);
    this.uses.set(reference, node);
    this.analysis.references.set(node, reference);
  }

  /** Notes a use of a variable that is known already. */
  referTo(binding: Binding | null | undefined, use = Use.Read, scope = this.scope): void {
    if (binding) bind(new Reference(binding.name, scope, this.tick(), use), binding);
  }

  /** Notes that code which is compiled at run time may use anything that is in scope here. */
  noteComputedEval(): void {
    this.computedEvals.push({ scope: this.scope, time: this.tick() });
  }

  /** Sends the `var`s of a script or an `eval` to another scope, or to the global object. */
  declareOutside(inner: Scope, scope: Scope | null): void {
    this.analysis.outerDeclarations.set(inner, {
      scope,
      variables: new Set(),
      blockFunctions: new Set(),
      properties: new Set(),
      lexicals: [],
    });
  }

  /** The scope that takes `var`s from here, and what the `eval` or script between declares. */
  variableScope(): { scope: Scope; outer: OuterDeclarations | undefined } {
    let { scope } = this;
    let outer = this.analysis.outerDeclarations.get(scope);
    while (scope.kind === ScopeKind.Block && scope.parent !== null) {
      scope = scope.parent;
      outer ??= this.analysis.outerDeclarations.get(scope);
    }
    return { scope, outer };
  }

  /** Declares a `var`. Gives null for a property of the global object, or of an `EvalObject`. */
  declareVar(name: string, isBlockFunction = false): Binding | null {
    const { scope, outer } = this.variableScope();
    if (outer !== undefined) {
      if (!isBlockFunction && this.isLexicalAbove(this.scope, name)) {
        throw new EvalSyntaxError(`Identifier '${name}' has already been declared`);
      }
      (isBlockFunction ? outer.blockFunctions : outer.variables).add(name);
    }
    const existing = scope.bindings.get(name) ?? sharedParameter(scope, name);
    if (existing !== undefined) {
      if (existing.kind === BindingKind.EvalVar && !outer) existing.kind = BindingKind.Var;
      return existing;
    }
    if (scope.kind === ScopeKind.Script || scope.evalObject() !== undefined) {
      outer?.properties.add(name);
      this.referTo(scope.evalObject());
      return null;
    }
    const binding = scope.declare(name, outer ? BindingKind.EvalVar : BindingKind.Var);
    // With expressions among the parameters, a `var` of the same name starts as a copy.
    const parameter = scope === scope.owner?.body && scope.parent?.bindings.get(name);
    if (parameter && parameter.kind === BindingKind.Parameter && !outer) {
      binding.target = parameter;
      binding.isAssigned = true;
      this.referTo(parameter);
    }
    return binding;
  }

  /** Whether a `var` declared in `start` would be hoisted past a lexical declaration of its name. */
  isLexicalAbove(start: Scope, name: string): boolean {
    for (let scope: Scope | null = start; scope !== null; scope = scope.parent) {
      const kind = scope.bindings.get(name)?.kind;
      if (kind === BindingKind.Let || kind === BindingKind.Const) return true;
      if (kind === BindingKind.BlockFunction) return true;
      if (scope.kind === ScopeKind.Parameters) return kind === BindingKind.Parameter;
      if (scope.kind === ScopeKind.Script) return scope.parent?.find(name) !== undefined;
      if (scope.kind !== ScopeKind.Block) break;
    }
    return false;
  }

  noteAwait(): void {
    if (this.scope.owner?.node.type === "Program") this.hasTopLevelAwait = true;
  }

  /** Gives the uses of names that are left to the global object. */
  resolveAll(): Reference[] {
    for (const { scope } of this.computedEvals) makeRoomForVars(scope);
    const globals: Reference[] = [];
    for (const [reference, node] of this.uses) {
      resolve(reference);
      if (reference.binding !== null) continue;
      globals.push(reference);
      if (reference.use === Use.Write) this.checkGlobalWrite?.(node, reference.name);
    }
    for (const { scope, time } of this.computedEvals) {
      for (const binding of variablesInSight(scope, this.source.isTypeScript)) {
        binding.isExposed = true;
        if (binding.kind === BindingKind.Member) continue;
        const use = binding.isImmutable ? Use.Read : Use.Write;
        bind(new Reference(binding.name, scope, time, use), binding);
      }
    }
    return globals;
  }
}

function makeRoomForVars(site: Scope): void {
  const scope = site.variableScope();
  if (site.isStrict || scope.kind === ScopeKind.Script || site.evalObject() !== undefined) return;
  scope.declare(WITH_OBJECT, BindingKind.EvalObject);
}

function hasParameterExpressions(node: t.Node | null): boolean {
  switch (node?.type) {
    case "AssignmentPattern":
      return true;
    case "RestElement":
      return hasParameterExpressions(node.argument);
    case "ObjectProperty":
      return node.computed || hasParameterExpressions(node.value);
    case "ArrayPattern":
      return node.elements.some(hasParameterExpressions);
    case "ObjectPattern":
      return node.properties.some(hasParameterExpressions);
    default:
      return false;
  }
}

/** The parameter, or `arguments`, that a `var` of a function's body is the same variable as. */
export function sharedParameter(scope: Scope, name: string): Binding | undefined {
  const { owner } = scope;
  const binding = scope === owner?.body ? owner.parameters.bindings.get(name) : undefined;
  if (owner === null || binding?.kind !== BindingKind.Parameter) return undefined;
  const isSeparate = "params" in owner.node && owner.node.params.some(hasParameterExpressions);
  return isSeparate ? undefined : binding;
}

function resolve(reference: Reference): void {
  const { name, time } = reference;
  const alsoUse = (binding: Binding): void =>
    bind(new Reference(binding.name, reference.scope, time, Use.Read), binding);
  const detourTo = (binding: Binding): void => {
    alsoUse(binding);
    reference.detours ??= [];
    reference.detours.push(binding);
  };
  for (let scope: Scope | null = reference.scope; scope !== null; scope = scope.parent) {
    if (scope.bindings.size === 0) continue;
    const binding = scope.bindings.get(name);
    if (binding === undefined) {
      const object = scope.bindings.get(WITH_OBJECT);
      if (object !== undefined && !/^#|^this$|\./.test(name)) detourTo(object);
    } else if (binding.kind === BindingKind.EvalVar) {
      binding.isAssigned = true;
      detourTo(binding);
    } else if (binding.kind === BindingKind.Member && binding.target !== null) {
      reference.binding = binding;
      alsoUse(binding.target);
      return;
    } else {
      bind(reference, binding);
      return;
    }
  }
}

export function bind(reference: Reference, binding: Binding): void {
  reference.binding = binding;
  binding.references.push(reference);
  if (reference.use === Use.Write) binding.isAssigned = true;
  let code = reference.scope.owner;
  if (code === binding.scope.owner) return;
  while (code !== null && code.parent !== binding.scope.owner) code = code.parent;
  if (code?.hoisted?.scope === binding.scope) reference.within = code.hoisted;
}
