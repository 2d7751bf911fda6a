/**
 * Finds the loads whose value is sure to decide a branch or an address later in their block. The
 * slow way of such a load can report at once, so the fast way carries no taint.
 */
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { fixedOperandCount, hasTrait, Op, Trait } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { keepsTaint } from "./taint.ts";

export const ALL_BITS = -1;

export interface Demand {
  readonly user: Value;
  /** The bits that it depends on, as a signed 32-bit mask. */
  readonly bits: number;
}

export class Demands {
  private readonly ofLoads = new Map<Value, Demand>();
  private readonly pending = new Map<Value, Demand>();

  constructor(
    private readonly fn: Func,
    private readonly useCounts: Int32Array,
  ) {}

  of(load: Value): Demand | undefined {
    return this.ofLoads.get(load);
  }

  /** Takes the instructions of a block, and forgets those of the last. */
  survey(instructions: readonly Value[]): void {
    const { fn, pending } = this;
    this.ofLoads.clear();
    pending.clear();
    for (let index = instructions.length - 1; index >= 0; index--) {
      const inst = instructions[index];
      const op = fn.op(inst);
      const demand = pending.get(inst);
      if (demand !== undefined && op === Op.Load) this.ofLoads.set(inst, demand);
      else if (demand !== undefined) this.passBack(inst, demand);
      if (hasTrait(op, Trait.HasArguments)) pending.clear();
      const decides = op === Op.Branch || op === Op.Switch || op === Op.Load || op === Op.Store;
      if (decides) pending.set(fn.first(inst), { user: inst, bits: ALL_BITS });
    }
  }

  private passBack(inst: Value, demand: Demand): void {
    const { fn, pending } = this;
    const op = fn.op(inst);
    const isWhole = demand.bits === ALL_BITS;
    if (isWhole && keepsTaint(fn, inst)) {
      for (let index = fixedOperandCount(op) - 1; index >= 0; index--) {
        pending.set(fn.operand(inst, index), demand);
      }
      return;
    }
    // The taint of the other bits is dropped, so nothing else may use the value.
    const mask = op === Op.And && fn.isSmallInteger(fn.second(inst)) ? fn.second(inst) : NO_VALUE;
    const isExtension = op === Op.ZeroExtend || op === Op.SignExtend;
    if ((mask === NO_VALUE && !isExtension) || this.useCounts[fn.first(inst)] !== 1) return;
    if (this.useCounts[inst] !== 1 && !isWhole) return;
    if (fn.type(fn.first(inst)) > Type.I64) return;
    const bits = mask === NO_VALUE ? demand.bits : demand.bits & fn.low(mask);
    pending.set(fn.first(inst), { user: demand.user, bits });
  }
}
