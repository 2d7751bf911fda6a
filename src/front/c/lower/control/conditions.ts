/** Conditions become branches directly; `&&`, `||` and `?:` give values as block parameters. */
import { type Block, NO_VALUE, type Value } from "../../../../ir/ids.ts";
import { BranchHint } from "../../../../ir/ops.ts";
import { Type } from "../../../../ir/types.ts";
import { Builtin } from "../../tree/builtin.ts";
import {
  type BinaryExpr,
  type ConditionalExpr,
  type Expr,
  ExprKind,
} from "../../tree/expressions.ts";
import { isInteger, TypeKind } from "../../types/type.ts";
import type { Context } from "../context.ts";
import { irType } from "../types.ts";
import { compareWithZero } from "../values/conversions.ts";
import { lowerEffects, lowerInto, lowerValue } from "../values/expressions.ts";

/** The right operand of `&&` or `||`, to be tested in `block` once the left one has been. */
interface PendingTest {
  readonly condition: Expr;
  readonly block: Block;
  readonly whenTrue: Block;
  readonly whenFalse: Block;
  readonly hint: BranchHint;
  readonly next: PendingTest | null;
}

/** Ends the current block with a test of any scalar. */
export function lowerBranch(
  context: Context,
  condition: Expr,
  onTrue: Block,
  onFalse: Block,
  expectation = BranchHint.None,
): void {
  const { flow, fn } = context;
  if (!flow.isReachable) return;
  context.builder.position = condition.position;
  let expr = condition;
  let whenTrue = onTrue;
  let whenFalse = onFalse;
  let hint = expectation;
  let pending: PendingTest | null = null;
  for (;;) {
    if (expr.kind === ExprKind.LogicalAnd || expr.kind === ExprKind.LogicalOr) {
      const block = fn.addBlock();
      pending = { condition: expr.right, block, whenTrue, whenFalse, hint, next: pending };
      if (expr.kind === ExprKind.LogicalAnd) whenTrue = block;
      else whenFalse = block;
      expr = expr.left;
      continue;
    }
    const inner = testedOperand(expr);
    if (inner === null) break;
    if (expr.kind === ExprKind.Not || expr.kind === ExprKind.Equal) {
      const swapped = whenTrue;
      whenTrue = whenFalse;
      whenFalse = swapped;
      hint = opposite(hint);
    } else if (expr.kind === ExprKind.Comma) {
      for (const effect of expr.effects) lowerEffects(context, effect);
    } else if (expr.kind === ExprKind.Builtin) {
      hint = isZero(expr.operands[1]) ? BranchHint.Unlikely : BranchHint.Likely;
    }
    expr = inner;
  }
  flow.branch(lowerTruth(context, expr), whenTrue, whenFalse, hint);
  for (let test = pending; test !== null; test = test.next) {
    flow.start(test.block);
    lowerBranch(context, test.condition, test.whenTrue, test.whenFalse, test.hint);
  }
}

/** The operand that is zero exactly when the expression is (or, for `!` and `==`, is not). */
function testedOperand(expr: Expr): Expr | null {
  switch (expr.kind) {
    case ExprKind.Not:
      return expr.operand;
    case ExprKind.Equal:
    case ExprKind.NotEqual:
      return isZero(expr.right) ? expr.left : null;
    case ExprKind.Comma:
      return expr.value;
    case ExprKind.Convert: {
      const { type, operand } = expr;
      const widens = isInteger(type) && isInteger(operand.type) && type.bits >= operand.type.bits;
      return widens || type.kind === TypeKind.Bool ? operand : null;
    }
    case ExprKind.Builtin: {
      const isHint = expr.builtin === Builtin.Expect && expr.operands[1].kind === ExprKind.Integer;
      return isHint ? expr.operands[0] : null;
    }
    default:
      return null;
  }
}

function isZero(expr: Expr): boolean {
  return expr.kind === ExprKind.Integer && expr.value === 0;
}

function opposite(hint: BranchHint): BranchHint {
  if (hint === BranchHint.None) return hint;
  return hint === BranchHint.Likely ? BranchHint.Unlikely : BranchHint.Likely;
}

/** An `i32` that is 1 if a scalar is not zero, and otherwise 0. */
function lowerTruth(context: Context, expr: Expr): Value {
  const value = lowerValue(context, expr);
  const isBoolean = expr.kind >= ExprKind.Equal && expr.kind <= ExprKind.LogicalOr;
  return isBoolean ? value : compareWithZero(context, value, expr.type, false);
}

export function lowerLogical(context: Context, expr: BinaryExpr, isUsed: boolean): Value {
  const { flow, fn } = context;
  const isAnd = expr.kind === ExprKind.LogicalAnd;
  const undecided = fn.addBlock();
  const decided = fn.addBlock();
  lowerBranch(context, expr.left, isAnd ? undecided : decided, isAnd ? decided : undecided);
  flow.start(undecided);
  if (!isUsed) {
    lowerEffects(context, expr.right);
    flow.fallInto(decided);
    return NO_VALUE;
  }
  const join = fn.addBlock();
  flow.jump(join, [lowerTruth(context, expr.right)]);
  flow.start(decided);
  flow.jump(join, [fn.integer(Type.I32, isAnd ? 0 : 1)]);
  flow.start(join);
  return fn.addParameter(join, Type.I32);
}

/** A result that is held in memory goes to `destination`; any other is returned. */
export function lowerConditional(
  context: Context,
  expr: ConditionalExpr,
  isUsed: boolean,
  destination = NO_VALUE,
): Value {
  const { flow, fn } = context;
  const join = fn.addBlock();
  const type = isUsed && destination === NO_VALUE ? irType(expr.type) : Type.Void;
  const result = type === Type.Void ? destination : fn.addParameter(join, type);
  let rest: Expr = expr;
  for (; rest.kind === ExprKind.Conditional; rest = rest.otherwise) {
    const consequent = fn.addBlock();
    const otherwise = fn.addBlock();
    lowerBranch(context, rest.condition, consequent, otherwise);
    flow.start(consequent);
    lowerArm(context, rest.consequent, join, destination);
    flow.start(otherwise);
  }
  lowerArm(context, rest, join, destination);
  flow.start(join);
  return result;
}

function lowerArm(context: Context, arm: Expr, join: Block, destination: Value): void {
  const { flow } = context;
  if (!flow.isReachable) return;
  if (context.fn.parameterCount(join) > 0) {
    flow.jump(join, [lowerValue(context, arm)]);
    return;
  }
  if (destination === NO_VALUE) lowerEffects(context, arm);
  else lowerInto(context, arm, destination);
  flow.jump(join);
}
