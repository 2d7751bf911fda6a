/**
 * Finds the references that are live across safepoints, and gives each a slot in the frame. Every
 * safepoint ends a block and has one successor, so liveness is a matter of whole blocks.
 *
 * A safepoint has a bit for each of the first slots. A reference that finds none of those free, or
 * whose range is too costly to trace, is *pinned*: it has a slot of its own that is always live.
 */
import type { Func } from "../../ir/function.ts";
import { type Block, type Edge, NO_EDGE, NO_VALUE, type Value } from "../../ir/ids.ts";
import { MASKED_SLOTS } from "../../ir/managed.ts";
import { Op } from "../../ir/ops.ts";
import { Chains, END } from "../transform/chains.ts";
import { findMovableReferences } from "./references.ts";

/** Tracing may visit each block this many times; after that, only short ranges are traced. */
const VISITS_PER_BLOCK = 48;
const LONGEST_SHORT_RANGE = 64;

export interface Root {
  readonly value: Value;
  /** The first block in which it can be used: for a safepoint's result, the one after. */
  readonly home: Block;
  /** Where it is live, beginning with its home. */
  readonly blocks: readonly Block[];
  /** The blocks whose safepoints it is live across. */
  readonly crossings: readonly Block[];
  isPinned: boolean;
  /** Pinned slots are numbered apart from the others. */
  slot: number;
}

export class LiveRanges {
  readonly roots: Root[] = [];
  /**
   * By reference: its uses outside its home, those of one block together and in order. Each is an
   * instruction with an operand's index, or a negated edge with an argument's.
   */
  readonly uses: Chains;
  /** By block: the slots that are live across its safepoint. */
  readonly masks: Int32Array;
  pinnedCount = 0;
  maskedCount = 0;
  private readonly visitors: Int32Array;
  private budget: number;

  /** `safepoints` holds the call that ends each block, if one does. */
  constructor(
    private readonly fn: Func,
    blocks: readonly Block[],
    private readonly safepoints: Int32Array,
  ) {
    this.uses = new Chains(fn, fn.valueCount);
    this.masks = fn.sideTable(fn.blockCount);
    this.visitors = fn.sideTable(fn.blockCount);
    this.budget = blocks.length * VISITS_PER_BLOCK;
    for (const value of this.findUses(blocks)) this.trace(value);
    this.assignSlots();
  }

  blockOfUse(link: number): Block {
    const user = this.uses.item(link);
    return user < 0 ? this.fn.edgeSource(-user as Edge) : this.fn.blockOf(user as Value);
  }

  private homeOf(value: Value): Block {
    const { fn } = this;
    const block = fn.blockOf(value);
    const owner = fn.op(value) === Op.Result ? fn.first(value) : value;
    return this.safepoints[block] === owner ? fn.successor(block, 0) : block;
  }

  private findUses(blocks: readonly Block[]): Value[] {
    const { fn, uses } = this;
    const isMovable = findMovableReferences(fn, blocks);
    const used: Value[] = [];
    const note = (value: Value, block: Block, user: number, index: number): void => {
      if (isMovable[value] === 0 || this.homeOf(value) === block) return;
      if (uses.first(value) === END) used.push(value);
      uses.add(value, user, index);
    };
    for (const block of blocks) {
      for (let way = fn.successorCount(block) - 1; way >= 0; way--) {
        const edge = fn.edge(block, way);
        for (let index = fn.edgeArgumentCount(edge) - 1; index >= 0; index--) {
          note(fn.edgeArgument(edge, index), block, -edge, index);
        }
      }
      for (let inst = fn.terminator(block); inst !== NO_VALUE; inst = fn.previous(inst)) {
        for (let index = fn.operandCount(inst) - 1; index >= 0; index--) {
          note(fn.operand(inst, index), block, inst, index);
        }
      }
    }
    return used;
  }

  /** Walks back from the uses to the definition. */
  private trace(value: Value): void {
    const { fn, uses, visitors } = this;
    const home = this.homeOf(value);
    const blocks = [home];
    const crossings: Block[] = [];
    const reach = (block: Block): void => {
      if (visitors[block] !== value) blocks.push(block);
      visitors[block] = value;
    };
    visitors[home] = value;
    for (let link = uses.first(value); link !== END; link = uses.next(link)) {
      reach(this.blockOfUse(link));
    }
    const limit = Math.max(this.budget, LONGEST_SHORT_RANGE);
    let steps = 0;
    for (let next = 1; next < blocks.length && steps <= limit; next++) {
      let edge = fn.firstIncoming(blocks[next]);
      for (; edge !== NO_EDGE && ++steps <= limit; edge = fn.nextIncoming(edge)) {
        const source = fn.edgeSource(edge);
        if (this.safepoints[source] !== NO_VALUE) crossings.push(source);
        reach(source);
      }
    }
    this.budget -= steps;
    const isPinned = steps > limit;
    if (isPinned || crossings.length > 0) {
      this.roots.push({ value, home, blocks, crossings, isPinned, slot: 0 });
    }
  }

  /** Short ranges choose first, which leaves the long ones to be pinned. */
  private assignSlots(): void {
    const occupied = this.fn.sideTable(this.fn.blockCount);
    this.roots.sort((one, other) => one.blocks.length - other.blocks.length);
    for (const root of this.roots) {
      let taken = 0;
      for (const block of root.blocks) taken |= occupied[block];
      const bit = ~taken & (taken + 1);
      root.isPinned ||= bit >= 1 << MASKED_SLOTS;
      root.slot = root.isPinned ? this.pinnedCount++ : 31 - Math.clz32(bit);
      if (root.isPinned) continue;
      this.maskedCount = Math.max(this.maskedCount, root.slot + 1);
      for (const block of root.blocks) occupied[block] |= bit;
      for (const block of root.crossings) this.masks[block] |= bit;
    }
  }
}
