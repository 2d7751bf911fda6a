/** Expressions, checked and lowered in one walk. */
import type {
  AssignmentExpression,
  BinaryExpression,
  ConditionalExpression,
  LogicalExpression,
  Node,
  TemplateLiteral,
  TSAsExpression,
  UnaryExpression,
  UpdateExpression,
} from "@babel/types";
import { type Block, NO_VALUE } from "../../../ir/ids.ts";
import { BranchHint, Op } from "../../../ir/ops.ts";
import { type Body, type Facts, NOTHING, type Operand } from "./body.ts";
import { lowerCall, lowerNew } from "./calls.ts";
import { foldUnary } from "./constant-arithmetic.ts";
import { convert, operandOf, unbox } from "./conversions.ts";
import { applyOperator, join, materialise, negate, toText } from "./operators.ts";
import { lowerPlace, pathOf, read, write } from "./places.ts";
import { nameOf } from "./sources.ts";
import {
  BOOLEAN,
  describe,
  hasMember,
  hasValue,
  INT,
  instanceOf,
  isNumeric,
  isOnly,
  Kind,
  Member,
  machineType,
  narrowAway,
  narrowTo,
  STRING,
  type SystemType,
  unite,
  VALUE,
  VOID,
  without,
} from "./types.ts";

export function lowerAs(body: Body, node: Node, type: SystemType): Operand {
  return convert(body, lowerExpression(body, node, type), type, node);
}

/** `wanted` is the type that the value will be converted to, if that is known. */
export function lowerExpression(body: Body, node: Node, wanted?: SystemType): Operand {
  switch (node.type) {
    case "NumericLiteral":
    case "StringLiteral":
    case "BooleanLiteral":
    case "NullLiteral":
      return lowerConstant(body, node);
    case "Identifier":
    case "ThisExpression":
    case "MemberExpression":
      return read(body, lowerPlace(body, node));
    case "TemplateLiteral":
      return lowerTemplate(body, node);
    case "UnaryExpression":
      return lowerUnary(body, node);
    case "BinaryExpression":
      return lowerBinary(body, node);
    case "LogicalExpression":
      return node.operator === "??" ? lowerCoalescing(body, node, wanted) : lowerFlag(body, node);
    case "ConditionalExpression":
      return lowerConditional(body, node, wanted);
    case "AssignmentExpression":
      return lowerAssignment(body, node);
    case "UpdateExpression":
      return lowerUpdate(body, node);
    case "SequenceExpression":
      return node.expressions.map((part) => lowerExpression(body, part)).at(-1) ?? NOTHING;
    case "TSAsExpression":
      return lowerCast(body, node);
    case "CallExpression":
      return lowerCall(body, node, wanted);
    case "NewExpression":
      return lowerNew(body, node, wanted);
    case "OptionalMemberExpression":
    case "OptionalCallExpression":
      return body.fail(node, "'?.' is not in the subset");
    default:
      return body.fail(node, `this kind of expression (${node.type}) is not in the subset`);
  }
}

/** Ends the open block by going to one of two, each of which learns what the test says. */
export function lowerCondition(
  body: Body,
  node: Node,
  whenTrue: Block,
  whenFalse: Block,
  hint = BranchHint.None,
): void {
  if (node.type === "BooleanLiteral") {
    body.jump(node.value ? whenTrue : whenFalse);
  } else if (node.type === "UnaryExpression" && node.operator === "!") {
    const opposite =
      hint === BranchHint.None ? hint : BranchHint.Likely + BranchHint.Unlikely - hint;
    lowerCondition(body, node.argument, whenFalse, whenTrue, opposite);
  } else if (node.type === "LogicalExpression" && node.operator !== "??") {
    const right = body.fn.addBlock();
    const isBoth = node.operator === "&&";
    const leftHint =
      hint === (isBoth ? BranchHint.Likely : BranchHint.Unlikely) ? hint : BranchHint.None;
    lowerCondition(
      body,
      node.left,
      isBoth ? right : whenTrue,
      isBoth ? whenFalse : right,
      leftHint,
    );
    lowerCondition(body.atEnd(right), node.right, whenTrue, whenFalse, hint);
  } else if (node.type === "BinaryExpression" && node.operator === "instanceof") {
    lowerInstanceTest(body, node, whenTrue, whenFalse, hint);
  } else if (node.type === "CallExpression" && /^(un)?likely$/.test(nameOf(node.callee))) {
    const given = nameOf(node.callee) === "likely" ? BranchHint.Likely : BranchHint.Unlikely;
    lowerCondition(body, node.arguments[0], whenTrue, whenFalse, given);
  } else {
    body.branchOn(lowerAs(body, node, BOOLEAN), whenTrue, whenFalse, hint);
  }
}

function lowerInstanceTest(
  body: Body,
  node: BinaryExpression,
  whenTrue: Block,
  whenFalse: Block,
  hint: BranchHint,
): void {
  const { type, value } = lowerAs(body, node.left, VALUE);
  if (type.kind !== Kind.Tagged) return;
  const kind = body.compilation.classNamedBy(body.scope.file, node.right);
  const tested = instanceOf(kind);
  const test = {
    path: pathOf(body, node.left),
    whenTrue: narrowTo(type, tested),
    whenFalse: narrowAway(type, tested),
  };
  const mayBeNoCell = hasMember(type, ~(Member.String | Member.Key)) || type.variables.length > 0;
  if (mayBeNoCell) {
    const cell = body.fn.addBlock();
    const onlyOther = { ...test, whenTrue: type };
    const cellHint = hint === BranchHint.Likely ? hint : BranchHint.None;
    body.branchOn(
      { type: BOOLEAN, value: body.isCell(value), test: onlyOther },
      cell,
      whenFalse,
      cellHint,
    );
    body.atEnd(cell);
  }
  const isInstance = body.cellIsInstance(value, kind.name);
  body.branchOn({ type: BOOLEAN, value: isInstance, test }, whenTrue, whenFalse, hint);
}

function lowerFlag(body: Body, node: Node): Operand {
  return materialise(body, (whenTrue, whenFalse) =>
    lowerCondition(body, node, whenTrue, whenFalse),
  );
}

function lowerConstant(body: Body, node: Node): Operand {
  return operandOf(body, body.compilation.constants.evaluate(body.scope, node));
}

function lowerTemplate(body: Body, node: TemplateLiteral): Operand {
  const [first, ...others] = node.quasis.map(({ value }) => value.cooked ?? "");
  let text = operandOf(body, { type: STRING, value: first });
  for (const [index, part] of node.expressions.entries()) {
    text = join(body, text, toText(body, lowerExpression(body, part), part));
    text = join(body, text, operandOf(body, { type: STRING, value: others[index] }));
  }
  return text;
}

function lowerUnary(body: Body, node: UnaryExpression): Operand {
  const { operator, argument } = node;
  if (operator === "!") return negate(body, lowerAs(body, argument, BOOLEAN).value);
  if (argument.type === "NumericLiteral") {
    const known = foldUnary(
      operator,
      body.compilation.constants.evaluate(body.scope, argument).value,
    );
    if (known !== undefined) return operandOf(body, known);
  }
  const { type, value } = unbox(body, lowerExpression(body, argument));
  const { fn } = body;
  if (operator === "~" && type.kind === Kind.Int) return { type, value: body.unary(Op.Not, value) };
  if (operator === "-" && isNumeric(type)) {
    if (fn.op(value) === Op.Float) return operandOf(body, { type, value: -fn.floatValue(value) });
    return { type, value: body.unary(type.kind === Kind.Int ? Op.Neg : Op.FNeg, value) };
  }
  return body.fail(node, `'${operator}' does not work on ${describe(type)}`);
}

function lowerBinary(body: Body, node: BinaryExpression): Operand {
  if (node.operator === "instanceof") return lowerFlag(body, node);
  if (node.operator === "**") return lowerConstant(body, node);
  const left = lowerExpression(body, node.left);
  return applyOperator(body, node.operator, left, lowerExpression(body, node.right), node);
}

/** One of the ways to a value, with its last block still open. */
interface Way {
  readonly operand: Operand;
  readonly block: Block;
  readonly facts: Facts;
}

function wayTo(body: Body, operand: Operand): Way {
  return { operand, block: body.block, facts: body.facts };
}

function merge(body: Body, one: Way, other: Way, node: Node, wanted?: SystemType): Operand {
  const [left, right] = [one.operand.type, other.operand.type];
  const keyType = [left, right].find((type) => hasMember(type, Member.Key));
  const isKey =
    keyType !== undefined &&
    [left, right].every((type) => hasMember(type, Member.Key) || isOnly(type, Member.String));
  const common =
    wanted ??
    (isKey ? keyType : unite(left, right)) ??
    body.fail(node, `no word holds both ${describe(left)} and ${describe(right)}`);
  const after = body.fn.addBlock();
  const types = [one, other].map(({ operand, block, facts }) => {
    body.atEnd(block).facts = facts;
    const { type, value } = convert(body, operand, common, node);
    body.jump(after, hasValue(common) ? [value] : []);
    return operand.type.kind === Kind.Never ? operand.type : type;
  });
  body.atEnd(after);
  if (!hasValue(common)) return { type: VOID, value: NO_VALUE };
  const united = common.kind === Kind.Tagged ? unite(types[0], types[1]) : undefined;
  const type = united?.kind === Kind.Tagged ? united : common;
  return { type, value: body.fn.addParameter(after, machineType(common)) };
}

function lowerConditional(body: Body, node: ConditionalExpression, wanted?: SystemType): Operand {
  const [whenTrue, whenFalse] = [body.fn.addBlock(), body.fn.addBlock()];
  lowerCondition(body, node.test, whenTrue, whenFalse);
  const one = wayTo(body, lowerExpression(body.atEnd(whenTrue), node.consequent, wanted));
  const other = wayTo(body, lowerExpression(body.atEnd(whenFalse), node.alternate, wanted));
  return merge(body, one, other, node, wanted);
}

function lowerCoalescing(body: Body, node: LogicalExpression, wanted?: SystemType): Operand {
  const left = lowerAs(body, node.left, VALUE);
  return coalesce(body, left, () => lowerExpression(body, node.right, wanted), node, wanted);
}

function coalesce(
  body: Body,
  left: Operand,
  lowerRight: () => Operand,
  node: Node,
  wanted?: SystemType,
): Operand {
  const { type, value } = left;
  if (type.kind !== Kind.Tagged) return left;
  const [absent, present] = [body.fn.addBlock(), body.fn.addBlock()];
  const mayBeNull = hasMember(type, Member.Null | Member.Anything) || type.variables.length > 0;
  const isAbsent = mayBeNull
    ? body.callRuntime("isNullish", [value])
    : body.binary(Op.Eq, value, body.tagged(undefined));
  body.branch(isAbsent, absent, present);
  const kept = { type: without(type, Member.Undefined | Member.Null), value };
  const one = wayTo(
    body.atEnd(present),
    hasMember(kept.type, Member.Hole) ? kept : unbox(body, kept),
  );
  return merge(body, one, wayTo(body, lowerAt(body, absent, lowerRight)), node, wanted);
}

function lowerAt(body: Body, block: Block, lower: () => Operand): Operand {
  body.atEnd(block);
  return lower();
}

function lowerAssignment(body: Body, node: AssignmentExpression): Operand {
  const place = lowerPlace(body, node.left);
  const assign = (operand: Operand): Operand => {
    const converted = convert(body, operand, place.type, node);
    write(body, place, converted, node);
    return converted;
  };
  const assignRight = (): Operand => assign(lowerExpression(body, node.right, place.type));
  const operator = node.operator.slice(0, -1);
  if (operator === "") return assignRight();
  const current = read(body, place);
  if (operator === "??") return coalesce(body, current, assignRight, node);
  if (operator !== "&&" && operator !== "||") {
    return assign(applyOperator(body, operator, current, lowerExpression(body, node.right), node));
  }
  const [changed, kept] = [body.fn.addBlock(), body.fn.addBlock()];
  const flag = convert(body, current, BOOLEAN, node);
  body.branch(flag.value, operator === "&&" ? changed : kept, operator === "&&" ? kept : changed);
  const one = wayTo(body.atEnd(kept), flag);
  return merge(body, one, wayTo(body, lowerAt(body, changed, assignRight)), node);
}

function lowerUpdate(body: Body, node: UpdateExpression): Operand {
  const place = lowerPlace(body, node.argument);
  const before = read(body, place);
  const after = applyOperator(
    body,
    node.operator[0],
    before,
    { type: INT, value: body.int(1) },
    node,
  );
  write(body, place, convert(body, after, place.type, node), node);
  return node.prefix ? after : before;
}

function lowerCast(body: Body, node: TSAsExpression): Operand {
  const type = body.scope.type(node.typeAnnotation);
  const operand = lowerExpression(body, node.expression);
  const isWord = operand.type.kind === Kind.Tagged;
  if (isWord && type.kind === Kind.Boolean) {
    return { type, value: body.binary(Op.Eq, operand.value, body.tagged(true)) };
  }
  const needsKey = hasMember(type, Member.Key) && isOnly(operand.type, Member.String);
  if (isWord && type.kind === Kind.Tagged && !needsKey) return { type, value: operand.value };
  return { type, value: convert(body, operand, type, node).value };
}
