/** Assignment, simple and compound. The right side is evaluated first, so less is live across it. */

import { NO_VALUE, type Value } from "../../../../ir/ids.ts";
import type { BinaryExpr, UpdateExpr } from "../../tree/expressions.ts";
import { isAtomic, isHalf } from "../../types/type.ts";
import type { Context } from "../context.ts";
import { updateAtomic } from "../memory/atomics.ts";
import { extractBits } from "../memory/bit-fields.ts";
import { load, lowerPlace, type Place, placeAt, store } from "../memory/places.ts";
import { isInMemory } from "../types.ts";
import { applyBinary } from "./arithmetic.ts";
import { convert } from "./conversions.ts";
import { lowerValue } from "./expressions.ts";
import { roundToHalf } from "./halves.ts";
import { storeLane } from "./vectors.ts";

export function lowerAssignment(context: Context, expr: BinaryExpr, isUsed: boolean): Value {
  const value = lowerValue(context, expr.right);
  if (storeLane(context, expr.left, value)) return value;
  const place = lowerPlace(context, expr.left);
  context.builder.position = expr.position;
  store(context, place, value);
  return isUsed ? valueAsStored(context, place, value) : NO_VALUE;
}

export function lowerUpdate(context: Context, expr: UpdateExpr, isUsed: boolean): Value {
  const operand = lowerValue(context, expr.operand);
  const place = lowerPlace(context, expr.target);
  context.builder.position = expr.position;
  if (isAtomic(place.type)) return updateAtomic(context, expr, place, operand);
  let old = load(context, place);
  if (expr.isPostfix && isInMemory(expr.type)) {
    const copy = context.frame.temporaryFor(expr.type);
    store(context, placeAt(expr.type.plain, copy), old);
    old = copy;
  }
  const updated = updatedValue(context, expr, old, operand);
  store(context, place, updated);
  if (expr.isPostfix) return old;
  return isUsed ? valueAsStored(context, place, updated) : NO_VALUE;
}

/** What a compound assignment stores, given what its target held. */
export function updatedValue(
  context: Context,
  expr: UpdateExpr,
  old: Value,
  operand: Value,
): Value {
  const { operator, computation: type } = expr;
  const left = convert(context, old, expr.target.type, type);
  const result = applyBinary(context, operator, type, left, type, operand, expr.operand.type);
  return convert(context, result, type, expr.target.type);
}

function valueAsStored(context: Context, { bitField, type }: Place, value: Value): Value {
  if (bitField === null) return isHalf(type) ? roundToHalf(context, value) : value;
  return extractBits(context.builder, value, 0, bitField.width, type.isSigned);
}
