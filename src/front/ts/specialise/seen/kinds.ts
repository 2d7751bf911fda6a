/** Short cuts for operators and tests, from the kinds of values that they were seen to meet. */
import { Dynamic } from "../../../../ir/dynamic.ts";
import type { Value } from "../../../../ir/ids.ts";
import { measuredFlags } from "../../../../ir/odds.ts";
import { Arithmetic, Op } from "../../../../ir/ops.ts";
import { Type } from "../../../../ir/types.ts";
import { type Sighting, totalOf } from "../../../../profile/measurements.ts";
import { INTEGER_SHIFT } from "../../image/tags.ts";
import { FRACTION, INT32, isOnly, Kind, mayBe, ofKinds, ofRange } from "../../infer/value-type.ts";
import { emitBitwise, emitOnDoubles } from "../arithmetic.ts";
import { type Emitter, Merge, type Operand } from "../emitter.ts";
import type { Site } from "../site.ts";
import { FLOAT_ORDERS, INTEGER_ORDERS, isEqualityProved } from "../tests.ts";
import {
  chooseInstance,
  groupSightings,
  RARE,
  type ShortCut,
  type Tests,
  tryShortCuts,
} from "./short-cuts.ts";

/** A label is a stem, and then the kinds of the first two operands and of the result. */
const RESULT = 2;
const MOST_PAIRS = 4;

function kindAt({ label }: Sighting, position: number): string {
  return label.split(" ")[position + 1];
}

function countOf(seen: readonly Sighting[], position: number, kind: string): number {
  return totalOf(seen.filter((sighting) => kindAt(sighting, position) === kind));
}

/** The sightings in which so many operands were all numbers. */
export function onNumbers(seen: readonly Sighting[], count: number): Sighting[] {
  const isNumber = (kind: string): boolean => kind === "integer" || kind === "double";
  return seen.filter((sighting) =>
    [0, 1].slice(0, count).every((position) => isNumber(kindAt(sighting, position))),
  );
}

function isMostlyInteger(seen: readonly Sighting[], position: number): boolean {
  return countOf(seen, position, "integer") >= totalOf(seen) * (1 - RARE / 2);
}

/**
 * The operand as an integer if that is all it was seen to be, and else as a double. A whole number
 * may come in either form, so one that was only ever a double is still allowed to be an integer.
 */
export function asSeenNumber(
  emitter: Emitter,
  tests: Tests,
  operand: Operand,
  seen: readonly Sighting[],
  position: number,
): Operand {
  const { fn } = emitter;
  if (isOnly(operand.type, Kind.Integer)) return operand;
  if (fn.type(operand.value) === Type.F64 || (operand.double && isOnly(operand.type, Kind.Number)))
    return { type: FRACTION, value: emitter.toDouble(operand) };
  const value = emitter.boxed(operand);
  if (!isMostlyInteger(seen, position)) {
    const doubles = countOf(seen, position, "double");
    return asAnyNumber(
      emitter,
      tests,
      operand,
      measuredFlags(doubles, Math.max(countOf(seen, position, "integer"), doubles / 8)),
    );
  }
  tests.require(emitter.isInteger(value));
  return { type: ofKinds(Kind.Integer), value };
}

/** The operand as a double, in whichever form it comes. `odds` are those of the tagged form. */
export function asAnyNumber(emitter: Emitter, tests: Tests, operand: Operand, odds = 0): Operand {
  if (emitter.fn.type(operand.value) !== Type.Ref)
    return { type: FRACTION, value: emitter.toDouble(operand) };
  return { type: FRACTION, value: inEitherForm(emitter, tests, operand.value, Type.F64, odds) };
}

/** A number as an `f64`, or as the `i32` that a bitwise operator makes of it. */
function inEitherForm(
  emitter: Emitter,
  tests: Tests,
  value: Value,
  wanted: Type,
  odds: number,
): Value {
  const convert = (number: Operand): Value =>
    wanted === Type.F64
      ? emitter.toDouble(number)
      : emitter.convert(Op.SignExtend, Type.I64, emitter.toInt32(number));
  const merge = new Merge(emitter, wanted);
  const other = emitter.fn.addBlock();
  emitter.guard(emitter.callRuntime("isTaggedDouble", [value]), other, odds);
  merge.arrive(convert({ type: FRACTION, value: emitter.callRuntime("taggedDoubleOf", [value]) }));
  emitter.atEnd(other);
  tests.require(emitter.isInteger(value));
  merge.arrive(convert({ type: ofKinds(Kind.Integer), value }));
  return merge.finish();
}

function isBitwise(operation: Dynamic): boolean {
  return (
    (operation >= Dynamic.BitAnd && operation <= Dynamic.ShiftRightUnsigned) ||
    operation === Dynamic.BitNot
  );
}

function seenOperands(site: Site, tests: Tests, seen: readonly Sighting[]): Operand[] {
  const { emitter, operation } = site;
  return site.operands.map((operand, position) => {
    const isMixed = emitter.fn.type(operand.value) === Type.Ref && !isMostlyInteger(seen, position);
    if (!isMixed || !isBitwise(operation))
      return asSeenNumber(emitter, tests, operand, seen, position);
    return { type: INT32, value: inEitherForm(emitter, tests, operand.value, Type.I64, 0) };
  });
}

function areIntegers(operands: readonly Operand[]): boolean {
  return operands.every(({ type }) => isOnly(type, Kind.Integer));
}

/** Whether the code without a profile already works on bare numbers, with no test. */
function isProvedNumeric({ emitter, operation, operands, result }: Site): boolean {
  const isBare = ({ type, value, double }: Operand): boolean =>
    isOnly(type, Kind.Integer) || emitter.fn.type(value) !== Type.Ref || double !== undefined;
  if (!operands.every(isBare)) return false;
  const isArithmetic = operation < Dynamic.BitAnd || operation >= Dynamic.Negate;
  if (!isArithmetic || operation >= Dynamic.ToNumber) return true;
  return isOnly(result, Kind.Integer) || mayBe(result, Kind.Double);
}

/** Whether it is an operator or a test that could gain from knowing its operands' kinds. */
export function wantsKinds(site: Site): boolean {
  const { operation, operands } = site;
  const isTest = operation >= Dynamic.Less && operation <= Dynamic.IsTruthy;
  if ((!isTest && operation > Dynamic.ToNumeric) || isProvedNumeric(site)) return false;
  if (operation === Dynamic.IsTruthy) return mayBe(operands[0].type, Kind.Number | Kind.String);
  if (operation >= Dynamic.LooseEquals) return !isEqualityProved(site);
  return operands.every(({ type }) => mayBe(type, Kind.Number));
}

// Operators

const CHECKED_OPS = new Map([
  [Dynamic.Add, [Op.Add, Op.SAddOverflows]],
  [Dynamic.Subtract, [Op.Sub, Op.SSubOverflows]],
  [Dynamic.Multiply, [Op.Mul, Op.SMulOverflows]],
]);

/** Gives the result in any representation that its type allows. */
export function emitSeenOperator(site: Site, general: () => Value): Value | undefined {
  const { emitter, operation, operands, result } = site;
  const seen = onNumbers(site.seen, operands.length).filter(
    (sighting) => kindAt(sighting, RESULT) !== "other",
  );
  const isWhole =
    operands.every(({ value, double }) => emitter.fn.type(value) !== Type.F64 && !double) &&
    [...operands.keys(), RESULT].every((position) => isMostlyInteger(seen, position));
  if (operation === Dynamic.Remainder && isWhole) return undefined;
  const staysBare = !isWhole && !isBitwise(operation) && isOnly(result, Kind.Number);
  const representation =
    staysBare && site.representation === Type.Ref ? Type.F64 : site.representation;
  // Later sites may count on the integers that this one was seen to give.
  const isFractional = countOf(seen, RESULT, "integer") === 0;
  const emit = (tests: Tests): Value => {
    const value = operate(site, tests, seenOperands(site, tests, seen), isWhole);
    const isDouble = emitter.fn.type(value) === Type.F64;
    const kinds = !isDouble ? Kind.Integer : isFractional ? Kind.Fraction : Kind.Inexact;
    return emitter.as(representation, { type: ofKinds(kinds), value });
  };
  const value = tryShortCuts(site, representation, [{ count: totalOf(seen), emit }], () =>
    emitter.as(representation, { type: result, value: general() }),
  );
  if (value !== undefined && staysBare && isFractional) emitter.fractions.add(value);
  return value;
}

function operate(site: Site, tests: Tests, [left, right]: Operand[], isWhole: boolean): Value {
  const { emitter, operation } = site;
  const constant = (value: number): Operand => ({
    type: ofRange(value, value),
    value: emitter.int(value),
  });
  const binary = (chosen: Dynamic, other: Operand): Value => {
    if (chosen >= Dynamic.BitAnd) return emitBitwise(site, chosen, left, other);
    const ops = isWhole ? CHECKED_OPS.get(chosen) : undefined;
    if (ops === undefined) return emitOnDoubles(site, chosen, left, other);
    return checkedOperation(emitter, tests, ops, left, other);
  };
  switch (operation) {
    case Dynamic.Negate:
      return binary(Dynamic.Multiply, constant(-1));
    case Dynamic.BitNot:
      return binary(Dynamic.BitXor, constant(-1));
    case Dynamic.Increment:
    case Dynamic.Decrement:
      return binary(Dynamic.Add, constant(operation === Dynamic.Increment ? 1 : -1));
    case Dynamic.ToNumber:
    case Dynamic.ToNumeric:
      return left.value;
    default:
      return binary(operation, right);
  }
}

/**
 * Overflow is the machine's, on tagged integers. The result is bare, so that the optimiser knows its
 * tag and its size wherever it is used.
 */
function checkedOperation(
  emitter: Emitter,
  tests: Tests,
  [op, overflows]: readonly Op[],
  left: Operand,
  right: Operand,
): Value {
  const [one, tagged] = [left, right].map((operand) => emitter.bitsOf(emitter.boxed(operand)));
  const other = op === Op.Mul ? emitter.withConstant(Op.AShr, tagged, INTEGER_SHIFT) : tagged;
  tests.require(emitter.not(emitter.binary(overflows, one, other)));
  const [first, second] = [left, right].map((operand) => emitter.as(Type.I64, operand));
  const bits = emitter.binary(op, first, second, Arithmetic.NoSignedWrap);
  if (op === Op.Mul && left.type.low <= 0 && right.type.low <= 0) {
    // A product of zero is -0 if either side is negative.
    const [zero, done] = [emitter.fn.addBlock(), emitter.fn.addBlock()];
    emitter.branch(emitter.withConstant(Op.Ne, bits, 0), done, zero, measuredFlags(8, 1));
    emitter.atEnd(zero);
    tests.require(emitter.withConstant(Op.SGe, emitter.binary(Op.Or, first, second), 0));
    emitter.jump(done);
    emitter.atEnd(done);
  }
  return bits;
}

// Tests

export function emitSeenTest(site: Site, general: () => Value): Value | undefined {
  const { operation } = site;
  const isEquality = operation === Dynamic.LooseEquals || operation === Dynamic.StrictEquals;
  let shortCuts: ShortCut[];
  if (operation === Dynamic.IsTruthy) shortCuts = truthTests(site);
  else shortCuts = [numericComparison(site), ...(isEquality ? otherEqualities(site) : [])];
  return tryShortCuts(site, Type.I32, shortCuts, general);
}

function numericComparison(site: Site): ShortCut {
  const { emitter, operation } = site;
  const seen = onNumbers(site.seen, 2);
  const which = operation - Dynamic.Less;
  const emit = (tests: Tests): Value => {
    const isOnlyWay = totalOf(seen) >= totalOf(site.seen) * (1 - RARE);
    const operands = seenOperands(
      site,
      isOnlyWay ? tests : { ...tests, require: tests.choose },
      seen,
    );
    if (!areIntegers(operands)) {
      const [left, right] = operands.map((operand) => emitter.toDouble(operand));
      return emitter.binary(FLOAT_ORDERS[which] ?? Op.FEq, left, right);
    }
    const [left, right] = operands.map((operand) => emitter.bitsOf(emitter.boxed(operand)));
    return emitter.binary(INTEGER_ORDERS[which] ?? Op.Eq, left, right);
  };
  return { count: totalOf(seen), emit };
}

/** The runtime's tests for the kinds that are not cells. */
const KIND_TESTS = new Map([
  ["integer", "isInteger"],
  ["double", "isTaggedDouble"],
  ["boolean", "isBoolean"],
  ["nullish", "isNullish"],
]);
const KIND_CLASSES = new Map([
  ["object", "JSObject"],
  ["string", "StringCell"],
]);

function isTestable(kind: string): boolean {
  return KIND_TESTS.has(kind) || KIND_CLASSES.has(kind);
}

function chooseKind(emitter: Emitter, tests: Tests, value: Value, kind: string): void {
  const test = KIND_TESTS.get(kind);
  if (test !== undefined) tests.choose(emitter.callRuntime(test, [value]));
  else chooseInstance(emitter, tests, value, KIND_CLASSES.get(kind) as string);
}

/** Pairs whose words are equal exactly when they are, with `any` for a side that needs no test. */
function otherEqualities({ emitter, operation, operands, seen }: Site): ShortCut[] {
  const isStrict = operation === Dynamic.StrictEquals;
  const isUnique = (kind: string): boolean => ["object", "boolean", "nullish"].includes(kind);
  const pairs = groupSightings(seen, ([, left, right]) => {
    if (isStrict && isUnique(right)) return `any ${right}`;
    if (isStrict && isUnique(left)) return `${left} any`;
    if (right === "nullish") return "any nullish";
    if (left === "nullish") return "nullish any";
    return left === right && (isUnique(left) || left === "string") ? `${left} ${right}` : undefined;
  });
  return pairs.slice(0, MOST_PAIRS).map(([pair, sightings]) => ({
    count: totalOf(sightings),
    emit: (tests) => {
      const kinds = pair.split(" ");
      const values = operands.map((operand) => emitter.boxed(operand));
      for (const [index, kind] of kinds.entries())
        if (kind !== "any") chooseKind(emitter, tests, values[index], kind);
      if (kinds[0] === "string") return emitter.callRuntime("stringsEqual", values);
      if (isStrict || !kinds.includes("any")) return emitter.binary(Op.Eq, values[0], values[1]);
      return emitter.callRuntime("isNullish", [values[kinds.indexOf("any")]]);
    },
  }));
}

function truthTests({ emitter, operands, seen }: Site): ShortCut[] {
  const [{ value }] = operands;
  const truthOf = (kind: string): Value => {
    if (kind === "object" || kind === "nullish") return emitter.flag(kind === "object");
    if (kind === "boolean") return emitter.binary(Op.Eq, value, emitter.tagged(true));
    if (kind === "integer") return emitter.binary(Op.Ne, value, emitter.tagged(0));
    if (kind === "string")
      return emitter.withConstant(Op.Ne, emitter.loadField(value, "StringCell", "length"), 0);
    return emitter.callRuntime("isDoubleTruthy", [emitter.callRuntime("taggedDoubleOf", [value])]);
  };
  const groups = groupSightings(seen, ([, kind]) => (isTestable(kind) ? kind : undefined));
  const counts = new Map(groups.map(([kind, sightings]) => [kind, totalOf(sightings)]));
  // A whole double may come as an integer once its producer has a short cut.
  const doubles = counts.get("double") ?? 0;
  if (doubles > 0) counts.set("integer", Math.max(counts.get("integer") ?? 0, doubles * RARE));
  return [...counts].map(([kind, count]) => ({
    count,
    emit: (tests) => {
      chooseKind(emitter, tests, value, kind);
      return truthOf(kind);
    },
  }));
}
