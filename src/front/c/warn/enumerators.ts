/** Warns of a `switch` that leaves out an enumerator. */
import { type Expr, ExprKind } from "../tree/expressions.ts";
import { StatementKind } from "../tree/statements.ts";
import { isExpr, type TreeNode } from "../tree/walk.ts";
import type { WarningContext } from "./warn.ts";

/** An operand as it was written, before the conversion that its operator implied. */
function asWritten(expr: Expr): Expr {
  return expr.kind === ExprKind.Convert && expr.position === expr.operand.position
    ? expr.operand
    : expr;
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
