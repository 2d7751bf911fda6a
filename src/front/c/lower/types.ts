/**
 * How C values are held in the IR. Scalars and 128-bit vectors are SSA values. Everything else
 * (records, arrays, complex numbers and other vectors) is held *in memory*: the IR value that
 * stands for it is the address of its bytes, which the optimiser later breaks into scalars.
 */
import { integerOfSize, Type, vectorOf } from "../../../ir/types.ts";
import { type Type as CType, TypeKind } from "../types/type.ts";

export const VECTOR_SIZE = 16;
/** The System V ABI aligns array variables of this size to it, and other compilers rely on that. */
const ARRAY_ALIGNMENT = 16;

const FLOAT_TYPES = {
  f16: Type.F32,
  f32: Type.F32,
  f64: Type.F64,
  f80: Type.F80,
  f128: Type.F128,
} as const;

/** The type of the IR value that stands for a C value. */
export function irType(type: CType): Type {
  switch (type.kind) {
    case TypeKind.Bool:
    case TypeKind.Integer:
      return integerOfSize(type.size);
    case TypeKind.Float:
      return FLOAT_TYPES[type.format];
    case TypeKind.Void:
      return Type.Void;
    case TypeKind.Vector:
      return isInMemory(type) ? Type.Ptr : vectorOf(irType(type.base));
    default:
      return Type.Ptr;
  }
}

export function isInMemory(type: CType): boolean {
  const { kind } = type;
  if (kind <= TypeKind.Void) return kind === TypeKind.Complex;
  if (kind !== TypeKind.Vector) return true;
  return type.size !== VECTOR_SIZE || vectorOf(irType(type.base)) === Type.Void;
}

/** What a vector is operated on in: whole IR vectors where it divides into them, or else lanes. */
export function pieceType(vector: CType): Type {
  const lane = irType(vector.base);
  const whole = vectorOf(lane);
  return vector.size >= VECTOR_SIZE && whole !== Type.Void ? whole : lane;
}

/** The alignment that a variable of this type gets when it asks for none. */
export function variableAlignment(type: CType): number {
  const isLargeArray = type.kind === TypeKind.Array && type.size >= ARRAY_ALIGNMENT;
  return isLargeArray ? Math.max(type.align, ARRAY_ALIGNMENT) : type.align;
}

export function isPowerOfTwo(size: number): boolean {
  return size > 0 && size < 2 ** 31 && (size & (size - 1)) === 0;
}
