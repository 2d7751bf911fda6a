/**
 * WebAssembly cannot read how much of its host's stack is left, and cannot catch an overflow. So each
 * shadow frame is made about as large as the host's frame, and the shadow stack's depth is checked.
 */
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { REF_SIZE } from "../../ir/managed.ts";
import type { FunctionContext } from "../context.ts";

/** V8's baseline compiler keeps this much, and then a word for each local and operand. */
const FIXED_BYTES = 48;

/** In bytes; zero on the other targets. The locals are guessed from how many values overlap. */
export function hostFrameSize({ fn, graph }: FunctionContext): number {
  if (fn.target.cpu !== "wasm32") return 0;
  const isLive = fn.sideFlags(fn.valueCount);
  let live = 0;
  let most = 0;
  const use = (value: Value): void => {
    if (isLive[value] === 0 && !fn.isConstant(value)) most = Math.max(most, ++live);
    isLive[value] = 1;
  };
  for (const block of graph.blocks().toReversed()) {
    for (let way = 0; way < fn.successorCount(block); way++) {
      fn.edgeArguments(fn.edge(block, way)).forEach(use);
    }
    for (let inst = fn.terminator(block); inst !== NO_VALUE; inst = fn.previous(inst)) {
      live -= isLive[inst];
      for (let index = fn.operandCount(inst) - 1; index >= 0; index--) use(fn.operand(inst, index));
    }
    for (const parameter of fn.parameters(block)) live -= isLive[parameter];
  }
  return FIXED_BYTES + (most + fn.signature.parameters.length) * REF_SIZE;
}
