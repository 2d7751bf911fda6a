/** Builtins that count or rearrange bits, and those that detect overflow. */
import { localExpr } from "../../tree/build.ts";
import { Builtin } from "../../tree/builtin.ts";
import { type Expr, ExprKind } from "../../tree/expressions.ts";
import { isConst, isInteger, type Type, TypeKind } from "../../types/type.ts";
import { checkAddressOf } from "../access.ts";
import { bitFieldWidth, isInvalid } from "../conversions.ts";
import { convert } from "../fold.ts";
import { calculate, fits, fromBigInt } from "../integers.ts";
import type { Expansion } from "./expansion.ts";

/** The type that a suffix such as `ll` chooses. */
function suffixType(call: Expansion, suffix: string, isSigned: boolean): Type {
  const { types } = call;
  const signed = suffix === "" ? types.int : suffix === "l" ? types.long : types.longLong;
  return types.withSign(signed, isSigned);
}

/** Counts bits in an unsigned value; now, if it is a constant. */
function count(call: Expansion, builtin: Builtin, value: Expr): Expr {
  if (value.kind !== ExprKind.Integer) return call.node(builtin, call.types.int, value);
  const digits = value.value.toString(2).padStart(value.type.bits, "0");
  const runsOfZeros = digits.split("1");
  if (builtin === Builtin.PopCount) return call.integer(runsOfZeros.length - 1);
  const end = builtin === Builtin.CountLeadingZeros ? 0 : runsOfZeros.length - 1;
  return call.integer(runsOfZeros[end].length);
}

function swapBytes(call: Expansion): Expr {
  const type = call.types.integerOfSize(Number(call.suffix) / 8, false) ?? call.types.error;
  const value = call.passed(0, type);
  if (value.kind !== ExprKind.Integer) return call.node(Builtin.ByteSwap, type, value);
  let swapped = 0n;
  for (let shift = 0n; shift < type.bits; shift += 8n) {
    swapped = (swapped << 8n) | ((BigInt(value.value) >> shift) & 0xffn);
  }
  return call.integer(fromBigInt(swapped), type);
}

export function checkBitOperation(call: Expansion): Expr {
  const { stem } = call;
  if (stem === "bswap") return swapBytes(call);
  const unsigned = suffixType(call, call.suffix, false);
  const takesSigned = stem === "ffs" || stem === "clrsb";
  const value = call.passed(0, takesSigned ? suffixType(call, call.suffix, true) : unsigned);
  if (isInvalid(value)) return value;
  const one = call.integer(1);
  switch (stem) {
    case "clz":
      return count(call, Builtin.CountLeadingZeros, value);
    case "ctz":
      return count(call, Builtin.CountTrailingZeros, value);
    case "popcount":
      return count(call, Builtin.PopCount, value);
    case "parity":
      return call.binary(ExprKind.And, count(call, Builtin.PopCount, value), one);
    case "ffs": {
      const held = call.hold(convert(value, unsigned));
      const place = call.binary(ExprKind.Add, count(call, Builtin.CountTrailingZeros, held), one);
      return call.choose(held, place, call.integer(0));
    }
    default: {
      // Redundant sign bits become leading zeros; a one below them keeps the count defined.
      const held = call.hold(value);
      const signs = call.binary(ExprKind.ShiftRight, held, call.integer(unsigned.bits - 1));
      const changes = convert(call.binary(ExprKind.Xor, held, signs), unsigned);
      const shifted = call.binary(ExprKind.ShiftLeft, changes, one);
      return count(call, Builtin.CountLeadingZeros, call.binary(ExprKind.Or, shifted, one));
    }
  }
}

const OVERFLOW_OPERATIONS = {
  add: [Builtin.AddOverflow, ExprKind.Add],
  sub: [Builtin.SubtractOverflow, ExprKind.Subtract],
  mul: [Builtin.MultiplyOverflow, ExprKind.Multiply],
} as const;

/** An operand in the type of the result if that keeps its value, which makes the cheap case. */
function narrowed(value: Expr, type: Type): Expr {
  const from = value.type;
  const isLossless =
    value.kind === ExprKind.Integer
      ? fits(value.value, type)
      : from.bits < type.bits && (type.isSigned || !from.isSigned);
  return isLossless ? convert(value, type) : value;
}

export function checkOverflow(call: Expansion): Expr {
  const { checker, types, stem, suffix, position } = call;
  const name = stem.endsWith("add") ? "add" : stem.endsWith("sub") ? "sub" : "mul";
  const [builtin, operator] = OVERFLOW_OPERATIONS[name];
  if (stem !== name) {
    const type = suffixType(call, suffix.replace("_overflow", ""), stem.startsWith("s"));
    const result = convert(call.passed(2, types.pointerTo(type)), types.pointerTo(type));
    return call.node(builtin, types.bool, call.passed(0, type), call.passed(1, type), result);
  }
  const [left, right, third] = [0, 1, 2].map((index) => call.value(index));
  if (!isInteger(left.type)) return call.reject(0, "an integer");
  if (!isInteger(right.type)) return call.reject(1, "an integer");
  let pointer = third;
  if (suffix === "_overflow_p") {
    if (third.type.kind !== TypeKind.Integer) return call.reject(2, "an integer");
    const width = bitFieldWidth(third);
    const type = width === 0 ? third.type.plain : types.bitInt(width, third.type.isSigned);
    if (third.kind !== ExprKind.Local) call.add(third);
    if (left.kind === ExprKind.Integer && right.kind === ExprKind.Integer) {
      return call.integer(
        fits(calculate(operator, left.value, right.value), type) ? 0 : 1,
        types.bool,
      );
    }
    pointer = checkAddressOf(
      checker,
      localExpr(checker.addLocal("", position, type), position),
      position,
    );
  }
  const { kind, base } = pointer.type;
  if (kind !== TypeKind.Pointer || base.kind !== TypeKind.Integer || isConst(base)) {
    return call.reject(2, "a pointer to an integer that is not const");
  }
  return call.node(builtin, types.bool, narrowed(left, base), narrowed(right, base), pointer);
}
