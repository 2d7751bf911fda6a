/** What names stand for: everything that C declares, and macros. */
import type { Referent } from "../front/c/check/observer.ts";
import { Macro } from "../front/c/preprocess/macro.ts";
import {
  type Declaration,
  DeclarationKind,
  Declared,
  Label,
} from "../front/c/tree/declarations.ts";
import { type Member, Tag, TypeKind } from "../front/c/types/type.ts";
import type { NameSpace } from "./words.ts";

export type Entity = Referent | Macro;

export type EntityKind =
  | "macro"
  | "function"
  | "variable"
  | "local"
  | "typedef"
  | "constant"
  | "member"
  | "label"
  | Tag["keyword"];

export function isDeclaration(entity: Entity): entity is Declaration {
  return "kind" in entity;
}

export function isMember(entity: Entity): entity is Member {
  return "bitField" in entity;
}

export function kindOf(entity: Entity): EntityKind {
  if (entity instanceof Macro) return "macro";
  if (entity instanceof Tag) return entity.keyword;
  if (entity instanceof Label) return "label";
  if (isMember(entity)) return "member";
  switch (entity.kind) {
    case DeclarationKind.Local:
      return "local";
    case DeclarationKind.Typedef:
      return "typedef";
    case DeclarationKind.Constant:
      return "constant";
    case DeclarationKind.Global:
      return entity.type.kind === TypeKind.Function ? "function" : "variable";
  }
}

export function spaceOf(entity: Entity): NameSpace {
  const kind = kindOf(entity);
  return entity instanceof Tag ? "tag" : kind === "member" || kind === "label" ? kind : "ordinary";
}

/** It is the same thing in every file that names it. */
export function isExternal(entity: Entity): boolean {
  return isDeclaration(entity) && entity.kind === DeclarationKind.Global && entity.isExternal;
}

/** Only one function can name it. */
export function isLocal(entity: Entity): boolean {
  return kindOf(entity) === "local" || entity instanceof Label;
}

/** False if its body, its storage or its members are in another unit. */
export function isDefined(entity: Entity): boolean {
  if (entity instanceof Tag) return entity.isComplete;
  if (!isDeclaration(entity) || entity.kind !== DeclarationKind.Global) return true;
  return entity.isTentative || (entity.declared & Declared.Defined) !== 0;
}

/**
 * Equal for the objects that stand for one thing in a unit. A macro or a typedef may be defined again,
 * and a member of an anonymous struct has a copy in the struct around it.
 */
export function identityOf(entity: Entity): unknown {
  if (entity instanceof Macro) return entity.name;
  if (isMember(entity)) return `member ${entity.position}`;
  return kindOf(entity) === "typedef" ? `typedef ${entity.name}` : entity;
}
