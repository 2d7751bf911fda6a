/** Arithmetic, comparisons and the joining of strings, on operands that have been evaluated. */
import type { Node } from "@babel/types";
import type { Block, Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Body, Operand } from "./body.ts";
import { box, constantText, convert, unbox } from "./conversions.ts";
import {
  BOOLEAN,
  DOUBLE,
  describe,
  hasMember,
  INT,
  isNumeric,
  isOnly,
  KEY,
  Kind,
  Member,
  STRING,
} from "./types.ts";

/** The operation on integers, and the one on doubles. */
const OPERATIONS: Readonly<Record<string, readonly [Op, Op]>> = {
  "+": [Op.Add, Op.FAdd],
  "-": [Op.Sub, Op.FSub],
  "*": [Op.Mul, Op.FMul],
  "/": [Op.Nop, Op.FDiv],
  "%": [Op.SRem, Op.Nop],
  "&": [Op.And, Op.Nop],
  "|": [Op.Or, Op.Nop],
  "^": [Op.Xor, Op.Nop],
  "<<": [Op.Shl, Op.Nop],
  ">>": [Op.AShr, Op.Nop],
  ">>>": [Op.LShr, Op.Nop],
  "<": [Op.SLt, Op.FLt],
  "<=": [Op.SLe, Op.FLe],
  ">": [Op.SGt, Op.FGt],
  ">=": [Op.SGe, Op.FGe],
  "===": [Op.Eq, Op.FEq],
};

export function applyOperator(
  body: Body,
  operator: string,
  left: Operand,
  right: Operand,
  node: Node,
): Operand {
  if (operator === "===") return { type: BOOLEAN, value: equals(body, left, right, node) };
  if (operator === "!==") return negate(body, equals(body, left, right, node));
  const isText = isOnly(left.type, Member.String) || isOnly(right.type, Member.String);
  if (isText && operator === "+") {
    return join(body, toText(body, left, node), toText(body, right, node));
  }
  if (!isText) return arithmetic(body, operator, unbox(body, left), unbox(body, right), node);
  const order = body.callRuntime("compareStrings", [left.value, right.value]);
  return arithmetic(
    body,
    operator,
    { type: INT, value: order },
    { type: INT, value: body.int(0) },
    node,
  );
}

export function negate(body: Body, flag: Value): Operand {
  return { type: BOOLEAN, value: body.withConstant(Op.Eq, flag, 0) };
}

export function join(body: Body, left: Operand, right: Operand): Operand {
  if (constantText(body, left) === "") return right;
  if (constantText(body, right) === "") return left;
  return { type: STRING, value: body.callRuntime("concatenate", [left.value, right.value]) };
}

export function toText(body: Body, operand: Operand, node: Node): Operand {
  const { type, value } = unbox(body, operand);
  const text = (converted: Value): Operand => ({ type: STRING, value: converted });
  if (isOnly(type, Member.String)) return text(value);
  if (type.kind === Kind.Boolean)
    return text(body.select(value, body.tagged("true"), body.tagged("false")));
  if (body.fn.isSmallInteger(value) && type.kind === Kind.Int)
    return text(body.tagged(`${body.fn.low(value)}`));
  if (!isNumeric(type)) body.fail(node, `${describe(type)} does not convert to a string`);
  return text(
    body.callRuntime(type.kind === Kind.Int ? "integerToString" : "numberToString", [value]),
  );
}

/** Goes on where a word is an instance of the class, and otherwise to another block. */
export function requireInstance(
  body: Body,
  { type, value }: Operand,
  className: string,
  otherwise: Block,
): void {
  if (
    hasMember(type, ~(Member.String | Member.Key)) ||
    (type.kind === Kind.Tagged && type.variables.length > 0)
  ) {
    body.guard(body.isCell(value), otherwise);
  }
  body.guard(body.cellIsInstance(value, className), otherwise);
}

/** The boolean that says which of two blocks `decide` goes to. */
export function materialise(
  body: Body,
  decide: (whenTrue: Block, whenFalse: Block) => void,
): Operand {
  const { fn } = body;
  const [whenTrue, whenFalse, after] = [fn.addBlock(), fn.addBlock(), fn.addBlock()];
  decide(whenTrue, whenFalse);
  body.atEnd(whenTrue).jump(after, [body.flag(true)]);
  body.atEnd(whenFalse).jump(after, [body.flag(false)]);
  body.atEnd(after);
  return { type: BOOLEAN, value: fn.addParameter(after, Type.I32) };
}

function arithmetic(
  body: Body,
  operator: string,
  left: Operand,
  right: Operand,
  node: Node,
): Operand {
  const [onIntegers, onDoubles] = OPERATIONS[operator] ?? [Op.Nop, Op.Nop];
  const isComparison = onIntegers >= Op.Eq;
  if (left.type.kind === Kind.Int && right.type.kind === Kind.Int && onIntegers !== Op.Nop) {
    const isShift = onIntegers >= Op.Shl && onIntegers <= Op.AShr;
    const second = isShift ? body.resize(Type.I32, right.value, true) : right.value;
    return {
      type: isComparison ? BOOLEAN : INT,
      value: body.binary(onIntegers, left.value, second),
    };
  }
  if (isNumeric(left.type) && isNumeric(right.type) && onDoubles !== Op.Nop) {
    const [one, other] = [left, right].map((operand) => convert(body, operand, DOUBLE, node).value);
    return { type: isComparison ? BOOLEAN : DOUBLE, value: body.binary(onDoubles, one, other) };
  }
  return body.fail(
    node,
    `'${operator}' does not work on ${describe(left.type)} and ${describe(right.type)}`,
  );
}

export function equals(body: Body, left: Operand, right: Operand, node: Node): Value {
  if (left.type.kind !== Kind.Tagged && right.type.kind !== Kind.Tagged) {
    if (isNumeric(left.type)) return arithmetic(body, "===", left, right, node).value;
    return body.binary(Op.Eq, left.value, convert(body, right, left.type, node).value);
  }
  // Let the left one be the better known: a key, or else a string, or else any tagged word.
  const rank = ({ type }: Operand): number =>
    hasMember(type, Member.Key)
      ? 3
      : isOnly(type, Member.String)
        ? 2
        : Number(type.kind === Kind.Tagged);
  if (rank(right) > rank(left)) return equals(body, right, left, node);
  const isText = isOnly(right.type, Member.String);
  if (hasMember(left.type, Member.Key)) {
    const key =
      isText || right.type.kind === Kind.Int
        ? convert(body, right, KEY, node)
        : box(body, right, node);
    return body.binary(Op.Eq, left.value, key.value);
  }
  if (rank(left) === 2 && (isText || hasMember(right.type, Member.String | Member.Anything))) {
    return textEquals(body, left, right);
  }
  if (
    isNumeric(right.type) &&
    (right.type.kind === Kind.Double || hasMember(left.type, Member.Double))
  ) {
    return arithmetic(body, "===", unbox(body, left), right, node).value;
  }
  return body.binary(Op.Eq, left.value, box(body, right, node).value);
}

function textEquals(body: Body, left: Operand, right: Operand): Value {
  const doubtful = [left, right].filter(
    ({ type }) => !isOnly(type, Member.String) || hasMember(type, Member.Absent),
  );
  const compare = (): Value => body.callRuntime("stringsEqual", [left.value, right.value]);
  if (doubtful.length === 0) return compare();
  return materialise(body, (whenTrue, whenFalse) => {
    body.guard(body.binary(Op.Ne, left.value, right.value), whenTrue);
    for (const operand of doubtful) requireInstance(body, operand, "StringCell", whenFalse);
    body.branch(compare(), whenTrue, whenFalse);
  }).value;
}
