/** What an editor learns as a unit is read. Names count even in code that is wrong, or folded away. */
import type { Declaration, Label } from "../tree/declarations.ts";
import type { Member, Tag, Type } from "../types/type.ts";
import type { Scopes } from "./scopes.ts";

/** What a name can stand for. */
export type Referent = Declaration | Member | Tag | Label;

export interface OpenScopes {
  readonly ordinary: Scopes<Declaration>;
  readonly tags: Scopes<Type>;
}

export interface Observer {
  refer(position: number, target: Referent, isDeclaration: boolean): void;
  /** The name at `position` is looked for among the members of `type`. */
  select?(position: number, type: Type): void;
  /** The tokens have run out. This is said once for each open construct, the innermost first. */
  end?(scopes: OpenScopes): void;
}
