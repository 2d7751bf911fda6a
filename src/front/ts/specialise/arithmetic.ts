/** Machine-level code for the arithmetic operators and the conversions. */
import { Dynamic } from "../../../ir/dynamic.ts";
import type { Block, Value } from "../../../ir/ids.ts";
import { Arithmetic, Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { mayBeBigInt } from "../infer/operations.ts";
import { FRACTION, isOnly, Kind, mayBe, ofKinds, ofRange } from "../infer/value-type.ts";
import type { Operand } from "./emitter.ts";
import { asResult, type Site } from "./site.ts";

/** For the operators that have short cuts: the runtime's stem, and the op on integers. */
const BASIC = new Map<Dynamic, readonly [string, Op]>([
  [Dynamic.Add, ["add", Op.Add]],
  [Dynamic.Subtract, ["subtract", Op.Sub]],
  [Dynamic.Multiply, ["multiply", Op.Mul]],
  [Dynamic.Remainder, ["remainder", Op.URem]],
]);

const FLOAT_OPS = [Op.FAdd, Op.FSub, Op.FMul, Op.FDiv];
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

function emitToString({ emitter, isWarm }: Site, operand: Operand): Value {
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
  const areAll = (kinds: number): boolean => pair.every(({ type }) => isOnly(type, kinds));
  const isString = ({ type }: Operand): boolean => isOnly(type, Kind.String);
  if (operation === Dynamic.Add && pair.some(isString) && areAll(Kind.Plain | Kind.String)) {
    return emitConcatenation(
      site,
      pair.map((operand) => emitToString(site, operand)),
    );
  }
  const [stem, integerOp] = BASIC.get(operation) ?? ["", Op.Nop];
  const expectsDoubles =
    stem === "" || [result, left.type, right.type].some((type) => mayBe(type, Kind.Double));
  if ((operation !== Dynamic.Add || areAll(Kind.Plain)) && isWorthUnboxing(site)) {
    if (operation >= Dynamic.BitAnd) return emitBitwise(site, operation, left, right);
    if (stem !== "" && isOnly(result, Kind.Integer) && areAll(Kind.Integer)) {
      return emitIntegerOperation(
        site,
        integerOp,
        left,
        right,
        integerOp === Op.URem ? 0 : Arithmetic.NoSignedWrap,
      );
    }
    if (expectsDoubles) return emitOnDoubles(site, operation, left, right);
  }
  const general = (): Value => {
    if (stem !== "") return emitter.callOnOperands(`${stem}Values`, pair);
    return emitter.callRuntime("operate", [
      emitter.int(operation - Dynamic.Add),
      emitter.boxed(left),
      emitter.boxed(right),
    ]);
  };
  if (!site.isWarm) return general();
  if (pair.some(({ type }) => !mayBe(type, Kind.Number))) {
    return operation === Dynamic.Add ? emitter.callOnOperands("addTextsInline", pair) : general();
  }
  if (expectsDoubles) return emitGuarded(site, operation, general);
  // In a loop, a number that nothing is known of may well be a double.
  const triesDoubles =
    site.isInLoop && stem !== "remainder" && pair.some(({ type }) => mayBe(type, Kind.Foreign));
  return emitter.callOnOperands(`${stem}${triesDoubles ? "Any" : ""}Inline`, pair);
}

export function emitOnDoubles(
  site: Site,
  operation: Dynamic,
  left: Operand,
  right: Operand,
): Value {
  const { emitter } = site;
  const doubles = [left, right].map((operand) => emitter.toDouble(operand));
  if (operation === Dynamic.Power) return emitPower(site, doubles[0], doubles[1]);
  if (operation === Dynamic.Remainder) return emitter.callRuntime("remainderOfDoubles", doubles);
  return emitter.binary(FLOAT_OPS[operation - Dynamic.Add], doubles[0], doubles[1]);
}

/** For operands that might be strings or BigInts: works on bits or doubles if they are numbers. */
function emitGuarded(site: Site, operation: Dynamic, general: () => Value): Value {
  const { emitter, operands } = site;
  const isBitwise = operation >= Dynamic.BitAnd;
  const onNumbers = (otherwise: Block): Value => {
    const [left, right] = operands.map((operand): Operand => {
      if (isOnly(operand.type, Kind.Plain)) return operand;
      if (isBitwise)
        return { type: ofKinds(Kind.Integer), value: emitter.requireInteger(operand, otherwise) };
      emitter.expect(emitter.callRuntime("isImmediateNumber", [operand.value]), otherwise);
      return { type: FRACTION, value: emitter.callRuntime("immediateToDouble", [operand.value]) };
    });
    const value = (isBitwise ? emitBitwise : emitOnDoubles)(site, operation, left, right);
    return asResult(site, value);
  };
  return emitter.withFallback(site.representation, onNumbers, () => asResult(site, general()));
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

export function emitBitwise(
  { emitter }: Site,
  operation: Dynamic,
  left: Operand,
  right: Operand,
): Value {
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
