/** Narrows a value's type by the branches that were taken on the way to a use of it. */
import { Dynamic } from "../../../ir/dynamic.ts";
import { type Block, type Edge, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Analysis } from "./analysis.ts";
import { descendsFrom } from "./classes.ts";
import { type Flow, isOperation, operationBehind } from "./flow.ts";
import { lookUp } from "./properties.ts";
import { Form, type Thing } from "./things.ts";
import {
  isEmpty,
  isOnly,
  Kind,
  mayBe,
  mayBeObject,
  onlyThing,
  restrict,
  type ValueType,
  without,
  withRange,
} from "./value-type.ts";

/** Along `edge`, the test came out as `outcome`. */
export interface Condition {
  readonly edge: Edge;
  readonly test: Value;
  readonly outcome: boolean;
}

const MOST_CONDITIONS = 24;

/** The kinds that each result of `typeof` stands for. */
export const TYPEOF_KINDS: ReadonlyMap<unknown, number> = new Map([
  ["undefined", Kind.Undefined],
  ["boolean", Kind.Boolean],
  ["number", Kind.Number],
  ["string", Kind.String],
  ["symbol", Kind.Symbol],
  ["bigint", Kind.BigInt],
]);

/** `leaving` is the edge that uses the value, if one does. */
export function narrow(
  analysis: Analysis,
  flow: Flow,
  value: Value,
  type: ValueType,
  block: Block,
  leaving?: Edge,
): ValueType {
  const { fn } = flow;
  flow.conditions ??= findConditions(flow);
  let narrowed = type;
  for (const condition of flow.conditions.get(value) ?? []) {
    const target = fn.edgeTarget(condition.edge);
    const holds =
      condition.edge === leaving ||
      (fn.incomingCount(target) === 1 && flow.graph.dominators().dominates(target, block));
    if (holds) narrowed = applyCondition(analysis, flow, value, narrowed, condition);
  }
  return narrowed;
}

function findConditions({ fn, graph }: Flow): Map<Value, Condition[]> {
  const conditions = new Map<Value, Condition[]>();
  for (const block of graph.blocks()) {
    if (fn.op(fn.terminator(block)) !== Op.Branch) continue;
    let test = fn.first(fn.terminator(block));
    let outcome = true;
    while (isNegation(fn, test)) [test, outcome] = [fn.first(test), !outcome];
    const isComparison = fn.op(test) === Op.Eq || fn.op(test) === Op.Ne;
    if (!isComparison) test = operationBehind(fn, test);
    if (test === NO_VALUE) continue;
    for (const subject of subjectsOf(fn, test)) {
      const known = conditions.get(subject) ?? [];
      if (known.length >= MOST_CONDITIONS) continue;
      known.push({ edge: fn.edge(block, 0), test, outcome });
      known.push({ edge: fn.edge(block, 1), test, outcome: !outcome });
      conditions.set(subject, known);
    }
  }
  return conditions;
}

export function isNegation(fn: Flow["fn"], value: Value): boolean {
  const op = fn.op(value);
  if ((op !== Op.Xor && op !== Op.Eq) || fn.type(fn.first(value)) !== Type.I32) return false;
  const operand = fn.first(value);
  const isFlag = operationBehind(fn, operand) !== NO_VALUE || isNegation(fn, operand);
  return isFlag && fn.isInteger(fn.second(value), op === Op.Xor ? 1 : 0);
}

/** Its operands, and what they are the `typeof` or a property of. */
function subjectsOf(fn: Flow["fn"], test: Value): Set<Value> {
  const subjects = new Set<Value>();
  for (let index = 0; index < fn.operandCount(test); index++) {
    const operand = fn.operand(test, index);
    if (fn.isConstant(operand) || fn.type(operand) !== Type.Ref) continue;
    subjects.add(operand);
    const source = operationBehind(fn, operand);
    if (isOperation(fn, source, Dynamic.TypeOf) || isOperation(fn, source, Dynamic.Get)) {
      subjects.add(fn.argument(source, 0));
    }
  }
  return subjects;
}

function applyCondition(
  analysis: Analysis,
  flow: Flow,
  value: Value,
  type: ValueType,
  { test, outcome }: Condition,
): ValueType {
  const { fn } = flow;
  const isPlain = fn.op(test) !== Op.Dynamic;
  const operation: Dynamic = isPlain ? Dynamic.StrictEquals : fn.immediate(test);
  const holds = fn.op(test) === Op.Ne ? !outcome : outcome;
  const isFirst = fn.operand(test, 0) === value;
  if (fn.operandCount(test) === 1) return isFirst ? narrowByTest(operation, type, holds) : type;
  if (!isFirst && fn.operand(test, 1) !== value) {
    return operation === Dynamic.StrictEquals
      ? narrowByPart(analysis, flow, test, value, type, holds)
      : type;
  }
  const other = analysis.unnarrowedType(flow, fn.operand(test, isFirst ? 1 : 0));
  switch (operation) {
    case Dynamic.StrictEquals:
      return isPlain && mayBe(other, Kind.Number) ? type : narrowByEquality(type, other, holds);
    case Dynamic.LooseEquals:
      return isOnly(other, Kind.Nullish) ? narrowByTest(Dynamic.IsNullish, type, holds) : type;
    case Dynamic.InstanceOf:
      return isFirst ? narrowByClass(analysis, type, other, holds) : type;
    case Dynamic.In:
      return type;
    default:
      return narrowByOrder(operation, type, other, isFirst, holds);
  }
}

export function narrowByTest(operation: Dynamic, type: ValueType, holds: boolean): ValueType {
  if (operation !== Dynamic.IsTruthy) {
    const kinds = operation === Dynamic.IsHole ? Kind.Hole : Kind.Nullish;
    return holds ? restrict(type, kinds, []) : without(type, kinds);
  }
  if (holds) return withoutInteger(without(type, Kind.Nullish | Kind.False), 0);
  const falsy = restrict(type, ~(Kind.True | Kind.Symbol | Kind.Foreign), []);
  return withRange(falsy, Math.max(falsy.low, 0), Math.min(falsy.high, 0));
}

function withoutInteger(type: ValueType, integer: number): ValueType {
  const { low, high } = type;
  return withRange(type, low === integer ? low + 1 : low, high === integer ? high - 1 : high);
}

const SINGLE_KINDS = [Kind.Undefined, Kind.Null, Kind.Hole, Kind.False, Kind.True];

export function narrowByEquality(type: ValueType, other: ValueType, holds: boolean): ValueType {
  if (isEmpty(other)) return other;
  if (!holds) {
    if (SINGLE_KINDS.some((kind) => isOnly(other, kind))) return without(type, other.kinds);
    if (isOnly(other, Kind.Integer) && other.low === other.high)
      return withoutInteger(type, other.low);
    const isSameName = other.name !== undefined && other.name === type.name;
    return isSameName && isOnly(other, Kind.String) ? without(type, Kind.String) : type;
  }
  let kinds = other.kinds | (mayBeObject(other) ? Kind.Foreign : 0);
  if (mayBe(other, Kind.Number)) kinds |= Kind.Number;
  if (mayBe(other, Kind.String)) kinds |= Kind.String;
  const namesDiffer =
    type.name !== undefined && other.name !== undefined && type.name !== other.name;
  if (namesDiffer) kinds &= ~(Kind.String | Kind.Symbol);
  const things = mayBe(other, Kind.Foreign)
    ? type.things
    : type.things.filter((thing) => other.things.includes(thing));
  const equal = restrict(type, kinds, things);
  if (mayBe(other, Kind.NotInteger)) return equal;
  return withRange(equal, Math.max(equal.low, other.low), Math.min(equal.high, other.high));
}

/** For `typeof value === ...` and `value.key === ...`. */
function narrowByPart(
  analysis: Analysis,
  flow: Flow,
  test: Value,
  value: Value,
  type: ValueType,
  holds: boolean,
): ValueType {
  const { fn } = flow;
  const part = operationBehind(fn, fn.operand(test, 0));
  const isOfValue =
    part !== NO_VALUE && fn.argumentCount(part) > 0 && fn.argument(part, 0) === value;
  if (!isOfValue || fn.op(test) !== Op.Dynamic) return type;
  const other = analysis.unnarrowedType(flow, fn.operand(test, 1));
  if (isOperation(fn, part, Dynamic.TypeOf)) {
    const kinds = isOnly(other, Kind.String) ? TYPEOF_KINDS.get(other.name) : undefined;
    if (kinds !== undefined) return holds ? restrict(type, kinds, []) : without(type, kinds);
    const isObjectTest =
      isOnly(other, Kind.String) && (other.name === "object" || other.name === "function");
    return holds && isObjectTest ? restrict(type, Kind.Foreign | Kind.Null) : type;
  }
  const key = isOperation(fn, part, Dynamic.Get)
    ? analysis.image.constantOf(fn, fn.argument(part, 1))?.value
    : undefined;
  if (typeof key !== "string") return type;
  const mayPass = (thing: Thing): boolean => {
    if (!thing.definite.has(key)) return true;
    const field = lookUp(analysis, thing, key);
    return field.things.length > 0 || !isEmpty(narrowByEquality(field, other, holds));
  };
  return restrict(type, ~0, type.things.filter(mayPass));
}

/** Whether the instances of a thing are sure to be, or not to be, instances of a class. */
export function isInstanceOfClass(
  analysis: Analysis,
  thing: Thing,
  maker: ValueType,
): boolean | undefined {
  const plan = onlyThing(maker, Kind.Hole | Kind.Undefined)?.flow?.plan;
  if (plan === undefined || !analysis.hasOrdinaryInstanceTest(maker.things[0])) return undefined;
  let link: Thing | undefined = thing;
  for (let depth = 0; link !== undefined && depth < 64; depth++) {
    analysis.read(link.state);
    if (link.isWild || link.form === Form.Reflection) return undefined;
    const parent = analysis.read(link.prototype);
    if (isOnly(parent, Kind.Null)) return false;
    link = onlyThing(parent);
    if (link === plan.prototype) return true;
  }
  return undefined;
}

function narrowByClass(
  analysis: Analysis,
  type: ValueType,
  maker: ValueType,
  holds: boolean,
): ValueType {
  if (isEmpty(maker)) return maker;
  const only = onlyThing(maker, Kind.Hole | Kind.Undefined);
  const plan = mayBe(type, Kind.Foreign) ? only?.flow?.plan : undefined;
  const things = type.things.filter((thing) =>
    // Beside `Foreign`, a wild thing is only a prediction, and may be dropped on a guess.
    plan !== undefined && thing.isWild && thing.layout !== undefined
      ? descendsFrom(thing.plan, plan) === holds
      : isInstanceOfClass(analysis, thing, maker) !== !holds,
  );
  const isOrdinary = only !== undefined && analysis.hasOrdinaryInstanceTest(only);
  return restrict(type, holds && isOrdinary ? Kind.Foreign : ~0, things);
}

function narrowByOrder(
  operation: Dynamic,
  type: ValueType,
  other: ValueType,
  isFirst: boolean,
  holds: boolean,
): ValueType {
  // No order holds with undefined, which converts to NaN.
  const ordered = holds ? without(type, Kind.Undefined) : type;
  if (!isOnly(other, Kind.Integer | (holds ? Kind.Undefined : 0))) return ordered;
  const isLess = operation === Dynamic.Less || operation === Dynamic.LessOrEqual;
  const isStrict = operation === Dynamic.Less || operation === Dynamic.Greater;
  const gap = isStrict === holds ? 1 : 0;
  const isBelow = (isLess === isFirst) === holds;
  if (isBelow) return withRange(ordered, type.low, Math.min(type.high, other.high - gap));
  return withRange(ordered, Math.max(type.low, other.low + gap), type.high);
}
