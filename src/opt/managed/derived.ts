/**
 * Pointers into cells. Each is put in the form `cell_address(ref) + offset` and computed anew in
 * every block that uses it, so that only the `ref` is live across a safepoint.
 */
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, NO_EDGE, NO_VALUE, type Value } from "../../ir/ids.ts";
import { CELL_TAG } from "../../ir/managed.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import type { FunctionContext } from "../context.ts";
import { findDerivedPointers } from "./references.ts";

/** Safepoints must end their blocks. */
export function recomputeDerivedPointers({ fn, graph, builder }: FunctionContext): void {
  const blocks = graph.blocks();
  new Normaliser(builder, findDerivedPointers(fn, blocks)).run(blocks);
  const copies = new Map<Value, Value>();
  const copyBefore = (value: Value, user: Value): Value => {
    const block = fn.blockOf(user);
    if (!isDerived(fn, value) || fn.blockOf(value) === block) return value;
    let copy = copies.get(value);
    if (copy === undefined || fn.blockOf(copy) !== block) {
      const first = copyBefore(fn.first(value), user);
      copy = builder.at(user).emit(fn.op(value), fn.type(value), first, fn.second(value));
      copies.set(value, copy);
    }
    return copy;
  };
  for (const block of blocks) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      for (let index = fn.operandCount(inst) - 1; index >= 0; index--) {
        fn.setOperand(inst, index, copyBefore(fn.operand(inst, index), inst));
      }
    }
  }
}

/** Whether it is a pointer in the normal form, or the address of one as a number. */
function isDerived(fn: Func, value: Value): boolean {
  let pointer = value;
  if (fn.op(pointer) === Op.ZeroExtend) pointer = fn.first(pointer);
  if (fn.op(pointer) === Op.Bitcast) pointer = fn.first(pointer);
  if (fn.op(pointer) === Op.PtrAdd) pointer = fn.first(pointer);
  return fn.op(pointer) === Op.CellAddress;
}

class Normaliser {
  private readonly fn: Func;

  constructor(
    private readonly builder: Builder,
    private readonly isDerived: Uint8Array,
  ) {
    this.fn = builder.fn;
  }

  /** The blocks are in reverse postorder, so an instruction's operands are done before it. */
  run(blocks: readonly Block[]): void {
    const { fn, isDerived } = this;
    const parameters: [Value, Value][] = [];
    for (const block of blocks) {
      for (let index = fn.parameterCount(block) - 1; index >= 0; index--) {
        const parameter = fn.parameter(block, index);
        if (isDerived[parameter] === 1) parameters.push(this.splitParameter(parameter));
      }
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        if (inst < isDerived.length && isDerived[inst] === 1) this.normalise(inst);
      }
    }
    for (const [cell, offset] of parameters) this.splitArguments(cell, offset);
  }

  /** Gives two parameters in place of a pointer. For now, edges pass the pointer for both. */
  private splitParameter(parameter: Value): [Value, Value] {
    const { fn, builder } = this;
    const block = fn.blockOf(parameter);
    const cell = fn.addParameter(block, Type.Ref);
    const offset = fn.addParameter(block, builder.word);
    for (let edge = fn.firstIncoming(block); edge !== NO_EDGE; edge = fn.nextIncoming(edge)) {
      const pointer = fn.edgeArgument(edge, fn.immediate(parameter));
      fn.addEdgeArgument(edge, pointer);
      fn.addEdgeArgument(edge, pointer);
    }
    const start = builder.at(fn.firstInstruction(block)).emit(Op.CellAddress, Type.Ptr, cell);
    fn.removeParameter(parameter, builder.ptrAdd(start, offset));
    return [cell, offset];
  }

  private splitArguments(cell: Value, offset: Value): void {
    const { fn, builder } = this;
    const block = fn.blockOf(cell);
    for (let edge = fn.firstIncoming(block); edge !== NO_EDGE; edge = fn.nextIncoming(edge)) {
      const pointer = fn.edgeArgument(edge, fn.immediate(cell));
      builder.at(fn.terminator(fn.edgeSource(edge)));
      fn.setEdgeArgument(edge, fn.immediate(cell), this.cellOf(pointer));
      fn.setEdgeArgument(edge, fn.immediate(offset), this.offsetOf(pointer));
    }
  }

  private normalise(inst: Value): void {
    const { fn, builder } = this;
    const [first, second] = [fn.first(inst), fn.second(inst)];
    builder.at(inst);
    if (fn.op(inst) === Op.Select) {
      const third = fn.third(inst);
      const cell = builder.select(first, this.cellOf(second), this.cellOf(third));
      const offset = builder.select(first, this.offsetOf(second), this.offsetOf(third));
      fn.rewrite(inst, Op.PtrAdd, builder.emit(Op.CellAddress, Type.Ptr, cell), offset);
    } else if (fn.op(inst) === Op.PtrAdd && fn.op(first) === Op.PtrAdd) {
      const offset = builder.binary(Op.Add, fn.second(first), second);
      fn.rewrite(inst, Op.PtrAdd, fn.first(first), offset);
    }
  }

  /** A pointer from outside the heap is taken as an offset from the `ref` 0, which never moves. */
  private cellOf(pointer: Value): Value {
    const { fn } = this;
    const start = fn.op(pointer) === Op.PtrAdd ? fn.first(pointer) : pointer;
    return fn.op(start) === Op.CellAddress ? fn.first(start) : fn.zero(Type.Ref);
  }

  private offsetOf(pointer: Value): Value {
    const { fn, builder } = this;
    if (fn.op(pointer) === Op.CellAddress) return fn.zero(builder.word);
    if (fn.op(pointer) === Op.PtrAdd && isDerived(fn, pointer)) return fn.second(pointer);
    const address = builder.convert(Op.Bitcast, builder.word, pointer);
    return builder.withConstant(Op.Add, address, CELL_TAG);
  }
}
