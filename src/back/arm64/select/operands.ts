/** Folds constants, shifts and extensions into an instruction's last operand. */

import type { Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { VirtualRegister } from "../../machine/function.ts";
import { constantShift } from "../../select/shifts.ts";
import { Modifier, shaped, sizeShift } from "../shapes.ts";
import { upperHalf } from "./constants.ts";
import type { Selector } from "./selector.ts";

/** The end of an instruction's shape, as a template, with its values. */
export interface LastOperand {
  readonly template: string;
  readonly values: readonly number[];
}

export function extension(from: Type, isSigned: boolean): Modifier {
  return (isSigned ? Modifier.Signed : Modifier.Unsigned) + sizeShift(from);
}

/** A register with the value extended to at least 32 bits. */
export function extended(selector: Selector, value: Value, isSigned: boolean): VirtualRegister {
  const { fn } = selector;
  const type = fn.type(value);
  if (type >= Type.I32 || (!isSigned && selector.isZeroAbove(value)))
    return selector.register(value);
  const name = `${isSigned ? "s" : "u"}xt${type === Type.I8 ? "b" : "h"}`;
  return selector.derive(Type.I32, name, "w,w", selector.register(value));
}

/** For a 32-bit value that is widened for this user alone: the modifier that does so; else `Lsl`. */
export function widening(selector: Selector, value: Value): Modifier {
  const { fn } = selector;
  const op = fn.op(value);
  if ((op !== Op.SignExtend && op !== Op.ZeroExtend) || !selector.isOwned(value))
    return Modifier.Lsl;
  const source = fn.first(value);
  const isWorthIt = fn.type(source) === Type.I32 && !selector.isFoldableLoad(source);
  return isWorthIt ? extension(Type.I32, op === Op.SignExtend) : Modifier.Lsl;
}

/** Whether `shiftedOperand` would fold a shift. */
export function isShifted(selector: Selector, value: Value): boolean {
  const op = selector.fn.op(value);
  const canFold =
    op === Op.Shl || ((op === Op.LShr || op === Op.AShr) && selector.fn.type(value) >= Type.I32);
  return canFold && selector.isOwned(value) && constantShift(selector.fn, value, op) >= 0;
}

function shiftedOperand(selector: Selector, value: Value): LastOperand {
  const { fn } = selector;
  if (!isShifted(selector, value)) return { template: "R", values: [selector.register(value)] };
  const modifier = Modifier.Lsl + fn.op(value) - Op.Shl;
  const register = selector.register(fn.first(value));
  return { template: "R,%#", values: [register, modifier, fn.low(fn.second(value))] };
}

/** For an addition, a subtraction or a comparison. */
export function arithmeticOperand(selector: Selector, value: Value): LastOperand {
  const { fn, out } = selector;
  if (fn.isSmallInteger(value) && out.fits("add", "x,x,#", 0, 0, fn.low(value)))
    return { template: "#", values: [fn.low(value)] };
  const shift = selector.isOwned(value) ? constantShift(selector.fn, value, Op.Shl) : -1;
  const inner = shift >= 0 && shift <= 4 ? fn.first(value) : value;
  const modifier = widening(selector, inner);
  if (modifier === Modifier.Lsl) return shiftedOperand(selector, value);
  const register = selector.register(fn.first(inner));
  return { template: "w,%#", values: [register, modifier, inner === value ? 0 : shift] };
}

/** For a bitwise operation. */
export function logicalOperand(selector: Selector, value: Value): LastOperand {
  const { fn, out } = selector;
  if (fn.op(value) === Op.Integer) {
    const values = [fn.low(value), upperHalf(fn, value)];
    if (out.fits("tst", shaped("R,#", fn.type(value)), 0, ...values))
      return { template: "#", values };
  }
  return shiftedOperand(selector, value);
}
