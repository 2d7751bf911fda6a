/** Describes a unit's functions, as plain data, for callers in another language. */
import type { SourceMap } from "../../source/source-map.ts";
import {
  Attribute,
  DeclarationKind,
  type Global,
  type TranslationUnit,
} from "./tree/declarations.ts";
import { spellType } from "./types/spell.ts";
import { isConst, type Type, TypeKind } from "./types/type.ts";

export interface ScalarShape {
  /** `character` is plain `char`; `other` is whatever is no number of up to eight bytes. */
  readonly kind:
    | "void"
    | "boolean"
    | "character"
    | "signed"
    | "unsigned"
    | "float"
    | "function"
    | "other";
  readonly size: number;
}

export interface ValueShape extends ScalarShape {
  /** For a pointer, which is itself an unsigned number. */
  readonly pointee: ScalarShape | null;
  readonly pointsToConstant: boolean;
}

export interface FunctionShape {
  readonly name: string;
  readonly symbol: string;
  /** What its `export_name` attribute says, or the empty string. */
  readonly exportName: string;
  readonly declaration: string;
  /** As `file:line`. */
  readonly place: string;
  readonly result: ValueShape;
  readonly parameters: readonly ValueShape[];
  /** Only a definition has them. */
  readonly parameterNames: readonly string[];
  readonly isVariadic: boolean;
  /** The caller is to free what it returns, as the `malloc` attribute says. */
  readonly returnsAllocation: boolean;
}

/** The functions that a source file defines for others to use. */
export function definedFunctions(
  unit: TranslationUnit,
  sources: SourceMap,
  hidesByDefault: boolean,
): FunctionShape[] {
  const isVisible = ({ isExternal, isInlineOnly, visibility }: Global): boolean =>
    isExternal &&
    !isInlineOnly &&
    (visibility === null ? !hidesByDefault : visibility !== "hidden" && visibility !== "internal");
  return unit.globals
    .filter(
      (global) =>
        global.type.kind === TypeKind.Function && (global.definition ?? global.aliasOf) !== null,
    )
    .filter((global) => global.exportName !== "" || isVisible(global))
    .map((global) => describeFunction(global, sources));
}

/** The external functions that a header declares itself, and not through those it includes. */
export function declaredFunctions(
  unit: TranslationUnit,
  sources: SourceMap,
  path: string,
): FunctionShape[] {
  return unit.declarations
    .filter((declaration) => declaration.kind === DeclarationKind.Global)
    .filter(({ type, isExternal }) => isExternal && type.kind === TypeKind.Function)
    .filter(({ position }) => sources.locate(position).file === path)
    .map((global) => describeFunction(global, sources));
}

function describeFunction(global: Global, sources: SourceMap): FunctionShape {
  const { name, symbol, exportName, type, definition } = global;
  const { file, line } = sources.locate(global.position);
  const parameters = definition?.parameters.map((local) => local.type) ?? type.parameters;
  return {
    name,
    symbol,
    exportName,
    declaration: spellType(type, name),
    place: `${file}:${line}`,
    result: describeValue(type.base),
    parameters: parameters.map(describeValue),
    parameterNames: definition?.parameters.map((local) => local.name) ?? [],
    isVariadic: type.isVariadic,
    returnsAllocation: (global.attributes & Attribute.Malloc) !== 0,
  };
}

function describeValue(type: Type): ValueShape {
  const isPointer = type.kind === TypeKind.Pointer;
  let element = type.base;
  while (element.kind === TypeKind.Array) element = element.base;
  const pointee = isPointer ? describeScalar(element) : null;
  return { ...describeScalar(type), pointee, pointsToConstant: isPointer && isConst(element) };
}

export function describeScalar(type: Type): ScalarShape {
  return { kind: type.size > 8 ? "other" : kindOf(type), size: type.size };
}

function kindOf(type: Type): ScalarShape["kind"] {
  switch (type.kind) {
    case TypeKind.Void:
      return "void";
    case TypeKind.Bool:
      return "boolean";
    case TypeKind.Integer:
      return type.plain.name === "char" ? "character" : type.isSigned ? "signed" : "unsigned";
    case TypeKind.Pointer:
      return "unsigned";
    case TypeKind.Float:
      return "float";
    case TypeKind.Function:
      return "function";
    default:
      return "other";
  }
}
