/** Literals of arrays, objects, templates, regular expressions and BigInts. */
import type * as t from "@babel/types";
import { Dynamic } from "../../../ir/dynamic.ts";
import type { Value } from "../../../ir/ids.ts";
import { constantKey } from "../parse/nodes.ts";
import { expected, HOME } from "../scopes/model.ts";
import type { Context } from "./context.ts";
import { describe } from "./describe.ts";
import { lowerExpression, lowerNamed } from "./expressions.ts";
import { type FunctionName, makeClosure } from "./functions.ts";
import { lowerKey } from "./places.ts";
import { inScope, supply } from "./variables.ts";

/** A longer literal is built a piece at a time, so that few values are live at once. */
const MOST_OPERANDS = 64;

/** A box in the executable, for what a literal works out the first time that it runs. */
function newCache({ builder }: Context): Value {
  return builder.tagged(builder.image.box(undefined, "literal"));
}

export function lowerRegExp(context: Context, { pattern, flags }: t.RegExpLiteral): Value {
  const cell = context.program.patterns.cellOf(pattern, flags);
  return context.runtime("makeRegExp", context.builder.tagged(cell));
}

export function lowerBigInt(context: Context, node: t.BigIntLiteral): Value {
  return context.runtime("cachedBigInt", newCache(context), context.constant(String(node.value)));
}

export function lowerTemplate(context: Context, node: t.TemplateLiteral): Value {
  const parts: Value[] = [];
  for (const [index, quasi] of node.quasis.entries()) {
    if (quasi.value.cooked) parts.push(context.constant(quasi.value.cooked));
    const expression = node.expressions[index];
    if (expression === undefined) continue;
    const value = lowerExpression(context, expression);
    parts.push(context.at(expression).emit(Dynamic.ToString, value));
  }
  if (parts.length < 2) return parts[0] ?? context.constant("");
  return context.emitWith(Dynamic.Concatenate, parts);
}

export function lowerTemplateObject(context: Context, { quasis }: t.TemplateLiteral): Value {
  const { builder } = context;
  const cooked = builder.image.list(quasis.map(({ value }) => value.cooked ?? undefined));
  const raw = builder.image.list(quasis.map(({ value }) => value.raw));
  return context.runtime(
    "templateObject",
    newCache(context),
    builder.tagged(cooked),
    builder.tagged(raw),
  );
}

/** The elements of an array literal, or the arguments of a call that spreads. */
export function lowerArray(context: Context, elements: readonly (t.Node | null)[]): Value {
  const lowerItem = (node: t.Node | null): Value =>
    node === null ? context.builder.hole() : lowerExpression(context, node);
  const spreadAt = elements.findIndex((node) => node?.type === "SpreadElement");
  const count = spreadAt < 0 ? elements.length : spreadAt;
  const array = context.emitWith(Dynamic.MakeArray, elements.slice(0, count).map(lowerItem));
  for (const node of elements.slice(count)) {
    if (node?.type === "SpreadElement") {
      const iterable = lowerExpression(context, node.argument);
      const name = context.at(node.argument).constant(describe(node.argument));
      context.runtime("appendSpread", array, iterable, name);
    } else context.runtime("appendItem", array, lowerItem(node));
  }
  return array;
}

type Property = t.ObjectExpression["properties"][number];

function setsPrototype(node: Property): node is t.ObjectProperty & { shorthand: false } {
  if (node.type !== "ObjectProperty" || node.computed || node.shorthand) return false;
  return constantKey(node.key) === "__proto__";
}

/** The key of a data property that can be part of a shape from the start. */
function plainKey(node: Property): string | undefined {
  if (node.type === "SpreadElement" || setsPrototype(node)) return undefined;
  if (node.type === "ObjectMethod" && node.kind !== "method") return undefined;
  const key = constantKey(node.key, node.computed);
  return key === undefined || /^\d+$/.test(key) ? undefined : key;
}

export function lowerObject(context: Context, node: t.ObjectExpression): Value {
  const scope = context.analysis.scopes.get(node);
  if (scope === undefined) return buildObject(context, node, false);
  return inScope(context, scope, () => buildObject(context, node, scope.binding(HOME).isUsed));
}

function buildObject(context: Context, node: t.ObjectExpression, isHome: boolean): Value {
  const operands: Value[] = [];
  const keys = new Set<string>();
  // Methods that use `super` need the object before they are made.
  for (const property of isHome ? [] : node.properties) {
    const key = plainKey(property);
    if (key === undefined || keys.has(key) || keys.size === MOST_OPERANDS) break;
    keys.add(key);
    operands.push(context.constant(key), lowerPropertyValue(context, property, key));
  }
  const object = context.at(node).emitWith(Dynamic.MakeObject, operands);
  if (isHome) supply(context, HOME, () => object);
  for (const property of node.properties.slice(keys.size)) addProperty(context, object, property);
  return object;
}

function lowerPropertyValue(context: Context, node: Property, name: FunctionName): Value {
  if (node.type === "ObjectProperty") return lowerNamed(context, node.value, name);
  return makeClosure(context, expected(context.analysis.functions.get(node)), name);
}

/** The key of a member that is being defined, and the name that it gives a function. */
export function lowerDefinedKey(
  context: Context,
  node: { readonly key: t.Node; readonly computed?: boolean | null },
): { key: Value; name: FunctionName } {
  const given = lowerKey(context, node.key, node.computed);
  const name = constantKey(node.key, node.computed);
  if (name !== undefined) return { key: given, name };
  const key = context.at(node.key).emit(Dynamic.ToKey, given);
  return { key, name: key };
}

/** A method, getter or setter of an object literal or a class. Gives its key. */
export function defineMethod(
  context: Context,
  object: Value,
  node: t.ObjectMethod | t.ClassMethod,
): Value {
  const { key, name } = lowerDefinedKey(context, node);
  const closure = makeClosure(context, expected(context.analysis.functions.get(node)), name);
  const isEnumerable = node.type === "ObjectMethod";
  if (node.kind === "get" || node.kind === "set") {
    const pair = [closure, context.undefined()];
    if (node.kind === "set") pair.reverse();
    context.emit(Dynamic.DefineAccessor, object, key, ...pair, context.constant(isEnumerable));
  } else context.emit(isEnumerable ? Dynamic.Define : Dynamic.DefineMethod, object, key, closure);
  return key;
}

function addProperty(context: Context, object: Value, node: Property): void {
  if (node.type === "SpreadElement") {
    const source = lowerExpression(context, node.argument);
    context.at(node).runtime("spreadProperties", object, source);
  } else if (node.type === "ObjectMethod") defineMethod(context, object, node);
  else if (setsPrototype(node)) {
    context.runtime("setLiteralPrototype", object, lowerExpression(context, node.value));
  } else {
    const { key, name } = lowerDefinedKey(context, node);
    context.emit(Dynamic.Define, object, key, lowerNamed(context, node.value, name));
  }
}
