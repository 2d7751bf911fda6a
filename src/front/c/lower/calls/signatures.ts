/** Describes C's parameters and results in the IR's terms, which no calling convention colours. */
import {
  Convention,
  Extension,
  LARGEST_DESCRIBED_AGGREGATE,
  type Leaf,
  NOT_VARIADIC,
  type Parameter,
  type Signature,
  scalar,
} from "../../../../ir/signature.ts";
import { integerOfSize, isFloat, isVector, Type } from "../../../../ir/types.ts";
import { type Type as CType, isInteger, type Member, TypeKind } from "../../types/type.ts";
import { irType, isInMemory, pieceType, VECTOR_SIZE } from "../types.ts";

/** Remembers descriptions, since a unit passes the same few types over and over. */
export class Signatures {
  private readonly parameters = new Map<CType, Parameter>();
  private readonly prototypes = new Map<CType, Signature>();

  /** For a function type with a prototype and no `...`. */
  ofPrototype(type: CType): Signature {
    let signature = this.prototypes.get(type);
    if (signature === undefined) {
      signature = this.describe(type.base, type.parameters, NOT_VARIADIC, type.isMsAbi);
      this.prototypes.set(type, signature);
    }
    return signature;
  }

  describe(
    result: CType,
    parameters: readonly CType[],
    fixedCount = NOT_VARIADIC,
    isMsAbi = false,
  ): Signature {
    return {
      parameters: parameters.map((type) => this.parameter(type)),
      results: result.kind === TypeKind.Void ? [] : [this.parameter(result)],
      fixedCount,
      convention: isMsAbi ? Convention.Microsoft : Convention.Default,
    };
  }

  private parameter(type: CType): Parameter {
    let parameter = this.parameters.get(type.plain);
    if (parameter === undefined) {
      parameter = describeParameter(type.plain);
      this.parameters.set(type.plain, parameter);
    }
    return parameter;
  }
}

function describeParameter(type: CType): Parameter {
  if (!isInMemory(type)) {
    const extension = type.isSigned ? Extension.Sign : Extension.Zero;
    return scalar(irType(type), isInteger(type) && type.size < 4 ? extension : Extension.None);
  }
  const leaves: Leaf[] = [];
  if (type.size <= LARGEST_DESCRIBED_AGGREGATE) collectLeaves(type, 0, leaves);
  const isComplex = type.kind === TypeKind.Complex;
  const isUniform = leaves.length > 0 && uniformKind(type) !== MIXED;
  const aggregate = {
    size: type.size,
    alignment: type.align,
    leaves,
    isComplex,
    isUniform,
    isFlat: leaves.length > 0 && countNumbers(type) <= 2,
    memberAlignment: memberAlignment(type),
  };
  return { type: Type.Ptr, extension: Extension.None, aggregate };
}

const MIXED = "mixed";

/** Names the one kind of float or vector in a type; the empty string if it holds nothing. */
function uniformKind(type: CType): string {
  if (type.kind === TypeKind.Vector)
    return type.size === 8 || type.size === VECTOR_SIZE ? `vector ${type.size}` : MIXED;
  if (!isInMemory(type)) return isFloat(irType(type)) ? `float ${type.size}` : MIXED;
  // An array of empty structs holds nothing, whereas one of no length spoils the whole.
  if (type.tag === null) return type.size > 0 || type.length > 0 ? uniformKind(type.base) : MIXED;
  const kinds = new Set(
    [...type.tag.members, ...type.tag.padding].map((member) => uniformKind(member.type)),
  );
  kinds.delete("");
  return kinds.size > 1 ? MIXED : ([...kinds][0] ?? "");
}

/** How many plain numbers a type holds; infinitely many if it holds anything else. */
function countNumbers(type: CType): number {
  if (type.size <= 0) return 0;
  if (type.kind === TypeKind.Vector || type.tag?.keyword === "union") return Infinity;
  if (!isInMemory(type)) return type.size <= 8 && irType(type) !== Type.Ptr ? 1 : Infinity;
  if (type.tag === null) return (type.size / type.base.size) * countNumbers(type.base);
  return [...type.tag.members, ...type.tag.padding].reduce(
    (count, { type, bitField }) =>
      count + (bitField !== null && bitField.width <= 64 ? 1 : countNumbers(type)),
    0,
  );
}

function memberAlignment({ tag, align }: CType): number {
  if (tag === null) return align;
  return [...tag.members, ...tag.padding].reduce(
    (most, member) => Math.max(most, member.bitField === null ? member.align : member.type.align),
    1,
  );
}

function collectLeaves(type: CType, offset: number, leaves: Leaf[]): void {
  if (type.size <= 0) return;
  if (!isInMemory(type)) {
    leaves.push({ offset, type: irType(type) });
  } else if (type.kind === TypeKind.Vector && type.size < VECTOR_SIZE) {
    // A 64-bit vector travels as a `double` does, and a shorter one as an integer.
    leaves.push({ offset, type: type.size === 8 ? Type.F64 : integerOfSize(type.size) });
  } else if (type.kind === TypeKind.Vector && isVector(pieceType(type))) {
    for (let at = 0; at < type.size; at += VECTOR_SIZE) {
      leaves.push({ offset: offset + at, type: pieceType(type) });
    }
  } else if (type.tag === null) {
    for (let at = 0; at < type.size; at += type.base.size) {
      collectLeaves(type.base, offset + at, leaves);
    }
  } else {
    for (const member of type.tag.members) collectMember(member, offset, leaves);
    for (const member of type.tag.padding) collectMember(member, offset, leaves);
  }
}

function collectMember(member: Member, recordOffset: number, leaves: Leaf[]): void {
  const { bitField } = member;
  const offset = recordOffset + member.offset;
  if (bitField === null) {
    collectLeaves(member.type, offset, leaves);
    return;
  }
  for (let byte = bitField.shift >> 3; byte * 8 < bitField.shift + bitField.width; byte++) {
    leaves.push({ offset: offset + byte, type: Type.I8 });
  }
}
