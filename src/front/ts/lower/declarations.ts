/** Declarations of variables and functions, and those that a script or an `eval` makes outside. */
import type * as t from "@babel/types";
import { Dynamic } from "../../../ir/dynamic.ts";
import { BindingKind, expected, type Hoisted } from "../scopes/model.ts";
import type { Context } from "./context.ts";
import { noteDisposable } from "./disposal.ts";
import { lowerNamed, nameOfTarget } from "./expressions.ts";
import { makeClosure } from "./functions.ts";
import { prepareTarget } from "./patterns.ts";
import { outerObject, readVariable, writeOuter, writeVariable } from "./variables.ts";

export function lowerDeclaration(context: Context, node: t.VariableDeclaration): void {
  for (const { id, init } of node.declarations) {
    if (!init && node.kind === "var") continue;
    // The analysis notes a use for every `var` declarator but a variable's one initialisation.
    const isInitialization = id.type === "Identifier" && !context.analysis.references.has(id);
    const initializes = node.kind !== "var" || isInitialization;
    const assign = prepareTarget(context, id, initializes, init ?? undefined);
    const value = init ? lowerNamed(context, init, nameOfTarget(id)) : context.undefined();
    noteDisposable(context, node, value);
    assign(value);
  }
}

/** Makes the functions that the present scope first needs at the statement with this index. */
export function makeDeclaredFunctions(context: Context, index: number): void {
  for (const { node, binding } of context.scope.creations?.get(index) ?? []) {
    const name = node.id?.name ?? "default";
    const closure = makeClosure(context, expected(context.analysis.functions.get(node)), name);
    if (binding !== null) writeVariable(context, binding, closure);
    else writeOuter(context, name, closure);
  }
}

export function copyBlockFunction(context: Context, node: t.FunctionDeclaration): void {
  const copy = context.analysis.blockFunctionCopies.get(node);
  if (copy === undefined || !node.id) return;
  const closure = readVariable(context, context.scope.binding(node.id.name));
  if (copy !== null) writeVariable(context, copy, closure);
  else writeOuter(context, node.id.name, closure);
}

/** GlobalDeclarationInstantiation and EvalDeclarationInstantiation, but for making functions. */
export function declareOutside(context: Context, isEval: boolean): void {
  const { builder, scope } = context;
  const outer = context.analysis.outerDeclarations.get(scope);
  if (outer === undefined) return;
  for (const name of new Set([...outer.variables, ...outer.blockFunctions])) {
    const binding = outer.scope?.bindings.get(name);
    if (binding?.kind !== BindingKind.EvalVar || !binding.isUsed) continue;
    const isMissing = context.emit(Dynamic.IsHole, readVariable(context, binding));
    context.when(isMissing, () => writeVariable(context, binding, context.undefined()));
  }
  const functions = new Set(scope.hoisted.map(nameOfHoisted));
  const variables = [...outer.variables].filter((name) => !functions.has(name));
  const groups = [outer.lexicals, functions, variables, outer.blockFunctions].map((group) =>
    [...group].filter((name) => outer.properties.has(name) || group === outer.lexicals),
  );
  if (groups.every((group) => group.length === 0)) return;
  const lists = groups.map((group) => builder.tagged(builder.image.list(group)));
  context.runtime("declareGlobals", outerObject(context), ...lists, builder.flag(isEval));
}

function nameOfHoisted({ node }: Hoisted): string {
  return expected(node.id).name;
}
