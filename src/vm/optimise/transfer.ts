/**
 * How a running call moves from one version of its function to another, in either direction. The
 * old version stores its live values in a buffer, calls the new one and returns what that gives.
 * The new one is a copy whose entry loads them and jumps to the right block. Both halves are
 * ordinary IR, so no pass, back end or collector needs to know of them.
 */
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, ENTRY, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Attribute } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { Convention, NOT_VARIADIC, type Signature } from "../../ir/signature.ts";
import { sizeOf, Type } from "../../ir/types.ts";
import { objectOf } from "../../opt/analysis/alias.ts";
import type { FunctionContext } from "../../opt/context.ts";
import { Duplicator } from "../../opt/transform/duplicate.ts";
import { peelOuterLoops } from "./peel.ts";

/** Where a version starts, in the ids of its template. */
export interface Entrance {
  readonly block: Block;
  /** What the buffer holds from `address` on, beginning with the block's parameters. */
  readonly values: readonly Value[];
  readonly address: number;
  /** Just before the block, a call is under way: the slot's code finishes it and gives its results. */
  readonly unfinished?: { readonly call: Value; readonly slot: number };
}

export const LARGEST_CELL = 16;

function cellSize(fn: Func, value: Value): number {
  return Math.max(sizeOf(fn.type(value), fn.target), 8);
}

/** The room that values take in the buffer. */
export function bufferSize(fn: Func, values: readonly Value[]): number {
  return values.reduce((size, value) => size + cellSize(fn, value), 0);
}

/** The signature of a version that starts in the middle. */
export function resumingSignature({ results }: Signature): Signature {
  return { parameters: [], results, fixedCount: NOT_VARIADIC, convention: Convention.Default };
}

/** What a call gives, by index. A result that nothing uses may be missing. */
export function resultsOf(fn: Func, call: Value): Value[] {
  const results = fn.type(call) === Type.Void ? [] : [call];
  for (let inst = fn.next(call); fn.op(inst) === Op.Result; inst = fn.next(inst)) {
    results[fn.immediate(inst)] = inst;
  }
  return results;
}

/** Takes all the results of the call that was just built. */
export function takeResults(builder: Builder, call: Value): Value[] {
  const { results } = builder.fn.callSignature(call);
  if (results.length === 1) return [call];
  return results.map(({ type }, index) => builder.result(call, index, type));
}

export function storeValues(builder: Builder, address: number, values: readonly Value[]): void {
  const { fn } = builder;
  let next = address;
  for (const value of values) {
    builder.store(fn.integer(Type.Ptr, next), value);
    next += cellSize(fn, value);
  }
}

/**
 * A pointer that was read from a cell keeps that cell alive only in the frame that read it. So that
 * frame must stay, and go on using these, until the version that took over has returned.
 */
export function pointersToKeep({ module, fn }: FunctionContext, values: readonly Value[]): Value[] {
  if (!module.isManaged) return [];
  return values.filter((value) => fn.type(value) === Type.Ptr && !fn.isConstant(value));
}

/** Ends the block by calling the version in `slot`, and returning its results. */
export function handOver(
  builder: Builder,
  slot: Value,
  buffer: number,
  kept: readonly Value[],
): void {
  const call = builder.call(slot, resumingSignature(builder.fn.signature), []);
  const results = takeResults(builder, call);
  storeValues(builder, buffer, kept);
  builder.return(results);
}

/** Makes a copy of a template start at an entrance. Peeling makes its loops fit to optimise. */
export function enterAt(context: FunctionContext, entrance: Entrance, peels: boolean): void {
  const { fn, builder } = context;
  const { block, values, unfinished } = entrance;
  const duplicator = new Duplicator(context);
  const start = peels ? peelOuterLoops(context, duplicator, block) : block;
  fn.removeBlock(ENTRY);
  fn.detachParameters(ENTRY);
  fn.signature = resumingSignature(fn.signature);
  builder.atEnd(ENTRY).position = 0;

  const passed: Value[] = [];
  const slots = new Map<number, Value>();
  let address = entrance.address;
  for (const given of values) {
    const value = fn.resolve(given);
    const loaded = builder.load(fn.type(value), fn.integer(Type.Ptr, address));
    address += cellSize(fn, value);
    noteEscape(context, value);
    if (passed.length < fn.parameterCount(block)) passed.push(loaded);
    else if (fn.op(value) === Op.SlotAddress) slots.set(fn.immediate(value), loaded);
    else if (fn.blockOf(value) === ENTRY) fn.redefine(value, loaded);
    else duplicator.define(value, loaded);
  }
  if (unfinished !== undefined) finishCall(builder, duplicator, unfinished.call, unfinished.slot);
  builder.jump(start, passed);
  duplicator.repair();
  borrowFrame(context, slots);
}

/** A pointer that comes through memory may lead to data that was only ever reached by name. */
function noteEscape({ module, fn }: FunctionContext, value: Value): void {
  const object = objectOf(fn, value);
  if (fn.op(object) !== Op.GlobalAddress) return;
  module.globals[fn.immediate(object)].attributes &= ~Attribute.Unescaped;
}

function finishCall(builder: Builder, duplicator: Duplicator, original: Value, slot: number): void {
  const { fn } = builder;
  builder.position = fn.position(original);
  const signature = resumingSignature(fn.callSignature(original));
  const call = builder.call(fn.integer(Type.Ptr, slot), signature, []);
  fn.setFlags(call, fn.flags(original));
  const results = takeResults(builder, call);
  resultsOf(fn, original).forEach((result, index) => {
    duplicator.define(result, results[index]);
  });
}

/** Uses the slots of the frame that was left, and never gives back that frame's part of the stack. */
function borrowFrame(context: FunctionContext, slots: ReadonlyMap<number, Value>): void {
  const { fn, graph, builder } = context;
  const borrowed = (value: Value, user: Value): Value => {
    const start = fn.op(value) === Op.SlotAddress ? slots.get(fn.immediate(value)) : undefined;
    return start === undefined ? value : builder.at(user).offset(start, fn.addressOffset(value));
  };
  let top = NO_VALUE;
  for (const block of graph.blocks()) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      for (let index = fn.operandCount(inst) - 1; index >= 0; index--) {
        fn.setOperand(inst, index, borrowed(fn.operand(inst, index), inst));
      }
      if (fn.op(inst) === Op.Forget && !fn.isConstant(fn.first(inst))) fn.remove(inst);
      if (fn.op(inst) !== Op.StackRestore) continue;
      top ||= builder.at(fn.firstInstruction(ENTRY)).emit(Op.StackSave, Type.Ptr);
      const isOwn = builder.at(inst).binary(Op.ULt, fn.first(inst), top);
      fn.setOperand(inst, 0, builder.select(isOwn, fn.first(inst), top));
    }
    for (let way = 0; slots.size > 0 && way < fn.successorCount(block); way++) {
      const edge = fn.edge(block, way);
      for (let index = fn.edgeArgumentCount(edge) - 1; index >= 0; index--) {
        const argument = borrowed(fn.edgeArgument(edge, index), fn.terminator(block));
        fn.setEdgeArgument(edge, index, argument);
      }
    }
  }
}
