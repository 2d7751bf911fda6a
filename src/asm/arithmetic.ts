/** The 64-bit arithmetic of assembly expressions. */

/** A `bigint` only when a `number` cannot hold the value, which is rare. */
export type Integer = number | bigint;

export enum Operator {
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  Or,
  And,
  Xor,
  OrNot,
  Add,
  Subtract,
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  LogicalAnd,
  LogicalOr,
}

export function normalise(value: bigint): Integer {
  const small = Number(value);
  return Number.isSafeInteger(small) ? small : value;
}

/** Cuts a literal, which may be as wide as `.octa` allows, to a signed 64-bit value. */
export function wrap(value: Integer): Integer {
  return typeof value === "number" ? value : normalise(BigInt.asIntN(64, value));
}

/** Whether `size` bytes hold the value as signed, as unsigned, or as a complemented mask. */
export function fitsIn(value: Integer, size: number): boolean {
  if (size >= 8) return true;
  const limit = size === 4 ? 0x100000000 : 1 << (size * 8);
  const wrapped = wrap(value);
  return wrapped < limit && wrapped >= -limit;
}

export function lowHalf(value: Integer): number {
  return typeof value === "number" ? value | 0 : Number(BigInt.asIntN(32, value));
}

export function highHalf(value: Integer): number {
  return typeof value === "number" ? Math.floor(value / 2 ** 32) | 0 : lowHalf(value >> 32n);
}

/** The caller checks for division by zero. */
export function calculate(operator: Operator, left: Integer, right: Integer): Integer {
  if (typeof left === "number" && typeof right === "number") {
    if (operator === Operator.Add && Number.isSafeInteger(left + right)) return left + right;
    if (operator === Operator.Subtract && Number.isSafeInteger(left - right)) return left - right;
  }
  return wrap(calculateWide(operator, BigInt(wrap(left)), BigInt(wrap(right))));
}

/** A true comparison gives -1, but a true `&&` or `||` gives 1. */
function calculateWide(operator: Operator, left: bigint, right: bigint): bigint {
  switch (operator) {
    case Operator.Multiply:
      return left * right;
    case Operator.Divide:
      return left / right;
    case Operator.Remainder:
      return left % right;
    case Operator.ShiftLeft:
      return right < 0n || right > 63n ? 0n : left << right;
    case Operator.ShiftRight:
      return right < 0n || right > 63n ? 0n : BigInt.asUintN(64, left) >> right;
    case Operator.Or:
      return left | right;
    case Operator.And:
      return left & right;
    case Operator.Xor:
      return left ^ right;
    case Operator.OrNot:
      return left | ~right;
    case Operator.Add:
      return left + right;
    case Operator.Subtract:
      return left - right;
    case Operator.Equal:
      return -BigInt(left === right);
    case Operator.NotEqual:
      return -BigInt(left !== right);
    case Operator.Less:
      return -BigInt(left < right);
    case Operator.LessOrEqual:
      return -BigInt(left <= right);
    case Operator.Greater:
      return -BigInt(left > right);
    case Operator.GreaterOrEqual:
      return -BigInt(left >= right);
    case Operator.LogicalAnd:
      return BigInt(left !== 0n && right !== 0n);
    case Operator.LogicalOr:
      return BigInt(left !== 0n || right !== 0n);
  }
}
