/** Decorators. Lowering gathers them, and runtime/js/language/decorators.ts calls them. */
import type * as t from "@babel/types";
import { Dynamic } from "../../../ir/dynamic.ts";
import { NO_BLOCK, type Value } from "../../../ir/ids.ts";
import { decoratorsOf, storageOf } from "../parse/accessors.ts";
import { type Binding, type ClassScopes, DECORATIONS } from "../scopes/model.ts";
import { lowerCallee } from "./calls.ts";
import type { Context } from "./context.ts";
import { readHidden, readVariable, writeVariable } from "./variables.ts";

const METHOD_KINDS: Readonly<Record<string, string>> = {
  method: "method",
  get: "getter",
  set: "setter",
};

/** A receiver and then a function for each. */
export function lowerDecorators(context: Context, node: t.Node): Value[] {
  return decoratorsOf(node).flatMap((decorator) => {
    const { receiver, callee } = lowerCallee(context, decorator, decorator.expression, NO_BLOCK);
    return [receiver, callee];
  });
}

/** The variables that hold a private member's method or getter, and its setter. */
function privateFunctions(context: Context, member: t.Node): (Binding | undefined)[] {
  if (member.type !== "ClassPrivateMethod") return [undefined, undefined];
  const methods = context.analysis.privateMethods.get(
    context.scope.binding(`#${member.key.id.name}`),
  );
  const isWhole = storageOf(member) !== undefined;
  return [
    member.kind !== "set" || isWhole ? (methods?.method ?? methods?.get) : undefined,
    member.kind === "set" ? methods?.set : undefined,
  ];
}

/** Notes a member that has just been defined, with the values of its decorators. */
export function noteDecorated(
  context: Context,
  member: t.Node,
  key: Value,
  decorators: Value[],
): void {
  if (decorators.length === 0 || !("static" in member) || !("key" in member)) return;
  const { builder } = context;
  const kind = storageOf(member)
    ? "accessor"
    : "kind" in member
      ? METHOD_KINDS[member.kind ?? ""]
      : "field";
  context.runtime(
    "addDecorated",
    readHidden(context, DECORATIONS),
    context.constant(kind),
    builder.flag(member.static === true),
    context.emitWith(Dynamic.MakeList, decorators),
    key,
    builder.tagged(member.key.type === "PrivateName" ? `#${member.key.id.name}` : undefined),
    ...privateFunctions(context, member).map((held) =>
      held ? readVariable(context, held) : context.undefined(),
    ),
  );
}

/** Gives the class, or what its own decorators put in its place. */
export function applyDecorators(
  context: Context,
  scopes: ClassScopes,
  maker: Value,
  prototype: Value,
  decorators: Value[],
): Value {
  const { builder } = context.at(scopes.node);
  const all = readHidden(context, DECORATIONS);
  const result = context.runtime(
    "applyDecorators",
    all,
    maker,
    prototype,
    context.emitWith(Dynamic.MakeList, decorators),
  );
  for (const [member, index] of scopes.decorated ?? []) {
    for (const [half, held] of privateFunctions(context, member).entries()) {
      if (held === undefined) continue;
      const closure = context.runtime(
        "decoratedFunction",
        all,
        builder.int(index),
        builder.flag(half === 1),
      );
      writeVariable(context, held, closure);
    }
  }
  return result;
}

/** Calls a runtime function on what is known of a member, or of the class, if it is decorated. */
export function callForDecorated(
  context: Context,
  scopes: ClassScopes,
  node: t.Node,
  name: string,
  ...values: Value[]
): Value | undefined {
  const index = scopes.decorated?.get(node);
  if (index === undefined) return undefined;
  return context.runtime(
    name,
    readHidden(context, DECORATIONS),
    context.builder.int(index),
    ...values,
  );
}
