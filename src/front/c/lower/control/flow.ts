/**
 * Moves the builder from block to block, and knows whether control can reach it. Code that cannot
 * be reached is emitted into one block that no edge enters or leaves, and is thrown away with it,
 * so the rest of lowering may carry on after a jump as if nothing had happened.
 */
import type { Builder } from "../../../../ir/builder.ts";
import { type Block, ENTRY, type Value } from "../../../../ir/ids.ts";
import { BranchHint, Op } from "../../../../ir/ops.ts";
import { Type } from "../../../../ir/types.ts";

export class Flow {
  isReachable = true;
  private readonly builder: Builder;
  private readonly limbo: Block;
  private hasAssumed = false;

  constructor(builder: Builder) {
    this.builder = builder;
    this.limbo = builder.fn.addBlock();
  }

  /** Continues in a block, all of whose incoming edges from earlier code are in place. */
  start(block: Block): void {
    this.isReachable = this.builder.fn.incomingCount(block) > 0;
    this.builder.atEnd(this.isReachable ? block : this.limbo);
  }

  /** Continues in a block that code yet to be lowered may jump to. */
  startAssumingReachable(block: Block): void {
    this.hasAssumed ||= this.builder.fn.incomingCount(block) === 0;
    this.isReachable = true;
    this.builder.atEnd(block);
  }

  /** Notes that the current block has been given its terminator. */
  stop(): void {
    this.isReachable = false;
    this.builder.atEnd(this.limbo);
  }

  /** Ends the block with `Trap` or `Unreachable`. */
  halt(op: Op): void {
    this.builder.emit(op, Type.Void);
    this.stop();
  }

  jump(target: Block, values?: readonly Value[]): void {
    if (!this.isReachable) return;
    this.builder.jump(target, values);
    this.stop();
  }

  fallInto(block: Block): void {
    this.jump(block);
    this.start(block);
  }

  branch(condition: Value, whenTrue: Block, whenFalse: Block, hint = BranchHint.None): void {
    const { fn } = this.builder;
    if (fn.op(condition) === Op.Integer) {
      this.jump(fn.low(condition) === 0 ? whenFalse : whenTrue);
    } else if (this.isReachable) {
      this.builder.branch(condition, whenTrue, whenFalse, hint);
      this.stop();
    }
  }

  /** The value `usual`, unless the unlikely condition holds: then what `emitRare` computes. */
  unlessRare(condition: Value, usual: Value, emitRare: () => Value): Value {
    if (!this.isReachable) return usual;
    const { builder } = this;
    const rare = builder.fn.addBlock();
    const join = builder.fn.addBlock();
    const result = builder.fn.addParameter(join, builder.fn.type(usual));
    builder.branch(condition, rare, join, BranchHint.Unlikely, [], [usual]);
    this.start(rare);
    this.jump(join, [emitRare()]);
    this.start(join);
    return result;
  }

  /** Removes the dead code, including what was wrongly assumed to be reachable. */
  finish(): void {
    const { fn } = this.builder;
    fn.removeBlock(this.limbo);
    if (!this.hasAssumed) return;
    const isReached = new Uint8Array(fn.blockCount);
    const pending = [ENTRY];
    isReached[ENTRY] = 1;
    for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
      for (let index = 0; index < fn.successorCount(block); index++) {
        const successor = fn.successor(block, index);
        if (isReached[successor] === 0) pending.push(successor);
        isReached[successor] = 1;
      }
    }
    for (let block = ENTRY; block < fn.blockCount; block++) {
      if (isReached[block] === 0) fn.removeBlock(block);
    }
  }
}
