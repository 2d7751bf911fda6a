/**
 * Calls that make code of strings. Constant strings are parsed here: the text of a direct `eval`
 * becomes a block of its caller, and the rest become functions in the global scope. Whether the
 * callee really is the built-in is tested when the program runs. For other strings, see late-code.ts.
 */
import type * as t from "@babel/types";
import { QuernError } from "../../../source/error.ts";
import { constantKey, constantString, hasUseStrict } from "../parse/nodes.ts";
import type { SourceText } from "../parse/source-text.ts";
import { Goal, parseEval, parseFunction } from "../parse.ts";
import { walkFunction, walkProgram } from "./functions.ts";
import { Evaluating, type Evaluation, type Scope, ScopeKind } from "./model.ts";
import { walkBody } from "./statements.ts";
import { EvalSyntaxError, type Walker } from "./walker.ts";

type Call = t.CallExpression | t.OptionalCallExpression | t.NewExpression;

const FUNCTION_KEYWORDS: ReadonlyMap<string, string> = new Map([
  ["Function", "function"],
  ["GeneratorFunction", "function*"],
  ["AsyncFunction", "async function"],
  ["AsyncGeneratorFunction", "async function*"],
]);

/** The name that a callee is written with, as in `f`, `object.f` and `(0, f)`. */
function writtenName(node: t.Node): string | undefined {
  if (node.type === "Identifier") return node.name;
  if (node.type === "MemberExpression") return constantKey(node.property, node.computed);
  if (node.type !== "SequenceExpression") return undefined;
  return writtenName(node.expressions[node.expressions.length - 1]);
}

/** Whether it is `super(...)` under `extends Function`, `extends mixIn(Function)` or the like. */
function mayBeSuperOfFunction({ scope, analysis }: Walker, { callee }: Call): boolean {
  const code = callee.type === "Super" ? scope.thisScope()?.owner : undefined;
  const parent = code && analysis.classes.get(code)?.node.superClass;
  return code && parent ? /\bFunction\b/.test(code.source.textOf(parent)) : false;
}

/** A literal of any primitive type, as `Function` converts it. */
function constantText(node: t.Node): string | undefined {
  if (node.type === "NullLiteral") return "null";
  if (node.type === "NumericLiteral" || node.type === "BooleanLiteral") return String(node.value);
  return constantString(node);
}

export function walkEvaluation(walker: Walker, node: Call): void {
  const callee = mayBeSuperOfFunction(walker, node) ? "Function" : (writtenName(node.callee) ?? "");
  const keyword = FUNCTION_KEYWORDS.get(callee);
  if (keyword === undefined && (callee !== "eval" || node.type === "NewExpression")) return;
  const texts = keyword ? node.arguments.map(constantText) : [constantString(node.arguments[0])];
  const strings = texts.filter((text) => text !== undefined);
  if (strings.length < texts.length || walker.analysis.evaluating === Evaluating.Late) {
    if (node.arguments.length > 0) walkComputed(walker, node, callee);
    return;
  }
  const outerSource = walker.source;
  let evaluation: Evaluation;
  try {
    evaluation = keyword
      ? walkFunctionText(walker, parseFunction(outerSource, node.start ?? 0, keyword, strings))
      : walkEvalText(walker, node, outerSource.embedded(strings[0], node.start ?? 0));
  } catch (error) {
    if (!(error instanceof QuernError || error instanceof EvalSyntaxError)) throw error;
    evaluation = { kind: "error", message: error.message };
  }
  walker.source = outerSource;
  walker.analysis.evaluations.set(node, { callee, strings, evaluation });
}

function isDirect(call: Call): boolean {
  return call.type === "CallExpression" && call.callee.type === "Identifier";
}

function walkComputed(walker: Walker, call: Call, callee: string): void {
  if (walker.analysis.evaluating === Evaluating.Early) {
    if (call.callee.type !== "Identifier" || walker.scope.find(callee)) return;
    const message = `'${callee}' compiles only constant strings outside the VM; any other throws EvalError`;
    walker.diagnostics.warning("eval", walker.source.positionOf(call), message);
  } else if (callee === "eval" && isDirect(call)) {
    walker.noteComputedEval();
    walker.analysis.evaluations.set(call, {
      callee,
      strings: [],
      evaluation: { kind: "computed" },
    });
  }
}

export function walkFunctionText(
  walker: Walker,
  { node, source }: ReturnType<typeof parseFunction>,
  outer = walker.analysis.global,
): Evaluation {
  walker.source = source;
  // It is named "anonymous", but has no variable of that name.
  node.id = null;
  const code = walkFunction(walker, node, walker.newFunction(node, outer));
  return { kind: "function", code };
}

function walkEvalText(walker: Walker, call: Call, source: SourceText): Evaluation {
  const program = parseEval(source, isDirect(call), isDirect(call) && walker.scope.isStrict);
  walker.source = source;
  if (isDirect(call)) return walkDirectText(walker, program, source);
  return { kind: "indirect", code: walkProgram(walker, program, Goal.Script, { isEval: true }) };
}

export function walkDirectText(walker: Walker, program: t.Program, source: SourceText): Evaluation {
  const isStrict = walker.scope.isStrict || hasUseStrict(program);
  const variables = walker.variableScope().scope;
  const walk = (scope: Scope): void => {
    scope.isStrict = isStrict;
    if (!isStrict)
      walker.declareOutside(scope, variables.kind === ScopeKind.Script ? null : variables);
    walkBody(walker, program.body);
  };
  walker.inBlock(program, walk, isStrict ? ScopeKind.Variables : ScopeKind.Block);
  return { kind: "direct", program, source };
}
