/** The conversions of C17 6.3: decay, promotion, the usual arithmetic conversions, and casts. */
import { integerExpr, unaryExpr } from "../tree/build.ts";
import { type Expr, ExprKind, type Integer } from "../tree/expressions.ts";
import { compatibleUnqualified } from "../types/compatible.ts";
import { quoteType } from "../types/spell.ts";
import { isBitInt, type TypeTable } from "../types/table.ts";
import {
  isArithmetic,
  isInteger,
  isScalar,
  membersOf,
  type Type,
  TypeKind,
  UNKNOWN,
} from "../types/type.ts";
import { loosened } from "../types/variants.ts";
import type { Checker } from "./checker.ts";
import { convert, foldConversion } from "./fold.ts";
import { noteFunctionCast } from "./function-casts.ts";
import { calculate, wrap } from "./integers.ts";
import { unionOf } from "./temporaries.ts";
import { addressOfRecord, isVariableRecord, refuseVariableRecord } from "./variable-records.ts";

export function isInvalid(expr: Expr): boolean {
  return expr.type.kind === TypeKind.Error;
}

/** What a chain of `.member` and vector subscripts selects from. */
export function wholeObject(expr: Expr): Expr {
  let whole = expr;
  for (;;) {
    if (whole.kind === ExprKind.Member) whole = whole.operand;
    else if (whole.kind === ExprKind.Lane) whole = whole.left;
    else return whole;
  }
}

/** Function designators count too. */
export function isLvalue(expr: Expr): boolean {
  return wholeObject(expr).kind <= ExprKind.CompoundLiteral;
}

/** The address of an lvalue such as `((T *)0)->member`, which is how old code spells `offsetof`. */
function absoluteAddress(expr: Expr): Integer | null {
  if (expr.kind === ExprKind.Dereference) {
    return expr.operand.kind === ExprKind.Integer ? expr.operand.value : null;
  }
  if (expr.kind !== ExprKind.Member) return null;
  const base = absoluteAddress(expr.operand);
  return base === null ? null : calculate(ExprKind.Add, base, expr.member.offset);
}

/** The address of `operand`, as a pointer of the given type. */
export function takeAddress(checker: Checker, operand: Expr, type: Type, position: number): Expr {
  const whole = wholeObject(operand);
  if (whole.kind === ExprKind.Local || whole.kind === ExprKind.CompoundLiteral) {
    const { local } = whole;
    local.isAddressTaken = true;
    if (local.isRegister && (operand.type.kind !== TypeKind.Array || type.base === operand.type)) {
      return checker.error(position, `address of register variable '${local.name}' requested`);
    }
  } else if (whole.kind === ExprKind.Dereference) {
    const address = absoluteAddress(operand);
    if (address !== null) return integerExpr(type, position, wrap(address, type));
  }
  return unaryExpr(ExprKind.AddressOf, type, position, operand);
}

/** The alignment that packing leaves to an lvalue. */
function memberAlignment(expr: Expr): number {
  let align = expr.type.align;
  for (let part = expr; part.kind === ExprKind.Member; part = part.operand) {
    align = Math.min(align, part.member.align, part.operand.type.align);
  }
  return align;
}

/** Readies an expression for use as a value: arrays and functions become pointers. */
export function rvalue(checker: Checker, expr: Expr): Expr {
  const { type, position } = expr;
  if (type.kind === TypeKind.Array) {
    // The elements of an array in a packed struct are as badly aligned as it is.
    const element = loosened(type.base, memberAlignment(expr));
    return takeAddress(checker, expr, checker.types.pointerTo(element), position);
  }
  if (type.kind === TypeKind.Function) {
    return unaryExpr(ExprKind.AddressOf, checker.types.pointerTo(type), position, expr);
  }
  if (type.size === UNKNOWN) {
    if (isVariableRecord(type)) return refuseVariableRecord(checker, type, position);
    return checker.error(position, `incomplete type ${quoteType(type)} where a value is required`);
  }
  return expr;
}

/** Checks what `if`, a loop, `?:` or a logical operator tests. */
export function checkCondition(checker: Checker, expr: Expr): Expr {
  const value = rvalue(checker, expr);
  if (isScalar(value.type) || isInvalid(value)) return value;
  const message = `used type ${quoteType(value.type)} where a scalar is required`;
  return checker.error(value.position, message);
}

/** The width of the bit-field whose value this is, or 0. */
export function bitFieldWidth(expr: Expr): number {
  switch (expr.kind) {
    case ExprKind.Member:
      return expr.member.bitField === null ? 0 : expr.member.bitField.width;
    case ExprKind.Assign:
      return bitFieldWidth(expr.left);
    case ExprKind.Update:
      return bitFieldWidth(expr.target);
    case ExprKind.Comma:
      return bitFieldWidth(expr.value);
    default:
      return 0;
  }
}

/** The integer promotions; other types stay as they are. */
function promoteType(types: TypeTable, type: Type): Type {
  if (type.kind > TypeKind.Integer || isBitInt(type)) return type.plain;
  if (type.bits < 32) return types.int;
  return type.tag === null ? type.plain : types.withSign(type, type.isSigned);
}

/** As in GCC, a bit-field wider than `int` keeps its own width in arithmetic. */
export function promotedType(types: TypeTable, expr: Expr): Type {
  const { type } = expr;
  if (type === types.int) return type;
  const width = type.kind === TypeKind.Integer ? bitFieldWidth(expr) : 0;
  if (width === 0 || width === type.bits || isBitInt(type)) return promoteType(types, type);
  if (width > 32) return types.bitInt(width, type.isSigned);
  return width < 32 || type.isSigned ? types.int : types.unsigned;
}

export function promote(checker: Checker, expr: Expr): Expr {
  return convert(expr, promotedType(checker.types, expr));
}

/** The type in which an argument is passed where there is no parameter for it. */
export function argumentType(types: TypeTable, type: Type): Type {
  return type.plain === types.float ? types.double : promoteType(types, type);
}

/** The type of the parts of a complex type; any other type itself. */
export function realType(type: Type): Type {
  return type.kind === TypeKind.Complex ? type.base : type;
}

/** The usual arithmetic conversions, on types that are already promoted. */
export function commonType(types: TypeTable, left: Type, right: Type): Type {
  if (left === right) return left;
  if (left.kind === TypeKind.Complex || right.kind === TypeKind.Complex) {
    const part = commonType(types, realType(left), realType(right));
    return types.complexOf(part === types.float16 ? types.float : part);
  }
  if (left.kind !== right.kind) return left.kind === TypeKind.Float ? left : right;
  const higher = left.rank >= right.rank ? left : right;
  if (left.isSigned === right.isSigned || !higher.isSigned) return higher;
  return left.bits === right.bits ? types.withSign(higher, false) : higher;
}

export function commonTypeOf(types: TypeTable, left: Expr, right: Expr): Type {
  return commonType(types, promotedType(types, left), promotedType(types, right));
}

export function isNullPointerConstant(types: TypeTable, expr: Expr): boolean {
  const { type } = expr;
  if (type.plain === types.nullptr) return true;
  if (expr.kind !== ExprKind.Integer || expr.value !== 0) return false;
  return isInteger(type) || (type.base.kind === TypeKind.Void && type.base.qualifiers === 0);
}

function warnOfPointerWidth(checker: Checker, value: Expr, type: Type, position: number): void {
  const from = value.type;
  if (from.size === type.size || value.kind === ExprKind.Integer) return;
  if (from.kind === TypeKind.Pointer && type.kind === TypeKind.Integer && type.size < from.size) {
    const message = `cast to smaller integer type ${quoteType(type)} from ${quoteType(from)}`;
    checker.diagnostics.warning("pointer-to-int-cast", position, message);
  } else if (
    from.kind === TypeKind.Integer &&
    type.kind === TypeKind.Pointer &&
    from.tag === null
  ) {
    const message = `cast to ${quoteType(type)} from integer type ${quoteType(from)} of another size`;
    checker.diagnostics.warning("int-to-pointer-cast", position, message);
  }
}

function canCast(from: Type, to: Type): boolean {
  if (from.kind === TypeKind.Vector || to.kind === TypeKind.Vector) {
    const other = from.kind === TypeKind.Vector ? to : from;
    const holdsBits = other.kind === TypeKind.Vector || other.kind === TypeKind.Integer;
    return holdsBits && from.size === to.size;
  }
  if (isArithmetic(from) && isArithmetic(to)) return true;
  const isWord = (type: Type): boolean => isInteger(type) || type.kind === TypeKind.Pointer;
  return isWord(from) && isWord(to);
}

export function checkCast(checker: Checker, written: Type, operand: Expr, position: number): Expr {
  const type = written.plain;
  const isDiscarded = type.kind === TypeKind.Void && isVariableRecord(operand.type);
  const value = isDiscarded ? addressOfRecord(checker, operand) : rvalue(checker, operand);
  if (type.kind === TypeKind.Error || isInvalid(value)) return checker.invalid(position);
  if (type.kind === TypeKind.Void) return unaryExpr(ExprKind.Convert, type, position, value);
  if (type.size === UNKNOWN) {
    return checker.error(position, `cast to incomplete type ${quoteType(written)}`);
  }
  if (canCast(value.type, type)) {
    warnOfPointerWidth(checker, value, type, position);
    noteFunctionCast(checker, value, type);
    return foldConversion(value, type, position);
  }
  if (type.tag !== null && compatibleUnqualified(type, value.type)) {
    return unaryExpr(ExprKind.Convert, type, position, value);
  }
  if (type.kind === TypeKind.Union) {
    const member = membersOf(type).find((each) => compatibleUnqualified(each.type, value.type));
    if (member !== undefined) return unionOf(checker, type, member, value);
  }
  return checker.error(position, `cannot cast ${quoteType(value.type)} to ${quoteType(written)}`);
}
