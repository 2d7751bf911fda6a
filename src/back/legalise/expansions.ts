/**
 * Spells single instructions in terms of simpler ones, for CPUs that lack them. Each function
 * builds just before `inst`, and returns the value that replaces it.
 */
import type { Builder } from "../../ir/builder.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import type { Module } from "../../ir/module.ts";
import { AtomicUpdate, BranchHint, isPredicate, Op, Ordering } from "../../ir/ops.ts";
import { floatFromNumber } from "../../ir/softfloat.ts";
import { bitWidth, isInteger, isVector, laneCount, laneType, Type } from "../../ir/types.ts";
import {
  ARITHMETIC_ROUTINES,
  COMPARISON_ROUTINES,
  callRoutine,
  conversionRoutine,
} from "./routines.ts";

/** Any `f128` operation, `i128` division, or conversion between `i128` and a float. */
export function expandToRoutine(builder: Builder, module: Module, inst: Value): Value {
  const { fn } = builder;
  const op = fn.op(inst);
  const type = fn.type(inst);
  const operands =
    fn.operandCount(inst) === 1 ? [fn.first(inst)] : [fn.first(inst), fn.second(inst)];
  if (op === Op.FNeg || op === Op.FAbs) {
    const bits = builder.convert(Op.Bitcast, Type.I128, operands[0]);
    const mask = fn.fromBits(Type.I128, op === Op.FNeg ? 1n << 127n : (1n << 127n) - 1n);
    const changed = builder.binary(op === Op.FNeg ? Op.Xor : Op.And, bits, mask);
    return builder.convert(Op.Bitcast, type, changed);
  }
  const arithmetic = ARITHMETIC_ROUTINES.get(op);
  if (arithmetic !== undefined) return callRoutine(builder, module, arithmetic, type, operands);
  const comparison = COMPARISON_ROUTINES.get(op);
  if (comparison !== undefined) {
    const order = callRoutine(builder, module, comparison[0], Type.I32, operands);
    return builder.withConstant(comparison[1], order, 0);
  }
  let source = operands[0];
  if (fn.type(source) < Type.I32)
    source = builder.resize(Type.I32, source, op === Op.SignedToFloat);
  const result = Math.max(type, Type.I32);
  const name = conversionRoutine(op, fn.type(source), result);
  return builder.convert(Op.Truncate, type, callRoutine(builder, module, name, result, [source]));
}

export function expandPopCount(builder: Builder, inst: Value): Value {
  return countBits(builder, builder.fn.first(inst));
}

/** Adds bits in ever wider fields, and then all bytes at once by a multiplication. */
export function countBits(builder: Builder, operand: Value): Value {
  const { fn } = builder;
  const result = fn.type(operand);
  if (result === Type.I128) {
    const count = (half: Value): Value =>
      builder.unary(Op.PopCount, builder.convert(Op.Truncate, Type.I64, half));
    const upper = count(builder.withConstant(Op.LShr, operand, 64));
    return builder.resize(result, builder.binary(Op.Add, count(operand), upper), false);
  }
  const type = Math.max(result, Type.I32);
  const repeated = (word: number): Value => fn.fromWords(type, word, word);
  const field = (value: Value, shift: number, mask: number): Value =>
    builder.binary(
      Op.And,
      shift === 0 ? value : builder.withConstant(Op.LShr, value, shift),
      repeated(mask),
    );
  const bits = builder.resize(type, operand, false);
  const pairs = builder.binary(Op.Sub, bits, field(bits, 1, 0x55555555));
  const nibbles = builder.binary(Op.Add, field(pairs, 0, 0x33333333), field(pairs, 2, 0x33333333));
  const bytes = builder.binary(Op.Add, nibbles, builder.withConstant(Op.LShr, nibbles, 4));
  const sums = builder.binary(Op.Mul, field(bytes, 0, 0x0f0f0f0f), repeated(0x01010101));
  return builder.resize(result, builder.withConstant(Op.LShr, sums, bitWidth(type) - 8), false);
}

function floatConstant(builder: Builder, type: Type, value: number): Value {
  const { fn } = builder;
  return type === Type.F80
    ? fn.fromBits(type, floatFromNumber("f80", value))
    : fn.float(type, value);
}

/** An unsigned `i64` to a float, by the signed conversion. */
export function expandUnsignedToFloat(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const type = fn.type(inst);
  const value = fn.first(inst);
  const isLarge = builder.withConstant(Op.SLt, value, 0);
  if (type === Type.F80) {
    const signed = builder.convert(Op.SignedToFloat, type, value);
    const corrected = builder.binary(Op.FAdd, signed, floatConstant(builder, type, 2 ** 64));
    return builder.select(isLarge, corrected, signed);
  }
  // The bit that halving drops is kept in the lowest, so that the result is rounded only once.
  const half = builder.binary(
    Op.Or,
    builder.withConstant(Op.LShr, value, 1),
    builder.withConstant(Op.And, value, 1),
  );
  const converted = builder.convert(Op.SignedToFloat, type, builder.select(isLarge, half, value));
  return builder.select(isLarge, builder.binary(Op.FAdd, converted, converted), converted);
}

/** A float to an unsigned `i64`, by the signed conversion. */
export function expandFloatToUnsigned(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const value = fn.first(inst);
  const limit = floatConstant(builder, fn.type(value), 2 ** 63);
  const isLarge = builder.binary(Op.FGe, value, limit);
  const excess = builder.select(isLarge, limit, fn.zero(fn.type(value)));
  const signed = builder.convert(
    Op.FloatToSigned,
    Type.I64,
    builder.binary(Op.FSub, value, excess),
  );
  const topBit = builder.withConstant(Op.Shl, builder.resize(Type.I64, isLarge, false), 63);
  return builder.binary(Op.Xor, signed, topBit);
}

const UPDATE_OPS = [Op.Nop, Op.Add, Op.Sub, Op.And, Op.Or, Op.Xor, Op.And];

/** What an atomic update leaves in place of `old`. */
export function applyUpdate(
  builder: Builder,
  update: AtomicUpdate,
  old: Value,
  operand: Value,
): Value {
  if (update === AtomicUpdate.Exchange) return operand;
  const combined = builder.binary(UPDATE_OPS[update], old, operand);
  return update === AtomicUpdate.Nand ? builder.unary(Op.Not, combined) : combined;
}

/** An atomic update or store, as a compare-and-exchange that is tried until it holds. */
export function expandToExchangeLoop(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const address = fn.first(inst);
  const operand = fn.second(inst);
  const type = fn.type(operand);
  const update = fn.op(inst) === Op.AtomicStore ? AtomicUpdate.Exchange : fn.immediate(inst);
  const guess = builder.emit(Op.AtomicLoad, type, address, NO_VALUE, 0, Ordering.Relaxed);
  const before = fn.blockOf(inst);
  const after = fn.splitBefore(inst);
  const loop = fn.addBlock();
  const expected = fn.addParameter(loop, type);
  builder.atEnd(before).jump(loop, [guess]);
  builder.atEnd(loop);
  const wanted = applyUpdate(builder, update, expected, operand);
  const found = builder.emit(
    Op.AtomicCompareExchange,
    type,
    address,
    expected,
    wanted,
    fn.flags(inst),
  );
  builder.branch(
    builder.binary(Op.Eq, found, expected),
    after,
    loop,
    BranchHint.Likely,
    [],
    [found],
  );
  return found;
}

/** Any vector operation, a lane at a time. */
export function expandToLanes(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const op = fn.op(inst);
  const type = fn.type(inst);
  const count = laneCount(type);
  const laneOf = (value: Value, lane: number): Value =>
    isVector(fn.type(value))
      ? builder.emit(Op.ExtractLane, laneType(fn.type(value)), value, NO_VALUE, lane)
      : value;
  const picks = op === Op.Shuffle ? fn.table(inst) : [];
  const computeLane = (lane: number): Value => {
    if (op === Op.Shuffle) {
      const pick = Math.max(picks[lane], 0);
      return laneOf(pick < count ? fn.first(inst) : fn.second(inst), pick % count);
    }
    const left = laneOf(fn.first(inst), lane);
    if (fn.operandCount(inst) === 1) return builder.emit(op, laneType(type), left);
    let right = laneOf(fn.second(inst), lane);
    const isShift = op >= Op.Shl && op <= Op.RotateLeft;
    if (isShift && isInteger(fn.type(right))) right = builder.resize(Type.I32, right, false);
    const scalar = builder.binary(op, left, right);
    if (!isPredicate(op)) return scalar;
    return builder.unary(Op.Neg, builder.resize(laneType(type), scalar, false));
  };
  let result = fn.zero(type);
  for (let lane = 0; lane < count; lane++) {
    result = builder.emit(Op.InsertLane, type, result, computeLane(lane), lane);
  }
  return result;
}
