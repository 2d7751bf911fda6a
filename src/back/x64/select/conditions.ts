/**
 * Selects what tests a condition: branches, selects, and comparisons wanted as 0 or 1. The test and
 * its consumer are one machine instruction, so a comparison is made again for each of them.
 */
import type { Func } from "../../../ir/function.ts";
import { NO_VALUE, type Value } from "../../../ir/ids.ts";
import {
  isFloatComparison,
  isIntegerComparison,
  isPredicate,
  mirrorComparison,
  narrowComparison,
  Op,
} from "../../../ir/ops.ts";
import { bitWidth, Type } from "../../../ir/types.ts";
import { Constraint, fixed } from "../../machine/constraints.ts";
import { InstructionFlag } from "../../machine/function.ts";
import { RegisterClass } from "../../machine/registers.ts";
import { isFloatClass } from "../../select/selection.ts";
import {
  ADD,
  CMP,
  Condition,
  Field,
  IMUL,
  MUL,
  type Name,
  named,
  Shape,
  Size,
  SUB,
  sized,
  TEST,
  Test,
} from "../machine.ts";
import { Reg } from "../registers.ts";
import { floatSource } from "./floats.ts";
import { ABSENT, exactSize, MEMORY, type Selector, type Source, workingSize } from "./selector.ts";

const BT = sized("bt");
/** The quiet comparisons: a test may run early, and must not raise an exception for a NaN. */
const UCOMIS = named("ucomiss", "ucomisd", "fucomip");
const COMPARE_TO_MASK = named("cmpss", "cmpsd");
const ANDPS = named("andps");
const ANDNPS = named("andnps");
const ORPS = named("orps");
const MINIMUM = named("minss", "minsd", "maxss", "maxsd");

/** Indexed by a comparison's distance from `Op.Eq`; float ones have `<` mirrored to `>` first. */
const CONDITIONS: readonly Condition[] = [
  Condition.Equal,
  Condition.NotEqual,
  Condition.Less,
  Condition.GreaterOrEqual,
  Condition.Greater,
  Condition.LessOrEqual,
  Condition.Below,
  Condition.AboveOrEqual,
  Condition.Above,
  Condition.BelowOrEqual,
  Condition.FloatEqual,
  Condition.FloatNotEqual,
  Condition.Above,
  Condition.AboveOrEqual,
  Condition.Above,
  Condition.AboveOrEqual,
  Condition.Parity,
];

/** A prepared test: `name right, left`, after which the condition holds or not. */
export class PreparedTest {
  name = 0;
  left: Source = -1;
  right: Source = -1;
  condition = Condition.Equal;
  kind = Test.Plain;

  set(name: Name, left: Source, right: Source, condition: Condition, kind = Test.Plain): this {
    this.name = name;
    this.left = left;
    this.right = right;
    this.condition = condition;
    this.kind = kind;
    return this;
  }
}

export function selectBranch(selector: Selector, inst: Value): void {
  const condition = selector.fn.first(inst);
  const test = prepareTest(selector, condition, selector.isOwned(condition));
  start(selector, Shape.Branch, test, 0);
  finish(selector, test);
}

export function selectSet(selector: Selector, inst: Value): void {
  const { code } = selector;
  const result = selector.register(inst);
  const test = prepareTest(selector, inst, selector.survey.uses[inst] === 1);
  start(selector, Shape.Set, test, 0);
  code.addFlags(InstructionFlag.Removable);
  code.define(result);
  if (test.condition >= Condition.FloatEqual) code.temporary(RegisterClass.Integer);
  finish(selector, test);
}

export function selectSelect(selector: Selector, inst: Value): void {
  const { fn, code } = selector;
  if (selectExtreme(selector, inst) || selectByMask(selector, inst)) return;
  const type = fn.type(inst);
  const condition = fn.first(inst);
  const result = selector.register(inst);
  const yes = selector.register(fn.second(inst));
  const no = selector.register(fn.third(inst));
  const test = prepareTest(selector, condition, selector.isOwned(condition));
  // Of the two tests that equality of floats needs, each can make the move for inequality.
  const isInverted = test.condition === Condition.FloatEqual;
  if (isInverted) test.condition ^= 1;
  start(selector, Shape.Select, test, isFloatClass(type) ? Size.Byte : workingSize(type));
  code.addFlags(InstructionFlag.Removable);
  code.define(result, Constraint.Tied);
  code.use(isInverted ? yes : no);
  code.use(isInverted ? no : yes, test.kind === Test.Plain ? Constraint.Register : Constraint.Late);
  finish(selector, test);
}

/** Selects `x + y + (a < b)` or `x - y - (a < b)`, unsigned, with the carry flag; `y` may be missing. */
export function selectCarry(selector: Selector, inst: Value): boolean {
  const { fn, code } = selector;
  const isSum = fn.op(inst) === Op.Add;
  const carryIn = (value: Value): Value => {
    const bit = fn.op(value) === Op.ZeroExtend && selector.isOwned(value) ? fn.first(value) : value;
    return fn.op(bit) === Op.ULt && selector.isOwned(bit) && !fn.isConstant(fn.first(bit))
      ? bit
      : NO_VALUE;
  };
  const side = carryIn(fn.second(inst)) !== NO_VALUE ? 1 : 0;
  const carry = isSum || side === 1 ? carryIn(fn.operand(inst, side)) : NO_VALUE;
  if (carry === NO_VALUE) return false;
  const result = selector.register(inst);
  const rest = fn.operand(inst, 1 - side);
  const hasTerm =
    fn.op(rest) === fn.op(inst) &&
    selector.isOwned(rest) &&
    !fn.isConstant(fn.second(rest)) &&
    [0, 1].every((at) => carryIn(fn.operand(rest, at)) === NO_VALUE);
  const other = selector.register(hasTerm ? fn.first(rest) : rest);
  const term = hasTerm ? selector.register(fn.second(rest)) : ABSENT;
  const test = prepareComparison(selector, carry, false);
  const shape = isSum ? Shape.AddCarry : Shape.SubtractCarry;
  const sum = test.right >= 0 ? sumCarrying(fn, carry) : NO_VALUE;
  const form = (hasTerm ? 1 << Field.HasTerm : 0) | (sum === NO_VALUE ? 0 : selector.carryOf(sum));
  start(selector, shape, test, workingSize(fn.type(inst)), form);
  code.addFlags(InstructionFlag.Removable);
  code.define(result, Constraint.Tied);
  code.use(other);
  if (hasTerm) code.use(term);
  finish(selector, test);
  return true;
}

/** The addition or subtraction whose carry or borrow an unsigned `<` is, if there is one nearby. */
function sumCarrying(fn: Func, test: Value): Value {
  const [left, right] = [fn.first(test), fn.second(test)];
  if (fn.type(left) < Type.I32) return NO_VALUE;
  if (fn.op(left) === Op.Add && (right === fn.first(left) || right === fn.second(left)))
    return left;
  const near = [fn.previous(test), fn.previous(fn.previous(test))];
  const isDifference = (inst: Value): boolean =>
    fn.op(inst) === Op.Sub && fn.first(inst) === left && fn.second(inst) === right;
  return near.find(isDifference) ?? NO_VALUE;
}

/** `a < b ? a : b` is exactly `minsd`, which gives its second operand when unordered. */
function selectExtreme(selector: Selector, inst: Value): boolean {
  const { fn } = selector;
  const type = fn.type(inst);
  const condition = fn.first(inst);
  const op = fn.op(condition);
  if ((type !== Type.F32 && type !== Type.F64) || (op !== Op.FLt && op !== Op.FGt)) return false;
  const [yes, no] = [fn.second(inst), fn.third(inst)];
  const isInOrder = fn.first(condition) === yes && fn.second(condition) === no;
  if (!isInOrder && (fn.first(condition) !== no || fn.second(condition) !== yes)) return false;
  const name = MINIMUM + type - Type.F32 + ((op === Op.FLt) === isInOrder ? 0 : 2);
  selector.binary(name, selector.register(inst), selector.register(yes), selector.register(no));
  return true;
}

/** A choice between floats by their order needs no branch: the comparison gives a mask. */
function selectByMask(selector: Selector, inst: Value): boolean {
  const { fn } = selector;
  const type = fn.type(inst);
  const condition = fn.first(inst);
  const op = fn.op(condition);
  if (op < Op.FLt || op > Op.FLe || type > Type.F64 || fn.type(fn.first(condition)) !== type)
    return false;
  const isMirrored = op === Op.FGt || op === Op.FGe;
  const [left, right, yes, no] = [
    fn.operand(condition, isMirrored ? 1 : 0),
    fn.operand(condition, isMirrored ? 0 : 1),
    fn.second(inst),
    fn.third(inst),
  ].map((value) => selector.register(value));
  const predicate = selector.control(op === Op.FLt || op === Op.FGt ? 1 : 2);
  const mask = selector.combine(COMPARE_TO_MASK + type - Type.F32, type, left, right, predicate);
  const kept = selector.combine(ANDPS, type, yes, mask);
  selector.binary(ORPS, selector.register(inst), selector.combine(ANDNPS, type, mask, no), kept);
  return true;
}

function start(selector: Selector, shape: Shape, test: PreparedTest, size: Size, more = 0): void {
  const form =
    more | (test.condition << Field.Condition) | (test.kind << Field.Test) | (size << Field.Detail);
  selector.start(shape, test.name, test.right, test.left, form);
}

function finish(selector: Selector, { kind, left, right, name }: PreparedTest): void {
  const { code } = selector;
  if (kind === Test.OnCopy) code.temporary(RegisterClass.Integer);
  if (kind === Test.Product) {
    code.define(selector.newRegister(Type.I64), fixed(Reg.Rax) | Constraint.Early);
    code.define(selector.newRegister(Type.I64), fixed(Reg.Rdx) | Constraint.Early);
  }
  const allowsSlot = name >= CMP && name <= CMP + Size.Quad && left !== MEMORY && right !== MEMORY;
  const constraint = allowsSlot ? Constraint.OrSlot : Constraint.Register;
  if (left >= 0) code.use(left, constraint);
  selector.finish(right, left, constraint);
}

/** `mayFold` says that this is the condition's only test, and in its block. */
function prepareTest(selector: Selector, condition: Value, mayFold: boolean): PreparedTest {
  const { fn, test } = selector;
  const op = fn.op(condition);
  if (!isPredicate(op)) {
    return test.set(
      CMP + Size.Long,
      selector.register(condition),
      selector.constant(0),
      Condition.NotEqual,
    );
  }
  if (isIntegerComparison(op)) return prepareComparison(selector, condition, mayFold);
  const type = fn.type(fn.first(condition));
  if (isFloatComparison(op)) {
    const isMirrored = op === Op.FLt || op === Op.FLe;
    const left = selector.register(fn.operand(condition, isMirrored ? 1 : 0));
    const other = fn.operand(condition, isMirrored ? 0 : 1);
    const right = mayFold ? floatSource(selector, other) : selector.register(other);
    const name = UCOMIS + type - Type.F32;
    return test.set(
      name,
      left,
      right,
      CONDITIONS[op - Op.Eq],
      type === Type.F80 ? Test.X87 : Test.Plain,
    );
  }
  const name = [ADD, SUB, IMUL, MUL][op - Op.SAddOverflows] + exactSize(type);
  const [left, right] = [
    selector.register(fn.first(condition)),
    selector.register(fn.second(condition)),
  ];
  return test.set(
    name,
    left,
    right,
    Condition.Overflow,
    op === Op.UMulOverflows ? Test.Product : Test.OnCopy,
  );
}

function prepareComparison(selector: Selector, comparison: Value, mayFold: boolean): PreparedTest {
  const { fn, test } = selector;
  const isMirrored = fn.isSmallInteger(fn.first(comparison));
  let op = isMirrored ? mirrorComparison(fn.op(comparison)) : fn.op(comparison);
  let left = fn.operand(comparison, isMirrored ? 1 : 0);
  const right = fn.operand(comparison, isMirrored ? 0 : 1);
  if (!fn.isSmallInteger(right)) {
    const name = CMP + exactSize(fn.type(left));
    if (mayFold && selector.isFoldableLoad(left)) {
      const source = selector.register(right);
      return test.set(name, selector.memoryOf(left), source, CONDITIONS[op - Op.Eq]);
    }
    const destination = selector.register(left);
    const source = mayFold ? selector.registerOrMemory(right) : selector.register(right);
    return test.set(name, destination, source, CONDITIONS[op - Op.Eq]);
  }

  let constant = fn.low(right);
  const isEquality = op === Op.Eq || op === Op.Ne;
  if (isEquality && constant === 0 && fn.op(left) === Op.And && mayFold && selector.isOwned(left)) {
    return prepareBitTest(selector, left, CONDITIONS[op - Op.Eq]);
  }
  if (
    mayFold &&
    selector.isOwned(left) &&
    fitsUnextended(fn, left, constant) &&
    selector.isFoldableLoad(fn.first(left))
  ) {
    op = narrowComparison(op, fn.op(left));
    left = fn.first(left);
    constant = fn.low(fn.integer(fn.type(left), constant));
  }
  const destination = mayFold ? selector.registerOrMemory(left) : selector.register(left);
  return test.set(
    CMP + exactSize(fn.type(left)),
    destination,
    selector.constant(constant),
    CONDITIONS[op - Op.Eq],
  );
}

/** Whether the value is an extension, and the constant one of the values that it can have. */
function fitsUnextended(fn: Func, value: Value, constant: number): boolean {
  const op = fn.op(value);
  if (op !== Op.ZeroExtend && op !== Op.SignExtend) return false;
  const width = bitWidth(fn.type(fn.first(value)));
  // A 16-bit immediate stalls some decoders; one that fits a byte does not.
  if (width === 16) return constant >= 0 && constant < 128;
  if (width === 32) return op === Op.SignExtend || constant >= 0;
  return op === Op.ZeroExtend ? constant >>> 8 === 0 : (constant << 24) >> 24 === constant;
}

/** Tests whether an `and` is zero. */
function prepareBitTest(selector: Selector, and: Value, condition: Condition): PreparedTest {
  const { fn, test } = selector;
  const type = fn.type(and);
  let left = fn.first(and);
  const right = fn.second(and);
  const isVariableShift = (value: Value, op: Op): boolean =>
    fn.op(value) === op && !fn.isConstant(fn.second(value)) && type >= Type.I32;
  const bit = (word: Value, shift: Value): PreparedTest => {
    const carry = condition === Condition.NotEqual ? Condition.Below : Condition.AboveOrEqual;
    return test.set(
      BT + exactSize(type),
      selector.register(word),
      selector.register(fn.second(shift)),
      carry,
    );
  };
  if (fn.isInteger(right, 1) && isVariableShift(left, Op.LShr)) return bit(fn.first(left), left);
  if (isVariableShift(right, Op.Shl) && fn.isInteger(fn.first(right), 1)) return bit(left, right);
  if (!fn.isSmallInteger(right)) {
    const source = selector.register(right);
    return test.set(TEST + exactSize(type), selector.registerOrMemory(left), source, condition);
  }

  const mask = fn.low(right);
  const isExtended = fn.op(left) === Op.ZeroExtend && selector.isOwned(left);
  if (isExtended && selector.isFoldableLoad(fn.first(left))) left = fn.first(left);
  const byte = (31 - Math.clz32(mask & -mask)) >> 3;
  const isOneByte = mask > 0 && mask >>> (byte * 8) <= 0xff;
  if (isOneByte && selector.isFoldableLoad(left) && byte * 8 < bitWidth(fn.type(left))) {
    const memory = selector.memoryOf(left);
    selector.address.displacement += byte;
    return test.set(
      TEST + Size.Byte,
      memory,
      selector.constant(((mask >> (byte * 8)) << 24) >> 24),
      condition,
    );
  }
  if (isOneByte && byte === 0) {
    return test.set(
      TEST + Size.Byte,
      selector.register(fn.first(and)),
      selector.constant((mask << 24) >> 24),
      condition,
    );
  }
  const size = mask >= 0 ? Size.Long : exactSize(type);
  return test.set(
    TEST + size,
    selector.register(fn.first(and)),
    selector.constant(mask),
    condition,
  );
}
