/** Labels, `goto`, `break`, `continue` and `return`, with the cleanups of the scopes they leave. */

import { NO_BLOCK, NO_VALUE, type Value } from "../../../../ir/ids.ts";
import { TailCall } from "../../../../ir/ops.ts";
import { resultTypes } from "../../../../ir/signature.ts";
import { Type } from "../../../../ir/types.ts";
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

/** A jump may need no code. This gives its line an instruction, for a debugger to stop at. */
function holdLine({ unit, builder, frame, fn }: Context): void {
  if (unit.isWatched) builder.store(frame.temporary(1, 1), fn.integer(Type.I8, 0));
}

export function goTo(context: Context, label: Label): void {
  holdLine(context);
  runCleanups(context, label.cleanup);
  context.flow.jump(context.targets.blockOf(label));
}

export function leaveBy(context: Context, exit: Exit | null): void {
  if (exit === null) throw new Error("a jump has no enclosing loop or switch");
  holdLine(context);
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
  const hasResult =
    value !== null && value.type.kind !== TypeKind.Void && resultAddress === NO_VALUE;
  const results = hasResult ? [result] : noResults(context);
  if (statement.isMustTail) {
    returnHere(context, results);
  } else {
    holdLine(context);
    leaveFunction(context, results);
  }
}

function lowerTailCall(context: Context, call: Expr): Value {
  if (call.kind !== ExprKind.Call || context.cleanup !== null) {
    const reason = "a cleanup or a conversion has to follow it";
    throw new QuernError(`cannot perform a 'musttail' call: ${reason}`, call.position);
  }
  return lowerCall(context, call, context.resultAddress, TailCall.Required);
}

/** Any function may return with no value, as long as the caller uses none. */
function noResults({ fn }: Context): Value[] {
  return resultTypes(fn.signature).map((type) => fn.undefinedValue(type));
}

function returnHere({ builder, flow }: Context, results: Value[]): void {
  builder.return(results);
  flow.stop();
}

/** Under a debugger every return passes the closing brace, where users set breakpoints. */
function leaveFunction(context: Context, results: Value[]): void {
  if (context.unit.isWatched) context.flow.jump(context.targets.exitBlock(), results);
  else returnHere(context, results);
}

/** Lowers the closing brace of a function. */
export function closeFunction(context: Context): void {
  const { flow, fn, targets } = context;
  if (flow.isReachable) leaveFunction(context, noResults(context));
  if (targets.exit === NO_BLOCK) return;
  flow.start(targets.exit);
  returnHere(
    context,
    resultTypes(fn.signature).map((_, index) => fn.parameter(targets.exit, index)),
  );
}
