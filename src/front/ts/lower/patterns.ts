/** Destructuring, in declarations, parameters and assignments. */
import type * as t from "@babel/types";
import { Dynamic } from "../../../ir/dynamic.ts";
import type { Value } from "../../../ir/ids.ts";
import { Type } from "../../../ir/types.ts";
import { constantKey } from "../parse/nodes.ts";
import { expected } from "../scopes/model.ts";
import type { Context } from "./context.ts";
import { describe } from "./describe.ts";
import { lowerExpression, withDefault } from "./expressions.ts";
import { Iteration } from "./iteration.ts";
import { lowerDefinedKey } from "./literals.ts";
import { Purpose, placeOf } from "./places.ts";
import { writeVariable } from "./variables.ts";

export function isPattern(node: t.Node): node is t.ArrayPattern | t.ObjectPattern {
  return node.type === "ArrayPattern" || node.type === "ObjectPattern";
}

/**
 * Evaluates a target, which comes before its value does, and gives the way to assign to it.
 * `initializes` is for lexical declarations and parameters. Messages name the value by `origin`.
 */
export function prepareTarget(
  context: Context,
  node: t.Node,
  initializes: boolean,
  origin?: t.Node,
): (value: Value) => void {
  if (node.type === "AssignmentPattern") {
    const assign = prepareTarget(context, node.left, initializes);
    return (value) => assign(withDefault(context, value, node));
  }
  if (isPattern(node)) return (value) => assignPattern(context, node, value, initializes, origin);
  if (node.type !== "Identifier" || !initializes)
    return placeOf(context, node, Purpose.Change).write;
  return (value) => writeVariable(context, context.scope.binding(node.name), value);
}

export function assignPattern(
  context: Context,
  node: t.ArrayPattern | t.ObjectPattern,
  value: Value,
  initializes: boolean,
  origin?: t.Node,
): void {
  const name = origin === undefined ? "" : describe(origin);
  context.at(node);
  if (node.type === "ObjectPattern") assignProperties(context, node, value, initializes, name);
  else assignElements(context, node, new Iteration(context, value, name), initializes);
}

/**
 * `[a, b] = [b, a]`, where nothing uses its value. No array is made unless the program has changed
 * how arrays are iterated. Returns false, having done nothing, for any other expression.
 */
export function lowerParallelAssignment(context: Context, node: t.Expression): boolean {
  if (node.type !== "AssignmentExpression") return false;
  const { left, right } = node;
  if (left.type !== "ArrayPattern" || right.type !== "ArrayExpression") return false;
  const targets = left.elements.filter(
    (target) => target && /^(Identifier|Member)/.test(target.type),
  );
  const items = right.elements.filter((item) => item && item.type !== "SpreadElement");
  const lengths = [targets, items, right.elements].map(({ length }) => length);
  if (lengths.some((length) => length !== left.elements.length)) return false;
  const values = items.map((item) => lowerExpression(context, expected(item)));
  const assignDirectly = (): Value => {
    for (const [index, target] of targets.entries())
      prepareTarget(context, expected(target), false)(values[index]);
    return context.undefined();
  };
  const iterate = (): Value => {
    assignPattern(context, left, context.emitWith(Dynamic.MakeArray, values), false, right);
    return context.undefined();
  };
  context.choose(context.runtime("arraysIteratePlainly"), assignDirectly, iterate);
  return true;
}

function assignProperties(
  context: Context,
  { properties }: t.ObjectPattern,
  object: Value,
  initializes: boolean,
  name: string,
): void {
  context.when(context.emit(Dynamic.IsNullish, object), () => {
    const [first] = properties;
    const key =
      first?.type === "ObjectProperty" ? constantKey(first.key, first.computed) : undefined;
    const subject = key === undefined ? "" : `property '${key}' of `;
    context.runtime(
      "throwNotDestructurable",
      object,
      context.constant(subject),
      context.constant(name),
    );
  });
  const taken: Value[] = [];
  for (const property of properties) {
    if (property.type === "RestElement") {
      const assign = prepareTarget(context, property.argument, initializes);
      assign(
        context.runtime("restOfProperties", object, context.emitWith(Dynamic.MakeList, taken)),
      );
    } else {
      const { key } = lowerDefinedKey(context, property);
      taken.push(key);
      const assign = prepareTarget(context, property.value, initializes);
      assign(context.at(property).emit(Dynamic.Get, object, key));
    }
  }
}

function assignElements(
  context: Context,
  { elements }: t.ArrayPattern,
  iteration: Iteration,
  initializes: boolean,
): void {
  const { builder, fn } = context;
  const isDone = context.variable(builder.flag(false));
  const next = (): Value => {
    const ended = fn.addBlock();
    const join = context.joinBlock();
    context.leaveIf(builder.load(Type.I32, isDone), ended);
    builder.jump(join, [iteration.next(ended)]);
    builder.atEnd(ended).store(isDone, builder.flag(true));
    return context.join(join, context.undefined());
  };
  const rest = (): Value => {
    const array = context.emit(Dynamic.MakeArray);
    const head = fn.addBlock();
    const ended = fn.addBlock();
    context.leaveIf(builder.load(Type.I32, isDone), ended);
    context.fallInto(head);
    context.runtime("appendItem", array, iteration.next(ended));
    builder.jump(head);
    builder.atEnd(ended);
    return array;
  };
  const assignAll = (): void => {
    for (const element of elements) {
      if (element === null) next();
      else if (element.type !== "RestElement") prepareTarget(context, element, initializes)(next());
      else prepareTarget(context, element.argument, initializes)(rest());
    }
  };
  // An iterator that throws is not closed, and nothing else can throw here.
  const isSafe =
    initializes && elements.every((node) => node === null || node.type === "Identifier");
  if (isSafe) assignAll();
  else iteration.closeOnExit(assignAll);
  iteration.close();
}
