/**
 * A caller keeps its arguments alive, which it cannot do once it has given its frame away. So a
 * tail call that passes a counted reference is an ordinary call until half of the stack is used.
 * Only then is it a jump, and the runtime holds the arguments until the stack is shallow again.
 */
import { NO_VALUE, type Value } from "../../../ir/ids.ts";
import { BranchHint, Op, TailCall } from "../../../ir/ops.ts";
import type { FunctionContext } from "../../context.ts";
import { markTailCalls } from "../../tail-calls.ts";
import { instructionsOf } from "../references.ts";
import { findCountedReferences } from "./ownership.ts";
import type { Counter } from "./runtime.ts";

/** Gives the new calls, which need nothing of their caller. */
export function splitTailCalls(context: FunctionContext, counter: Counter): Set<Value> {
  const { fn, builder } = context;
  const jumps = new Set<Value>();
  const asked = instructionsOf(context, Op.Call).filter(
    (call) => fn.flags(call) === TailCall.Allowed,
  );
  const wanted = new Set(
    asked.filter((call) => fn.callSignature(call).results.length === fn.signature.results.length),
  );
  if (wanted.size === 0) return jumps;
  for (const call of wanted) fn.setFlags(call, TailCall.No);
  markTailCalls(context, (call) => wanted.has(call));
  const isCounted = findCountedReferences(context);
  for (const call of wanted) {
    const counted = fn.arguments(call).filter((value) => isCounted[value] === 1);
    if (fn.flags(call) === TailCall.No || counted.length === 0) continue;
    const head = builder.at(call).block;
    const [shallow, deep] = [fn.splitBefore(call), fn.addBlock()];
    builder.branch(
      counter.needsTailCall.call(builder.atEnd(head)),
      deep,
      shallow,
      BranchHint.Unlikely,
    );

    builder.atEnd(deep);
    for (const value of counted) counter.handOver.call(builder, value);
    const signature = fn.callSignature(call);
    const jump = builder.call(fn.first(call), signature, fn.arguments(call));
    fn.setFlags(jump, TailCall.Allowed);
    builder.return(signature.results.map(({ type }, index) => builder.result(jump, index, type)));
    jumps.add(jump);

    // With no site, its frame stays out of stack traces, as it would have.
    fn.setFlags(call, TailCall.No);
    fn.setPosition(call, NO_VALUE);
  }
  return jumps;
}
