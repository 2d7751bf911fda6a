/** Reading and writing some of the bytes of a scalar that stands for memory. Little-endian. */
import type { Builder } from "../../ir/builder.ts";
import type { Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { integerOfSize, isVector, laneType, sizeOf, Type, vectorOf } from "../../ir/types.ts";

/** Whether the two functions below can take `part` at `offset` in `whole`. */
export function isPieceOf(builder: Builder, part: Type, offset: number, whole: Type): boolean {
  const { target } = builder.fn;
  const size = sizeOf(part, target);
  const wholeSize = sizeOf(whole, target);
  if (offset < 0 || offset + size > wholeSize) return false;
  if (part === whole) return true;
  if (part === Type.F80 || whole === Type.F80) return false;
  return wholeSize <= 8 || size === wholeSize || offset % size === 0;
}

export function extractPiece(builder: Builder, whole: Value, offset: number, type: Type): Value {
  const { fn } = builder;
  const size = sizeOf(type, fn.target);
  if (size === sizeOf(fn.type(whole), fn.target)) return builder.convert(Op.Bitcast, type, whole);
  if (hasLanes(fn.type(whole))) {
    const lanes = builder.convert(Op.Bitcast, lanesOf(type, size), whole);
    const lane = builder.emit(
      Op.ExtractLane,
      laneType(fn.type(lanes)),
      lanes,
      undefined,
      offset / size,
    );
    return builder.convert(Op.Bitcast, type, lane);
  }
  const bits = asInteger(builder, whole);
  const shifted = offset === 0 ? bits : builder.withConstant(Op.LShr, bits, offset * 8);
  const narrow = builder.convert(Op.Truncate, integerOfSize(size), shifted);
  return builder.convert(Op.Bitcast, type, narrow);
}

export function insertPiece(builder: Builder, whole: Value, offset: number, part: Value): Value {
  const { fn } = builder;
  const type = fn.type(whole);
  const size = sizeOf(fn.type(part), fn.target);
  if (hasLanes(type)) {
    const lanes = builder.convert(Op.Bitcast, lanesOf(fn.type(part), size), whole);
    const lane = builder.convert(Op.Bitcast, laneType(fn.type(lanes)), part);
    const changed = builder.emit(Op.InsertLane, fn.type(lanes), lanes, lane, offset / size);
    return builder.convert(Op.Bitcast, type, changed);
  }
  const bits = asInteger(builder, whole);
  const integer = fn.type(bits);
  const hole = ((1n << BigInt(size * 8)) - 1n) << BigInt(offset * 8);
  const kept = builder.binary(Op.And, bits, fn.fromBits(integer, ~hole));
  const wide = builder.convert(Op.ZeroExtend, integer, asInteger(builder, part));
  const placed = offset === 0 ? wide : builder.withConstant(Op.Shl, wide, offset * 8);
  return builder.convert(Op.Bitcast, type, builder.binary(Op.Or, kept, placed));
}

/** A value of the type with the same `i8` in every byte. */
export function repeatByte(builder: Builder, byte: Value, type: Type): Value {
  const { fn } = builder;
  const size = sizeOf(type, fn.target);
  const ones = ((1n << BigInt(size * 8)) - 1n) / 255n;
  if (fn.op(byte) === Op.Integer) return fn.fromBits(type, ones * fn.bits(byte));
  if (size === 16)
    return builder.convert(Op.Bitcast, type, builder.emit(Op.Splat, Type.I8x16, byte));
  const wide = builder.convert(Op.ZeroExtend, integerOfSize(size), byte);
  const bits = builder.binary(Op.Mul, wide, fn.fromBits(fn.type(wide), ones));
  return builder.convert(Op.Bitcast, type, bits);
}

/** An `f128` is taken apart as a vector, since no `i128` may appear once those have been split. */
function hasLanes(type: Type): boolean {
  return type === Type.F128 || isVector(type);
}

function lanesOf(type: Type, size: number): Type {
  return vectorOf(type === Type.Ptr ? integerOfSize(size) : type);
}

function asInteger(builder: Builder, value: Value): Value {
  const { fn } = builder;
  return builder.convert(Op.Bitcast, integerOfSize(sizeOf(fn.type(value), fn.target)), value);
}
