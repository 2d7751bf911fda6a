/** Rough sizes in machine instructions, for the passes that copy code. */
import type { Func } from "../../ir/function.ts";
import { type Block, NO_VALUE, type Value } from "../../ir/ids.ts";
import { isRepeatable } from "../../ir/inline-assembly.ts";
import { Op } from "../../ir/ops.ts";

export function instructionSize(fn: Func, inst: Value): number {
  switch (fn.op(inst)) {
    case Op.Jump:
    case Op.Return:
    case Op.Unreachable:
    case Op.Forget:
    case Op.Result:
    case Op.Bitcast:
    case Op.Truncate:
    case Op.ZeroExtend:
    case Op.PtrAdd:
    case Op.CellAddress:
    case Op.CellOf:
      return 0;
    case Op.Assembly:
      return fn.assembly(inst).template.split(/[\n;]/).length;
    case Op.Call:
      return 2 + fn.argumentCount(inst);
    case Op.Copy:
    case Op.Fill:
    case Op.VaArg:
      return 4;
    case Op.Allocate:
      return 8;
    case Op.Switch:
      return 1 + 2 * fn.successorCount(fn.blockOf(inst));
    default:
      return 1;
  }
}

export function blockSize(fn: Func, block: Block): number {
  let size = 0;
  for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
    size += instructionSize(fn, inst);
  }
  return size;
}

/** Whether the block is within the size limit and may exist twice. It stops at the limit. */
export function isCopyableWithin(fn: Func, block: Block, limit: number): boolean {
  let size = 0;
  for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
    const op = fn.op(inst);
    // Assembly may define labels, and the others are tied to one place in the function.
    if (op === Op.Assembly && !isRepeatable(fn.assembly(inst))) return false;
    if (op === Op.IndirectJump || op === Op.Machine) return false;
    if (op === Op.Call && fn.callsReturnsTwice) return false;
    size += instructionSize(fn, inst);
    if (size > limit) return false;
  }
  return true;
}
