/** Lvalues: working out where an object is, and reading and writing it as its type requires. */

import { Access } from "../../../../ir/access.ts";
import { NO_VALUE, type Value } from "../../../../ir/ids.ts";
import { Type } from "../../../../ir/types.ts";
import type { Local } from "../../tree/declarations.ts";
import { type Expr, ExprKind } from "../../tree/expressions.ts";
import {
  type BitField,
  type Type as CType,
  isAtomic,
  isHalf,
  TypeKind,
  UNKNOWN,
} from "../../types/type.ts";
import type { Context } from "../context.ts";
import { hasChain, trampolineOf } from "../nested.ts";
import { irType, isInMemory } from "../types.ts";
import { scaleIndex } from "../values/arithmetic.ts";
import { lowerValue } from "../values/expressions.ts";
import { halfFromBits, halfToBits } from "../values/halves.ts";
import { volatilityOf } from "./aliasing.ts";
import { loadAtomic, storeAtomic } from "./atomics.ts";
import { loadBitField, storeBitField } from "./bit-fields.ts";
import { initialize } from "./variables.ts";

/** An object at `base + offset`. */
export class Place {
  type: CType;
  base: Value;
  offset: number;
  access: number;
  bitField: BitField | null;

  constructor(type: CType, base: Value, offset: number, access: number, bitField: BitField | null) {
    this.type = type;
    this.base = base;
    this.offset = offset;
    this.access = access;
    this.bitField = bitField;
  }
}

export function placeAt(type: CType, address: Value): Place {
  return new Place(type, address, 0, volatilityOf(type), null);
}

export function localPlace(context: Context, local: Local): Place {
  const { type } = local;
  const address = context.frame.addressOf(local);
  return placeAt(type, type.size === UNKNOWN ? context.builder.load(Type.Ptr, address) : address);
}

/** The place of an lvalue that is to be read or written. Any other value gets a temporary. */
export function lowerPlace(context: Context, expr: Expr): Place {
  const place = locate(context, expr);
  if (expr.kind !== ExprKind.Local) place.access = context.unit.aliasing.accessOf(expr);
  if (context.unit.options.statesDuties && mustBeAligned(expr)) place.access |= Access.Aligned;
  return place;
}

/** Whether an lvalue is a scalar that no `packed` or `aligned` on the way to it lets lie anywhere. */
function mustBeAligned(lvalue: Expr): boolean {
  const { size } = lvalue.type;
  if (isInMemory(lvalue.type)) return false;
  for (let expr = lvalue; expr.type.align >= size; ) {
    if (expr.kind === ExprKind.Member) {
      if (expr.member.bitField !== null || expr.member.align < size) return false;
      expr = expr.operand;
      continue;
    }
    if (expr.kind !== ExprKind.Dereference) return false;
    const { operand } = expr;
    const pointer = operand.kind === ExprKind.PointerAdd ? operand.left : operand;
    if (pointer.kind !== ExprKind.AddressOf || pointer.operand.kind !== ExprKind.Member)
      return true;
    expr = pointer.operand;
  }
  return false;
}

export function lowerAddress(context: Context, expr: Expr): Value {
  return addressOf(context, locate(context, expr));
}

export function addressOf(context: Context, place: Place): Value {
  return context.builder.offset(place.base, place.offset);
}

function locate(context: Context, expr: Expr): Place {
  const { type } = expr;
  switch (expr.kind) {
    case ExprKind.Local:
      return localPlace(context, expr.local);
    case ExprKind.Global:
    case ExprKind.String:
      if (hasChain(expr.global)) return placeAt(type, trampolineOf(context, expr.global));
      return placeAt(type, context.addressOfGlobal(expr.global));
    case ExprKind.Dereference:
      return locatePointee(context, type, expr.operand);
    case ExprKind.Member: {
      const place = locate(context, expr.operand);
      place.type = type;
      place.offset += expr.member.offset;
      place.bitField = expr.member.bitField;
      return place;
    }
    case ExprKind.Lane:
      return locateElement(context, type, locate(context, expr.left), expr.right);
    case ExprKind.CompoundLiteral:
      context.frame.declare(expr.local);
      initialize(context, expr.local, expr.initializer);
      return localPlace(context, expr.local);
    default:
      return placeAt(type.plain, spill(context, lowerValue(context, expr), type));
  }
}

function locatePointee(context: Context, type: CType, pointer: Expr): Place {
  if (pointer.kind !== ExprKind.PointerAdd) return placeAt(type, lowerValue(context, pointer));
  const { left } = pointer;
  const first =
    left.kind === ExprKind.AddressOf
      ? locate(context, left.operand)
      : placeAt(type, lowerValue(context, left));
  return locateElement(context, type, first, pointer.right);
}

/** Moves a place on by some elements. Constants gather in its offset, which costs nothing. */
function locateElement(context: Context, type: CType, place: Place, index: Expr): Place {
  const { builder, fn } = context;
  const bytes = scaleIndex(context, lowerValue(context, index), type);
  if (fn.isSmallInteger(bytes)) place.offset += fn.low(bytes);
  else place.base = builder.ptrAdd(place.base, bytes);
  place.type = type;
  return place;
}

/** The address of memory that holds a value. */
export function spill(context: Context, value: Value, type: CType): Value {
  if (isInMemory(type)) return value;
  const address = context.frame.temporaryFor(type);
  context.builder.store(address, isHalf(type) ? halfToBits(context, value) : value);
  return address;
}

/** For a value held in memory, this is the object itself unless reading it has an effect. */
export function load(context: Context, place: Place): Value {
  const { builder } = context;
  const { type, base, offset, access, bitField } = place;
  if (bitField !== null) return loadBitField(builder, place, bitField);
  if (type.kind === TypeKind.Void) return NO_VALUE;
  if (isAtomic(type) && type.kind !== TypeKind.Array) return loadAtomic(context, place);
  if (isHalf(type)) return halfFromBits(context, builder.load(Type.I16, base, offset, access));
  if (!isInMemory(type)) return builder.load(irType(type), base, offset, access);
  const address = addressOf(context, place);
  if ((access & Access.Volatile) === 0 || type.size <= 0) return address;
  const copy = context.frame.temporaryFor(type);
  builder.copy(copy, address, type.size, Access.Volatile);
  return copy;
}

export function store(context: Context, place: Place, value: Value): void {
  const { builder } = context;
  const { type, access, bitField } = place;
  if (bitField !== null) storeBitField(builder, place, bitField, value);
  else if (isAtomic(type) && type.kind !== TypeKind.Array) storeAtomic(context, place, value);
  else if (isHalf(type))
    builder.store(place.base, halfToBits(context, value), place.offset, access);
  else if (!isInMemory(type)) builder.store(place.base, value, place.offset, access);
  else if (type.size > 0) builder.copy(addressOf(context, place), value, type.size, access);
}
