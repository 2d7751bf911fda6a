/** What instruction selection needs to know of each value's uses before it meets them. */

import { Access } from "../../ir/access.ts";
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { hasTrait, isPredicate, Op, TailCall, Trait } from "../../ir/ops.ts";

export enum Need {
  /** Some use wants the value itself: not only as a condition, or as an address in its block. */
  Register = 1,
  /** It is zero-extended, which may be nothing but a wider view of its register. */
  Widening = 2,
}

/** Whether no load may be moved past the instruction. */
export function ordersMemory(fn: Func, inst: Value): boolean {
  const op = fn.op(inst);
  return op === Op.Load ? (fn.flags(inst) & Access.Volatile) !== 0 : hasTrait(op, Trait.Writes);
}

export class Survey {
  readonly uses: Int32Array;
  /** For a load: the last instruction before it in its block that `ordersMemory`. */
  readonly writeBefore: Int32Array;
  readonly needs: Uint8Array;
  hasRequiredTailCall = false;
  hasArrayOnStack = false;

  constructor(fn: Func) {
    const count = fn.valueCount;
    const uses = fn.sideTable(count);
    const needs = fn.sideFlags(count);
    this.writeBefore = fn.sideTable(count);
    for (const block of fn.layout?.order ?? []) {
      let lastWrite = NO_VALUE;
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        const op = fn.op(inst);
        if (op === Op.Load) this.writeBefore[inst] = lastWrite;
        if (ordersMemory(fn, inst)) lastWrite = inst;
        if (op === Op.Call && fn.flags(inst) === TailCall.Required) this.hasRequiredTailCall = true;
        if (op === Op.StackAllocate) this.hasArrayOnStack = true;
        for (let index = fn.operandCount(inst) - 1; index >= 0; index--) {
          const operand = fn.operand(inst, index);
          uses[operand]++;
          const isAbsorbed =
            index === 0 &&
            (op === Op.Load || op === Op.Store || op === Op.AtomicLoad
              ? fn.op(operand) === Op.PtrAdd && fn.blockOf(operand) === block
              : (op === Op.Branch || op === Op.Select) && isPredicate(fn.op(operand)));
          if (!isAbsorbed)
            needs[operand] |= op === Op.ZeroExtend ? Need.Register | Need.Widening : Need.Register;
        }
      }
      for (let way = 0; way < fn.successorCount(block); way++) {
        const edge = fn.edge(block, way);
        for (let index = fn.edgeArgumentCount(edge) - 1; index >= 0; index--) {
          uses[fn.edgeArgument(edge, index)]++;
          needs[fn.edgeArgument(edge, index)] |= Need.Register;
        }
      }
    }
    for (let value = 1 as Value; value < count && fn.slots.length > 0; value++) {
      if (uses[value] === 0 || fn.op(value) !== Op.SlotAddress) continue;
      if (fn.slots[fn.immediate(value)].holdsArray) this.hasArrayOnStack = true;
    }
    this.uses = uses;
    this.needs = needs;
  }

  has(value: Value, need: Need): boolean {
    return (this.needs[value] & need) !== 0;
  }
}
