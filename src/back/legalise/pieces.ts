/** Cuts small aggregates into the registers' worths that 64-bit conventions pass. */
import type { Aggregate, Leaf, Parameter } from "../../ir/signature.ts";
import { bitWidth, integerOfSize, Type } from "../../ir/types.ts";
import { coveringIntegers, type Passing, type Piece, Route } from "./signatures.ts";

/** Fills the odd register that an argument aligned to sixteen bytes skips. */
export const PADDING: Piece = { offset: 0, type: Type.I64, parts: [] };

export function leafSize(type: Type): number {
  return type === Type.F80 ? 16 : type === Type.Ptr ? 8 : bitWidth(type) / 8;
}

export function wholePiece(offset: number, type: Type): Piece {
  return { offset, type, parts: [{ offset, type }] };
}

/** An eightbyte of one or two members is made from them; any other is just bytes. */
export function eightbytePiece(shape: Aggregate, offset: number, isInteger: boolean): Piece {
  const inside = shape.leaves
    .filter((leaf) => leaf.offset < offset + 8 && leaf.offset + leafSize(leaf.type) > offset)
    .sort((one, other) => one.offset - other.offset);
  const isPlain = (leaf: Leaf, index: number): boolean =>
    leafSize(leaf.type) <= 8 &&
    (index === 0 ? leaf.offset === offset : leaf.offset >= offset + leafSize(inside[0].type));
  const usesMembers = inside.length > 0 && inside.length <= 2 && inside.every(isPlain);
  const parts = usesMembers ? inside : coveringIntegers(offset, Math.min(8, shape.size - offset));
  if (parts.length > 1) return { offset, type: isInteger ? Type.I64 : Type.F64, parts };
  const size = leafSize(parts[0].type);
  if (!isInteger) return wholePiece(offset, size === 4 ? Type.F32 : Type.F64);
  return wholePiece(offset, parts[0].type === Type.Ptr ? Type.Ptr : integerOfSize(size));
}

export function isCompound(parameter: Parameter): boolean {
  return parameter.aggregate !== null || parameter.type === Type.I128;
}

export function inPieces(pieces: readonly Piece[]): Passing {
  return { route: Route.Pieces, pieces };
}
