/**
 * Builds operators whose operands already have the right types, and folds them where the operands
 * are constants. Folding as the tree is built is all that an integer constant expression needs.
 */
import {
  floatAdd,
  floatClass,
  floatCompare,
  floatConvert,
  floatDivide,
  floatFromInteger,
  floatIsNegative,
  floatMultiply,
  floatNegate,
  floatSubtract,
  floatToInteger,
} from "../../../ir/softfloat.ts";
import { binaryExpr, floatExpr, integerExpr, unaryExpr } from "../tree/build.ts";
import {
  type ArithmeticKind,
  type ComparisonKind,
  type Expr,
  ExprKind,
  type FloatExpr,
  type Integer,
} from "../tree/expressions.ts";
import { type Type, TypeKind } from "../types/type.ts";
import { calculate, compareIntegers, fromBigInt, saturate, wrap } from "./integers.ts";

export function isConstant(expr: Expr): boolean {
  return expr.kind === ExprKind.Integer || expr.kind === ExprKind.Float;
}

/** Whether a constant is non-zero; null for anything that is not a constant. */
export function truthOf(expr: Expr): boolean | null {
  if (expr.kind === ExprKind.Integer) return expr.value !== 0;
  if (expr.kind === ExprKind.Float) return floatClass(expr.type.format, expr.bits) !== "zero";
  return null;
}

/** C leaves a value that does not fit undefined; GCC takes the nearest one that does. */
function truncate(expr: FloatExpr, type: Type): Integer {
  const { format } = expr.type;
  const whole = floatToInteger(format, expr.bits);
  if (whole !== null) return saturate(fromBigInt(whole), type);
  if (floatClass(format, expr.bits) === "nan") return 0;
  return saturate((floatIsNegative(format, expr.bits) ? -1n : 1n) << BigInt(type.bits), type);
}

/** A conversion, which is never an lvalue, even if the type stays the same. */
export function foldConversion(expr: Expr, type: Type, position: number): Expr {
  if (expr.kind === ExprKind.Integer || expr.kind === ExprKind.Float) {
    const isInteger = expr.kind === ExprKind.Integer;
    switch (type.kind) {
      case TypeKind.Bool:
        return integerExpr(type, position, truthOf(expr) ? 1 : 0);
      case TypeKind.Integer:
      case TypeKind.Pointer:
        return integerExpr(
          type,
          position,
          isInteger ? wrap(expr.value, type) : truncate(expr, type),
        );
      case TypeKind.Float: {
        const bits = isInteger
          ? floatFromInteger(type.format, BigInt(expr.value))
          : floatConvert(expr.type.format, type.format, expr.bits);
        return floatExpr(type, position, bits);
      }
    }
  }
  return unaryExpr(ExprKind.Convert, type, position, expr);
}

/** An implicit conversion. It has the position of its operand, which tells it from a cast. */
export function convert(expr: Expr, type: Type): Expr {
  const { plain } = type;
  return expr.type.plain === plain ? expr : foldConversion(expr, plain, expr.position);
}

export function foldNegation(operand: Expr, position: number): Expr {
  const type = operand.type.plain;
  if (operand.kind === ExprKind.Integer) {
    return integerExpr(type, position, wrap(calculate(ExprKind.Subtract, 0, operand.value), type));
  }
  if (operand.kind === ExprKind.Float) {
    return floatExpr(type, position, floatNegate(type.format, operand.bits));
  }
  return unaryExpr(ExprKind.Negate, type, position, operand);
}

export function foldComplement(operand: Expr, position: number): Expr {
  const type = operand.type.plain;
  if (operand.kind !== ExprKind.Integer)
    return unaryExpr(ExprKind.Complement, type, position, operand);
  return integerExpr(type, position, wrap(calculate(ExprKind.Subtract, -1, operand.value), type));
}

export function foldNot(int: Type, position: number, operand: Expr): Expr {
  const truth = truthOf(operand);
  if (truth === null) return unaryExpr(ExprKind.Not, int, position, operand);
  return integerExpr(int, position, truth ? 0 : 1);
}

/** Null where the operation is undefined and may trap. */
function integerResult(
  operator: ArithmeticKind,
  type: Type,
  left: Integer,
  right: Integer,
): Integer | null {
  switch (operator) {
    case ExprKind.Divide:
    case ExprKind.Remainder:
      return right === 0 ? null : calculate(operator, left, right);
    case ExprKind.ShiftLeft:
    case ExprKind.ShiftRight:
      return right < 0 ? null : calculate(operator, left, right > type.bits ? type.bits : right);
    case ExprKind.PointerAdd:
    case ExprKind.PointerSubtract:
      if (type.base.sizeVariable !== null) return null;
      return calculate(operator, left, calculate(ExprKind.Multiply, right, type.base.size));
    default:
      return calculate(operator, left, right);
  }
}

export function floatResult(operator: ArithmeticKind, left: FloatExpr, right: FloatExpr): bigint {
  const { format } = left.type;
  if (operator === ExprKind.Add) return floatAdd(format, left.bits, right.bits);
  if (operator === ExprKind.Subtract) return floatSubtract(format, left.bits, right.bits);
  if (operator === ExprKind.Multiply) return floatMultiply(format, left.bits, right.bits);
  return floatDivide(format, left.bits, right.bits);
}

export function foldArithmetic(
  operator: ArithmeticKind,
  type: Type,
  position: number,
  left: Expr,
  right: Expr,
): Expr {
  if (left.kind === ExprKind.Integer && right.kind === ExprKind.Integer) {
    const value = integerResult(operator, type, left.value, right.value);
    if (value !== null) return integerExpr(type, position, wrap(value, type));
  } else if (left.kind === ExprKind.Float && right.kind === ExprKind.Float) {
    const bits = floatResult(operator, left, right);
    const category = floatClass(type.format, bits);
    // The program may be counting on the exception that such a result raises when it runs.
    if (category !== "nan" && category !== "infinite") return floatExpr(type, position, bits);
  }
  return binaryExpr(operator, type, position, left, right);
}

function holds(operator: ComparisonKind, order: number): boolean {
  switch (operator) {
    case ExprKind.Equal:
      return order === 0;
    case ExprKind.NotEqual:
      return order !== 0;
    case ExprKind.Less:
      return order < 0;
    case ExprKind.LessEqual:
      return order <= 0;
    case ExprKind.Greater:
      return order > 0;
    case ExprKind.GreaterEqual:
      return order >= 0;
  }
}

export function foldComparison(
  operator: ComparisonKind,
  int: Type,
  position: number,
  left: Expr,
  right: Expr,
): Expr {
  let order: number;
  if (left.kind === ExprKind.Integer && right.kind === ExprKind.Integer) {
    order = compareIntegers(left.value, right.value);
  } else if (left.kind === ExprKind.Float && right.kind === ExprKind.Float) {
    order = floatCompare(left.type.format, left.bits, right.bits);
  } else {
    return binaryExpr(operator, int, position, left, right);
  }
  return integerExpr(int, position, holds(operator, order) ? 1 : 0);
}

export function foldLogical(
  operator: ExprKind.LogicalAnd | ExprKind.LogicalOr,
  int: Type,
  position: number,
  left: Expr,
  right: Expr,
): Expr {
  let truth = truthOf(left);
  if (truth === (operator === ExprKind.LogicalAnd)) truth = truthOf(right);
  if (truth === null) return binaryExpr(operator, int, position, left, right);
  return integerExpr(int, position, truth ? 1 : 0);
}
