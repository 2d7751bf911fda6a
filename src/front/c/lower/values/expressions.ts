/** Lowers expressions: for their value, for their effects alone, or into given memory. */
import type { Func } from "../../../../ir/function.ts";
import { NO_VALUE, type Value } from "../../../../ir/ids.ts";
import { floatConvert } from "../../../../ir/softfloat.ts";
import { Type } from "../../../../ir/types.ts";
import {
  type BinaryExpr,
  type Expr,
  ExprKind,
  type Integer,
  isBinaryOperator,
  type UnaryExpr,
} from "../../tree/expressions.ts";
import { isHalf, TypeKind } from "../../types/type.ts";
import { lowerBuiltin } from "../calls/builtins.ts";
import { lowerCall } from "../calls/calls.ts";
import { simplifyPrinting } from "../calls/printing.ts";
import type { Context } from "../context.ts";
import { lowerConditional, lowerLogical } from "../control/conditions.ts";
import { lowerStatementExpression } from "../control/statements.ts";
import { load, lowerAddress, lowerPlace, placeAt, store } from "../memory/places.ts";
import { irType, isInMemory } from "../types.ts";
import { applyBinary, applyUnary } from "./arithmetic.ts";
import { lowerAssignment, lowerUpdate } from "./assignment.ts";
import { compareWithZero, convert } from "./conversions.ts";
import { lowerLane } from "./vectors.ts";

/** Gives `NO_VALUE` for `void`, and an address for a value that is held in memory. */
export function lowerValue(context: Context, expr: Expr): Value {
  switch (expr.kind) {
    case ExprKind.Local:
    case ExprKind.Global:
    case ExprKind.String:
    case ExprKind.Dereference:
    case ExprKind.Member:
    case ExprKind.CompoundLiteral: {
      const place = lowerPlace(context, expr);
      context.builder.position = expr.position;
      return load(context, place);
    }
    case ExprKind.Lane:
      return lowerLane(context, expr);
    case ExprKind.Integer:
      return integerConstant(context.fn, irType(expr.type), expr.value);
    case ExprKind.Float:
      if (isHalf(expr.type))
        return context.fn.fromBits(Type.F32, floatConvert("f16", "f32", expr.bits));
      return context.fn.fromBits(irType(expr.type), expr.bits);
    case ExprKind.LabelAddress:
      return context.fn.globalAddress(context.unit.requireLabel(expr.label));
    case ExprKind.AddressOf:
      return lowerAddress(context, expr.operand);
    case ExprKind.Convert:
    case ExprKind.Negate:
    case ExprKind.Complement:
    case ExprKind.Not:
      return lowerUnary(context, expr);
    case ExprKind.LogicalAnd:
    case ExprKind.LogicalOr:
      return lowerLogical(context, expr, true);
    case ExprKind.Assign:
      return lowerAssignment(context, expr, true);
    case ExprKind.Update:
      return lowerUpdate(context, expr, true);
    case ExprKind.Conditional:
      return lowerConditional(context, expr, true, temporaryIfInMemory(context, expr));
    case ExprKind.Comma:
      for (const effect of expr.effects) lowerEffects(context, effect);
      return lowerValue(context, expr.value);
    case ExprKind.Call:
      return lowerCall(context, expr, temporaryIfInMemory(context, expr));
    case ExprKind.Builtin:
      return lowerBuiltin(context, expr);
    case ExprKind.Statements:
      return lowerStatementExpression(context, expr);
    case ExprKind.Error:
      throw new Error("a unit with errors cannot be lowered");
    default:
      return lowerOperatorChain(context, expr);
  }
}

export function lowerEffects(context: Context, expr: Expr): void {
  switch (expr.kind) {
    case ExprKind.Assign:
      lowerAssignment(context, expr, false);
      break;
    case ExprKind.Update:
      lowerUpdate(context, expr, false);
      break;
    case ExprKind.LogicalAnd:
    case ExprKind.LogicalOr:
      lowerLogical(context, expr, false);
      break;
    case ExprKind.Conditional:
      lowerConditional(context, expr, false);
      break;
    case ExprKind.Comma:
      for (const effect of expr.effects) lowerEffects(context, effect);
      lowerEffects(context, expr.value);
      break;
    case ExprKind.Convert:
      lowerEffects(context, expr.operand);
      break;
    case ExprKind.Call:
      if (!simplifyPrinting(context, expr)) lowerValue(context, expr);
      break;
    case ExprKind.Integer:
      break;
    default:
      lowerValue(context, expr);
  }
}

/** Builds a value that is held in memory at a destination that the expression cannot see. */
export function lowerInto(context: Context, expr: Expr, destination: Value): void {
  if (expr.kind === ExprKind.Call) lowerCall(context, expr, destination);
  else if (expr.kind === ExprKind.Conditional) lowerConditional(context, expr, true, destination);
  else store(context, placeAt(expr.type.plain, destination), lowerValue(context, expr));
}

export function temporaryIfInMemory(context: Context, { type }: Expr): Value {
  return isInMemory(type) ? context.frame.temporaryFor(type) : NO_VALUE;
}

function integerConstant(fn: Func, type: Type, value: Integer): Value {
  return typeof value === "number" ? fn.integer(type, value) : fn.fromBits(type, value);
}

function lowerUnary(context: Context, expr: UnaryExpr): Value {
  const { kind, operand, type } = expr;
  if (type.kind === TypeKind.Void) {
    lowerEffects(context, operand);
    return NO_VALUE;
  }
  const value = lowerValue(context, operand);
  context.builder.position = expr.position;
  if (kind === ExprKind.Convert) return convert(context, value, operand.type, type);
  if (kind === ExprKind.Not) return compareWithZero(context, value, operand.type, true);
  return applyUnary(context, kind === ExprKind.Negate, type, value);
}

/** `a + b + c ...` leans to the left without limit, so its operators wait on a stack. */
function lowerOperatorChain(context: Context, last: BinaryExpr): Value {
  const { operators } = context;
  const bottom = operators.length;
  let first: Expr = last;
  for (; isBinaryOperator(first) && !isLogical(first); first = first.left) operators.push(first);
  let value = lowerValue(context, first);
  for (let index = operators.length - 1; index >= bottom; index--) {
    const { kind, type, left, right, position } = operators[index];
    const operand = lowerValue(context, right);
    context.builder.position = position;
    value = applyBinary(context, kind, type, value, left.type, operand, right.type);
    operators.pop();
  }
  return value;
}

function isLogical(expr: Expr): boolean {
  return expr.kind === ExprKind.LogicalAnd || expr.kind === ExprKind.LogicalOr;
}
