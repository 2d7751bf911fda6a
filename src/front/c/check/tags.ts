/** Declares structs, unions and enumerations, and checks what they hold. */
import type { Attributes } from "../attributes.ts";
import type { NameId } from "../lex/names.ts";
import { Attribute, type Constant, DeclarationKind } from "../tree/declarations.ts";
import type { Expr, Integer } from "../tree/expressions.ts";
import { sameContents } from "../types/compatible.ts";
import { type Field, layOutRecord } from "../types/layout.ts";
import { quoteType } from "../types/spell.ts";
import {
  isAtomic,
  isComplete,
  isInteger,
  Tag,
  type Type,
  TypeKind,
  UNKNOWN,
} from "../types/type.ts";
import { copyRepresentation } from "../types/variants.ts";
import type { Checker } from "./checker.ts";
import { checkRedeclaration } from "./declarations.ts";
import { integerModeSize } from "./derived-types.ts";
import { requireInteger } from "./evaluate.ts";
import { fits } from "./integers.ts";
import { layOutVariableRecord } from "./variable-records.ts";

export type TagUse = "reference" | "declaration" | "definition";

export interface TaggedType {
  readonly type: Type;
  readonly tag: Tag;
}

/** Finds or declares a tag. A definition always gets one that is incomplete. */
export function resolveTag(
  checker: Checker,
  keyword: Tag["keyword"],
  name: NameId,
  position: number,
  use: TagUse,
): TaggedType {
  const { tags, depth } = checker;
  const text = checker.names.text(name);
  const found = use === "reference" ? tags.find(name) : tags.findAt(name, depth);
  let original: Tag | null = null;
  if (found?.tag != null) {
    const { tag } = found;
    if (tag.keyword !== keyword) {
      const message = `use of '${text}' with tag type that does not match previous declaration`;
      checker.conflict(position, message, tag.position, "declaration");
    } else if (use !== "definition" || !(tag.isComplete || tag.isBeingDefined)) {
      if (use === "definition") tag.position = position;
      checker.refer(position, tag, use !== "reference");
      return { type: found, tag };
    } else if (checker.isC23 && tag.isComplete) {
      original = tag;
    } else {
      checker.conflict(position, `redefinition of '${keyword} ${text}'`, tag.position);
    }
  }
  const tag = new Tag(keyword, text, position);
  tag.original = original?.original ?? original;
  const type = checker.types.taggedType(tag);
  if (name !== 0) {
    tags.bind(name, type, depth);
    checker.refer(position, tag, true);
  }
  return { type, tag };
}

/** In C23 a tag may be defined again with the same contents, in the same scope or an inner one. */
function checkRepeatedDefinition(checker: Checker, tag: Tag, outer: Tag | null): void {
  if (tag.original !== null) {
    if (sameContents(tag, tag.original)) return;
    const message = `redefinition of '${tag.keyword} ${tag.name}' with different contents`;
    checker.conflict(tag.position, message, tag.original.position);
  } else if (checker.isC23 && outer?.isComplete === true && outer !== tag) {
    tag.original = outer.original ?? outer;
    if (!sameContents(tag, outer)) tag.original = null;
  }
}

function bitFieldProblem(name: string, type: Type, width: Integer): string {
  const what = name === "" ? "anonymous bit-field" : `bit-field '${name}'`;
  if (!isInteger(type) || isAtomic(type)) return `${what} has invalid type ${quoteType(type)}`;
  if (width < 0) return `${what} has negative width (${width})`;
  if (width === 0 && name !== "") return `named ${what} has zero width`;
  if (width <= type.bits) return "";
  return `width of ${what} (${width} bits) exceeds the width of its type (${type.bits} bits)`;
}

export function checkField(
  checker: Checker,
  name: string,
  position: number,
  declared: Type,
  widthExpr: Expr | null,
  attributes: Attributes,
): Field {
  let type = declared;
  if (type.kind === TypeKind.Function) {
    type = checker.typeError(position, `field '${name}' declared as a function`);
  } else if (type.sizeVariable !== null && (checker.body === null || checker.isInPrototype)) {
    type = checker.typeError(position, `field '${name}' has a variable size outside a function`);
  } else if (type.sizeVariable !== null && name === "") {
    type = checker.typeError(position, "an anonymous member of variable size is not supported");
  } else if (!isComplete(type) && type.kind !== TypeKind.Array) {
    type = checker.typeError(position, `field '${name}' has incomplete type ${quoteType(type)}`);
  }
  let width = widthExpr === null ? null : requireInteger(checker, widthExpr);
  if (width !== null) {
    const problem = type.kind === TypeKind.Error ? "" : bitFieldProblem(name, type, width);
    if (problem !== "") checker.error(position, problem);
    if (problem !== "" || type.kind === TypeKind.Error) width = null;
  }
  const isPacked = (attributes.flags & Attribute.Packed) !== 0;
  const { align } = attributes;
  return { name, position, type, width: width === null ? null : Number(width), align, isPacked };
}

function checkFieldList(checker: Checker, tag: Tag, fields: readonly Field[]): void {
  const positions = new Map<string, number>();
  const declare = (name: string, position: number): void => {
    const previous = positions.get(name);
    if (previous === undefined) positions.set(name, position);
    else checker.conflict(position, `duplicate member '${name}'`, previous, "declaration");
  };
  fields.forEach(({ name, position, type }, index) => {
    if (name !== "") declare(name, position);
    else
      for (const inner of type.tag?.membersByName.values() ?? [])
        declare(inner.name, inner.position);
    if (type.size !== UNKNOWN || type.sizeVariable !== null) return;
    if (tag.keyword === "union") {
      checker.error(position, `flexible array member '${name}' in a union is not allowed`);
    } else if (index !== fields.length - 1) {
      checker.error(position, `flexible array member '${name}' is not at the end of its struct`);
    } else if (index === 0) {
      checker.error(position, `flexible array member '${name}' in an otherwise empty struct`);
    }
  });
}

/** `outer` is the tag that had this name where the definition started. */
export function completeRecord(
  checker: Checker,
  { type, tag }: TaggedType,
  fields: readonly Field[],
  attributes: Attributes,
  outer: Tag | null,
): void {
  const { flags, lastAlign: align } = attributes;
  checkFieldList(checker, tag, fields);
  for (const each of tag.incompleteTypes) {
    each.mayAlias ||= (flags & Attribute.MayAlias) !== 0;
    each.isTransparent ||= tag.keyword === "union" && (flags & Attribute.TransparentUnion) !== 0;
  }
  const isPacked = (flags & Attribute.Packed) !== 0;
  const options = {
    isPacked,
    align,
    pragmaPack: checker.pragmaPack,
    unnamedBitFieldsAlign: checker.options.target.unnamedBitFieldsAlign,
  };
  if (fields.every((field) => field.type.sizeVariable === null)) layOutRecord(tag, fields, options);
  else layOutVariableRecord(checker, tag, fields, options);
  if (type.size > checker.types.largestObject)
    checker.error(tag.position, `${quoteType(type)} is too large`);
  for (const member of tag.members) checker.refer(member.position, member, true);
  checkRepeatedDefinition(checker, tag, outer);
}

/** Completes the types of an enumeration as the integer that holds it. */
export function setUnderlyingType(tag: Tag, underlying: Type): void {
  for (const type of tag.incompleteTypes.splice(0)) copyRepresentation(type, underlying);
}

/** `valueType` is the type of the expression or the previous enumerator that gave the value. */
export function declareEnumerator(
  checker: Checker,
  { type: enumeration, tag }: TaggedType,
  name: NameId,
  position: number,
  value: Integer,
  valueType: Type,
): Constant {
  const { types } = checker;
  const text = checker.names.text(name);
  const isFixed = enumeration.size !== UNKNOWN;
  const candidates = [types.int, valueType.plain, types.longLong, types.unsignedLongLong];
  let type = (isFixed ? [enumeration] : candidates).find((each) => fits(value, each));
  type ??= checker.typeError(position, `the value of '${text}' does not fit its enumeration`);
  const constant: Constant = {
    kind: DeclarationKind.Constant,
    name: text,
    position,
    type,
    value,
    tag,
    mayBeUnused: false,
  };
  if (tag.original === null) checkRedeclaration(checker, name, position);
  checker.bind(name, constant, position);
  tag.constants.push(constant);
  return constant;
}

function chooseUnderlyingType(checker: Checker, tag: Tag, attributes: Attributes): Type {
  const { types } = checker;
  const isSigned = tag.constants.some((constant) => constant.value < 0);
  const isShort =
    (attributes.flags & Attribute.Packed) !== 0 || checker.options.shortEnums === true;
  const least = integerModeSize(checker, attributes.mode) || (isShort ? 1 : types.int.size);
  for (let size = least; ; size *= 2) {
    const type = types.integerOfSize(size, isSigned);
    if (type === undefined) return types.int128;
    if (tag.constants.every((constant) => fits(constant.value, type))) return type;
  }
}

export function completeEnumeration(
  checker: Checker,
  { type, tag }: TaggedType,
  attributes: Attributes,
  outer: Tag | null,
): void {
  if (type.size === UNKNOWN) {
    setUnderlyingType(tag, chooseUnderlyingType(checker, tag, attributes));
    const { int } = checker.types;
    const widensAll = checker.isC23 && tag.constants.some((constant) => constant.type !== int);
    for (const constant of tag.constants) {
      if (widensAll || constant.type !== int) constant.type = type;
    }
  }
  tag.isComplete = true;
  checkRepeatedDefinition(checker, tag, outer);
}
