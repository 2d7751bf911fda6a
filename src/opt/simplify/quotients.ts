/** Rules that divide integers where a program goes through doubles, as a script's `(a / 8) | 0` must. */
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { Arithmetic, Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";

const LARGEST_EXACT = 2 ** 53;
const LARGEST_DIVISOR = 2 ** 31 - 1;

/** Rounding never takes such a quotient up to the next integer, so truncation sees the true one. */
export function simplifyTruncatedQuotient(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const divisor = wholeDivisorOf(fn, fn.first(inst));
  if (divisor === 0) return NO_VALUE;
  const dividend = fn.first(fn.first(fn.first(inst)));
  return builder.resize(fn.type(inst), builder.withConstant(Op.SDiv, dividend, divisor), true);
}

/** Whether it is `fabs(quotient) < limit`, with a limit that no such quotient reaches. */
export function isNeedlessSizeTest(fn: Func, test: Value): boolean {
  const [size, limit] = [fn.first(test), fn.second(test)];
  if (fn.op(size) !== Op.FAbs || fn.op(limit) !== Op.Float) return false;
  return fn.floatValue(limit) > LARGEST_EXACT && wholeDivisorOf(fn, fn.first(size)) !== 0;
}

/** If the double is an exactly held integer over a whole constant above 1, that constant; else 0. */
function wholeDivisorOf(fn: Func, value: Value): number {
  const op = fn.op(value);
  if ((op !== Op.FDiv && op !== Op.FMul) || fn.type(value) !== Type.F64) return 0;
  if (fn.op(fn.second(value)) !== Op.Float || !isExactInteger(fn, fn.first(value))) return 0;
  const constant = fn.floatValue(fn.second(value));
  const divisor = op === Op.FDiv ? constant : 1 / constant;
  if (!Number.isInteger(divisor) || divisor < 2 || divisor > LARGEST_DIVISOR) return 0;
  // Only a power of two has an exact reciprocal.
  const isExact = op === Op.FDiv || ((divisor & (divisor - 1)) === 0 && constant === 1 / divisor);
  return isExact ? divisor : 0;
}

function isExactInteger(fn: Func, value: Value): boolean {
  if (fn.op(value) !== Op.SignedToFloat) return false;
  return fn.type(fn.first(value)) === Type.I32 || fn.flags(value) === Arithmetic.Exact;
}
