/** The arithmetic, comparison, logical and conditional operators (C17 6.5.3 to 6.5.17). */
import { binaryExpr, commaExpr, conditionalExpr, integerExpr, unaryExpr } from "../tree/build.ts";
import {
  type ArithmeticKind,
  type ComparisonKind,
  type Expr,
  ExprKind,
} from "../tree/expressions.ts";
import { compatibleUnqualified, composite } from "../types/compatible.ts";
import { quoteType } from "../types/spell.ts";
import {
  isArithmetic,
  isInteger,
  isReal,
  isScalar,
  Qualifier,
  type Type,
  TypeKind,
  UNKNOWN,
} from "../types/type.ts";
import { annotated, qualified, unqualified } from "../types/variants.ts";
import type { Checker } from "./checker.ts";
import {
  checkCondition,
  commonTypeOf,
  isInvalid,
  isLvalue,
  isNullPointerConstant,
  promote,
  promotedType,
  rvalue,
} from "./conversions.ts";
import {
  convert,
  foldArithmetic,
  foldComparison,
  foldComplement,
  foldConversion,
  foldLogical,
  foldNegation,
  foldNot,
  truthOf,
} from "./fold.ts";
import { calculate, wrap } from "./integers.ts";
import { Sequence } from "./temporaries.ts";

export type BinaryOperator =
  ArithmeticKind | ComparisonKind | ExprKind.LogicalAnd | ExprKind.LogicalOr;

function quotePair(left: Expr, right: Expr): string {
  return `(${quoteType(left.type)} and ${quoteType(right.type)})`;
}

function invalidOperands(checker: Checker, left: Expr, right: Expr, position: number): Expr {
  if (isInvalid(left) || isInvalid(right)) return checker.invalid(position);
  return checker.error(position, `invalid operands to binary expression ${quotePair(left, right)}`);
}

/** The type of an operation on two vectors, or on a vector and a scalar to copy to each lane. */
function vectorType(left: Type, right: Type): Type | null {
  const [vector, other] = left.kind === TypeKind.Vector ? [left, right] : [right, left];
  const holdsIntegers = isInteger(vector.base);
  if (other.kind !== TypeKind.Vector) {
    return (holdsIntegers ? isInteger(other) : isReal(other)) ? vector.plain : null;
  }
  const agree = other.size === vector.size && other.length === vector.length;
  return agree && isInteger(other.base) === holdsIntegers ? vector.plain : null;
}

function steppablePointer(checker: Checker, pointer: Type, position: number): Type {
  const { base } = pointer;
  if (base.size !== UNKNOWN || base.sizeVariable !== null) return pointer.plain;
  const message = `arithmetic on a pointer to an incomplete type ${quoteType(base)}`;
  return checker.typeError(position, message);
}

function warnOfCount(
  checker: Checker,
  operator: ArithmeticKind,
  type: Type,
  right: Expr,
  position: number,
): void {
  if (right.kind !== ExprKind.Integer || checker.unevaluatedDepth > 0) return;
  const { diagnostics } = checker;
  if (operator === ExprKind.Divide || operator === ExprKind.Remainder) {
    if (right.value === 0) diagnostics.warning("div-by-zero", position, "division by zero");
  } else if (operator === ExprKind.ShiftLeft || operator === ExprKind.ShiftRight) {
    if (right.value < 0) {
      diagnostics.warning("shift-count-negative", position, "shift count is negative");
    } else if (right.value >= type.bits) {
      diagnostics.warning("shift-count-overflow", position, "shift count >= width of type");
    }
  }
}

/** The type in which an arithmetic operator computes. Of two operands, a pointer comes first. */
export function operationType(
  checker: Checker,
  operator: ArithmeticKind,
  left: Expr,
  right: Expr,
  position: number,
): Type {
  const { types } = checker;
  const needsIntegers = operator >= ExprKind.Remainder;
  if (isInteger(left.type) && isInteger(right.type)) {
    const isShift = operator === ExprKind.ShiftLeft || operator === ExprKind.ShiftRight;
    const type = isShift ? promotedType(types, left) : commonTypeOf(types, left, right);
    warnOfCount(checker, operator, type, right, position);
    return type;
  }
  if (left.type.kind === TypeKind.Pointer) {
    if (operator <= ExprKind.Subtract && isInteger(right.type)) {
      return steppablePointer(checker, left.type, position);
    }
  } else if (isArithmetic(left.type) && isArithmetic(right.type)) {
    if (!needsIntegers) return commonTypeOf(types, left, right);
  } else if (left.type.kind === TypeKind.Vector || right.type.kind === TypeKind.Vector) {
    const type = vectorType(left.type, right.type);
    if (type !== null && (!needsIntegers || isInteger(type.base))) return type;
  }
  return invalidOperands(checker, left, right, position).type;
}

/**
 * Converts an operand for an operation in `type`. A real operand of complex arithmetic stays real,
 * since an imaginary zero would change infinities and signed zeros.
 */
export function convertOperand(checker: Checker, operand: Expr, type: Type): Expr {
  if (type.kind <= TypeKind.Float) return convert(operand, type);
  if (type.kind === TypeKind.Pointer) return convert(operand, checker.types.ptrdiff);
  if (operand.type.kind === type.kind) return convert(operand, type);
  const element = convert(operand, type.base);
  return type.kind === TypeKind.Complex ? element : convert(element, type);
}

function pointerDifference(checker: Checker, left: Expr, right: Expr, position: number): Expr {
  if (!compatibleUnqualified(left.type.base, right.type.base)) {
    const message = `subtraction of pointers to incompatible types ${quotePair(left, right)}`;
    return checker.error(position, message);
  }
  const pointer = steppablePointer(checker, left.type, position);
  if (pointer.kind === TypeKind.Error) return checker.invalid(position);
  const { size } = pointer.base;
  if (size === 0) return checker.error(position, "subtraction of pointers to an empty type");
  const type = checker.types.ptrdiff;
  if (left.kind === ExprKind.Integer && right.kind === ExprKind.Integer && size > 0) {
    const distance = wrap(calculate(ExprKind.Subtract, left.value, right.value), type);
    return integerExpr(type, position, calculate(ExprKind.Divide, distance, size));
  }
  return binaryExpr(ExprKind.PointerDifference, type, position, left, right);
}

function checkArithmetic(
  checker: Checker,
  operator: ArithmeticKind,
  left: Expr,
  right: Expr,
  position: number,
): Expr {
  if (right.type.kind === TypeKind.Pointer) {
    if (operator === ExprKind.Add && isInteger(left.type)) {
      return checkArithmetic(checker, operator, right, left, position);
    }
    if (operator === ExprKind.Subtract && left.type.kind === TypeKind.Pointer) {
      return pointerDifference(checker, left, right, position);
    }
  }
  const type = operationType(checker, operator, left, right, position);
  if (type.kind === TypeKind.Error) return checker.invalid(position);
  const second = convertOperand(checker, right, type);
  if (type.kind === TypeKind.Pointer) {
    const step = operator === ExprKind.Add ? ExprKind.PointerAdd : ExprKind.PointerSubtract;
    return foldArithmetic(step, type, position, left, second);
  }
  const isComplexDividend = type.kind === TypeKind.Complex && operator === ExprKind.Divide;
  const first = isComplexDividend ? convert(left, type) : convertOperand(checker, left, type);
  return foldArithmetic(operator, type, position, first, second);
}

/** The type in which two scalars, at least one a pointer, are compared; null if they cannot be. */
function comparedPointer(checker: Checker, left: Expr, right: Expr, position: number): Type | null {
  const isLeftPointer = left.type.kind === TypeKind.Pointer;
  const pointer = isLeftPointer ? left.type : right.type;
  const other = isLeftPointer ? right : left;
  if (other.type.kind === TypeKind.Pointer) {
    const first = pointer.base;
    const second = other.type.base;
    const isVoid = first.kind === TypeKind.Void || second.kind === TypeKind.Void;
    if (!isVoid && !compatibleUnqualified(first, second)) {
      const message = `comparison of distinct pointer types ${quotePair(left, right)}`;
      checker.diagnostics.warning("compare-distinct-pointer-types", position, message);
    }
  } else if (!isInteger(other.type)) {
    return null;
  } else if (!isNullPointerConstant(checker.types, other)) {
    const message = `comparison between pointer and integer ${quotePair(left, right)}`;
    checker.diagnostics.warning("pointer-integer-compare", position, message);
  }
  return pointer;
}

function compareVectors(
  checker: Checker,
  operator: ComparisonKind,
  left: Expr,
  right: Expr,
  position: number,
): Expr {
  const { types } = checker;
  const type = vectorType(left.type, right.type);
  const lane = type === null ? undefined : types.integerOfSize(type.base.size, true);
  if (type === null || lane === undefined) return invalidOperands(checker, left, right, position);
  const first = convertOperand(checker, left, type);
  const second = convertOperand(checker, right, type);
  return binaryExpr(operator, types.vectorOf(lane, type.length), position, first, second);
}

function checkComparison(
  checker: Checker,
  operator: ComparisonKind,
  left: Expr,
  right: Expr,
  position: number,
): Expr {
  const { types } = checker;
  let type: Type | null = null;
  if (isArithmetic(left.type) && isArithmetic(right.type)) {
    type = commonTypeOf(types, left, right);
    if (type.kind === TypeKind.Complex && operator > ExprKind.NotEqual) type = null;
  } else if (isScalar(left.type) && isScalar(right.type)) {
    type = comparedPointer(checker, left, right, position);
  } else if (left.type.kind === TypeKind.Vector || right.type.kind === TypeKind.Vector) {
    return compareVectors(checker, operator, left, right, position);
  }
  if (type === null) return invalidOperands(checker, left, right, position);
  return foldComparison(operator, types.int, position, convert(left, type), convert(right, type));
}

export function checkBinary(
  checker: Checker,
  operator: BinaryOperator,
  leftOperand: Expr,
  rightOperand: Expr,
  position: number,
): Expr {
  const left = rvalue(checker, leftOperand);
  const right = rvalue(checker, rightOperand);
  switch (operator) {
    case ExprKind.Equal:
    case ExprKind.NotEqual:
    case ExprKind.Less:
    case ExprKind.LessEqual:
    case ExprKind.Greater:
    case ExprKind.GreaterEqual:
      return checkComparison(checker, operator, left, right, position);
    case ExprKind.LogicalAnd:
    case ExprKind.LogicalOr:
      if (!isScalar(left.type) || !isScalar(right.type)) {
        return invalidOperands(checker, left, right, position);
      }
      return foldLogical(operator, checker.types.int, position, left, right);
    default:
      return checkArithmetic(checker, operator, left, right, position);
  }
}

/** The same value, as something that cannot be assigned to. */
function withoutLvalue(value: Expr): Expr {
  return isLvalue(value) ? foldConversion(value, value.type.plain, value.position) : value;
}

/** `+`, `-`, `~` and `!`; `Convert` stands for the first. */
export function checkUnary(
  checker: Checker,
  operator: ExprKind.Convert | ExprKind.Negate | ExprKind.Complement | ExprKind.Not,
  operand: Expr,
  position: number,
): Expr {
  const value = rvalue(checker, operand);
  const { type } = value;
  const element = type.kind === TypeKind.Vector ? type.base : type;
  if (operator === ExprKind.Not) {
    if (isScalar(type)) return foldNot(checker.types.int, position, value);
  } else if (operator === ExprKind.Complement) {
    const isAllowed = isInteger(element) || type.kind === TypeKind.Complex;
    if (isAllowed) return foldComplement(promote(checker, value), position);
  } else if (isArithmetic(element)) {
    const promoted = promote(checker, value);
    return operator === ExprKind.Negate
      ? foldNegation(promoted, position)
      : withoutLvalue(promoted);
  }
  if (isInvalid(value)) return value;
  return checker.error(position, `invalid argument type ${quoteType(type)} to unary expression`);
}

function mergedPointer(checker: Checker, left: Expr, right: Expr, position: number): Type {
  const { types } = checker;
  const first = left.type.base;
  const second = right.type.base;
  const qualifiers = first.qualifiers | second.qualifiers;
  if (compatibleUnqualified(first, second)) {
    const base = composite(unqualified(first), unqualified(second));
    return types.pointerTo(qualified(annotated(base, first.ownership), qualifiers));
  }
  if (first.kind === TypeKind.Void || second.kind === TypeKind.Void) {
    return types.pointerTo(qualified(types.void, qualifiers & ~Qualifier.Atomic));
  }
  const message = `pointer type mismatch ${quotePair(left, right)}`;
  checker.diagnostics.warning("incompatible-pointer-types", position, message);
  return types.voidPointer;
}

function conditionalType(checker: Checker, left: Expr, right: Expr, position: number): Type {
  const { types } = checker;
  if (isArithmetic(left.type) && isArithmetic(right.type)) return commonTypeOf(types, left, right);
  if (left.type.plain === right.type.plain) return left.type.plain;
  if (isInvalid(left) || isInvalid(right)) return types.error;
  if (left.type.kind === TypeKind.Void || right.type.kind === TypeKind.Void) return types.void;
  const isLeftPointer = left.type.kind === TypeKind.Pointer;
  const isRightPointer = right.type.kind === TypeKind.Pointer;
  if (isLeftPointer && isNullPointerConstant(types, right) && left.type.plain !== types.nullptr) {
    return left.type.plain;
  }
  if (isRightPointer && isNullPointerConstant(types, left)) return right.type.plain;
  if (isLeftPointer && isRightPointer) return mergedPointer(checker, left, right, position);
  if ((isLeftPointer && isInteger(right.type)) || (isRightPointer && isInteger(left.type))) {
    const message = `pointer/integer type mismatch in conditional ${quotePair(left, right)}`;
    checker.diagnostics.warning("int-conversion", position, message);
    return (isLeftPointer ? left : right).type.plain;
  }
  if (compatibleUnqualified(left.type, right.type)) return left.type.plain;
  if (left.type.kind === TypeKind.Vector && right.type.kind === TypeKind.Vector) {
    const type = vectorType(left.type, right.type);
    if (type !== null) return type;
  }
  return checker.typeError(position, `incompatible operand types ${quotePair(left, right)}`);
}

/** Without a `consequent`, this is GNU's `a ?: b`, which evaluates `a` once. */
export function checkConditional(
  checker: Checker,
  test: Expr,
  consequent: Expr | null,
  otherwise: Expr,
  position: number,
): Expr {
  const condition = checkCondition(checker, test);
  if (isInvalid(condition)) return condition;
  if (consequent === null) {
    const sequence = new Sequence(checker, position);
    const held = sequence.hold(promote(checker, condition));
    return sequence.finish(checkConditional(checker, held, held, otherwise, position));
  }
  const left = rvalue(checker, consequent);
  const right = rvalue(checker, otherwise);
  const type = conditionalType(checker, left, right, position);
  if (type.kind === TypeKind.Error) return checker.invalid(position);
  const truth = truthOf(condition);
  if (truth !== null) return withoutLvalue(convert(truth ? left : right, type));
  return conditionalExpr(type, position, condition, convert(left, type), convert(right, type));
}

/** `operands` are values already. */
export function checkComma(operands: Expr[], position: number): Expr {
  return commaExpr(position, operands.slice(0, -1), operands[operands.length - 1]);
}

/** An expression of type `void` that does nothing. */
export function nothing(checker: Checker, position: number): Expr {
  const { types } = checker;
  return unaryExpr(ExprKind.Convert, types.void, position, integerExpr(types.int, position, 0));
}
