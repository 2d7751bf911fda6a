/** Which IR operations AArch64 selects directly: all on scalars, and most on vectors. */

import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { isFloatComparison, isIntegerComparison, Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { expandPopCount } from "../legalise/expansions.ts";
import type { LegalityRules } from "../legalise/legalise.ts";
import { planSignature } from "./abi/classify.ts";
import { lowerVaArg, lowerVaStarts } from "./abi/varargs.ts";

export const ARM64_LEGALITY: LegalityRules = {
  hasVectorOperation,
  expand,
  planSignature,
  lowerVaStarts,
  lowerVaArg,
};

function hasVectorOperation(fn: Func, inst: Value): boolean {
  const op = fn.op(inst);
  if (op === Op.Mul) return fn.type(inst) !== Type.I64x2;
  return (
    op <= Op.Sub ||
    (op >= Op.And && op <= Op.Not && op !== Op.RotateLeft) ||
    (op >= Op.FAdd && op <= Op.FSqrt) ||
    (op >= Op.SignedToFloat && op <= Op.FloatToUnsigned) ||
    op === Op.Shuffle ||
    isIntegerComparison(op) ||
    isFloatComparison(op)
  );
}

function expand(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const isWideCount = fn.op(inst) === Op.PopCount && fn.type(inst) === Type.I128;
  return isWideCount ? expandPopCount(builder.at(inst), inst) : NO_VALUE;
}
