/** C's operators, applied to values that have already been computed. */
import type { Value } from "../../../../ir/ids.ts";
import { Arithmetic, Op } from "../../../../ir/ops.ts";
import { bitWidth, isVector, Type } from "../../../../ir/types.ts";
import { type BinaryKind, ExprKind } from "../../tree/expressions.ts";
import { type Type as CType, TypeKind, UNKNOWN } from "../../types/type.ts";
import type { Context } from "../context.ts";
import { lowerSize } from "../memory/variables.ts";
import { isPowerOfTwo } from "../types.ts";
import { complexBinary, complexUnary, makeComplex } from "./complex.ts";
import { wrapToWidth } from "./conversions.ts";
import { vectorBinary, vectorUnary } from "./vectors.ts";

/** For each operator from `Add` to `GreaterEqual`: its op on signed, unsigned and floating types. */
const OPERATORS: readonly (readonly [Op, Op, Op])[] = [
  [Op.Add, Op.Add, Op.FAdd],
  [Op.Sub, Op.Sub, Op.FSub],
  [Op.Mul, Op.Mul, Op.FMul],
  [Op.SDiv, Op.UDiv, Op.FDiv],
  [Op.SRem, Op.URem, Op.Nop],
  [Op.And, Op.And, Op.Nop],
  [Op.Or, Op.Or, Op.Nop],
  [Op.Xor, Op.Xor, Op.Nop],
  [Op.Shl, Op.Shl, Op.Nop],
  [Op.AShr, Op.LShr, Op.Nop],
  [Op.Eq, Op.Eq, Op.FEq],
  [Op.Ne, Op.Ne, Op.FNe],
  [Op.SLt, Op.ULt, Op.FLt],
  [Op.SLe, Op.ULe, Op.FLe],
  [Op.SGt, Op.UGt, Op.FGt],
  [Op.SGe, Op.UGe, Op.FGe],
];

export function isComparison(kind: BinaryKind): boolean {
  return kind >= ExprKind.Equal && kind <= ExprKind.GreaterEqual;
}

export function isShift(kind: BinaryKind): boolean {
  return kind === ExprKind.ShiftLeft || kind === ExprKind.ShiftRight;
}

/** Any binary operator that evaluates both operands. `type` is that of the result. */
export function applyBinary(
  context: Context,
  kind: BinaryKind,
  type: CType,
  left: Value,
  leftType: CType,
  right: Value,
  rightType: CType,
): Value {
  const { builder, fn } = context;
  switch (kind) {
    case ExprKind.PointerAdd:
      return builder.ptrAdd(left, scaleIndex(context, right, type.base));
    case ExprKind.PointerSubtract: {
      const bytes = scaleIndex(context, right, type.base);
      if (fn.isSmallInteger(bytes)) return builder.offset(left, 0 - fn.low(bytes));
      return builder.ptrAdd(left, builder.unary(Op.Neg, bytes));
    }
    case ExprKind.PointerDifference:
      return pointerDifference(context, left, right, leftType.base);
    case ExprKind.MakeComplex:
      return makeComplex(context, type, left, right);
  }
  if (leftType.kind === TypeKind.Complex || rightType.kind === TypeKind.Complex) {
    return complexBinary(context, kind, left, leftType, right, rightType);
  }
  if (leftType.kind === TypeKind.Vector) {
    return vectorBinary(context, kind, type, leftType, left, right);
  }
  return scalarBinary(context, kind, leftType, left, right, overflowRule(context, leftType));
}

function overflowRule(context: Context, type: CType): Arithmetic {
  const isUndefined = type.isSigned && !context.unit.options.wrapsSigned;
  const isOrdinary = type.kind === TypeKind.Integer && type.bits === type.size * 8;
  return isUndefined && isOrdinary ? Arithmetic.NoSignedWrap : Arithmetic.Wraps;
}

/** An operator on two values of a real or pointer type, or on two IR vectors of that type. */
export function scalarBinary(
  context: Context,
  kind: BinaryKind,
  type: CType,
  left: Value,
  right: Value,
  overflow = Arithmetic.Wraps,
): Value {
  const { builder, fn } = context;
  const column = type.kind === TypeKind.Float ? 2 : type.isSigned ? 0 : 1;
  const op = OPERATORS[kind - ExprKind.Add][column];
  if (isComparison(kind)) return builder.binary(op, left, right);
  const isCount = isShift(kind) && !isVector(fn.type(right));
  const operand = isCount ? shiftCount(context, right) : right;
  const mustFit = kind === ExprKind.ShiftLeft && context.unit.options.statesDuties;
  const flags = kind <= ExprKind.Multiply || mustFit ? overflow : Arithmetic.Wraps;
  return wrapToWidth(context, builder.binary(op, left, operand, flags), type);
}

/** In a checked build, a count that is out of range must still be so as an `i32`. */
function shiftCount({ builder, fn, unit }: Context, count: Value): Value {
  const narrow = builder.resize(Type.I32, count, false);
  if (!unit.options.statesDuties || fn.type(count) <= Type.I32) return narrow;
  const whole = builder.resize(fn.type(count), narrow, true);
  if (whole === count) return narrow;
  return builder.select(
    builder.binary(Op.Eq, whole, count),
    narrow,
    fn.integer(Type.I32, 2 ** 31 - 1),
  );
}

/** `-` or `~`. */
export function applyUnary(context: Context, negates: boolean, type: CType, value: Value): Value {
  if (type.kind === TypeKind.Complex) return complexUnary(context, negates, type, value);
  if (type.kind === TypeKind.Vector) return vectorUnary(context, negates, type, value);
  return scalarUnary(context, negates, type, value, overflowRule(context, type));
}

export function scalarUnary(
  context: Context,
  negates: boolean,
  type: CType,
  value: Value,
  overflow = Arithmetic.Wraps,
): Value {
  const { builder } = context;
  if (type.kind === TypeKind.Float) return builder.unary(Op.FNeg, value);
  const result = negates ? builder.unary(Op.Neg, value, overflow) : builder.unary(Op.Not, value);
  return wrapToWidth(context, result, type);
}

/** The bytes that `index` elements take. */
export function scaleIndex(context: Context, index: Value, element: CType): Value {
  const { builder, fn } = context;
  const { size } = element;
  if (size === 1) return index;
  if (size !== UNKNOWN && fn.isSmallInteger(index) && Number.isSafeInteger(fn.low(index) * size)) {
    return fn.integer(builder.word, fn.low(index) * size);
  }
  if (isPowerOfTwo(size)) return builder.withConstant(Op.Shl, index, 31 - Math.clz32(size));
  return builder.binary(Op.Mul, index, lowerSize(context, element));
}

function pointerDifference(context: Context, left: Value, right: Value, element: CType): Value {
  const { builder, fn } = context;
  const { word } = builder;
  const end = builder.convert(Op.Bitcast, word, left);
  const bytes = builder.binary(Op.Sub, end, builder.convert(Op.Bitcast, word, right));
  if (element.size === UNKNOWN) return builder.binary(Op.SDiv, bytes, lowerSize(context, element));
  // The division is exact, so a shift and a multiplication by the odd part's inverse will do.
  let odd = element.size;
  let shift = 0;
  for (; odd > 1 && odd % 2 === 0; odd /= 2) shift++;
  const reduced = shift === 0 ? bytes : builder.withConstant(Op.AShr, bytes, shift);
  if (odd <= 1) return reduced;
  return builder.binary(Op.Mul, reduced, fn.fromBits(word, inverse(BigInt(odd), bitWidth(word))));
}

/** The inverse of an odd number modulo `2 ** bits`. Each Newton step doubles the correct bits. */
function inverse(odd: bigint, bits: number): bigint {
  let result = odd;
  for (let correct = 3; correct < bits; correct *= 2) {
    result = BigInt.asUintN(bits, result * (2n - odd * result));
  }
  return result;
}
