/** What the checker knows of the C library: its types, and the functions that act specially. */
import { BUILTIN_PREFIX } from "../builtins.ts";
import type { NameId } from "../lex/names.ts";
import { findLibraryFunction } from "../library-functions.ts";
import { Attribute, Declared, Global } from "../tree/declarations.ts";
import { compatible } from "../types/compatible.ts";
import { Qualifier, type Type, TypeKind } from "../types/type.ts";
import { qualified } from "../types/variants.ts";
import type { Checker } from "./checker.ts";
import { adjustParameter } from "./derived-types.ts";
import { suggestHeader, suggestVisibleName } from "./suggestions.ts";

const RETURNS_TWICE = /^(_{0,2}(sig)?setjmp|savectx|vfork|getcontext)$/;
const NEVER_RETURNS = /^(abort|exit|_exit|_Exit|_longjmp)$/;
const EXPANDED = /^(alloca|l{0,2}abs|(fabs|copysign|creal|cimag|conj)[fl]?)$/;

function typeOfLetter(checker: Checker, letter: string, float: Type): Type {
  const { types } = checker;
  switch (letter) {
    case "i":
      return types.int;
    case "u":
      return types.unsigned;
    case "l":
      return types.long;
    case "L":
      return types.longLong;
    case "z":
      return types.size;
    case "p":
      return types.voidPointer;
    case "P":
      return types.pointerTo(qualified(types.void, Qualifier.Const));
    case "s":
      return types.pointerTo(types.char);
    case "S":
      return types.pointerTo(qualified(types.char, Qualifier.Const));
    case "I":
      return types.pointerTo(types.int);
    case "a":
      return adjustParameter(checker, types.vaList, 0);
    case "D":
      return types.longDouble;
    case "T":
      return float;
    case "R":
      return types.pointerTo(float);
    case "C":
      return types.complexOf(float);
    default:
      return types.void;
  }
}

/** The type of a library function, or null for any other name. */
export function libraryType(checker: Checker, name: string): Type | null {
  const found = findLibraryFunction(name);
  if (found === undefined) return null;
  const { types } = checker;
  const float = types.floatWithSuffix(found.precision) ?? types.double;
  const letters = found.signature.replace(".", "").split("");
  const [result, ...parameters] = letters.map((letter) => typeOfLetter(checker, letter, float));
  return types.functionOf(result, parameters, found.signature.endsWith("."));
}

function knownAttributes(name: string, isHosted: boolean): number {
  if (RETURNS_TWICE.test(name)) return Attribute.ReturnsTwice;
  return isHosted && NEVER_RETURNS.test(name) ? Attribute.NoReturn : 0;
}

export function addLinkedGlobal(
  checker: Checker,
  name: string,
  position: number,
  type: Type,
  isExternal: boolean,
): Global {
  const global = new Global(name, position, type);
  global.isExternal = isExternal;
  checker.linked.set(name, global);
  if (!isExternal || type.kind !== TypeKind.Function) return global;
  const isHosted = checker.isLibraryName(name);
  global.attributes = knownAttributes(name, isHosted);
  if (isHosted && EXPANDED.test(name) && compatible(type, libraryType(checker, name) ?? type)) {
    global.declared |= Declared.AsBuiltin;
  }
  return global;
}

/**
 * The library symbol behind a builtin. It is a global of its own, named as a builtin, so that it
 * keeps its meaning whatever the flags or the program say of the plain name.
 */
export function libraryGlobal(
  checker: Checker,
  symbol: string,
  type: Type,
  position: number,
): Global {
  const name = BUILTIN_PREFIX + symbol;
  let global = checker.linked.get(name);
  if (global === undefined) {
    global = addLinkedGlobal(checker, name, position, type, true);
    global.symbol = checker.linked.get(symbol)?.symbol ?? symbol;
    global.attributes = knownAttributes(symbol, true);
  }
  checker.use(global);
  return global;
}

/** Declares a function that is called without a declaration, as C89 did. */
export function declareImplicitly(checker: Checker, id: NameId, position: number): Global {
  const { types, diagnostics, options } = checker;
  const name = checker.names.text(id);
  let global = checker.linked.get(name);
  if (global === undefined || (global.declared & Declared.Implicitly) === 0) {
    const group = options.dialect.year > 1989 ? "default" : "all";
    const isShown = checker.isC23 || diagnostics.mayWarn("implicit-function-declaration", group);
    const hint = isShown ? suggestVisibleName(checker, name, "function") : "";
    const message = `implicit declaration of function '${name}'${hint}`;
    if (checker.isC23) checker.error(position, message);
    else diagnostics.warning("implicit-function-declaration", position, message, group);
    suggestHeader(checker, name, position);
  }
  if (global === undefined) {
    const known = checker.isLibraryName(name) ? libraryType(checker, name) : null;
    const type = types.functionOf(known === null ? types.int : known.base, null);
    global = addLinkedGlobal(checker, name, position, type, true);
  }
  global.declared |= Declared.Implicitly;
  checker.ordinary.bind(id, global, checker.depth);
  return global;
}

/** Whether a first written declaration may simply replace what earlier calls had assumed. */
export function isImplicitDeclarationHarmless(global: Global, type: Type): boolean {
  if ((global.declared & Declared.Implicitly) === 0) return true;
  if (type.kind !== TypeKind.Function) return false;
  return type.base.kind === TypeKind.Void || findLibraryFunction(global.name) !== undefined;
}
