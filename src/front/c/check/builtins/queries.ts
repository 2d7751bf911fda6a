/** Builtins that ask about an expression without evaluating it. */
import { builtinExpr, integerExpr } from "../../tree/build.ts";
import { Builtin } from "../../tree/builtin.ts";
import { Global } from "../../tree/declarations.ts";
import { type Expr, ExprKind } from "../../tree/expressions.ts";
import { isExpr, walk } from "../../tree/walk.ts";
import { isAtomic, isReal, isVolatile, membersOf, TypeKind, UNKNOWN } from "../../types/type.ts";
import type { Checker } from "../checker.ts";
import { Address, Evaluator } from "../evaluate.ts";

/** Whether evaluating a value can neither change anything nor trap. */
function isHarmless(value: Expr): boolean {
  let isSafe = true;
  walk(value, (node) => {
    if (
      !isExpr(node) ||
      node.kind >= ExprKind.Assign ||
      isVolatile(node.type) ||
      isAtomic(node.type)
    )
      isSafe = false;
    else if (
      node.kind === ExprKind.Dereference ||
      node.kind === ExprKind.Global ||
      node.kind === ExprKind.String ||
      node.kind === ExprKind.Lane
    )
      isSafe = false;
    else if (node.kind === ExprKind.Divide || node.kind === ExprKind.Remainder)
      isSafe &&= node.right.kind === ExprKind.Integer && node.right.value > 0;
  });
  return isSafe;
}

/** `__builtin_constant_p`. What depends only on locals may yet turn out constant once inlined. */
export function checkIsConstant(checker: Checker, value: Expr, position: number): Expr {
  const { int } = checker.types;
  const result = new Evaluator(checker, false).evaluate(value);
  if (result === null && checker.body !== null && isReal(value.type) && isHarmless(value)) {
    return builtinExpr(int, position, Builtin.IsConstant, [value]);
  }
  const isString =
    result instanceof Address &&
    result.target instanceof Global &&
    result.target.isString &&
    result.addend === 0;
  return integerExpr(
    int,
    position,
    isString || (result !== null && !(result instanceof Address)) ? 1 : 0,
  );
}

/** GCC's number for the class of a value's type. */
export function classifyType(value: Expr): number {
  const classes: Partial<Record<TypeKind, number>> = {
    [TypeKind.Void]: 0,
    [TypeKind.Bool]: 1,
    [TypeKind.Integer]: 1,
    [TypeKind.Pointer]: 5,
    [TypeKind.Float]: 8,
    [TypeKind.Complex]: 9,
    [TypeKind.Struct]: 12,
    [TypeKind.Union]: 13,
  };
  return classes[value.type.kind] ?? -1;
}

/** How many bytes there are from the start of an lvalue to the end of its variable or member. */
function roomAt(object: Expr, stopsAtMember: boolean): number | null {
  switch (object.kind) {
    case ExprKind.Local:
    case ExprKind.Global:
    case ExprKind.String: {
      const isFlexible = membersOf(object.type).at(-1)?.type.size === UNKNOWN;
      return object.type.size === UNKNOWN || isFlexible ? null : object.type.size;
    }
    case ExprKind.Member: {
      const outer = roomAt(object.operand, false);
      if (outer === null || object.type.size < 0) return null;
      return stopsAtMember ? object.type.size : outer - object.member.offset;
    }
    case ExprKind.Dereference:
      return objectSize(object.operand, stopsAtMember);
    default:
      return null;
  }
}

/** The bytes left in what a pointer points at, where the expression itself shows that. */
export function objectSize(pointer: Expr, stopsAtMember: boolean): number | null {
  let skipped = 0;
  for (let part = pointer; part.type.kind === TypeKind.Pointer; ) {
    if (part.kind === ExprKind.AddressOf) {
      const room = roomAt(part.operand, stopsAtMember);
      return room === null || skipped < 0 ? null : Math.max(room - skipped, 0);
    }
    if (part.kind === ExprKind.Convert) {
      part = part.operand;
    } else if (part.kind === ExprKind.PointerAdd && part.right.kind === ExprKind.Integer) {
      if (part.type.base.size < 0) return null;
      skipped += Number(part.right.value) * part.type.base.size;
      part = part.left;
    } else {
      break;
    }
  }
  return null;
}
