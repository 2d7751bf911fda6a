/**
 * A `printf` whose result is unused and whose format needs no formatting becomes `puts` or the
 * like. That is faster, and a static program that prints only so links no formatter at all.
 */

import type { Value } from "../../../../ir/ids.ts";
import { Attribute, GlobalKind } from "../../../../ir/module.ts";
import { Type } from "../../../../ir/types.ts";
import { directCallee } from "../../check/calls.ts";
import { type CallExpr, type Expr, ExprKind, passesArgumentPack } from "../../tree/expressions.ts";
import { TypeKind } from "../../types/type.ts";
import type { Context } from "../context.ts";
import { irType } from "../types.ts";
import { lowerEffects, lowerValue } from "../values/expressions.ts";
import { callInstead, isAvailable, mayReplace } from "./replacing.ts";

/** The family, with the forms that `_FORTIFY_SOURCE` calls, which take a flag before the format. */
const PRINTF = /^(?:__)?(v?)(f?)printf(_chk)?$/;
const PERCENT = 0x25;
const NEWLINE = 0x0a;

/** What a call prints: known bytes, or one operand as `%s`, `%s\n` or `%c` would. */
type Output = Uint8Array | { readonly format: string; readonly operand: Expr };

/** Lowers a call for its effects alone if it is such a `printf`, and says whether it was. */
export function simplifyPrinting(context: Context, call: CallExpr): boolean {
  const global = directCallee(call.callee);
  if (global === null || !global.symbol.includes("printf") || !mayReplace(context, global)) {
    return false;
  }
  const match = PRINTF.exec(global.symbol);
  if (match === null || passesArgumentPack(call)) return false;
  const { operands } = call;
  const hasStream = match[2] !== "";
  const formatIndex = (hasStream ? 1 : 0) + (match[3] === undefined ? 0 : 1);
  if (operands.length <= formatIndex || operands[0].type.kind > TypeKind.Pointer) return false;
  const output = outputOf(
    operands[formatIndex],
    match[1] === "" ? operands.slice(formatIndex + 1) : [],
  );
  const routine = output === null ? null : routineFor(output, hasStream);
  if (output === null || routine === null || !isAvailable(context, routine)) return false;

  const values = hasStream ? [lowerValue(context, operands[0])] : [];
  const printed = output instanceof Uint8Array ? null : output.operand;
  for (const operand of operands.slice(values.length)) {
    if (operand === printed) values.unshift(lowerValue(context, operand));
    else if (literalText(operand) === null) lowerEffects(context, operand);
  }
  if (routine === "") return true;
  if (output instanceof Uint8Array) values.unshift(constantArgument(context, output, routine));
  context.builder.position = call.position;
  callInstead(context, routine, Type.I32, values);
  return true;
}

/** The bytes of a string literal up to its first zero. */
function literalText(expr: Expr): Uint8Array | null {
  if (expr.kind === ExprKind.Convert && expr.type.kind === TypeKind.Pointer) {
    return literalText(expr.operand);
  }
  if (expr.kind !== ExprKind.AddressOf || expr.operand.kind !== ExprKind.String) return null;
  const { data, type } = expr.operand.global;
  if (data === null || type.base.size !== 1) return null;
  const end = data.bytes.indexOf(0);
  return end < 0 ? data.bytes : data.bytes.subarray(0, end);
}

function outputOf(formatOperand: Expr, operands: readonly Expr[]): Output | null {
  const text = literalText(formatOperand);
  if (text === null || !text.includes(PERCENT)) return text;
  if (operands.length !== 1 || text.length > 3) return null;
  const [operand] = operands;
  const format = String.fromCharCode(...text);
  if (irType(operand.type) === Type.I32) return format === "%c" ? { format, operand } : null;
  if (operand.type.kind !== TypeKind.Pointer) return null;
  if (format === "%s") return literalText(operand) ?? { format, operand };
  return format === "%s\n" ? { format, operand } : null;
}

/** The function that prints it; the empty string if there is nothing to print. */
function routineFor(output: Output, hasStream: boolean): string | null {
  const isKnown = output instanceof Uint8Array;
  if (isKnown && output.length === 0) return "";
  if (isKnown ? output.length === 1 : output.format === "%c")
    return hasStream ? "fputc" : "putchar";
  if (hasStream) return isKnown || output.format === "%s" ? "fputs" : null;
  return (isKnown ? output.at(-1) === NEWLINE : output.format === "%s\n") ? "puts" : null;
}

function constantArgument({ fn, unit }: Context, text: Uint8Array, routine: string): Value {
  if (text.length === 1) return fn.integer(Type.I32, text[0]);
  const bytes = routine === "puts" ? text.subarray(0, -1) : text;
  const literal = unit.module.declareUnique(".L.text", GlobalKind.Data);
  literal.attributes = Attribute.Constant | Attribute.Anonymous;
  literal.data = { size: bytes.length + 1, bytes, relocations: [] };
  return fn.globalAddress(literal.id);
}
