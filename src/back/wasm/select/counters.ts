/** Recognises the indexes that count up from zero or more, in steps of a known size. */
import type { Func } from "../../../ir/function.ts";
import { ENTRY, NO_EDGE, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";

const LARGEST_FACTOR = 1 << 15;

function positiveRight(fn: Func, inst: Value): number {
  const right = fn.second(inst);
  return fn.isSmallInteger(right) && fn.low(right) > 0 && fn.low(right) < LARGEST_FACTOR
    ? fn.low(right)
    : 0;
}

/** How much the index grows with each turn of its loop, or 0 if it is no such index. */
export function strideOf(fn: Func, index: Value): number {
  const op = fn.op(index);
  if (op !== Op.Mul && op !== Op.Shl) return stepOf(fn, index);
  const factor = positiveRight(fn, index);
  return stepOf(fn, fn.first(index)) * (op === Op.Mul ? factor : 2 ** factor);
}

function stepOf(fn: Func, counter: Value): number {
  if (fn.op(counter) !== Op.Parameter || fn.blockOf(counter) === ENTRY) return 0;
  const header = fn.blockOf(counter);
  if (fn.incomingCount(header) !== 2) return 0;
  let step = 0;
  for (let edge = fn.firstIncoming(header); edge !== NO_EDGE; edge = fn.nextIncoming(edge)) {
    const value = fn.edgeArgument(edge, fn.immediate(counter));
    if (fn.op(value) === Op.Add && fn.first(value) === counter && step === 0)
      step = positiveRight(fn, value);
    else if (!fn.isSmallInteger(value) || fn.low(value) < 0) return 0;
    if (fn.op(value) === Op.Add && step === 0) return 0;
  }
  return step;
}
