/** Both sides of code that is compiled at run time: the program's calls of it, and the code itself. */
import { Dynamic } from "../../../ir/dynamic.ts";
import type { Value } from "../../../ir/ids.ts";
import { describeEnvironment } from "../scopes/environment.ts";
import type { LateCode } from "../scopes/late-code.ts";
import { type Binding, BindingKind, type Scope, THIS } from "../scopes/model.ts";
import type { Context } from "./context.ts";
import { evaluate } from "./evaluation.ts";
import { enterScope, globalObject, holderOf, readVariable, supply } from "./variables.ts";

/** The description of a scope's environment, and the list of its boxes. */
export function environmentOf(context: Context, scope: Scope): [Value, Value] {
  const { description, variables } = describeEnvironment(context.analysis, scope);
  const boxes = variables.map((binding) => boxOf(context, binding));
  const text = context.builder.tagged(context.program.image.text(description));
  return [text, context.emitWith(Dynamic.MakeList, boxes)];
}

function boxOf(context: Context, { origin }: Binding): Value {
  if (origin.kind === BindingKind.Member) return context.undefined();
  const hasNoBox = origin.kind === BindingKind.Namespace || context.program.staticNames.has(origin);
  if (hasNoBox) return context.emit(Dynamic.MakeBox, readVariable(context, origin));
  return holderOf(context, origin);
}

/** An entry's value is given in an array, so that a promise is not taken for the entry's own. */
export function lowerLateCode(context: Context, late: LateCode, boxes: Value): void {
  const { code, variables, evaluation } = late;
  enterScope(context, code.parameters);
  supply(context, THIS, () => globalObject(context));
  for (const [index, binding] of variables.entries()) {
    if (!binding.isUsed) continue;
    const box = context.runtime("listedArgument", boxes, context.builder.int(index));
    context.slots.set(binding, context.variable(box));
  }
  context.scope = code.body;
  const value = evaluate(context, evaluation);
  context.control.return(late.isEntry ? context.emit(Dynamic.MakeArray, value) : value);
}
