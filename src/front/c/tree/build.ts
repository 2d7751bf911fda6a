/** Constructors for expressions. They check nothing; going through them keeps shapes few. */
import type { Member, Type } from "../types/type.ts";
import type { Builtin } from "./builtin.ts";
import type { Global, Local } from "./declarations.ts";
import {
  type BinaryKind,
  type Expr,
  ExprKind,
  type Integer,
  type UnaryKind,
} from "./expressions.ts";

export function integerExpr(type: Type, position: number, value: Integer): Expr {
  return { kind: ExprKind.Integer, type, position, value };
}

export function floatExpr(type: Type, position: number, bits: bigint): Expr {
  return { kind: ExprKind.Float, type, position, bits };
}

export function localExpr(local: Local, position: number): Expr {
  return { kind: ExprKind.Local, type: local.type, position, local };
}

export function globalExpr(global: Global, position: number, type = global.type): Expr {
  return { kind: global.isString ? ExprKind.String : ExprKind.Global, type, position, global };
}

export function memberExpr(type: Type, position: number, operand: Expr, member: Member): Expr {
  return { kind: ExprKind.Member, type, position, operand, member };
}

export function unaryExpr(kind: UnaryKind, type: Type, position: number, operand: Expr): Expr {
  return { kind, type, position, operand };
}

export function binaryExpr(
  kind: BinaryKind,
  type: Type,
  position: number,
  left: Expr,
  right: Expr,
): Expr {
  return { kind, type, position, left, right };
}

export function assignExpr(target: Expr, value: Expr, position: number): Expr {
  return binaryExpr(ExprKind.Assign, target.type.plain, position, target, value);
}

export function conditionalExpr(
  type: Type,
  position: number,
  condition: Expr,
  consequent: Expr,
  otherwise: Expr,
): Expr {
  return { kind: ExprKind.Conditional, type, position, condition, consequent, otherwise };
}

/** `value` after `effects`, or just `value` if there are none. */
export function commaExpr(position: number, effects: readonly Expr[], value: Expr): Expr {
  if (effects.length === 0) return value;
  return { kind: ExprKind.Comma, type: value.type.plain, position, effects, value };
}

export function callExpr(type: Type, position: number, callee: Expr, operands: Expr[]): Expr {
  return { kind: ExprKind.Call, type, position, callee, operands };
}

export function builtinExpr(
  type: Type,
  position: number,
  builtin: Builtin,
  operands: readonly Expr[],
): Expr {
  return { kind: ExprKind.Builtin, type, position, builtin, operands };
}
