/** Selects integer arithmetic and conversions. */
import { NO_VALUE, type Value } from "../../../ir/ids.ts";
import { hasTrait, Op, Trait } from "../../../ir/ops.ts";
import { bitWidth, Type } from "../../../ir/types.ts";
import { Constraint, fixed } from "../../machine/constraints.ts";
import { InstructionFlag, type VirtualRegister } from "../../machine/function.ts";
import { Need } from "../../select/survey.ts";
import {
  ADD,
  AND,
  Base,
  Field,
  IMUL,
  LEA,
  MUL,
  type Name,
  NEG,
  named,
  OR,
  Shape,
  Size,
  SUB,
  sized,
  XOR,
} from "../machine.ts";
import { Reg } from "../registers.ts";
import { prepareSum, scaleOf } from "./addresses.ts";
import { selectCarry } from "./conditions.ts";
import {
  ABSENT,
  exactSize,
  IMMEDIATE,
  MEMORY,
  type Selector,
  type Source,
  workingSize,
} from "./selector.ts";

const NOT = sized("not");
/** In the order of their ops. */
const SHIFTS = [sized("shl"), sized("shr"), sized("sar"), sized("rol")];
const DIV = sized("div");
const IDIV = sized("idiv");
const BSR = sized("bsr");
const POPCNT = sized("popcnt");
/** Runs as `bsf` on older processors, which differs only for zero. */
const TZCNT = sized("tzcnt");
const BSWAP = sized("bswap");
/** By the source's size. */
export const MOVZX = named("movzbl", "movzwl", "movl", "movq");
const MOVSX_LONG = named("movsbl", "movswl");
const MOVSX_QUAD = named("movsbq", "movswq", "movslq");

/** The instruction that applies the op to a register or to memory, if there is one. */
export function updateName(op: Op): Name {
  switch (op) {
    case Op.Add:
    case Op.PtrAdd:
      return ADD;
    case Op.Sub:
      return SUB;
    case Op.And:
      return AND;
    case Op.Or:
      return OR;
    case Op.Xor:
      return XOR;
    default:
      return ABSENT;
  }
}

/** A two-address instruction, any one of whose operands may be in a spill slot. */
function twoAddress(
  selector: Selector,
  shape: Shape,
  name: Name,
  inst: Value,
  left: VirtualRegister,
  source: Source,
  tie: Constraint,
): void {
  const { code } = selector;
  const result = selector.register(inst);
  // A 32-bit write to a slot would not clear the half above, as one to a register does.
  const inPlace =
    source === MEMORY || selector.survey.has(inst, Need.Widening) ? 0 : Constraint.OrSlot;
  const leavesCarry = selector.fn.op(inst) <= Op.Sub && source !== IMMEDIATE;
  selector.start(shape, name, source, ABSENT, leavesCarry ? selector.carryOf(inst) : 0);
  code.addFlags(InstructionFlag.Removable);
  code.define(result, tie | inPlace);
  code.use(left, inPlace);
  selector.finish(source, ABSENT, Constraint.OrSlot);
}

export function selectArithmetic(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const op = fn.op(inst);
  if (op <= Op.Sub && selectCarry(selector, inst)) return;
  const size = workingSize(fn.type(inst));
  const isSwapped =
    hasTrait(op, Trait.Commutative) &&
    !fn.isConstant(fn.second(inst)) &&
    selector.isFoldableLoad(fn.first(inst));
  const left = fn.operand(inst, isSwapped ? 1 : 0);
  const right = fn.operand(inst, isSwapped ? 0 : 1);
  const isSum = op === Op.Add || op === Op.PtrAdd;
  if (
    (isSum && selectLea(selector, inst, left, right)) ||
    (op === Op.And && selectMask(selector, inst))
  )
    return;

  const leftRegister = selector.register(left);
  const source = selector.source(right);
  const commutes = source >= 0 && op !== Op.Sub ? Constraint.Commutative : 0;
  const isLoose = isSum && source !== MEMORY;
  const tie = (isLoose ? Constraint.LooselyTied : Constraint.Tied) | commutes;
  twoAddress(
    selector,
    isLoose ? Shape.Add : Shape.Binary,
    updateName(op) + size,
    inst,
    leftRegister,
    source,
    tie,
  );
}

/** A sum with a shifted term, a third term or a frame address. */
function selectLea(selector: Selector, inst: Value, left: Value, right: Value): boolean {
  const { fn } = selector;
  const isScaled = (value: Value): boolean =>
    (selector.isOwned(value) || fn.op(inst) === Op.PtrAdd) && scaleOf(selector, value) > 0;
  let source: Source;
  if (isScaled(right) || fn.op(left) === Op.SlotAddress) {
    source = prepareSum(selector, left, right, 0);
  } else if (isScaled(left) && !fn.isConstant(right)) {
    source = prepareSum(selector, right, left, 0);
  } else if (
    fn.op(left) === fn.op(inst) &&
    fn.isSmallInteger(right) &&
    Math.abs(fn.low(right)) < 1 << 28 &&
    selector.isOwned(left) &&
    !selector.isFoldableLoad(fn.first(left)) &&
    !selector.isFoldableLoad(fn.second(left))
  ) {
    source = prepareSum(selector, fn.first(left), fn.second(left), fn.low(right));
  } else {
    return false;
  }
  selector.unary(LEA + workingSize(fn.type(inst)), selector.register(inst), source);
  return true;
}

/** An `and` that keeps the low 8, 16 or 32 bits is a move, which needs no tied register. */
function selectMask(selector: Selector, inst: Value): boolean {
  const { fn } = selector;
  const mask = fn.second(inst);
  if (fn.op(mask) !== Op.Integer || fn.high(mask) !== 0) return false;
  const size = [0xff, 0xffff, -1].indexOf(fn.low(mask));
  if (size >= 0)
    selector.unary(
      MOVZX + size,
      selector.register(inst),
      selector.registerOrMemory(fn.first(inst)),
    );
  return size >= 0;
}

export function selectUnary(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const op = fn.op(inst);
  const type = fn.type(inst);
  const size = workingSize(type);
  const result = selector.register(inst);
  const operand = selector.register(fn.first(inst));
  if (op === Op.Neg || op === Op.Not) {
    twoAddress(
      selector,
      Shape.Binary,
      (op === Op.Neg ? NEG : NOT) + size,
      inst,
      operand,
      ABSENT,
      Constraint.Tied,
    );
  } else if (op === Op.TrailingZeros) {
    selector.unary(TZCNT + size, result, operand);
  } else if (op === Op.PopCount) {
    selector.unary(POPCNT + size, result, extended(selector, fn.first(inst), false));
  } else if (op === Op.LeadingZeros) {
    const highest = selector.derive(BSR + size, type, extended(selector, fn.first(inst), false));
    selector.binary(XOR + Size.Long, result, highest, selector.constant(bitWidth(type) - 1));
  } else if (type === Type.I16) {
    selector.binary(SHIFTS[3] + Size.Word, result, operand, selector.constant(8));
  } else if (type === Type.I8) {
    selector.alias(inst, operand);
  } else {
    selector.binary(BSWAP + size, result, operand, ABSENT);
  }
}

export function selectMultiply(selector: Selector, inst: Value): void {
  const { fn, code } = selector;
  const type = fn.type(inst);
  const size = workingSize(type);
  if (size === Size.Quad && otherHalf(selector, inst) !== NO_VALUE) {
    selectMultiplyHigh(selector, inst);
    return;
  }
  const result = selector.register(inst);
  const isSwapped = !fn.isConstant(fn.second(inst)) && selector.isFoldableLoad(fn.first(inst));
  const left = fn.operand(inst, isSwapped ? 1 : 0);
  const right = fn.operand(inst, isSwapped ? 0 : 1);
  if (!fn.isSmallInteger(right)) {
    const leftRegister = selector.register(left);
    const source = selector.source(right);
    selector.start(Shape.Binary, IMUL + size, source);
    code.addFlags(InstructionFlag.Removable);
    code.define(result, Constraint.Tied | (source >= 0 ? Constraint.Commutative : 0));
    code.use(leftRegister);
    selector.finish(source, ABSENT, Constraint.OrSlot);
    return;
  }
  // Three, five or nine times a power of two takes two quick instructions.
  const factor = fn.low(right);
  const twos = 31 - Math.clz32(factor & -factor);
  const shift = [3, 5, 9].indexOf(factor >> twos) + 1;
  if (factor <= 0 || shift === 0) {
    const source = type < Type.I32 ? selector.register(left) : selector.registerOrMemory(left);
    selector.unary(IMUL + size, result, source, Constraint.OrSlot, selector.control(factor));
    return;
  }
  const operand = selector.register(left);
  selector.address.set(Base.Register, 0, 0, operand);
  const odd = selector.derive(LEA + size, type, selector.address.indexed(operand, shift));
  if (twos === 0) selector.alias(inst, odd);
  else selector.binary(SHIFTS[0] + size, result, odd, selector.constant(twos));
}

/** Selects the high half of a product, or both halves when it meets the first of the two. */
export function selectMultiplyHigh(selector: Selector, inst: Value): void {
  const { fn, code } = selector;
  const other = otherHalf(selector, inst);
  if (other === selector.earlyHalf && other !== NO_VALUE) return;
  selector.earlyHalf = other === NO_VALUE ? NO_VALUE : inst;
  const [low, high] = fn.op(inst) === Op.Mul ? [inst, other] : [other, inst];
  const [left, right] = [selector.register(fn.first(inst)), selector.register(fn.second(inst))];
  selector.start(
    Shape.Effect,
    (fn.op(high) === Op.SMulHigh ? IMUL : MUL) + exactSize(fn.type(inst)),
    left,
  );
  code.addFlags(InstructionFlag.Removable);
  code.use(left, Constraint.OrSlot);
  code.use(right, fixed(Reg.Rax));
  code.define(selector.register(high), fixed(Reg.Rdx));
  if (low !== NO_VALUE) code.define(selector.register(low), fixed(Reg.Rax));
  code.clobber(1 << Reg.Rax, 0);
}

/** The neighbouring instruction that computes the other half of the same product. */
function otherHalf({ fn, earlyHalf }: Selector, half: Value): Value {
  const matches = (inst: Value): boolean =>
    (fn.op(half) === Op.Mul
      ? fn.op(inst) === Op.SMulHigh || fn.op(inst) === Op.UMulHigh
      : fn.op(inst) === Op.Mul) &&
    fn.type(inst) === Type.I64 &&
    fn.first(inst) === fn.first(half) &&
    fn.second(inst) === fn.second(half);
  if (fn.previous(half) === earlyHalf && matches(earlyHalf)) return earlyHalf;
  return matches(fn.next(half)) ? fn.next(half) : NO_VALUE;
}

export function selectDivision(selector: Selector, inst: Value): void {
  const { fn, code } = selector;
  const op = fn.op(inst);
  const isSigned = op === Op.SDiv || op === Op.SRem;
  const size = workingSize(fn.type(inst));
  const dividend = extended(selector, fn.first(inst), isSigned);
  const divisor = extended(selector, fn.second(inst), isSigned);
  const result = selector.register(inst);
  const form = (size << Field.Detail) | (Number(isSigned) << Field.Test);
  selector.start(Shape.Divide, (isSigned ? IDIV : DIV) + size, divisor, ABSENT, form);
  code.addFlags(InstructionFlag.Removable);
  code.use(divisor, Constraint.Late | Constraint.OrSlot);
  code.use(dividend, fixed(Reg.Rax));
  code.define(result, fixed(op <= Op.UDiv ? Reg.Rax : Reg.Rdx));
  code.clobber((1 << Reg.Rax) | (1 << Reg.Rdx), 0);
}

export function selectShift(selector: Selector, inst: Value): void {
  const { fn, code } = selector;
  const op = fn.op(inst);
  const type = fn.type(inst);
  const size = op === Op.Shl ? workingSize(type) : exactSize(type);
  const name = SHIFTS[op - Op.Shl] + size;
  const operand = selector.register(fn.first(inst));
  const result = selector.register(inst);
  const mask = size === Size.Quad ? 63 : 31;
  let count = fn.second(inst);
  if (fn.isSmallInteger(count)) {
    const amount = fn.low(count) & mask;
    if (op === Op.Shl && amount === 1) {
      selector.start(Shape.Add, ADD + size, operand);
      code.addFlags(InstructionFlag.Removable);
      code.define(result, Constraint.LooselyTied);
      code.use(operand);
      code.use(operand);
    } else {
      selector.binary(name, result, operand, selector.constant(amount));
    }
    return;
  }
  // The processor masks the count itself.
  const isMasked = fn.op(count) === Op.And && fn.isSmallInteger(fn.second(count));
  if (isMasked && (fn.low(fn.second(count)) & mask) === mask) count = fn.first(count);
  const countRegister = selector.register(count);
  selector.start(Shape.Binary, name, countRegister);
  code.addFlags(InstructionFlag.Removable);
  code.define(result, Constraint.Tied);
  code.use(operand);
  code.use(countRegister, fixed(Reg.Rcx));
}

export function selectExtension(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const operand = fn.first(inst);
  const size = exactSize(fn.type(operand));
  if (fn.op(inst) === Op.SignExtend) {
    const name = (fn.type(inst) === Type.I64 ? MOVSX_QUAD : MOVSX_LONG) + size;
    selector.unary(name, selector.register(inst), selector.registerOrMemory(operand));
  } else if (selector.isZeroAbove(operand)) {
    selector.alias(inst, selector.register(operand));
  } else {
    selector.unary(MOVZX + size, selector.register(inst), selector.register(operand));
  }
}

/** A register with the value extended to at least 32 bits. */
export function extended(selector: Selector, value: Value, isSigned: boolean): VirtualRegister {
  const { fn } = selector;
  const type = fn.type(value);
  if (type >= Type.I32 || (!isSigned && fn.op(value) === Op.Load)) return selector.register(value);
  if (fn.op(value) === Op.Integer) {
    const mask = isSigned ? -1 : (1 << bitWidth(type)) - 1;
    return selector.register(fn.integer(Type.I32, fn.low(value) & mask));
  }
  const name = (isSigned ? MOVSX_LONG : MOVZX) + exactSize(type);
  return selector.derive(name, Type.I32, selector.register(value));
}
