/**
 * Plans how signatures are passed.
 *
 * System V gives each eightbyte of a small aggregate a class, merged from the scalars inside, and
 * passes it in a register of that class if registers are left for the whole. Microsoft's
 * convention passes whatever has the size of an integer as one, and all else by reference.
 */
import {
  type Aggregate,
  Convention,
  Extension,
  type Parameter,
  type Signature,
} from "../../../ir/signature.ts";
import { integerOfSize, Type } from "../../../ir/types.ts";
import {
  eightbytePiece,
  inPieces,
  isCompound,
  leafSize,
  wholePiece,
} from "../../legalise/pieces.ts";
import {
  BY_REFERENCE,
  DIRECT,
  ON_STACK,
  type Passing,
  type Piece,
  type SignaturePlan,
  shapeOf,
} from "../../legalise/signatures.ts";

export const INTEGER_ARGUMENT_COUNT = 6;
export const VECTOR_ARGUMENT_COUNT = 8;

enum Class {
  None,
  Integer,
  Sse,
  SseUp,
  X87,
  X87Up,
  Memory,
}

function merge(one: Class, other: Class): Class {
  if (one === other || one === Class.None) return other;
  if (one === Class.Memory) return one;
  if (one === Class.Integer || other === Class.Integer) return Class.Integer;
  return one >= Class.X87 || other >= Class.X87 ? Class.Memory : Class.Sse;
}

/** The registers' worth of a System V aggregate, or null if it goes in memory. */
export function classify(shape: Aggregate): Piece[] | null {
  if (shape.size > 16) return null;
  const classes = [Class.None, Class.None];
  for (const { offset, type } of shape.leaves) {
    if (offset % leafSize(type) !== 0) return null;
    const lower = type <= Type.Ptr ? Class.Integer : type === Type.F80 ? Class.X87 : Class.Sse;
    classes[offset >> 3] = merge(classes[offset >> 3], lower);
    if (leafSize(type) > 8) classes[1] = merge(classes[1], type === Type.I128 ? lower : lower + 1);
  }
  const [first, second] = classes;
  if (first === Class.X87 && second === Class.X87Up) return [wholePiece(0, Type.F80)];
  if (first >= Class.X87 || second >= Class.X87) return null;
  if (first === Class.Sse && second === Class.SseUp) {
    return [wholePiece(0, shape.leaves.length === 1 ? shape.leaves[0].type : Type.I64x2)];
  }
  return classes.flatMap((kind, index) =>
    kind === Class.None ? [] : [eightbytePiece(shape, index * 8, kind === Class.Integer)],
  );
}

/** As `classify`, for an argument: the x87 registers only ever hold results. */
export function classifyArgument(parameter: Parameter): Piece[] | null {
  const pieces = isCompound(parameter)
    ? classify(shapeOf(parameter))
    : [wholePiece(0, parameter.type)];
  return pieces?.[0]?.type === Type.F80 ? null : pieces;
}

export function countIntegerPieces(pieces: readonly Piece[]): number {
  return pieces.filter((piece) => piece.type <= Type.Ptr).length;
}

function planSystemVResult(result: Parameter): Passing {
  if (!isCompound(result)) return DIRECT;
  const shape = shapeOf(result);
  if (shape.isComplex && shape.leaves[0].type === Type.F80) {
    return inPieces([wholePiece(0, Type.F80), wholePiece(16, Type.F80)]);
  }
  const pieces = classify(shape);
  return pieces === null ? BY_REFERENCE : inPieces(pieces);
}

function planSystemV(signature: Signature): SignaturePlan {
  const result = signature.results.length === 1 ? planSystemVResult(signature.results[0]) : DIRECT;
  let integersLeft = INTEGER_ARGUMENT_COUNT - (result === BY_REFERENCE ? 1 : 0);
  let vectorsLeft = VECTOR_ARGUMENT_COUNT;
  const parameters = signature.parameters.map((parameter) => {
    if (parameter.extension === Extension.Chain) return DIRECT;
    const pieces = classifyArgument(parameter);
    const integers = countIntegerPieces(pieces ?? []);
    if (pieces === null || integers > integersLeft || pieces.length - integers > vectorsLeft) {
      return isCompound(parameter) ? ON_STACK : DIRECT;
    }
    integersLeft -= integers;
    vectorsLeft -= pieces.length - integers;
    return isCompound(parameter) ? inPieces(pieces) : DIRECT;
  });
  return { parameters, result };
}

export function planMicrosoftArgument(parameter: Parameter): Passing {
  if (parameter.aggregate === null) return leafSize(parameter.type) > 8 ? BY_REFERENCE : DIRECT;
  const { size } = parameter.aggregate;
  const fits = size === 1 || size === 2 || size === 4 || size === 8;
  return fits ? inPieces([wholePiece(0, integerOfSize(size))]) : BY_REFERENCE;
}

function planMicrosoftResult(result: Parameter): Passing {
  if (result.type === Type.I128) return inPieces([wholePiece(0, Type.I64x2)]);
  if (result.aggregate?.size === 0) return inPieces([]);
  return result.type >= Type.I8x16 ? DIRECT : planMicrosoftArgument(result);
}

export function planSignature(signature: Signature): SignaturePlan | null {
  const { parameters, results } = signature;
  if (signature.convention === Convention.Microsoft) {
    const result = results.length === 1 ? planMicrosoftResult(results[0]) : DIRECT;
    return { parameters: parameters.map(planMicrosoftArgument), result };
  }
  return parameters.some(isCompound) || results.some(isCompound) ? planSystemV(signature) : null;
}
