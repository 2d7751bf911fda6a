/** Walks over all of a function, for the steps that need no order. */
import type { Func } from "../../ir/function.ts";
import { ENTRY, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op, TailCall } from "../../ir/ops.ts";

/** `visit` may add instructions before the one that it is given. */
export function forEachInstruction(fn: Func, visit: (inst: Value) => void): void {
  for (let block = ENTRY; block < fn.blockCount; block++) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      visit(inst);
    }
  }
}

/** Replaces each operand and edge argument by what `map` gives for it and its user. */
export function mapOperands(fn: Func, map: (operand: Value, user: Value) => Value): void {
  forEachInstruction(fn, (inst) => {
    for (let index = fn.operandCount(inst) - 1; index >= 0; index--) {
      const operand = fn.operand(inst, index);
      const mapped = map(operand, inst);
      if (mapped !== operand) fn.setOperand(inst, index, mapped);
    }
    if (fn.next(inst) !== NO_VALUE) return;
    const block = fn.blockOf(inst);
    for (let way = 0; way < fn.successorCount(block); way++) {
      const edge = fn.edge(block, way);
      for (let index = fn.edgeArgumentCount(edge) - 1; index >= 0; index--) {
        fn.setEdgeArgument(edge, index, map(fn.edgeArgument(edge, index), inst));
      }
    }
  });
}

/** Nothing may be put between such a call and its return. */
export function isRequiredTailCall(fn: Func, inst: Value): boolean {
  return fn.op(inst) === Op.Call && fn.flags(inst) === TailCall.Required;
}
