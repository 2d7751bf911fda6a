/**
 * The code that changes counts. Each change is first a call, which stands for it while values and
 * roots are still being worked out; the frequent ones are then written out in line.
 */
import type { Builder } from "../../../ir/builder.ts";
import type { Func } from "../../../ir/function.ts";
import type { Block, Value } from "../../../ir/ids.ts";
import { CELL_TAG } from "../../../ir/managed.ts";
import { BranchHint, Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { FunctionContext } from "../../context.ts";
import { findMovableReferences } from "../references.ts";
import { COLLECTOR_ACCESS } from "../runtime.ts";
import { COUNT_OFFSET, type Counter } from "./runtime.ts";

const TAG_MASK = 3;

interface Change {
  call: Value;
  readonly adds: boolean;
  readonly value: Value;
  /** A retain does nothing if this is not 0. */
  readonly held: Value;
  readonly isRare: boolean;
  isOnHeap: boolean;
  /** It is what a reference holds that has a count only sometimes. */
  isSeldomHeld: boolean;
}

export class CountChanges {
  private readonly fn: Func;
  private readonly builder: Builder;
  private readonly firstNewValue: number;
  private changes: Change[] = [];

  constructor(
    private readonly context: FunctionContext,
    private readonly counter: Counter,
  ) {
    this.fn = context.fn;
    this.builder = context.builder;
    this.firstNewValue = context.fn.valueCount;
  }

  /** Adds a count at the builder's cursor, unless `held` shows that the reference has one. */
  retain(value: Value, held: Value, isRare: boolean): void {
    if (held === value) return;
    const call = this.counter.retainUnlessHeld.call(
      this.builder,
      this.bits(value),
      this.bits(held),
    );
    this.changes.push({
      call,
      adds: true,
      value,
      held,
      isRare,
      isOnHeap: false,
      isSeldomHeld: false,
    });
  }

  release(value: Value, isRare: boolean): void {
    const call = this.counter.release.call(this.builder, this.bits(value));
    this.changes.push({
      call,
      adds: false,
      value,
      held: value,
      isRare,
      isOnHeap: false,
      isSeldomHeld: false,
    });
  }

  releaseAll(words: Value, count: number): void {
    this.counter.releaseAll.call(this.builder, words, this.fn.integer(Type.I64, count));
  }

  /** Once it is known what each reference holds where, takes out the changes that do nothing. */
  prune(): void {
    const { fn, builder, counter } = this;
    const mayBeCell = findMovableReferences(fn, this.context.graph.blocks());
    this.changes = this.changes.filter((change) => {
      const { call, adds } = change;
      const [value, held] = [fn.resolve(change.value), fn.resolve(change.held)];
      const isIdle = adds ? held === value : mayBeCell[value] === 0;
      change.isOnHeap = fn.op(value) === Op.Allocate;
      change.isSeldomHeld = fn.op(value) === Op.Parameter && value >= this.firstNewValue;
      if (isIdle) fn.remove(call);
      else if (adds && fn.isConstant(held)) {
        change.call = counter.retain.call(builder.at(call), fn.argument(call, 0));
        fn.remove(call);
      }
      return !isIdle;
    });
  }

  expand(): void {
    const { fn, builder } = this;
    const { level, forSize } = this.context.options;
    if (level === 0 || forSize) return;
    const byCall = new Map(this.changes.map((change) => [change.call, change]));
    for (const block of this.context.graph.blocks()) {
      // The last goes first, so that splitting a block moves each instruction once.
      const calls: Change[] = [];
      for (let inst = fn.terminator(block); inst; inst = fn.previous(inst)) {
        const change = byCall.get(inst);
        if (change !== undefined && !change.isRare) calls.push(change);
      }
      for (const change of calls) {
        builder.at(change.call);
        const rest = fn.splitBefore(change.call);
        builder.atEnd(block);
        this.writeOut(change, rest);
        fn.remove(change.call);
      }
    }
  }

  private writeOut({ call, adds, isOnHeap, isSeldomHeld }: Change, rest: Block): void {
    const { fn, builder, counter } = this;
    const bits = fn.argument(call, 0);
    const proceedIf = (condition: Value, otherwise = rest, hint = BranchHint.None): void => {
      const next = fn.addBlock();
      builder.branch(condition, next, otherwise, hint);
      builder.atEnd(next);
    };
    if (fn.argumentCount(call) > 1) proceedIf(builder.withConstant(Op.Eq, fn.argument(call, 1), 0));
    if (!adds && isSeldomHeld) {
      proceedIf(builder.withConstant(Op.Ne, bits, 0), rest, BranchHint.Unlikely);
      counter.release.call(builder, bits);
      builder.jump(rest);
      return;
    }
    const word = builder.resize(builder.word, bits, false);
    if (!isOnHeap) {
      const untagged = builder.withConstant(Op.Sub, bits, CELL_TAG);
      proceedIf(builder.withConstant(Op.Eq, builder.withConstant(Op.And, untagged, TAG_MASK), 0));
      const staticEnd = builder.convert(
        Op.Bitcast,
        builder.word,
        fn.globalAddress(counter.staticEnd),
      );
      proceedIf(builder.binary(Op.UGt, word, staticEnd));
    }
    const address = builder.convert(Op.Bitcast, Type.Ptr, word);
    const offset = COUNT_OFFSET - CELL_TAG;
    const count = builder.load(Type.I32, address, offset, COLLECTOR_ACCESS);
    if (!adds) {
      const [head, slow] = [builder.block, fn.addBlock()];
      counter.releaseSlowly.call(builder.atEnd(slow), bits);
      builder.jump(rest);
      proceedIf(builder.atEnd(head).withConstant(Op.SGt, count, 1), slow, BranchHint.Likely);
    }
    const changed = builder.withConstant(Op.Add, count, adds ? 1 : -1);
    builder.store(address, changed, offset, COLLECTOR_ACCESS);
    builder.jump(rest);
  }

  private bits(value: Value): Value {
    return this.builder.convert(Op.Bitcast, Type.I64, value);
  }
}
