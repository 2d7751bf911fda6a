/** Use counts, which the IR does not keep. */
import type { Func } from "../../ir/function.ts";
import { type Block, NO_VALUE } from "../../ir/ids.ts";

/** How often each value is an operand or an edge argument in the given blocks. */
export function countUses(fn: Func, blocks: readonly Block[]): Int32Array {
  const uses = fn.sideTable(fn.valueCount);
  for (let rank = 0; rank < blocks.length; rank++) {
    const block = blocks[rank];
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      for (let index = fn.operandCount(inst) - 1; index >= 0; index--) {
        uses[fn.operand(inst, index)]++;
      }
    }
    for (let way = fn.successorCount(block) - 1; way >= 0; way--) {
      const edge = fn.edge(block, way);
      for (let index = fn.edgeArgumentCount(edge) - 1; index >= 0; index--) {
        uses[fn.edgeArgument(edge, index)]++;
      }
    }
  }
  return uses;
}
