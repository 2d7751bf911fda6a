/** Selects floating-point arithmetic and conversions, on scalars and on vectors. */
import type { Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, isDoubleVector, isVector, laneType, singleOf, Type } from "../../../ir/types.ts";
import { Constraint } from "../../machine/constraints.ts";
import { InstructionFlag } from "../../machine/function.ts";
import { isFloatClass } from "../../select/selection.ts";
import { floating, MOVD, type Name, named, Shape } from "../machine.ts";
import { constantMemory } from "./constants.ts";
import { ABSENT, type Selector, type Source } from "./selector.ts";
import { plainVector } from "./vectors.ts";
import { selectX87 } from "./x87.ts";

/** In the order of their ops. */
const ARITHMETIC = ["add", "sub", "mul", "div"].map(floating);
const SQRT = floating("sqrt");
const SIGN_CHANGE = named("xorps", "andps");
/** By the float's type, then by the integer's. */
const FROM_INTEGER = named("cvtsi2ssl", "cvtsi2ssq", "cvtsi2sdl", "cvtsi2sdq");
const TO_INTEGER = named("cvttss2sil", "cvttss2siq", "cvttsd2sil", "cvttsd2siq");
/** By the source's type. */
const CONVERT = named("cvtss2sd", "cvtsd2ss");
const CONVERT_PACKED = named("cvtdq2ps", "cvttps2dq");

/** What to add to a `floating` name for the type. */
export function floatVariant(type: Type): number {
  return isVector(type) ? 2 + singleOf(type) - Type.F32x4 : type - Type.F32;
}

export function floatSource(selector: Selector, value: Value): Source {
  const { fn } = selector;
  const isStored = fn.op(value) === Op.Float && fn.bits(value) !== 0n;
  return isStored ? constantMemory(selector, value) : selector.registerOrMemory(value);
}

export function selectFloatArithmetic(selector: Selector, inst: Value): void {
  const { fn, code } = selector;
  const op = fn.op(inst);
  const type = fn.type(inst);
  const result = selector.register(inst);
  if (type === Type.F80) {
    selectX87(selector, inst);
  } else if (op === Op.FSqrt) {
    partial(selector, SQRT + floatVariant(type), inst, selector.register(fn.first(inst)));
  } else if (op > Op.FDiv) {
    const width = BigInt(bitWidth(laneType(type)));
    const signs = (((1n << 128n) - 1n) / ((1n << width) - 1n)) << (width - 1n);
    const operand = selector.register(fn.first(inst));
    const mask = constantMemory(
      selector,
      fn.fromBits(plainVector(type), op === Op.FNeg ? signs : ~signs),
    );
    selector.binary(SIGN_CHANGE + op - Op.FNeg, result, operand, mask);
  } else {
    const commutes = op === Op.FAdd || op === Op.FMul;
    const isSwapped =
      commutes && !fn.isConstant(fn.second(inst)) && selector.isFoldableLoad(fn.first(inst));
    const left = selector.register(fn.operand(inst, isSwapped ? 1 : 0));
    const source = floatSource(selector, fn.operand(inst, isSwapped ? 0 : 1));
    const name = ARITHMETIC[op - Op.FAdd] + floatVariant(type);
    if (isDoubleVector(type)) {
      selector.binary(name, result, left, source);
      return;
    }
    selector.start(Shape.Binary, name, source);
    code.addFlags(InstructionFlag.Removable);
    code.define(result, Constraint.Tied | (commutes && source >= 0 ? Constraint.Commutative : 0));
    code.use(left);
    selector.finish(source, ABSENT, isVector(type) ? Constraint.Register : Constraint.OrSlot);
  }
}

/** Of the conversions between integers and floats, only signed ones of 32 or 64 bits are left. */
export function selectFloatConversion(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const op = fn.op(inst);
  const operand = fn.first(inst);
  const from = fn.type(operand);
  const to = fn.type(inst);
  if (isVector(to)) {
    const name = CONVERT_PACKED + (op === Op.FloatToSigned ? 1 : 0);
    selector.unary(name, selector.register(inst), selector.register(operand), Constraint.Register);
  } else if (from === Type.F80 || to === Type.F80) {
    selectX87(selector, inst);
  } else if (op === Op.FloatConvert) {
    partial(selector, CONVERT + floatVariant(from), inst, selector.registerOrMemory(operand));
  } else if (isFloatClass(to)) {
    const name = FROM_INTEGER + floatVariant(to) * 2 + from - Type.I32;
    partial(selector, name, inst, selector.registerOrMemory(operand));
  } else {
    const name = TO_INTEGER + floatVariant(from) * 2 + to - Type.I32;
    selector.unary(name, selector.register(inst), selector.registerOrMemory(operand));
  }
}

export function selectBitcast(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const type = fn.type(inst);
  const operand = selector.register(fn.first(inst));
  if (isFloatClass(type) === isFloatClass(fn.type(fn.first(inst)))) {
    selector.alias(inst, operand);
  } else {
    const isShort = type === Type.I32 || type === Type.F32;
    selector.unary(MOVD + (isShort ? 0 : 1), selector.register(inst), operand, Constraint.Register);
  }
}

function partial(selector: Selector, name: Name, inst: Value, source: Source): void {
  const result = selector.register(inst);
  selector.start(Shape.Partial, name, source);
  selector.code.addFlags(InstructionFlag.Removable);
  selector.code.define(result);
  selector.finish(source);
}
