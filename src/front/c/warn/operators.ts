/**
 * Warns of binary operators whose operands do not mean what they seem to. The parser asks as it
 * reads them, since the tree keeps neither parentheses nor the signs of converted constants.
 */
import { directCallee } from "../check/calls.ts";
import type { Checker } from "../check/checker.ts";
import { commonTypeOf, promotedType } from "../check/conversions.ts";
import { type BinaryKind, type Expr, ExprKind } from "../tree/expressions.ts";
import { quoteType } from "../types/spell.ts";
import { TypeKind } from "../types/type.ts";

/** How far into an expression to look for a reason why it could be negative. */
const DEEPEST_SEARCH = 8;
const NEVER_NEGATIVE = /^(__builtin_)?(l*abs|imaxabs|ffsl*)$/;

const SPELLINGS = "+ - * / % & | ^ << >> == != < <= > >= && ||".split(" ");
const spell = (operator: ExprKind): string => SPELLINGS[operator - ExprKind.Add];

function isComparison(operator: ExprKind): boolean {
  return operator >= ExprKind.Equal && operator <= ExprKind.GreaterEqual;
}

export function mayWarnOfOperators({ diagnostics }: Checker): boolean {
  return (
    diagnostics.mayWarn("sign-compare", "extra") ||
    diagnostics.mayWarn("parentheses", "all") ||
    diagnostics.mayWarn("logical-not-parentheses", "all") ||
    diagnostics.mayWarn("sizeof-pointer-memaccess", "all") ||
    diagnostics.mayWarn("address", "all")
  );
}

function mayBeNegative(expr: Expr, depth = 0): boolean {
  const { type } = expr;
  if (type.kind !== TypeKind.Integer || !type.isSigned || depth > DEEPEST_SEARCH) return false;
  switch (expr.kind) {
    case ExprKind.Integer:
      return expr.value < 0;
    case ExprKind.Local:
      return expr.local.name !== "" && expr.local.constant === null;
    case ExprKind.Global:
      return type.qualifiers === 0;
    case ExprKind.Call:
      return !NEVER_NEGATIVE.test(directCallee(expr.callee)?.name ?? "");
    case ExprKind.Member:
    case ExprKind.Dereference:
    case ExprKind.Update:
    case ExprKind.Negate:
    case ExprKind.Subtract:
    case ExprKind.PointerDifference:
      return true;
    case ExprKind.Convert: {
      const { operand } = expr;
      const from = operand.type;
      if (from.isSigned || from.tag !== null) return mayBeNegative(operand, depth + 1);
      return operand.kind <= ExprKind.Member && valueBits(operand) >= type.bits;
    }
    case ExprKind.Assign:
      return mayBeNegative(expr.right, depth + 1);
    case ExprKind.ShiftRight:
    case ExprKind.Remainder:
      return mayBeNegative(expr.left, depth + 1);
    case ExprKind.Add:
    case ExprKind.Multiply:
    case ExprKind.Divide:
      return mayBeNegative(expr.left, depth + 1) || mayBeNegative(expr.right, depth + 1);
    default:
      return false;
  }
}

/** The width that an operand's values need, which a cast does not add to. */
function valueBits(expr: Expr): number {
  if (expr.kind === ExprKind.Member) return expr.member.bitField?.width ?? expr.type.bits;
  const { bits } = expr.type;
  return expr.kind === ExprKind.Convert ? Math.min(bits, valueBits(expr.operand)) : bits;
}

export function warnOfMixedSigns(
  { types, diagnostics, unevaluatedDepth }: Checker,
  operator: BinaryKind,
  left: Expr,
  right: Expr,
  position: number,
): void {
  if (unevaluatedDepth > 0 || !isComparison(operator)) return;
  if (left.type.kind !== TypeKind.Integer || right.type.kind !== TypeKind.Integer) return;
  const [signed, other] = promotedType(types, left).isSigned ? [left, right] : [right, left];
  const type = commonTypeOf(types, left, right);
  if (type.isSigned || !mayBeNegative(signed) || other.type.tag !== null) return;
  if (signed.kind === ExprKind.Integer && other.kind === ExprKind.Integer) return;
  // A small unsigned value equals no negative one, whichever way they are compared.
  const isSmall = other.kind === ExprKind.Integer && other.value < 2 ** (type.bits - 1);
  if (valueBits(other) < type.bits || (isSmall && operator <= ExprKind.NotEqual)) return;
  const message = `comparison of integers of different signs: ${quoteType(left.type)} and ${quoteType(right.type)}`;
  diagnostics.warning("sign-compare", position, message, "extra");
}

/** `operand` ends in a string literal, with no parenthesis after it. */
export function warnOfComparedString(
  checker: Checker,
  operator: BinaryKind,
  operand: Expr,
  other: Expr,
): void {
  if (!isComparison(operator) || operand.kind !== ExprKind.String) return;
  if (other.kind === ExprKind.Integer) return;
  const message = "this compares the address of a string literal; did you mean to use strcmp?";
  checker.diagnostics.warning("address", operand.position, message, "all");
}

/** A variable, a call or a constant but zero, of a type that holds more than a truth value. */
function isPlainNumber(expr: Expr): boolean {
  if (expr.type.kind !== TypeKind.Integer) return false;
  if (expr.kind === ExprKind.Integer) return expr.value !== 0;
  return expr.kind <= ExprKind.Member || expr.kind === ExprKind.Call;
}

/** `left` starts with `!`, with no parenthesis before it. */
export function warnOfNegatedOperand(
  checker: Checker,
  operator: BinaryKind,
  left: Expr,
  right: Expr,
  position: number,
): void {
  if (!isComparison(operator) || left.kind !== ExprKind.Not) return;
  if (!isPlainNumber(left.operand) || !isPlainNumber(right)) return;
  const message = `'!' is done before '${spell(operator)}'; add parentheses to show what is meant`;
  checker.diagnostics.warning("logical-not-parentheses", position, message, "all");
}

/** Whether readers take `inner` to bind less tightly than `outer`, though it does not. */
function isMisread(outer: BinaryKind, inner: BinaryKind): boolean {
  const isSum = inner === ExprKind.Add || inner === ExprKind.Subtract;
  switch (outer) {
    case ExprKind.ShiftLeft:
    case ExprKind.ShiftRight:
      return isSum;
    case ExprKind.And:
    case ExprKind.Or:
    case ExprKind.Xor: {
      const isOtherBitwise = inner !== outer && (inner === ExprKind.And || inner === ExprKind.Xor);
      return isSum || isOtherBitwise || isComparison(inner);
    }
    case ExprKind.LogicalOr:
      return inner === ExprKind.LogicalAnd;
    default:
      return isComparison(outer) && isComparison(inner);
  }
}

/** `inner` is the operator that `operand` was written with, unless parentheses enclose it. */
export function warnOfPrecedence(
  checker: Checker,
  outer: BinaryKind,
  inner: BinaryKind | null,
  operand: Expr,
): void {
  if (inner === null || operand.kind !== inner || !isMisread(outer, inner)) return;
  const message = `'${spell(inner)}' is done before '${spell(outer)}'; add parentheses to show what is meant`;
  checker.diagnostics.warning("parentheses", operand.position, message, "all");
}
