/**
 * Selects what tests a condition: branches, selects, and comparisons wanted as 0 or 1. There are no
 * flags, so every condition is brought down to a comparison of two registers.
 */
import type { Value } from "../../../ir/ids.ts";
import {
  isFloatComparison,
  isIntegerComparison,
  isPredicate,
  mirrorComparison,
  Op,
} from "../../../ir/ops.ts";
import { bitWidth, Type } from "../../../ir/types.ts";
import { Constraint } from "../../machine/constraints.ts";
import { InstructionFlag, type VirtualRegister } from "../../machine/function.ts";
import { RegisterClass } from "../../machine/registers.ts";
import { appendBranch } from "../../recipes/dispatch.ts";
import { ZERO } from "../../recipes/selection.ts";
import { Need } from "../../select/survey.ts";
import { Condition, isImmediate } from "../emit/emitter.ts";
import { lowMaskWidth } from "./integers.ts";
import { located, type Selector } from "./selector.ts";

interface Test {
  readonly condition: Condition;
  readonly left: VirtualRegister;
  readonly right: VirtualRegister;
}

/** A comparison of an extended integer with a number that is extended likewise. */
interface NumberTest {
  readonly condition: Condition;
  readonly left: VirtualRegister;
  readonly number: number;
}

/** By an op's distance from `Op.Eq`; `SGt`, `SLe`, `UGt` and `ULe` exchange their operands. */
const CONDITIONS: readonly Condition[] = [
  Condition.Equal,
  Condition.NotEqual,
  Condition.Less,
  Condition.GreaterOrEqual,
  Condition.Less,
  Condition.GreaterOrEqual,
  Condition.Lower,
  Condition.HigherOrSame,
  Condition.Lower,
  Condition.HigherOrSame,
];

function isExchanged(op: Op): boolean {
  return op === Op.SGt || op === Op.SLe || op === Op.UGt || op === Op.ULe;
}

export function selectBranch(selector: Selector, inst: Value): void {
  const { condition, left, right } = prepareTest(selector, selector.fn.first(inst));
  appendBranch(selector, [left, right], (out, cursor, holds, label) =>
    out.branch(
      holds ? condition : condition ^ 1,
      located(cursor, left),
      located(cursor, right),
      label,
    ),
  );
}

export function selectJumpTable(selector: Selector, inst: Value): void {
  const ways = selector.fn.table(inst);
  const index = selector.register(selector.fn.first(inst));
  selector.append((out, cursor) =>
    out.jumpThroughTable(
      cursor.register(),
      cursor.register(),
      ways.map((way) => cursor.target(way)),
    ),
  );
  selector.code.use(index);
  selector.code.temporary(RegisterClass.Integer);
}

/** A branch over a move. */
export function selectSelect(selector: Selector, inst: Value): void {
  const { fn, code } = selector;
  const keepsSecond = selector.isImmediate(fn.third(inst));
  const kept = keepsSecond ? fn.second(inst) : fn.third(inst);
  const other = keepsSecond ? fn.third(inst) : fn.second(inst);
  const initial = selector.register(kept);
  const source = selector.isImmediate(other) ? ZERO : selector.register(other);
  const { condition, left, right } = prepareTest(selector, fn.first(inst));
  selector.append((out, cursor) => {
    const [chosen, , skip] = [cursor.register(), cursor.register(), out.newLabel()];
    out.branchNearby(
      keepsSecond ? condition : condition ^ 1,
      located(cursor, left),
      located(cursor, right),
      skip,
    );
    if (source === ZERO) out.constant(chosen, fn.low(other), fn.high(other));
    else out.move(chosen, cursor.register(), 8);
    out.bind(skip);
  }, InstructionFlag.Removable);
  code.define(selector.register(inst), Constraint.Tied);
  for (const register of [initial, left, right, source]) if (register !== ZERO) code.use(register);
}

export function selectSet(selector: Selector, inst: Value): void {
  const op = selector.fn.op(inst);
  const test = isIntegerComparison(op) ? compare(selector, inst) : computeTest(selector, inst);
  const { condition, left } = test;
  let holds: VirtualRegister;
  let isNegated = (condition & 1) === 1;
  const number =
    "number" in test && isImmediate(test.number) && isImmediate(-test.number) ? test.number : null;
  const right =
    number !== null ? ZERO : "number" in test ? selector.number(test.number) : test.right;
  if (isFloatComparison(op)) {
    holds = left;
    isNegated = !isNegated;
  } else if (condition <= Condition.NotEqual) {
    let difference = left;
    if (right !== ZERO) difference = selector.binary("xor", left, right);
    else if (number) difference = selector.unary("addi", left, -number);
    holds = isNegated
      ? selector.binary("sltu", ZERO, difference)
      : selector.unary("sltiu", difference, 1);
    isNegated = false;
  } else {
    const isSigned = condition < Condition.Lower;
    holds =
      number === null
        ? selector.binary(isSigned ? "slt" : "sltu", left, right)
        : selector.unary(isSigned ? "slti" : "sltiu", left, number);
  }
  selector.alias(inst, isNegated ? selector.unary("xori", holds, 1) : holds);
}

function prepareTest(selector: Selector, condition: Value): Test {
  const { fn, survey } = selector;
  const op = fn.op(condition);
  if (!isIntegerComparison(op)) {
    const isComputed = !isPredicate(op) || survey.has(condition, Need.Register);
    return isComputed ? isNonzero(selector.register(condition)) : computeTest(selector, condition);
  }
  const test = compare(selector, condition);
  if (!("number" in test)) return test;
  const { left, number } = test;
  // `x < 1` needs no constant as `0 >= x`.
  if (number === 1 && test.condition > Condition.NotEqual)
    return { condition: test.condition ^ 1, left: ZERO, right: left };
  return { condition: test.condition, left, right: selector.number(number) };
}

function isNonzero(register: VirtualRegister, holds = true): Test {
  return { condition: holds ? Condition.NotEqual : Condition.Equal, left: register, right: ZERO };
}

function compare(selector: Selector, comparison: Value): Test | NumberTest {
  const { fn, upperBits } = selector;
  const isMirrored = fn.isSmallInteger(fn.first(comparison));
  const op = isMirrored ? mirrorComparison(fn.op(comparison)) : fn.op(comparison);
  const first = fn.operand(comparison, isMirrored ? 1 : 0);
  const second = fn.operand(comparison, isMirrored ? 0 : 1);
  const condition = CONDITIONS[op - Op.Eq];
  if (op <= Op.Ne && fn.isInteger(second, 0)) {
    const test = testBits(selector, first, condition);
    if (test !== null) return test;
  }
  // Sign extension keeps the order of unsigned numbers too.
  const isSigned =
    fn.type(first) >= Type.I32 ||
    (op >= Op.SLt && op <= Op.SLe) ||
    upperBits.isExtended(first, true);
  const left = selector.extended(first, isSigned);
  if (fn.isSmallInteger(second)) {
    const number = isSigned
      ? fn.low(second)
      : fn.low(second) & ((1 << bitWidth(fn.type(first))) - 1);
    if (!isExchanged(op)) return { condition, left, number };
    // `x > n` is `x >= n + 1`, unless that wraps.
    if (number !== -1 || op < Op.ULt) return { condition: condition ^ 1, left, number: number + 1 };
  }
  const right = selector.extended(second, isSigned);
  return isExchanged(op) ? { condition, left: right, right: left } : { condition, left, right };
}

/** Shifts one bit, or the low bits, of `x & mask` to the top, in place of making a long mask. */
function testBits(selector: Selector, masked: Value, condition: Condition): Test | null {
  const { fn } = selector;
  if (fn.op(masked) !== Op.And || !selector.isOwned(masked)) return null;
  const mask = fn.second(masked);
  if (fn.op(mask) !== Op.Integer || selector.isImmediate(mask)) return null;
  const raised = (width: number): VirtualRegister =>
    selector.unary("slli", selector.register(fn.first(masked)), 64 - width);
  const width = lowMaskWidth(selector, mask);
  if (width > 0) return { condition, left: raised(width), right: ZERO };
  const bits = fn.low(mask);
  if (fn.high(mask) !== 0 || (bits & (bits - 1)) !== 0) return null;
  const sign = condition === Condition.Equal ? Condition.GreaterOrEqual : Condition.Less;
  return { condition: sign, left: raised(32 - Math.clz32(bits)), right: ZERO };
}

/** For a comparison of floats, whose test is of a 0 or 1, or for a check of overflow. */
function computeTest(selector: Selector, predicate: Value): Test {
  const { fn } = selector;
  const op = fn.op(predicate);
  const type = fn.type(fn.first(predicate));
  if (!isFloatComparison(op)) return overflowTest(selector, predicate);
  const [left, right] = [
    selector.register(fn.first(predicate)),
    selector.register(fn.second(predicate)),
  ];
  const apply = (stem: string, one: VirtualRegister, other: VirtualRegister): VirtualRegister =>
    selector.binary(stem + (type === Type.F32 ? ".s" : ".d"), one, other);
  if (op <= Op.FNe) return isNonzero(apply("feq", left, right), op === Op.FEq);
  if (op === Op.FUnordered)
    return isNonzero(
      selector.binary("and", apply("feq", left, left), apply("feq", right, right)),
      false,
    );
  const stem = op === Op.FLt || op === Op.FGt ? "flt" : "fle";
  return isNonzero(
    op === Op.FLt || op === Op.FLe ? apply(stem, left, right) : apply(stem, right, left),
  );
}

function overflowTest(selector: Selector, predicate: Value): Test {
  const { fn } = selector;
  const op = fn.op(predicate);
  const [first, second] = [fn.first(predicate), fn.second(predicate)];
  const isWord = fn.type(first) === Type.I32;
  const [one, other] = [selector.register(first), selector.register(second)];
  const apply = (name: string): VirtualRegister => selector.binary(name, one, other);
  const differ = (left: VirtualRegister, right: VirtualRegister): Test => ({
    condition: Condition.NotEqual,
    left,
    right,
  });
  if (op === Op.UMulOverflows) {
    const [left, right] = [one, other].map((factor) =>
      isWord ? selector.unary("slli", factor, 32) : factor,
    );
    const high = selector.binary("mulhu", left, right);
    return isNonzero(isWord ? selector.unary("srli", high, 32) : high);
  }
  const name = op === Op.SAddOverflows ? "add" : op === Op.SSubOverflows ? "sub" : "mul";
  if (isWord) return differ(apply(name), apply(`${name}w`));
  if (op === Op.SMulOverflows)
    return differ(apply("mulh"), selector.unary("srai", apply(name), 63));
  // The result must fall exactly when something negative is added, or something positive taken.
  const falls =
    name === "add" ? selector.binary("slt", other, ZERO) : selector.binary("slt", ZERO, other);
  return differ(selector.binary("slt", apply(name), one), falls);
}
