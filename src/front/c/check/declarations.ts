/** Declares typedefs, variables and functions, and merges repeated declarations (C17 6.2.2, 6.7). */
import type { Attributes } from "../attributes.ts";
import { hasBuiltin } from "../builtins.ts";
import type { NameId } from "../lex/names.ts";
import { combineContracts } from "../tree/contract.ts";
import { Attribute, DeclarationKind, Declared, Global, type Local } from "../tree/declarations.ts";
import { compatible, composite } from "../types/compatible.ts";
import { quoteType } from "../types/spell.ts";
import { isVariablyModified, type Type, TypeKind } from "../types/type.ts";
import type { Checker } from "./checker.ts";
import { attributedType } from "./derived-types.ts";
import { addLinkedGlobal, isImplicitDeclarationHarmless } from "./library.ts";

export enum Storage {
  None,
  Typedef,
  Extern,
  Static,
  Auto,
  Register,
}

/** What the specifiers and one declarator say. */
export interface Declarer {
  readonly name: NameId;
  readonly position: number;
  readonly type: Type;
  readonly storage: Storage;
  readonly isThreadLocal: boolean;
  readonly attributes: Attributes;
  readonly asmLabel: string;
}

/** Reports a name that this scope has already declared. */
export function checkRedeclaration(checker: Checker, name: NameId, position: number): void {
  const previous = checker.ordinary.findAt(name, checker.depth);
  if (previous === null || previous.type.kind === TypeKind.Error) return;
  checker.conflict(position, `redefinition of '${previous.name}'`, previous.position);
}

/** Jumps may not enter the scope of a variably modified type, and file scope can have none. */
function checkVariablyModified(checker: Checker, declarer: Declarer, hasLinkage: boolean): Type {
  const { type, position } = declarer;
  if (!isVariablyModified(type)) return type;
  if (checker.body === null || hasLinkage) {
    const where = checker.body === null ? "at file scope" : "with linkage";
    return checker.typeError(position, `a variable-length array type is not allowed ${where}`);
  }
  checker.body.addBarrier(position, "the scope of a variable-length array type");
  return type;
}

export function declareTypedef(checker: Checker, declarer: Declarer): void {
  const { position } = declarer;
  const name = checker.names.text(declarer.name);
  const named = checkVariablyModified(checker, declarer, false);
  const previous = checker.ordinary.findAt(declarer.name, checker.depth);
  if (previous?.kind !== DeclarationKind.Typedef) {
    checkRedeclaration(checker, declarer.name, position);
  } else if (!compatible(previous.type, named) || previous.type.size !== named.size) {
    if (named.kind !== TypeKind.Error && previous.type.kind !== TypeKind.Error) {
      const types = `${quoteType(named)} vs ${quoteType(previous.type)}`;
      const message = `typedef redefinition with different types (${types})`;
      checker.conflict(position, message, previous.position);
    }
  }
  const type = attributedType(named, declarer.attributes);
  type.name = name;
  checker.bind(declarer.name, { kind: DeclarationKind.Typedef, name, position, type }, position);
}

function warnOfShadow({ ordinary, diagnostics }: Checker, name: NameId, position: number): void {
  const hidden = ordinary.find(name);
  if (hidden === null || hidden.type.kind === TypeKind.Function) return;
  if (hidden.kind !== DeclarationKind.Local && hidden.kind !== DeclarationKind.Global) return;
  // The C library takes many good names, such as `optind`.
  if (diagnostics.sources.isInSystemHeader(hidden.position)) return;
  const message = `declaration of '${hidden.name}' hides another variable`;
  diagnostics.warning("shadow", position, message, "named");
  diagnostics.note(hidden.position, "previous declaration is here");
}

export function declareLocal(checker: Checker, declarer: Declarer): Local {
  const { name, position, attributes, asmLabel } = declarer;
  checkRedeclaration(checker, name, position);
  if (!checker.isInPrototype) warnOfShadow(checker, name, position);
  const type = checker.isInPrototype
    ? declarer.type
    : checkVariablyModified(checker, declarer, false);
  const local = checker.addLocal(checker.names.text(name), position, type);
  local.align = Math.max(local.align, attributes.align);
  local.attributes = attributes.flags;
  local.isRegister = declarer.storage === Storage.Register;
  if (local.isRegister) local.asmRegister = asmLabel;
  if (name !== 0) checker.bind(name, local, position);
  return local;
}

export function applyAttributes(checker: Checker, global: Global, declarer: Declarer): void {
  const { attributes, asmLabel, position } = declarer;
  global.attributes |= attributes.flags;
  if (attributes.sparedChecks.length > 0) {
    global.sparedChecks = [...global.sparedChecks, ...attributes.sparedChecks];
  }
  global.align = Math.max(global.align, attributes.align);
  global.visibility ??= attributes.visibility;
  global.tlsModel = attributes.tlsModel ?? global.tlsModel;
  global.format = attributes.format ?? global.format;
  global.contract = combineContracts(global.contract, attributes.contract);
  if (global.type.kind === TypeKind.Function) {
    global.constructorPriority = attributes.constructorPriority ?? global.constructorPriority;
    global.destructorPriority = attributes.destructorPriority ?? global.destructorPriority;
    global.importModule ||= attributes.importModule;
    global.importName ||= attributes.importName;
    global.exportName ||= attributes.exportName;
  }
  if (attributes.section !== "") {
    if (global.section !== "" && global.section !== attributes.section) {
      checker.error(position, `section of '${global.name}' conflicts with a previous declaration`);
    }
    global.section = attributes.section;
  }
  if (asmLabel !== "" && global.symbol === global.name) global.symbol = asmLabel;
  if (attributes.version !== "") {
    global.attributes |= Attribute.Used;
    checker.asm.push({ position, text: `.symver ${global.symbol}, ${attributes.version}` });
  }
  const isWeakReference = (global.attributes & Attribute.WeakReference) !== 0;
  if ((attributes.flags & Attribute.Weak) !== 0 && !global.isExternal && !isWeakReference) {
    checker.error(position, `weak declaration of '${global.name}' must have external linkage`);
  }
  if (attributes.alias === "") return;
  if (isWeakReference) {
    global.symbol = attributes.alias;
    global.attributes |= Attribute.Weak;
  } else {
    markDefined(checker, global, position);
    checker.aliases.push({ global, target: attributes.alias });
  }
}

/** Notes that a global is getting its body, initialiser or alias target. */
export function markDefined(checker: Checker, global: Global, position: number): void {
  if ((global.declared & Declared.Defined) !== 0) {
    if (global.type.kind === TypeKind.Error) return;
    checker.conflict(position, `redefinition of '${global.name}'`, global.position);
    return;
  }
  if (!global.isTentative) checker.definitions.push(global);
  global.declared |= Declared.Defined;
  global.isTentative = false;
  global.position = position;
}

/** Notes a definition without an initialiser. */
export function markTentative(checker: Checker, global: Global): void {
  if (global.isTentative || (global.declared & Declared.Defined) !== 0) return;
  global.isTentative = true;
  checker.definitions.push(global);
}

export function declareStaticLocal(checker: Checker, declarer: Declarer): Global {
  const { name, position } = declarer;
  checkRedeclaration(checker, name, position);
  let type = checkVariablyModified(checker, declarer, false);
  if (type.sizeVariable !== null) {
    type = checker.typeError(position, "a variable-length array cannot have static storage");
  }
  const global = new Global(checker.names.text(name), position, type);
  global.isThreadLocal = declarer.isThreadLocal;
  applyAttributes(checker, global, declarer);
  if (declarer.asmLabel === "") global.symbol = `${global.name}.${checker.definitions.length}`;
  checker.bind(name, global, position);
  return global;
}

function linkageProblem(checker: Checker, global: Global, declarer: Declarer): string {
  const { storage } = declarer;
  const { name } = global;
  if (global.isThreadLocal !== declarer.isThreadLocal) {
    return `'${name}' is declared both thread-local and not`;
  }
  if (storage === Storage.Static && global.isExternal) {
    const isReplaceable = (global.declared & Declared.DefinedExternInline) !== 0;
    return isReplaceable ? "" : `static declaration of '${name}' follows non-static declaration`;
  }
  const inherits = storage !== Storage.None || declarer.type.kind === TypeKind.Function;
  if (inherits || global.isExternal || checker.depth > 0) return "";
  return `non-static declaration of '${name}' follows static declaration`;
}

function mergeDeclaration(checker: Checker, global: Global, declarer: Declarer, type: Type): void {
  const { position } = declarer;
  const isFirstWritten = (global.declared & Declared.Explicitly) === 0;
  if (isFirstWritten && isImplicitDeclarationHarmless(global, type)) {
    global.type = type;
    global.position = position;
    global.isThreadLocal = declarer.isThreadLocal;
  } else if (!compatible(global.type, type)) {
    const message = `conflicting types for '${global.name}': ${quoteType(type)} here, but ${quoteType(global.type)} before`;
    const what = isFirstWritten ? "implicit declaration" : "declaration";
    checker.conflict(position, message, global.position, what);
    global.type = type;
  } else {
    const problem = linkageProblem(checker, global, declarer);
    if (problem !== "") checker.conflict(position, problem, global.position, "declaration");
    global.type = global.type.kind === TypeKind.Error ? type : composite(global.type, type);
  }
  if (declarer.storage === Storage.Static) global.isExternal = false;
}

function recordInlineness(checker: Checker, global: Global, declarer: Declarer): void {
  if (checker.depth > 0) return;
  const isInline = (declarer.attributes.flags & Attribute.Inline) !== 0;
  const isExtern = declarer.storage === Storage.Extern;
  global.declared |= isInline && !isExtern ? Declared.InlineWithoutExtern : Declared.NotOnlyInline;
}

/** Declares a function, or an object that has linkage. */
export function declareLinked(checker: Checker, declarer: Declarer, isDefinition: boolean): Global {
  const { position, storage } = declarer;
  const name = checker.names.text(declarer.name);
  const type = checkVariablyModified(checker, declarer, true);
  const isFunction = type.kind === TypeKind.Function;
  // A prototype for a builtin must not hide it.
  if (isFunction && !isDefinition && hasBuiltin(name)) return new Global(name, position, type);

  let global = checker.linked.get(name);
  if (checker.ordinary.findAt(declarer.name, checker.depth) !== global) {
    checkRedeclaration(checker, declarer.name, position);
  }
  if (global === undefined) {
    global = addLinkedGlobal(checker, name, position, type, storage !== Storage.Static);
    global.isThreadLocal = declarer.isThreadLocal;
  } else {
    mergeDeclaration(checker, global, declarer, type);
  }
  global.declared |= Declared.Explicitly;
  recordInlineness(checker, global, declarer);
  applyAttributes(checker, global, declarer);
  if (global.isExternal) global.visibility ??= checker.visibilities.at(-1) ?? null;
  if (checker.ordinary.findAt(declarer.name, checker.depth) === global)
    checker.refer(position, global, true);
  else checker.bind(declarer.name, global, position);
  return global;
}
