/**
 * The decisions that wait for the end of a translation unit: tentative definitions, which inline
 * functions are emitted, aliases, and which globals the object file needs at all.
 */
import {
  Attribute,
  type Declaration,
  Declared,
  Global,
  type TranslationUnit,
} from "../tree/declarations.ts";
import { quoteType } from "../types/spell.ts";
import { isComplete, TypeKind, UNKNOWN } from "../types/type.ts";
import type { Checker } from "./checker.ts";
import { usesGnuInline } from "./functions.ts";
import { closeNestedFunctions } from "./nested-functions.ts";
import { plainData } from "./static-image.ts";

function completeTentative(checker: Checker, global: Global): void {
  const { type, name, position } = global;
  if (type.kind === TypeKind.Array && type.length === UNKNOWN) {
    const message = `tentative array definition '${name}' assumed to have one element`;
    checker.diagnostics.warning("tentative-definition-array", position, message);
    global.type = checker.types.arrayOf(type.base, 1);
  } else if (!isComplete(type)) {
    checker.error(position, `variable '${name}' has incomplete type ${quoteType(type)}`);
    return;
  }
  global.data = plainData(global.type.size);
}

function isInlineOnly(checker: Checker, global: Global): boolean {
  const { declared } = global;
  if (!global.isExternal || (global.attributes & Attribute.Inline) === 0) return false;
  if (!usesGnuInline(checker, global)) return (declared & Declared.NotOnlyInline) === 0;
  const relevant = declared & (Declared.DefinedExternInline | Declared.InlineWithoutExtern);
  return relevant === Declared.DefinedExternInline;
}

/**
 * glibc's inline wrappers call the function that they wrap under another name for the same symbol,
 * or pass on their variable arguments. Calls go to the real function instead.
 */
function decideInlining(checker: Checker, global: Global): void {
  global.isInlineOnly = isInlineOnly(checker, global);
  if (!global.isInlineOnly) return;
  const forwards = (global.attributes & Attribute.ForwardsArguments) !== 0;
  if (forwards && !checker.diagnostics.sources.isInSystemHeader(global.position)) return;
  if (!forwards && !global.uses?.some((used) => used.symbol === global.symbol)) return;
  global.definition = null;
  global.uses = null;
  global.isInlineOnly = false;
  global.attributes &= ~Attribute.AlwaysInline;
}

function isDefinedHere(global: Global): boolean {
  return global.definition !== null || global.data !== null || global.aliasOf !== null;
}

/** Of several globals with one symbol, the one of the highest standing speaks for all. */
function standing(global: Global): number {
  if (isDefinedHere(global)) return global.isInlineOnly ? 3 : 4;
  if (!global.isReferenced) return 0;
  return (global.attributes & Attribute.Weak) === 0 ? 2 : 1;
}

/** Finds the global that stands for each symbol. Most are in `checker.linked`, under that name. */
class Symbols {
  private readonly renamed = new Map<string, Global>();

  constructor(private readonly checker: Checker) {
    for (const global of checker.linked.values()) {
      if (global.symbol === global.name) continue;
      const rival = this.find(global.symbol);
      if (rival !== undefined && standing(rival) === 4 && standing(global) === 4) {
        checker.conflict(
          global.position,
          `redefinition of symbol '${global.symbol}'`,
          rival.position,
        );
      }
      if (rival === undefined || standing(global) > standing(rival)) {
        this.renamed.set(global.symbol, global);
      }
    }
  }

  find(symbol: string): Global | undefined {
    const global = this.renamed.get(symbol) ?? this.checker.linked.get(symbol);
    return global?.symbol === symbol ? global : undefined;
  }

  representative(global: Global): Global {
    return global.name === "" ? global : (this.find(global.symbol) ?? global);
  }
}

function applyPragmas(checker: Checker): void {
  for (const name of checker.weakNames) {
    const global = checker.linked.get(name);
    if (global?.isExternal === true) global.attributes |= Attribute.Weak;
  }
  for (const [name, symbol] of checker.renamedSymbols) {
    const global = checker.linked.get(name);
    if (global?.isExternal === true && global.symbol === name) global.symbol = symbol;
  }
}

function resolveAliases(checker: Checker, symbols: Symbols): void {
  for (const { global, target } of checker.aliases) global.aliasOf = symbols.find(target) ?? null;
  for (const { global, target } of checker.aliases) {
    let last = global.aliasOf;
    for (let steps = 0; last?.aliasOf != null && steps < checker.aliases.length; steps++) {
      if ((last.attributes & Attribute.Ifunc) !== 0) break;
      last = last.aliasOf;
    }
    const isIfunc = last !== null && last !== global && (last.attributes & Attribute.Ifunc) !== 0;
    if (
      last !== null &&
      (isIfunc || last.data !== null || (last.definition !== null && !last.isInlineOnly))
    ) {
      last.isReferenced = true;
      // `#pragma weak a = b` declares `a` without a type.
      if (global.type.kind === TypeKind.Void) global.type = last.type;
    } else {
      checker.error(
        global.position,
        `'${global.name}' is an alias of '${target}', which is not defined`,
      );
    }
  }
}

function isRoot(global: Global): boolean {
  if (!isDefinedHere(global) || global.isInlineOnly) return false;
  if (global.isExternal || (global.attributes & Attribute.Used) !== 0) return true;
  return global.constructorPriority !== null || global.destructorPriority !== null;
}

/** Everything that the roots lead to, in the order found. */
function findNeeded(checker: Checker, symbols: Symbols): Global[] {
  const needed: Global[] = [];
  const need = (global: Global): void => {
    if (!global.isNeeded) needed.push(global);
    global.isNeeded = true;
  };
  checker.definitions.filter(isRoot).forEach(need);
  for (const global of needed) {
    need(symbols.representative(global));
    if (global.aliasOf !== null) need(global.aliasOf);
    global.uses?.forEach(need);
    if (global.data === null) continue;
    for (const { target } of global.data.relocations)
      need(target instanceof Global ? target : target.owner);
  }
  return needed;
}

function checkNeeded(checker: Checker, global: Global): void {
  const { name, position, attributes } = global;
  if (global.isExternal || isDefinedHere(global)) return;
  global.isExternal = true;
  if ((attributes & Attribute.WeakReference) !== 0) return;
  const message = `function '${name}' has internal linkage but is not defined`;
  checker.diagnostics.warning("undefined-internal", position, message);
}

function listGlobals(checker: Checker, symbols: Symbols): Global[] {
  const needed = findNeeded(checker, symbols);
  const globals: Global[] = [];
  const list = (global: Global): void => {
    if (global.index >= 0 || symbols.representative(global) !== global) return;
    global.index = globals.length;
    if (global.name === "")
      global.symbol = `.L.${global.isString ? "str" : "data"}.${global.index}`;
    globals.push(global);
    if (!checker.diagnostics.hasErrors) checkNeeded(checker, global);
  };
  for (const global of checker.definitions) if (global.isNeeded) list(global);
  for (const global of needed) list(global);
  for (const global of needed) global.index = symbols.representative(global).index;
  return globals;
}

export function finishUnit(checker: Checker): TranslationUnit {
  applyPragmas(checker);
  closeNestedFunctions(checker);
  for (const global of checker.definitions) {
    if (global.isTentative) completeTentative(checker, global);
    else if (global.definition !== null) decideInlining(checker, global);
  }
  const symbols = new Symbols(checker);
  resolveAliases(checker, symbols);
  const declarations: Declaration[] = checker.ordinary.boundAt(0).map((binding) => binding.value);
  const globals = listGlobals(checker, symbols);
  const { definitions, asm, requestedOptions } = checker;
  return {
    globals,
    definitions,
    declarations,
    asm,
    requestedOptions,
    castFunctionTypes: [...checker.castFunctionTypes],
  };
}
