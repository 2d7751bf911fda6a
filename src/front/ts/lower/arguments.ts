/**
 * The `arguments` object. Most functions only count their arguments, index them or pass them to
 * `apply`, so where it can, the variable holds the bare list until something needs the object.
 */
import type * as t from "@babel/types";
import type { Value } from "../../../ir/ids.ts";
import { constantKey, isMember, type Member } from "../parse/nodes.ts";
import { type Binding, expected, type FunctionScopes, Use } from "../scopes/model.ts";
import type { Context } from "./context.ts";
import { lowerExpression } from "./expressions.ts";
import { holderOf, readVariable, writeVariable } from "./variables.ts";

/** Empty for one that is not a plain name. */
function parameterNames({ node }: FunctionScopes): string[] {
  return "params" in node
    ? node.params.map((one) => (one.type === "Identifier" ? one.name : ""))
    : [];
}

/** What the object's `callee` is, or undefined if reading that throws. */
function calleeOf(context: Context): Value {
  const { code } = context;
  const isRestricted = code.parameters.isStrict || parameterNames(code).includes("");
  return isRestricted ? context.undefined() : context.callee;
}

export function bindArguments(context: Context, list: Value): void {
  const { code, builder } = context;
  if (!code.argumentsObject?.isUsed) return;
  const held = code.hasLazyArguments
    ? list
    : context.runtime("argumentsObjectOf", list, calleeOf(context));
  writeVariable(context, code.argumentsObject, held);
  const names = code.hasMappedArguments ? parameterNames(code) : [];
  for (const [index, name] of names.entries()) {
    if (names.lastIndexOf(name) !== index) continue;
    context.runtime(
      "mapArgument",
      held,
      builder.int(index),
      holderOf(context, code.parameters.binding(name)),
    );
  }
}

export function isLazyArguments({ code }: Context, binding: Binding | null): boolean {
  return code.hasLazyArguments && binding === code.argumentsObject;
}

function namesLazyArguments(context: Context, node: t.Node | undefined): node is t.Identifier {
  if (node?.type !== "Identifier") return false;
  const { binding, detours } = context.reference(node);
  return detours === null && isLazyArguments(context, binding);
}

function listOrObject(context: Context): Value {
  return readVariable(context, expected(context.code.argumentsObject));
}

export function readLazyArguments(context: Context): Value {
  const object = context.runtime("argumentsObjectOf", listOrObject(context), calleeOf(context));
  writeVariable(context, expected(context.code.argumentsObject), object);
  return object;
}

/** `arguments.length` or `arguments[key]`, if that is what a read is and it needs no object. */
export function inspectArguments(
  context: Context,
  { object, property, computed }: Member,
): Value | undefined {
  if (!namesLazyArguments(context, object) || context.reference(object).use !== Use.Inspect)
    return undefined;
  if (constantKey(property, computed) === "length")
    return context.runtime("lengthOfArguments", listOrObject(context));
  if (!computed) return undefined;
  const key = lowerExpression(context, property);
  return context
    .at(property)
    .runtime("itemOfArguments", listOrObject(context), key, calleeOf(context));
}

/** Whether a call is `target.apply(receiver, arguments)`. */
export function appliesToArguments(
  context: Context,
  node: t.CallExpression | t.OptionalCallExpression,
): boolean {
  const { callee, arguments: given } = node;
  if (!isMember(callee) || constantKey(callee.property, callee.computed) !== "apply") return false;
  return (
    given.length === 2 && given[0].type !== "SpreadElement" && namesLazyArguments(context, given[1])
  );
}

/** Such a call. `callPlainly` is for when `apply` is not the built-in one. */
export function applyToArguments(
  context: Context,
  apply: Value,
  target: Value,
  receiver: Value,
  callPlainly: (object: Value) => Value,
): Value {
  const held = listOrObject(context);
  return context.choose(
    context.runtime("canApplyToList", apply, held),
    () => context.runtime("applyToList", target, receiver, held),
    () => callPlainly(readLazyArguments(context)),
  );
}
