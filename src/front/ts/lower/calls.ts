/** Calls, `new`, tagged templates and optional chains. */

import type * as t from "@babel/types";
import { Dynamic } from "../../../ir/dynamic.ts";
import { type Block, NO_BLOCK, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { isMember } from "../parse/nodes.ts";
import { appliesToArguments, applyToArguments } from "./arguments.ts";
import { lowerSuperCall } from "./classes.ts";
import { lowerRequire } from "./commonjs.ts";
import type { Context } from "./context.ts";
import { describe } from "./describe.ts";
import { orEvaluation } from "./evaluation.ts";
import { lowerExpression } from "./expressions.ts";
import { lowerCallOfC } from "./foreign.ts";
import { lowerArray, lowerTemplateObject } from "./literals.ts";
import { Purpose, placeOf } from "./places.ts";

type Call = t.CallExpression | t.OptionalCallExpression;
type ChainLink = t.OptionalMemberExpression | t.OptionalCallExpression;

/** The values of a call's arguments, or if any is spread, one array of them. */
export type Arguments = readonly Value[] | Value;

interface Callee {
  readonly callee: Value;
  readonly receiver: Value;
}

function isChainLink(node: t.Node): node is ChainLink {
  return node.type === "OptionalMemberExpression" || node.type === "OptionalCallExpression";
}

/** What `lower` gives, or `otherwise` if it takes the short circuit. */
export function inChain(
  context: Context,
  lower: (shortCircuit: Block) => Value,
  otherwise = context.undefined(),
): Value {
  const shortCircuit = context.fn.addBlock();
  const join = context.joinBlock();
  context.builder.jump(join, [lower(shortCircuit)]);
  context.builder.atEnd(shortCircuit);
  return context.join(join, otherwise);
}

export function lowerChain(context: Context, node: ChainLink): Value {
  return inChain(context, (shortCircuit) => lowerChainLink(context, node, node, shortCircuit));
}

/** The object or callee of `outer`, which continues its chain if both are optional. */
export function lowerChainLink(
  context: Context,
  outer: t.Node,
  node: t.Node,
  shortCircuit: Block,
): Value {
  if (!isChainLink(outer) || !isChainLink(node)) return lowerExpression(context, node);
  if (node.type === "OptionalCallExpression") return lowerCall(context, node, false, shortCircuit);
  return placeOf(context, node, Purpose.Read, shortCircuit).read();
}

export function lowerCallee(
  context: Context,
  call: t.Node,
  node: t.Node,
  shortCircuit: Block,
): Callee {
  if (node.type === "OptionalMemberExpression" && !isChainLink(call)) {
    // As in `(a?.b)()`, where the chain ends but its object is still the receiver.
    const slot = context.variable(context.undefined());
    const callee = inChain(context, (ownShortCircuit) => {
      const found = lowerCallee(context, node, node, ownShortCircuit);
      context.builder.store(slot, found.receiver);
      return found.callee;
    });
    return { callee, receiver: context.builder.load(context.fn.type(callee), slot) };
  }
  if (node.type !== "Identifier" && !isMember(node)) {
    const callee = lowerChainLink(context, call, node, shortCircuit);
    return { callee, receiver: context.undefined() };
  }
  const place = placeOf(context, node, Purpose.Read, shortCircuit);
  return { callee: place.read(), receiver: place.receiver() };
}

export function lowerArguments(context: Context, nodes: readonly t.Node[]): Arguments {
  if (nodes.some(({ type }) => type === "SpreadElement")) return lowerArray(context, nodes);
  return nodes.map((node) => lowerExpression(context, node));
}

function emitCall(
  context: Context,
  node: t.Node,
  { callee, receiver }: Callee,
  values: Arguments,
  isTail: boolean,
): Value {
  const name = context.at(isMember(node) ? node.property : node).constant(describe(node));
  if (typeof values === "number")
    return context.runtime("callSpread", callee, name, receiver, values);
  return context.emitWith(isTail ? Dynamic.TailCall : Dynamic.Call, [
    callee,
    name,
    receiver,
    ...values,
  ]);
}

/** With `isTail`, the caller returns the value next. */
export function lowerCall(
  context: Context,
  node: Call,
  isTail = false,
  shortCircuit = NO_BLOCK,
): Value {
  if (node.callee.type === "Super") return lowerSuperCall(context, node);
  const required = context.unit.requires.get(node);
  if (required !== undefined) return lowerRequire(context.at(node), required);
  const foreign = context.unit.thunks === null ? undefined : lowerCallOfC(context, node);
  if (foreign !== undefined) return foreign;
  const target = lowerCallee(context, node, node.callee, shortCircuit);
  if (node.optional) context.leaveIf(context.emit(Dynamic.IsNullish, target.callee), shortCircuit);
  if (appliesToArguments(context, node)) {
    const receiver = lowerExpression(context, node.arguments[0]);
    return applyToArguments(context.at(node), target.callee, target.receiver, receiver, (object) =>
      emitCall(context, node.callee, target, [receiver, object], false),
    );
  }
  const values = lowerArguments(context, node.arguments);
  const isPlainTail = isTail && !context.analysis.evaluations.has(node);
  return orEvaluation(context, node, target.callee, values, () =>
    emitCall(context, node.callee, target, values, isPlainTail),
  );
}

export function lowerTaggedTemplate(
  context: Context,
  node: t.TaggedTemplateExpression,
  isTail = false,
): Value {
  const target = lowerCallee(context, node, node.tag, NO_BLOCK);
  const strings = lowerTemplateObject(context, node.quasi);
  const values = node.quasi.expressions.map((part) => lowerExpression(context, part));
  return emitCall(context, node.tag, target, [strings, ...values], isTail);
}

/** `newTarget` is the callee by default. */
export function emitConstruct(
  context: Context,
  callee: Value,
  description: string,
  values: Arguments,
  newTarget = NO_VALUE,
): Value {
  const head = [callee, context.constant(description), newTarget === NO_VALUE ? callee : newTarget];
  if (typeof values === "number") return context.runtime("constructSpread", ...head, values);
  return context.emitWith(Dynamic.Construct, [...head, ...values]);
}

export function lowerNew(context: Context, node: t.NewExpression): Value {
  const callee = lowerExpression(context, node.callee);
  const values = lowerArguments(context, node.arguments);
  return orEvaluation(context, node, callee, values, () =>
    emitConstruct(context.at(node), callee, describe(node.callee), values),
  );
}
