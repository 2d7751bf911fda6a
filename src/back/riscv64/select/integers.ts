/** Selects integer arithmetic and conversions. */
import type { Value } from "../../../ir/ids.ts";
import { Arithmetic, hasTrait, Op, Trait } from "../../../ir/ops.ts";
import { bitWidth, Type } from "../../../ir/types.ts";
import type { VirtualRegister } from "../../machine/function.ts";
import { ZERO } from "../../recipes/selection.ts";
import { constantShift, widthOf } from "../../select/shifts.ts";
import { isImmediate } from "../emit/emitter.ts";
import type { Selector } from "./selector.ts";

/** In the order of their ops. */
const LOGICAL = ["and", "or", "xor"];
const LOGICAL_IMMEDIATES = ["andi", "ori", "xori"];
const DIVISIONS = ["div", "divu", "rem", "remu"];
const SHIFTS = ["sll", "srl", "sra"];

/** Whether the instruction needs the form that works on words and extends its result. */
function wantsWordForm({ fn, upperBits }: Selector, inst: Value): boolean {
  return fn.type(inst) === Type.I32 && upperBits.isWantedSigned(inst);
}

/** The operands, with a constant second if the op allows. */
function ordered({ fn }: Selector, inst: Value): [Value, Value] {
  const [left, right] = [fn.first(inst), fn.second(inst)];
  return hasTrait(fn.op(inst), Trait.Commutative) && fn.isSmallInteger(left)
    ? [right, left]
    : [left, right];
}

export function selectSum(selector: Selector, inst: Value): void {
  appendSum(selector, inst, wantsWordForm(selector, inst), selector.register(inst));
}

function appendSum(
  selector: Selector,
  inst: Value,
  isWord: boolean,
  result: VirtualRegister,
): void {
  const { fn } = selector;
  const isDifference = fn.op(inst) === Op.Sub;
  const [left, right] = ordered(selector, inst);
  const base = selector.registerOrZero(left);
  const addend = isDifference ? -fn.low(right) : fn.low(right);
  if (fn.isSmallInteger(right) && isImmediate(addend)) {
    selector.unary(isWord ? "addiw" : "addi", base, addend, result);
  } else {
    const name = isDifference ? (isWord ? "subw" : "sub") : isWord ? "addw" : "add";
    selector.binary(name, base, selector.register(right), result);
  }
}

export function selectLogical(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const index = fn.op(inst) - Op.And;
  const [left, right] = ordered(selector, inst);
  const result = selector.register(inst);
  if (selector.isImmediate(right))
    selector.unary(LOGICAL_IMMEDIATES[index], selector.register(left), fn.low(right), result);
  else if (fn.op(inst) !== Op.And || !selectBitField(selector, left, right, result))
    selector.binary(LOGICAL[index], selector.register(left), selector.register(right), result);
}

/** How many bits a constant has set, if they are its lowest and fewer than all; otherwise 0. */
export function lowMaskWidth({ fn }: Selector, mask: Value): number {
  if (fn.op(mask) !== Op.Integer || fn.high(mask) < 0) return 0;
  const [low, high] = [fn.low(mask), fn.high(mask)];
  const top = high === 0 ? low : high;
  if ((top & (top + 1)) !== 0 || (high !== 0 && low !== -1)) return 0;
  return (high === 0 ? 32 : 64) - Math.clz32(top);
}

/** `(x >> count) & low_bits` is two shifts, however long the mask. */
function selectBitField(
  selector: Selector,
  masked: Value,
  mask: Value,
  result: VirtualRegister,
): boolean {
  const { fn } = selector;
  const width = lowMaskWidth(selector, mask);
  if (width === 0) return false;
  const count = Math.max(constantShift(fn, masked, Op.LShr), constantShift(fn, masked, Op.AShr));
  const start =
    count > 0 && selector.isOwned(masked) && count + width <= widthOf(fn.type(masked)) ? count : 0;
  // A loop had better keep the mask in a register.
  if (start === 0 && selector.isInLoop) return false;
  const source = selector.register(start > 0 ? fn.first(masked) : masked);
  selector.field(source, start + width, 64 - width, false, result);
  return true;
}

export function selectMultiply(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const op = fn.op(inst);
  const type = fn.type(inst);
  const result = selector.register(inst);
  const isSigned = op === Op.SMulHigh;
  const [left, right] = [fn.first(inst), fn.second(inst)].map((value) =>
    op === Op.Mul ? selector.register(value) : selector.extended(value, isSigned),
  );
  if (op === Op.Mul)
    selector.binary(wantsWordForm(selector, inst) ? "mulw" : "mul", left, right, result);
  else if (type === Type.I64) selector.binary(isSigned ? "mulh" : "mulhu", left, right, result);
  else selector.unary("srai", selector.binary("mul", left, right), bitWidth(type), result);
}

export function selectDivision(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const op = fn.op(inst);
  const isWord = fn.type(inst) === Type.I32;
  const [left, right] = [fn.first(inst), fn.second(inst)].map((value) =>
    isWord ? selector.register(value) : selector.extended(value, op === Op.SDiv || op === Op.SRem),
  );
  selector.binary(
    DIVISIONS[op - Op.SDiv] + (isWord ? "w" : ""),
    left,
    right,
    selector.register(inst),
  );
}

export function selectShift(selector: Selector, inst: Value): void {
  const { fn, upperBits } = selector;
  const op = fn.op(inst);
  const type = fn.type(inst);
  const [value, count] = [fn.first(inst), fn.second(inst)];
  const result = selector.register(inst);
  const isSigned = op === Op.AShr;
  const isNarrow = type < Type.I32 && op !== Op.Shl;
  const stem = SHIFTS[op - Op.Shl];
  if (!fn.isSmallInteger(count)) {
    const source = isNarrow ? selector.extended(value, isSigned) : selector.register(value);
    selector.binary(
      type === Type.I64 ? stem : `${stem}w`,
      source,
      selector.register(count),
      result,
    );
    return;
  }
  const amount = fn.low(count) & (type === Type.I64 ? 63 : 31);
  const width = bitWidth(type);
  if (op === Op.Shl && amount < 32 && type === Type.I64 && needsClearing(selector, value)) {
    selector.field(selector.register(fn.first(value)), 32, 32 - amount, false, result);
  } else if (isNarrow && amount < width && !upperBits.isExtended(value, isSigned)) {
    selector.field(selector.register(value), width, 64 - width + amount, isSigned, result);
  } else {
    // Only the forms for whole registers can be compressed.
    const isWord =
      op === Op.Shl
        ? wantsWordForm(selector, inst)
        : type === Type.I32 && (amount === 0 || !upperBits.isExtended(value, isSigned));
    const source = isNarrow ? selector.extended(value, isSigned) : selector.register(value);
    selector.unary(isWord ? `${stem}iw` : `${stem}i`, source, amount, result);
  }
}

/** Whether the value is an `i32` that takes two shifts to zero-extend. */
function needsClearing({ fn, upperBits, unsignedLoads }: Selector, value: Value): boolean {
  if (fn.op(value) !== Op.ZeroExtend || unsignedLoads.has(fn.first(value))) return false;
  return fn.type(fn.first(value)) === Type.I32 && !upperBits.isExtended(fn.first(value), false);
}

export function selectNegation(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const [source, result] = [selector.register(fn.first(inst)), selector.register(inst)];
  if (fn.op(inst) === Op.Not) selector.unary("xori", source, -1, result);
  else selector.binary(wantsWordForm(selector, inst) ? "subw" : "sub", ZERO, source, result);
}

export function selectExtension(selector: Selector, inst: Value): void {
  const { fn } = selector;
  selector.alias(inst, selector.extended(fn.first(inst), fn.op(inst) === Op.SignExtend));
}

export function selectTruncation(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const source = fn.first(inst);
  const op = fn.op(source);
  if (
    !wantsWordForm(selector, inst) ||
    fn.flags(inst) === Arithmetic.NoSignedWrap ||
    fitsWord(selector, source)
  )
    selector.alias(inst, selector.register(source));
  else if ((op === Op.Add || op === Op.Sub) && selector.isOwned(source))
    appendSum(selector, source, true, selector.register(inst));
  else selector.unary("addiw", selector.register(source), 0, selector.register(inst));
}

/** Whether an `i64` is the sign extension of its lower half. */
function fitsWord({ fn }: Selector, value: Value): boolean {
  const op = fn.op(value);
  if (op === Op.And) return fn.isSmallInteger(fn.second(value)) && fn.low(fn.second(value)) >= 0;
  return (
    op === Op.SignExtend ||
    constantShift(fn, value, Op.AShr) >= 32 ||
    constantShift(fn, value, Op.LShr) > 32
  );
}
