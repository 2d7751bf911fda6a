/**
 * Plans how signatures are passed under AAPCS64. An aggregate of up to four floats or vectors of one
 * kind goes in as many vector registers; any other goes in general registers if it has at most
 * sixteen bytes, and otherwise by reference. One that does not fit whole uses up its class.
 */
import {
  type Aggregate,
  Convention,
  Extension,
  type Parameter,
  type Signature,
} from "../../../ir/signature.ts";
import {
  eightbytePiece,
  inPieces,
  isCompound,
  leafSize,
  PADDING,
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
import { isFloatClass } from "../../select/selection.ts";
import { ARGUMENT_COUNT } from "../registers.ts";

const MOST_MEMBERS = 4;

/** The registers' worth of an aggregate, or null if it goes by reference. */
export function classify(shape: Aggregate): Piece[] | null {
  const { size, leaves, isUniform } = shape;
  if (isUniform && leaves.length > 0 && isFloatClass(leaves[0].type)) {
    const { type } = leaves[0];
    const offsets = [...new Set(leaves.map(({ offset }) => offset))].sort((a, b) => a - b);
    const isDense = offsets.length * leafSize(type) === size;
    if (isDense && offsets.length <= MOST_MEMBERS)
      return offsets.map((offset) => wholePiece(offset, type));
  }
  if (size > 16) return null;
  return [0, 8]
    .filter((offset) => offset < size)
    .map((offset) => eightbytePiece(shape, offset, true));
}

export function classifyArgument(parameter: Parameter): Piece[] | null {
  return isCompound(parameter) ? classify(shapeOf(parameter)) : [wholePiece(0, parameter.type)];
}

export function usesVectors(pieces: readonly Piece[] | null): boolean {
  return pieces !== null && pieces.length > 0 && isFloatClass(pieces[0].type);
}

/** The alignment that an argument has in registers and on the stack. */
export function argumentAlignment({ type, aggregate }: Parameter): number {
  return (aggregate?.memberAlignment ?? leafSize(type)) >= 16 ? 16 : 8;
}

function planResult(result: Parameter | undefined): Passing {
  if (result === undefined || !isCompound(result)) return DIRECT;
  const pieces = classify(shapeOf(result));
  return pieces === null ? BY_REFERENCE : inPieces(pieces);
}

export function planSignature({ parameters, results }: Signature): SignaturePlan | null {
  if (!parameters.some(isCompound) && !results.some(isCompound)) return null;
  const used = { integers: 0, vectors: 0 };
  const planArgument = (parameter: Parameter): Passing => {
    if (parameter.extension === Extension.Chain) return DIRECT;
    const pieces = classifyArgument(parameter);
    const kind = usesVectors(pieces) ? "vectors" : "integers";
    const isPair = kind === "integers" && pieces?.length === 2;
    if (isPair && argumentAlignment(parameter) === 16 && used.integers % 2 === 1)
      pieces.unshift(PADDING);
    used[kind] += pieces?.length ?? 1;
    if (pieces === null) return BY_REFERENCE;
    if (!isCompound(parameter)) return DIRECT;
    return used[kind] <= ARGUMENT_COUNT || pieces.length === 0 ? inPieces(pieces) : ON_STACK;
  };
  const result = planResult(results[0]);
  const convention = result === BY_REFERENCE ? Convention.ResultAddress : undefined;
  return { parameters: parameters.map(planArgument), result, convention };
}
