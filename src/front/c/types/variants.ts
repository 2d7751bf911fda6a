/** Copies of a type that differ in qualifiers, name or attributes, but not in what they hold. */
import { isRecord, Qualifier, Type, TypeKind, UNKNOWN } from "./type.ts";

const LARGEST_ATOMIC = 16;

/** Gives `type` the size, alignment and value range of `source`. */
export function copyRepresentation(type: Type, source: Type): void {
  type.kind = source.kind;
  type.size = source.size;
  type.align = source.align;
  type.isSigned = source.isSigned;
  type.bits = source.bits;
  type.rank = source.rank;
}

/** A copy for the caller to adjust. It has the same `plain`, and is completed along with it. */
export function variantOf(source: Type): Type {
  const type = new Type(source.kind, source.size, source.align);
  copyRepresentation(type, source);
  type.qualifiers = source.qualifiers;
  type.plain = source.plain;
  if (source.base !== source) type.base = source.base;
  type.name = source.name;
  type.format = source.format;
  type.length = source.length;
  type.sizeVariable = source.sizeVariable;
  type.parameters = source.parameters;
  type.isVariadic = source.isVariadic;
  type.hasPrototype = source.hasPrototype;
  type.isMsAbi = source.isMsAbi;
  type.tag = source.tag;
  type.isTransparent = source.isTransparent;
  type.mayAlias = source.mayAlias;
  type.ownership = source.ownership;
  if (source.tag !== null && source.size === UNKNOWN) source.tag.incompleteTypes.push(type);
  return type;
}

/** A new pointer, array, vector or function type like `source`, built on another base. */
export function withBase(source: Type, base: Type): Type {
  const type = variantOf(source);
  type.base = base;
  type.name = "";
  type.plain = type;
  if (source.kind === TypeKind.Array) type.qualifiers = base.qualifiers;
  else if (source.qualifiers !== 0) type.plain = withBase(source.plain, base);
  return type;
}

/** Atomic objects that one instruction can access are aligned for it. */
export function alignAtomic(type: Type): void {
  const { size } = type;
  const isPowerOfTwo = size > 0 && size <= LARGEST_ATOMIC && (size & (size - 1)) === 0;
  if (isPowerOfTwo && (type.qualifiers & Qualifier.Atomic) !== 0) {
    type.align = Math.max(type.align, size);
  }
}

/** Adds qualifiers; for an array, to its elements. */
export function qualified(source: Type, qualifiers: number): Type {
  const added = qualifiers & ~source.qualifiers;
  if (added === 0 || source.kind === TypeKind.Error) return source;
  if (source.kind === TypeKind.Array) return withBase(source, qualified(source.base, added));
  if (added === Qualifier.Const && source.withConst !== null) return source.withConst;
  const type = variantOf(source);
  type.qualifiers |= added;
  alignAtomic(type);
  if (added === Qualifier.Const) source.withConst = type;
  return type;
}

/** Like `type.plain`, but it also takes the qualifiers off an array's elements. */
export function unqualified(type: Type): Type {
  if (type.kind !== TypeKind.Array || type.qualifiers === 0) return type.plain;
  return withBase(type, unqualified(type.base));
}

/** Whether something inside a struct or union is `const`, so that it cannot be assigned whole. */
export function holdsConst(type: Type): boolean {
  let element = type;
  while (element.kind === TypeKind.Array) element = element.base;
  if ((element.qualifiers & Qualifier.Const) !== 0) return true;
  return isRecord(element) && element.tag?.hasConstMember === true;
}

/** A type through which any object may be accessed. */
export function aliasing(source: Type): Type {
  const type = variantOf(source);
  type.mayAlias = true;
  return type;
}

/** Gives a set of `Ownership`s to a pointer, to an array's elements or to a function's result. */
export function annotated(source: Type, ownership: number): Type {
  if (ownership === 0) return source;
  if (source.kind === TypeKind.Array || source.kind === TypeKind.Function) {
    return withBase(source, annotated(source.base, ownership));
  }
  const type = variantOf(source);
  type.ownership |= ownership;
  return type;
}

/** A type for objects that may be aligned to no more than `align`. */
export function loosened(source: Type, align: number): Type {
  if (align >= source.align) return source;
  const isArray = source.kind === TypeKind.Array;
  const type = isArray ? withBase(source, loosened(source.base, align)) : variantOf(source);
  type.align = align;
  return type;
}
