/** Machine-level code for the arithmetic operators and the conversions. */
import { Dynamic } from "../../../ir/dynamic.ts";
import type { Value } from "../../../ir/ids.ts";
import { Arithmetic, Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { mayBeBigInt } from "../infer/operations.ts";
import { isOnly, Kind, mayBe, ofRange } from "../infer/value-type.ts";
import type { Operand } from "./emitter.ts";
import type { Site } from "./site.ts";

/** For the operators that have short cuts: the runtime's stem, and the integer and float ops. */
const BASIC = new Map<Dynamic, readonly [string, Op, Op]>([
  [Dynamic.Add, ["add", Op.Add, Op.FAdd]],
  [Dynamic.Subtract, ["subtract", Op.Sub, Op.FSub]],
  [Dynamic.Multiply, ["multiply", Op.Mul, Op.FMul]],
  [Dynamic.Remainder, ["remainder", Op.URem, Op.Nop]],
]);

const BITWISE = [Op.And, Op.Or, Op.Xor, Op.Shl, Op.AShr, Op.LShr];

export function emitOperator(site: Site): Value {
  const { emitter, operation, operands } = site;
  const [operand] = operands;
  if (operation <= Dynamic.ShiftRightUnsigned)
    return emitBinary(site, operation, operand, operands[1]);
  const isNumber = isOnly(operand.type, Kind.Number);
  switch (operation) {
    case Dynamic.Negate:
      return emitNegation(site, operand);
    case Dynamic.BitNot:
      if (!isWorthUnboxing(site)) return emitter.callOnOperands("complementValue", operands);
      return emitter.convert(
        Op.SignExtend,
        Type.I64,
        emitter.unary(Op.Not, emitter.toInt32(operand)),
      );
    case Dynamic.Increment:
    case Dynamic.Decrement: {
      const step = operation === Dynamic.Increment ? 1 : -1;
      if (isNumber)
        return emitBinary(site, Dynamic.Add, operand, {
          type: ofRange(step, step),
          value: emitter.int(step),
        });
      return emitter.callQuietly(site.isWarm ? "stepInline" : "stepValue", [
        emitter.boxed(operand),
        emitter.int(step),
      ]);
    }
    case Dynamic.ToNumber:
    case Dynamic.ToNumeric:
      if (isNumber) return operand.value;
      if (site.representation === Type.F64) return emitter.toDouble(operand);
      if (operation === Dynamic.ToNumber) return emitter.callOnOperands("toNumber", operands);
      return emitter.callOnOperands(site.isWarm ? "toNumericInline" : "toNumeric", operands);
    case Dynamic.ToString:
      return emitToString(site, operand);
    case Dynamic.ToKey:
      return mayBe(operand.type, Kind.Foreign) || operand.type.things.length > 0
        ? emitter.callRuntime("toPrimitiveKey", [emitter.boxed(operand)])
        : operand.value;
    case Dynamic.Concatenate:
      return emitConcatenation(
        site,
        operands.map(({ value }) => value),
      );
    case Dynamic.TypeOf:
      return emitter.callRuntime("typeOf", [emitter.boxed(operand)]);
    default:
      return operand.value;
  }
}

export function emitToString({ emitter, isWarm }: Site, operand: Operand): Value {
  if (isOnly(operand.type, Kind.String)) return operand.value;
  if (isOnly(operand.type, Kind.Integer))
    return emitter.callRuntime("integerToString", [emitter.as(Type.I64, operand)]);
  if (isWarm && mayBe(operand.type, Kind.String))
    return emitter.callRuntime("toText", [operand.value]);
  const isPrimitive = operand.type.things.length === 0 && !mayBe(operand.type, Kind.Foreign);
  return emitter.callOnOperands(isPrimitive ? "primitiveToString" : "anyToText", [operand]);
}

function emitConcatenation({ emitter }: Site, texts: readonly Value[]): Value {
  if (texts.length === 0) return emitter.tagged("");
  return texts.reduce((start, text) => emitter.callRuntime("concatenate", [start, text]));
}

/** Whether the operands can be converted to numbers one by one, and it pays to. */
function isWorthUnboxing({ emitter, operands, isWarm }: Site): boolean {
  if (operands.some(({ type }) => mayBeBigInt(emitter.analysis, type))) return false;
  return isWarm || operands.every(({ type }) => isOnly(type, Kind.Integer));
}

function emitBinary(site: Site, operation: Dynamic, left: Operand, right: Operand): Value {
  const { emitter, result } = site;
  const pair = [left, right];
  const isString = ({ type }: Operand): boolean => isOnly(type, Kind.String);
  const isPrimitive = ({ type }: Operand): boolean => isOnly(type, Kind.Plain | Kind.String);
  if (operation === Dynamic.Add && pair.some(isString) && pair.every(isPrimitive)) {
    return emitConcatenation(
      site,
      pair.map((operand) => emitToString(site, operand)),
    );
  }
  const [stem, integerOp, floatOp] = BASIC.get(operation) ?? ["", Op.Nop, Op.FDiv];
  const isNumeric = operation !== Dynamic.Add || pair.every(({ type }) => isOnly(type, Kind.Plain));
  if (isNumeric && isWorthUnboxing(site)) {
    if (operation >= Dynamic.BitAnd) return emitBitwise(site, operation, left, right);
    if (
      stem !== "" &&
      isOnly(result, Kind.Integer) &&
      pair.every(({ type }) => isOnly(type, Kind.Integer))
    ) {
      const flags = integerOp === Op.URem ? 0 : Arithmetic.NoSignedWrap;
      return emitIntegerOperation(site, integerOp, left, right, flags);
    }
    if (
      stem === "" ||
      pair.some(({ type }) => mayBe(type, Kind.Double)) ||
      mayBe(result, Kind.Double)
    ) {
      const doubles = pair.map((operand) => emitter.toDouble(operand));
      if (operation === Dynamic.Power) return emitPower(site, doubles[0], doubles[1]);
      if (operation === Dynamic.Remainder)
        return emitter.callRuntime("remainderOfDoubles", doubles);
      return emitter.binary(floatOp, doubles[0], doubles[1]);
    }
  }
  if (stem === "") {
    const code = emitter.int(operation - Dynamic.Add);
    return emitter.callRuntime("operate", [code, emitter.boxed(left), emitter.boxed(right)]);
  }
  const isLikelyText = pair.some(
    ({ type }) => mayBe(type, Kind.String) && !mayBe(type, Kind.Number),
  );
  if (site.isWarm && isLikelyText && operation === Dynamic.Add)
    return emitter.callOnOperands("addTextsInline", pair);
  if (!site.isWarm || isLikelyText) return emitter.callOnOperands(`${stem}Values`, pair);
  const isLikelyDouble = operation === Dynamic.Add && mayBe(result, Kind.Double);
  return emitter.callOnOperands(isLikelyDouble ? "addDoublesInline" : `${stem}Inline`, pair);
}

function emitIntegerOperation(
  { emitter }: Site,
  op: Op,
  left: Operand,
  right: Operand,
  flags: number,
): Value {
  const [one, other] = [left, right].map((operand) => emitter.as(Type.I64, operand));
  const isNarrow =
    op === Op.URem && right.type.low > 0 && Math.max(left.type.high, right.type.high) < 2 ** 32;
  if (!isNarrow)
    return emitter.binary(op === Op.URem && right.type.low < 0 ? Op.SRem : op, one, other, flags);
  const [dividend, divisor] = [one, other].map((value) =>
    emitter.convert(Op.Truncate, Type.I32, value),
  );
  return emitter.convert(Op.ZeroExtend, Type.I64, emitter.binary(op, dividend, divisor));
}

export function emitPower({ emitter }: Site, base: Value, exponent: Value): Value {
  if (exponent === emitter.fn.float(Type.F64, 2)) return emitter.binary(Op.FMul, base, base);
  return emitter.callRuntime("power", [base, exponent]);
}

function emitBitwise({ emitter }: Site, operation: Dynamic, left: Operand, right: Operand): Value {
  const one = emitter.toInt32(left);
  const other = emitter.toInt32(right);
  const second = operation >= Dynamic.ShiftLeft ? emitter.withConstant(Op.And, other, 31) : other;
  const bits = emitter.binary(BITWISE[operation - Dynamic.BitAnd], one, second);
  return emitter.convert(
    operation === Dynamic.ShiftRightUnsigned ? Op.ZeroExtend : Op.SignExtend,
    Type.I64,
    bits,
  );
}

function emitNegation(site: Site, operand: Operand): Value {
  const { emitter, result } = site;
  if (isOnly(result, Kind.Integer)) return emitter.unary(Op.Neg, emitter.as(Type.I64, operand));
  if (site.representation === Type.F64 && isWorthUnboxing(site))
    return emitter.unary(Op.FNeg, emitter.toDouble(operand));
  return emitter.callOnOperands(site.isWarm ? "negateInline" : "negateValue", [operand]);
}
