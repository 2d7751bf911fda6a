/** Warns of comparisons that mix signs, and of a `switch` that leaves out an enumerator. */
import { type Expr, ExprKind } from "../tree/expressions.ts";
import { StatementKind } from "../tree/statements.ts";
import { isExpr, type TreeNode } from "../tree/walk.ts";
import { quoteType } from "../types/spell.ts";
import { TypeKind } from "../types/type.ts";
import type { WarningContext } from "./warn.ts";

/** How far into an expression to look for a reason why it could be negative. */
const DEEPEST_SEARCH = 8;

/** An operand as it was written, before the conversion that its operator implied. */
function asWritten(expr: Expr): Expr {
  return expr.kind === ExprKind.Convert && expr.position === expr.operand.position
    ? expr.operand
    : expr;
}

function mayBeNegative(expr: Expr, depth = 0): boolean {
  if (expr.type.kind !== TypeKind.Integer || !expr.type.isSigned || depth > DEEPEST_SEARCH)
    return false;
  switch (expr.kind) {
    case ExprKind.Local:
      return expr.local.name !== "" && expr.local.constant === null;
    case ExprKind.Global:
      return expr.type.qualifiers === 0;
    case ExprKind.Member:
    case ExprKind.Dereference:
    case ExprKind.Call:
    case ExprKind.Update:
    case ExprKind.Negate:
    case ExprKind.PointerDifference:
      return true;
    case ExprKind.Convert:
      return mayBeNegative(expr.operand, depth + 1);
    case ExprKind.Add:
    case ExprKind.Subtract:
    case ExprKind.Multiply:
    case ExprKind.Divide:
      return mayBeNegative(expr.left, depth + 1) || mayBeNegative(expr.right, depth + 1);
    default:
      return false;
  }
}

export function warnOfSignedComparison({ diagnostics }: WarningContext, node: TreeNode): void {
  if (
    !isExpr(node) ||
    node.kind < ExprKind.Equal ||
    node.kind > ExprKind.GreaterEqual ||
    !("left" in node)
  )
    return;
  const { type } = node.left;
  if (type.kind !== TypeKind.Integer || type.isSigned) return;
  const left = asWritten(node.left);
  const right = asWritten(node.right);
  const [signed, other] = mayBeNegative(left) ? [left, right] : [right, left];
  if (!mayBeNegative(signed) || other.type.tag !== null) return;
  // A small unsigned value equals no negative one, whichever way they are compared.
  const isNarrow = other.kind === ExprKind.Convert && other.operand.type.bits < type.bits;
  const isSmall = other.kind === ExprKind.Integer && other.value < 2 ** (type.bits - 1);
  if (isNarrow || (isSmall && node.kind <= ExprKind.NotEqual)) return;
  const message = `comparison of integers of different signs: ${quoteType(left.type)} and ${quoteType(right.type)}`;
  diagnostics.warning("sign-compare", node.position, message, "extra");
}

export function warnOfUnhandledEnumerators({ diagnostics }: WarningContext, node: TreeNode): void {
  if (isExpr(node) || node.kind !== StatementKind.Switch || node.defaultLabel !== null) return;
  const value = asWritten(node.value);
  if (value.kind === ExprKind.Integer || value.type.tag === null) return;
  if (node.cases.some(({ low, high }) => low !== high)) return;
  const handled = new Set(node.cases.map(({ low }) => low));
  for (const { name, value: number, mayBeUnused } of value.type.tag.constants) {
    if (handled.has(number) || mayBeUnused) continue;
    diagnostics.warning(
      "switch",
      node.position,
      `enumeration value '${name}' not handled in switch`,
      "all",
    );
  }
}
