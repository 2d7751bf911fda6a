/** Checks the array and function types that declarators build, and attributes that change a type. */
import type { Attributes } from "../attributes.ts";
import { assignExpr, localExpr } from "../tree/build.ts";
import { Attribute } from "../tree/declarations.ts";
import { type Expr, ExprKind } from "../tree/expressions.ts";
import { quoteType } from "../types/spell.ts";
import { isBitInt } from "../types/table.ts";
import {
  isComplete,
  isHalf,
  isInteger,
  isRecord,
  Qualifier,
  type Type,
  TypeKind,
  UNKNOWN,
} from "../types/type.ts";
import { annotated, qualified, variantOf, withBase } from "../types/variants.ts";
import { checkSizeOf } from "./access.ts";
import type { Checker } from "./checker.ts";
import { isInvalid, rvalue } from "./conversions.ts";
import { constantInteger } from "./evaluate.ts";
import { convert, foldArithmetic } from "./fold.ts";

const MOST_LANES = 1024;

export function checkQualifiers(
  checker: Checker,
  type: Type,
  qualifiers: number,
  position: number,
): Type {
  if (qualifiers === 0 || type.kind === TypeKind.Error) return type;
  if ((qualifiers & Qualifier.Restrict) !== 0) {
    let element = type;
    while (element.kind === TypeKind.Array) element = element.base;
    if (element.kind !== TypeKind.Pointer || element.base.kind === TypeKind.Function) {
      checker.error(
        position,
        `restrict requires a pointer to an object (${quoteType(type)} is invalid)`,
      );
    }
  }
  const isArrayOrFunction = type.kind === TypeKind.Array || type.kind === TypeKind.Function;
  if (isArrayOrFunction && (qualifiers & Qualifier.Atomic) !== 0) {
    return checker.typeError(position, `_Atomic cannot be applied to ${quoteType(type)}`);
  }
  if (isHalf(type) && (qualifiers & Qualifier.Atomic) !== 0)
    return checker.typeError(position, "an atomic '_Float16' is not supported");
  return type.kind === TypeKind.Function ? type : qualified(type, qualifiers);
}

/** Gives an array a hidden variable for its size; `count` is null for `[*]`. */
function variableArray(checker: Checker, array: Type, count: Expr | null, position: number): Type {
  const { size } = checker.types;
  array.sizeVariable = checker.addLocal("", position, size);
  if (count !== null) {
    const element = checkSizeOf(checker, array.base, position);
    const bytes = foldArithmetic(ExprKind.Multiply, size, position, convert(count, size), element);
    checker.sizeEffects.push(assignExpr(localExpr(array.sizeVariable, position), bytes, position));
  }
  return array;
}

/** An array of `length` elements: null if none is given, and "*" for `[*]`. */
export function checkArrayType(
  checker: Checker,
  element: Type,
  length: Expr | "*" | null,
  position: number,
): Type {
  const { types } = checker;
  if (element.kind === TypeKind.Error) return element;
  if (!isComplete(element)) {
    const what = element.kind === TypeKind.Function ? "function" : "incomplete element";
    return checker.typeError(position, `array has ${what} type ${quoteType(element)}`);
  }
  if (element.size > 0 && element.size % element.align !== 0) {
    return checker.typeError(position, "alignment of array elements is greater than their size");
  }
  if (length === null) return types.arrayOf(element, UNKNOWN);
  if (length === "*")
    return variableArray(checker, types.arrayOf(element, UNKNOWN), null, position);
  const count = rvalue(checker, length);
  if (isInvalid(count)) return types.error;
  if (!isInteger(count.type)) {
    return checker.typeError(
      position,
      `size of array has non-integer type ${quoteType(count.type)}`,
    );
  }
  const value = constantInteger(checker, count, checker.depth === 0);
  if (value === null)
    return variableArray(checker, types.arrayOf(element, UNKNOWN), count, position);
  if (value < 0) return checker.typeError(position, "array has a negative size");
  if (typeof value === "bigint" || value * element.size > checker.types.largestObject) {
    return checker.typeError(position, `array is too large (${value} elements)`);
  }
  const array = types.arrayOf(element, value);
  return element.sizeVariable === null ? array : variableArray(checker, array, count, position);
}

export function checkResultType(checker: Checker, result: Type, position: number): Type {
  if (result.kind === TypeKind.Array || result.kind === TypeKind.Function) {
    const what = result.kind === TypeKind.Array ? "array" : "function";
    return checker.typeError(position, `function cannot return ${what} type ${quoteType(result)}`);
  }
  return result.qualifiers === 0 ? result : annotated(result.plain, result.ownership);
}

/** A parameter declared as an array or function is a pointer. */
export function adjustParameter(checker: Checker, type: Type, arrayQualifiers: number): Type {
  if (type.kind === TypeKind.Function) return checker.types.pointerTo(type);
  if (type.kind !== TypeKind.Array) return type;
  return qualified(checker.types.pointerTo(type.base), arrayQualifiers);
}

/** `vector_size` applies to the type that a declaration starts from. */
export function checkVectorSize(
  checker: Checker,
  element: Type,
  size: number,
  position: number,
): Type {
  if (element.kind === TypeKind.Error) return element;
  if (isHalf(element))
    return checker.typeError(position, "a vector of '_Float16' is not supported");
  const isLane = element.kind === TypeKind.Integer || element.kind === TypeKind.Float;
  if (!isLane || element.size === UNKNOWN || isBitInt(element)) {
    return checker.typeError(position, `invalid vector element type ${quoteType(element)}`);
  }
  const lanes = size / element.size;
  if (!Number.isInteger(lanes) || lanes > MOST_LANES || (lanes & (lanes - 1)) !== 0) {
    const message = `a vector's size must be its element's times a power of two up to ${MOST_LANES}`;
    return checker.typeError(position, message);
  }
  return qualified(checker.types.vectorOf(element, lanes), element.qualifiers);
}

/** The bytes in the integer machine mode of this name, or 0. */
export function integerModeSize(checker: Checker, mode: string): number {
  if (mode === "word" || mode === "pointer" || mode === "unwind_word") {
    return checker.options.target.pointerSize;
  }
  const index = ["QI", "HI", "SI", "DI", "TI"].indexOf(mode === "byte" ? "QI" : mode);
  return index < 0 ? 0 : 1 << index;
}

function typeOfMode(
  checker: Checker,
  type: Type,
  mode: string,
  position: number,
): Type | undefined {
  const { types } = checker;
  const vector = /^V(\d+)(\w\w)$/.exec(mode);
  if (vector !== null) {
    const lane = typeOfMode(checker, type, vector[2], position);
    return lane && checkVectorSize(checker, lane, lane.size * Number(vector[1]), position);
  }
  if (type.kind === TypeKind.Vector) {
    const lane = typeOfMode(checker, type.base, mode, position);
    return lane && checkVectorSize(checker, lane, type.size, position);
  }
  const size = integerModeSize(checker, mode);
  if (type.kind === TypeKind.Pointer) return size === type.size ? type : undefined;
  if (type.kind === TypeKind.Integer) return types.integerOfSize(size, type.isSigned);
  const quad = types.longDouble.format === "f128" ? types.longDouble : types.float128;
  const float = [types.float, types.double, types.longDouble, quad]["SDXT".indexOf(mode[0])];
  if (type.kind === TypeKind.Float && mode.slice(1) === "F") return float;
  if (type.kind === TypeKind.Complex && mode.slice(1) === "C")
    return float && types.complexOf(float);
  return undefined;
}

/** The calling convention belongs to the first function type inside a declaration's type. */
function withMsAbi(type: Type): Type {
  if (type.kind === TypeKind.Pointer || type.kind === TypeKind.Array) {
    return withBase(type, withMsAbi(type.base));
  }
  if (type.kind !== TypeKind.Function) return type;
  const changed = withBase(type, type.base);
  changed.isMsAbi = true;
  return changed;
}

/** Applies `mode` and `ms_abi` to the type of a declaration. */
export function applyTypeAttributes(
  checker: Checker,
  type: Type,
  attributes: Attributes,
  position: number,
): Type {
  const { mode } = attributes;
  if ((attributes.flags & Attribute.MsAbi) !== 0) {
    const { cpu, name } = checker.options.target;
    return cpu === "x86_64"
      ? withMsAbi(type)
      : checker.typeError(position, `'ms_abi' is not available on ${name}`);
  }
  if (mode === "" || type.kind === TypeKind.Error) return type;
  const changed = typeOfMode(checker, type, mode, position);
  if (changed !== undefined) return qualified(changed, type.qualifiers);
  return checker.typeError(position, `mode '${mode}' is not supported for ${quoteType(type)}`);
}

/** A copy of `type` with the attributes that a typedef or type name can give it. */
export function attributedType(type: Type, attributes: Attributes): Type {
  const variant = variantOf(type);
  if (attributes.align !== 0) variant.align = attributes.align;
  variant.mayAlias ||= (attributes.flags & Attribute.MayAlias) !== 0;
  variant.isTransparent ||= isRecord(type) && (attributes.flags & Attribute.TransparentUnion) !== 0;
  return variant;
}
