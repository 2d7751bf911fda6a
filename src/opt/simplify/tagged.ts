/**
 * Rules for checked arithmetic on integers that were shifted up to make room for a tag. Where the
 * operands are known to be small, the check goes and the arithmetic moves below the shift.
 */
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { Arithmetic, Op } from "../../ir/ops.ts";
import { bitWidth, Type } from "../../ir/types.ts";
import { possibleBits } from "../analysis/bits.ts";
import { become, cannotWrap, combine, smallRight } from "./rule.ts";

const WIDTH = 64;
const DEEPEST = 6;
/** Smaller shifts are the business of addressing modes. */
const LEAST_SHIFT = 8;

/** How many bits an `i64` needs, with its sign. */
function signedWidth(fn: Func, value: Value, depth = 0): number {
  const op = fn.op(value);
  if (op === Op.Integer) {
    const small = fn.isSmallInteger(value);
    const top = small ? fn.low(value) : fn.high(value);
    return (small ? 33 : 65) - Math.clz32(top ^ (top >> 31));
  }
  if (depth === DEEPEST) return WIDTH;
  const of = (operand: Value): number => signedWidth(fn, operand, depth + 1);
  switch (op) {
    case Op.SignExtend:
      return bitWidth(fn.type(fn.first(value)));
    case Op.ZeroExtend: {
      const bits = possibleBits(fn, fn.first(value));
      return bits >= 0 ? 33 - Math.clz32(bits) : bitWidth(fn.type(fn.first(value))) + 1;
    }
    case Op.Shl:
      return Math.min(of(fn.first(value)) + smallRight(fn, value, op), WIDTH) || WIDTH;
    case Op.Add:
    case Op.Sub:
      return Math.min(Math.max(of(fn.first(value)), of(fn.second(value))) + 1, WIDTH);
    case Op.Mul:
      return Math.min(of(fn.first(value)) + of(fn.second(value)), WIDTH);
    default: {
      const bits = possibleBits(fn, value);
      return bits >= 0 ? 33 - Math.clz32(bits) : WIDTH;
    }
  }
}

function cannotOverflow(fn: Func, inst: Value, isProduct: boolean): boolean {
  const left = signedWidth(fn, fn.first(inst));
  if (left === WIDTH) return false;
  const right = signedWidth(fn, fn.second(inst));
  return (isProduct ? left + right : Math.max(left, right) + 1) <= WIDTH;
}

export function foldOverflowTest(fn: Func, inst: Value): Value {
  if (fn.type(fn.first(inst)) !== Type.I64) return NO_VALUE;
  const isSafe = cannotOverflow(fn, inst, fn.op(inst) === Op.SMulOverflows);
  return isSafe ? fn.integer(Type.I32, 0) : NO_VALUE;
}

/** `(a << k) + (b << k)` as `(a + b) << k`, and likewise a difference or a product. */
export function liftShift(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const [op, x, y] = [fn.op(inst), fn.first(inst), fn.second(inst)];
  const count = smallRight(fn, x, Op.Shl);
  if (!(count >= LEAST_SHIFT && count < 31) || fn.type(inst) !== Type.I64 || !cannotWrap(fn, x))
    return NO_VALUE;
  let right = y;
  if (op !== Op.Mul) {
    if (smallRight(fn, y, Op.Shl) === count && cannotWrap(fn, y)) right = fn.first(y);
    else if (fn.op(y) === Op.Integer && fn.low(y) % 2 ** count === 0)
      right = combine(fn, Op.AShr, y, fn.second(x));
    else return NO_VALUE;
  }
  if (!cannotOverflow(fn, inst, op === Op.Mul)) return NO_VALUE;
  const below = builder.binary(op, fn.first(x), right, Arithmetic.NoSignedWrap);
  return become(fn, inst, Op.Shl, below, fn.second(x), Arithmetic.NoSignedWrap);
}
