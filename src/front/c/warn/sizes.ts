/** Warns of a `sizeof` that measures a pointer where its object was meant. */
import { directCallee } from "../check/calls.ts";
import type { Checker } from "../check/checker.ts";
import { type Expr, ExprKind } from "../tree/expressions.ts";
import { TypeKind } from "../types/type.ts";

const TAKE_A_SIZE = ["memset", "memcpy", "memmove", "memcmp"];

export function warnOfArrayParameter(checker: Checker, measured: Expr, position: number): void {
  if (measured.kind !== ExprKind.Local || !measured.local.isWrittenAsArray) return;
  if (checker.unevaluatedDepth > 0) return;
  const message = `'${measured.local.name}' is a parameter, so this is the size of a pointer`;
  checker.diagnostics.warning("sizeof-array-argument", position, message);
}

/** The last operand of `call` was written as `sizeof(name)`. */
export function warnOfPointerSize(checker: Checker, call: Expr, name: string): void {
  if (call.kind !== ExprKind.Call || call.operands.length !== 3) return;
  const callee = directCallee(call.callee);
  if (callee === null || !callee.isExternal || !TAKE_A_SIZE.includes(callee.name)) return;
  const [first, , size] = call.operands;
  const pointer = first.kind === ExprKind.Convert ? first.operand : first;
  if (pointer.kind !== ExprKind.Local || pointer.local.name !== name) return;
  if (pointer.type.kind !== TypeKind.Pointer || !checker.isLibraryName(callee.name)) return;
  const message = `this is the size of the pointer '${name}', and not of what it points to`;
  checker.diagnostics.warning("sizeof-pointer-memaccess", size.position, message, "all");
}
