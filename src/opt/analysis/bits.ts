/** Which bits of an integer can be set, found by a short look at how it is computed. */
import type { Func } from "../../ir/function.ts";
import type { Value } from "../../ir/ids.ts";
import { Arithmetic, isPredicate, Op } from "../../ir/ops.ts";
import { bitWidth, Type } from "../../ir/types.ts";

const DEEPEST = 4;
const ANY = -1;

/**
 * A mask of the bits that may be set in the value, with both seen as sign-extended without end. So
 * a mask that is not negative bounds the value, and a negative one only tells of the low bits.
 */
export function possibleBits(fn: Func, value: Value, depth = 0): number {
  const type = fn.type(value);
  const op = fn.op(value);
  if (op === Op.Integer)
    return fn.isSmallInteger(value) ? fn.low(value) : fn.low(value) | (1 << 31);
  if (type > Type.I64 || depth === DEEPEST) return ANY;
  if (isPredicate(op)) return 1;
  const next = depth + 1;
  switch (op) {
    case Op.And:
      return possibleBits(fn, fn.first(value), next) & possibleBits(fn, fn.second(value), next);
    case Op.Or:
    case Op.Xor:
      return possibleBits(fn, fn.first(value), next) | possibleBits(fn, fn.second(value), next);
    case Op.Select:
      return possibleBits(fn, fn.second(value), next) | possibleBits(fn, fn.third(value), next);
    case Op.SignExtend:
      return possibleBits(fn, fn.first(value), next);
    case Op.ZeroExtend:
      return possibleBits(fn, fn.first(value), next) & lowMask(bitWidth(fn.type(fn.first(value))));
    case Op.Truncate:
      return signExtended(possibleBits(fn, fn.first(value), next), type);
    case Op.Shl:
    case Op.LShr:
    case Op.AShr:
      return shiftedBits(fn, value, next);
    case Op.Add:
    case Op.Mul:
      return arithmeticBits(fn, value, next);
    case Op.URem: {
      const divisor = possibleBits(fn, fn.second(value), next);
      return divisor < 0 ? ANY : smear(divisor);
    }
    case Op.UDiv: {
      const dividend = possibleBits(fn, fn.first(value), next);
      return dividend < 0 ? ANY : smear(dividend);
    }
    case Op.LeadingZeros:
    case Op.TrailingZeros:
    case Op.PopCount:
      return 127;
    default:
      return ANY;
  }
}

export function isNonNegative(fn: Func, value: Value): boolean {
  const op = fn.op(value);
  if (op === Op.ZeroExtend) return true;
  if (op === Op.LShr && fn.isSmallInteger(fn.second(value)) && fn.low(fn.second(value)) > 0) {
    return true;
  }
  return possibleBits(fn, value) >= 0 || isRisingCounter(fn, value);
}

/** How many bits hold the value as a signed number. */
export function signedWidth(fn: Func, value: Value, depth = 0): number {
  const type = fn.type(value);
  const width = type > Type.I64 ? 128 : bitWidth(type);
  if (fn.isSmallInteger(value)) return 33 - Math.clz32(fn.low(value) ^ (fn.low(value) >> 31));
  if (type > Type.I64 || depth > DEEPEST + 1) return width;
  const widthOf = (operand: Value): number => signedWidth(fn, operand, depth + 1);
  const op = fn.op(value);
  switch (op) {
    case Op.SignExtend:
      return widthOf(fn.first(value));
    case Op.Add:
    case Op.Sub:
      return Math.min(Math.max(widthOf(fn.first(value)), widthOf(fn.second(value))) + 1, width);
    case Op.Mul:
      return Math.min(widthOf(fn.first(value)) + widthOf(fn.second(value)), width);
    case Op.Shl:
    case Op.AShr: {
      const count = fn.isSmallInteger(fn.second(value)) ? fn.low(fn.second(value)) : -1;
      if (count < 0 || count >= width) return width;
      const shifted = widthOf(fn.first(value)) + (op === Op.Shl ? count : -count);
      return Math.min(Math.max(shifted, 1), width);
    }
    default: {
      const bits = possibleBits(fn, value, 1);
      if (bits >= 0) return 33 - Math.clz32(bits);
      return op === Op.ZeroExtend ? bitWidth(fn.type(fn.first(value))) + 1 : width;
    }
  }
}

/** Whether the value is 0 or 1. */
export function isBoolean(fn: Func, value: Value): boolean {
  return (possibleBits(fn, value) & ~1) === 0;
}

/** The mask of the low bits; all of them from 32 up. */
export function lowMask(count: number): number {
  return count >= 32 ? ANY : ~(ANY << count);
}

/** The exponent of a constant that is a power of two as an unsigned number; otherwise -1. */
export function exactLog2(fn: Func, value: Value): number {
  if (fn.op(value) !== Op.Integer) return -1;
  const width = fn.type(value) === Type.Ptr ? 64 : bitWidth(fn.type(value));
  const low = fn.low(value) & lowMask(width);
  const high = width > 32 ? fn.high(value) : 0;
  if (high === 0) return (low & (low - 1)) === 0 ? 31 - Math.clz32(low) : -1;
  return low === 0 && (high & (high - 1)) === 0 ? 63 - Math.clz32(high) : -1;
}

/** A parameter that starts at a constant that is not negative and only has such added to it. */
function isRisingCounter(fn: Func, value: Value): boolean {
  if (fn.op(value) !== Op.Parameter || fn.incomingCount(fn.blockOf(value)) !== 2) return false;
  return fn.incomingEdges(fn.blockOf(value)).every((edge) => {
    const argument = fn.edgeArgument(edge, fn.immediate(value));
    const isStep =
      fn.op(argument) === Op.Add &&
      fn.flags(argument) === Arithmetic.NoSignedWrap &&
      fn.first(argument) === value;
    return possibleBits(fn, isStep ? fn.second(argument) : argument, DEEPEST - 1) >= 0;
  });
}

function shiftedBits(fn: Func, value: Value, depth: number): number {
  const type = fn.type(value);
  const width = bitWidth(type);
  const op = fn.op(value);
  const bits = possibleBits(fn, fn.first(value), depth);
  const amount = fn.second(value);
  if (!fn.isSmallInteger(amount)) return op !== Op.Shl && bits >= 0 ? smear(bits) : ANY;
  const count = fn.low(amount);
  if (count <= 0 || count >= width) return ANY;
  if (op === Op.Shl) {
    if (count > 31) return 1 << 31;
    const overflows = width > 32 && (bits < 0 || Math.clz32(bits) <= count);
    return signExtended(bits << count, type) | (overflows ? 1 << 31 : 0);
  }
  const shifted = bits >> Math.min(count, 31);
  return op === Op.AShr ? shifted : shifted & lowMask(width - count);
}

function arithmeticBits(fn: Func, value: Value, depth: number): number {
  const left = possibleBits(fn, fn.first(value), depth);
  const right = possibleBits(fn, fn.second(value), depth);
  const either = left | right;
  // Low bits that are clear in both operands are clear in a sum or a product.
  const aligned = -(either & -either);
  if (either < 0) return aligned | 0;
  const greatest = fn.op(value) === Op.Add ? left + right : left * right;
  if (greatest > 0x7fffffff) return aligned | 0;
  const bits = smear(greatest) & aligned;
  return signExtended(bits, fn.type(value));
}

function smear(mask: number): number {
  return lowMask(32 - Math.clz32(mask));
}

function signExtended(mask: number, type: Type): number {
  const spare = Math.max(0, 32 - bitWidth(type));
  return (mask << spare) >> spare;
}
