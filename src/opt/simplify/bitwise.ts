/** Rules for logic and shifts on integers of up to 64 bits. */
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { isIntegerComparison, Op } from "../../ir/ops.ts";
import { bitWidth, Type } from "../../ir/types.ts";
import { isNonNegative, lowMask, possibleBits } from "../analysis/bits.ts";
import { LARGEST_SCALE_SHIFT } from "./addresses.ts";
import { combineLoads } from "./combine-loads.ts";
import { become, cannotWrap, combine, hasConstantRight, negate, smallRight } from "./rule.ts";

export function simplifyAnd(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const x = fn.first(inst);
  const y = fn.second(inst);
  if (x === y) return x;
  if (fn.op(y) !== Op.Integer) return NO_VALUE;
  if (hasConstantRight(fn, x, Op.And)) {
    return become(fn, inst, Op.And, fn.first(x), combine(fn, Op.And, fn.second(x), y));
  }
  const mask = possibleBits(fn, y);
  const bits = possibleBits(fn, x);
  if ((bits & mask) === 0) return fn.zero(fn.type(inst));
  if (fn.isSmallInteger(y) && (bits & ~mask) === 0) return x;
  // Modulo the width of a shift, `64 - n` is `-n`.
  const isFromMultiple =
    fn.op(x) === Op.Sub &&
    fn.op(fn.first(x)) === Op.Integer &&
    mask > 0 &&
    (mask & (mask + 1)) === 0;
  if (isFromMultiple && (fn.low(fn.first(x)) & mask) === 0)
    return become(fn, inst, Op.And, builder.unary(Op.Neg, fn.second(x)), y);
  if (fn.op(x) === Op.Or || fn.op(x) === Op.Xor) {
    const [left, right] = [fn.first(x), fn.second(x)];
    if (areDisjoint(fn, right, y)) return become(fn, inst, Op.And, left, y);
    if (areDisjoint(fn, left, y)) return become(fn, inst, Op.And, right, y);
  }
  if (fn.op(x) === Op.ZeroExtend && fn.type(fn.first(x)) === Type.I32) {
    if (fn.low(y) === -1) return x;
    if (fn.low(y) === 0) return fn.zero(fn.type(inst));
  }
  if (fn.op(x) === Op.SignExtend && mask >= 0) {
    const narrow = fn.first(x);
    if ((mask & ~lowMask(bitWidth(fn.type(narrow)))) === 0) {
      return become(fn, inst, Op.And, builder.convert(Op.ZeroExtend, fn.type(inst), narrow), y);
    }
  }
  return NO_VALUE;
}

export function simplifyOr(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const x = fn.first(inst);
  const y = fn.second(inst);
  if (x === y || fn.isInteger(y, 0)) return x;
  if (fn.isInteger(y, -1)) return y;
  if (fn.op(y) === Op.Integer) {
    if (!hasConstantRight(fn, x, Op.Or)) return NO_VALUE;
    return become(fn, inst, Op.Or, fn.first(x), combine(fn, Op.Or, fn.second(x), y));
  }
  return (
    asRotation(builder, x, y) ||
    asRotation(builder, y, x) ||
    asRejoined(fn, x, y) ||
    combineLoads(builder, inst)
  );
}

export function simplifyXor(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const x = fn.first(inst);
  const y = fn.second(inst);
  if (x === y) return fn.zero(fn.type(inst));
  if (fn.isInteger(y, 0)) return x;
  if (fn.isInteger(y, -1)) return become(fn, inst, Op.Not, x);
  if (fn.isInteger(y, 1) && isIntegerComparison(fn.op(x))) return negate(builder, x);
  if (fn.op(y) === Op.Integer && hasConstantRight(fn, x, Op.Xor)) {
    return become(fn, inst, Op.Xor, fn.first(x), combine(fn, Op.Xor, fn.second(x), y));
  }
  if (fn.op(x) === Op.Xor && fn.second(x) === y) return fn.first(x);
  if (fn.op(x) === Op.Xor && fn.first(x) === y) return fn.second(x);
  if (fn.op(x) !== Op.Shl && fn.op(y) !== Op.Shl) return NO_VALUE;
  // With a variable count of zero, the two halves would cancel instead.
  const isConstant = hasConstantRight(fn, x, Op.Shl) || hasConstantRight(fn, y, Op.Shl);
  return isConstant ? asRotation(builder, x, y) || asRotation(builder, y, x) : NO_VALUE;
}

export function simplifyShift(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const op = fn.op(inst);
  const type = fn.type(inst);
  const x = fn.first(inst);
  const amount = fn.second(inst);
  if (fn.isInteger(amount, 0)) return x;
  if (op === Op.RotateLeft) {
    const turns = smallRight(fn, inst, op) + smallRight(fn, fn.first(inst), op);
    return turns === bitWidth(fn.type(inst)) ? fn.first(fn.first(inst)) : NO_VALUE;
  }
  if (op === Op.AShr && isNonNegative(fn, x)) return become(fn, inst, Op.LShr, x, amount);
  const width = bitWidth(type);
  const count = fn.isSmallInteger(amount) ? fn.low(amount) : -1;
  if (count < 0 || count >= width) return NO_VALUE;

  const inner = smallRight(fn, x, op);
  if (inner > 0 && inner < width) {
    if (inner + count >= width && op !== Op.AShr) return fn.zero(type);
    const total = fn.integer(Type.I32, Math.min(inner + count, width - 1));
    return become(fn, inst, op, fn.first(x), total, fn.flags(inst) & fn.flags(x));
  }
  const keptBits = (): Value => combine(fn, op, fn.integer(type, -1), amount);
  if (op === Op.Shl) {
    const undoes = smallRight(fn, x, Op.LShr) === count || smallRight(fn, x, Op.AShr) === count;
    return undoes
      ? become(fn, inst, Op.And, fn.first(x), keptBits())
      : scaleField(builder, x, count);
  }
  if (smallRight(fn, x, Op.Shl) === count) {
    if (op === Op.LShr) return become(fn, inst, Op.And, fn.first(x), keptBits());
    if (cannotWrap(fn, x)) return fn.first(x);
  }
  if (op !== Op.LShr) return NO_VALUE;
  if (shiftsOut(fn, x, count)) return fn.zero(type);
  if (fn.op(x) === Op.Or) {
    if (shiftsOut(fn, fn.first(x), count)) return become(fn, inst, op, fn.second(x), amount);
    if (shiftsOut(fn, fn.second(x), count)) return become(fn, inst, op, fn.first(x), amount);
  }
  return NO_VALUE;
}

/** `(x >> a & mask) << b` as `x >> (a - b) & mask << b`, where no addressing mode does the shift. */
function scaleField(builder: Builder, value: Value, count: number): Value {
  const { fn } = builder;
  const field = fn.op(value) === Op.ZeroExtend ? fn.first(value) : value;
  const mask = smallRight(fn, field, Op.And);
  if (count <= LARGEST_SCALE_SHIFT || !(mask > 0) || Math.clz32(mask) <= count) return NO_VALUE;
  const position = smallRight(fn, fn.first(field), Op.LShr);
  if (!(position >= count) || fn.type(field) < Type.I32) return NO_VALUE;
  const moved = builder.withConstant(Op.LShr, fn.first(fn.first(field)), position - count);
  const scaled = builder.withConstant(Op.And, moved, mask << count);
  return builder.convert(Op.ZeroExtend, fn.type(value), scaled);
}

/** Whether the value has no bit in common with a constant. */
function areDisjoint(fn: Func, value: Value, constant: Value): boolean {
  if ((possibleBits(fn, value) & possibleBits(fn, constant)) === 0) return true;
  if (fn.type(value) !== Type.I64) return false;
  if (fn.low(constant) === 0) return shiftsOut(fn, value, 32);
  return fn.high(constant) === 0 && smallRight(fn, value, Op.Shl) >= 32;
}

/** Whether the value is less than two to the power of `count`. */
function shiftsOut(fn: Func, value: Value, count: number): boolean {
  if (fn.op(value) === Op.ZeroExtend && bitWidth(fn.type(fn.first(value))) <= count) return true;
  const bound = hasConstantRight(fn, value, Op.And) ? fn.second(value) : value;
  if (count >= 32 && fn.op(bound) === Op.Integer && fn.high(bound) === 0) return true;
  return possibleBits(fn, value) >> Math.min(count, 31) === 0;
}

/** `x << n | x >> (width - n)`, in the ways that programs write it. */
function asRotation(builder: Builder, left: Value, right: Value): Value {
  const { fn } = builder;
  if (fn.op(left) !== Op.Shl || fn.op(right) !== Op.LShr || fn.first(left) !== fn.first(right)) {
    return NO_VALUE;
  }
  const width = bitWidth(fn.type(left));
  const up = fn.second(left);
  const down = fn.second(right);
  const matches =
    fn.isSmallInteger(up) && fn.isSmallInteger(down)
      ? fn.low(up) > 0 && fn.low(down) > 0 && fn.low(up) + fn.low(down) === width
      : isComplement(fn, up, down, width) || isComplement(fn, down, up, width);
  return matches ? builder.binary(Op.RotateLeft, fn.first(left), up) : NO_VALUE;
}

/** Whether `other` is minus `count`, modulo the width. */
function isComplement(fn: Func, count: Value, other: Value, width: number): boolean {
  const unmasked = (value: Value): Value =>
    smallRight(fn, value, Op.And) === width - 1 ? fn.first(value) : value;
  const negation = unmasked(other);
  if (fn.op(negation) === Op.Neg) return unmasked(fn.first(negation)) === unmasked(count);
  return (
    fn.op(negation) === Op.Sub &&
    fn.isInteger(fn.first(negation), width) &&
    unmasked(fn.second(negation)) === unmasked(count)
  );
}

/** `x & a | x & b`. */
function asRejoined(fn: Func, left: Value, right: Value): Value {
  if (!hasConstantRight(fn, left, Op.And) || !hasConstantRight(fn, right, Op.And)) return NO_VALUE;
  const isWhole = fn.isInteger(combine(fn, Op.Or, fn.second(left), fn.second(right)), -1);
  return isWhole && fn.first(left) === fn.first(right) ? fn.first(left) : NO_VALUE;
}
