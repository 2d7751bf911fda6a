/** Which instructions can move cells, and which values can notice. */
import type { Func } from "../../ir/function.ts";
import { type Block, ENTRY, NO_EDGE, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Attribute, type Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { callAttributes } from "../analysis/effects.ts";
import type { FunctionContext } from "../context.ts";
import { Chains, END } from "../transform/chains.ts";

export function isSafepoint(module: Module, fn: Func, inst: Value): boolean {
  const op = fn.op(inst);
  if (op !== Op.Call) return op === Op.Allocate;
  return (callAttributes(module, fn, inst) & Attribute.NeverCollects) === 0;
}

/** Flags each `ref` that may name a cell on the heap. */
export function findMovableReferences(fn: Func, blocks: readonly Block[]): Uint8Array {
  return flagByFlow(fn, blocks, Type.Ref, (value) => {
    switch (fn.op(value)) {
      case Op.Parameter:
        return fn.blockOf(value) === ENTRY;
      case Op.Select:
        return false;
      case Op.CellOf:
        return !fn.isConstant(fn.first(value));
      case Op.Bitcast: {
        // Computed bits are a number or a constant. Bits that were only carried could be anything.
        const op = fn.op(fn.first(value));
        return op === Op.Load || op === Op.Call || op === Op.Result || op === Op.Bitcast;
      }
      default:
        return true;
    }
  });
}

/** Flags each pointer that may lie within a cell. */
export function findDerivedPointers(fn: Func, blocks: readonly Block[]): Uint8Array {
  return flagByFlow(fn, blocks, Type.Ptr, (value) => fn.op(value) === Op.CellAddress);
}

/** Flags the sources of a type, and the parameters, selects and offsets that they flow into. */
export function flagByFlow(
  fn: Func,
  blocks: readonly Block[],
  type: Type,
  isSource: (value: Value) => boolean,
): Uint8Array {
  const flags = fn.sideFlags(fn.valueCount);
  const followers = new Chains(fn, fn.valueCount);
  const pending: Value[] = [];
  for (const block of blocks) {
    for (let index = fn.parameterCount(block) - 1; index >= 0; index--) {
      const parameter = fn.parameter(block, index);
      if (fn.type(parameter) !== type) continue;
      if (isSource(parameter)) pending.push(parameter);
      for (let edge = fn.firstIncoming(block); edge !== NO_EDGE; edge = fn.nextIncoming(edge)) {
        followers.add(fn.edgeArgument(edge, index), parameter);
      }
    }
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      if (fn.type(inst) !== type) continue;
      if (isSource(inst)) pending.push(inst);
      if (fn.op(inst) === Op.PtrAdd) followers.add(fn.first(inst), inst);
      if (fn.op(inst) !== Op.Select) continue;
      followers.add(fn.second(inst), inst);
      followers.add(fn.third(inst), inst);
    }
  }
  for (let value = pending.pop(); value !== undefined; value = pending.pop()) {
    if (flags[value] === 1) continue;
    flags[value] = 1;
    for (let link = followers.first(value); link !== END; link = followers.next(link)) {
      pending.push(followers.item(link) as Value);
    }
  }
  return flags;
}

export function instructionsOf({ fn, graph }: FunctionContext, op: Op): Value[] {
  const found: Value[] = [];
  for (const block of graph.blocks()) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      if (fn.op(inst) === op) found.push(inst);
    }
  }
  return found;
}
