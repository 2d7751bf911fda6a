/** Finds the variable that an lvalue is a part of. */
import { type Expr, ExprKind, type LocalExpr } from "../tree/expressions.ts";
import { TypeKind } from "../types/type.ts";

/** The array of `array[index]`, whose two nodes have the position of the bracket. */
function subscriptedArray(expr: Expr): Expr | null {
  if (expr.kind !== ExprKind.Dereference) return null;
  const sum = expr.operand;
  if (sum.kind !== ExprKind.PointerAdd || sum.position !== expr.position) return null;
  const { left } = sum;
  const isDecay = left.kind === ExprKind.AddressOf && left.operand.type.kind === TypeKind.Array;
  return isDecay && left.type.base.size === left.operand.type.base.size ? left.operand : null;
}

/** The mention of a local that `lvalue` is, or is a member or an element of. */
export function localHolding(lvalue: Expr): LocalExpr | null {
  let part: Expr | null = lvalue;
  while (part !== null && part.kind !== ExprKind.Local) {
    part = part.kind === ExprKind.Member ? part.operand : subscriptedArray(part);
  }
  return part;
}
