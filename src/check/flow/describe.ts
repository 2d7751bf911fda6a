/** Spells short expressions for messages. What is too long or too odd to help comes out empty. */
import { type Expr, ExprKind } from "../../front/c/tree/expressions.ts";
import { TypeKind } from "../../front/c/types/type.ts";

const DEEPEST = 7;

const OPERATORS: Readonly<Partial<Record<ExprKind, string>>> = {
  [ExprKind.Add]: "+",
  [ExprKind.Subtract]: "-",
  [ExprKind.And]: "&",
  [ExprKind.Equal]: "==",
  [ExprKind.NotEqual]: "!=",
  [ExprKind.Less]: "<",
  [ExprKind.LessEqual]: "<=",
  [ExprKind.Greater]: ">",
  [ExprKind.GreaterEqual]: ">=",
  [ExprKind.PointerAdd]: "+",
  [ExprKind.PointerSubtract]: "-",
};

/** The name in quotes, or `otherwise` if it is empty. */
export function quote(name: string, otherwise: string): string {
  return name === "" ? otherwise : `'${name}'`;
}

export function withoutConversions(expr: Expr): Expr {
  let inner = expr;
  while (inner.kind === ExprKind.Convert) inner = inner.operand;
  return inner;
}

export function isNullPointer(expr: Expr): boolean {
  return expr.kind === ExprKind.Integer && expr.value === 0 && expr.type.kind === TypeKind.Pointer;
}

export function describe(written: Expr, depth = 0): string {
  if (depth > DEEPEST) return "";
  const expr = withoutConversions(written);
  switch (expr.kind) {
    case ExprKind.Local:
      return expr.local.name;
    case ExprKind.Global:
      return expr.global.name;
    case ExprKind.Integer:
      return isNullPointer(expr) ? "NULL" : String(expr.value);
    case ExprKind.Assign:
      return describe(expr.left, depth + 1);
    case ExprKind.Update:
      return describe(expr.target, depth + 1);
    case ExprKind.Call:
      return suffixed(expr.callee, expr.operands.length === 0 ? "()" : "(...)", depth);
    case ExprKind.Member: {
      const { operand, member } = expr;
      if (operand.kind !== ExprKind.Dereference || operand.operand.kind === ExprKind.PointerAdd)
        return suffixed(operand, `.${member.name}`, depth);
      return suffixed(operand.operand, `->${member.name}`, depth);
    }
    case ExprKind.Dereference: {
      const { operand } = expr;
      if (operand.kind !== ExprKind.PointerAdd) return prefixed("*", operand, depth);
      return suffixed(operand.left, `[${describe(operand.right, depth + 1) || "..."}]`, depth);
    }
    case ExprKind.AddressOf: {
      const { kind } = expr.operand.type;
      const decays = kind === TypeKind.Array || kind === TypeKind.Function;
      return prefixed(decays ? "" : "&", expr.operand, depth);
    }
    default: {
      const operator = OPERATORS[expr.kind];
      if (operator === undefined || !("left" in expr)) return "";
      const left = describe(expr.left, depth + 2);
      const right = describe(expr.right, depth + 2);
      if (left === "" || right === "") return "";
      return depth === 0 ? `${left} ${operator} ${right}` : `(${left} ${operator} ${right})`;
    }
  }
}

/** Names a pointer by what it was derived from: `p` for `p + 1`. */
export function describePointer(pointer: Expr): string {
  let inner = withoutConversions(pointer);
  while (inner.kind === ExprKind.PointerAdd || inner.kind === ExprKind.PointerSubtract)
    inner = withoutConversions(inner.left);
  return describe(inner);
}

function prefixed(prefix: string, operand: Expr, depth: number): string {
  const text = describe(operand, depth + 1);
  return text === "" ? "" : prefix + text;
}

function suffixed(operand: Expr, suffix: string, depth: number): string {
  const text = describe(operand, depth + 1);
  if (text === "") return "";
  const isStarred =
    operand.kind === ExprKind.Dereference && operand.operand.kind !== ExprKind.PointerAdd;
  return isStarred ? `(${text})${suffix}` : text + suffix;
}
