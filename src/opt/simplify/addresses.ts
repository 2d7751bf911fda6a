/**
 * Rules for addresses. Constant offsets move outward until a load or store absorbs them, so that
 * accesses to one object share a base: that serves alias analysis and addressing modes alike.
 */
import { type Builder, isFoldableOffset, movedAddress } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { isNarrowable, narrowed } from "./conversions.ts";
import { become, cannotWrap, isExtension, smallRight } from "./rule.ts";

const LARGEST_PEELED = 1 << 20;
/** Addressing modes can shift an index by up to this much. */
export const LARGEST_SCALE_SHIFT = 3;

export function simplifyPtrAdd(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const pointer = fn.first(inst);
  const index = fn.second(inst);
  const carried = offsetOf(fn, pointer);
  if (fn.isSmallInteger(index)) {
    if (fn.low(index) === 0) return pointer;
    const moved = movedAddress(fn, pointer, fn.low(index));
    if (moved !== NO_VALUE || fn.op(pointer) !== Op.PtrAdd || carried === 0) return moved;
    return become(
      fn,
      inst,
      Op.PtrAdd,
      fn.first(pointer),
      fn.integer(builder.word, carried + fn.low(index)),
    );
  }
  if (fn.op(index) === Op.Integer) return NO_VALUE;
  const narrow = fn.op(index) === Op.SignExtend ? fn.first(index) : NO_VALUE;
  if (smallRight(fn, narrow, Op.Shl) <= LARGEST_SCALE_SHIFT && cannotWrap(fn, narrow)) {
    const wide = builder.convert(Op.SignExtend, builder.word, fn.first(narrow));
    return builder.ptrAdd(pointer, builder.binary(Op.Shl, wide, fn.second(narrow)));
  }
  const peeled = constantPart(fn, index);
  if (peeled === 0 && carried === 0) return NO_VALUE;
  const rest = peeled === 0 ? index : variablePart(builder, index);
  return builder.offset(builder.ptrAdd(withoutOffset(fn, pointer), rest), carried + peeled);
}

/** Moves a constant offset from the address of a load or store into its immediate. */
export function absorbOffset(fn: Func, inst: Value): Value {
  const address = fn.first(inst);
  const offset = offsetOf(fn, address);
  if (offset === 0 || !isFoldableOffset(offset + fn.immediate(inst))) return NO_VALUE;
  fn.setOperand(inst, 0, withoutOffset(fn, address));
  fn.setImmediate(inst, offset + fn.immediate(inst));
  return inst;
}

/** Does an update of a narrow variable, such as `flags |= 1`, in the variable's own width. */
export function narrowUpdate(builder: Builder, store: Value): Value {
  const { fn } = builder;
  const value = fn.second(store);
  if (fn.op(value) !== Op.Truncate || fn.type(value) > Type.I32) return NO_VALUE;
  const wide = fn.first(value);
  if (!isNarrowable(fn.op(wide)) || fn.op(wide) === Op.Mul) return NO_VALUE;
  const old = isExtension(fn.op(fn.first(wide))) ? fn.first(fn.first(wide)) : NO_VALUE;
  const isUpdate =
    fn.op(old) === Op.Load &&
    fn.type(old) === fn.type(value) &&
    fn.first(old) === fn.first(store) &&
    fn.immediate(old) === fn.immediate(store);
  if (!isUpdate) return NO_VALUE;
  fn.setOperand(store, 1, narrowed(builder, wide, fn.type(value)));
  return store;
}

function offsetOf(fn: Func, pointer: Value): number {
  const op = fn.op(pointer);
  if (op === Op.SlotAddress || op === Op.GlobalAddress) return fn.addressOffset(pointer);
  const offset = smallRight(fn, pointer, Op.PtrAdd);
  return isFoldableOffset(offset) ? offset : 0;
}

function withoutOffset(fn: Func, pointer: Value): Value {
  const offset = offsetOf(fn, pointer);
  if (offset === 0) return pointer;
  return fn.op(pointer) === Op.PtrAdd ? fn.first(pointer) : movedAddress(fn, pointer, -offset);
}

/** The constant in an index such as `(i + 1) * 4`, where it can be taken out exactly. */
function constantPart(fn: Func, index: Value, isNarrow = false, depth = 0): number {
  const op = fn.op(index);
  if (depth > 3) return 0;
  if (op === Op.SignExtend && fn.type(fn.first(index)) === Type.I32) {
    return constantPart(fn, fn.first(index), true, depth + 1);
  }
  const isFromConstant = op === Op.Sub && fn.isSmallInteger(fn.first(index));
  if (!isFromConstant && op !== Op.Add && op !== Op.Shl && op !== Op.Mul) return 0;
  const constant = isFromConstant ? fn.low(fn.first(index)) : smallRight(fn, index, op);
  if (!(Math.abs(constant) < LARGEST_PEELED) || (isNarrow && !cannotWrap(fn, index))) return 0;
  if (op === Op.Add || op === Op.Sub) return constant;
  if (op === Op.Shl && (constant < 0 || constant > 16)) return 0;
  const scaled =
    constantPart(fn, fn.first(index), isNarrow, depth + 1) *
    (op === Op.Shl ? 1 << constant : constant);
  return Math.abs(scaled) < LARGEST_PEELED ? scaled | 0 : 0;
}

/** The index less its `constantPart`, which must not be zero, as a word. */
function variablePart(builder: Builder, index: Value): Value {
  const { fn } = builder;
  const op = fn.op(index);
  const widened = (value: Value): Value => builder.convert(Op.SignExtend, builder.word, value);
  if (op === Op.Add) return widened(fn.first(index));
  if (op === Op.Sub) return builder.unary(Op.Neg, widened(fn.second(index)));
  const inner = variablePart(builder, fn.first(index));
  if (op === Op.SignExtend) return inner;
  return builder.withConstant(op, inner, fn.low(fn.second(index)));
}
