/**
 * The flags of `Load`, `Store`, `Copy` and `Fill`: what the source language promises about an
 * access. Zero promises nothing, and is always correct for an access that is not volatile.
 */

export enum Access {
  Plain = 0,
  Volatile = 1,
  /** The address must be a multiple of the size. Only on the way to src/opt/checked, which clears it. */
  Aligned = 1 << 15,
  /** From then on, the same bit marks a volatile load of the address's shadow; see `expandShadows`. */
  Shadow = Aligned,
}

/** Accesses of two different classes never touch the same bytes, unless one is `Any`. */
export enum AliasClass {
  /** Bytes through a pointer, union members, `may_alias` types, and all without strict aliasing. */
  Any,
  /** A character or `_Bool` that is itself a member of a struct. */
  ByteMember,
  BitField,
  Short,
  Int,
  Long,
  Float,
  Double,
  Pointer,
}

export const CLASS_SHIFT = 1;
export const CLASS_MASK = 15;
export const MEMBER_SHIFT = 5;
const MEMBER_TAGS = 1023;

/**
 * The flags of an access of the given class. `memberOffset` is its offset in the innermost struct
 * when it names a scalar member directly, and -1 otherwise. Members at different offsets do not
 * alias; the struct's identity is left out so that structs with a common prefix still do.
 */
export function typedAccess(aliasClass: AliasClass, memberOffset: number): number {
  if (aliasClass === AliasClass.Any) return Access.Plain;
  const member = memberOffset < 0 ? 0 : 1 + (memberOffset % MEMBER_TAGS);
  return (aliasClass << CLASS_SHIFT) | (member << MEMBER_SHIFT);
}

export function aliasClassOf(access: number): AliasClass {
  return (access >> CLASS_SHIFT) & CLASS_MASK;
}

/** Whether the two accesses' types allow them to touch the same bytes. */
export function typesMayAlias(one: number, other: number): boolean {
  const oneClass = aliasClassOf(one);
  const otherClass = aliasClassOf(other);
  if (oneClass === AliasClass.Any || otherClass === AliasClass.Any) return true;
  if (oneClass !== otherClass) return false;
  const oneMember = one >> MEMBER_SHIFT;
  const otherMember = other >> MEMBER_SHIFT;
  return oneMember === 0 || otherMember === 0 || oneMember === otherMember;
}
