/** Compatible and composite types (C17 6.2.7). The error type is compatible with everything. */
import { isBitInt } from "./table.ts";
import { isAtomic, type Member, type Tag, type Type, TypeKind, UNKNOWN } from "./type.ts";
import { withBase } from "./variants.ts";

export function compatible(first: Type, second: Type): boolean {
  if (first === second || first.kind === TypeKind.Error || second.kind === TypeKind.Error) {
    return true;
  }
  return first.qualifiers === second.qualifiers && compatibleUnqualified(first, second);
}

/** Compatibility, leaving aside the qualifiers of the types themselves. */
export function compatibleUnqualified(first: Type, second: Type): boolean {
  if (first.plain === second.plain) return true;
  if (first.kind !== second.kind) {
    return first.kind === TypeKind.Error || second.kind === TypeKind.Error;
  }
  switch (first.kind) {
    case TypeKind.Bool:
    case TypeKind.Integer:
      if (first.tag !== null && second.tag !== null) return sameTag(first.tag, second.tag);
      // An enumeration is compatible with the integer that holds it.
      if (first.tag === null && second.tag === null) return false;
      return first.rank === second.rank && first.isSigned === second.isSigned;
    case TypeKind.Pointer:
      // Only `nullptr_t` is a plain pointer with a name.
      return first.plain.name === second.plain.name && compatible(first.base, second.base);
    case TypeKind.Array:
    case TypeKind.Vector:
      if (first.length !== second.length && first.length !== UNKNOWN && second.length !== UNKNOWN) {
        return false;
      }
      return compatibleUnqualified(first.base, second.base);
    case TypeKind.Function:
      return compatibleFunctions(first, second);
    case TypeKind.Struct:
    case TypeKind.Union:
      return first.tag !== null && second.tag !== null && sameTag(first.tag, second.tag);
    default:
      return false;
  }
}

function sameTag(first: Tag, second: Tag): boolean {
  return (first.original ?? first) === (second.original ?? second);
}

function sameMember(first: Member, second: Member): boolean {
  if (first.name !== second.name || first.offset !== second.offset) return false;
  if (first.bitField?.width !== second.bitField?.width) return false;
  const firstTag = first.type.tag;
  const secondTag = second.type.tag;
  if (firstTag?.name === "" && secondTag?.name === "") return sameContents(firstTag, secondTag);
  return compatible(first.type, second.type);
}

/** Whether two definitions of a tag agree, which in C23 makes them the same type. */
export function sameContents(first: Tag, second: Tag): boolean {
  const values = new Map(second.constants.map((constant) => [constant.name, constant.value]));
  return (
    first.keyword === second.keyword &&
    first.members.length === second.members.length &&
    first.members.every((member, index) => sameMember(member, second.members[index])) &&
    first.constants.length === values.size &&
    first.constants.every((constant) => values.get(constant.name) === constant.value)
  );
}

/** Whether an argument of this type is widened when it is passed without a prototype. */
function isPromotable(type: Type): boolean {
  if (type.kind === TypeKind.Float) return type.plain.name === "float";
  return type.kind <= TypeKind.Integer && type.bits < 32 && !isBitInt(type);
}

function compatibleParameters(first: Type, second: Type): boolean {
  if (isAtomic(first) === isAtomic(second) && compatibleUnqualified(first, second)) return true;
  const [union, other] = first.isTransparent ? [first, second] : [second, first];
  if (!union.isTransparent || union.tag === null) return false;
  return union.tag.members.some((member) => compatibleUnqualified(member.type, other));
}

function compatibleFunctions(first: Type, second: Type): boolean {
  if (first.isMsAbi !== second.isMsAbi) return false;
  if (!compatibleUnqualified(first.base, second.base)) return false;
  if (!first.hasPrototype || !second.hasPrototype) {
    const prototype = first.hasPrototype ? first : second;
    return !prototype.isVariadic && !prototype.parameters.some(isPromotable);
  }
  const count = first.parameters.length;
  if (first.isVariadic !== second.isVariadic || count !== second.parameters.length) return false;
  for (let index = 0; index < count; index++) {
    if (!compatibleParameters(first.parameters[index], second.parameters[index])) return false;
  }
  return true;
}

/** The type that has all that is known from two compatible ones; `first`, if that is enough. */
export function composite(first: Type, second: Type): Type {
  if (first === second || first.kind !== second.kind) return first;
  const { kind } = first;
  if (kind !== TypeKind.Pointer && kind !== TypeKind.Array && kind !== TypeKind.Function) {
    return first;
  }
  const base = composite(first.base, second.base);
  const secondSaysMore =
    kind === TypeKind.Array
      ? first.size === UNKNOWN && (second.size !== UNKNOWN || first.sizeVariable === null)
      : second.hasPrototype && !first.hasPrototype;
  const fuller = secondSaysMore ? second : first;
  return base === fuller.base ? fuller : withBase(fuller, base);
}
