/**
 * Plans how signatures are passed under LP64D. Floats, and structs of a float and at most one other
 * number, go in registers of their members' classes while those last. All else of up to sixteen
 * bytes goes in one or two cells: integer registers, and then the stack. Larger things go by
 * reference. So a lowered signature has only floats that find a register, and integers.
 */
import {
  Extension,
  NOT_VARIADIC,
  type Parameter,
  type Signature,
  scalar,
} from "../../../ir/signature.ts";
import { Type } from "../../../ir/types.ts";
import { eightbytePiece, inPieces, leafSize, PADDING, wholePiece } from "../../legalise/pieces.ts";
import {
  BY_REFERENCE,
  DIRECT,
  type Passing,
  type Piece,
  type SignaturePlan,
  shapeOf,
} from "../../legalise/signatures.ts";
import { isFloatClass } from "../../select/selection.ts";
import { ARGUMENT_COUNT } from "../registers.ts";

export const LARGEST_IN_CELLS = 16;

function isPlain({ type, aggregate }: Parameter): boolean {
  return aggregate === null && leafSize(type) <= 8;
}

export function cellAlignment({ type, aggregate }: Parameter): number {
  return (aggregate?.alignment ?? leafSize(type)) >= 16 ? 16 : 8;
}

/** The pieces of what may use floating-point registers, or null. */
function floatPieces({ type, aggregate }: Parameter): Piece[] | null {
  if (aggregate === null)
    return type === Type.F32 || type === Type.F64 ? [wholePiece(0, type)] : null;
  if (!aggregate.isFlat) return null;
  const floats = aggregate.leaves.filter((leaf) => isFloatClass(leaf.type));
  // The one integer is several leaves if it is a bit-field.
  const parts = aggregate.leaves.filter((leaf) => !isFloatClass(leaf.type));
  const pieces = floats.map((leaf) => wholePiece(leaf.offset, leaf.type));
  if (parts.length > 0) pieces.push({ offset: parts[0].offset, type: Type.I64, parts });
  return floats.length > 0 ? pieces : null;
}

/** Nothing is promised of a cell's unused bits, whereas an `i32` would be taken as sign-extended. */
function cellPieces(parameter: Parameter): Piece[] {
  const shape = shapeOf(parameter);
  const pieces = isPlain(parameter)
    ? [wholePiece(0, parameter.type)]
    : [0, 8]
        .filter((offset) => offset < shape.size)
        .map((offset) => eightbytePiece(shape, offset, true));
  return pieces.map((piece) => (piece.type === Type.Ptr ? piece : { ...piece, type: Type.I64 }));
}

class Planner {
  private cells = 0;
  private floats = 0;

  plan(parameter: Parameter, isNamed: boolean): Passing {
    if (parameter.extension === Extension.Chain) return DIRECT;
    const members = isNamed ? floatPieces(parameter) : null;
    if (members !== null && this.takeRegisters(members))
      return parameter.aggregate === null ? DIRECT : inPieces(members);
    const isLarge = shapeOf(parameter).size > LARGEST_IN_CELLS;
    if (isLarge || (isPlain(parameter) && !isFloatClass(parameter.type))) {
      this.cells++;
      return isLarge ? BY_REFERENCE : DIRECT;
    }
    const pieces = cellPieces(parameter);
    const wantsEvenCell =
      pieces.length > 0 &&
      cellAlignment(parameter) === 16 &&
      (!isNamed || this.cells >= ARGUMENT_COUNT);
    if (wantsEvenCell && this.cells % 2 === 1) pieces.unshift(PADDING);
    this.cells += pieces.length;
    return inPieces(pieces);
  }

  private takeRegisters(pieces: readonly Piece[]): boolean {
    const floats = pieces.filter((piece) => isFloatClass(piece.type)).length;
    const integers = pieces.length - floats;
    if (this.floats + floats > ARGUMENT_COUNT || (integers > 0 && this.cells >= ARGUMENT_COUNT))
      return false;
    this.floats += floats;
    this.cells += integers;
    return true;
  }
}

export function planSignature({
  parameters,
  results,
  fixedCount,
}: Signature): SignaturePlan | null {
  const isSimple = (parameter: Parameter): boolean =>
    parameter.type <= Type.Ptr && isPlain(parameter);
  if (parameters.every(isSimple) && results.every(isPlain)) return null;
  const result = results.length === 1 ? new Planner().plan(results[0], true) : DIRECT;
  const planner = new Planner();
  if (result === BY_REFERENCE) planner.plan(scalar(Type.Ptr), true);
  const passings = parameters.map((parameter, index) =>
    planner.plan(parameter, fixedCount === NOT_VARIADIC || index < fixedCount),
  );
  const isUnchanged = result === DIRECT && passings.every((passing) => passing === DIRECT);
  return isUnchanged ? null : { parameters: passings, result };
}
