/**
 * Moves the stepping of a loop variable down to where the new value is first wanted. Until then the
 * old value is often still in use, and the two would need two registers and a copy. Leaves the
 * graph as it is.
 */
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import type { FunctionContext } from "../context.ts";

const FURTHEST = 40;

export function delaySteps({ fn, graph }: FunctionContext): boolean {
  let changed = false;
  for (const loop of graph.loops().innermostFirst) {
    for (const block of loop.ownBlocks) {
      for (let inst = fn.terminator(block), previous = inst; inst !== NO_VALUE; inst = previous) {
        previous = fn.previous(inst);
        if (!isStep(fn, inst)) continue;
        const place = afterLastOldUse(fn, inst);
        if (place === NO_VALUE) continue;
        fn.moveBefore(inst, place);
        changed = true;
      }
    }
  }
  return changed;
}

function isStep(fn: Func, inst: Value): boolean {
  const op = fn.op(inst);
  if (op !== Op.Add && op !== Op.PtrAdd) return false;
  return fn.op(fn.first(inst)) === Op.Parameter && fn.isConstant(fn.second(inst));
}

/** Where the step can go to follow the old value's uses, or those of addresses made from it. */
function afterLastOldUse(fn: Func, step: Value): Value {
  const old = fn.first(step);
  const isOld = (value: Value): boolean =>
    value === old || (fn.op(value) === Op.Shl && fn.first(value) === old);
  const end = fn.terminator(fn.blockOf(step));
  let place = NO_VALUE;
  for (
    let inst = fn.next(step), count = 0;
    inst !== end && count < FURTHEST;
    inst = fn.next(inst), count++
  ) {
    let usesOld = false;
    for (let index = fn.operandCount(inst) - 1; index >= 0; index--) {
      const operand = fn.operand(inst, index);
      if (operand === step) return place;
      usesOld ||= operand === old || (fn.op(operand) === Op.PtrAdd && isOld(fn.second(operand)));
    }
    if (usesOld && fn.op(inst) !== Op.Call && fn.op(inst) !== Op.Assembly) place = fn.next(inst);
  }
  return place;
}
