/** Which IR operations x86-64 with SSE2 selects directly, and how the others are spelt. */
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { Attribute, type Module } from "../../ir/module.ts";
import { AtomicUpdate, Op } from "../../ir/ops.ts";
import { isVector, laneCount, Type } from "../../ir/types.ts";
import {
  expandFloatToUnsigned,
  expandPopCount,
  expandToExchangeLoop,
  expandUnsignedToFloat,
} from "../legalise/expansions.ts";
import type { LegalityRules } from "../legalise/legalise.ts";
import { picksEvenLanes } from "../select/shuffles.ts";
import { planSignature } from "./abi/classify.ts";
import { lowerVaArg, lowerVaStarts } from "./abi/varargs.ts";
import { findShuffle } from "./select/shuffles.ts";

export const X64_LEGALITY: LegalityRules = {
  hasVectorOperation,
  expand,
  planSignature,
  lowerVaStarts,
  lowerVaArg,
};

function hasVectorOperation(fn: Func, inst: Value): boolean {
  const op = fn.op(inst);
  const type = fn.type(fn.first(inst));
  switch (op) {
    case Op.Add:
    case Op.Sub:
    case Op.And:
    case Op.Or:
    case Op.Xor:
    case Op.Neg:
    case Op.Not:
      return true;
    case Op.Mul:
      return type === Type.I16x8 || type === Type.I32x4;
    case Op.Shl:
    case Op.LShr:
    case Op.AShr:
      return (
        type !== Type.I8x16 &&
        !(op === Op.AShr && type === Type.I64x2) &&
        !isVector(fn.type(fn.second(inst)))
      );
    case Op.SignedToFloat:
    case Op.FloatToSigned:
      return laneCount(type) === 4;
    case Op.Shuffle:
      return findShuffle(type, fn.table(inst)) !== null || picksEvenLanes(fn.table(inst));
    default:
      if (op >= Op.Eq && op <= Op.ULe) return type !== Type.I64x2;
      return (op >= Op.FAdd && op <= Op.FSqrt) || (op >= Op.FEq && op <= Op.FUnordered);
  }
}

function expand(builder: Builder, inst: Value, module: Module): Value {
  const { fn } = builder;
  const op = fn.op(inst);
  const type = fn.type(inst);
  switch (op) {
    case Op.PopCount: {
      const exists = module.globals[fn.global].has(Attribute.Avx2) && type <= Type.I64;
      return exists ? NO_VALUE : expandPopCount(builder.at(inst), inst);
    }
    case Op.SignedToFloat:
    case Op.UnsignedToFloat:
      return expandIntegerToFloat(builder.at(inst), inst);
    case Op.FloatToSigned:
    case Op.FloatToUnsigned: {
      if (type === Type.I64) {
        return op === Op.FloatToUnsigned ? expandFloatToUnsigned(builder.at(inst), inst) : NO_VALUE;
      }
      if (type === Type.I32 && op === Op.FloatToSigned) return NO_VALUE;
      const wide = builder
        .at(inst)
        .convert(Op.FloatToSigned, type === Type.I32 ? Type.I64 : Type.I32, fn.first(inst));
      return builder.convert(Op.Truncate, type, wide);
    }
    case Op.AtomicModify:
      return fn.immediate(inst) > AtomicUpdate.Sub
        ? expandToExchangeLoop(builder.at(inst), inst)
        : NO_VALUE;
    default:
      return NO_VALUE;
  }
}

function expandIntegerToFloat(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const isSigned = fn.op(inst) === Op.SignedToFloat;
  const source = fn.first(inst);
  const type = fn.type(source);
  if (type === Type.I64) return isSigned ? NO_VALUE : expandUnsignedToFloat(builder, inst);
  if (type === Type.I32 && isSigned) return NO_VALUE;
  const wide = builder.resize(type === Type.I32 ? Type.I64 : Type.I32, source, isSigned);
  return builder.convert(Op.SignedToFloat, fn.type(inst), wide);
}
