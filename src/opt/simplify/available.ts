/**
 * The instructions that a walk of the dominator tree has seen, found by what they compute or by
 * where in memory they look. One that no longer dominates the walk's block never will again.
 */
import type { Dominators } from "../../ir/analysis/dominators.ts";
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { hasTrait, Op, Trait } from "../../ir/ops.ts";
import { hashWords } from "../../ir/values.ts";
import { Chains, END } from "../transform/chains.ts";

export class Available {
  private readonly fn: Func;
  private readonly dominators: Dominators;
  private readonly buckets: Chains;
  private readonly mask: number;

  constructor(fn: Func, dominators: Dominators) {
    this.fn = fn;
    this.dominators = dominators;
    this.mask = (1 << (32 - Math.clz32(fn.valueCount >> 2))) - 1;
    this.buckets = new Chains(this.fn, this.mask + 1);
  }

  /**
   * The nearest dominating instruction that computes the same as a pure one or a call, or that
   * accesses the same address as a load or store.
   */
  find(inst: Value): Value {
    const { buckets } = this;
    const hash = this.hash(inst);
    for (let link = this.dropStale(hash, inst); link !== END; link = buckets.next(link)) {
      const earlier = buckets.item(link) as Value;
      if (buckets.detail(link) === hash && this.matches(earlier, inst)) return earlier;
    }
    return NO_VALUE;
  }

  /** Call it after `find`, which keeps the bucket free of stale instructions. */
  add(inst: Value): void {
    const hash = this.hash(inst);
    this.buckets.add(hash & this.mask, inst, hash);
  }

  private dropStale(hash: number, inst: Value): number {
    const { fn, buckets } = this;
    const bucket = hash & this.mask;
    let link = buckets.first(bucket);
    while (link !== END) {
      if (this.dominators.dominates(fn.blockOf(buckets.item(link) as Value), fn.blockOf(inst)))
        break;
      link = buckets.dropFirst(bucket);
    }
    return link;
  }

  private hash(inst: Value): number {
    const { fn } = this;
    const op = fn.op(inst);
    if (op === Op.Load || op === Op.Store)
      return hashWords(0, fn.first(inst), 0, fn.immediate(inst));
    if (op === Op.Call) {
      return hashWords(
        op,
        fn.first(inst),
        fn.argumentCount(inst) > 0 ? fn.argument(inst, 0) : 0,
        0,
      );
    }
    const left = fn.first(inst);
    const right = fn.second(inst);
    return hashWords(op, left + right, left ^ right, op === Op.Select ? 0 : fn.immediate(inst));
  }

  private matches(earlier: Value, inst: Value): boolean {
    const { fn } = this;
    const op = fn.op(inst);
    if (op === Op.Load || op === Op.Store) {
      const isAccess = fn.op(earlier) === Op.Load || fn.op(earlier) === Op.Store;
      return (
        isAccess &&
        fn.first(earlier) === fn.first(inst) &&
        fn.immediate(earlier) === fn.immediate(inst)
      );
    }
    if (fn.op(earlier) !== op || fn.type(earlier) !== fn.type(inst)) return false;
    if (op === Op.Call) {
      return (
        fn.first(earlier) === fn.first(inst) &&
        `${fn.arguments(earlier)}` === `${fn.arguments(inst)}`
      );
    }
    const isSameThird =
      op === Op.Select
        ? fn.third(earlier) === fn.third(inst)
        : fn.immediate(earlier) === fn.immediate(inst);
    if (!isSameThird) return false;
    if (fn.first(earlier) === fn.first(inst) && fn.second(earlier) === fn.second(inst)) return true;
    return (
      hasTrait(op, Trait.Commutative) &&
      fn.first(earlier) === fn.second(inst) &&
      fn.second(earlier) === fn.first(inst)
    );
  }
}
