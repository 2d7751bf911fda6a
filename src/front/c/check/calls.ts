/** Checks function calls and converts their arguments (C17 6.5.2.2). */

import { findBuiltin } from "../builtins.ts";
import { callExpr, globalExpr, unaryExpr } from "../tree/build.ts";
import { Declared, type Global } from "../tree/declarations.ts";
import { type Expr, ExprKind } from "../tree/expressions.ts";
import { compatibleUnqualified } from "../types/compatible.ts";
import { quoteType } from "../types/spell.ts";
import { isArithmetic, isScalar, type Type, TypeKind, UNKNOWN } from "../types/type.ts";
import { convertAsIfAssigned, Purpose } from "./assignment.ts";
import { checkBuiltinCall } from "./builtins/builtin-call.ts";
import { fortifyCall } from "./builtins/fortify.ts";
import type { Checker } from "./checker.ts";
import { argumentType, isInvalid, promotedType, rvalue } from "./conversions.ts";
import { convert } from "./fold.ts";
import { libraryGlobal, libraryType } from "./library.ts";
import { checkPassing, isShared } from "./passing.ts";

export function reportArgumentCount(
  checker: Checker,
  position: number,
  given: number,
  least: number,
  most: number,
): Expr {
  const isShort = given < least;
  const bound = least === most ? "" : isShort ? "at least " : "at most ";
  const counts = `expected ${bound}${isShort ? least : most}, have ${given}`;
  const message = `too ${isShort ? "few" : "many"} arguments to function call, ${counts}`;
  return checker.error(position, message);
}

function promoteArgument(checker: Checker, expr: Expr): Expr {
  const value = rvalue(checker, expr);
  if (value.type.kind === TypeKind.Void) {
    return checker.error(value.position, "argument has type 'void'");
  }
  return convert(value, argumentType(checker.types, promotedType(checker.types, value)));
}

/** `callee` is a pointer to a function. Converts `operands` in place. */
function callThrough(checker: Checker, callee: Expr, operands: Expr[], position: number): Expr {
  const type = callee.type.base;
  const { parameters } = type;
  const given = operands.length;
  const most = type.hasPrototype && !type.isVariadic ? parameters.length : Number.POSITIVE_INFINITY;
  if (given < parameters.length || given > most) {
    const invalid = reportArgumentCount(checker, position, given, parameters.length, most);
    const global = directCallee(callee);
    if (global !== null)
      checker.diagnostics.note(global.position, `'${global.name}' is declared here`);
    return invalid;
  }
  const isExternal = isShared(directCallee(callee));
  checkPassing(checker, type.base, isExternal, position);
  for (let index = 0; index < given; index++) {
    checkPassing(checker, operands[index].type, isExternal, position);
    operands[index] =
      index < parameters.length
        ? convertAsIfAssigned(checker, operands[index], parameters[index], Purpose.Passing)
        : promoteArgument(checker, operands[index]);
  }
  if (type.base.size === UNKNOWN) {
    const message = `calling a function with incomplete return type ${quoteType(type.base)}`;
    return checker.error(position, message);
  }
  return callExpr(type.base, position, callee, operands);
}

/** The function that a callee names, unless it is called through a pointer. */
export function directCallee(callee: Expr): Global | null {
  if (callee.kind !== ExprKind.AddressOf || callee.operand.kind !== ExprKind.Global) return null;
  return callee.operand.global;
}

/** Calls a global as a function of the given type, whatever it was declared as. */
function callAs(
  checker: Checker,
  global: Global,
  type: Type,
  operands: Expr[],
  position: number,
): Expr {
  const pointer = checker.types.pointerTo(type);
  const callee = unaryExpr(
    ExprKind.AddressOf,
    pointer,
    position,
    globalExpr(global, position, type),
  );
  return callThrough(checker, callee, operands, position);
}

export function callLibrary(
  checker: Checker,
  name: string,
  type: Type,
  operands: Expr[],
  position: number,
): Expr {
  return callAs(checker, libraryGlobal(checker, name, type, position), type, operands, position);
}

/** The real prototype of a library function that was declared without one, if the call fits it. */
function missingPrototype(
  checker: Checker,
  global: Global,
  operands: readonly Expr[],
): Type | null {
  if (!global.isExternal || (global.declared & Declared.Defined) !== 0) return null;
  const type = checker.isLibraryName(global.name) ? libraryType(checker, global.name) : null;
  if (type === null || !compatibleUnqualified(type.base, global.type.base)) return null;
  const { parameters } = type;
  const count = type.isVariadic ? Math.min(operands.length, parameters.length) : operands.length;
  const fitsParameter = (parameter: Type, index: number): boolean => {
    const given = operands[index].type;
    if (isArithmetic(parameter)) return isArithmetic(given);
    return given.kind === TypeKind.Array || (isScalar(given) && !isArithmetic(given));
  };
  return count === parameters.length && parameters.every(fitsParameter) ? type : null;
}

export function checkCall(
  checker: Checker,
  written: Expr,
  operands: Expr[],
  position: number,
): Expr {
  if (written.kind === ExprKind.Global && written.type.kind === TypeKind.Function) {
    const { global } = written;
    const known = written.type.hasPrototype ? null : missingPrototype(checker, global, operands);
    const isExpanded = (global.declared & Declared.AsBuiltin) !== 0 && global.isExternal;
    if (isExpanded && (known !== null || written.type.hasPrototype)) {
      const builtin = findBuiltin(`__builtin_${global.name}`);
      if (builtin !== undefined) return checkBuiltinCall(checker, builtin, operands, position);
    }
    const isWrapper = (global.declared & Declared.DefinedExternInline) !== 0;
    const fortified = isWrapper ? fortifyCall(checker, global, operands, position) : null;
    if (fortified !== null) return fortified;
    if (known !== null) return callAs(checker, global, known, operands, position);
  }
  const callee = rvalue(checker, written);
  const { type } = callee;
  if (type.kind === TypeKind.Pointer && type.base.kind === TypeKind.Function) {
    return callThrough(checker, callee, operands, position);
  }
  if (isInvalid(callee)) return callee;
  const message = `called object type ${quoteType(type)} is not a function or function pointer`;
  return checker.error(position, message);
}
