/**
 * Finds the value that memory holds, from an earlier load or store of the same address or from
 * the allocation of its cell. A short walk back over every path between the two shows that nothing could have changed it.
 */
import type { Func } from "../../ir/function.ts";
import { type Block, NO_EDGE, NO_VALUE, type Value } from "../../ir/ids.ts";
import { REF_SIZE } from "../../ir/managed.ts";
import { hasTrait, Op, Trait } from "../../ir/ops.ts";
import { AliasAnalysis, Location } from "../analysis/alias.ts";
import type { FunctionContext } from "../context.ts";

/** How many instructions and edges one walk may pass, which keeps the pass linear. */
const BUDGET = 300;

enum Scan {
  ReachedEarlier,
  ReachedStart,
  Failed,
}

export class MemoryContents {
  private readonly fn: Func;
  private readonly aliases: AliasAnalysis;
  private readonly location = new Location();
  /** By block: the number of the last walk that came through it. */
  private visitors: Int32Array | null = null;
  private readonly pending: Block[] = [];
  private walks = 0;
  private budget = 0;
  private isStore = false;

  constructor(context: FunctionContext) {
    this.fn = context.fn;
    this.aliases = new AliasAnalysis(context);
  }

  /** What `earlier` read or wrote, if it is still there when `access` runs; else `NO_VALUE`. */
  stillHeld(earlier: Value, access: Value): Value {
    const { fn, pending } = this;
    this.aliases.locate(access, this.location);
    // A store also gives memory its type and starts a variable's life, in room that another slot
    // may share. So one repeats an earlier access only if nothing at all was written between.
    this.isStore = fn.op(access) === Op.Store;
    if (this.isStore && fn.flags(earlier) !== fn.flags(access)) return NO_VALUE;
    this.budget = BUDGET;
    this.walks++;
    pending.length = 0;
    let block = fn.blockOf(access);
    let outcome = this.scan(fn.previous(access), earlier);
    while (outcome !== Scan.Failed) {
      if (outcome === Scan.ReachedStart) this.queuePredecessors(block);
      const next = pending.pop();
      if (next === undefined && this.budget > 0) return this.valueLeftBy(earlier, access);
      if (next === undefined) break;
      block = next;
      outcome = this.scan(fn.terminator(block), earlier);
    }
    return NO_VALUE;
  }

  private valueLeftBy(earlier: Value, access: Value): Value {
    const { fn } = this;
    if (fn.op(earlier) !== Op.Allocate)
      return fn.op(earlier) === Op.Load ? earlier : fn.second(earlier);
    if (fn.immediate(access) >= REF_SIZE) return fn.zero(fn.type(access));
    return fn.immediate(access) === 0 ? fn.first(earlier) : NO_VALUE;
  }

  private scan(from: Value, earlier: Value): Scan {
    const { fn } = this;
    for (let inst = from; inst !== NO_VALUE; inst = fn.previous(inst)) {
      if (inst === earlier) return Scan.ReachedEarlier;
      if (--this.budget <= 0) return Scan.Failed;
      const writes = hasTrait(fn.op(inst), Trait.Writes);
      if (this.isStore && (writes || fn.op(inst) === Op.Forget)) return Scan.Failed;
      if (writes && this.aliases.mayWrite(inst, this.location)) return Scan.Failed;
    }
    return Scan.ReachedStart;
  }

  private queuePredecessors(block: Block): void {
    const { fn } = this;
    this.visitors ??= fn.sideTable(fn.blockCount);
    let edge = fn.firstIncoming(block);
    for (; edge !== NO_EDGE && --this.budget > 0; edge = fn.nextIncoming(edge)) {
      const source = fn.edgeSource(edge);
      if (this.visitors[source] === this.walks) continue;
      this.visitors[source] = this.walks;
      this.pending.push(source);
    }
  }
}
