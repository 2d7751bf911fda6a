/**
 * Evaluates the constant expressions that folding leaves alone: addresses, complex numbers,
 * infinities and NaNs, and (as GCC allows) the values of `const` objects.
 */
import { floatExpr, integerExpr } from "../tree/build.ts";
import { Builtin } from "../tree/builtin.ts";
import { Attribute, Global, isNested, type Label } from "../tree/declarations.ts";
import {
  type ArithmeticKind,
  type BinaryExpr,
  type CallExpr,
  type ComparisonKind,
  type Expr,
  ExprKind,
  type Integer,
} from "../tree/expressions.ts";
import { quoteType } from "../types/spell.ts";
import { isConst, isInteger, isVolatile, type Type, TypeKind } from "../types/type.ts";
import type { Checker } from "./checker.ts";
import { isInvalid, rvalue } from "./conversions.ts";
import {
  convert,
  floatResult,
  foldArithmetic,
  foldComparison,
  foldComplement,
  foldNegation,
  isConstant,
  truthOf,
} from "./fold.ts";
import { fromBigInt, wrap } from "./integers.ts";

/** The address of `target`, less that of `minus`, plus `addend`. */
export class Address {
  constructor(
    readonly target: Global | Label,
    readonly addend: number,
    readonly minus: Label | null = null,
  ) {}

  moved(distance: number): Address {
    return new Address(this.target, this.addend + distance, this.minus);
  }
}

export class ComplexValue {
  constructor(
    readonly real: Expr,
    readonly imaginary: Expr,
  ) {}
}

/** An `Expr` here is an integer or floating constant. */
export type Value = Expr | Address | ComplexValue;

/** Long chains of constants are folded as they are read, so a deeper expression is not one. */
const DEEPEST = 1000;

export function isNumber(value: Value | null): value is Expr {
  return value !== null && !(value instanceof Address) && !(value instanceof ComplexValue);
}

function integerOf(value: Value | null): Integer | null {
  return isNumber(value) && value.kind === ExprKind.Integer ? value.value : null;
}

function isWeak(target: Global | Label): boolean {
  return target instanceof Global && (target.attributes & Attribute.Weak) !== 0;
}

function truthOfValue(value: Value | null): boolean | null {
  if (value instanceof Address) return isWeak(value.target) || value.minus !== null ? null : true;
  if (value instanceof ComplexValue) return truthOf(value.real) || truthOf(value.imaginary);
  return value === null ? null : truthOf(value);
}

/** Arithmetic on two constants of one real type. */
function calculateReal(operator: ArithmeticKind, left: Expr, right: Expr): Expr {
  if (left.kind === ExprKind.Float && right.kind === ExprKind.Float) {
    return floatExpr(left.type, left.position, floatResult(operator, left, right));
  }
  return foldArithmetic(operator, left.type, left.position, left, right);
}

export class Evaluator {
  private depth = 0;

  /** Where C asks whether something is constant, only strings and `constexpr` objects are read. */
  constructor(
    private readonly checker: Checker,
    private readonly readsConstObjects = true,
  ) {}

  evaluate(expr: Expr): Value | null {
    if (isConstant(expr)) return expr;
    if (this.depth >= DEEPEST) return null;
    this.depth++;
    const value = this.evaluateOperator(expr);
    this.depth--;
    return isNumber(value) && !isConstant(value) ? null : value;
  }

  /** Where an lvalue lies, if that is fixed. */
  locate(expr: Expr): Address | null {
    switch (expr.kind) {
      case ExprKind.Global:
      case ExprKind.String:
        return expr.global.isThreadLocal || isNested(expr.global)
          ? null
          : new Address(expr.global, 0);
      case ExprKind.Member:
        return this.locate(expr.operand)?.moved(expr.member.offset) ?? null;
      case ExprKind.Dereference: {
        const pointer = this.evaluate(expr.operand);
        return pointer instanceof Address ? pointer : null;
      }
      default:
        return null;
    }
  }

  /** The global at an address, if its contents are known and can never change. */
  readable(address: Address | null): Global | null {
    const global = address?.target;
    if (!(global instanceof Global) || global.data === null || isWeak(global)) return null;
    if (global.isString || (global.attributes & Attribute.Constexpr) !== 0) return global;
    const isFixed = global.name === "" || (isConst(global.type) && !isVolatile(global.type));
    return isFixed && this.readsConstObjects ? global : null;
  }

  /** The bytes of the constant string that a pointer points at, without its terminator. */
  stringAt(pointer: Expr): Uint8Array | null {
    const address = this.evaluate(pointer);
    if (!(address instanceof Address) || address.addend < 0) return null;
    const bytes = this.readable(address)?.data?.bytes.subarray(address.addend);
    if (bytes === undefined) return null;
    const end = bytes.indexOf(0);
    return end < 0 ? bytes : bytes.subarray(0, end);
  }

  private integer(expr: Expr, value: Integer | boolean | null): Expr | null {
    if (value === null) return null;
    const number = typeof value === "boolean" ? Number(value) : value;
    return integerExpr(expr.type, expr.position, wrap(number, expr.type));
  }

  private evaluateOperator(expr: Expr): Value | null {
    switch (expr.kind) {
      case ExprKind.Local:
        return this.readsConstObjects ? expr.local.constant : null;
      case ExprKind.Member:
        if (expr.operand.type.kind === TypeKind.Complex) {
          const whole = this.evaluate(expr.operand);
          if (!(whole instanceof ComplexValue)) return null;
          return expr.member.offset === 0 ? whole.real : whole.imaginary;
        }
        return expr.member.bitField === null ? this.load(this.locate(expr), expr.type) : null;
      case ExprKind.Global:
      case ExprKind.Dereference:
        return this.load(this.locate(expr), expr.type);
      case ExprKind.AddressOf:
        return this.locate(expr.operand);
      case ExprKind.LabelAddress:
        return new Address(expr.label, 0);
      case ExprKind.Convert:
        return this.converted(this.evaluate(expr.operand), expr.type);
      case ExprKind.Negate:
      case ExprKind.Complement:
        return this.negated(this.evaluate(expr.operand), expr.kind === ExprKind.Negate);
      case ExprKind.Not: {
        const truth = truthOfValue(this.evaluate(expr.operand));
        return this.integer(expr, truth === null ? null : !truth);
      }
      case ExprKind.Conditional: {
        const truth = truthOfValue(this.evaluate(expr.condition));
        return truth === null ? null : this.evaluate(truth ? expr.consequent : expr.otherwise);
      }
      case ExprKind.Call:
        return this.libraryCall(expr);
      case ExprKind.Builtin:
        if (expr.builtin === Builtin.IsConstant) return this.integer(expr, 0);
        return expr.builtin === Builtin.Expect ? this.evaluate(expr.operands[0]) : null;
      default:
        return "left" in expr ? this.binary(expr) : null;
    }
  }

  private load(address: Address | null, type: Type): Value | null {
    const data = this.readable(address)?.data;
    if (address === null || data == null || type.kind > TypeKind.Pointer) return null;
    const offset = address.addend;
    if (offset < 0 || offset + type.size > data.size) return null;
    if (type.kind === TypeKind.Complex) {
      const real = this.load(address, type.base);
      const imaginary = this.load(address.moved(type.base.size), type.base);
      return isNumber(real) && isNumber(imaginary) ? new ComplexValue(real, imaginary) : null;
    }
    const relocation = data.relocations.find((each) => each.offset + each.size > offset);
    if (relocation !== undefined && relocation.offset < offset + type.size) {
      if (relocation.offset !== offset || relocation.size !== type.size) return null;
      return new Address(relocation.target, relocation.addend, relocation.minus);
    }
    let bits = 0n;
    for (let at = offset + type.size - 1; at >= offset; at--) {
      bits = (bits << 8n) | BigInt(data.bytes[at] ?? 0);
    }
    if (type.kind === TypeKind.Float) return floatExpr(type.plain, 0, bits);
    return integerExpr(type.plain, 0, wrap(fromBigInt(bits), type));
  }

  private zero(type: Type): Expr {
    return convert(integerExpr(this.checker.types.int, 0, 0), type);
  }

  private converted(value: Value | null, type: Type): Value | null {
    if (value === null || type.kind > TypeKind.Pointer) return null;
    if (type.kind === TypeKind.Bool) return this.integer(this.zero(type), truthOfValue(value));
    if (value instanceof Address) {
      const holdsAddress = type.size === this.checker.options.target.pointerSize;
      const isWord = type.kind === TypeKind.Integer || type.kind === TypeKind.Pointer;
      return isWord && (holdsAddress || value.minus !== null) ? value : null;
    }
    const real = value instanceof ComplexValue ? value.real : value;
    if (type.kind !== TypeKind.Complex) return convert(real, type);
    const imaginary = value instanceof ComplexValue ? value.imaginary : this.zero(type.base);
    return new ComplexValue(convert(real, type.base), convert(imaginary, type.base));
  }

  private negated(value: Value | null, isNegation: boolean): Value | null {
    if (value instanceof ComplexValue) {
      const real = isNegation ? foldNegation(value.real, 0) : value.real;
      return new ComplexValue(real, foldNegation(value.imaginary, 0));
    }
    if (!isNumber(value)) return null;
    return isNegation ? foldNegation(value, 0) : foldComplement(value, 0);
  }

  /** GCC works out `strlen("...")` as it compiles, and programs use that in initialisers. */
  private libraryCall(call: CallExpr): Value | null {
    const callee = this.evaluate(call.callee);
    const target = callee instanceof Address ? callee.target : null;
    if (!(target instanceof Global) || target.symbol !== "strlen" || !target.isExternal)
      return null;
    if (call.operands.length !== 1 || !isInteger(call.type)) return null;
    return this.integer(call, this.stringAt(call.operands[0])?.length ?? null);
  }

  private binary(expr: BinaryExpr): Value | null {
    const { kind } = expr;
    if (kind === ExprKind.Assign || kind === ExprKind.Lane) return null;
    const left = this.evaluate(expr.left);
    if (kind === ExprKind.LogicalAnd || kind === ExprKind.LogicalOr) {
      const truth = truthOfValue(left);
      const goesOn = truth === (kind === ExprKind.LogicalAnd);
      return this.integer(expr, goesOn ? truthOfValue(this.evaluate(expr.right)) : truth);
    }
    const right = left === null ? null : this.evaluate(expr.right);
    if (left === null || right === null) return null;
    switch (kind) {
      case ExprKind.MakeComplex:
        return isNumber(left) && isNumber(right) ? new ComplexValue(left, right) : null;
      case ExprKind.PointerDifference:
        return this.difference(expr, left, right, expr.left.type.base.size);
      case ExprKind.Equal:
      case ExprKind.NotEqual:
      case ExprKind.Less:
      case ExprKind.LessEqual:
      case ExprKind.Greater:
      case ExprKind.GreaterEqual:
        return this.comparison(expr, kind, left, right);
      default:
        if (left instanceof Address || right instanceof Address) {
          return this.addressArithmetic(expr, left, right);
        }
        if (isNumber(left) && isNumber(right)) return calculateReal(kind, left, right);
        return this.complexArithmetic(kind, expr.type, left, right);
    }
  }

  private difference(expr: Expr, left: Value, right: Value, scale: number): Value | null {
    if (!(left instanceof Address && right instanceof Address)) return null;
    if (left.minus !== null || right.minus !== null || scale <= 0) return null;
    const distance = left.addend - right.addend;
    if (left.target === right.target) return this.integer(expr, Math.trunc(distance / scale) + 0);
    if (left.target instanceof Global || right.target instanceof Global || scale !== 1) return null;
    return new Address(left.target, distance, right.target);
  }

  private addressArithmetic(expr: BinaryExpr, left: Value, right: Value): Value | null {
    const { kind, type } = expr;
    const subtracts = kind === ExprKind.Subtract || kind === ExprKind.PointerSubtract;
    if (!subtracts && kind !== ExprKind.Add && kind !== ExprKind.PointerAdd) return null;
    if (subtracts && right instanceof Address) return this.difference(expr, left, right, 1);
    const [address, other] = left instanceof Address ? [left, right] : [right, left];
    const count = integerOf(other);
    const scale = type.kind === TypeKind.Pointer ? type.base.size : 1;
    if (!(address instanceof Address) || count === null || scale < 0) return null;
    const distance = Number(wrap(count, this.checker.types.ptrdiff)) * scale;
    if (!Number.isSafeInteger(distance)) return null;
    return address.moved(subtracts ? -distance : distance);
  }

  private comparison(expr: Expr, kind: ComparisonKind, left: Value, right: Value): Value | null {
    const { int, ptrdiff } = this.checker.types;
    if (isNumber(left) && isNumber(right)) return foldComparison(kind, int, 0, left, right);
    if (left instanceof Address && right instanceof Address && left.target === right.target) {
      const first = integerExpr(ptrdiff, 0, left.addend);
      return foldComparison(kind, int, 0, first, integerExpr(ptrdiff, 0, right.addend));
    }
    if (kind !== ExprKind.Equal && kind !== ExprKind.NotEqual) return null;
    let areEqual = false;
    if (left instanceof ComplexValue && right instanceof ComplexValue) {
      const same = (first: Expr, second: Expr): boolean =>
        truthOf(foldComparison(ExprKind.Equal, int, 0, first, second)) === true;
      areEqual = same(left.real, right.real) && same(left.imaginary, right.imaginary);
    } else if (truthOfValue(left) === null || truthOfValue(right) === null) {
      return null;
    } else if (left instanceof Address && right instanceof Address) {
      // The end of one object may be the start of another, and equal literals may be shared.
      if (left.addend !== 0 || right.addend !== 0 || left.target.name === "") return null;
    } else if (integerOf(left) !== 0 && integerOf(right) !== 0) {
      return null;
    }
    return this.integer(expr, areEqual === (kind === ExprKind.Equal));
  }

  private complexArithmetic(
    operator: ArithmeticKind,
    type: Type,
    left: Expr | ComplexValue,
    right: Expr | ComplexValue,
  ): Value | null {
    const scales = operator === ExprKind.Multiply || operator === ExprKind.Divide;
    if (scales && isNumber(left)) return this.complexArithmetic(operator, type, right, left);
    const widen = (value: Expr | ComplexValue): ComplexValue =>
      isNumber(value) ? new ComplexValue(value, scales ? value : this.zero(type.base)) : value;
    const { real: a, imaginary: b } = widen(left);
    const { real: c, imaginary: d } = widen(right);
    const { Add, Subtract, Multiply, Divide } = ExprKind;
    const products = (join: ArithmeticKind, w: Expr, x: Expr, y: Expr, z: Expr): Expr =>
      calculateReal(join, calculateReal(Multiply, w, x), calculateReal(Multiply, y, z));
    let real = calculateReal(operator, a, c);
    let imaginary = calculateReal(operator, b, d);
    if (operator === Multiply && !isNumber(right)) {
      real = products(Subtract, a, c, b, d);
      imaginary = products(Add, a, d, b, c);
    } else if (operator === Divide && !isNumber(right)) {
      const norm = products(Add, c, c, d, d);
      real = calculateReal(Divide, products(Add, a, c, b, d), norm);
      imaginary = calculateReal(Divide, products(Subtract, b, c, a, d), norm);
    }
    return isConstant(real) && isConstant(imaginary) ? new ComplexValue(real, imaginary) : null;
  }
}

/** The value of an integer expression, if it can be worked out now. */
export function constantInteger(
  checker: Checker,
  expr: Expr,
  readsConstObjects = true,
): Integer | null {
  if (!isInteger(expr.type)) return null;
  const value = integerOf(
    isConstant(expr) ? expr : new Evaluator(checker, readsConstObjects).evaluate(expr),
  );
  // V8 may hold a small value as a double; as a size, that would slow all arithmetic on sizes.
  return typeof value === "number" ? Math.trunc(value) : value;
}

/** The value of what must be an integer constant expression; null after reporting that it is not. */
export function requireInteger(checker: Checker, expr: Expr): Integer | null {
  const value = rvalue(checker, expr);
  const integer = constantInteger(checker, value);
  if (integer !== null || isInvalid(value)) return integer;
  const message = isInteger(value.type)
    ? "expression is not an integer constant expression"
    : `integer constant expression must have integer type, not ${quoteType(value.type)}`;
  checker.error(value.position, message);
  return null;
}
