/** Exact arithmetic on integer constants. It stays with doubles while they are exact. */
import { type ArithmeticKind, ExprKind, type Integer } from "../tree/expressions.ts";
import type { Type } from "../types/type.ts";

/** The widest integer that a double always holds exactly. */
const SAFE_BITS = 53;

export function fromBigInt(value: bigint): Integer {
  const small = Number(value);
  return Number.isSafeInteger(small) ? small : value;
}

/** Reduces a value to the range of an integer or pointer type, as two's complement does. */
export function wrap(value: Integer, type: Type): Integer {
  const { bits, isSigned } = type;
  if (typeof value === "number") {
    if (bits <= 32) {
      const unused = 32 - bits;
      return isSigned ? (value << unused) >> unused : (value << unused) >>> unused;
    }
    if (bits > SAFE_BITS && (isSigned || value >= 0)) return value;
  }
  const wide = BigInt(value);
  return fromBigInt(isSigned ? BigInt.asIntN(bits, wide) : BigInt.asUintN(bits, wide));
}

export function fits(value: Integer, type: Type): boolean {
  return wrap(value, type) === value;
}

/** Brings a value into the range of a type by moving it to the nearer end. */
export function saturate(value: Integer, type: Type): Integer {
  if (fits(value, type)) return value;
  const limit = 1n << BigInt(type.isSigned ? type.bits - 1 : type.bits);
  if (value > 0) return fromBigInt(limit - 1n);
  return type.isSigned ? fromBigInt(-limit) : 0;
}

/** The result if it is easy to get exactly, or else something that is not a safe integer. */
function calculateSmall(operator: ArithmeticKind, left: number, right: number): number {
  const areWords = (left | 0) === left && (right | 0) === right;
  switch (operator) {
    case ExprKind.Add:
    case ExprKind.PointerAdd:
      return left + right;
    case ExprKind.Subtract:
    case ExprKind.PointerSubtract:
      return left - right;
    case ExprKind.Multiply:
      return left === 0 || right === 0 ? 0 : left * right;
    case ExprKind.Divide:
      return areWords && right > 0 ? (left / right) | 0 : Number.NaN;
    case ExprKind.Remainder:
      return areWords ? (left % right) | 0 : Number.NaN;
    case ExprKind.And:
      return areWords ? left & right : Number.NaN;
    case ExprKind.Or:
      return areWords ? left | right : Number.NaN;
    case ExprKind.Xor:
      return areWords ? left ^ right : Number.NaN;
    case ExprKind.ShiftLeft:
      return right < 31 ? left * (1 << right) : Number.NaN;
    case ExprKind.ShiftRight:
      return areWords && right < 32 ? left >> right : Number.NaN;
  }
}

function calculateBig(operator: ArithmeticKind, left: bigint, right: bigint): bigint {
  switch (operator) {
    case ExprKind.Add:
    case ExprKind.PointerAdd:
      return left + right;
    case ExprKind.Subtract:
    case ExprKind.PointerSubtract:
      return left - right;
    case ExprKind.Multiply:
      return left * right;
    case ExprKind.Divide:
      return left / right;
    case ExprKind.Remainder:
      return left % right;
    case ExprKind.And:
      return left & right;
    case ExprKind.Or:
      return left | right;
    case ExprKind.Xor:
      return left ^ right;
    case ExprKind.ShiftLeft:
      return left << right;
    case ExprKind.ShiftRight:
      return left >> right;
  }
}

/** The mathematical result. A divisor must not be zero, nor a shift count negative or huge. */
export function calculate(operator: ArithmeticKind, left: Integer, right: Integer): Integer {
  if (typeof left === "number" && typeof right === "number") {
    const result = calculateSmall(operator, left, right);
    if (Number.isSafeInteger(result)) return result;
  }
  return fromBigInt(calculateBig(operator, BigInt(left), BigInt(right)));
}

export function compareIntegers(left: Integer, right: Integer): number {
  if (left === right) return 0;
  return left < right ? -1 : 1;
}
