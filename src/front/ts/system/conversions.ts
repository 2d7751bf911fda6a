/** The conversions that happen by themselves, and constants as operands. */
import type { Node } from "@babel/types";
import { NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { isReference } from "../image/cells.ts";
import { arrayIndexOf } from "../image/keys.ts";
import type { Body, Operand } from "./body.ts";
import type { Known } from "./constant-arithmetic.ts";
import {
  boxedType,
  describe,
  hasMember,
  hasValue,
  isOnly,
  Kind,
  Member,
  machineType,
  type SystemType,
  tagged,
  unboxedType,
} from "./types.ts";

export function operandOf(body: Body, { type, value }: Known): Operand {
  const { fn } = body;
  switch (type.kind) {
    case Kind.Int: {
      const isSmall = Math.abs(Number(value)) <= Number.MAX_SAFE_INTEGER;
      return {
        type,
        value: isSmall ? body.int(Number(value)) : fn.fromBits(Type.I64, value as bigint),
      };
    }
    case Kind.Double:
      return { type, value: fn.float(Type.F64, Number(value)) };
    case Kind.Boolean:
      return { type, value: body.flag(value === true) };
    case Kind.Tagged:
      return { type, value: body.tagged(value) };
    default:
      return { type, value: isReference(value) ? body.addressOf(value) : fn.zero(Type.Ptr) };
  }
}

/** The operand as a value of the wanted type, keeping what is known of it. */
export function convert(body: Body, operand: Operand, wanted: SystemType, node: Node): Operand {
  const { type } = operand;
  if (!hasValue(wanted)) return { type: wanted, value: NO_VALUE };
  if (type.kind === Kind.Never) return { type: wanted, value: body.fn.zero(machineType(wanted)) };
  if (wanted.kind === Kind.Tagged) {
    return hasMember(wanted, Member.Key) ? toKey(body, operand, node) : box(body, operand, node);
  }
  const plain = unbox(body, operand);
  if (wanted.kind === Kind.Double && plain.type.kind === Kind.Int) {
    return { type: wanted, value: toDouble(body, plain.value) };
  }
  if (isCompatible(plain.type, wanted)) return plain;
  const advice =
    plain.type.kind === Kind.Double && wanted.kind === Kind.Int ? "; use truncate" : "";
  return body.fail(node, `${describe(type)} does not convert to ${describe(wanted)}${advice}`);
}

export function box(body: Body, { type, value }: Operand, node: Node): Operand {
  const { fn } = body;
  const boxed = boxedType(type) ?? body.fail(node, `a ${describe(type)} cannot be boxed`);
  switch (type.kind) {
    case Kind.Int: {
      const isConstant = fn.isSmallInteger(value);
      return {
        type: boxed,
        value: isConstant ? body.tagged(fn.low(value)) : body.boxInteger(value),
      };
    }
    case Kind.Double:
      if (fn.op(value) === Op.Float)
        return { type: boxed, value: body.tagged(fn.floatValue(value)) };
      return { type: boxed, value: body.callRuntime("boxDouble", [value]) };
    case Kind.Boolean:
      if (fn.isSmallInteger(value)) return { type: boxed, value: body.tagged(fn.low(value) === 1) };
      return { type: boxed, value: body.boxBoolean(value) };
    case Kind.Tagged:
      return { type, value };
    default:
      return { type: boxed, value: body.tagged(undefined) };
  }
}

/** A word that can only hold a number, or only a boolean, gives it up. Any other stays as it is. */
export function unbox(body: Body, operand: Operand): Operand {
  const type = unboxedType(operand.type);
  const { value } = operand;
  if (type === operand.type) return operand;
  if (type.kind === Kind.Boolean)
    return { type, value: body.binary(Op.Eq, value, body.tagged(true)) };
  return {
    type,
    value: body.callRuntime(type.kind === Kind.Int ? "integerOf" : "numberOf", [value]),
  };
}

/** The text of an operand that is a constant string. */
export function constantText(body: Body, { value }: Operand): string | undefined {
  const constant = body.image.constantOf(body.fn, value)?.value;
  return typeof constant === "string" ? constant : undefined;
}

function toDouble(body: Body, integer: Value): Value {
  const { fn } = body;
  if (fn.isSmallInteger(integer)) return fn.float(Type.F64, fn.low(integer));
  return body.emit(Op.SignedToFloat, Type.F64, integer);
}

function toKey(body: Body, operand: Operand, node: Node): Operand {
  const { type, value } = operand;
  const key = tagged(Member.Key | Member.Anything);
  if (hasMember(type, Member.Key)) return operand;
  const plain = unbox(body, operand);
  if (plain.type.kind === Kind.Int) {
    const isIndex = body.fn.isSmallInteger(plain.value) && body.fn.low(plain.value) >= 0;
    return {
      type: key,
      value: isIndex ? box(body, plain, node).value : body.callRuntime("keyOfIndex", [plain.value]),
    };
  }
  if (isOnly(type, Member.String)) {
    const text = constantText(body, operand);
    if (text === undefined) return { type: key, value: body.callRuntime("keyOfString", [value]) };
    return { type: key, value: arrayIndexOf(text) < 0 ? value : body.tagged(Number(text)) };
  }
  if (type.kind === Kind.Tagged && (type.members & ~Member.Absent) === 0) return operand;
  return body.fail(node, `${describe(type)} does not convert to Key; use toKey or reinterpret`);
}

function isCompatible(given: SystemType, wanted: SystemType): boolean {
  if (given.kind !== Kind.Function) return given.kind === wanted.kind;
  if (wanted.kind !== Kind.Function) return wanted.kind === Kind.Pointer;
  const shapeOf = ({ parameters, result }: typeof given): string =>
    [...parameters, result].map(machineType).join();
  return shapeOf(given) === shapeOf(wanted);
}
