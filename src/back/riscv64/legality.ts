/** Which IR operations RV64GC selects directly: none on vectors, and none that count or move bits. */
import { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { expandByteSwap, expandRotation, expandZeroCount } from "../legalise/bit-operations.ts";
import { expandPopCount } from "../legalise/expansions.ts";
import type { LegalityRules } from "../legalise/legalise.ts";
import { planSignature } from "./abi/classify.ts";
import { lowerVaArg, lowerVaStarts } from "./abi/varargs.ts";

export const RISCV64_LEGALITY: LegalityRules = {
  hasVectorOperation: () => false,
  expand: (builder, inst) =>
    builder.fn.op(inst) === Op.PopCount ? expandPopCount(builder.at(inst), inst) : NO_VALUE,
  planSignature,
  lowerVaStarts,
  lowerVaArg,
};

/** Runs after the optimiser, which both makes these operations and folds them. */
export function expandBitOperations(fn: Func): void {
  const builder = new Builder(fn);
  for (const block of fn.layout?.order ?? []) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      const expand = expansionOf(fn.op(inst));
      if (expand !== null) fn.replace(inst, expand(builder.at(inst), inst));
    }
  }
}

function expansionOf(op: Op): ((builder: Builder, inst: Value) => Value) | null {
  if (op === Op.LeadingZeros || op === Op.TrailingZeros) return expandZeroCount;
  if (op === Op.PopCount) return expandPopCount;
  if (op === Op.ByteSwap) return expandByteSwap;
  return op === Op.RotateLeft ? expandRotation : null;
}
