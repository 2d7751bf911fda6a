/** Selects floating-point arithmetic and conversions. */
import type { Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { isFloatClass } from "../../select/selection.ts";
import type { Selector } from "./selector.ts";

/** In the order of their ops. Nothing is fused, so results are those of the other targets. */
const ARITHMETIC = ["fadd", "fsub", "fmul", "fdiv", "fsgnjn", "fsgnjx", "fsqrt"];

enum Rounding {
  Exact = 0,
  TowardZero = 1,
  Dynamic = 7,
}

function formatOf(type: Type, isSigned = true): string {
  if (isFloatClass(type)) return type === Type.F32 ? "s" : "d";
  return (type <= Type.I32 ? "w" : "l") + (isSigned ? "" : "u");
}

export function selectFloatArithmetic(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const op = fn.op(inst);
  const name = `${ARITHMETIC[op - Op.FAdd]}.${formatOf(fn.type(inst))}`;
  const [left, result] = [selector.register(fn.first(inst)), selector.register(inst)];
  if (op === Op.FSqrt) selector.unary(name, left, Rounding.Dynamic, result);
  else
    selector.binary(
      name,
      left,
      op < Op.FNeg ? selector.register(fn.second(inst)) : left,
      result,
      Rounding.Dynamic,
    );
}

export function selectConversion(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const op = fn.op(inst);
  const source = fn.first(inst);
  const [from, to] = [fn.type(source), fn.type(inst)];
  const isSigned = op === Op.SignedToFloat || op === Op.FloatToSigned;
  const register =
    from < Type.I32 ? selector.extended(source, isSigned) : selector.register(source);
  let rounding = isFloatClass(to) ? Rounding.Dynamic : Rounding.TowardZero;
  if (to === Type.F64 && from !== Type.I64) rounding = Rounding.Exact;
  const name = `fcvt.${formatOf(to, isSigned)}.${formatOf(from, isSigned)}`;
  selector.unary(name, register, rounding, selector.register(inst));
}

export function selectBitcast(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const source = selector.register(fn.first(inst));
  const isSameClass = isFloatClass(fn.type(fn.first(inst))) === isFloatClass(fn.type(inst));
  selector.alias(inst, isSameClass ? source : selector.reinterpret(source, fn.type(inst)));
}
