/** How much of a cell is known to be there, from the loads that have already read it. */
import type { Dominators } from "../../ir/analysis/dominators.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { Chains, END } from "../transform/chains.ts";

const MOST_LOADS_TRIED = 32;

export class CellExtents {
  /** By cell address: its loads, the earliest first. */
  private readonly loads: Chains;
  private readonly valueCount: number;

  constructor(
    private readonly fn: Func,
    private readonly dominators: Dominators,
  ) {
    this.valueCount = fn.valueCount;
    this.loads = new Chains(fn, fn.valueCount);
    for (const block of dominators.treeOrder.toReversed()) {
      for (let inst = fn.terminator(block); inst !== NO_VALUE; inst = fn.previous(inst)) {
        const isOfCell = fn.op(inst) === Op.Load && fn.op(fn.first(inst)) === Op.CellAddress;
        if (isOfCell) this.loads.add(fn.first(inst), inst);
      }
    }
  }

  /**
   * Whether a load could run at the end of a block, since one further into its cell has run by
   * then. The cell's class may not have been checked yet, so this never holds for a `ref`, which
   * the collector would follow.
   */
  covers(load: Value, block: Block): boolean {
    const { fn, loads } = this;
    const address = fn.first(load);
    if (fn.type(load) === Type.Ref || address >= this.valueCount) return false;
    let link = loads.first(address);
    for (
      let tried = 0;
      link !== END && tried < MOST_LOADS_TRIED;
      tried++, link = loads.next(link)
    ) {
      const earlier = loads.item(link) as Value;
      const isFurther = fn.op(earlier) === Op.Load && fn.immediate(earlier) > fn.immediate(load);
      if (isFurther && this.dominators.dominates(fn.blockOf(earlier), block)) return true;
    }
    return false;
  }
}
