/** Where a value is live, to the instruction, found by walking back from its uses. */
import type { Func } from "../../../ir/function.ts";
import { type Block, NO_EDGE, NO_VALUE, type Value } from "../../../ir/ids.ts";

/** A function's traces may take so many steps; after that, only short ranges are traced. */
const LEAST_STEPS = 200_000;
const STEPS_PER_BLOCK = 96;
const LONGEST_SHORT_RANGE = 64;

/** The part of a range that lies in one block. */
export interface Stretch {
  readonly block: Block;
  /**
   * Its last user, or the value itself if it has none; `NO_VALUE` if it lives on past the block.
   */
  last: Value;
  /** Whether `last` needs it more than once. */
  isShared: boolean;
}

/** It begins with the value's own block. */
export type Range = readonly Stretch[];

export class RangeTracer {
  /** By instruction: its place in its block, from 1. A parameter's is 0. */
  readonly positions: Int32Array;
  /** By block: the number of the last trace that reached it, and which stretch that made. */
  private readonly visitors: Int32Array;
  private readonly indexes: Int32Array;
  private traces = 0;
  private budget: number;

  constructor(
    private readonly fn: Func,
    blocks: readonly Block[],
  ) {
    this.positions = fn.sideTable(fn.valueCount);
    this.visitors = fn.sideTable(fn.blockCount);
    this.indexes = fn.sideTable(fn.blockCount);
    this.budget = LEAST_STEPS + blocks.length * STEPS_PER_BLOCK;
    for (const block of blocks) {
      let position = 0;
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        this.positions[inst] = ++position;
      }
    }
  }

  /** Null if that would take too long. An edge's arguments are used by its block's terminator. */
  trace(value: Value, users: readonly Value[]): Range | null {
    const { fn, positions } = this;
    const range: Stretch[] = [];
    this.traces++;
    this.reach(range, fn.blockOf(value), value);
    for (const user of users) {
      const count = range.length;
      const stretch = this.reach(range, fn.blockOf(user), user);
      if (range.length > count || positions[user] < positions[stretch.last]) continue;
      stretch.isShared = user === stretch.last;
      stretch.last = user;
    }
    const limit = Math.max(this.budget, LONGEST_SHORT_RANGE);
    let steps = 0;
    for (let next = 1; next < range.length && steps <= limit; next++) {
      let edge = fn.firstIncoming(range[next].block);
      for (; edge !== NO_EDGE && steps <= limit; edge = fn.nextIncoming(edge)) {
        const source = fn.edgeSource(edge);
        this.reach(range, source, NO_VALUE).last = NO_VALUE;
        steps += fn.successorCount(source);
      }
    }
    this.budget -= steps;
    return steps > limit ? null : range;
  }

  private reach(range: Stretch[], block: Block, last: Value): Stretch {
    if (this.visitors[block] !== this.traces) {
      this.visitors[block] = this.traces;
      this.indexes[block] = range.push({ block, last, isShared: false }) - 1;
    }
    return range[this.indexes[block]];
  }
}
