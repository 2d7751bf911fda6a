/**
 * Gives a function one return, so that the choice of a result is a join like any other, which later
 * passes can turn into a select or a table. Spoils the graph's analyses.
 */
import type { Func } from "../ir/function.ts";
import { type Block, NO_VALUE } from "../ir/ids.ts";
import { Op, TailCall } from "../ir/ops.ts";
import { resultTypes } from "../ir/signature.ts";
import type { FunctionContext } from "./context.ts";

export function mergeReturns({ fn, graph, builder }: FunctionContext): boolean {
  const blocks = graph.blocks().filter((block) => endsInPlainReturn(fn, block));
  if (blocks.length < 2) return false;
  const exit = fn.addBlock();
  for (const block of blocks) {
    const values = fn.arguments(fn.terminator(block));
    builder.at(fn.terminator(block));
    fn.removeTerminator(block);
    builder.atEnd(block).jump(exit, values);
  }
  builder.atEnd(exit).return(resultTypes(fn.signature).map((type) => fn.addParameter(exit, type)));
  return true;
}

function endsInPlainReturn(fn: Func, block: Block): boolean {
  if (fn.op(fn.terminator(block)) !== Op.Return) return false;
  for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
    if (fn.op(inst) === Op.Call && fn.flags(inst) === TailCall.Required) return false;
  }
  return true;
}
