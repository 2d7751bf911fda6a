/** Expressions, each to a `ref`. Operators, calls and literals have files of their own. */
import type * as t from "@babel/types";
import { Dynamic } from "../../../ir/dynamic.ts";
import type { Value } from "../../../ir/ids.ts";
import { isFunctionValue } from "../parse/nodes.ts";
import { expected } from "../scopes/model.ts";
import { inspectArguments } from "./arguments.ts";
import { lowerCall, lowerChain, lowerNew, lowerTaggedTemplate } from "./calls.ts";
import { lowerClass } from "./classes.ts";
import type { Context } from "./context.ts";
import { type FunctionName, makeClosure } from "./functions.ts";
import { lowerArray, lowerBigInt, lowerObject, lowerRegExp, lowerTemplate } from "./literals.ts";
import { lowerImportCall, lowerImportMeta } from "./modules.ts";
import {
  branchOn,
  lowerAssignment,
  lowerBinary,
  lowerLogical,
  lowerUnary,
  lowerUpdate,
} from "./operators.ts";
import { Purpose, placeOf } from "./places.ts";
import { awaitValue, lowerYield } from "./suspension.ts";
import { lowerTable } from "./tables.ts";
import { readName } from "./variables.ts";

export function lowerExpression(context: Context, node: t.Node): Value {
  const value = lowerByKind(context, node);
  context.program.observer?.valued?.(node, context.fn, value);
  return value;
}

function lowerByKind(context: Context, node: t.Node): Value {
  switch (node.type) {
    case "Identifier": {
      const reference = context.reference(node);
      if (reference.detours === null) return readName(context.at(node), reference);
      return placeOf(context, node, Purpose.Read).read();
    }
    case "MemberExpression":
      return inspectArguments(context, node) ?? placeOf(context, node, Purpose.Read).read();
    case "ThisExpression":
      return readName(context.at(node), context.reference(node));
    case "NumericLiteral":
    case "StringLiteral":
    case "BooleanLiteral":
      return context.constant(node.value);
    case "NullLiteral":
      return context.constant(null);
    case "BigIntLiteral":
      return lowerBigInt(context.at(node), node);
    case "RegExpLiteral":
      return lowerRegExp(context.at(node), node);
    case "TemplateLiteral":
      return lowerTemplate(context, node);
    case "ArrayExpression":
      return lowerTable(context, node) ?? lowerArray(context, node.elements);
    case "ObjectExpression":
      return lowerTable(context, node) ?? lowerObject(context, node);
    case "FunctionExpression":
    case "ArrowFunctionExpression":
    case "ClassExpression":
      return lowerNamed(context, node, "");
    case "CallExpression":
      return lowerCall(context, node);
    case "NewExpression":
      return lowerNew(context, node);
    case "TaggedTemplateExpression":
      return lowerTaggedTemplate(context, node);
    case "OptionalMemberExpression":
    case "OptionalCallExpression":
      return lowerChain(context, node);
    case "UnaryExpression":
      return lowerUnary(context, node);
    case "UpdateExpression":
      return lowerUpdate(context, node);
    case "BinaryExpression":
      return lowerBinary(context, node);
    case "LogicalExpression":
      return lowerLogical(context, node);
    case "AssignmentExpression":
      return lowerAssignment(context, node);
    case "ConditionalExpression":
      return lowerConditional(context, node);
    case "SequenceExpression":
      return expected(node.expressions.map((part) => lowerExpression(context, part)).at(-1));
    case "AwaitExpression": {
      const value = lowerExpression(context, node.argument);
      return awaitValue(context.at(node), value);
    }
    case "YieldExpression":
      return lowerYield(context, node);
    case "MetaProperty":
      if (node.meta.name === "import") return lowerImportMeta(context.at(node));
      return readName(context, context.reference(node));
    case "ImportExpression":
      return lowerImportCall(context, node);
    default:
      throw context.source.error(node, `${node.type} is not supported`);
  }
}

/** NamedEvaluation: a function or class that has no name takes that of where it is put. */
export function lowerNamed(context: Context, node: t.Node, name: FunctionName): Value {
  if (node.type === "ClassExpression") return lowerClass(context, node, node.id?.name ?? name);
  if (!isFunctionValue(node)) return lowerExpression(context, node);
  const own = node.type === "FunctionExpression" ? node.id?.name : undefined;
  return makeClosure(context, expected(context.analysis.functions.get(node)), own ?? name);
}

/** The name that an assignment to a target gives. */
export function nameOfTarget(target: t.Node): string {
  return target.type === "Identifier" && !target.extra?.parenthesized ? target.name : "";
}

/** The value, or if that is undefined, what the pattern's default gives. */
export function withDefault(context: Context, value: Value, pattern: t.AssignmentPattern): Value {
  return context.choose(
    context.emit(Dynamic.StrictEquals, value, context.undefined()),
    () => lowerNamed(context, pattern.right, nameOfTarget(pattern.left)),
    () => value,
  );
}

function lowerConditional(context: Context, node: t.ConditionalExpression): Value {
  const { builder, fn } = context;
  const join = context.joinBlock();
  let rest: t.Expression = node;
  for (; rest.type === "ConditionalExpression"; rest = rest.alternate) {
    const whenTrue = fn.addBlock();
    const whenFalse = fn.addBlock();
    branchOn(context, rest.test, whenTrue, whenFalse);
    builder.atEnd(whenTrue);
    builder.jump(join, [lowerExpression(context, rest.consequent)]);
    builder.atEnd(whenFalse);
  }
  return context.join(join, lowerExpression(context, rest));
}
