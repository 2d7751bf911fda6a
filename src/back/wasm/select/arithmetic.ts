/** Selects the operations that only compute: most are one row of the instruction table. */
import type { Value } from "../../../ir/ids.ts";
import { OPS, Op } from "../../../ir/ops.ts";
import { isVector, laneCount, Type } from "../../../ir/types.ts";
import { Opcode, ValueType } from "../../../object/wasm.ts";
import { NO_OPCODE } from "../instructions.ts";
import { valueTypeOf } from "../lower/abi.ts";
import { NO_NODE, type Node } from "../nodes.ts";
import type { Selector } from "./selector.ts";

/** Whether the operation reads its operands as signed numbers. */
export function isSignedOp(op: Op): boolean {
  const isOrder = op >= Op.SLt && op <= Op.SLe;
  const isConversion = op === Op.SignExtend || op === Op.SignedToFloat;
  return isOrder || isConversion || op === Op.SDiv || op === Op.SRem || op === Op.AShr;
}

/** Whether the low bits of the result depend on nothing but the low bits of the operands. */
export function ignoresUpperBits(op: Op): boolean {
  return (
    op <= Op.Mul || (op >= Op.And && op <= Op.Shl) || op === Op.TrailingZeros || op >= Op.Splat
  );
}

export function selectArithmetic(selector: Selector, inst: Value): Node {
  const { fn } = selector;
  const op = fn.op(inst);
  const first = fn.first(inst);
  const type = valueTypeOf(fn.type(inst));
  const source = valueTypeOf(fn.type(first));
  switch (op) {
    case Op.SignExtend:
    case Op.ZeroExtend: {
      const word = selector.extended(first, op === Op.SignExtend);
      const opcode = op === Op.SignExtend ? Opcode.I64ExtendI32S : Opcode.I64ExtendI32U;
      return type === source ? word : selector.pure(opcode, type, word);
    }
    case Op.Truncate:
    case Op.Bitcast:
      if (type === source) return selector.nodeOf(first);
      if (op === Op.Truncate) return selector.pure(Opcode.I32WrapI64, type, selector.nodeOf(first));
      break;
    case Op.FloatConvert: {
      const opcode = type === ValueType.F32 ? Opcode.F32DemoteF64 : Opcode.F64PromoteF32;
      return selector.pure(opcode, type, selector.nodeOf(first));
    }
    case Op.Neg:
    case Op.Not: {
      if (type === ValueType.V128) break;
      const opcode = selector.facts.instructions.find(
        op === Op.Neg ? Op.Sub : Op.Xor,
        fn.type(inst),
      );
      const constant = selector.integer(type, op === Op.Neg ? 0 : -1);
      if (op === Op.Neg) return selector.pure(opcode, type, constant, selector.nodeOf(first));
      return selector.pure(opcode, type, selector.nodeOf(first), constant);
    }
    case Op.PtrAdd:
      if (!fn.isSmallInteger(fn.second(inst))) break;
      return selector.offset(selector.nodeOf(first), fn.low(fn.second(inst)));
    case Op.Ne: {
      if (source !== ValueType.I64 || !fn.isInteger(fn.second(inst), 0)) break;
      return selector.pure(
        Opcode.I32Eqz,
        type,
        selector.pure(Opcode.I64Eqz, type, selector.nodeOf(first)),
      );
    }
    case Op.Eq: {
      if (!fn.isInteger(fn.second(inst), 0)) break;
      const opcode = source === ValueType.I32 ? Opcode.I32Eqz : Opcode.I64Eqz;
      return selector.pure(opcode, type, testedForZero(selector, first));
    }
    case Op.Select: {
      const condition = selectCondition(selector, first);
      const whenTrue = selector.nodeOf(fn.second(inst));
      const node = selector.pure(Opcode.Select, type, whenTrue, selector.nodeOf(fn.third(inst)));
      selector.nodes.push(condition);
      return node;
    }
    case Op.Shuffle:
      return selectShuffle(selector, inst);
  }
  return selectFromTable(selector, inst);
}

function selectFromTable(selector: Selector, inst: Value): Node {
  const { fn } = selector;
  const op = fn.op(inst);
  const first = fn.first(inst);
  const opcode = selector.facts.instructions.find(op, fn.type(first), fn.type(inst));
  if (opcode === NO_OPCODE) throw new Error(`WebAssembly has no instruction for ${OPS[op].name}`);
  const isEquality = op === Op.Eq || op === Op.Ne;
  const isSigned = isSignedOp(op) || (isEquality && selector.wantsSign[first] === 1);
  const keepsBits = ignoresUpperBits(op);
  const left = keepsBits ? selector.nodeOf(first) : selector.extended(first, isSigned);
  let right = NO_NODE;
  if (op >= Op.Shl && op <= Op.RotateLeft) right = shiftCount(selector, inst);
  else if (fn.operandCount(inst) === 2)
    right = keepsBits
      ? selector.nodeOf(fn.second(inst))
      : selector.extended(fn.second(inst), isSigned);
  return selector.pure(opcode, valueTypeOf(fn.type(inst)), left, right, fn.immediate(inst));
}

/** The instructions take their count modulo the width, and in the type of what they shift. */
function shiftCount(selector: Selector, inst: Value): Node {
  const { fn } = selector;
  const type = fn.type(inst);
  let count = fn.second(inst);
  const mask = type === Type.I64 ? 63 : 31;
  if (!isVector(type) && fn.op(count) === Op.And && fn.isInteger(fn.second(count), mask))
    count = fn.first(count);
  if (type !== Type.I64) return selector.nodeOf(count);
  if (fn.op(count) === Op.Integer) return selector.integer(ValueType.I64, fn.low(count));
  if (fn.op(count) === Op.Truncate) return selector.nodeOf(fn.first(count));
  return selector.pure(Opcode.I64ExtendI32U, ValueType.I64, selector.nodeOf(count));
}

function testedForZero(selector: Selector, value: Value): Node {
  return selector.extended(value, selector.wantsSign[value] === 1);
}

/** An `i32` that is not zero exactly when the condition holds. */
export function selectCondition(selector: Selector, condition: Value): Node {
  const { fn } = selector;
  const isPlainTest =
    fn.op(condition) === Op.Ne &&
    fn.isInteger(fn.second(condition), 0) &&
    fn.type(fn.first(condition)) !== Type.I64;
  return isPlainTest ? testedForZero(selector, fn.first(condition)) : selector.nodeOf(condition);
}

function selectShuffle(selector: Selector, inst: Value): Node {
  const { fn } = selector;
  const size = 16 / laneCount(fn.type(inst));
  const lanes = fn.table(inst);
  const bytes = Array.from(
    { length: 16 },
    (_, byte) => Math.max(lanes[Math.floor(byte / size)], 0) * size + (byte % size),
  );
  const [left, right] = [selector.nodeOf(fn.first(inst)), selector.nodeOf(fn.second(inst))];
  return selector.pure(
    Opcode.Shuffle,
    ValueType.V128,
    left,
    right,
    selector.vectors.push(bytes) - 1,
  );
}
