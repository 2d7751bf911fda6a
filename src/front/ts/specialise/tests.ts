/** Machine-level code for comparisons and other tests. Each gives an `i32`. */
import { Dynamic } from "../../../ir/dynamic.ts";
import type { Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { isOperation, operationBehind } from "../infer/flow.ts";
import { isInstanceOfClass } from "../infer/narrow.ts";
import { mayBeBigInt } from "../infer/operations.ts";
import {
  isOnly,
  Kind,
  mayBe,
  mayBeObject,
  onlyThing,
  type ValueType,
} from "../infer/value-type.ts";
import { Merge, type Operand } from "./emitter.ts";
import type { Site } from "./site.ts";

/** For `<`, `<=`, `>` and `>=`. */
export const INTEGER_ORDERS = [Op.SLt, Op.SLe, Op.SGt, Op.SGe];
export const FLOAT_ORDERS = [Op.FLt, Op.FLe, Op.FGt, Op.FGe];

/** The runtime's test for each result of `typeof`. */
const TYPE_TESTS = new Map<unknown, string>([
  ["number", "isNumber"],
  ["string", "isString"],
  ["boolean", "isBoolean"],
  ["function", "isCallable"],
  ["object", "isOfObjectType"],
]);

export function emitTest(site: Site): Value {
  const { emitter, operation, operands } = site;
  const [left, right] = operands;
  switch (operation) {
    case Dynamic.LooseEquals:
      return emitLooseEquality(site, left, right);
    case Dynamic.StrictEquals:
      return emitTypeTest(site) ?? emitEquality(site, left, right);
    case Dynamic.IsTruthy:
      return emitTruthiness(site, left);
    case Dynamic.IsNullish:
      return emitNullishness(site, left);
    case Dynamic.IsHole:
      return emitter.binary(Op.Eq, emitter.boxed(left), emitter.hole());
    case Dynamic.InstanceOf:
      return emitInstanceOf(site, left, right);
    case Dynamic.In:
      return emitter.callRuntime("hasKey", [emitter.boxed(left), emitter.boxed(right)]);
    default:
      return emitOrder(site, left, right);
  }
}

function emitOrder(site: Site, left: Operand, right: Operand): Value {
  const { emitter, operation, operands } = site;
  const which = operation - Dynamic.Less;
  const both = (kinds: number): boolean => operands.every(({ type }) => isOnly(type, kinds));
  const compareIntegers = (one: Value, other: Value): Value =>
    emitter.binary(INTEGER_ORDERS[which], one, other);
  if (both(Kind.Integer))
    return compareIntegers(emitter.as(Type.I64, left), emitter.as(Type.I64, right));
  if (both(Kind.String))
    return compareIntegers(
      emitter.callRuntime("compareStrings", [left.value, right.value]),
      emitter.int(0),
    );
  const compareDoubles = (): Value => {
    const one = emitter.toDouble(left);
    return emitter.binary(FLOAT_ORDERS[which], one, emitter.toDouble(right));
  };
  // With a number on one side, the other is converted to one too.
  const isNumeric =
    operands.some(({ type }) => isOnly(type, Kind.Plain)) &&
    !operands.some(({ type }) => mayBeBigInt(emitter.analysis, type));
  if (isNumeric && operands.some(({ type }) => mayBe(type, Kind.Double))) return compareDoubles();
  const compareAny = (): Value => {
    const order = emitter.callOnOperands("orderOfValues", operands);
    const [least, most] = [
      [-1, -1],
      [-1, 0],
      [1, 1],
      [0, 1],
    ][which];
    return emitter.withConstant(Op.ULe, emitter.withConstant(Op.Sub, order, least), most - least);
  };
  if (!site.isWarm || operands.some(({ type }) => !mayBe(type, Kind.Integer))) return compareAny();
  return emitter.withFallback(
    Type.I32,
    (otherwise) => {
      const one = emitter.requireInteger(left, otherwise);
      return compareIntegers(one, emitter.requireInteger(right, otherwise));
    },
    both(Kind.Plain) ? compareDoubles : compareAny,
  );
}

function emitNullishness({ emitter }: Site, operand: Operand): Value {
  const value = emitter.boxed(operand);
  if (!mayBe(operand.type, Kind.Null))
    return emitter.binary(Op.Eq, value, emitter.tagged(undefined));
  if (!mayBe(operand.type, Kind.Undefined))
    return emitter.binary(Op.Eq, value, emitter.tagged(null));
  return emitter.callRuntime("isNullish", [value]);
}

function emitTruthiness(site: Site, operand: Operand): Value {
  const { emitter } = site;
  const { type, value } = operand;
  switch (emitter.fn.type(value)) {
    case Type.I32:
      return value;
    case Type.I64:
      return emitter.withConstant(Op.Ne, value, 0);
    case Type.F64:
      return emitter.callRuntime("isDoubleTruthy", [value]);
  }
  if (!mayBe(type, ~(Kind.Missing | Kind.Foreign | Kind.Symbol | Kind.False)))
    return emitter.isCell(value);
  if (isOnly(type, Kind.Nullish | Kind.Boolean))
    return emitter.binary(Op.Eq, value, emitter.tagged(true));
  return emitter.callRuntime(site.isWarm ? "toBoolean" : "isTruthy", [value]);
}

/** `typeof value === "name"`, without the string. */
function emitTypeTest({ emitter, flow, inst, operands, operandOf }: Site): Value | undefined {
  const { fn } = flow;
  const source = operationBehind(fn, fn.argument(inst, 0));
  if (!isOperation(fn, source, Dynamic.TypeOf) || !isOnly(operands[1].type, Kind.Atom))
    return undefined;
  const { name } = operands[1].type;
  const test = TYPE_TESTS.get(name);
  if (test === undefined && name !== "undefined") return undefined;
  const value = emitter.boxed(operandOf(fn.argument(source, 0)));
  return test === undefined
    ? emitter.binary(Op.Eq, value, emitter.tagged(undefined))
    : emitter.callRuntime(test, [value]);
}

/** Whether two values of these types are equal exactly when their words are. */
function comparesByWord(left: ValueType, right: ValueType): boolean {
  const share = (kinds: number): boolean => mayBe(left, kinds) && mayBe(right, kinds);
  const either = left.kinds | right.kinds;
  if (share(Kind.Number) && (either & Kind.NotInteger) !== 0) return false;
  return !share(Kind.BigInt) && !(share(Kind.String) && (either & Kind.Text) !== 0);
}

/** Whether the types alone make a test for equality as cheap as it can be. */
export function isEqualityProved({ flow: { fn }, inst, operation, operands }: Site): boolean {
  const types = operands.map(({ type }) => type);
  if (operation === Dynamic.LooseEquals) return types.some((type) => isOnly(type, Kind.Nullish));
  return (
    comparesByWord(types[0], types[1]) ||
    types.some((type) => isOnly(type, Kind.Atom)) ||
    isOperation(fn, operationBehind(fn, fn.argument(inst, 0)), Dynamic.TypeOf)
  );
}

function emitEquality(site: Site, left: Operand, right: Operand): Value {
  const { emitter, operands } = site;
  const both = (kinds: number): boolean => operands.every(({ type }) => isOnly(type, kinds));
  const compareAs = (op: Op, type: Type): Value =>
    emitter.binary(op, emitter.as(type, left), emitter.as(type, right));
  if (both(Kind.Integer)) return compareAs(Op.Eq, Type.I64);
  if (both(Kind.Boolean)) return compareAs(Op.Eq, Type.I32);
  if (comparesByWord(left.type, right.type)) return compareAs(Op.Eq, Type.Ref);
  // Undefined converts to NaN, which equals no number either.
  const isNumeric =
    both(Kind.Number | Kind.Undefined) && operands.some(({ type }) => isOnly(type, Kind.Number));
  if (isNumeric && operands.some(({ type }) => mayBe(type, Kind.Double)))
    return compareAs(Op.FEq, Type.F64);
  const values = operands.map((operand) => emitter.boxed(operand));
  const general = (): Value => emitter.callRuntime("strictEquals", values);
  if (!site.isWarm) return general();
  if (isOnly(right.type, Kind.Atom)) return emitter.callRuntime("equalsAtom", values);
  if (isOnly(left.type, Kind.Atom)) return emitter.callRuntime("equalsAtom", values.toReversed());
  if (both(Kind.String | Kind.Nullish)) return emitter.callRuntime("textsOrNullishEqual", values);
  if (operands.some(({ type }) => !mayBe(type, Kind.Number) && !mayBeObject(type)))
    return general();
  return emitter.callRuntime("strictEqualsInline", values);
}

function emitLooseEquality(site: Site, left: Operand, right: Operand): Value {
  const { emitter, operands } = site;
  if (isOnly(right.type, Kind.Nullish)) return emitNullishness(site, left);
  if (isOnly(left.type, Kind.Nullish)) return emitNullishness(site, right);
  const isStrict = [Kind.Number, Kind.String, Kind.Boolean].some((kinds) =>
    operands.every(({ type }) => isOnly(type, kinds)),
  );
  if (isStrict) return emitEquality(site, left, right);
  return emitter.callOnOperands(site.isWarm ? "looseEqualsInline" : "looseEquals", operands);
}

function emitInstanceOf(site: Site, left: Operand, right: Operand): Value {
  const { emitter } = site;
  const { analysis, statics } = emitter;
  const value = emitter.boxed(left);
  const maker = emitter.boxed(right);
  const general = (): Value => {
    const key = emitter.image.runtimeCell("Symbol.hasInstance");
    const cache = statics.cacheFor(emitter, `${site.flow.fn.global} ${site.inst}`, key, "Get");
    const name = emitter.isBetting ? "instanceOfInline" : "instanceOfCached";
    return emitter.callRuntime(name, [value, maker, cache]);
  };
  const shaped = left.type.things.filter(
    (thing) =>
      thing.layout !== undefined && isInstanceOfClass(analysis, thing, right.type) !== undefined,
  );
  if (
    !site.isWarm ||
    shaped.length === 0 ||
    shaped.length > 8 ||
    onlyThing(right.type, Kind.Undefined) === undefined
  )
    return general();
  const merge = new Merge(emitter, Type.I32);
  const otherwise = emitter.fn.addBlock();
  if (right.type.kinds !== 0) emitter.expect(emitter.isCell(maker), otherwise);
  emitter.expect(emitter.isCell(value), otherwise);
  for (const thing of shaped) {
    const next = emitter.fn.addBlock();
    emitter.guard(statics.hasShapeOf(emitter, value, thing), next);
    merge.arrive(emitter.flag(isInstanceOfClass(analysis, thing, right.type) === true));
    emitter.atEnd(next);
  }
  emitter.jump(otherwise);
  emitter.atEnd(otherwise);
  merge.arrive(general());
  return merge.finish();
}
