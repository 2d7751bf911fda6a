/** Direct calls of `eval`, and any call whose constant strings were compiled with the program. */
import type * as t from "@babel/types";
import { Dynamic } from "../../../ir/dynamic.ts";
import type { Value } from "../../../ir/ids.ts";
import { Type } from "../../../ir/types.ts";
import type { Evaluation } from "../scopes/model.ts";
import type { Arguments } from "./calls.ts";
import type { Context } from "./context.ts";
import { declareOutside } from "./declarations.ts";
import { makeClosure } from "./functions.ts";
import { environmentOf } from "./late-code.ts";
import { lowerBody } from "./statements.ts";
import { globalObject, inScope } from "./variables.ts";

/** Runs the call's compiled text if its callee is the built-in, and otherwise what `call` lowers. */
export function orEvaluation(
  context: Context,
  node: t.Node,
  callee: Value,
  values: Arguments,
  call: () => Value,
): Value {
  const site = context.analysis.evaluations.get(node);
  if (site === undefined) return call();
  const isBuiltIn = context
    .at(node)
    .runtime("isBuiltInNamed", callee, context.constant(site.callee));
  const { evaluation } = site;
  const run = (): Value =>
    evaluation.kind === "computed"
      ? evaluateComputed(context, values)
      : evaluate(context, evaluation);
  return context.choose(isBuiltIn, run, call);
}

/** Before `super(...)`: leaves its compiled text where `Function` finds it, if the strings get there. */
export function offerEvaluation(context: Context, node: t.Node): void {
  const site = context.analysis.evaluations.get(node);
  if (site?.evaluation.kind !== "function") return;
  const { builder } = context;
  const strings = builder.tagged(builder.image.list(site.strings));
  context.runtime("offerFunction", evaluate(context, site.evaluation), strings);
}

function evaluateComputed(context: Context, values: Arguments): Value {
  const text =
    typeof values === "number" ? context.emit(Dynamic.Get, values, context.constant(0)) : values[0];
  return context.runtime("evaluateDirectly", text, ...environmentOf(context, context.scope));
}

export function evaluate(context: Context, evaluation: Evaluation): Value {
  switch (evaluation.kind) {
    case "error":
      return context.fail("throwSyntaxError", evaluation.message);
    case "function":
      return makeClosure(context, evaluation.code, "anonymous");
    case "indirect": {
      const closure = makeClosure(context, evaluation.code, "eval");
      return context.emit(Dynamic.Call, closure, context.constant("eval"), globalObject(context));
    }
    case "direct": {
      const { source } = context;
      const { program } = evaluation;
      context.source = evaluation.source;
      const value = inScope(context, context.scopeOf(program), () =>
        lowerEvalText(context, program),
      );
      context.source = source;
      return value;
    }
  }
}

/** In the text's own scope. Gives its completion value. */
export function lowerEvalText(context: Context, program: t.Program): Value {
  const outer = context.completion;
  const directive = program.directives.at(-1)?.value.extra?.expressionValue;
  const slot = context.variable(context.builder.tagged(directive as string | undefined));
  context.completion = slot;
  declareOutside(context, true);
  lowerBody(context, program.body);
  context.completion = outer;
  return context.builder.load(Type.Ref, slot);
}
