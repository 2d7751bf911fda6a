/** Once inlining is over, whatever has not turned out to be a constant is not one. */
import type { Func } from "../../ir/function.ts";
import type { Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";

export function settleConstantTests(fn: Func): boolean {
  let changed = false;
  for (let value = 1 as Value; value < fn.valueCount; value++) {
    if (fn.op(value) !== Op.IsConstant || !fn.isTerminated(fn.blockOf(value))) continue;
    fn.replace(value, fn.zero(Type.I32));
    changed = true;
  }
  return changed;
}
