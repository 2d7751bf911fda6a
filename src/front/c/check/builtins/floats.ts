/** Builtins for floating and complex values: constants, signs, classification and <tgmath.h>. */
import {
  floatAbsolute,
  floatInfinity,
  floatIsNegative,
  floatLeastNormal,
  floatNan,
  floatNegate,
} from "../../../../ir/softfloat.ts";
import { decodeText } from "../../../../source/text.ts";
import { binaryExpr, floatExpr } from "../../tree/build.ts";
import { Builtin } from "../../tree/builtin.ts";
import { type ComparisonKind, type Expr, ExprKind } from "../../tree/expressions.ts";
import { isHalf, isInteger, isReal, type Type, TypeKind } from "../../types/type.ts";
import { checkComplexPart } from "../access.ts";
import { callLibrary, checkCall } from "../calls.ts";
import { commonType, commonTypeOf, realType } from "../conversions.ts";
import { Evaluator } from "../evaluate.ts";
import { convert, foldComplement, foldNot } from "../fold.ts";
import { libraryType } from "../library.ts";
import type { Expansion } from "./expansion.ts";

function suffixType({ types, suffix }: Expansion): Type {
  return types.floatWithSuffix(suffix) ?? types.double;
}

function magnitude(call: Expansion, value: Expr): Expr {
  const type = value.type.plain;
  if (value.kind !== ExprKind.Float) return call.node(Builtin.FloatAbsolute, type, value);
  return floatExpr(type, call.position, floatAbsolute(type.format, value.bits));
}

function signBit(call: Expansion, value: Expr): Expr {
  if (value.kind !== ExprKind.Float) return call.node(Builtin.SignBit, call.types.int, value);
  return call.integer(floatIsNegative(value.type.format, value.bits) ? 1 : 0);
}

function copySign(call: Expansion, type: Type): Expr {
  const value = call.passed(0, type);
  const sign = call.passed(1, type);
  if (value.kind !== ExprKind.Float || sign.kind !== ExprKind.Float) {
    return call.node(Builtin.CopySign, type, value, sign);
  }
  const agree =
    floatIsNegative(type.format, value.bits) === floatIsNegative(type.format, sign.bits);
  return agree ? value : floatExpr(type, call.position, floatNegate(type.format, value.bits));
}

function notANumber(call: Expansion, type: Type): Expr {
  const { checker, stem, suffix, operands, position } = call;
  const bytes = new Evaluator(checker).stringAt(call.value(0));
  const text = bytes === null ? "?" : decodeText(bytes);
  if (/^(0x[\da-f]+|[1-9]\d*|0[0-7]*|)$/i.test(text)) {
    const payload = BigInt(text.replace(/^0(?=\d)/, "0o"));
    return floatExpr(type, position, floatNan(type.format, payload, stem === "nans"));
  }
  const signature = libraryType(checker, stem + suffix);
  if (signature === null) return call.reject(0, "a string literal that holds a number");
  return callLibrary(checker, stem + suffix, signature, operands, position);
}

/**
 * RISC-V's comparisons of order, and the routines for binary128, raise an exception for a NaN. A
 * test beforehand is no guard, since comparisons may be moved, so there a NaN is replaced.
 */
function withoutNan(call: Expansion, value: Expr, replacement: bigint): Expr {
  const type = value.type.plain;
  if (call.checker.options.target.cpu !== "riscv64" && type.format !== "f128") return value;
  const isNan = call.binary(ExprKind.NotEqual, value, value);
  return call.choose(isNan, floatExpr(type, call.position, replacement), value);
}

function classify(call: Expansion): Expr {
  const { stem, position } = call;
  const index = call.operands.length - 1;
  const given =
    call.suffix === "" && stem !== "finite"
      ? call.value(index)
      : call.passed(index, suffixType(call));
  const type = given.type.plain;
  if (type.kind !== TypeKind.Float) return call.reject(index, "a floating value");
  if (stem === "signbit") return signBit(call, given);
  const value = call.hold(given);
  const size = magnitude(call, value);
  const infinity = floatExpr(type, position, floatInfinity(type.format));
  const leastNormal = floatExpr(type, position, floatLeastNormal(type.format));
  const isNan = call.binary(ExprKind.NotEqual, value, value);
  const isInfinite = call.binary(ExprKind.Equal, size, infinity);
  const ordered = withoutNan(call, size, floatInfinity(type.format));
  const isBounded = call.binary(ExprKind.Less, ordered, infinity);
  const isLarge = call.binary(ExprKind.GreaterEqual, ordered, leastNormal);
  switch (stem) {
    case "isnan":
      return isNan;
    case "isinf":
      return isInfinite;
    case "isinf_sign": {
      const sign = call.choose(signBit(call, value), call.integer(-1), call.integer(1));
      return call.choose(isInfinite, sign, call.integer(0));
    }
    case "isnormal":
      return call.binary(ExprKind.And, isBounded, isLarge);
    case "fpclassify": {
      const [nan, infinite, normal, subnormal, zero] = [0, 1, 2, 3, 4].map((each) =>
        call.passed(each, call.types.int),
      );
      const finite = call.choose(isLarge, normal, call.choose(value, subnormal, zero));
      return call.choose(isNan, nan, call.choose(isInfinite, infinite, finite));
    }
    default:
      return isBounded;
  }
}

/** The comparisons that raise no exception for a NaN. */
function compareQuietly(call: Expansion): Expr {
  const values = [call.value(0), call.value(1)];
  const wrong = values.findIndex((value) => !isReal(value.type));
  if (wrong >= 0) return call.reject(wrong, "a floating value");
  const type = commonTypeOf(call.types, values[0], values[1]);
  if (type.kind !== TypeKind.Float) return call.reject(0, "a floating value");
  const [left, right] = values.map((value) => call.hold(convert(value, type)));
  const isNan = (value: Expr): Expr => call.binary(ExprKind.NotEqual, value, value);
  const unordered = call.binary(ExprKind.Or, isNan(left), isNan(right));
  if (call.stem === "isunordered") return unordered;
  const operators: Record<string, ComparisonKind> = {
    isgreater: ExprKind.Greater,
    isgreaterequal: ExprKind.GreaterEqual,
    isless: ExprKind.Less,
    islessequal: ExprKind.LessEqual,
    islessgreater: ExprKind.NotEqual,
  };
  const ordered = foldNot(call.types.int, call.position, unordered);
  const [one, other] = [left, right].map((value) => withoutNan(call, value, 0n));
  return call.binary(ExprKind.And, ordered, call.binary(operators[call.stem], one, other));
}

function makeComplex(call: Expansion): Expr {
  const real = call.value(0);
  const imaginary = call.value(1);
  const type = real.type.plain;
  if (type.kind !== TypeKind.Float || isHalf(type))
    return call.reject(0, "a floating value that has a complex type");
  if (imaginary.type.plain !== type) return call.reject(1, "of the same type as the first");
  return binaryExpr(
    ExprKind.MakeComplex,
    call.types.complexOf(type),
    call.position,
    real,
    imaginary,
  );
}

/** `__builtin_tgmath(functions..., arguments...)` calls the function that suits the arguments. */
function callGeneric(call: Expansion): Expr {
  const { types, operands } = call;
  const first = call.value(0).type.base;
  const arity = first.parameters.length;
  const functions = operands.slice(0, operands.length - arity).map((_, index) => call.value(index));
  const wrong = functions.findIndex((each) => each.type.base.parameters.length !== arity);
  if (wrong >= 0 || arity === 0 || functions.length < 2) {
    return call.reject(Math.max(wrong, 0), "one of several functions with as many parameters");
  }
  const given = operands.slice(functions.length);
  const varying = given
    .map((_, index) => index)
    .filter((index) =>
      functions.some(
        (each) => each.type.base.parameters[index].plain !== first.parameters[index].plain,
      ),
    );
  if (varying.length === 0) return call.reject(0, "one of several functions that differ");
  // For the functions that round to one `_FloatN` type, an integer counts as a `_Float64`.
  const narrows = functions.every((each) => each.type.base.base.plain === first.base.plain);
  const forIntegers =
    narrows && first.base.plain.name.startsWith("_Float") ? types.float64 : types.double;
  const floating = (type: Type): Type => (isInteger(type) ? forIntegers : type.plain);
  const wanted = varying
    .map((index) => floating(given[index].type))
    .reduce((left, right) => commonType(types, left, right));
  const parameterOf = (each: Expr): Type => each.type.base.parameters[varying[0]].plain;
  const isWideEnough = (each: Expr): boolean =>
    realType(parameterOf(each)).rank >= realType(wanted).rank &&
    (parameterOf(each).kind === TypeKind.Complex || wanted.kind !== TypeKind.Complex);
  const chosen =
    functions.find((each) => parameterOf(each) === wanted) ??
    functions.find((each) => parameterOf(each) === types.complexOf(realType(wanted))) ??
    functions.find(isWideEnough);
  if (chosen === undefined) return call.reject(functions.length, "of a type that has a function");
  return checkCall(call.checker, chosen, given, call.position);
}

export function checkFloatBuiltin(call: Expansion): Expr {
  const { checker, types, position } = call;
  const type = suffixType(call);
  switch (call.stem) {
    case "inf":
    case "huge_val":
      return floatExpr(type, position, floatInfinity(type.format));
    case "nan":
    case "nans":
      return notANumber(call, type);
    case "fabs":
      return magnitude(call, call.passed(0, type));
    case "copysign":
      return copySign(call, type);
    case "complex":
      return makeComplex(call);
    case "conj":
      return foldComplement(call.passed(0, types.complexOf(type)), position);
    case "creal":
    case "cimag": {
      const whole = call.passed(0, types.complexOf(type));
      return checkComplexPart(checker, whole, call.stem === "cimag", position);
    }
    case "powi": {
      const mode = { f16: "hf", f32: "sf", f64: "df", f80: "xf", f128: "tf" }[type.format];
      const signature = types.functionOf(type, [type, types.int]);
      return callLibrary(checker, `__powi${mode}2`, signature, call.operands, position);
    }
    case "tgmath":
      return callGeneric(call);
    default:
      return call.operands.length === 2 ? compareQuietly(call) : classify(call);
  }
}
