/**
 * Reads and writes bit-fields. The layout says which bytes an access may touch. They are nearly
 * always one integer; in a packed record they may have to be covered by several.
 */
import type { Builder } from "../../../../ir/builder.ts";
import { NO_VALUE, type Value } from "../../../../ir/ids.ts";
import { Op } from "../../../../ir/ops.ts";
import { bitWidth, integerOfSize, Type } from "../../../../ir/types.ts";
import type { BitField } from "../../types/type.ts";
import { irType } from "../types.ts";
import type { Place } from "./places.ts";

/** The part of a field that lies in one integer of memory. */
interface Part {
  readonly unit: Type;
  readonly offset: number;
  /** Where the part starts in the unit, and where in the field. */
  readonly shift: number;
  readonly position: number;
  readonly width: number;
}

function partsOf(field: BitField): Part[] {
  const parts: Part[] = [];
  for (let offset = 0, size = 8; offset < field.bytes; offset += size) {
    while (offset + size > field.bytes) size >>= 1;
    const start = Math.max(field.shift, offset * 8);
    const width = Math.min(field.shift + field.width, (offset + size) * 8) - start;
    if (width <= 0) continue;
    const unit = integerOfSize(size);
    parts.push({ unit, offset, shift: start - offset * 8, position: start - field.shift, width });
  }
  return parts;
}

export function loadBitField(builder: Builder, place: Place, field: BitField): Value {
  const type = irType(place.type);
  let result = NO_VALUE;
  for (const { unit, offset, shift, position, width } of partsOf(field)) {
    const isSigned = place.type.isSigned && position + width === field.width;
    const loaded = builder.load(unit, place.base, place.offset + offset, place.access);
    const bits = extractBits(builder, widen(builder, loaded), shift, width, isSigned);
    const placed = shifted(builder, Op.Shl, builder.resize(type, bits, isSigned), position);
    result = result === NO_VALUE ? placed : builder.binary(Op.Or, result, placed);
  }
  return result;
}

export function storeBitField(builder: Builder, place: Place, field: BitField, value: Value): void {
  const { base, access } = place;
  for (const { unit, offset, shift, position, width } of partsOf(field)) {
    const at = place.offset + offset;
    let bits = shifted(builder, Op.LShr, value, position);
    if (width < bitWidth(unit)) {
      const old = widen(builder, builder.load(unit, base, at, access));
      const type = builder.fn.type(old);
      const others = builder.fn.fromBits(type, ~(lowMask(width) << BigInt(shift)));
      const own = extractBits(builder, builder.resize(type, bits, false), 0, width, false);
      const kept = builder.binary(Op.And, old, others);
      bits = builder.binary(Op.Or, kept, shifted(builder, Op.Shl, own, shift));
    }
    builder.store(base, builder.resize(unit, bits, false), at, access);
  }
}

/** The `width` bits of an integer from `shift` up, extended to its type. */
export function extractBits(
  builder: Builder,
  value: Value,
  shift: number,
  width: number,
  isSigned: boolean,
): Value {
  const type = builder.fn.type(value);
  const spare = bitWidth(type) - width;
  if (isSigned) {
    return shifted(builder, Op.AShr, shifted(builder, Op.Shl, value, spare - shift), spare);
  }
  const lowered = shifted(builder, Op.LShr, value, shift);
  if (shift === spare) return lowered;
  return builder.binary(Op.And, lowered, builder.fn.fromBits(type, lowMask(width)));
}

function lowMask(width: number): bigint {
  return (1n << BigInt(width)) - 1n;
}

/** No CPU is better at arithmetic on bytes than on words. */
function widen(builder: Builder, value: Value): Value {
  return builder.fn.type(value) < Type.I32 ? builder.resize(Type.I32, value, false) : value;
}

function shifted(builder: Builder, op: Op, value: Value, count: number): Value {
  return count === 0 ? value : builder.withConstant(op, value, count);
}
