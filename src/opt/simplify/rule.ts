/**
 * What the rewrite rules share. A rule looks at one instruction whose operands are already simple,
 * and returns `NO_VALUE` to leave it, the instruction itself after changing it in place, or another
 * value to replace it. New instructions go through the builder, and are simplified in turn.
 */
import type { Builder } from "../../ir/builder.ts";
import { fold } from "../../ir/fold.ts";
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { Arithmetic, isIntegerComparison, negateComparison, Op } from "../../ir/ops.ts";

/** Changes an instruction in place. */
export function become(
  fn: Func,
  inst: Value,
  op: Op,
  first: Value,
  second = NO_VALUE,
  flags = 0,
): Value {
  fn.rewrite(inst, op, first, second);
  fn.setFlags(inst, flags);
  return inst;
}

/** Whether the value is the op applied to something and an integer constant. */
export function hasConstantRight(fn: Func, value: Value, op: Op): boolean {
  return fn.op(value) === op && fn.op(fn.second(value)) === Op.Integer;
}

/** The constant right operand of the op, if the value is that and it is small; else NaN. */
export function smallRight(fn: Func, value: Value, op: Op): number {
  const matches = fn.op(value) === op && fn.isSmallInteger(fn.second(value));
  return matches ? fn.low(fn.second(value)) : Number.NaN;
}

/** Applies an op that cannot fail to two integer constants. */
export function combine(fn: Func, op: Op, left: Value, right: Value): Value {
  return fold(fn, op, fn.type(left), left, right);
}

export function isExtension(op: Op): boolean {
  return op === Op.SignExtend || op === Op.ZeroExtend;
}

export function cannotWrap(fn: Func, value: Value): boolean {
  return fn.flags(value) === Arithmetic.NoSignedWrap;
}

/** The opposite of a value that is 0 or 1. */
export function negate(builder: Builder, condition: Value): Value {
  const { fn } = builder;
  const op = fn.op(condition);
  const opposite = isIntegerComparison(op)
    ? negateComparison(op)
    : op === Op.FEq
      ? Op.FNe
      : op === Op.FNe
        ? Op.FEq
        : Op.Nop;
  if (opposite === Op.Nop) return builder.withConstant(Op.Xor, condition, 1);
  return builder.binary(opposite, fn.first(condition), fn.second(condition));
}
