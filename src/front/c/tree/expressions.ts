/**
 * Checked expressions. Every one has a type, and every conversion is a node, except the read of
 * an lvalue: an lvalue that stands where a value is needed is loaded, as its qualifiers say.
 * Arithmetic on constants is already folded, and `sizeof`, `_Generic`, `a ?: b`, `a[i]`, `p->m`
 * and casts to unions are spelt in the forms below.
 *
 * Depth is bounded by the nesting limit, but for two spines that a walker must loop along: the
 * `left` of binary expressions (`a + b + c ...`) and the `otherwise` of conditionals.
 */
import type { Member, Type } from "../types/type.ts";
import { Builtin } from "./builtin.ts";
import type { Global, Initializer, Label, Local } from "./declarations.ts";
import type { Statement } from "./statements.ts";

/** An exact integer: a `number` if it is a safe integer, and only otherwise a `bigint`. */
export type Integer = number | bigint;

export enum ExprKind {
  // Lvalues. A `Member` or `Lane` of something that is not an lvalue is not one either.
  Local,
  Global,
  String,
  Dereference,
  Member,
  CompoundLiteral,
  /** Element `right` (a `ptrdiff_t`) of the vector `left`. */
  Lane,

  Integer,
  Float,
  LabelAddress,

  /**
   * Also the decay of an array or function. The operand may be a member of a value that is not
   * an lvalue, as in `f().array`, which then needs a temporary.
   */
  AddressOf,
  /**
   * Between any two scalar types; from anything to `void`; from an element to a vector (every
   * lane); or between vectors and integers of one size (same bits). Also from a type to itself,
   * which only stops the operand being an lvalue.
   */
  Convert,
  Negate,
  /** `~`, which on a complex number is its conjugate. */
  Complement,
  /** `!` of any scalar. */
  Not,

  // Both operands have the type of the result, be it real, complex or a vector; but one operand
  // of complex arithmetic may have the real type (only the right one of `Divide`).
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  And,
  Or,
  Xor,
  // The count is converted to the type of the left operand.
  ShiftLeft,
  ShiftRight,
  // The operands have one type. The result is `int`, or for vectors has 0 or -1 in each lane.
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  // The operands are any scalars.
  LogicalAnd,
  LogicalOr,
  // `left` is the pointer and `right` a `ptrdiff_t` that counts elements of `type.base`.
  PointerAdd,
  PointerSubtract,
  /** The distance between two pointers, in elements of `left.type.base`. */
  PointerDifference,
  /** The complex number with real part `left` and imaginary part `right`. */
  MakeComplex,

  Assign,
  Update,
  Conditional,
  Comma,
  Call,
  Builtin,
  Statements,
  /** Stands for what has been reported as wrong. A unit without errors has none. */
  Error,
}

interface Node<Kind extends ExprKind> {
  readonly kind: Kind;
  /** Only lvalues have qualifiers that matter. */
  readonly type: Type;
  /** Of the operator, or of the only token. */
  readonly position: number;
}

export interface LocalExpr extends Node<ExprKind.Local> {
  readonly local: Local;
}

/** A function or an object of static storage. A string literal is an unnamed constant object. */
export interface GlobalExpr extends Node<ExprKind.Global | ExprKind.String> {
  readonly global: Global;
}

/** Also `__real__` and `__imag__`, as the two members of a complex number. */
export interface MemberExpr extends Node<ExprKind.Member> {
  readonly operand: Expr;
  readonly member: Member;
}

/** Initialises a hidden local each time it is evaluated, and is that local. */
export interface CompoundLiteralExpr extends Node<ExprKind.CompoundLiteral> {
  readonly local: Local;
  readonly initializer: Initializer;
}

/** A constant of integer or pointer type. The value lies in the range of the type. */
export interface IntegerExpr extends Node<ExprKind.Integer> {
  readonly value: Integer;
}

export interface FloatExpr extends Node<ExprKind.Float> {
  /** The encoding in `type.format`. */
  readonly bits: bigint;
}

export interface LabelAddressExpr extends Node<ExprKind.LabelAddress> {
  readonly label: Label;
}

export type UnaryKind =
  | ExprKind.Dereference
  | ExprKind.AddressOf
  | ExprKind.Convert
  | ExprKind.Negate
  | ExprKind.Complement
  | ExprKind.Not;

export interface UnaryExpr extends Node<UnaryKind> {
  readonly operand: Expr;
}

export type ArithmeticKind =
  | ExprKind.Add
  | ExprKind.Subtract
  | ExprKind.Multiply
  | ExprKind.Divide
  | ExprKind.Remainder
  | ExprKind.And
  | ExprKind.Or
  | ExprKind.Xor
  | ExprKind.ShiftLeft
  | ExprKind.ShiftRight
  | ExprKind.PointerAdd
  | ExprKind.PointerSubtract;

export type ComparisonKind =
  | ExprKind.Equal
  | ExprKind.NotEqual
  | ExprKind.Less
  | ExprKind.LessEqual
  | ExprKind.Greater
  | ExprKind.GreaterEqual;

export type BinaryKind =
  | ArithmeticKind
  | ComparisonKind
  | ExprKind.LogicalAnd
  | ExprKind.LogicalOr
  | ExprKind.PointerDifference
  | ExprKind.MakeComplex
  | ExprKind.Lane
  | ExprKind.Assign;

/** In an `Assign`, `right` has the type of `left`; the result is what `left` then holds. */
export interface BinaryExpr extends Node<BinaryKind> {
  readonly left: Expr;
  readonly right: Expr;
}

/**
 * Compound assignment, `++` and `--`. Evaluate `operand`; read `target` and convert it to
 * `computation`; apply `operator` as a binary expression of that type would; convert back; store.
 */
export interface UpdateExpr extends Node<ExprKind.Update> {
  readonly target: Expr;
  readonly operator: ArithmeticKind;
  readonly operand: Expr;
  readonly computation: Type;
  /** The result is the old value. */
  readonly isPostfix: boolean;
}

/** The condition is any scalar; both arms have the type of the result, which may be `void`. */
export interface ConditionalExpr extends Node<ExprKind.Conditional> {
  readonly condition: Expr;
  readonly consequent: Expr;
  readonly otherwise: Expr;
}

/** Evaluates each of `effects` and discards it, then `value`. */
export interface CommaExpr extends Node<ExprKind.Comma> {
  readonly effects: readonly Expr[];
  readonly value: Expr;
}

/**
 * `callee` is a pointer to a function: in a direct call, the `AddressOf` a `Global`. Arguments
 * have the types of the parameters, or are promoted where there is no parameter.
 */
export interface CallExpr extends Node<ExprKind.Call> {
  readonly callee: Expr;
  readonly operands: readonly Expr[];
}

export interface BuiltinExpr extends Node<ExprKind.Builtin> {
  readonly builtin: Builtin;
  readonly operands: readonly Expr[];
}

/** A GNU statement expression: one scope, in which `value` is evaluated after `statements`. */
export interface StatementsExpr extends Node<ExprKind.Statements> {
  readonly statements: readonly Statement[];
  readonly value: Expr | null;
}

export type ErrorExpr = Node<ExprKind.Error>;

export type Expr =
  | LocalExpr
  | GlobalExpr
  | MemberExpr
  | CompoundLiteralExpr
  | IntegerExpr
  | FloatExpr
  | LabelAddressExpr
  | UnaryExpr
  | BinaryExpr
  | UpdateExpr
  | ConditionalExpr
  | CommaExpr
  | CallExpr
  | BuiltinExpr
  | StatementsExpr
  | ErrorExpr;

/** Whether a call's last operand is `__builtin_va_arg_pack()`. */
export function passesArgumentPack({ operands }: CallExpr): boolean {
  if (operands.length === 0) return false;
  const last = operands[operands.length - 1];
  return last.kind === ExprKind.Builtin && last.builtin === Builtin.VaArgPack;
}

/** Whether this is a binary operator, along whose `left` a chain of any length may run. */
export function isBinaryOperator(expr: Expr): expr is BinaryExpr {
  return expr.kind >= ExprKind.Add && expr.kind <= ExprKind.MakeComplex;
}
