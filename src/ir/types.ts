/**
 * The types of IR values. Integers have no sign: operations have. A front end's vectors are 128 bits
 * wide; it breaks wider and narrower ones into pieces.
 */
import type { Target } from "./target.ts";

export enum Type {
  Void,
  I8,
  I16,
  I32,
  I64,
  I128,
  Ptr,
  F32,
  F64,
  F80,
  F128,
  /** A 64-bit tagged word that a collector may change. No back end sees one. */
  Ref,
  I8x16,
  I16x8,
  I32x4,
  I64x2,
  F32x4,
  F64x2,
  // *Double* vectors, of 256 bits. Only the vectoriser makes them, so no stored module has any. A
  // constant of such a type has 128 bits, which fill each half.
  I8x32,
  I16x16,
  I32x8,
  I64x4,
  F32x8,
  F64x4,
}

/** Indexed by `Type`. */
export const TYPE_NAMES: readonly string[] = [
  ..."void i8 i16 i32 i64 i128 ptr f32 f64 f80 f128 ref".split(" "),
  ..."i8x16 i16x8 i32x4 i64x2 f32x4 f64x2".split(" "),
  ..."i8x32 i16x16 i32x8 i64x4 f32x8 f64x4".split(" "),
];

const SIZES = Uint8Array.of(
  ...[0, 1, 2, 4, 8, 16, 0, 4, 8, 10, 16, 8],
  ...[16, 16, 16, 16, 16, 16],
  ...[32, 32, 32, 32, 32, 32],
);
const LANE_TYPES: readonly Type[] = [Type.I8, Type.I16, Type.I32, Type.I64, Type.F32, Type.F64];

export function isInteger(type: Type): boolean {
  return type >= Type.I8 && type <= Type.I128;
}

export function isFloat(type: Type): boolean {
  return type >= Type.F32 && type <= Type.F128;
}

export function isVector(type: Type): boolean {
  return type >= Type.I8x16;
}

export function isDoubleVector(type: Type): boolean {
  return type >= Type.I8x32;
}

/** The vector with twice the lanes of one of 128 bits. */
export function doubleOf(vector: Type): Type {
  return vector + Type.I8x32 - Type.I8x16;
}

/** The type of a double vector's halves; any other type itself. */
export function singleOf(type: Type): Type {
  return isDoubleVector(type) ? type + Type.I8x16 - Type.I8x32 : type;
}

/** The bytes that a load or store of the type touches: ten for `f80`, without its padding. */
export function sizeOf(type: Type, target: Target): number {
  return type === Type.Ptr ? target.pointerSize : SIZES[type];
}

/** The width of any type but `ptr`. */
export function bitWidth(type: Type): number {
  return SIZES[type] * 8;
}

/** The integer type of 1, 2, 4, 8 or 16 bytes. */
export function integerOfSize(size: number): Type {
  return Type.I8 + 31 - Math.clz32(size);
}

/** The integer type as wide as a pointer: the type of sizes and offsets. */
export function wordType(target: Target): Type {
  return integerOfSize(target.pointerSize);
}

/** The most bytes that one load or store moves. */
export function widestAccess(target: Target): number {
  return target.hasVectors ? 16 : 8;
}

/** A vector's element type; a scalar is its own lane. */
export function laneType(type: Type): Type {
  return isVector(type) ? LANE_TYPES[singleOf(type) - Type.I8x16] : type;
}

export function laneCount(type: Type): number {
  return isVector(type) ? SIZES[type] / SIZES[laneType(type)] : 1;
}

/** The vector of the given lanes, or `Void` when there is none. */
export function vectorOf(lane: Type): Type {
  const index = LANE_TYPES.indexOf(lane);
  return index < 0 ? Type.Void : Type.I8x16 + index;
}

/** What comparing two values of the type gives: an `i32` of 0 or 1, or lanes of 0 or -1. */
export function comparisonType(type: Type): Type {
  if (!isVector(type)) return Type.I32;
  const single = vectorOf(integerOfSize(SIZES[laneType(type)]));
  return isDoubleVector(type) ? doubleOf(single) : single;
}
