/**
 * Warns of a variable that is certainly read before it is set: the read comes before any
 * assignment, and under no condition that its declaration is not under. A loop counts as running.
 */
import type { FunctionDefinition, Local } from "../tree/declarations.ts";
import { ExprKind } from "../tree/expressions.ts";
import { StatementKind } from "../tree/statements.ts";
import { isExpr, type TreeNode, walk } from "../tree/walk.ts";
import { isScalar, isVolatile, TypeKind } from "../types/type.ts";
import type { WarningContext } from "./warn.ts";

/** The parts of a node that do not always run when it does. */
function conditionalParts(node: TreeNode): readonly (TreeNode | null)[] {
  if (isExpr(node)) {
    if (node.kind === ExprKind.LogicalAnd || node.kind === ExprKind.LogicalOr) return [node.right];
    if (node.kind === ExprKind.Conditional) return [node.consequent, node.otherwise];
    // A cast to `void` is how programs say that they do not want the value.
    return node.kind === ExprKind.Convert && node.type.kind === TypeKind.Void ? [node.operand] : [];
  }
  if (node.kind === StatementKind.If) return [node.consequent, node.otherwise];
  if (node.kind !== StatementKind.Loop) return [];
  return node.condition?.kind === ExprKind.Integer && node.testsFirst
    ? [node.step, node.body]
    : [node.step];
}

function isTracked(local: Local): boolean {
  const { type } = local;
  const isPlain = isScalar(type) && type.kind !== TypeKind.Complex && !isVolatile(type);
  return isPlain && !local.isAddressTaken && local.asmRegister === "";
}

export function warnOfUninitialized(
  { diagnostics }: WarningContext,
  definition: FunctionDefinition,
): void {
  /** The variables that are still unset, each with the conditional part that declares it. */
  const unset = new Map<Local, TreeNode>();
  const conditional = new Set<TreeNode | null>();
  const regions = [{ root: definition.body as TreeNode, depth: -1 }];
  walk(definition.body, (node, depth) => {
    while (regions[regions.length - 1].depth >= depth) regions.pop();
    if (conditional.delete(node)) regions.push({ root: node, depth });
    for (const part of conditionalParts(node)) conditional.add(part);
    const { root } = regions[regions.length - 1];
    if (!isExpr(node)) {
      if (node.kind === StatementKind.Declare) {
        if (node.initializer === null && isTracked(node.local)) unset.set(node.local, root);
      } else if (
        node.kind >= StatementKind.Switch &&
        (node.kind !== StatementKind.Return || node.value === null)
      ) {
        // After a jump, a label or assembly, the order of the text says nothing.
        unset.clear();
      }
    } else if (node.kind === ExprKind.Assign && node.left.kind === ExprKind.Local) {
      unset.delete(node.left.local);
    } else if (node.kind === ExprKind.Local && unset.get(node.local) === root) {
      unset.delete(node.local);
      const message = `variable '${node.local.name}' is uninitialized when used here`;
      diagnostics.warning("uninitialized", node.position, message, "all");
    }
  });
}
