/** Selects floating-point arithmetic, for scalars and vectors alike, and conversions. */
import type { Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { isFloatClass } from "../../select/selection.ts";
import { shaped } from "../shapes.ts";
import { extended } from "./operands.ts";
import type { Selector } from "./selector.ts";

/** In the order of their ops. Nothing is fused, so results are those of the other targets. */
const ARITHMETIC = ["fadd", "fsub", "fmul", "fdiv", "fneg", "fabs", "fsqrt"];
const CONVERSIONS = ["fcvt", "scvtf", "ucvtf", "fcvtzs", "fcvtzu", "fmov"];

export function selectFloatArithmetic(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const op = fn.op(inst);
  const operands = op < Op.FNeg ? [fn.first(inst), fn.second(inst)] : [fn.first(inst)];
  const shape = shaped(op < Op.FNeg ? "R,R,R" : "R,R", fn.type(inst));
  const registers = operands.map((value) => selector.register(value));
  selector.compute(selector.register(inst), ARITHMETIC[op - Op.FAdd], shape, ...registers);
}

export function selectConversion(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const op = fn.op(inst);
  const source = fn.first(inst);
  const [from, to] = [fn.type(source), fn.type(inst)];
  if (op === Op.Truncate || (op === Op.Bitcast && isFloatClass(from) === isFloatClass(to))) {
    selector.alias(inst, selector.register(source));
    return;
  }
  const register = extended(selector, source, op === Op.SignedToFloat);
  const shape = `${shaped("R", to)},${shaped("R", from)}`;
  selector.compute(selector.register(inst), CONVERSIONS[op - Op.FloatConvert], shape, register);
}
