/** Visits the nodes of a checked tree in source order, with a stack of its own. */
import type { Initializer } from "./declarations.ts";
import { type Expr, ExprKind } from "./expressions.ts";
import { type Statement, StatementKind } from "./statements.ts";

export type TreeNode = Expr | Statement;

export function isExpr(node: TreeNode): node is Expr {
  return "type" in node;
}

function valuesOf(initializer: Initializer | null): Expr[] {
  return initializer === null ? [] : initializer.entries.map((entry) => entry.value);
}

function childrenOfExpr(expr: Expr): readonly (TreeNode | null)[] {
  switch (expr.kind) {
    case ExprKind.CompoundLiteral:
      return valuesOf(expr.initializer);
    case ExprKind.Update:
      return [expr.target, expr.operand];
    case ExprKind.Conditional:
      return [expr.condition, expr.consequent, expr.otherwise];
    case ExprKind.Comma:
      return [...expr.effects, expr.value];
    case ExprKind.Call:
      return [expr.callee, ...expr.operands];
    case ExprKind.Builtin:
      return expr.operands;
    case ExprKind.Statements:
      return [...expr.statements, expr.value];
    default:
      if ("left" in expr) return [expr.left, expr.right];
      return "operand" in expr ? [expr.operand] : [];
  }
}

function childrenOfStatement(statement: Statement): readonly (TreeNode | null)[] {
  switch (statement.kind) {
    case StatementKind.Expression:
    case StatementKind.ComputedGoto:
      return [statement.expr];
    case StatementKind.Declare:
      return [...valuesOf(statement.initializer), statement.cleanup?.call ?? null];
    case StatementKind.Block:
      return statement.statements;
    case StatementKind.If:
      return [statement.condition, statement.consequent, statement.otherwise];
    case StatementKind.Loop:
      if (!statement.testsFirst) return [statement.body, statement.condition];
      return [statement.condition, statement.step, statement.body];
    case StatementKind.Switch:
      return [statement.value, statement.body];
    case StatementKind.Return:
      return [statement.value];
    case StatementKind.Asm:
      return [...statement.outputs, ...statement.inputs].map((operand) => operand.expr);
    default:
      return [];
  }
}

/** Calls `visit` on each node before its children. */
export function walk(root: TreeNode, visit: (node: TreeNode, depth: number) => void): void {
  const nodes = [root];
  const depths = [0];
  for (let node = nodes.pop(); node !== undefined; node = nodes.pop()) {
    const depth = depths.pop() ?? 0;
    visit(node, depth);
    const children = isExpr(node) ? childrenOfExpr(node) : childrenOfStatement(node);
    for (let index = children.length - 1; index >= 0; index--) {
      const child = children[index];
      if (child === null) continue;
      nodes.push(child);
      depths.push(depth + 1);
    }
  }
}
