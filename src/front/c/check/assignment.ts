/** Assignment, and conversion "as if by assignment" for arguments, results and initialisers. */
import { assignExpr, integerExpr } from "../tree/build.ts";
import { type ArithmeticKind, type Expr, ExprKind } from "../tree/expressions.ts";
import { compatibleUnqualified } from "../types/compatible.ts";
import { quoteType } from "../types/spell.ts";
import {
  isArithmetic,
  isAtomic,
  isConst,
  isInteger,
  isScalar,
  membersOf,
  Qualifier,
  type Type,
  TypeKind,
  UNKNOWN,
} from "../types/type.ts";
import type { Checker } from "./checker.ts";
import { isInvalid, isLvalue, isNullPointerConstant, rvalue, wholeObject } from "./conversions.ts";
import { convert } from "./fold.ts";
import { noteFunctionCast } from "./function-casts.ts";
import { fits, wrap } from "./integers.ts";
import { convertOperand, operationType } from "./operators.ts";
import { unionOf } from "./temporaries.ts";
import { copyVariableRecord, isVariableRecord, refuseVariableRecord } from "./variable-records.ts";

export enum Purpose {
  Assigning,
  Passing,
  Returning,
  Initializing,
}

function describe(purpose: Purpose, from: Type, to: Type): string {
  const source = quoteType(from);
  const target = quoteType(to);
  switch (purpose) {
    case Purpose.Assigning:
      return `assigning to ${target} from ${source}`;
    case Purpose.Passing:
      return `passing ${source} to parameter of type ${target}`;
    case Purpose.Returning:
      return `returning ${source} from a function with result type ${target}`;
    case Purpose.Initializing:
      return `initializing ${target} with an expression of type ${source}`;
  }
}

/** Whether pointers to these two convert to each other without a cast, qualifiers aside. */
function pointeesAgree(first: Type, second: Type): boolean {
  if (first.kind === TypeKind.Void || second.kind === TypeKind.Void) return true;
  return isAtomic(first) === isAtomic(second) && compatibleUnqualified(first, second);
}

function warnOfPointers(checker: Checker, value: Expr, type: Type, purpose: Purpose): void {
  const from = value.type.base;
  const to = type.base;
  const { diagnostics } = checker;
  if (!pointeesAgree(from, to)) {
    const action = describe(purpose, value.type, type);
    if (from.kind !== TypeKind.Integer || to.kind !== TypeKind.Integer || from.rank !== to.rank) {
      const message = `incompatible pointer types ${action}`;
      diagnostics.warning("incompatible-pointer-types", value.position, message);
      return;
    }
    const message = `${action} converts between pointers to integer types with different sign`;
    diagnostics.warning("pointer-sign", value.position, message, "all");
  }
  const lost = from.qualifiers & ~to.qualifiers & ~Qualifier.Atomic;
  if (lost !== 0 && to.kind !== TypeKind.Function) {
    const message = `${describe(purpose, value.type, type)} discards qualifiers`;
    diagnostics.warning("discarded-qualifiers", value.position, message);
  }
}

/** A constant may change its sign, as in `unsigned x = -1`, but should not lose bits. */
function warnOfOverflow(checker: Checker, expr: Expr, type: Type): void {
  if (expr.kind !== ExprKind.Integer || type.kind !== TypeKind.Integer) return;
  if (checker.unevaluatedDepth > 0) return;
  const { value } = expr;
  if (fits(value, type) || fits(value, checker.types.withSign(type, !type.isSigned))) return;
  const message =
    `implicit conversion from ${quoteType(expr.type)} to ${quoteType(type)} ` +
    `changes value from ${value} to ${wrap(value, type)}`;
  checker.diagnostics.warning("overflow", expr.position, message);
}

function toTransparentUnion(checker: Checker, value: Expr, type: Type): Expr | null {
  const isNull = isNullPointerConstant(checker.types, value);
  const member = membersOf(type).find((each) => {
    if (each.type.kind !== TypeKind.Pointer) return compatibleUnqualified(each.type, value.type);
    if (isNull) return true;
    return value.type.kind === TypeKind.Pointer && pointeesAgree(each.type.base, value.type.base);
  });
  return member === undefined ? null : unionOf(checker, type, member, value);
}

function convertUnlike(checker: Checker, value: Expr, type: Type, purpose: Purpose): Expr | null {
  const from = value.type;
  const { types } = checker;
  if (type.kind === TypeKind.Pointer) {
    if (isNullPointerConstant(types, value)) return convert(value, type);
    if (type.plain === types.nullptr) return null;
    if (from.kind === TypeKind.Pointer) {
      warnOfPointers(checker, value, type, purpose);
      return convert(value, type);
    }
  }
  if (isScalar(type) && isScalar(from)) {
    if (type.kind === TypeKind.Bool) return convert(value, type);
    if ((!isInteger(from) && !isInteger(type)) || from.plain === types.nullptr) return null;
    const direction = isInteger(from) ? "integer to pointer" : "pointer to integer";
    const message = `incompatible ${direction} conversion ${describe(purpose, from, type)}`;
    checker.diagnostics.warning("int-conversion", value.position, message);
    return convert(value, type);
  }
  if (from.kind === TypeKind.Vector && type.kind === TypeKind.Vector) {
    // A comparison's mask may stand for any vector of integers of its size.
    const areIntegers = isInteger(from.base) && isInteger(type.base);
    const isMask = value.kind >= ExprKind.Equal && value.kind <= ExprKind.GreaterEqual;
    const isLax = checker.options.laxVectors === true;
    const fits = areIntegers && (isMask || isLax || from.length === type.length);
    if (from.size === type.size && fits) return convert(value, type);
  }
  if (type.kind !== TypeKind.Void && compatibleUnqualified(from, type)) return value;
  if (type.isTransparent && purpose === Purpose.Passing) {
    return toTransparentUnion(checker, value, type);
  }
  return null;
}

export function convertAsIfAssigned(
  checker: Checker,
  expr: Expr,
  type: Type,
  purpose: Purpose,
): Expr {
  const value = rvalue(checker, expr);
  const from = value.type;
  if (from.plain === type.plain) return value;
  if (isArithmetic(from) && isArithmetic(type)) {
    warnOfOverflow(checker, value, type);
    return convert(value, type);
  }
  if (isInvalid(value) || type.kind === TypeKind.Error) return checker.invalid(value.position);
  noteFunctionCast(checker, value, type);
  const converted = convertUnlike(checker, value, type, purpose);
  if (converted !== null) return converted;
  return checker.error(value.position, `incompatible types ${describe(purpose, from, type)}`);
}

function describeReadOnly(target: Expr): string {
  const type = quoteType(target.type);
  const whole = wholeObject(target);
  if (target.kind === ExprKind.Member && isConst(target.member.type)) {
    return `cannot assign to member '${target.member.name}' with const-qualified type ${type}`;
  }
  if (whole.kind !== ExprKind.Local && whole.kind !== ExprKind.Global) {
    return `cannot assign to a read-only location of type ${type}`;
  }
  const { name } = whole.kind === ExprKind.Local ? whole.local : whole.global;
  return `cannot assign to variable '${name}' with const-qualified type ${quoteType(whole.type)}`;
}

/** Whether `target` is a modifiable lvalue; if it is not, says why. */
export function checkModifiable(checker: Checker, target: Expr, position: number): boolean {
  const { type } = target;
  if (isInvalid(target)) return false;
  let problem: string;
  if (!isLvalue(target) || type.kind === TypeKind.Function || type.kind === TypeKind.Void) {
    problem = "expression is not assignable";
  } else if (type.kind === TypeKind.Array) {
    problem = `array type ${quoteType(type)} is not assignable`;
  } else if (isConst(type)) {
    problem = describeReadOnly(target);
  } else if (type.size === UNKNOWN && type.sizeVariable === null) {
    problem = `incomplete type ${quoteType(type)} is not assignable`;
  } else if (type.tag?.hasConstMember === true) {
    problem = `cannot assign to ${quoteType(type)}, which has a const-qualified member`;
  } else {
    return true;
  }
  checker.error(position, problem);
  return false;
}

export function checkAssignment(checker: Checker, left: Expr, right: Expr, position: number): Expr {
  if (!checkModifiable(checker, left, position)) return checker.invalid(position);
  if (isVariableRecord(left.type)) {
    if (left.type.tag === right.type.tag) return copyVariableRecord(checker, left, right, position);
    if (right.type.kind === TypeKind.Void)
      return refuseVariableRecord(checker, left.type, position);
  }
  return assignExpr(
    left,
    convertAsIfAssigned(checker, right, left.type, Purpose.Assigning),
    position,
  );
}

export function checkCompoundAssignment(
  checker: Checker,
  written: ArithmeticKind,
  target: Expr,
  right: Expr,
  position: number,
  isPostfix = false,
): Expr {
  const value = rvalue(checker, right);
  if (!checkModifiable(checker, target, position)) return checker.invalid(position);
  const type = target.type.plain;
  if (isInteger(type) && value.type.kind === TypeKind.Pointer && written === ExprKind.Add) {
    const converted = convertAsIfAssigned(checker, value, checker.types.size, Purpose.Assigning);
    return checkCompoundAssignment(checker, written, target, converted, position);
  }
  const computation = operationType(checker, written, target, value, position);
  if (computation.kind === TypeKind.Error) return checker.invalid(position);
  if (isArithmetic(computation) !== isArithmetic(type)) {
    const action = describe(Purpose.Assigning, computation, type);
    return checker.error(position, `incompatible types ${action}`);
  }
  let operator = written;
  if (type.kind === TypeKind.Pointer) {
    operator = written === ExprKind.Add ? ExprKind.PointerAdd : ExprKind.PointerSubtract;
  }
  const operand = convertOperand(checker, value, computation);
  const kind = ExprKind.Update;
  return { kind, type, position, target, operator, operand, computation, isPostfix };
}

export function checkIncrement(
  checker: Checker,
  operator: ExprKind.Add | ExprKind.Subtract,
  target: Expr,
  position: number,
  isPostfix: boolean,
): Expr {
  const { type } = target;
  if (!isScalar(type) && type.kind !== TypeKind.Vector && !isInvalid(target)) {
    const verb = operator === ExprKind.Add ? "increment" : "decrement";
    return checker.error(position, `cannot ${verb} value of type ${quoteType(type)}`);
  }
  const one = integerExpr(checker.types.int, position, 1);
  return checkCompoundAssignment(checker, operator, target, one, position, isPostfix);
}
