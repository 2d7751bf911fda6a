/** Labels, `goto`, `break`, `continue` and `return`, with the cleanups of the scopes they leave. */

import { NO_BLOCK, NO_VALUE, type Value } from "../../../../ir/ids.ts";
import { TailCall } from "../../../../ir/ops.ts";
import { resultTypes } from "../../../../ir/signature.ts";
import { QuernError } from "../../../../source/error.ts";
import type { Label } from "../../tree/declarations.ts";
import { type Expr, ExprKind } from "../../tree/expressions.ts";
import type { ReturnStatement } from "../../tree/statements.ts";
import { TypeKind } from "../../types/type.ts";
import { lowerCall } from "../calls/calls.ts";
import type { Context } from "../context.ts";
import { runCleanups } from "../memory/variables.ts";
import { lowerInto, lowerValue } from "../values/expressions.ts";
import { asPassed } from "../values/halves.ts";
import type { Exit } from "./targets.ts";

export function placeLabel(context: Context, label: Label): void {
  const { flow, targets } = context;
  const block = targets.blockOf(label);
  flow.jump(block);
  // A `switch` comes before its cases, but a `goto` may come after its label.
  if (label.name === "") flow.start(block);
  else flow.startAssumingReachable(block);
  if (label.isAddressTaken) targets.indirect.push(label);
}

export function goTo(context: Context, label: Label): void {
  runCleanups(context, label.cleanup);
  context.flow.jump(context.targets.blockOf(label));
}

export function leaveBy(context: Context, exit: Exit | null): void {
  if (exit === null) throw new Error("a jump has no enclosing loop or switch");
  runCleanups(context, exit.cleanup);
  context.flow.jump(exit.target(context.fn));
}

/** Joins the jumps to an exit, if there were any. */
export function arriveAt(context: Context, exit: Exit): void {
  if (exit.block !== NO_BLOCK) context.flow.fallInto(exit.block);
}

export function lowerReturn(context: Context, statement: ReturnStatement): void {
  const { resultAddress } = context;
  const { value } = statement;
  let result = NO_VALUE;
  if (value !== null) {
    if (statement.isMustTail) result = lowerTailCall(context, value);
    else if (resultAddress === NO_VALUE)
      result = asPassed(context, lowerValue(context, value), value.type);
    else lowerInto(context, value, resultAddress);
  }
  runCleanups(context, null);
  context.builder.position = statement.position;
  if (value === null || value.type.kind === TypeKind.Void || resultAddress !== NO_VALUE) {
    returnNothing(context);
    return;
  }
  context.builder.return([result]);
  context.flow.stop();
}

function lowerTailCall(context: Context, call: Expr): Value {
  if (call.kind !== ExprKind.Call || context.cleanup !== null) {
    const reason = "a cleanup or a conversion has to follow it";
    throw new QuernError(`cannot perform a 'musttail' call: ${reason}`, call.position);
  }
  return lowerCall(context, call, context.resultAddress, TailCall.Required);
}

/** Returns with no value, which is allowed in any function as long as the caller uses none. */
export function returnNothing(context: Context): void {
  const { fn } = context;
  context.builder.return(resultTypes(fn.signature).map((type) => fn.undefinedValue(type)));
  context.flow.stop();
}
