/** Selects integer arithmetic and conversions. */

import type { Value } from "../../../ir/ids.ts";
import { hasTrait, Op, Trait } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { Constraint } from "../../machine/constraints.ts";
import { InstructionFlag } from "../../machine/function.ts";
import { constantShift, widthOf } from "../../select/shifts.ts";
import { SCRATCH_VECTOR } from "../registers.ts";
import { shaped, signedLoad, sizeShift } from "../shapes.ts";
import { appendAccess } from "./memory.ts";
import { arithmeticOperand, extended, isShifted, logicalOperand } from "./operands.ts";
import type { Selector } from "./selector.ts";

/** In the order of their ops: plain, and with the second operand inverted. */
const LOGICAL = [
  ["and", "bic"],
  ["orr", "orn"],
  ["eor", "eon"],
];
const SHIFTS = ["lsl", "lsr", "asr"];

/** The operands, with the one that `isFoldable` second if the op allows. */
function ordered({ fn }: Selector, inst: Value, isFoldable: (value: Value) => boolean): Value[] {
  const [left, right] = [fn.first(inst), fn.second(inst)];
  const isSwapped =
    hasTrait(fn.op(inst), Trait.Commutative) && !fn.isConstant(right) && isFoldable(left);
  return isSwapped ? [right, left] : [left, right];
}

export function selectSum(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const type = fn.type(inst);
  const name = fn.op(inst) === Op.Sub ? "sub" : "add";
  const isProduct = (value: Value): boolean => fn.op(value) === Op.Mul && selector.isOwned(value);
  const [left, right] = ordered(
    selector,
    inst,
    (value) => isProduct(value) || isShifted(selector, value),
  );
  const [result, base] = [selector.register(inst), selector.register(left)];
  if (isProduct(right)) {
    const factors = [selector.register(fn.first(right)), selector.register(fn.second(right))];
    selector.compute(
      result,
      name === "add" ? "madd" : "msub",
      shaped("R,R,R,R", type),
      ...factors,
      base,
    );
  } else if (
    name === "add" &&
    fn.isSmallInteger(right) &&
    selector.out.fits("add", "x,x,#", 0, 0, fn.low(right))
  ) {
    const step = fn.low(right);
    selector.append((out, cursor) => {
      if (type > Type.I32) out.advance(cursor.next(), cursor.next(), step);
      else out.emit("add", "w,w,#", cursor.next(), cursor.next(), step);
    }, InstructionFlag.Removable);
    selector.code.define(result, Constraint.LooselyTied);
    selector.code.use(base);
  } else {
    const { template, values } = arithmeticOperand(selector, right);
    selector.compute(result, name, shaped(`R,R,${template}`, type), base, ...values);
  }
}

export function selectLogical(selector: Selector, inst: Value): void {
  const { fn } = selector;
  if (selectBitField(selector, inst)) return;
  const isInverted = (value: Value): boolean => fn.op(value) === Op.Not && selector.isOwned(value);
  const [left, right] = ordered(
    selector,
    inst,
    (value) => isInverted(value) || isShifted(selector, value),
  );
  const name = LOGICAL[fn.op(inst) - Op.And][Number(isInverted(right))];
  const { template, values } = logicalOperand(
    selector,
    isInverted(right) ? fn.first(right) : right,
  );
  const shape = shaped(`R,R,${template}`, fn.type(inst));
  selector.compute(selector.register(inst), name, shape, selector.register(left), ...values);
}

/** `(x >> count) & low_bits`. */
function selectBitField(selector: Selector, inst: Value): boolean {
  const { fn } = selector;
  const [shifted, mask] = [fn.first(inst), fn.second(inst)];
  if (fn.op(inst) !== Op.And || !fn.isSmallInteger(mask) || !selector.isOwned(shifted))
    return false;
  const type = fn.type(inst);
  const bits = fn.low(mask);
  const width = 32 - Math.clz32(bits);
  const start = Math.max(
    constantShift(selector.fn, shifted, Op.LShr),
    constantShift(selector.fn, shifted, Op.AShr),
  );
  if (bits <= 0 || (bits & (bits + 1)) !== 0 || start < 0 || start + width > widthOf(type))
    return false;
  const source = selector.register(fn.first(shifted));
  selector.compute(selector.register(inst), "ubfx", shaped("R,R,#,#", type), source, start, width);
  return true;
}

export function selectMultiply(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const op = fn.op(inst);
  const type = fn.type(inst);
  const result = selector.register(inst);
  const isSigned = op === Op.SMulHigh;
  const factors = [fn.first(inst), fn.second(inst)].map((value) =>
    op === Op.Mul ? selector.register(value) : extended(selector, value, isSigned),
  );
  if (op === Op.Mul) {
    selector.compute(result, "mul", shaped("R,R,R", type), ...factors);
  } else if (type === Type.I64) {
    selector.compute(result, isSigned ? "smulh" : "umulh", "x,x,x", ...factors);
  } else {
    const whole = selector.derive(Type.I64, isSigned ? "smull" : "umull", "x,w,w", ...factors);
    selector.compute(result, "lsr", "x,x,#", whole, widthOf(type));
  }
}

export function selectDivision(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const op = fn.op(inst);
  const type = fn.type(inst);
  const isSigned = op === Op.SDiv || op === Op.SRem;
  const [left, right] = [fn.first(inst), fn.second(inst)].map((value) =>
    extended(selector, value, isSigned),
  );
  const quotient = selector.derive(
    type,
    isSigned ? "sdiv" : "udiv",
    shaped("R,R,R", type),
    left,
    right,
  );
  if (op <= Op.UDiv) selector.alias(inst, quotient);
  else
    selector.compute(
      selector.register(inst),
      "msub",
      shaped("R,R,R,R", type),
      quotient,
      right,
      left,
    );
}

export function selectShift(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const op = fn.op(inst);
  const type = fn.type(inst);
  const count = fn.second(inst);
  const result = selector.register(inst);
  const isRotation = op === Op.RotateLeft;
  let source =
    op === Op.Shl
      ? selector.register(fn.first(inst))
      : extended(selector, fn.first(inst), op === Op.AShr);
  // A narrow value rotates as a word that is full of its copies does.
  for (let width = widthOf(type); isRotation && width < 32; width *= 2)
    source = selector.derive(Type.I32, "orr", "w,w,w,%#", source, source, 0, width);
  const name = isRotation ? "ror" : SHIFTS[op - Op.Shl];
  if (fn.isSmallInteger(count)) {
    const amount = (isRotation ? -fn.low(count) : fn.low(count)) & (type === Type.I64 ? 63 : 31);
    selector.compute(result, name, shaped("R,R,#", type), source, amount);
  } else {
    let amount = selector.register(count);
    if (isRotation) amount = selector.derive(Type.I32, "neg", "w,w", amount);
    selector.compute(result, name, shaped("R,R,R", type), source, amount);
  }
}

export function selectUnary(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const op = fn.op(inst);
  const type = fn.type(inst);
  const shape = shaped("R,R", type);
  const result = selector.register(inst);
  const countsAllBits = op === Op.LeadingZeros || op === Op.PopCount;
  const source = countsAllBits
    ? extended(selector, fn.first(inst), false)
    : selector.register(fn.first(inst));
  if (op === Op.Neg || op === Op.Not) {
    selector.compute(result, op === Op.Neg ? "neg" : "mvn", shape, source);
  } else if (op === Op.ByteSwap) {
    selector.compute(result, ["mov", "rev16", "rev", "rev"][sizeShift(type)], shape, source);
  } else if (op === Op.TrailingZeros) {
    selector.compute(result, "clz", shape, selector.derive(type, "rbit", shape, source));
  } else if (op === Op.PopCount) {
    selector.expand(result, [source], (out, cursor) => {
      const count = cursor.next();
      out.emit("fmov", type === Type.I64 ? "d,x" : "s,w", SCRATCH_VECTOR, cursor.next());
      out.emit("cnt", "v.8b,v.8b", SCRATCH_VECTOR, SCRATCH_VECTOR);
      out.emit("addv", "b,v.8b", SCRATCH_VECTOR, SCRATCH_VECTOR);
      out.emit("fmov", "w,s", count, SCRATCH_VECTOR);
    });
  } else if (type >= Type.I32) {
    selector.compute(result, "clz", shape, source);
  } else {
    const zeros = selector.derive(type, "clz", shape, source);
    selector.compute(result, "sub", "w,w,#", zeros, 32 - widthOf(type));
  }
}

export function selectExtension(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const source = fn.first(inst);
  const [from, to] = [fn.type(source), fn.type(inst)];
  const result = selector.register(inst);
  if (fn.op(inst) === Op.ZeroExtend) {
    const register = selector.register(source);
    if (selector.isZeroAbove(source)) selector.alias(inst, register);
    else selector.compute(result, ["uxtb", "uxth", "mov"][sizeShift(from)], "w,w", register);
  } else if (selector.isFoldableLoad(source)) {
    appendAccess(selector, source, signedLoad(from, to), result);
  } else {
    const name = ["sxtb", "sxth", "sxtw"][sizeShift(from)];
    selector.compute(result, name, shaped("R,w", to), selector.register(source));
  }
}
