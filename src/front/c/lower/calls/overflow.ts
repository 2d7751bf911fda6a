/**
 * `__builtin_add_overflow` and its kin, which work on exact integers whatever their operands' types.
 * The usual case, where everything fits the result's type, uses the IR's overflow tests. Otherwise
 * the exact result is computed as a wide word with a few more bits above it.
 */
import type { Value } from "../../../../ir/ids.ts";
import { Op } from "../../../../ir/ops.ts";
import { Type } from "../../../../ir/types.ts";
import { Builtin } from "../../tree/builtin.ts";
import { type BuiltinExpr, type Expr, ExprKind } from "../../tree/expressions.ts";
import type { Type as CType } from "../../types/type.ts";
import type { Context } from "../context.ts";
import { placeAt, store } from "../memory/places.ts";
import { irType } from "../types.ts";
import { wrapToWidth } from "../values/conversions.ts";

/** The integer `low - (borrow << width)`, where `low` is unsigned and `borrow` a small `i32`. */
interface Exact {
  readonly low: Value;
  readonly borrow: Value;
}

export function lowerOverflow(
  context: Context,
  { builtin, operands }: BuiltinExpr,
  values: readonly Value[],
): Value {
  const { builder } = context;
  const type = operands[2].type.base;
  const sum = builtin === Builtin.AddOverflow ? Op.Add : Op.Sub;
  const op = builtin === Builtin.MultiplyOverflow ? Op.Mul : sum;
  const operand = (index: number, to: Type): Value =>
    builder.resize(to, values[index], operands[index].type.isSigned);
  const destination = placeAt(type, values[2]);

  const isWord = type.bits === 32 || type.bits === 64;
  if (isWord && alwaysFits(operands[0], type) && alwaysFits(operands[1], type)) {
    const left = operand(0, irType(type));
    const right = operand(1, irType(type));
    const result = builder.binary(op, left, right);
    store(context, destination, result);
    if (type.isSigned) return builder.binary(signedTest(op), left, right);
    return unsignedOverflows(context, op, left, right, result);
  }

  const isHuge = Math.max(type.size, operands[0].type.size, operands[1].type.size) > 8;
  const wide = isHuge ? Type.I128 : Type.I64;
  const left = exact(context, operand(0, wide), operands[0].type);
  const right = exact(context, operand(1, wide), operands[1].type);
  const whole = (op === Op.Mul ? multiply : addOrSubtract)(context, left, right, op);
  const result = wrapToWidth(context, builder.resize(irType(type), whole.low, false), type);
  store(context, destination, result);
  const kept = exact(context, builder.resize(wide, result, type.isSigned), type);
  const lowDiffers = builder.binary(Op.Ne, kept.low, whole.low);
  return builder.binary(Op.Or, lowDiffers, builder.binary(Op.Ne, kept.borrow, whole.borrow));
}

function alwaysFits(operand: Expr, type: CType): boolean {
  const valueBits = type.bits - (type.isSigned ? 1 : 0);
  if (operand.kind === ExprKind.Integer && operand.value >= 0)
    return operand.value < 2 ** valueBits;
  const { bits, isSigned } = operand.type;
  return isSigned ? type.isSigned && bits <= type.bits : bits <= valueBits;
}

function signedTest(op: Op): Op {
  if (op === Op.Mul) return Op.SMulOverflows;
  return op === Op.Add ? Op.SAddOverflows : Op.SSubOverflows;
}

function unsignedOverflows(
  { builder, fn }: Context,
  op: Op,
  left: Value,
  right: Value,
  result: Value,
): Value {
  if (op === Op.Add) return builder.binary(Op.ULt, result, left);
  if (op === Op.Sub) return builder.binary(Op.ULt, left, right);
  if (fn.type(left) !== Type.I128) return builder.binary(Op.UMulOverflows, left, right);
  const isNonzero = builder.withConstant(Op.Ne, left, 0);
  const divisor = builder.select(isNonzero, left, fn.integer(Type.I128, 1));
  const differs = builder.binary(Op.Ne, builder.binary(Op.UDiv, result, divisor), right);
  return builder.binary(Op.And, isNonzero, differs);
}

function exact({ builder, fn }: Context, low: Value, type: CType): Exact {
  return { low, borrow: type.isSigned ? builder.withConstant(Op.SLt, low, 0) : fn.zero(Type.I32) };
}

function addOrSubtract(context: Context, left: Exact, right: Exact, op: Op): Exact {
  const { builder } = context;
  const low = builder.binary(op, left.low, right.low);
  const carry = unsignedOverflows(context, op, left.low, right.low, low);
  const borrows = builder.binary(op, left.borrow, right.borrow);
  return { low, borrow: builder.binary(op === Op.Add ? Op.Sub : Op.Add, borrows, carry) };
}

/** Multiplies the magnitudes. A product that overflows gets a borrow that no result can have. */
function multiply(context: Context, left: Exact, right: Exact): Exact {
  const { builder } = context;
  const negatedIf = (condition: Value, value: Value): Value =>
    builder.select(condition, builder.unary(Op.Neg, value), value);
  const first = negatedIf(left.borrow, left.low);
  const second = negatedIf(right.borrow, right.low);
  const product = builder.binary(Op.Mul, first, second);
  const isLost = unsignedOverflows(context, Op.Mul, first, second, product);
  const signsDiffer = builder.binary(Op.Xor, left.borrow, right.borrow);
  const isNegative = builder.binary(Op.And, signsDiffer, builder.withConstant(Op.Ne, product, 0));
  const borrow = builder.binary(Op.Or, isNegative, builder.withConstant(Op.Shl, isLost, 1));
  return { low: negatedIf(signsDiffer, product), borrow };
}
