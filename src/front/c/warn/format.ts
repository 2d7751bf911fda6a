/** Checks the arguments of `printf`, `scanf` and their kin against a literal format. */

import { decodeText } from "../../../source/text.ts";
import { directCallee } from "../check/calls.ts";
import { findLibraryFunction } from "../library-functions.ts";
import type { FormatAttribute, Global } from "../tree/declarations.ts";
import { type CallExpr, type Expr, ExprKind, passesArgumentPack } from "../tree/expressions.ts";
import { isExpr, type TreeNode } from "../tree/walk.ts";
import { quoteType } from "../types/spell.ts";
import { isBitInt, type TypeTable } from "../types/table.ts";
import { isConst, type Type, TypeKind } from "../types/type.ts";
import type { WarningContext } from "./warn.ts";

/** Each captures what reads an `int` or skips a value, the length, and the conversion. */
const DIRECTIVES = {
  printf: /%([-+ #0'I]*(?:\*|\d*)(?:\.(?:\*|\d*))?)(hh|ll|[hlLqjzZt]|)(.?)/gs,
  scanf: /%(\*?'?I?\d*m?)(hh|ll|[hlLqjzZt]|)(\[\^?\]?[^\]]*\]|.?)/gs,
};

function formatOf(global: Global): FormatAttribute | null {
  const { name } = global;
  if (global.format !== null || !global.isExternal || !global.type.isVariadic) return global.format;
  const plain = name.replace("__builtin_", "");
  const style = plain.includes("printf") ? "printf" : plain.includes("scanf") ? "scanf" : null;
  if (style === null || findLibraryFunction(plain) === undefined) return null;
  const formatIndex = global.type.parameters.length;
  return { style, formatIndex, firstValueIndex: formatIndex + 1 };
}

function integerOfLength(types: TypeTable, length: string): Type {
  if (length === "") return types.int;
  if (length === "h" || length === "hh") return length === "h" ? types.short : types.signedChar;
  if (length === "j") return types.integerOfSize(8, true) ?? types.longLong;
  return "lzZt".includes(length) ? types.long : types.longLong;
}

/** The argument that a conversion takes: null if it takes none, undefined if it is unknown. */
function expectedType(
  types: TypeTable,
  isScan: boolean,
  length: string,
  conversion: string,
): Type | null | undefined {
  const stored = (type: Type): Type => (isScan ? types.pointerTo(type) : type);
  const letter = conversion.charAt(0);
  if (letter === "") return undefined;
  if (letter === "%" || (letter === "m" && !isScan)) return null;
  if (letter === "n") return types.pointerTo(integerOfLength(types, length));
  if (letter === "p") return stored(types.voidPointer);
  if ("diouxXbB".includes(letter)) {
    const integer = !isScan && length.startsWith("h") ? types.int : integerOfLength(types, length);
    return stored(types.withSign(integer, "di".includes(letter)));
  }
  if ("aAeEfFgG".includes(letter)) {
    if (length !== "" && length !== "l") return stored(types.longDouble);
    return stored(isScan && length === "" ? types.float : types.double);
  }
  if (!isScan && "cC".includes(letter)) return types.int;
  if (!(isScan ? "cCsS[" : "sS").includes(letter)) return undefined;
  return types.pointerTo(length === "l" || "CS".includes(letter) ? types.wchar : types.char);
}

/** Signs may differ, and any pointer will do for `void *`. */
function matches(expected: Type, given: Type): boolean {
  if (expected.kind === TypeKind.Void) return true;
  if (expected.kind !== given.kind) return false;
  if (expected.kind === TypeKind.Pointer) return matches(expected.base, given.base);
  if (expected.kind === TypeKind.Float) return expected.format === given.format;
  return expected.rank === given.rank || (isBitInt(given) && given.size === expected.size);
}

/** The string, array or pointer that an argument was before it was converted. */
function sourceOf(argument: Expr): Expr {
  let value = argument;
  while (value.kind === ExprKind.Convert) value = value.operand;
  return value.kind === ExprKind.AddressOf ? value.operand : value;
}

/** Returns how many of the values the format takes, or all of them if it is faulty. */
function checkArguments(
  { diagnostics, types }: WarningContext,
  style: "printf" | "scanf",
  text: string,
  position: number,
  values: readonly Expr[],
): number {
  const warn = (place: number, message: string): void =>
    diagnostics.warning("format", place, message, "all");
  const isScan = style === "scanf";
  let next = 0;
  for (const [directive, options, length, conversion] of text.matchAll(DIRECTIVES[style])) {
    let type = expectedType(types, isScan, length, conversion);
    if (type === undefined) {
      warn(position, `invalid conversion specifier '${directive.trim()}'`);
      return values.length;
    }
    if (isScan && options.startsWith("*")) continue;
    if (type !== null && isScan && options.endsWith("m")) type = types.pointerTo(type);
    const wanted = isScan
      ? []
      : options
          .split("*")
          .slice(1)
          .map(() => types.int);
    if (type !== null) wanted.push(type);
    for (const expected of wanted) {
      const value = values.at(next++);
      if (value === undefined) {
        warn(position, `format '${directive}' has no argument`);
        return values.length;
      }
      const storesInConstant =
        isScan && value.type.kind === TypeKind.Pointer && isConst(value.type.base);
      if (matches(expected, value.type) && !storesInConstant) continue;
      // A wrong argument is the caller's fault even if it is a system header's macro, such as NULL.
      const { sources } = diagnostics;
      const isOurs =
        sources.isInSystemHeader(position) || !sources.isInSystemHeader(value.position);
      warn(
        isOurs ? value.position : position,
        `format '${directive}' expects ${quoteType(expected)}, but the argument has type ${quoteType(value.type)}`,
      );
    }
  }
  return next;
}

/** The text of a string literal, or of a constant array that holds one. */
function textOf(source: Expr): string | null {
  if (source.kind !== ExprKind.String && source.kind !== ExprKind.Global) return null;
  const { type, data } = source.global;
  if (data === null || type.kind !== TypeKind.Array || type.base.size !== 1) return null;
  if (source.kind === ExprKind.Global && !isConst(type.base)) return null;
  const end = data.bytes.indexOf(0);
  return decodeText(end < 0 ? data.bytes : data.bytes.subarray(0, end));
}

/** What a format may come from: both arms of `?:`, and the argument of `gettext` and its kin. */
function alternativesOf(argument: Expr): Expr[] {
  const found: Expr[] = [];
  const pending = [argument];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const source = sourceOf(next);
    const translated = source.kind === ExprKind.Call ? translatedBy(source) : undefined;
    if (source.kind === ExprKind.Conditional) pending.push(source.otherwise, source.consequent);
    else if (translated !== undefined) pending.push(translated);
    else found.push(source);
  }
  return found;
}

function translatedBy({ callee, operands }: CallExpr): Expr | undefined {
  const format = directCallee(callee)?.format;
  return format?.style === "translated" ? operands.at(format.formatIndex - 1) : undefined;
}

export function warnOfFormat(context: WarningContext, node: TreeNode): void {
  if (!isExpr(node) || node.kind !== ExprKind.Call || passesArgumentPack(node)) return;
  const callee = directCallee(node.callee);
  const format = callee === null ? null : formatOf(callee);
  if (format === null || format.style === "translated" || format.firstValueIndex === 0) return;
  if (format.formatIndex > node.operands.length) return;
  const { diagnostics } = context;
  const given = sourceOf(node.operands[format.formatIndex - 1]);
  const values = node.operands.slice(format.firstValueIndex - 1);
  let taken = 0;
  for (const source of alternativesOf(given)) {
    const text = textOf(source);
    // Numbered arguments are not checked.
    const isChecked = text !== null && !/%\d+\$/.test(text);
    const count = isChecked
      ? checkArguments(context, format.style, text, source.position, values)
      : values.length;
    taken = Math.max(taken, count);
  }
  // The other form of a plural, which is not looked at, may take more.
  if (taken < values.length && given.kind !== ExprKind.Call) {
    const message = "argument not used by the format string";
    diagnostics.warning("format-extra-args", values[taken].position, message, "all");
  }
  const isVariable = given.kind <= ExprKind.Member && given.kind !== ExprKind.String;
  if (values.length === 0 && isVariable && !isConst(given.type)) {
    const message = "format string is not a string literal, and there are no arguments";
    diagnostics.warning("format-security", given.position, message, "named");
  }
}
