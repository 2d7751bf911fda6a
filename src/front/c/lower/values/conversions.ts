/** Conversions between C's types. */

import type { Value } from "../../../../ir/ids.ts";
import { Op } from "../../../../ir/ops.ts";
import { Type } from "../../../../ir/types.ts";
import { type Type as CType, isHalf, TypeKind } from "../../types/type.ts";
import type { Context } from "../context.ts";
import { extractBits } from "../memory/bit-fields.ts";
import { irType } from "../types.ts";
import { imaginaryPart, makeComplex, realPart } from "./complex.ts";
import { roundToHalf } from "./halves.ts";
import { reinterpret, splat } from "./vectors.ts";

export function convert(context: Context, value: Value, from: CType, to: CType): Value {
  if (isHalf(to)) return toHalf(context, value, from);
  if (from.plain === to.plain || to.kind > TypeKind.Vector) return value;
  if (to.kind === TypeKind.Vector && from.plain === to.base.plain) return splat(context, value, to);
  if (to.kind === TypeKind.Vector || from.kind === TypeKind.Vector) {
    return reinterpret(context, value, from, to);
  }
  if (to.kind === TypeKind.Bool) {
    return context.builder.resize(Type.I8, compareWithZero(context, value, from, false), false);
  }
  if (to.kind === TypeKind.Complex) return toComplex(context, value, from, to);
  if (from.kind === TypeKind.Complex) {
    return convert(context, realPart(context, value, from), from.base, to);
  }
  return convertScalar(context, value, from, to);
}

/** An integer that `float` has to round is far beyond the range of the result. */
function toHalf(context: Context, value: Value, from: CType): Value {
  const part = from.kind === TypeKind.Complex ? from.base : from;
  const real = realPart(context, value, from);
  if (part.kind === TypeKind.Float) return roundToHalf(context, real);
  const op = part.isSigned ? Op.SignedToFloat : Op.UnsignedToFloat;
  return roundToHalf(context, context.builder.convert(op, Type.F32, real));
}

function toComplex(context: Context, value: Value, from: CType, to: CType): Value {
  const part = to.base;
  if (from.kind !== TypeKind.Complex) {
    const zero = context.fn.zero(irType(part));
    return makeComplex(context, to, convert(context, value, from, part), zero);
  }
  const real = convert(context, realPart(context, value, from), from.base, part);
  const imaginary = convert(context, imaginaryPart(context, value, from), from.base, part);
  return makeComplex(context, to, real, imaginary);
}

/** Between real and pointer types. With an IR vector as `type`, it converts every lane. */
export function convertScalar(
  context: Context,
  value: Value,
  from: CType,
  to: CType,
  type = irType(to),
): Value {
  const { builder } = context;
  if (to.kind === TypeKind.Float) {
    const fromInteger = from.isSigned ? Op.SignedToFloat : Op.UnsignedToFloat;
    const op = from.kind === TypeKind.Float ? Op.FloatConvert : fromInteger;
    return builder.convert(op, type, value);
  }
  if (from.kind === TypeKind.Float) {
    return builder.convert(to.isSigned ? Op.FloatToSigned : Op.FloatToUnsigned, type, value);
  }
  if (to.kind === TypeKind.Pointer) {
    if (from.kind === TypeKind.Pointer) return value;
    return builder.convert(Op.Bitcast, type, builder.resize(builder.word, value, from.isSigned));
  }
  if (from.kind !== TypeKind.Pointer) {
    return wrapToWidth(context, builder.resize(type, value, from.isSigned), to);
  }
  // As in GCC, a pointer is sign-extended to a wider integer.
  const address = builder.convert(Op.Bitcast, builder.word, value);
  return wrapToWidth(context, builder.resize(type, address, true), to);
}

/** Brings a value into the range of an integer type that does not use all its bits. */
export function wrapToWidth(context: Context, value: Value, type: CType): Value {
  if (type.kind !== TypeKind.Integer || type.bits === type.size * 8) return value;
  return extractBits(context.builder, value, 0, type.bits, type.isSigned);
}

/** Whether a scalar is zero or, without `isEqual`, whether it is not: an `i32` of 0 or 1. */
export function compareWithZero(
  context: Context,
  value: Value,
  type: CType,
  isEqual: boolean,
): Value {
  const { builder, fn } = context;
  if (type.kind === TypeKind.Complex) {
    const real = compareWithZero(context, realPart(context, value, type), type.base, isEqual);
    const other = compareWithZero(context, imaginaryPart(context, value, type), type.base, isEqual);
    return builder.binary(isEqual ? Op.And : Op.Or, real, other);
  }
  if (fn.op(value) === Op.Integer) {
    return fn.integer(Type.I32, fn.isInteger(value, 0) === isEqual ? 1 : 0);
  }
  const zero = fn.zero(fn.type(value));
  if (type.kind === TypeKind.Float) return builder.binary(isEqual ? Op.FEq : Op.FNe, value, zero);
  return builder.binary(isEqual ? Op.Eq : Op.Ne, value, zero);
}
