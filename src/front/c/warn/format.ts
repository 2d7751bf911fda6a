/** Checks the arguments of `printf`, `scanf` and their kin against a literal format. */

import { decodeText } from "../../../source/text.ts";
import { directCallee } from "../check/calls.ts";
import { findLibraryFunction } from "../library-functions.ts";
import type { FormatAttribute, Global } from "../tree/declarations.ts";
import { type Expr, ExprKind } from "../tree/expressions.ts";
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
  const value = argument.kind === ExprKind.Convert ? argument.operand : argument;
  return value.kind === ExprKind.AddressOf ? value.operand : value;
}

function checkArguments(
  { diagnostics, types }: WarningContext,
  style: FormatAttribute["style"],
  text: string,
  position: number,
  values: readonly Expr[],
): void {
  const warn = (place: number, message: string): void =>
    diagnostics.warning("format", place, message, "all");
  const isScan = style === "scanf";
  let next = 0;
  for (const [directive, options, length, conversion] of text.matchAll(DIRECTIVES[style])) {
    let type = expectedType(types, isScan, length, conversion);
    if (type === undefined) {
      warn(position, `invalid conversion specifier '${directive.trim()}'`);
      return;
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
        return;
      }
      if (matches(expected, value.type)) continue;
      warn(
        value.position,
        `format '${directive}' expects ${quoteType(expected)}, but the argument has type ${quoteType(value.type)}`,
      );
    }
  }
  if (next >= values.length) return;
  diagnostics.warning(
    "format-extra-args",
    values[next].position,
    "argument not used by the format string",
    "all",
  );
}

export function warnOfFormat(context: WarningContext, node: TreeNode): void {
  if (!isExpr(node) || node.kind !== ExprKind.Call) return;
  const callee = directCallee(node.callee);
  const format = callee === null ? null : formatOf(callee);
  if (format === null || format.firstValueIndex === 0 || format.formatIndex > node.operands.length)
    return;
  const source = sourceOf(node.operands[format.formatIndex - 1]);
  const values = node.operands.slice(format.firstValueIndex - 1);
  if (source.kind === ExprKind.String && source.global.data !== null) {
    const { bytes } = source.global.data;
    const text = decodeText(bytes.subarray(0, bytes.indexOf(0)));
    // Numbered arguments are not checked.
    if (!/%\d+\$/.test(text)) checkArguments(context, format.style, text, source.position, values);
  } else if (values.length === 0 && source.kind <= ExprKind.Member && !isConst(source.type)) {
    const message = "format string is not a string literal, and there are no arguments";
    context.diagnostics.warning("format-security", source.position, message, "named");
  }
}
