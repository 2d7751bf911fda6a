/** Which members a file uses of a whole module that it holds. Undefined means that it may use any. */
import type * as t from "@babel/types";
import { constantKey } from "../parse/nodes.ts";
import type { Binding } from "../scopes/model.ts";
import type { Walker } from "../scopes/walker.ts";
import type { Unit } from "./unit.ts";

/** The name that follows a node after a dot. */
export function memberAfter({ source }: Walker, node: t.Node | undefined): string | undefined {
  return node && /^\s*\??\.([\w$]+)/.exec(source.textAfter(node))?.[1];
}

export function membersUsed(walker: Walker, binding: Binding): Set<string> | undefined {
  const names = binding.references.map((reference) =>
    memberAfter(walker, walker.uses.get(reference)),
  );
  const isKnown =
    !binding.isExposed &&
    !binding.isExported &&
    names.every((name) => name !== undefined && name !== "hasOwnProperty");
  return isKnown ? new Set(names as string[]) : undefined;
}

/** What a call's result is declared as at the top level, as in `const pattern = call`. */
function patternGiven({ code: { node } }: Unit, call: t.Node): t.Node | undefined {
  for (const statement of node.type === "Program" ? node.body : []) {
    const found =
      statement.type === "VariableDeclaration" &&
      statement.declarations.find(({ init }) => init === call);
    if (found) return found.id;
  }
  return undefined;
}

export function variableGiven(unit: Unit, call: t.Node): Binding | undefined {
  const pattern = patternGiven(unit, call);
  return pattern?.type === "Identifier" ? unit.code.body.bindings.get(pattern.name) : undefined;
}

export function membersRequired(unit: Unit, walker: Walker, call: t.Node): Set<string> | undefined {
  const variable = variableGiven(unit, call);
  if (variable !== undefined) return membersUsed(walker, variable);
  const pattern = patternGiven(unit, call);
  const names =
    pattern?.type === "ObjectPattern"
      ? pattern.properties.map((each) =>
          each.type === "ObjectProperty" ? constantKey(each.key, each.computed) : undefined,
        )
      : [memberAfter(walker, call)];
  return names.includes(undefined) ? undefined : new Set(names as string[]);
}
