/**
 * `_FORTIFY_SOURCE`. glibc wraps `memcpy` and its kin in inline functions that pass the size of the
 * destination to a checking variant. Inside a wrapper that size is never known here, so the wrapper
 * reduces to the plain function, and the check is made at each call whose destination is in sight.
 */
import { integerExpr } from "../../tree/build.ts";
import type { Global } from "../../tree/declarations.ts";
import { type Expr, ExprKind } from "../../tree/expressions.ts";
import { callLibrary } from "../calls.ts";
import type { Checker } from "../checker.ts";
import { rvalue } from "../conversions.ts";
import { wrap } from "../integers.ts";
import { libraryType } from "../library.ts";
import { objectSize } from "./queries.ts";

/** Calls a library function, leaving out a check against a size that is not known. */
export function callLibraryBuiltin(
  checker: Checker,
  stem: string,
  operands: Expr[],
  position: number,
): Expr {
  const { types } = checker;
  const plain = /^__((?:mem|str|stp)\w+)_chk$/.exec(stem)?.[1];
  const size = operands.at(-1);
  const isUnchecked =
    plain !== undefined && size?.kind === ExprKind.Integer && size.value === wrap(-1, types.size);
  const name = isUnchecked ? plain : stem;
  const passed = isUnchecked ? operands.slice(0, -1) : operands;
  return callLibrary(checker, name, libraryType(checker, name) ?? types.error, passed, position);
}

/** The checking form of a call to a wrapper, or null if there is nothing to check it against. */
export function fortifyCall(
  checker: Checker,
  wrapper: Global,
  operands: Expr[],
  position: number,
): Expr | null {
  const mode = checker.fortified.get(wrapper);
  const name = `__${wrapper.name}_chk`;
  const type = mode === undefined ? null : libraryType(checker, name);
  if (mode === undefined || type === null || operands.length < wrapper.type.parameters.length)
    return null;
  const size = objectSize(rvalue(checker, operands[0]), mode === 1);
  if (size === null) return null;

  const { types } = checker;
  const limit = integerExpr(types.size, position, size);
  if (wrapper.name.includes("printf")) {
    const formatIndex = wrapper.name.includes("nprintf") ? 2 : 1;
    const strictness = integerExpr(types.int, position, mode);
    return callLibrary(
      checker,
      name,
      type,
      operands.toSpliced(formatIndex, 0, strictness, limit),
      position,
    );
  }
  const count = operands.at(2);
  const isSafe = count?.kind === ExprKind.Integer && count.value >= 0 && count.value <= size;
  if (isSafe && wrapper.name !== "strncat") return null;
  return callLibrary(checker, name, type, [...operands, limit], position);
}
