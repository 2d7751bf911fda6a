/**
 * Keeps each reference that is live across a safepoint in a slot where the collector can change it,
 * and has later uses read it back. Block frequencies decide two things for each one:
 *
 * - whether it is stored once, ahead of all its safepoints, or just before each;
 * - whether it is reloaded after each safepoint, or just before each use.
 *
 * So where safepoints are rare, all the work is in the blocks that hold them.
 */
import type { Dominators } from "../../ir/analysis/dominators.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, type Edge, ENTRY, NO_BLOCK, NO_VALUE, type Value } from "../../ir/ids.ts";
import { REF_SIZE } from "../../ir/managed.ts";
import { Type } from "../../ir/types.ts";
import { Frequencies } from "../analysis/frequency.ts";
import type { FunctionContext } from "../context.ts";
import { END } from "../transform/chains.ts";
import { SsaBuilder } from "../transform/ssa.ts";
import type { Frame } from "./frames.ts";
import type { LiveRanges, Root } from "./live-ranges.ts";
import { COLLECTOR_ACCESS } from "./runtime.ts";

/** What the bytes of a load or store count for, as a share of one run on the hot path. */
const SIZE_COST = 0.06;

export class RootPlacer {
  private readonly fn: Func;
  private readonly builder: Builder;
  private readonly dominators: Dominators;
  private readonly frequencies: Float32Array;
  private readonly treeRanks: Int32Array;
  private readonly ssa: SsaBuilder;
  /** Slots are shared, so a block's stores wait until its loads are in place. */
  private readonly stores: { root: Root; block: Block; value: Value }[] = [];

  constructor(
    context: FunctionContext,
    private readonly safepoints: Int32Array,
    private readonly ranges: LiveRanges,
    private readonly frame: Frame,
  ) {
    this.fn = context.fn;
    this.builder = context.builder;
    this.dominators = context.graph.dominators();
    this.frequencies = new Frequencies(context).ofBlock;
    this.ssa = new SsaBuilder(this.fn, this.dominators);
    this.treeRanks = this.fn.sideTable(this.fn.blockCount);
    for (const [rank, block] of this.dominators.treeOrder.entries()) this.treeRanks[block] = rank;
  }

  run(): void {
    const { fn, builder, ranges } = this;
    for (const root of ranges.roots) {
      if (!root.isPinned) {
        this.place(root);
        continue;
      }
      // The collector reads a pinned slot from the first safepoint on.
      if (root.home !== ENTRY) this.stores.push({ root, block: ENTRY, value: fn.zero(Type.Ref) });
      this.stores.push({ root, block: root.home, value: root.value });
      this.rewriteUses(root, (user) => this.load(root, user));
    }
    for (const { root, block, value } of this.stores) {
      builder.at((this.safepoints[block] as Value) || fn.terminator(block));
      builder.store(this.frame.base(), value, this.offsetOf(root), COLLECTOR_ACCESS);
    }
  }

  private place(root: Root): void {
    const { fn, ssa, dominators } = this;
    const firsts = this.firstCrossings(root);
    const ahead = this.blockAhead(root, firsts);
    const readsAtUses = ahead !== NO_BLOCK && this.prefersLoadsAtUses(root, ahead);
    const readsSlot = (block: Block): boolean =>
      readsAtUses && block !== ahead && dominators.dominates(ahead, block);

    ssa.begin(Type.Ref);
    ssa.define(root.home, root.value);
    for (const block of root.crossings) {
      ssa.define(block, this.load(root, fn.firstInstruction(fn.successor(block, 0))));
    }
    const valueIn = (block: Block): Value =>
      block === root.home ? root.value : ssa.valueAtEntry(block);
    for (const block of ahead === NO_BLOCK ? firsts : [ahead]) {
      this.stores.push({ root, block, value: valueIn(block) });
    }
    this.rewriteUses(root, (user) =>
      readsSlot(fn.blockOf(user)) ? this.load(root, user) : valueIn(fn.blockOf(user)),
    );
    ssa.finish();
  }

  /** The crossings that no other dominates. At the rest, the slot is already filled. */
  private firstCrossings({ crossings }: Root): Block[] {
    const { treeRanks, dominators } = this;
    const firsts: Block[] = [];
    for (const block of crossings.toSorted((one, other) => treeRanks[one] - treeRanks[other])) {
      const isCovered = firsts.length > 0 && dominators.dominates(firsts[firsts.length - 1], block);
      if (!isCovered) firsts.push(block);
    }
    return firsts;
  }

  /** The rarest block that dominates the safepoints, if one store there beats a store at each. */
  private blockAhead({ home }: Root, firsts: readonly Block[]): Block {
    const { dominators, frequencies } = this;
    const sizeCost = SIZE_COST * frequencies[home];
    let block = firsts[0];
    let cost = -sizeCost;
    for (const crossing of firsts) {
      while (!dominators.dominates(block, crossing)) block = dominators.parent(block);
      cost += frequencies[crossing] + sizeCost;
    }
    let rarest = block;
    while (block !== home) {
      block = dominators.parent(block);
      if (frequencies[block] < frequencies[rarest]) rarest = block;
    }
    return firsts.length === 1 || frequencies[rarest] <= cost ? rarest : NO_BLOCK;
  }

  private prefersLoadsAtUses({ value, crossings }: Root, ahead: Block): boolean {
    const { ranges, frequencies } = this;
    let atUses = 0;
    let hottest = 0;
    let last = ahead;
    for (let link = ranges.uses.first(value); link !== END; link = ranges.uses.next(link)) {
      const block = ranges.blockOfUse(link);
      if (block === last || block === ahead || !this.dominators.dominates(ahead, block)) continue;
      atUses += frequencies[block];
      hottest = Math.max(hottest, frequencies[block]);
      last = block;
    }
    let afterSafepoints = 0;
    for (const block of crossings) afterSafepoints += frequencies[block] + SIZE_COST * hottest;
    return atUses <= afterSafepoints;
  }

  /** Asks for the reference's value once in each block that uses it, at the first use. */
  private rewriteUses({ value }: Root, valueBefore: (user: Value) => Value): void {
    const { fn, ranges } = this;
    const { uses } = ranges;
    let block = NO_BLOCK;
    let current = NO_VALUE;
    for (let link = uses.first(value); link !== END; link = uses.next(link)) {
      const user = uses.item(link);
      if (ranges.blockOfUse(link) !== block) {
        block = ranges.blockOfUse(link);
        current = valueBefore(user < 0 ? fn.terminator(block) : (user as Value));
      }
      if (user < 0) fn.setEdgeArgument(-user as Edge, uses.detail(link), current);
      else fn.setOperand(user as Value, uses.detail(link), current);
    }
  }

  private load(root: Root, before: Value): Value {
    return this.builder
      .at(before)
      .load(Type.Ref, this.frame.base(), this.offsetOf(root), COLLECTOR_ACCESS);
  }

  private offsetOf({ slot, isPinned }: Root): number {
    return (isPinned ? slot : this.ranges.pinnedCount + slot) * REF_SIZE;
  }
}
