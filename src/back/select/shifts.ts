/** What selectors ask of shifts, which they fold into other instructions. */
import type { Func } from "../../ir/function.ts";
import type { Value } from "../../ir/ids.ts";
import type { Op } from "../../ir/ops.ts";
import { bitWidth, Type } from "../../ir/types.ts";

export function widthOf(type: Type): number {
  return type === Type.Ptr ? 64 : bitWidth(type);
}

/** The count of a shift by a constant within the width, or -1. */
export function constantShift(fn: Func, value: Value, op: Op): number {
  if (fn.op(value) !== op || !fn.isSmallInteger(fn.second(value))) return -1;
  const count = fn.low(fn.second(value));
  return count < widthOf(fn.type(value)) ? Math.max(count, -1) : -1;
}
