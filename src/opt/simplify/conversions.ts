/** Rules for conversions, floating point and vectors. None changes a floating-point result. */
import type { Builder } from "../../ir/builder.ts";
import { fold, isNumber } from "../../ir/fold.ts";
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth, isDoubleVector, laneCount, Type } from "../../ir/types.ts";
import { isNonNegative, lowMask, possibleBits } from "../analysis/bits.ts";
import { become, hasConstantRight, isExtension, smallRight } from "./rule.ts";

export function simplifyExtension(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const op = fn.op(inst);
  const x = fn.first(inst);
  const inner = fn.op(x);
  if (inner === op || inner === Op.ZeroExtend) return become(fn, inst, inner, fn.first(x));
  const type = fn.type(inst);
  const picksConstant =
    inner === Op.Select && fn.op(fn.second(x)) === Op.Integer && fn.op(fn.third(x)) === Op.Integer;
  if (picksConstant && type <= Type.I64) {
    const [yes, no] = [fold(fn, op, type, fn.second(x)), fold(fn, op, type, fn.third(x))];
    return builder.select(fn.first(x), yes, no);
  }
  if (inner === Op.Truncate && survivesTruncation(fn, fn.first(x), fn.type(x), op)) {
    return builder.resize(type, fn.first(x), false);
  }
  return op === Op.SignExtend && isNonNegative(fn, x)
    ? become(fn, inst, Op.ZeroExtend, x)
    : NO_VALUE;
}

/** Whether the value is not negative, and comes back whole from the type by the extension. */
export function survivesTruncation(fn: Func, value: Value, type: Type, extension: Op): boolean {
  const bits = possibleBits(fn, value);
  const room = bitWidth(type) - (extension === Op.SignExtend ? 1 : 0);
  return bits >= 0 && (bits & ~lowMask(room)) === 0;
}

export function simplifyTruncate(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const type = fn.type(inst);
  const x = fn.first(inst);
  const op = fn.op(x);
  if (op === Op.Truncate || isExtension(op)) {
    return builder.resize(type, fn.first(x), op === Op.SignExtend);
  }
  if (type > Type.I32) return NO_VALUE;
  const width = bitWidth(type);
  if (op === Op.Or || op === Op.Add || op === Op.Xor) {
    if (hasClearLowBits(fn, fn.second(x), width)) return become(fn, inst, Op.Truncate, fn.first(x));
    if (hasClearLowBits(fn, fn.first(x), width)) return become(fn, inst, Op.Truncate, fn.second(x));
  }
  if (hasConstantRight(fn, x, Op.And) && (~fn.low(fn.second(x)) & lowMask(width)) === 0) {
    return become(fn, inst, Op.Truncate, fn.first(x));
  }
  if (
    type === Type.I32 &&
    isNarrowable(op) &&
    [0, 1].every((at) => isWidened(fn, fn.operand(x, at)))
  ) {
    return narrowed(builder, x, type);
  }
  return NO_VALUE;
}

/** Whether the low bits of the op's result depend only on the low bits of its operands. */
export function isNarrowable(op: Op): boolean {
  return (op >= Op.Add && op <= Op.Mul) || (op >= Op.And && op <= Op.Xor);
}

/** The same operation done in a narrower type. */
export function narrowed(builder: Builder, value: Value, type: Type): Value {
  const { fn } = builder;
  const left = builder.convert(Op.Truncate, type, fn.first(value));
  return builder.binary(fn.op(value), left, builder.convert(Op.Truncate, type, fn.second(value)));
}

function isWidened(fn: Func, value: Value): boolean {
  return fn.op(value) === Op.Integer || isExtension(fn.op(value));
}

function hasClearLowBits(fn: Func, value: Value, count: number): boolean {
  if (smallRight(fn, value, Op.Shl) >= count) return true;
  const bound = hasConstantRight(fn, value, Op.And) ? fn.second(value) : value;
  return fn.op(bound) === Op.Integer && (fn.low(bound) & lowMask(count)) === 0;
}

export function simplifyFloatConversion(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const type = fn.type(inst);
  const x = fn.first(inst);
  const op = fn.op(x);
  if (op === Op.FloatConvert && fn.type(fn.first(x)) < fn.type(x)) {
    return builder.convert(Op.FloatConvert, type, fn.first(x));
  }
  // A double has over twice a float's digits, so rounding twice gives the same as rounding once.
  if (type === Type.F32 && fn.type(x) === Type.F64 && op >= Op.FAdd && op <= Op.FDiv) {
    const left = asSingle(fn, fn.first(x));
    const right = asSingle(fn, fn.second(x));
    if (left !== NO_VALUE && right !== NO_VALUE) return builder.binary(op, left, right);
  }
  const root = type === Type.F32 && fn.type(x) === Type.F64 && op === Op.FSqrt;
  const radicand = root ? asSingle(fn, fn.first(x)) : NO_VALUE;
  return radicand === NO_VALUE ? NO_VALUE : builder.unary(op, radicand);
}

/** A change of sign, or a comparison, of doubles that were floats is as well done on the floats. */
export function simplifyWidenedFloats(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const op = fn.op(inst);
  const x = fn.first(inst);
  const left = fn.type(x) === Type.F64 ? asSingle(fn, x) : NO_VALUE;
  if (left === NO_VALUE) return NO_VALUE;
  if (fn.operandCount(inst) === 1)
    return builder.convert(Op.FloatConvert, Type.F64, builder.unary(op, left));
  const right = asSingle(fn, fn.second(inst));
  return right === NO_VALUE ? NO_VALUE : builder.binary(op, left, right);
}

function asSingle(fn: Func, value: Value): Value {
  if (fn.op(value) === Op.Float && Math.fround(fn.floatValue(value)) === fn.floatValue(value)) {
    return fn.float(Type.F32, fn.floatValue(value));
  }
  const isWidened = fn.op(value) === Op.FloatConvert && fn.type(fn.first(value)) === Type.F32;
  return isWidened ? fn.first(value) : NO_VALUE;
}

export function simplifyFloatArithmetic(fn: Func, inst: Value): Value {
  const op = fn.op(inst);
  const x = fn.first(inst);
  const y = fn.second(inst);
  if (op === Op.FAdd && fn.op(y) === Op.FNeg) return become(fn, inst, Op.FSub, x, fn.first(y));
  if (op === Op.FSub && fn.op(y) === Op.FNeg) return become(fn, inst, Op.FAdd, x, fn.first(y));
  if (fn.op(y) !== Op.Float) return NO_VALUE;
  const constant = fn.floatValue(y);
  if (op === Op.FMul && constant === 2) return become(fn, inst, Op.FAdd, x, x);
  const exponent = Math.round(Math.log2(Math.abs(constant)));
  if (op === Op.FDiv && Math.abs(exponent) < 100 && 2 ** exponent === Math.abs(constant)) {
    return become(fn, inst, Op.FMul, x, fn.float(fn.type(inst), 1 / constant));
  }
  return NO_VALUE;
}

/** A vector that is put together from constants. */
export function foldVector(fn: Func, inst: Value): Value {
  const op = fn.op(inst);
  if (op !== Op.Splat && op !== Op.InsertLane) return NO_VALUE;
  const scalar = op === Op.Splat ? fn.first(inst) : fn.second(inst);
  if (!isNumber(fn, scalar)) return NO_VALUE;
  const width = BigInt(bitWidth(fn.type(scalar)));
  const lane = (1n << width) - 1n;
  if (op === Op.Splat)
    return fn.fromBits(fn.type(inst), (((1n << 128n) - 1n) / lane) * fn.bits(scalar));
  const shift = width * BigInt(fn.immediate(inst));
  let vector = fn.first(inst);
  while (fn.op(vector) === Op.InsertLane && fn.immediate(vector) < fn.immediate(inst))
    vector = fn.first(vector);
  if (!fn.isConstant(vector)) return NO_VALUE;
  const old = fn.op(vector) === Op.Wide ? fn.bits(vector) : 0n;
  const bits = (old & ~(lane << shift)) | (fn.bits(scalar) << shift);
  if (vector === fn.first(inst)) return fn.fromBits(fn.type(inst), bits);
  return fn.op(vector) === Op.Wide && bits === old ? fn.first(inst) : NO_VALUE;
}

export function simplifyExtractLane(fn: Func, inst: Value): Value {
  const vector = fn.first(inst);
  const lane = fn.immediate(inst);
  switch (fn.op(vector)) {
    case Op.Splat:
      return fn.first(vector);
    case Op.Wide:
      return fn.fromBits(fn.type(inst), fn.bits(vector) >> BigInt(lane * bitWidth(fn.type(inst))));
    case Op.InsertLane:
      if (fn.immediate(vector) === lane) return fn.second(vector);
      fn.setOperand(inst, 0, fn.first(vector));
      return inst;
    case Op.Shuffle: {
      if (isDoubleVector(fn.type(fn.first(vector)))) return NO_VALUE;
      const count = laneCount(fn.type(vector));
      const picked = fn.table(vector)[lane];
      fn.setOperand(inst, 0, picked < count ? fn.first(vector) : fn.second(vector));
      fn.setImmediate(inst, picked % count);
      return inst;
    }
    default:
      return NO_VALUE;
  }
}
