/**
 * Selects what tests a condition: branches, selects, and comparisons wanted as 0 or 1. The test and
 * its consumer are one machine instruction, so a comparison is made again for each of them.
 */
import type { Value } from "../../../ir/ids.ts";
import {
  isFloatComparison,
  isIntegerComparison,
  isPredicate,
  mirrorComparison,
  Op,
} from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { Constraint } from "../../machine/constraints.ts";
import { InstructionFlag, type VirtualRegister } from "../../machine/function.ts";
import type { Recipe } from "../../recipes/cursor.ts";
import { appendBranch } from "../../recipes/dispatch.ts";
import { ZERO } from "../../recipes/selection.ts";
import { isFloatClass } from "../../select/selection.ts";
import { widthOf } from "../../select/shifts.ts";
import type { Emitter } from "../emit/emitter.ts";
import { ZERO_REGISTER } from "../instructions/operands.ts";
import { SCRATCH, SECOND_SCRATCH } from "../registers.ts";
import { Condition, Modifier, shaped } from "../shapes.ts";
import { arithmeticOperand, extended, extension, logicalOperand } from "./operands.ts";
import type { Selector } from "./selector.ts";

/** Indexed by an op's distance from `Op.Eq`. */
const CONDITIONS: readonly Condition[] = [
  Condition.Equal,
  Condition.NotEqual,
  Condition.Less,
  Condition.GreaterOrEqual,
  Condition.Greater,
  Condition.LessOrEqual,
  Condition.Lower,
  Condition.HigherOrSame,
  Condition.Higher,
  Condition.LowerOrSame,
  Condition.Equal,
  Condition.NotEqual,
  Condition.Minus,
  Condition.GreaterOrEqual,
  Condition.Greater,
  Condition.LowerOrSame,
  Condition.Overflow,
  Condition.Overflow,
  Condition.Overflow,
  Condition.NotEqual,
  Condition.NotEqual,
];

/** Code that sets the flags, after which the condition holds or not. */
interface Test {
  readonly uses: readonly VirtualRegister[];
  readonly recipe: Recipe<Emitter>;
  readonly condition: Condition;
}

export function selectBranch(selector: Selector, inst: Value): void {
  const condition = selector.fn.first(inst);
  if (selectBranchOnRegister(selector, condition)) return;
  const test = prepareTest(selector, condition);
  appendBranch(selector, test.uses, (out, cursor, holds, label) => {
    test.recipe(out, cursor);
    out.branchIf(holds ? test.condition : test.condition ^ 1, label);
  });
}

/** A branch on whether a register, or one bit of it, is zero needs no flags. */
function selectBranchOnRegister(selector: Selector, condition: Value): boolean {
  const { fn } = selector;
  const isComparison = isPredicate(fn.op(condition));
  const op = isComparison ? fn.op(condition) : Op.Ne;
  if (op > Op.SGe || (isComparison && selector.fn.op(fn.second(condition)) !== Op.Integer))
    return false;
  if (isComparison && !fn.isInteger(fn.second(condition), 0)) return false;
  const value = isComparison ? fn.first(condition) : condition;
  const type = fn.type(value);
  const holdsForZero = op === Op.Eq || op === Op.SGe;
  const onBit = (word: Value, bit: number): void =>
    appendBranch(selector, [selector.register(word)], (out, cursor, holds, label) =>
      out.branchOnBit(holds === holdsForZero, cursor.next(), bit, label),
    );
  const isMasked = fn.op(value) === Op.And && selector.isOwned(value);
  const mask = isMasked && fn.isSmallInteger(fn.second(value)) ? fn.low(fn.second(value)) : 0;
  if (op >= Op.SLt) onBit(value, widthOf(type) - 1);
  else if (mask > 0 && (mask & (mask - 1)) === 0) onBit(fn.first(value), 31 - Math.clz32(mask));
  else if (isMasked && type >= Type.I32) return false;
  else {
    appendBranch(selector, [extended(selector, value, false)], (out, cursor, holds, label) =>
      out.branchOnZero(holds === holdsForZero, type, cursor.next(), label),
    );
  }
  return true;
}

export function selectSet(selector: Selector, inst: Value): void {
  const { uses, recipe, condition } = prepareTest(selector, inst);
  selector.expand(selector.register(inst), uses, (out, cursor) => {
    const result = cursor.next();
    recipe(out, cursor);
    out.emit("cset", "w,?", result, condition);
  });
}

export function selectSelect(selector: Selector, inst: Value): void {
  const { fn, code } = selector;
  const type = fn.type(inst);
  const result = selector.register(inst);
  const [yes, no] = [
    selector.registerOrZero(fn.second(inst)),
    selector.registerOrZero(fn.third(inst)),
  ];
  const { uses, recipe, condition } = prepareTest(selector, fn.first(inst));
  if (type <= Type.F64) {
    const choices = [yes, no].filter((choice) => choice !== ZERO);
    selector.expand(result, [...choices, ...uses], (out, cursor) => {
      const registers = [result, yes, no].map((one) =>
        one === ZERO ? ZERO_REGISTER : cursor.next(),
      );
      recipe(out, cursor);
      out.emit(
        isFloatClass(type) ? "fcsel" : "csel",
        shaped("R,R,R,?", type),
        ...registers,
        condition,
      );
    });
    return;
  }
  selector.append((out, cursor) => {
    const [chosen, , source, skip] = [cursor.next(), cursor.next(), cursor.next(), out.newLabel()];
    recipe(out, cursor);
    out.branchIf(condition ^ 1, skip);
    out.emit("mov", "v.16b,v.16b", chosen, source);
    out.bind(skip);
  }, InstructionFlag.Removable);
  code.define(result, Constraint.Tied);
  for (const register of [no, yes, ...uses]) code.use(register);
}

function prepareTest(selector: Selector, condition: Value): Test {
  const { fn } = selector;
  const op = fn.op(condition);
  if (!isPredicate(op))
    return test(selector, Condition.NotEqual, "cmp", "w,#", selector.register(condition), 0);
  if (isIntegerComparison(op)) return prepareComparison(selector, condition);
  const type = fn.type(fn.first(condition));
  const holds = CONDITIONS[op - Op.Eq];
  const uses = [selector.register(fn.first(condition)), selector.register(fn.second(condition))];
  if (op === Op.SMulOverflows || op === Op.UMulOverflows)
    return { uses, recipe: productTest(type, op === Op.SMulOverflows), condition: holds };
  const name = isFloatComparison(op) ? "fcmp" : op === Op.SAddOverflows ? "cmn" : "cmp";
  return test(selector, holds, name, shaped("R,R", type), ...uses);
}

function test(
  selector: Selector,
  condition: Condition,
  name: string,
  shape: string,
  ...values: number[]
): Test {
  const { uses, recipe } = selector.prepare({ name, shape, values });
  return { uses, recipe, condition };
}

function prepareComparison(selector: Selector, comparison: Value): Test {
  const { fn } = selector;
  const isMirrored = fn.isSmallInteger(fn.first(comparison));
  const op = isMirrored ? mirrorComparison(fn.op(comparison)) : fn.op(comparison);
  const left = fn.operand(comparison, isMirrored ? 1 : 0);
  const right = fn.operand(comparison, isMirrored ? 0 : 1);
  const type = fn.type(left);
  const holds = CONDITIONS[op - Op.Eq];
  if (type < Type.I32) {
    const isSigned = op >= Op.SLt && op <= Op.SLe;
    const register = extended(selector, left, isSigned);
    if (fn.isSmallInteger(right)) {
      const constant = isSigned ? fn.low(right) : fn.low(right) & ((1 << widthOf(type)) - 1);
      if (selector.out.fits("cmp", "w,#", 0, constant))
        return test(selector, holds, "cmp", "w,#", register, constant);
    }
    return test(
      selector,
      holds,
      "cmp",
      "w,w,%",
      register,
      selector.register(right),
      extension(type, isSigned),
    );
  }
  const isAgainstZero = op <= Op.Ne && fn.isSmallInteger(right) && fn.low(right) === 0;
  const isMasked = isAgainstZero && fn.op(left) === Op.And && selector.isOwned(left);
  const register = selector.register(isMasked ? fn.first(left) : left);
  const { template, values } = isMasked
    ? logicalOperand(selector, fn.second(left))
    : arithmeticOperand(selector, right);
  return test(
    selector,
    holds,
    isMasked ? "tst" : "cmp",
    shaped(`R,${template}`, type),
    register,
    ...values,
  );
}

/** Compares the upper half of a product with what it would be if the lower held everything. */
function productTest(type: Type, isSigned: boolean): Recipe<Emitter> {
  return (out, cursor) => {
    const factors = [cursor.next(), cursor.next()];
    if (type === Type.I32) {
      out.emit(isSigned ? "smull" : "umull", "x,w,w", SCRATCH, ...factors);
      out.emit("cmp", "x,w,%", SCRATCH, SCRATCH, extension(type, isSigned));
      return;
    }
    out.emit(isSigned ? "smulh" : "umulh", "x,x,x", SCRATCH, ...factors);
    if (isSigned) {
      out.emit("mul", "x,x,x", SECOND_SCRATCH, ...factors);
      out.emit("cmp", "x,x,%#", SCRATCH, SECOND_SCRATCH, Modifier.Asr, 63);
    } else {
      out.emit("cmp", "x,#", SCRATCH, 0);
    }
  };
}
