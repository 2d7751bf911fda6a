/** The scopes of functions, and of whole scripts and modules. */
import type * as t from "@babel/types";
import { CONTAINER, membersOf } from "../parse/namespaces.ts";
import { boundIdentifiers, hasUseStrict } from "../parse/nodes.ts";
import { Goal } from "../parse.ts";
import { walkExpression, walkPattern } from "./expressions.ts";
import { BindingKind, type FunctionScopes, NEW_TARGET, ScopeKind, THIS } from "./model.ts";
import { walkBody } from "./statements.ts";
import type { Walker } from "./walker.ts";

export function walkFunction(
  walker: Walker,
  node: t.Function,
  code = walker.newFunction(node),
): FunctionScopes {
  const { parameters } = code;
  parameters.isStrict ||= hasUseStrict(node.body);
  if (node.type === "FunctionExpression" && node.id) {
    walker.declareReady(code.name, node.id.name, BindingKind.FunctionName).definition = code;
  }
  for (const { name } of node.params.flatMap((parameter) => boundIdentifiers(parameter))) {
    // Sloppy code may name two parameters alike.
    const isRepeated = parameters.bindings.has(name);
    parameters.declare(name, BindingKind.Parameter).isAssigned = isRepeated;
  }
  if (node.type !== "ArrowFunctionExpression") {
    if (!parameters.bindings.has(THIS)) walker.declareReady(parameters, THIS);
    walker.declareReady(parameters, NEW_TARGET);
    if (!parameters.bindings.has("arguments")) {
      code.argumentsObject = walker.declareReady(parameters, "arguments", BindingKind.Parameter);
    }
  }
  for (const name of membersOf(node) ?? []) {
    parameters.declare(name, BindingKind.Member).target = parameters.binding(CONTAINER);
  }
  walker.within(parameters, () => {
    for (const parameter of node.params) walkPattern(walker, parameter, true);
  });
  code.body = walker.newScope(ScopeKind.Variables, parameters);
  walker.within(code.body, () => {
    if (node.body.type === "BlockStatement") walkBody(walker, node.body.body);
    else walkExpression(walker, node.body);
  });
  return code;
}

/** The parameters of the function that Node wraps a CommonJS file in. */
export const WRAPPER_NAMES = ["exports", "require", "module", "__filename", "__dirname"];

interface ProgramOptions {
  /** It is the text of an indirect `eval`, which is a script that keeps its `let`s. */
  readonly isEval?: boolean;
  readonly hasWrapper?: boolean;
}

export function walkProgram(
  walker: Walker,
  node: t.Program,
  goal: Goal,
  { isEval = false, hasWrapper = false }: ProgramOptions,
): FunctionScopes {
  const { global, outerDeclarations } = walker.analysis;
  const code = walker.newFunction(node, global);
  const { parameters } = code;
  code.runsOnce = !isEval;
  parameters.isStrict = goal === Goal.Module || hasUseStrict(node);
  walker.declareReady(parameters, THIS);
  if (goal === Goal.CommonJs) walker.declareReady(parameters, NEW_TARGET);
  for (const name of hasWrapper ? WRAPPER_NAMES : [])
    walker.declareReady(parameters, name, BindingKind.Parameter);
  const isGlobal = goal === Goal.Script && !(isEval && parameters.isStrict);
  const body = walker.newScope(isGlobal ? ScopeKind.Script : ScopeKind.Variables, parameters);
  code.body = body;
  if (isGlobal) walker.declareOutside(body, null);
  const sharesLexicals = isGlobal && !isEval;
  for (const statement of node.body) {
    if (statement.type === "ImportDeclaration") {
      for (const { local } of statement.specifiers) body.declare(local.name, BindingKind.Import);
    } else if (sharesLexicals && isLexicalDeclaration(statement)) {
      for (const id of boundIdentifiers(statement)) {
        if (global.bindings.has(id.name)) {
          throw walker.source.error(id, `Identifier '${id.name}' has already been declared`);
        }
        outerDeclarations.get(body)?.lexicals.push(id.name);
      }
    }
  }
  walker.within(body, () => walkBody(walker, node.body, sharesLexicals ? global : body));
  return code;
}

function isLexicalDeclaration(node: t.Statement): boolean {
  return node.type === "VariableDeclaration"
    ? node.kind !== "var"
    : node.type === "ClassDeclaration";
}
