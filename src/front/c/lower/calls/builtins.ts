/** Lowers the built-in operations that the checker leaves in the tree. */

import { NO_VALUE, type Value } from "../../../../ir/ids.ts";
import { Op } from "../../../../ir/ops.ts";
import { bitWidth, integerOfSize, Type } from "../../../../ir/types.ts";
import { QuernError } from "../../../../source/error.ts";
import { Builtin } from "../../tree/builtin.ts";
import type { BuiltinExpr } from "../../tree/expressions.ts";
import type { Context } from "../context.ts";
import { lowerAtomicBuiltin } from "../memory/atomics.ts";
import { allocateStack } from "../memory/variables.ts";
import { lowerValue, temporaryIfInMemory } from "../values/expressions.ts";
import { asReceived } from "../values/halves.ts";
import { lowerShuffle, lowerVectorConversion } from "../values/vectors.ts";
import { currentCopy } from "./forwarding.ts";
import { lowerOverflow } from "./overflow.ts";

const VA_LIST_WORDS = { sysv: 3, aapcs: 4, pointer: 1 } as const;

export function lowerBuiltin(context: Context, expr: BuiltinExpr): Value {
  const { builtin } = expr;
  if (builtin === Builtin.ShuffleVector) return lowerShuffle(context, expr);
  if (builtin === Builtin.ConvertVector) return lowerVectorConversion(context, expr);
  const values = expr.operands.map((operand) => lowerValue(context, operand));
  context.builder.position = expr.position;
  if (builtin >= Builtin.AtomicLoad && builtin <= Builtin.AtomicSignalFence) {
    return lowerAtomicBuiltin(context, expr, values);
  }
  return applyBuiltin(context, expr, values);
}

function applyBuiltin(context: Context, expr: BuiltinExpr, values: readonly Value[]): Value {
  const { builder, flow, fn } = context;
  const [first, second] = values;
  switch (expr.builtin) {
    case Builtin.VaArgPack:
      throw new QuernError(
        "'__builtin_va_arg_pack' must be the last of a call's variable arguments",
        expr.position,
      );
    case Builtin.VaArgPackLength:
      return fn.integer(Type.I32, currentCopy(context, expr.position).types.length);
    case Builtin.VaStart:
      if (context.copy !== null)
        throw new QuernError(
          "'va_start' cannot be used beside '__builtin_va_arg_pack'",
          expr.position,
        );
      return builder.emit(Op.VaStart, Type.Void, first);
    case Builtin.VaArg: {
      const destination = temporaryIfInMemory(context, expr);
      const signature = context.unit.signatures.describe(expr.type, []);
      const value = builder.vaArg(first, signature, destination);
      return destination === NO_VALUE ? asReceived(context, value, expr.type) : destination;
    }
    case Builtin.VaCopy:
      return builder.copy(first, second, VA_LIST_WORDS[fn.target.vaList] * fn.target.pointerSize);
    case Builtin.Alloca:
      context.allocaCount++;
      return allocateStack(context, first, fn.low(second));
    case Builtin.Expect:
      return first;
    case Builtin.IsConstant:
      if (!context.unit.options.optimizes) return fn.zero(Type.I32);
      return builder.emit(Op.IsConstant, Type.I32, first);
    case Builtin.Unreachable:
    case Builtin.Trap:
      flow.halt(expr.builtin === Builtin.Trap ? Op.Trap : Op.Unreachable);
      return NO_VALUE;
    case Builtin.FrameAddress:
      return builder.emit(Op.FrameAddress, Type.Ptr, NO_VALUE, NO_VALUE, fn.low(first));
    case Builtin.ReturnAddress:
      return builder.emit(Op.ReturnAddress, Type.Ptr, NO_VALUE, NO_VALUE, fn.low(first));
    case Builtin.Prefetch:
      return builder.emit(Op.Prefetch, Type.Void, first, NO_VALUE, fn.low(values[2]));
    case Builtin.CountLeadingZeros:
      return countBits(context, Op.LeadingZeros, first);
    case Builtin.CountTrailingZeros:
      return countBits(context, Op.TrailingZeros, first);
    case Builtin.PopCount:
      return countBits(context, Op.PopCount, first);
    case Builtin.ByteSwap:
      return builder.unary(Op.ByteSwap, first);
    case Builtin.FloatAbsolute:
      return builder.unary(Op.FAbs, first);
    case Builtin.CopySign:
      return copySign(context, first, second);
    case Builtin.SignBit:
      return signBit(context, first);
    case Builtin.AddOverflow:
    case Builtin.SubtractOverflow:
    case Builtin.MultiplyOverflow:
      return lowerOverflow(context, expr, values);
    default:
      throw new Error(`built-in ${expr.builtin} has no lowering`);
  }
}

function countBits({ builder }: Context, op: Op, value: Value): Value {
  return builder.resize(Type.I32, builder.unary(op, value), false);
}

/** The bits of an `f32` or `f64` as an integer; `NO_VALUE` for a wider float. */
function floatBits({ builder, fn }: Context, value: Value): Value {
  const size = bitWidth(fn.type(value)) / 8;
  return size > 8 ? NO_VALUE : builder.convert(Op.Bitcast, integerOfSize(size), value);
}

function signBit(context: Context, value: Value): Value {
  const { builder } = context;
  let bits = floatBits(context, value);
  if (bits === NO_VALUE) {
    const address = context.frame.temporary(16, 16);
    builder.store(address, value);
    bits = builder.load(Type.I8, address, bitWidth(context.fn.type(value)) / 8 - 1);
  }
  return builder.withConstant(Op.SLt, bits, 0);
}

export function copySign(context: Context, magnitude: Value, sign: Value): Value {
  const { builder, fn } = context;
  const absolute = builder.unary(Op.FAbs, magnitude);
  const bits = floatBits(context, sign);
  if (bits === NO_VALUE) {
    return builder.select(signBit(context, sign), builder.unary(Op.FNeg, absolute), absolute);
  }
  const type = fn.type(bits);
  const mask = fn.fromBits(type, 1n << BigInt(bitWidth(type) - 1));
  const signOnly = builder.binary(Op.And, bits, mask);
  const joined = builder.binary(Op.Or, floatBits(context, absolute), signOnly);
  return builder.convert(Op.Bitcast, fn.type(magnitude), joined);
}
