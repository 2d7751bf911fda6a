/** String literals, which are unnamed globals. */
import { globalExpr } from "../tree/build.ts";
import type { Global } from "../tree/declarations.ts";
import type { Expr } from "../tree/expressions.ts";
import type { Type } from "../types/type.ts";
import type { Checker } from "./checker.ts";
import { literalGlobal, plainData } from "./static-image.ts";

/** A literal with these code units, and a zero after them. */
export function stringLiteral(
  checker: Checker,
  units: ArrayLike<number>,
  element: Type,
  position: number,
): Global {
  const type = checker.types.arrayOf(element, units.length + 1);
  const bytes = new Uint8Array(type.size);
  const { size } = element;
  if (size === 1) bytes.set(units);
  for (let at = 0; size > 1 && at < units.length * size; at++) {
    bytes[at] = units[Math.floor(at / size)] >>> ((at % size) * 8);
  }
  const global = literalGlobal(type, position, plainData(type.size, bytes));
  global.isString = true;
  return global;
}

export function useLiteral(checker: Checker, literal: Global, position: number): Expr {
  checker.use(literal);
  return globalExpr(literal, position);
}
