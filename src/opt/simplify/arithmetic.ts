/** Rules for integer arithmetic of up to 64 bits. A constant operand is already on the right. */
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth, Type } from "../../ir/types.ts";
import { exactLog2, isNonNegative } from "../analysis/bits.ts";
import { become, combine, hasConstantRight } from "./rule.ts";

export function simplifyAdd(fn: Func, inst: Value): Value {
  const x = fn.first(inst);
  const y = fn.second(inst);
  if (fn.op(y) === Op.Integer) {
    if (fn.isInteger(y, 0)) return x;
    if (hasConstantRight(fn, x, Op.Add)) {
      const flags =
        isModest(fn, y) && isModest(fn, fn.second(x)) ? fn.flags(inst) & fn.flags(x) : 0;
      return become(fn, inst, Op.Add, fn.first(x), combine(fn, Op.Add, fn.second(x), y), flags);
    }
    if (fn.op(x) === Op.Sub && fn.op(fn.first(x)) === Op.Integer) {
      return become(fn, inst, Op.Sub, combine(fn, Op.Add, fn.first(x), y), fn.second(x));
    }
    if (fn.op(x) === Op.Not && fn.isInteger(y, 1)) return become(fn, inst, Op.Neg, fn.first(x));
    return NO_VALUE;
  }
  if (x === y) return become(fn, inst, Op.Shl, x, fn.integer(Type.I32, 1), fn.flags(inst));
  if (fn.op(y) === Op.Neg) return become(fn, inst, Op.Sub, x, fn.first(y));
  if (fn.op(x) === Op.Neg) return become(fn, inst, Op.Sub, y, fn.first(x));
  if (fn.op(x) === Op.Sub && fn.second(x) === y) return fn.first(x);
  if (fn.op(y) === Op.Sub && fn.second(y) === x) return fn.first(y);
  return NO_VALUE;
}

export function simplifySub(fn: Func, inst: Value): Value {
  const x = fn.first(inst);
  const y = fn.second(inst);
  if (x === y) return fn.zero(fn.type(inst));
  if (fn.op(y) === Op.Integer) {
    const flags = isModest(fn, y) ? fn.flags(inst) : 0;
    return become(fn, inst, Op.Add, x, combine(fn, Op.Neg, y, y), flags);
  }
  if (fn.isInteger(x, 0)) return become(fn, inst, Op.Neg, y, NO_VALUE, fn.flags(inst));
  if (fn.op(y) === Op.Neg) return become(fn, inst, Op.Add, x, fn.first(y));
  if (fn.op(x) === Op.Add && fn.first(x) === y) return fn.second(x);
  if (fn.op(x) === Op.Add && fn.second(x) === y) return fn.first(x);
  if (fn.op(y) === Op.Add && fn.first(y) === x) return become(fn, inst, Op.Neg, fn.second(y));
  if (fn.op(y) === Op.Sub && fn.first(y) === x) return fn.second(y);
  if (fn.op(x) === Op.Integer && hasConstantRight(fn, y, Op.Add)) {
    return become(fn, inst, Op.Sub, combine(fn, Op.Sub, x, fn.second(y)), fn.first(y));
  }
  if (fn.op(x) === Op.Bitcast && fn.op(y) === Op.Bitcast) {
    const end = fn.first(x);
    if (fn.op(end) === Op.PtrAdd && fn.first(end) === fn.first(y)) return fn.second(end);
  }
  return NO_VALUE;
}

export function simplifyMul(fn: Func, inst: Value): Value {
  const x = fn.first(inst);
  const y = fn.second(inst);
  if (fn.op(y) !== Op.Integer) return NO_VALUE;
  if (fn.isInteger(y, 0)) return y;
  if (fn.isInteger(y, -1)) return become(fn, inst, Op.Neg, x);
  if (hasConstantRight(fn, x, Op.Mul)) {
    return become(fn, inst, Op.Mul, fn.first(x), combine(fn, Op.Mul, fn.second(x), y));
  }
  const shift = exactLog2(fn, y);
  if (shift < 0) return NO_VALUE;
  const flags = shift < bitWidth(fn.type(inst)) - 1 ? fn.flags(inst) : 0;
  return become(fn, inst, Op.Shl, x, fn.integer(Type.I32, shift), flags);
}

/** The general case is left to a later pass, where it no longer hides the division. */
export function simplifyDivision(fn: Func, inst: Value): Value {
  const op = fn.op(inst);
  const type = fn.type(inst);
  const x = fn.first(inst);
  const y = fn.second(inst);
  const isQuotient = op === Op.SDiv || op === Op.UDiv;
  if (fn.isInteger(y, 1)) return isQuotient ? x : fn.zero(type);
  if (op === Op.SDiv || op === Op.SRem) {
    if (fn.isInteger(y, -1)) return isQuotient ? become(fn, inst, Op.Neg, x) : fn.zero(type);
    const isUnsigned = isNonNegative(fn, y) && isNonNegative(fn, x);
    return isUnsigned ? become(fn, inst, isQuotient ? Op.UDiv : Op.URem, x, y) : NO_VALUE;
  }
  const shift = exactLog2(fn, y);
  if (shift < 0) return NO_VALUE;
  return isQuotient
    ? become(fn, inst, Op.LShr, x, fn.integer(Type.I32, shift))
    : become(fn, inst, Op.And, x, combine(fn, Op.Add, y, fn.integer(type, -1)));
}

/** A constant that can be negated, or added to another such, without overflow. */
function isModest(fn: Func, constant: Value): boolean {
  const limit = fn.type(constant) >= Type.I32 ? 1 << 29 : 32;
  return fn.isSmallInteger(constant) && Math.abs(fn.low(constant)) < limit;
}
