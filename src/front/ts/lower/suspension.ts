/**
 * `await` and `yield`. Each is a call of a marker, so that inference sees one ordinary function,
 * which coroutines.ts later cuts at the markers. A marker gives the value that the function is
 * resumed with, or throws; the hole asks it to return what `takeException` gives.
 */
import type * as t from "@babel/types";
import type { Value } from "../../../ir/ids.ts";
import { GlobalKind } from "../../../ir/module.ts";
import { Type } from "../../../ir/types.ts";
import { type CallResults, type ManagedBuilder, managedSignature } from "../managed.ts";
import type { Context } from "./context.ts";
import { describe } from "./describe.ts";
import { lowerExpression } from "./expressions.ts";

export const SUSPEND = "js.suspend";

/** Why a coroutine has stopped, numbered as in runtime/js/generator/coroutine.ts and in bytecode. */
export enum Pause {
  Finished,
  Await,
  Yield,
  /** `yield*`, with the iterator's record. The runtime resumes it when that has ended. */
  Delegate,
}

/** The values are a `Pause`, and what is awaited or yielded. */
export function emitSuspension(builder: ManagedBuilder, values: readonly Value[]): CallResults {
  const marker = builder.image.module.declare(SUSPEND, GlobalKind.Function);
  const signature = managedSignature([Type.I32, Type.Ref], Type.Ref, true);
  return builder.callAddress(builder.addressOf(marker), signature, values, true);
}

export function suspend({ builder, fn }: Context, pause: Pause, value: Value): Value {
  const results = emitSuspension(builder, [fn.integer(Type.I32, pause), value]);
  builder.check(results.status);
  return results.value;
}

export function awaitValue(context: Context, value: Value): Value {
  return suspend(context, Pause.Await, value);
}

export function isAsyncGenerator({ code: { node } }: Context): boolean {
  return "async" in node && node.async === true && node.generator === true;
}

export function lowerYield(context: Context, node: t.YieldExpression): Value {
  const isAsync = isAsyncGenerator(context);
  let value = node.argument ? lowerExpression(context, node.argument) : context.undefined();
  context.at(node);
  if (node.delegate && node.argument) {
    const name = context.constant(describe(node.argument));
    value = context.runtime(isAsync ? "getAsyncIterator" : "getIterator", value, name);
  } else if (isAsync) value = awaitValue(context, value);
  const sent = suspend(context, node.delegate ? Pause.Delegate : Pause.Yield, value);
  context.when(context.isAbsent(sent), () =>
    context.control.return(context.runtime("takeException")),
  );
  return sent;
}
