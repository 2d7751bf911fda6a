/** Evaluates pure scalar operations on constants, exactly as the targets would at run time. */
import { NO_VALUE, type Value } from "./ids.ts";
import { isIntegerComparison, Op } from "./ops.ts";
import {
  type FloatFormat,
  floatAbsolute,
  floatAdd,
  floatClass,
  floatCompare,
  floatConvert,
  floatDivide,
  floatFromInteger,
  floatMultiply,
  floatNegate,
  floatSubtract,
  floatToInteger,
} from "./softfloat.ts";
import { isFloat, isVector, sizeOf, Type } from "./types.ts";
import type { ValueTable } from "./values.ts";

const FORMATS: readonly FloatFormat[] = ["f32", "f64", "f80", "f128"];

/** Whether the value is a constant whose bits are known, unlike an address. */
export function isNumber(table: ValueTable, value: Value): boolean {
  const op = table.op(value);
  return op >= Op.Integer && op <= Op.Wide;
}

/**
 * The constant of type `type` that the op gives for one or two numbers, or `NO_VALUE` if it would
 * trap, is unspecified, or is not worth knowing.
 */
export function fold(table: ValueTable, op: Op, type: Type, left: Value, right = left): Value {
  if (op === Op.Bitcast) return table.fromBits(type, table.bits(left));
  if (op === Op.CellAddress || op === Op.CellOf) return NO_VALUE;
  const operandType = table.type(left);
  if (isVector(operandType) || isVector(type)) return NO_VALUE;
  if (isFloat(operandType)) return foldFloat(table, op, type, left, right);
  if (table.isSmallInteger(left) && table.isSmallInteger(right) && !isFloat(type)) {
    const result = foldSmall(op, table.low(left), table.low(right));
    if (Number.isSafeInteger(result)) return table.integer(type, result);
  }
  const width = sizeOf(operandType, table.target) * 8;
  const a = table.bits(left);
  if (op === Op.SignedToFloat || op === Op.UnsignedToFloat) {
    const value = op === Op.SignedToFloat ? BigInt.asIntN(width, a) : a;
    return table.fromBits(type, floatFromInteger(formatOf(type), value));
  }
  const result = foldInteger(op, width, a, table.bits(right));
  return result === null ? NO_VALUE : table.fromBits(type, result);
}

/** The common cases whose answer does not depend on the width; NaN for the rest. */
function foldSmall(op: Op, a: number, b: number): number {
  if (isIntegerComparison(op)) {
    // Sign extension keeps the unsigned order too.
    const order = op >= Op.ULt ? (a >>> 0) - (b >>> 0) : a - b;
    return comparisonHolds(op, order) ? 1 : 0;
  }
  switch (op) {
    case Op.Add:
    case Op.PtrAdd:
      return a + b;
    case Op.Sub:
      return a - b;
    case Op.Mul:
      return a * b;
    case Op.And:
      return a & b;
    case Op.Or:
      return a | b;
    case Op.Xor:
      return a ^ b;
    case Op.Neg:
      return 0 - a;
    case Op.Not:
      return ~a;
    case Op.SignExtend:
    case Op.Truncate:
      return a;
    case Op.ZeroExtend:
      return a >= 0 ? a : Number.NaN;
    default:
      return Number.NaN;
  }
}

/** `order` is negative, zero or positive as the left is less, equal or greater; or NaN. */
function comparisonHolds(op: Op, order: number): boolean {
  switch (op) {
    case Op.Eq:
    case Op.FEq:
      return order === 0;
    case Op.Ne:
    case Op.FNe:
      return order !== 0;
    case Op.SLt:
    case Op.ULt:
    case Op.FLt:
      return order < 0;
    case Op.SLe:
    case Op.ULe:
    case Op.FLe:
      return order <= 0;
    case Op.SGt:
    case Op.UGt:
    case Op.FGt:
      return order > 0;
    case Op.FUnordered:
      return Number.isNaN(order);
    default:
      return order >= 0;
  }
}

/** The operands are unsigned numbers of `width` bits; the caller wraps the result. */
function foldInteger(op: Op, width: number, a: bigint, b: bigint): bigint | null {
  const bits = BigInt(width);
  const x = BigInt.asIntN(width, a);
  const y = BigInt.asIntN(width, b);
  const overflows = (exact: bigint): bigint => BigInt(BigInt.asIntN(width, exact) !== exact);
  if (isIntegerComparison(op)) {
    return BigInt(comparisonHolds(op, Number(op >= Op.ULt ? a - b : x - y)));
  }
  if (op >= Op.SDiv && op <= Op.URem && b === 0n) return null;
  if (op >= Op.Shl && op <= Op.AShr && b >= bits) return null;
  switch (op) {
    case Op.Add:
    case Op.PtrAdd:
      return a + b;
    case Op.Sub:
      return a - b;
    case Op.Mul:
      return a * b;
    case Op.SDiv:
      return x / y;
    case Op.UDiv:
      return a / b;
    case Op.SRem:
      return x % y;
    case Op.URem:
      return a % b;
    case Op.SMulHigh:
      return (x * y) >> bits;
    case Op.UMulHigh:
      return (a * b) >> bits;
    case Op.And:
      return a & b;
    case Op.Or:
      return a | b;
    case Op.Xor:
      return a ^ b;
    case Op.Shl:
      return a << b;
    case Op.LShr:
      return a >> b;
    case Op.AShr:
      return x >> b;
    case Op.RotateLeft:
      return (a << (b % bits)) | (a >> (bits - (b % bits)));
    case Op.Neg:
      return -a;
    case Op.Not:
      return ~a;
    case Op.LeadingZeros:
      return a === 0n ? null : BigInt(width - a.toString(2).length);
    case Op.TrailingZeros:
      return a === 0n ? null : BigInt((a & -a).toString(2).length - 1);
    case Op.PopCount:
      return BigInt(a.toString(2).replaceAll("0", "").length);
    case Op.ByteSwap:
      return swapBytes(a, bits);
    case Op.SAddOverflows:
      return overflows(x + y);
    case Op.SSubOverflows:
      return overflows(x - y);
    case Op.SMulOverflows:
      return overflows(x * y);
    case Op.UMulOverflows:
      return BigInt((a * b) >> bits !== 0n);
    case Op.SignExtend:
      return x;
    case Op.ZeroExtend:
    case Op.Truncate:
      return a;
    default:
      return null;
  }
}

function swapBytes(value: bigint, bits: bigint): bigint {
  let swapped = 0n;
  for (let shift = 0n; shift < bits; shift += 8n)
    swapped = (swapped << 8n) | ((value >> shift) & 255n);
  return swapped;
}

function formatOf(type: Type): FloatFormat {
  return FORMATS[type - Type.F32];
}

function foldFloat(table: ValueTable, op: Op, type: Type, left: Value, right: Value): Value {
  const format = formatOf(table.type(left));
  const a = table.bits(left);
  const b = table.bits(right);
  if (op >= Op.FEq && op <= Op.FUnordered) {
    return table.integer(type, Number(comparisonHolds(op, floatCompare(format, a, b))));
  }
  if (op >= Op.FAdd && op <= Op.FDiv) {
    const operation = [floatAdd, floatSubtract, floatMultiply, floatDivide][op - Op.FAdd];
    const result = operation(format, a, b);
    // Which NaN an invalid operation gives is up to the CPU, and programs may want its exception.
    const kind = floatClass(format, result);
    return kind === "nan" || kind === "infinite" ? NO_VALUE : table.fromBits(type, result);
  }
  switch (op) {
    case Op.FNeg:
      return table.fromBits(type, floatNegate(format, a));
    case Op.FAbs:
      return table.fromBits(type, floatAbsolute(format, a));
    case Op.FloatConvert:
      return table.fromBits(type, floatConvert(format, formatOf(type), a));
    case Op.FloatToSigned:
    case Op.FloatToUnsigned: {
      const whole = floatToInteger(format, a);
      const wrap = op === Op.FloatToSigned ? BigInt.asIntN : BigInt.asUintN;
      const fits = whole !== null && wrap(sizeOf(type, table.target) * 8, whole) === whole;
      return fits ? table.fromBits(type, whole) : NO_VALUE;
    }
    default:
      return NO_VALUE;
  }
}
