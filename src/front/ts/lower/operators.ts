/** Unary, binary, logical and assignment operators, and conditions, which become branches. */
import type * as t from "@babel/types";
import { Dynamic } from "../../../ir/dynamic.ts";
import type { Block, Value } from "../../../ir/ids.ts";
import { isFunctionValue, isMember } from "../parse/nodes.ts";
import { inChain } from "./calls.ts";
import type { Context } from "./context.ts";
import { lowerExpression, lowerNamed, nameOfTarget } from "./expressions.ts";
import { assignPattern, isPattern } from "./patterns.ts";
import { Purpose, placeOf } from "./places.ts";
import { readHidden } from "./variables.ts";

const ARITHMETIC: Readonly<Record<string, Dynamic | undefined>> = {
  "+": Dynamic.Add,
  "-": Dynamic.Subtract,
  "*": Dynamic.Multiply,
  "/": Dynamic.Divide,
  "%": Dynamic.Remainder,
  "**": Dynamic.Power,
  "&": Dynamic.BitAnd,
  "|": Dynamic.BitOr,
  "^": Dynamic.BitXor,
  "<<": Dynamic.ShiftLeft,
  ">>": Dynamic.ShiftRight,
  ">>>": Dynamic.ShiftRightUnsigned,
};

const TESTS: Readonly<Record<string, Dynamic>> = {
  "<": Dynamic.Less,
  "<=": Dynamic.LessOrEqual,
  ">": Dynamic.Greater,
  ">=": Dynamic.GreaterOrEqual,
  "==": Dynamic.LooseEquals,
  "!=": Dynamic.LooseEquals,
  "===": Dynamic.StrictEquals,
  "!==": Dynamic.StrictEquals,
  instanceof: Dynamic.InstanceOf,
  in: Dynamic.In,
};

function isTest(node: t.Node): node is t.BinaryExpression {
  return node.type === "BinaryExpression" && ARITHMETIC[node.operator] === undefined;
}

/** Gives an `i32`. For `!=` and `!==`, it is the opposite of the operator's value. */
function lowerTest(context: Context, node: t.BinaryExpression): Value {
  if (node.left.type === "PrivateName") {
    const object = lowerExpression(context, node.right);
    const name = readHidden(context.at(node), `#${node.left.id.name}`);
    return context.runtime("hasPrivateMember", object, name);
  }
  const left = lowerExpression(context, node.left);
  // Nothing is an instance of a class that is missing.
  const isOfName = node.operator === "instanceof" && node.right.type === "Identifier";
  if (isOfName && context.reference(node.right).binding?.isAbsent)
    return context.emit(Dynamic.IsTruthy, context.constant(false));
  const right = lowerExpression(context, node.right);
  const operation = TESTS[node.operator];
  context.at(node);
  if (operation === Dynamic.LooseEquals) {
    const isNullish = (value: Value): boolean =>
      value === context.undefined() || value === context.constant(null);
    if (isNullish(right)) return context.emit(Dynamic.IsNullish, left);
    if (isNullish(left)) return context.emit(Dynamic.IsNullish, right);
  }
  return context.emit(operation, left, right);
}

/** Ends the open block with a branch on whether an expression is truthy. */
export function branchOn(context: Context, node: t.Node, whenTrue: Block, whenFalse: Block): void {
  const { builder } = context;
  if (node.type === "UnaryExpression" && node.operator === "!") {
    branchOn(context, node.argument, whenFalse, whenTrue);
  } else if (node.type === "LogicalExpression" && node.operator !== "??") {
    const next = context.fn.addBlock();
    if (node.operator === "&&") branchOn(context, node.left, next, whenFalse);
    else branchOn(context, node.left, whenTrue, next);
    builder.atEnd(next);
    branchOn(context, node.right, whenTrue, whenFalse);
  } else if (node.type === "BooleanLiteral" || node.type === "NumericLiteral") {
    builder.jump(node.value ? whenTrue : whenFalse);
  } else if (!isTest(node)) {
    const value = lowerExpression(context, node);
    builder.branch(context.emit(Dynamic.IsTruthy, value), whenTrue, whenFalse);
  } else if (node.operator.startsWith("!")) {
    builder.branch(lowerTest(context, node), whenFalse, whenTrue);
  } else builder.branch(lowerTest(context, node), whenTrue, whenFalse);
}

export function lowerBinary(context: Context, node: t.BinaryExpression): Value {
  // Generated code has sums of thousands of terms, which nest to the left.
  const steps: [Dynamic, t.BinaryExpression][] = [];
  let first: t.Node = node;
  for (; first.type === "BinaryExpression"; first = first.left) {
    const operation = ARITHMETIC[first.operator];
    if (operation === undefined) break;
    steps.push([operation, first]);
  }
  if (steps.length === 0) {
    const test = lowerTest(context, node);
    return context.emit(Dynamic.Boolean, node.operator.startsWith("!") ? context.not(test) : test);
  }
  let value = lowerExpression(context, first);
  for (const [operation, step] of steps.reverse()) {
    const right = lowerExpression(context, step.right);
    value = context.at(step).emit(operation, value, right);
  }
  return value;
}

/** `left && right` and its kin, given the left's value. */
export function shortCircuit(
  context: Context,
  operator: string,
  left: Value,
  right: () => Value,
): Value {
  const kept = (): Value => left;
  if (operator === "??") return context.choose(context.emit(Dynamic.IsNullish, left), right, kept);
  const test = context.emit(Dynamic.IsTruthy, left);
  return operator === "&&" ? context.choose(test, right, kept) : context.choose(test, kept, right);
}

export function lowerLogical(context: Context, node: t.LogicalExpression): Value {
  const left = lowerExpression(context, node.left);
  return shortCircuit(context, node.operator, left, () => lowerExpression(context, node.right));
}

export function lowerUnary(context: Context, node: t.UnaryExpression): Value {
  const { operator, argument } = node;
  if (operator === "delete") return lowerDelete(context, argument);
  if (operator === "-" && argument.type === "NumericLiteral")
    return context.constant(-argument.value);
  const value =
    operator === "typeof" && argument.type === "Identifier"
      ? placeOf(context, argument, Purpose.Typeof).read()
      : lowerExpression(context, argument);
  context.at(node);
  switch (operator) {
    case "typeof":
      return context.emit(Dynamic.TypeOf, value);
    case "!":
      return context.emit(Dynamic.Boolean, context.not(context.emit(Dynamic.IsTruthy, value)));
    case "-":
      return context.emit(Dynamic.Negate, value);
    case "+":
      return context.emit(Dynamic.ToNumber, value);
    case "~":
      return context.emit(Dynamic.BitNot, value);
    default:
      return context.undefined();
  }
}

function lowerDelete(context: Context, target: t.Expression): Value {
  const remove = (shortCircuit?: Block): Value =>
    context.emit(Dynamic.Boolean, placeOf(context, target, Purpose.Change, shortCircuit).remove());
  if (target.type === "OptionalMemberExpression") {
    return inChain(context, remove, context.constant(true));
  }
  if (target.type === "Identifier" || isMember(target)) return remove();
  lowerExpression(context, target);
  return context.constant(true);
}

export function lowerUpdate(context: Context, node: t.UpdateExpression): Value {
  const place = placeOf(context, node.argument, Purpose.Update);
  const old = context.emit(Dynamic.ToNumeric, place.read());
  const changed = context.emit(node.operator === "++" ? Dynamic.Increment : Dynamic.Decrement, old);
  place.write(changed);
  return node.prefix ? changed : old;
}

export function lowerAssignment(context: Context, node: t.AssignmentExpression): Value {
  const { left, right } = node;
  if (isPattern(left)) {
    const value = lowerExpression(context, right);
    assignPattern(context, left, value, false, right);
    return value;
  }
  const operator = node.operator.slice(0, -1);
  const place = placeOf(context, left, operator === "" ? Purpose.Change : Purpose.Update);
  const assign = (value: Value): Value => {
    place.write(value);
    return value;
  };
  const assignRight = (): Value => assign(lowerNamed(context, right, nameOfTarget(left)));
  if (isMember(left) && isFunctionValue(right)) context.program.holders.set(right, left);
  if (operator === "") return assignRight();
  const old = place.read();
  const operation = ARITHMETIC[operator];
  if (operation === undefined) return shortCircuit(context, operator, old, assignRight);
  const operand = lowerExpression(context, right);
  return assign(context.at(node).emit(operation, old, operand));
}
