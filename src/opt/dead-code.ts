/**
 * Dead code elimination: marks what effects depend on, through block parameters too, and removes
 * the rest. A slot that is never read is dead with all its stores. Leaves the graph as it is.
 */
import type { Func } from "../ir/function.ts";
import { type Block, ENTRY, NO_EDGE, NO_VALUE, type Value } from "../ir/ids.ts";
import { Op } from "../ir/ops.ts";
import { settleNotes } from "../ir/variable-notes.ts";
import { objectOf } from "./analysis/alias.ts";
import { hasEffect, isVolatile } from "./analysis/effects.ts";
import { removeUnreachableBlocks } from "./clean-graph.ts";
import type { FunctionContext } from "./context.ts";
import { Chains, END } from "./transform/chains.ts";

export function removeDeadCode(context: FunctionContext): boolean {
  removeUnreachableBlocks(context);
  if (context.fn.notes.length > 0) settleNotes(context.fn);
  const blocks = context.graph.blocks();
  return sweep(context.fn, blocks, new Marker(context).markLive(blocks));
}

class Marker {
  private readonly context: FunctionContext;
  private readonly fn: Func;
  private readonly isLive: Uint8Array;
  private readonly pending: Value[] = [];
  /** The writes to each slot, which become live when the slot is read or its address escapes. */
  private slotWrites: Chains | null = null;
  private readonly isSlotLive: Uint8Array;

  constructor(context: FunctionContext) {
    this.context = context;
    this.fn = context.fn;
    this.isLive = this.fn.sideFlags(this.fn.valueCount + this.fn.slots.length);
    this.isSlotLive = this.isLive.subarray(this.fn.valueCount);
  }

  markLive(blocks: readonly Block[]): Uint8Array {
    const { fn, pending } = this;
    for (let rank = 0; rank < blocks.length; rank++) {
      for (let inst = fn.firstInstruction(blocks[rank]); inst !== NO_VALUE; inst = fn.next(inst)) {
        if (hasEffect(this.context.module, fn, inst) && !this.deferSlotWrite(inst)) this.mark(inst);
      }
    }
    for (let value = pending.pop(); value !== undefined; value = pending.pop()) {
      const op = fn.op(value);
      if (op === Op.Parameter) {
        const block = fn.blockOf(value);
        for (let edge = fn.firstIncoming(block); edge !== NO_EDGE; edge = fn.nextIncoming(edge)) {
          this.mark(fn.edgeArgument(edge, fn.immediate(value)));
        }
      } else if (op === Op.SlotAddress) {
        this.markSlot(fn.immediate(value));
      } else {
        for (let index = fn.operandCount(value) - 1; index >= 0; index--) {
          this.mark(fn.operand(value, index));
        }
      }
    }
    return this.isLive;
  }

  private deferSlotWrite(inst: Value): boolean {
    const { fn } = this;
    const op = fn.op(inst);
    if (op < Op.Store || op > Op.Forget || isVolatile(fn, inst)) return false;
    const object = objectOf(fn, fn.first(inst));
    if (fn.op(object) !== Op.SlotAddress) return false;
    this.slotWrites ??= new Chains(this.fn, fn.slots.length);
    this.slotWrites.add(fn.immediate(object), inst);
    return true;
  }

  private markSlot(slot: number): void {
    const writes = this.slotWrites;
    if (writes === null || this.isSlotLive[slot] === 1) return;
    this.isSlotLive[slot] = 1;
    for (let link = writes.first(slot); link !== END; link = writes.next(link)) {
      this.mark(writes.item(link) as Value);
    }
  }

  private mark(value: Value): void {
    if (this.isLive[value] === 1) return;
    this.isLive[value] = 1;
    this.pending.push(value);
  }
}

function sweep(fn: Func, blocks: readonly Block[], isLive: Uint8Array): boolean {
  let changed = false;
  for (let rank = 0; rank < blocks.length; rank++) {
    const block = blocks[rank];
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      if (isLive[inst] === 1) continue;
      fn.remove(inst);
      changed = true;
    }
    if (block === ENTRY) continue;
    for (let index = fn.parameterCount(block) - 1; index >= 0; index--) {
      if (isLive[fn.parameter(block, index)] === 1) continue;
      fn.removeParameter(fn.parameter(block, index));
      changed = true;
    }
  }
  return changed;
}
