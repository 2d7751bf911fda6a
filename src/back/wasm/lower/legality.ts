/**
 * Spells the operations that WebAssembly lacks in terms of those that it has. The optimiser makes
 * some of them itself, so they are looked for before it and again after it.
 */
import type { Builder } from "../../../ir/builder.ts";
import type { Func } from "../../../ir/function.ts";
import { NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, isVector, Type } from "../../../ir/types.ts";
import { expandByteSwap, expandRotation, expandZeroCount } from "../../legalise/bit-operations.ts";
import { applyUpdate, expandPopCount, expandToLanes } from "../../legalise/expansions.ts";
import type { LegalityRules } from "../../legalise/legalise.ts";
import { type InstructionTable, NO_OPCODE } from "../instructions.ts";
import { lowerVaArg, lowerVaStarts, planSignature } from "./abi.ts";

export function wasmLegality(table: InstructionTable): LegalityRules {
  return {
    hasVectorOperation: (fn, inst) => hasVectorOperation(table, fn, inst),
    expand: expandEarly,
    planSignature,
    lowerVaStarts,
    lowerVaArg,
  };
}

function hasVectorOperation(table: InstructionTable, fn: Func, inst: Value): boolean {
  const op = fn.op(inst);
  if (op === Op.Shuffle) return true;
  if (op >= Op.Shl && op <= Op.AShr && isVector(fn.type(fn.second(inst)))) return false;
  return table.find(op, fn.type(fn.first(inst)), fn.type(inst)) !== NO_OPCODE;
}

/** With one thread, what is atomic or thread-local is ordinary, and the optimiser may know it. */
function expandEarly(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const op = fn.op(inst);
  const type = fn.type(inst);
  if (op === Op.ThreadLocalAddress) return fn.globalAddress(fn.immediate(inst));
  if (op === Op.PopCount && type === Type.I128) return expandPopCount(builder.at(inst), inst);
  if (op < Op.AtomicLoad) return NO_VALUE;
  const address = fn.first(inst);
  if (op === Op.AtomicStore) return builder.at(inst).store(address, fn.second(inst));
  const old = builder.at(inst).load(type, address);
  if (op === Op.AtomicModify) {
    builder.store(address, applyUpdate(builder, fn.immediate(inst), old, fn.second(inst)));
  } else if (op === Op.AtomicCompareExchange) {
    const isExpected = builder.binary(Op.Eq, old, fn.second(inst));
    builder.store(address, builder.select(isExpected, fn.third(inst), old));
  }
  return old;
}

/** Builds the replacement of an instruction that the selector cannot take, or gives `NO_VALUE`. */
export function expandLate(builder: Builder, table: InstructionTable, inst: Value): Value {
  const { fn } = builder;
  const op = fn.op(inst);
  if (op < Op.Add || op >= Op.Bitcast) return NO_VALUE;
  if (isVector(fn.type(inst)))
    return hasVectorOperation(table, fn, inst) ? NO_VALUE : expandToLanes(builder.at(inst), inst);
  switch (op) {
    case Op.SMulHigh:
    case Op.UMulHigh:
      return multiplyHigh(builder.at(inst), op === Op.SMulHigh, fn.first(inst), fn.second(inst));
    case Op.ByteSwap:
      if (fn.type(inst) === Type.I32) return swapByRotating(builder.at(inst), fn.first(inst));
      return expandByteSwap(builder.at(inst), inst);
    case Op.FUnordered: {
      const isNan = (value: Value): Value => builder.at(inst).binary(Op.FNe, value, value);
      if (fn.first(inst) === fn.second(inst)) return isNan(fn.first(inst));
      return builder.binary(Op.Or, isNan(fn.first(inst)), isNan(fn.second(inst)));
    }
    case Op.SAddOverflows:
    case Op.SSubOverflows:
    case Op.SMulOverflows:
    case Op.UMulOverflows:
      return overflows(builder.at(inst), op, fn.first(inst), fn.second(inst));
    case Op.RotateLeft:
      return fn.type(inst) < Type.I32 ? expandRotation(builder.at(inst), inst) : NO_VALUE;
    case Op.LeadingZeros:
      return fn.type(inst) < Type.I32 ? expandZeroCount(builder.at(inst), inst) : NO_VALUE;
    default:
      return NO_VALUE;
  }
}

function multiplyHigh(builder: Builder, isSigned: boolean, left: Value, right: Value): Value {
  const type = builder.fn.type(left);
  if (type !== Type.I64) {
    const widen = (value: Value): Value => builder.resize(Type.I64, value, isSigned);
    const product = builder.binary(Op.Mul, widen(left), widen(right));
    return builder.resize(type, builder.withConstant(Op.LShr, product, bitWidth(type)), false);
  }
  // Long multiplication on 32-bit digits, of which the upper ones carry any sign.
  const shift = isSigned ? Op.AShr : Op.LShr;
  const { fn } = builder;
  const lower = (value: Value): Value =>
    fn.op(value) === Op.Integer
      ? fn.fromWords(type, fn.low(value), 0)
      : builder.withConstant(Op.And, value, 0xffffffff);
  const upper = (value: Value, op = shift): Value =>
    fn.op(value) === Op.Integer
      ? fn.integer(type, isSigned ? fn.high(value) : fn.high(value) >>> 0)
      : builder.withConstant(op, value, 32);
  const add = (one: Value, other: Value): Value => builder.binary(Op.Add, one, other);
  const times = (one: Value, other: Value): Value => builder.binary(Op.Mul, one, other);
  const [left0, left1, right0, right1] = [lower(left), upper(left), lower(right), upper(right)];
  const first = add(times(left1, right0), upper(times(left0, right0), Op.LShr));
  const second = add(times(left0, right1), lower(first));
  return add(add(times(left1, right1), upper(first)), upper(second));
}

function swapByRotating(builder: Builder, value: Value): Value {
  const rotatePart = (mask: number, count: number): Value =>
    builder.withConstant(Op.RotateLeft, builder.withConstant(Op.And, value, mask), count);
  return builder.binary(Op.Or, rotatePart(0xff00ff00, 8), rotatePart(0x00ff00ff, 24));
}

function overflows(builder: Builder, op: Op, left: Value, right: Value): Value {
  if (op === Op.UMulOverflows)
    return builder.withConstant(Op.Ne, multiplyHigh(builder, false, left, right), 0);
  if (op === Op.SMulOverflows) {
    const product = builder.binary(Op.Mul, left, right);
    const sign = builder.withConstant(Op.AShr, product, bitWidth(builder.fn.type(left)) - 1);
    return builder.binary(Op.Ne, multiplyHigh(builder, true, left, right), sign);
  }
  // The result falls below the left operand exactly when the right one pulls it that way.
  const adds = op === Op.SAddOverflows;
  const falls = builder.binary(Op.SLt, builder.binary(adds ? Op.Add : Op.Sub, left, right), left);
  return builder.binary(Op.Xor, falls, builder.withConstant(adds ? Op.SLt : Op.SGt, right, 0));
}
