/** Expressions that name or measure objects: identifiers, `*`, `&`, `[]`, members and `sizeof`. */
import { suggestName } from "../../../source/spelling.ts";
import type { NameId } from "../lex/names.ts";
import {
  binaryExpr,
  commaExpr,
  globalExpr,
  integerExpr,
  localExpr,
  memberExpr,
  unaryExpr,
} from "../tree/build.ts";
import { Attribute, type Declaration, DeclarationKind, Local } from "../tree/declarations.ts";
import { type Expr, ExprKind } from "../tree/expressions.ts";
import { quoteType } from "../types/spell.ts";
import {
  isInteger,
  isReal,
  isRecord,
  type Member,
  Qualifier,
  type Type,
  TypeKind,
  UNKNOWN,
} from "../types/type.ts";
import { qualified } from "../types/variants.ts";
import type { Checker } from "./checker.ts";
import { isInvalid, isLvalue, rvalue, takeAddress } from "./conversions.ts";
import { convert, foldConversion } from "./fold.ts";
import { checkBinary } from "./operators.ts";
import { suggestDefinition, suggestHeader, suggestVisibleName } from "./suggestions.ts";
import { addressOfRecord, isVariableRecord, stretchOf } from "./variable-records.ts";

/** Reports a name that means nothing, and declares it so that it is reported only once. */
export function reportUndeclared(checker: Checker, name: NameId, position: number): Expr {
  const text = checker.names.text(name);
  const hint = suggestVisibleName(checker, text, "value");
  const expr = checker.error(position, `use of undeclared identifier '${text}'${hint}`);
  suggestHeader(checker, text, position);
  checker.ordinary.bind(name, new Local(text, position, expr.type), checker.depth);
  return expr;
}

export function checkIdentifier(checker: Checker, declared: Declaration, position: number): Expr {
  checker.refer(position, declared);
  switch (declared.kind) {
    case DeclarationKind.Local:
      declared.referenceCount++;
      return localExpr(declared, position);
    case DeclarationKind.Global:
      checker.use(declared);
      if ((declared.attributes & Attribute.Deprecated) !== 0) {
        const message = `'${declared.name}' is deprecated`;
        checker.diagnostics.warning("deprecated-declarations", position, message);
      }
      return globalExpr(declared, position);
    case DeclarationKind.Constant:
      return integerExpr(declared.type, position, declared.value);
    case DeclarationKind.Typedef:
      if (declared.type.kind === TypeKind.Error) return checker.invalid(position);
      return checker.error(
        position,
        `unexpected type name '${declared.name}': expected expression`,
      );
  }
}

export function checkDereference(checker: Checker, operand: Expr, position: number): Expr {
  if (operand.type.kind === TypeKind.Function) return operand;
  const pointer = rvalue(checker, operand);
  const { type } = pointer;
  if (type.kind === TypeKind.Pointer && type.plain !== checker.types.nullptr) {
    return unaryExpr(ExprKind.Dereference, type.base, position, pointer);
  }
  if (isInvalid(pointer)) return pointer;
  const message = `indirection requires pointer operand (${quoteType(type)} invalid)`;
  return checker.error(position, message);
}

export function isBitField(expr: Expr): boolean {
  return expr.kind === ExprKind.Member && expr.member.bitField !== null;
}

export function checkAddressOf(checker: Checker, operand: Expr, position: number): Expr {
  const { type } = operand;
  if (isInvalid(operand)) return operand;
  if (!isLvalue(operand)) {
    return checker.error(
      position,
      `cannot take the address of an rvalue of type ${quoteType(type)}`,
    );
  }
  if (isBitField(operand)) return checker.error(position, "address of bit-field requested");
  const pointer = checker.types.pointerTo(type);
  if (operand.kind !== ExprKind.Lane) return takeAddress(checker, operand, pointer, position);
  const first = takeAddress(checker, operand.left, pointer, position);
  return checkBinary(checker, ExprKind.Add, first, operand.right, position);
}

export function checkSubscript(checker: Checker, left: Expr, right: Expr, position: number): Expr {
  const isSwapped = isInteger(left.type);
  const base = rvalue(checker, isSwapped ? right : left);
  const index = rvalue(checker, isSwapped ? left : right);
  if (isInvalid(base) || isInvalid(index)) return checker.invalid(position);
  const { type } = base;
  if (type.kind !== TypeKind.Pointer && type.kind !== TypeKind.Vector) {
    return checker.error(position, "subscripted value is not an array, pointer, or vector");
  }
  if (!isInteger(index.type)) {
    return checker.error(index.position, "array subscript is not an integer");
  }
  if (type.kind === TypeKind.Vector) {
    const lane = convert(index, checker.types.ptrdiff);
    return binaryExpr(ExprKind.Lane, qualified(type.base, type.qualifiers), position, base, lane);
  }
  if (type.base.kind === TypeKind.Function) {
    return checker.error(position, `subscript of pointer to function ${quoteType(type.base)}`);
  }
  if (index.type.plain === checker.types.char && index.kind <= ExprKind.Member && !isSwapped) {
    const message = "array subscript has type 'char', which may be negative";
    checker.diagnostics.warning("char-subscripts", position, message, "all");
  }
  const element = checkBinary(checker, ExprKind.Add, base, index, position);
  return checkDereference(checker, element, position);
}

/** Finds a member of a struct or union, or reports that there is none. */
export function findMember(
  checker: Checker,
  type: Type,
  name: string,
  position: number,
): Member | null {
  const { tag } = type;
  checker.observer?.select?.(position, type);
  const member = tag?.membersByName.get(name);
  if (member !== undefined) {
    checker.refer(position, member);
    return member;
  }
  if (type.kind === TypeKind.Error || tag?.isDamaged === true) return null;
  if (tag === null || !isRecord(type)) {
    const isPointer = type.kind === TypeKind.Pointer && isRecord(type.base);
    const problem = isPointer ? "a pointer; did you mean to use '->'?" : "not a structure or union";
    checker.error(position, `member reference base type ${quoteType(type)} is ${problem}`);
  } else if (!tag.isComplete) {
    checker.error(
      position,
      `incomplete definition of type ${quoteType(type)}${suggestDefinition(checker, type)}`,
    );
  } else {
    const hint = suggestName(name, tag.membersByName.keys());
    checker.error(position, `no member named '${name}' in ${quoteType(type)}${hint}`);
  }
  return null;
}

function selectMember(operand: Expr, member: Member, position: number): Expr {
  const inherited = operand.type.qualifiers & (Qualifier.Const | Qualifier.Volatile);
  return memberExpr(qualified(member.type, inherited), position, operand, member);
}

export function checkMember(checker: Checker, operand: Expr, name: string, position: number): Expr {
  const member = findMember(checker, operand.type, name, position);
  if (member === null) return checker.invalid(position);
  return selectMember(stretchOf(checker, operand, member, position), member, position);
}

export function checkArrow(checker: Checker, operand: Expr, name: string, position: number): Expr {
  const pointer = rvalue(checker, operand);
  const { type } = pointer;
  if (type.kind === TypeKind.Pointer) {
    const record = unaryExpr(ExprKind.Dereference, type.base, position, pointer);
    return checkMember(checker, record, name, position);
  }
  if (isInvalid(pointer)) return pointer;
  const hint = isRecord(type) ? "; did you mean to use '.'?" : "";
  return checker.error(
    position,
    `member reference type ${quoteType(type)} is not a pointer${hint}`,
  );
}

/** `__real__` and `__imag__`. */
export function checkComplexPart(
  checker: Checker,
  operand: Expr,
  isImaginary: boolean,
  position: number,
): Expr {
  const { type } = operand;
  if (type.kind === TypeKind.Complex) {
    const { base } = type;
    const name = isImaginary ? "__imag__" : "__real__";
    const offset = isImaginary ? base.size : 0;
    const member = { name, position, type: base, offset, align: base.align, bitField: null };
    return selectMember(operand, member, position);
  }
  if (isInvalid(operand) || (isReal(type) && !isImaginary)) return operand;
  if (!isReal(type)) {
    return checker.error(position, `invalid type ${quoteType(type)} for a complex part`);
  }
  return commaExpr(position, [operand], convert(integerExpr(checker.types.int, position, 0), type));
}

/** The size of a type in bytes, which for a variable-length array is not a constant. */
export function checkSizeOf(checker: Checker, type: Type, position: number): Expr {
  const { size } = checker.types;
  if (type.kind === TypeKind.Error) return checker.invalid(position);
  if (type.size !== UNKNOWN) return integerExpr(size, position, type.size);
  if (type.sizeVariable !== null) {
    return foldConversion(localExpr(type.sizeVariable, position), size, position);
  }
  const message = `invalid application of 'sizeof' to an incomplete type ${quoteType(type)}`;
  return checker.error(position, message);
}

/** `operand` is the expression whose type this is, if one was written. */
export function checkAlignOf(
  checker: Checker,
  type: Type,
  operand: Expr | null,
  position: number,
): Expr {
  if (type.kind === TypeKind.Error) return checker.invalid(position);
  const isIncomplete = type.size === UNKNOWN && type.sizeVariable === null;
  if (isIncomplete && (operand === null || type.kind !== TypeKind.Array)) {
    const message = `invalid application of '_Alignof' to an incomplete type ${quoteType(type)}`;
    return checker.error(position, message);
  }
  let { align } = type;
  if (operand?.kind === ExprKind.Local) align = operand.local.align;
  else if (operand?.kind === ExprKind.Global) align = Math.max(align, operand.global.align);
  else if (operand?.kind === ExprKind.Member) align = operand.member.align;
  return integerExpr(checker.types.size, position, align);
}

/** The operand of `sizeof` or `typeof`, where its variable size makes C evaluate it. */
export function evaluatedForSize(checker: Checker, operand: Expr): Expr {
  if (operand.kind === ExprKind.Dereference) return operand.operand;
  return isVariableRecord(operand.type)
    ? addressOfRecord(checker, operand)
    : rvalue(checker, operand);
}
