/** Picks the rules for an instruction, after folding constants and putting operands in order. */
import type { Builder } from "../../ir/builder.ts";
import { fold, isNumber } from "../../ir/fold.ts";
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import {
  fixedOperandCount,
  hasTrait,
  isFloatComparison,
  isIntegerComparison,
  mirrorComparison,
  Op,
  Trait,
} from "../../ir/ops.ts";
import { bitWidth, isVector, Type } from "../../ir/types.ts";
import { isNonNegative, signedWidth } from "../analysis/bits.ts";
import { simplifyPtrAdd } from "./addresses.ts";
import { simplifyAdd, simplifyDivision, simplifyMul, simplifySub } from "./arithmetic.ts";
import { simplifyAnd, simplifyOr, simplifyShift, simplifyXor } from "./bitwise.ts";
import { simplifyComparison, simplifySelect } from "./comparisons.ts";
import {
  foldVector,
  simplifyExtension,
  simplifyExtractLane,
  simplifyFloatArithmetic,
  simplifyFloatConversion,
  simplifyTruncate,
  simplifyWidenedFloats,
} from "./conversions.ts";
import { isNeedlessSizeTest, simplifyTruncatedQuotient } from "./quotients.ts";
import { foldTagMask, simplifyReferenceEquality } from "./references.ts";
import { become } from "./rule.ts";
import { foldOverflowTest, liftShift } from "./tagged.ts";

/** Applies one rule to a pure instruction; see rule.ts for the result. */
export function applyRules(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const op = fn.op(inst);
  const type = fn.type(inst);
  if (op === Op.Select) return simplifySelect(builder, inst);
  if (op === Op.ExtractLane) return simplifyExtractLane(fn, inst);
  if (op === Op.IsConstant) return isNumber(fn, fn.first(inst)) ? fn.integer(type, 1) : NO_VALUE;
  if (op > Op.Select) return foldVector(fn, inst);

  const x = fn.first(inst);
  if (fn.isConstant(x)) {
    const result = withConstantFirst(fn, inst);
    if (result !== NO_VALUE) return result;
  }
  if (op === Op.CellAddress || op === Op.CellOf) return NO_VALUE;
  if (op === Op.Bitcast) {
    return fn.op(x) === Op.Bitcast ? builder.convert(op, type, fn.first(x)) : NO_VALUE;
  }
  if (isVector(type)) {
    const ignoresZero = op === Op.Add || op === Op.Sub || op === Op.FSub;
    return ignoresZero && fn.second(inst) === fn.zero(type) ? x : NO_VALUE;
  }
  if ((op === Op.Eq || op === Op.Ne) && (fn.type(x) === Type.Ref || fn.type(x) === Type.I64)) {
    const result = simplifyReferenceEquality(builder, inst);
    if (result !== NO_VALUE) return result;
  }
  if (isIntegerComparison(op)) return simplifyComparison(builder, inst);
  if (op === Op.FNeg || op === Op.FAbs || isFloatComparison(op)) {
    const result = simplifyWidenedFloats(builder, inst);
    if (result !== NO_VALUE) return result;
  }
  switch (op) {
    case Op.PtrAdd:
      return simplifyPtrAdd(builder, inst);
    case Op.SignExtend:
    case Op.ZeroExtend:
      return simplifyExtension(builder, inst);
    case Op.Truncate:
      return simplifyTruncate(builder, inst);
    case Op.Neg:
    case Op.Not:
    case Op.FNeg:
    case Op.ByteSwap:
      return fn.op(x) === op ? fn.first(x) : NO_VALUE;
    case Op.FAdd:
    case Op.FSub:
    case Op.FMul:
    case Op.FDiv:
      return simplifyFloatArithmetic(fn, inst);
    case Op.FloatToSigned:
      return simplifyTruncatedQuotient(builder, inst);
    case Op.FLt:
      if (isNeedlessSizeTest(fn, inst)) return fn.integer(type, 1);
      return fn.op(x) === Op.FAbs && fn.second(inst) === fn.zero(fn.type(x))
        ? fn.zero(type)
        : NO_VALUE;
    case Op.FloatConvert:
      return simplifyFloatConversion(builder, inst);
    case Op.SAddOverflows:
    case Op.SSubOverflows:
    case Op.SMulOverflows:
      return cannotOverflow(fn, inst) ? fn.zero(type) : NO_VALUE;
    case Op.UnsignedToFloat:
      return isNonNegative(fn, x) ? become(fn, inst, Op.SignedToFloat, x) : NO_VALUE;
    default:
      return type > Type.I64 ? NO_VALUE : applyIntegerRules(builder, inst);
  }
}

function cannotOverflow(fn: Func, test: Value): boolean {
  const type = fn.type(fn.first(test));
  if (type > Type.I64) return false;
  const left = signedWidth(fn, fn.first(test));
  const right = signedWidth(fn, fn.second(test));
  const needed = fn.op(test) === Op.SMulOverflows ? left + right : Math.max(left, right) + 1;
  return needed <= bitWidth(type);
}

function withConstantFirst(fn: Func, inst: Value): Value {
  const op = fn.op(inst);
  const type = fn.type(inst);
  const x = fn.first(inst);
  const y = fixedOperandCount(op) === 2 ? fn.second(inst) : x;
  if (isNumber(fn, x) && isNumber(fn, y)) return fold(fn, op, type, x, y);
  if (fn.op(x) === Op.Undefined && (op === Op.Bitcast || op === Op.Truncate)) {
    return fn.undefinedValue(type);
  }
  // An undefined value may be taken as zero, which lets partly written variables fold away.
  if (fn.op(x) === Op.Undefined && op === Op.And) return fn.zero(type);
  if (isNumber(fn, y) || !isNumber(fn, x)) return NO_VALUE;
  if (op >= Op.Shl && op <= Op.RotateLeft) {
    const isAllOnes = op >= Op.AShr && fn.isInteger(x, -1);
    return isAllOnes || x === fn.zero(type) ? x : NO_VALUE;
  }
  if (isIntegerComparison(op)) return become(fn, inst, mirrorComparison(op), y, x);
  return hasTrait(op, Trait.Commutative) ? become(fn, inst, op, y, x, fn.flags(inst)) : NO_VALUE;
}

function applyIntegerRules(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  switch (fn.op(inst)) {
    case Op.Add:
      return simplifyAdd(fn, inst) || liftShift(builder, inst);
    case Op.Sub:
      return simplifySub(fn, inst) || liftShift(builder, inst);
    case Op.Mul:
      return simplifyMul(fn, inst) || liftShift(builder, inst);
    case Op.SAddOverflows:
    case Op.SSubOverflows:
    case Op.SMulOverflows:
      return foldOverflowTest(fn, inst);
    case Op.SDiv:
    case Op.UDiv:
    case Op.SRem:
    case Op.URem:
      return simplifyDivision(fn, inst);
    case Op.SMulHigh:
    case Op.UMulHigh:
      return fn.isInteger(fn.second(inst), 0) ? fn.second(inst) : NO_VALUE;
    case Op.And:
      return foldTagMask(fn, inst) || simplifyAnd(builder, inst);
    case Op.Or:
      return simplifyOr(builder, inst);
    case Op.Xor:
      return simplifyXor(builder, inst);
    case Op.Shl:
    case Op.LShr:
    case Op.AShr:
    case Op.RotateLeft:
      return simplifyShift(builder, inst);
    default:
      return NO_VALUE;
  }
}
