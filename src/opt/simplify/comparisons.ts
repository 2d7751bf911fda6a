/** Rules for scalar comparisons and selects. */
import type { Builder } from "../../ir/builder.ts";
import { fold } from "../../ir/fold.ts";
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { narrowComparison, Op } from "../../ir/ops.ts";
import { bitWidth, Type } from "../../ir/types.ts";
import { exactLog2, isBoolean } from "../analysis/bits.ts";
import { survivesTruncation } from "./conversions.ts";
import { become, combine, hasConstantRight, isExtension, negate, smallRight } from "./rule.ts";

export function simplifyComparison(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const op = fn.op(inst);
  const x = fn.first(inst);
  const y = fn.second(inst);
  if (fn.op(x) === Op.Bitcast && fn.type(fn.first(x)) === Type.Ptr) {
    const isPointer = fn.op(y) === Op.Bitcast && fn.type(fn.first(y)) === Type.Ptr;
    if (isPointer) return become(fn, inst, op, fn.first(x), fn.first(y));
    if (fn.isInteger(y, 0)) return become(fn, inst, op, fn.first(x), fn.zero(Type.Ptr));
  }
  if (isExtension(fn.op(x)) && fn.type(x) > Type.I32) {
    const narrow = compareNarrow(builder, inst);
    if (narrow !== NO_VALUE) return narrow;
  }
  if (isExtension(fn.op(x)) && fn.op(y) === fn.op(x)) {
    const isSameWidth = fn.type(fn.first(x)) === fn.type(fn.first(y));
    if (isSameWidth)
      return become(fn, inst, narrowComparison(op, fn.op(x)), fn.first(x), fn.first(y));
  }
  if (fn.op(y) !== Op.Integer) return NO_VALUE;

  if (fn.op(x) === Op.Select && areIntegers(fn, fn.second(x), fn.third(x))) {
    const outcome = (arm: Value): Value => fold(fn, op, Type.I32, arm, y);
    return builder.select(fn.first(x), outcome(fn.second(x)), outcome(fn.third(x)));
  }
  const zero = fn.zero(fn.type(x));
  if (op === Op.Eq || op === Op.Ne) return simplifyEquality(builder, inst, zero);
  if (y === zero && (op === Op.UGt || op === Op.ULe)) {
    return become(fn, inst, op === Op.UGt ? Op.Ne : Op.Eq, x, zero);
  }
  if (fn.isInteger(y, 1) && (op === Op.UGe || op === Op.ULt)) {
    return become(fn, inst, op === Op.UGe ? Op.Ne : Op.Eq, x, zero);
  }
  if (fn.isInteger(y, 1) && (op === Op.SGe || op === Op.SLt)) {
    return become(fn, inst, op === Op.SGe ? Op.SGt : Op.SLe, x, zero);
  }
  if (fn.isInteger(y, -1) && (op === Op.SGt || op === Op.SLe)) {
    return become(fn, inst, op === Op.SGt ? Op.SGe : Op.SLt, x, zero);
  }
  return NO_VALUE;
}

/** Equality with an integer constant. */
function simplifyEquality(builder: Builder, inst: Value, zero: Value): Value {
  const { fn } = builder;
  const op = fn.op(inst);
  const x = fn.first(inst);
  const y = fn.second(inst);
  const type = fn.type(x);
  if (type === Type.I32 && (y === zero || fn.isInteger(y, 1)) && isBoolean(fn, x)) {
    // A masked bit stays a comparison, which a back end tests without computing the bit.
    if (!hasConstantRight(fn, x, Op.And))
      return (op === Op.Ne) === (y === zero) ? x : negate(builder, x);
  }
  if (hasConstantRight(fn, x, Op.And) && fn.second(x) === y && exactLog2(fn, y) >= 0) {
    return become(fn, inst, op === Op.Eq ? Op.Ne : Op.Eq, x, zero);
  }
  if (fn.op(x) === Op.Not) return become(fn, inst, op, fn.first(x), combine(fn, Op.Not, y, y));
  if (y !== zero) return NO_VALUE;

  if (fn.op(x) === Op.Neg || fn.op(x) === Op.ByteSwap) return become(fn, inst, op, fn.first(x), y);
  if (fn.op(x) === Op.Truncate && survivesTruncation(fn, fn.first(x), type, Op.ZeroExtend)) {
    return become(fn, inst, op, fn.first(x), fn.zero(fn.type(fn.first(x))));
  }
  if (hasConstantRight(fn, x, Op.SRem) && exactLog2(fn, fn.second(x)) > 0) {
    return become(fn, inst, op, builder.binary(Op.URem, fn.first(x), fn.second(x)), y);
  }
  const mask = smallRight(fn, x, Op.And);
  if (mask > 0) {
    const count = smallRight(fn, fn.first(x), Op.LShr);
    if (count > 0 && count < Math.clz32(mask) && count < bitWidth(type)) {
      const bits = builder.withConstant(Op.And, fn.first(fn.first(x)), mask << count);
      return become(fn, inst, op, bits, y);
    }
  }
  return NO_VALUE;
}

/** Compares two extended values, or one and a constant, as 32-bit values. */
function compareNarrow(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const op = fn.op(inst);
  const x = fn.first(inst);
  const y = fn.second(inst);
  const extension = fn.op(x);
  if (fn.type(fn.first(x)) > Type.I32) return NO_VALUE;
  const fits = fn.isSmallInteger(y)
    ? extension === Op.SignExtend || fn.low(y) >= 0
    : fn.op(y) === extension && fn.type(fn.first(y)) <= Type.I32;
  if (!fits) return NO_VALUE;

  const left = builder.convert(Op.Truncate, Type.I32, x);
  return become(
    fn,
    inst,
    narrowComparison(op, extension),
    left,
    builder.convert(Op.Truncate, Type.I32, y),
  );
}

function areIntegers(fn: Func, one: Value, other: Value): boolean {
  return fn.op(one) === Op.Integer && fn.op(other) === Op.Integer;
}

export function simplifySelect(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const type = fn.type(inst);
  const condition = fn.first(inst);
  const yes = fn.second(inst);
  const no = fn.third(inst);
  if (fn.op(condition) === Op.Integer) return fn.low(condition) !== 0 ? yes : no;
  if (yes === no || fn.op(no) === Op.Undefined) return yes;
  if (fn.op(yes) === Op.Undefined) return no;
  if (smallRight(fn, condition, Op.Xor) === 1) return builder.select(fn.first(condition), no, yes);
  if (type > Type.I64) return NO_VALUE;

  const bit = (value: Value): Value => builder.resize(type, value, false);
  if (fn.isSmallInteger(yes) && fn.isSmallInteger(no)) {
    const difference = fn.low(yes) - fn.low(no);
    const testsSign =
      smallRight(fn, condition, Op.SLt) === 0 || smallRight(fn, condition, Op.SGe) === 0;
    if (testsSign && fn.low(yes) + fn.low(no) === -1 && Math.abs(difference) === 1) {
      const tested = fn.first(condition);
      if (fn.type(tested) <= Type.I64) {
        const sign = builder.withConstant(Op.AShr, tested, bitWidth(fn.type(tested)) - 1);
        const mask = builder.resize(type, sign, true);
        return (difference === -1) === (fn.op(condition) === Op.SLt)
          ? mask
          : builder.unary(Op.Not, mask);
      }
    }
    if (Math.abs(difference) === 1) {
      const step = bit(difference === 1 ? condition : negate(builder, condition));
      const least = difference === 1 ? no : yes;
      return fn.isInteger(least, 0) ? step : builder.binary(Op.Add, step, least);
    }
  }
  if (fn.op(yes) === Op.Add && fn.first(yes) === no && fn.isInteger(fn.second(yes), 1)) {
    return builder.binary(Op.Add, no, bit(condition));
  }
  if (fn.isInteger(no, 0) && isBoolean(fn, yes)) return builder.binary(Op.And, bit(condition), yes);
  if (fn.isInteger(yes, 1) && isBoolean(fn, no)) return builder.binary(Op.Or, bit(condition), no);
  return NO_VALUE;
}
