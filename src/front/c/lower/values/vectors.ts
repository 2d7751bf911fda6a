/**
 * GNU vectors of any size. The IR has only 128-bit ones, so the others are held in memory and
 * worked on in pieces: wider ones as several IR vectors, narrower ones lane by lane.
 */
import { NO_VALUE, type Value } from "../../../../ir/ids.ts";
import { Op } from "../../../../ir/ops.ts";
import { isVector, Type } from "../../../../ir/types.ts";
import {
  type BinaryExpr,
  type BinaryKind,
  type BuiltinExpr,
  type Expr,
  ExprKind,
} from "../../tree/expressions.ts";
import { type Type as CType, isVolatile } from "../../types/type.ts";
import type { Context } from "../context.ts";
import { load, lowerPlace, spill, store } from "../memory/places.ts";
import { irType, isInMemory, pieceType, VECTOR_SIZE } from "../types.ts";
import { isComparison, isShift, scalarBinary, scalarUnary } from "./arithmetic.ts";
import { convertScalar } from "./conversions.ts";
import { lowerValue } from "./expressions.ts";

function pieceSize(type: CType): number {
  return isVector(pieceType(type)) ? VECTOR_SIZE : type.base.size;
}

function pieceAt(context: Context, value: Value, type: CType, offset: number): Value {
  return isInMemory(type) ? context.builder.load(pieceType(type), value, offset) : value;
}

/** The vector whose piece at each byte offset is given by `makePiece`. */
function fromPieces(context: Context, type: CType, makePiece: (offset: number) => Value): Value {
  if (!isInMemory(type)) return makePiece(0);
  const address = context.frame.temporaryFor(type);
  for (let offset = 0; offset < type.size; offset += pieceSize(type)) {
    context.builder.store(address, makePiece(offset), offset);
  }
  return address;
}

function laneAt(context: Context, value: Value, type: CType, index: number): Value {
  const lane = irType(type.base);
  if (isInMemory(type)) return context.builder.load(lane, value, index * type.base.size);
  return context.builder.emit(Op.ExtractLane, lane, value, NO_VALUE, index);
}

export function vectorFromLanes(context: Context, type: CType, lanes: readonly Value[]): Value {
  const { size } = type.base;
  const piece = pieceType(type);
  return fromPieces(context, type, (offset) => {
    if (!isVector(piece)) return lanes[offset / size];
    return buildPiece(context, piece, lanes.slice(offset / size, (offset + VECTOR_SIZE) / size));
  });
}

function buildPiece(context: Context, type: Type, lanes: readonly Value[]): Value {
  const { builder, fn } = context;
  const isKnown = (lane: Value): boolean => fn.op(lane) === Op.Integer || fn.op(lane) === Op.Float;
  if (!isKnown(lanes[0]) && lanes.every((lane) => lane === lanes[0])) {
    return builder.emit(Op.Splat, type, lanes[0]);
  }
  const width = BigInt((VECTOR_SIZE * 8) / lanes.length);
  const known = lanes.reduceRight(
    (bits, lane) => (bits << width) | (isKnown(lane) ? fn.bits(lane) : 0n),
    0n,
  );
  let vector = fn.fromBits(type, known);
  for (let index = 0; index < lanes.length; index++) {
    const lane = lanes[index];
    if (!isKnown(lane)) vector = builder.emit(Op.InsertLane, type, vector, lane, index);
  }
  return vector;
}

export function splat(context: Context, element: Value, type: CType): Value {
  return vectorFromLanes(context, type, new Array<Value>(type.length).fill(element));
}

/** The same bits as another type of the same size. */
export function reinterpret(context: Context, value: Value, from: CType, to: CType): Value {
  const { builder } = context;
  if (isInMemory(to)) return spill(context, value, from);
  if (isInMemory(from)) return builder.load(irType(to), value);
  return builder.convert(Op.Bitcast, irType(to), value);
}

export function vectorUnary(context: Context, negates: boolean, type: CType, value: Value): Value {
  return fromPieces(context, type, (offset) =>
    scalarUnary(context, negates, type.base, pieceAt(context, value, type, offset)),
  );
}

export function vectorBinary(
  context: Context,
  kind: BinaryKind,
  resultType: CType,
  type: CType,
  left: Value,
  right: Value,
): Value {
  const { builder } = context;
  const isWhole = isVector(pieceType(type));
  return fromPieces(context, resultType, (offset) => {
    const first = pieceAt(context, left, type, offset);
    const piece = pieceAt(context, right, type, offset);
    const second = isShift(kind) && isWhole ? uniformCount(context, piece, type) : piece;
    const result = scalarBinary(context, kind, type.base, first, second);
    if (isWhole || !isComparison(kind)) return result;
    return builder.resize(irType(resultType.base), builder.unary(Op.Neg, result), true);
  });
}

/** The one count of a shift whose lanes all move alike, as CPUs prefer; or else the vector. */
function uniformCount(context: Context, counts: Value, type: CType): Value {
  const { fn } = context;
  if (fn.op(counts) === Op.Splat) return fn.first(counts);
  if (fn.op(counts) !== Op.Wide) return counts;
  const bits = fn.bits(counts);
  const width = type.base.size * 8;
  const isUniform = bits >> BigInt(width) === BigInt.asUintN(VECTOR_SIZE * 8 - width, bits);
  return isUniform ? fn.fromBits(Type.I32, BigInt.asUintN(width, bits)) : counts;
}

/** The index of `v[i]` if it is a constant within an IR vector, or else -1. */
function fixedLane({ left, right }: BinaryExpr): number {
  if (right.kind !== ExprKind.Integer || isInMemory(left.type) || isVolatile(left.type)) return -1;
  return right.value >= 0 && right.value < left.type.length ? Number(right.value) : -1;
}

export function lowerLane(context: Context, expr: BinaryExpr): Value {
  const index = fixedLane(expr);
  if (index < 0) return load(context, lowerPlace(context, expr));
  return laneAt(context, lowerValue(context, expr.left), expr.left.type, index);
}

/** Sets a lane of a variable by rewriting all of it, so that it can stay in a register. */
export function storeLane(context: Context, target: Expr, value: Value): boolean {
  if (target.kind !== ExprKind.Lane || target.left.kind !== ExprKind.Local) return false;
  const index = fixedLane(target);
  if (index < 0 || target.left.local.isAddressTaken) return false;
  const place = lowerPlace(context, target.left);
  const old = load(context, place);
  store(context, place, context.builder.emit(Op.InsertLane, irType(place.type), old, value, index));
  return true;
}

export function lowerShuffle(context: Context, { operands, type }: BuiltinExpr): Value {
  const [left, right, ...picks] = operands.map((operand) => lowerValue(context, operand));
  const indexes = picks.map((pick) => Math.max(context.fn.low(pick), 0));
  const leftType = operands[0].type;
  const rightType = operands[1].type;
  if (![type, leftType, rightType].some(isInMemory)) {
    return context.builder.shuffle(left, right, indexes);
  }
  const lanes = indexes.map((index) =>
    index < leftType.length
      ? laneAt(context, left, leftType, index)
      : laneAt(context, right, rightType, index - leftType.length),
  );
  return vectorFromLanes(context, type, lanes);
}

export function lowerVectorConversion(context: Context, { operands, type }: BuiltinExpr): Value {
  const from = operands[0].type;
  const value = lowerValue(context, operands[0]);
  if (from.size === type.size) {
    return fromPieces(context, type, (offset) => {
      const piece = pieceAt(context, value, from, offset);
      return convertScalar(context, piece, from.base, type.base, pieceType(type));
    });
  }
  const lanes = Array.from({ length: type.length }, (_, index) =>
    convertScalar(context, laneAt(context, value, from, index), from.base, type.base),
  );
  return vectorFromLanes(context, type, lanes);
}
