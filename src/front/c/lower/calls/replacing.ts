/** When a call of one library function may become a call of a cheaper one. */
import { NO_VALUE, type Value } from "../../../../ir/ids.ts";
import { Attribute, GlobalKind, Linkage } from "../../../../ir/module.ts";
import { Op } from "../../../../ir/ops.ts";
import { Type } from "../../../../ir/types.ts";
import type { Global } from "../../tree/declarations.ts";
import type { CallExpr } from "../../tree/expressions.ts";
import type { Context } from "../context.ts";
import { irType } from "../types.ts";
import { callSupport } from "./calls.ts";
import { attributesByName, hasStandardMeaning } from "./library-effects.ts";

const ROUNDING = /^(floor|ceil|trunc|round)$/;

/**
 * A program may have its own `printf`. But a weak definition only stands in for the library's, and
 * names with underscores are never the program's to give another meaning.
 */
export function mayReplace({ unit }: Context, global: Global): boolean {
  if (!unit.options.optimizes || !hasStandardMeaning(global, unit.options)) return false;
  if (global.definition === null || global.isInlineOnly || global.symbol[0] === "_") return true;
  return unit.symbolOf(global).linkage === Linkage.Weak;
}

/** Whether a library function may be called where the program did not ask for it. */
export function isAvailable({ unit, fn }: Context, name: string): boolean {
  if (!unit.options.builtins || unit.options.disabledBuiltins.includes(name)) return false;
  const symbol = unit.module.find(name);
  if (symbol === undefined || symbol.has(Attribute.Library)) return true;
  return (
    symbol.kind === GlobalKind.Function &&
    symbol.linkage === Linkage.Weak &&
    symbol.id !== fn.global
  );
}

export function callInstead(
  context: Context,
  name: string,
  result: Type,
  values: readonly Value[],
): Value {
  const { module } = context.unit;
  if (module.find(name) === undefined) {
    module.declare(name, GlobalKind.Function).attributes = attributesByName(
      name,
      context.unit.options,
    );
  }
  return callSupport(context, name, result, values);
}

/** `floor` of a widened `float` is exactly `floorf`, widened. Gives `NO_VALUE` for other calls. */
export function narrowRounding(
  context: Context,
  global: Global,
  call: CallExpr,
  values: readonly Value[],
): Value {
  const { builder, fn } = context;
  if (values.length !== 1 || fn.op(values[0]) !== Op.FloatConvert) return NO_VALUE;
  const narrow = fn.first(values[0]);
  const name = `${global.symbol}f`;
  const fits = fn.type(narrow) === Type.F32 && irType(call.type) === Type.F64;
  if (!fits || !ROUNDING.test(global.symbol)) return NO_VALUE;
  if (!mayReplace(context, global) || !isAvailable(context, name)) return NO_VALUE;
  return builder.convert(Op.FloatConvert, Type.F64, callInstead(context, name, Type.F32, [narrow]));
}
