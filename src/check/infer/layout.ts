/** What lowering needs to know of types. */
import { isInteger, membersOf, type Type, TypeKind } from "../../front/c/types/type.ts";
import { Range } from "./routine.ts";

/** A larger struct is copied as a whole, and what it holds is forgotten. */
const MOST_SCALARS = 12;

export interface Scalar {
  readonly offset: number;
  readonly size: number;
  readonly type: Type;
}

/** Whether values of the type are handled by their address. */
export function isAggregate({ kind }: Type): boolean {
  return kind === TypeKind.Complex || (kind > TypeKind.Void && kind !== TypeKind.Function);
}

export function rangeOf(type: Type): Range {
  if (type.kind === TypeKind.Bool) return Range.Boolean;
  const isUnsigned = type.kind === TypeKind.Pointer || (isInteger(type) && !type.isSigned);
  return isUnsigned || isAggregate(type) ? Range.Unsigned : Range.Signed;
}

/** The scalars that make up a small struct, or null. A union counts as a member that fills it. */
export function scalarsOf(whole: Type): Scalar[] | null {
  const scalars: Scalar[] = [];
  const add = (type: Type, offset: number): boolean => {
    if (!isAggregate(type)) return scalars.push({ offset, size: type.size, type }) <= MOST_SCALARS;
    const members = membersOf(type);
    if (type.kind === TypeKind.Union) {
      const filling = members.find(
        (member) => member.type.size === type.size && !isAggregate(member.type),
      );
      return filling !== undefined && add(filling.type, offset);
    }
    return (
      type.kind === TypeKind.Struct &&
      members.every(
        (member) => member.bitField === null && add(member.type, offset + member.offset),
      )
    );
  };
  return add(whole, 0) ? scalars : null;
}
