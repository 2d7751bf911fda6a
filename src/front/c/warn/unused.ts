/** Warns of declarations that nothing uses, and of values that are thrown away. */
import { directCallee } from "../check/calls.ts";
import {
  Attribute,
  DeclarationKind,
  type FunctionDefinition,
  type Global,
  type Local,
  type TranslationUnit,
} from "../tree/declarations.ts";
import { type Expr, ExprKind } from "../tree/expressions.ts";
import { StatementKind } from "../tree/statements.ts";
import { isExpr, type TreeNode, walk } from "../tree/walk.ts";
import { isConst, isVolatile, TypeKind } from "../types/type.ts";
import { localHolding } from "./variables.ts";
import type { WarningContext } from "./warn.ts";

/** The expression of an expression statement. */
function discardedBy(node: TreeNode): Expr | null {
  return !isExpr(node) && node.kind === StatementKind.Expression ? node.expr : null;
}

export function warnOfUnusedGlobal({ diagnostics }: WarningContext, global: Global): void {
  const { name, position, type } = global;
  const excuses = Attribute.Unused | Attribute.Inline | Attribute.Constexpr;
  // One that is needed without being named is kept by an attribute.
  if (global.isExternal || global.isReferenced || global.isNeeded) return;
  if ((global.attributes & excuses) !== 0 || isVolatile(type)) return;
  if (type.kind === TypeKind.Function) {
    diagnostics.warning("unused-function", position, `unused function '${name}'`, "all");
  } else if (!isConst(type)) {
    diagnostics.warning("unused-variable", position, `unused variable '${name}'`, "all");
  } else if (
    diagnostics.sources.fileAt(position).includedAt === 0 &&
    diagnostics.mayWarn("unused-variable", "all")
  ) {
    diagnostics.warning("unused-const-variable", position, `unused variable '${name}'`, "all");
  }
}

export function warnOfUndefinedStatics(
  { diagnostics }: WarningContext,
  unit: TranslationUnit,
): void {
  for (const global of unit.declarations) {
    if (global.kind !== DeclarationKind.Global || global.isExternal || global.isReferenced)
      continue;
    if (global.type.kind !== TypeKind.Function || global.definition !== null) continue;
    if (global.attributes !== 0 || global.aliasOf !== null) continue;
    const message = `static function '${global.name}' is declared but never defined`;
    diagnostics.warning("unused-function", global.position, message, "all");
  }
}

/** How often each local, or a part of it, is the target of an assignment whose value is not used. */
function countAssignments(definition: FunctionDefinition): number[] {
  const counts = new Array<number>(definition.locals.length).fill(0);
  walk(definition.body, (node) => {
    const expr = discardedBy(node);
    if (expr?.kind !== ExprKind.Assign || isVolatile(expr.left.type)) return;
    const local = localHolding(expr.left)?.local;
    if (local !== undefined && definition.locals[local.index] === local) counts[local.index]++;
  });
  return counts;
}

function warnOfUnusedLocal(
  { diagnostics }: WarningContext,
  local: Local,
  assignments: number,
): void {
  const { name, position, referenceCount, isParameter } = local;
  if (name === "" || (local.attributes & Attribute.Unused) !== 0 || referenceCount > assignments)
    return;
  if (referenceCount === 0 && isParameter) {
    diagnostics.warning("unused-parameter", position, `unused parameter '${name}'`, "extra");
  } else if (referenceCount === 0) {
    diagnostics.warning("unused-variable", position, `unused variable '${name}'`, "all");
  } else if (isParameter) {
    const message = `parameter '${name}' set but not used`;
    diagnostics.warning("unused-but-set-parameter", position, message, "extra");
  } else if (local.asmRegister === "") {
    const message = `variable '${name}' set but not used`;
    diagnostics.warning("unused-but-set-variable", position, message, "all");
  }
}

export function warnOfUnusedLocals(context: WarningContext, definition: FunctionDefinition): void {
  const assignments = countAssignments(definition);
  for (const local of definition.locals)
    warnOfUnusedLocal(context, local, assignments[local.index]);
  for (const { name, position, isReferenced, mayBeUnused } of definition.labels) {
    if (isReferenced || mayBeUnused) continue;
    context.diagnostics.warning("unused-label", position, `unused label '${name}'`, "all");
  }
}

/** `*p++` and `f() == 1` have effects, but not by their last operator. */
function endsInVain(expr: Expr): boolean {
  if (expr.kind === ExprKind.Dereference) {
    return expr.operand.kind === ExprKind.Update && !isVolatile(expr.type);
  }
  const isEquality = expr.kind === ExprKind.Equal || expr.kind === ExprKind.NotEqual;
  // What a builtin is rewritten to has the position of its call.
  return isEquality && expr.left.kind === ExprKind.Call && expr.left.position !== expr.position;
}

export function warnOfNoEffect({ diagnostics }: WarningContext, node: TreeNode): void {
  const expr = discardedBy(node);
  // The kinds from `Assign` on have effects, or are written for the effects of their parts.
  if (expr === null || expr.kind >= ExprKind.Assign || expr.type.kind === TypeKind.Void) return;
  // A macro may stand for a call in one configuration and for a constant in another.
  if (diagnostics.sources.expansionAt(expr.position) !== undefined) return;
  if (expr.kind === ExprKind.Integer && expr.position !== node.position) return;
  let hasEffect = false;
  walk(expr, (part) => {
    hasEffect ||= !isExpr(part) || part.kind >= ExprKind.Assign || isVolatile(part.type);
  });
  if (hasEffect && !endsInVain(expr)) return;
  diagnostics.warning("unused-value", expr.position, "expression result unused", "all");
}

export function mustUseResult(global: Global): boolean {
  return (global.attributes & (Attribute.WarnUnusedResult | Attribute.NoDiscard)) !== 0;
}

export function warnOfDiscardedResult({ diagnostics }: WarningContext, node: TreeNode): void {
  const expr = discardedBy(node);
  if (expr?.kind !== ExprKind.Call || expr.type.kind === TypeKind.Void) return;
  const callee = directCallee(expr.callee);
  if (callee === null || !mustUseResult(callee)) return;
  diagnostics.warning("unused-result", expr.position, `ignoring the result of '${callee.name}'`);
}
