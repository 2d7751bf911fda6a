/** The support routines that stand in for instructions a CPU lacks, under libgcc's names. */
import type { Builder } from "../../ir/builder.ts";
import type { Value } from "../../ir/ids.ts";
import { Attribute, GlobalKind, type Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { scalarSignature } from "../../ir/signature.ts";
import { isFloat, Type } from "../../ir/types.ts";

/** gcc's names for machine modes, from which the routines' names are made. */
const MODES = new Map([
  [Type.I32, "si"],
  [Type.I64, "di"],
  [Type.I128, "ti"],
  [Type.F32, "sf"],
  [Type.F64, "df"],
  [Type.F80, "xf"],
  [Type.F128, "tf"],
]);

/** The routines for `i128` division and `f128` arithmetic. */
export const ARITHMETIC_ROUTINES: ReadonlyMap<Op, string> = new Map([
  [Op.SDiv, "__divti3"],
  [Op.UDiv, "__udivti3"],
  [Op.SRem, "__modti3"],
  [Op.URem, "__umodti3"],
  [Op.FAdd, "__addtf3"],
  [Op.FSub, "__subtf3"],
  [Op.FMul, "__multf3"],
  [Op.FDiv, "__divtf3"],
  [Op.FSqrt, "sqrtf128"],
]);

/** For each `f128` comparison, a routine and how to compare its result with zero. */
export const COMPARISON_ROUTINES: ReadonlyMap<Op, readonly [string, Op]> = new Map([
  [Op.FEq, ["__eqtf2", Op.Eq]],
  [Op.FNe, ["__netf2", Op.Ne]],
  [Op.FLt, ["__lttf2", Op.SLt]],
  [Op.FGe, ["__getf2", Op.SGe]],
  [Op.FGt, ["__gttf2", Op.SGt]],
  [Op.FLe, ["__letf2", Op.SLe]],
  [Op.FUnordered, ["__unordtf2", Op.Ne]],
]);

export function conversionRoutine(op: Op, from: Type, to: Type): string {
  const modes = `${MODES.get(from)}${MODES.get(to)}`;
  switch (op) {
    case Op.SignedToFloat:
      return `__float${modes}`;
    case Op.UnsignedToFloat:
      return `__floatun${modes}`;
    case Op.FloatToSigned:
      return `__fix${modes}`;
    case Op.FloatToUnsigned:
      return `__fixuns${modes}`;
    default:
      return to > from ? `__extend${modes}2` : `__trunc${modes}2`;
  }
}

/** Declares every routine. One that no code calls leaves no trace in the object. */
export function declareRoutines(module: Module): void {
  const names = [...ARITHMETIC_ROUTINES.values()];
  for (const [name] of COMPARISON_ROUTINES.values()) names.push(name);
  const types = [...MODES.keys()];
  for (const float of types.filter(isFloat)) {
    for (const other of types) {
      if (other === float || (float !== Type.F128 && other !== Type.I128)) continue;
      const inward = isFloat(other) ? [Op.FloatConvert] : [Op.SignedToFloat, Op.UnsignedToFloat];
      const outward = isFloat(other) ? [Op.FloatConvert] : [Op.FloatToSigned, Op.FloatToUnsigned];
      for (const op of inward) names.push(conversionRoutine(op, other, float));
      for (const op of outward) names.push(conversionRoutine(op, float, other));
    }
  }
  for (const name of names) {
    if (module.find(name) !== undefined) continue;
    module.declare(name, GlobalKind.Function).attributes =
      Attribute.WritesNothing | Attribute.ReadsNothing | Attribute.AlwaysReturns;
  }
}

/** The number of a global that `prepare` has declared. */
export function declaredGlobal(module: Module, name: string): number {
  const global = module.find(name);
  if (global === undefined) throw new Error(`the routine ${name} was not declared`);
  return global.id;
}

export function callRoutine(
  builder: Builder,
  module: Module,
  name: string,
  result: Type,
  values: readonly Value[],
): Value {
  const { fn } = builder;
  const types = values.map((value) => fn.type(value));
  const callee = fn.globalAddress(declaredGlobal(module, name));
  return builder.call(callee, scalarSignature(types, result), values);
}
