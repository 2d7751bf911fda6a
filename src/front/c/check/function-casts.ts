/**
 * Notes the types of function pointers that may hold a function of another type. WebAssembly checks
 * a callee's type, so calls through those need more care than others.
 */
import { type Expr, ExprKind } from "../tree/expressions.ts";
import { compatible } from "../types/compatible.ts";
import { isScalar, type Type, TypeKind } from "../types/type.ts";
import type { Checker } from "./checker.ts";

export function noteFunctionCast(checker: Checker, value: Expr, type: Type): void {
  if (type.kind !== TypeKind.Pointer || type.base.kind !== TypeKind.Function) return;
  const from = value.type.base;
  const isHarmless =
    value.kind === ExprKind.Integer ||
    (value.type.kind === TypeKind.Pointer &&
      from.kind === TypeKind.Function &&
      isCalledAlike(from, type.base));
  if (!isHarmless) checker.castFunctionTypes.add(type.base);
}

function isCalledAlike(one: Type, other: Type): boolean {
  return (
    one.hasPrototype === other.hasPrototype &&
    one.isVariadic === other.isVariadic &&
    isPassedAlike(one.base, other.base) &&
    one.parameters.length === other.parameters.length &&
    one.parameters.every((parameter, index) => isPassedAlike(parameter, other.parameters[index]))
  );
}

function isPassedAlike(one: Type, other: Type): boolean {
  const isWord = (type: Type): boolean =>
    isScalar(type) && type.kind !== TypeKind.Float && type.size <= 4;
  return (isWord(one) && isWord(other)) || compatible(one.plain, other.plain);
}
