/** Declares C's functions and static objects in the module, with their linkage and attributes. */

import {
  Attribute,
  GlobalKind,
  type Global as IrGlobal,
  Linkage,
  type Module,
  TlsModel,
  Visibility,
} from "../../../ir/module.ts";
import { Attribute as CAttribute, type Global } from "../tree/declarations.ts";
import { isConst, isVolatile, TypeKind } from "../types/type.ts";
import { forwardsArguments } from "./calls/forwarding.ts";
import { CONST_FUNCTION, libraryAttributes, PURE_FUNCTION } from "./calls/library-effects.ts";
import type { LowerOptions } from "./options.ts";
import { isInMemory, variableAlignment } from "./types.ts";

const VISIBILITIES = {
  default: Visibility.Default,
  internal: Visibility.Internal,
  hidden: Visibility.Hidden,
  protected: Visibility.Protected,
} as const;

const TLS_MODELS = {
  "global-dynamic": TlsModel.GlobalDynamic,
  "local-dynamic": TlsModel.LocalDynamic,
  "initial-exec": TlsModel.InitialExec,
  "local-exec": TlsModel.LocalExec,
} as const;

const FUNCTION_ATTRIBUTES: readonly { readonly written: CAttribute; readonly meant: number }[] = [
  { written: CAttribute.NoInline | CAttribute.Opaque, meant: Attribute.NeverInline },
  { written: CAttribute.AlwaysInline, meant: Attribute.AlwaysInline },
  { written: CAttribute.Inline, meant: Attribute.InlineHint },
  { written: CAttribute.NoReturn, meant: Attribute.NoReturn },
  { written: CAttribute.ReturnsTwice, meant: Attribute.ReturnsTwice },
  { written: CAttribute.Cold, meant: Attribute.Cold },
  { written: CAttribute.Const, meant: CONST_FUNCTION },
  { written: CAttribute.Pure, meant: PURE_FUNCTION },
  { written: CAttribute.NoStackProtector, meant: Attribute.NoStackGuard },
  { written: CAttribute.Ifunc, meant: Attribute.Indirect },
];

export function declareSymbol(module: Module, global: Global, options: LowerOptions): IrGlobal {
  const isFunction = global.type.kind === TypeKind.Function;
  const dataKind = global.isThreadLocal ? GlobalKind.ThreadLocal : GlobalKind.Data;
  const symbol = module.declare(global.symbol, isFunction ? GlobalKind.Function : dataKind);
  symbol.position = global.position;
  symbol.section = global.section;
  symbol.exportName = global.exportName;
  if (global.importModule !== "" || global.importName !== "") {
    symbol.importModule = global.importModule || "env";
    symbol.importName = global.importName || global.symbol;
  }
  symbol.linkage = linkageOf(global, options);
  symbol.alignment = alignmentOf(global);
  symbol.attributes = isFunction ? functionAttributes(global, options) : dataAttributes(global);
  if ((global.attributes & CAttribute.Used) !== 0) symbol.attributes |= Attribute.Used;
  if ((global.attributes & CAttribute.Retain) !== 0) symbol.attributes |= Attribute.Retained;
  if (global.tlsModel !== null) symbol.tlsModel = TLS_MODELS[global.tlsModel];
  if (global.isExternal) {
    const implied = isDefinedHere(global) ? options.visibility : "default";
    symbol.visibility = VISIBILITIES[global.visibility ?? implied];
  }
  return symbol;
}

function isDefinedHere(global: Global): boolean {
  const hasDefinition = (global.definition ?? global.data ?? global.aliasOf) !== null;
  return hasDefinition && !global.isInlineOnly;
}

function linkageOf(global: Global, options: LowerOptions): Linkage {
  const { attributes } = global;
  const hasBody = global.definition !== null && !forwardsArguments(global);
  if (global.isInlineOnly && hasBody) return Linkage.InlineOnly;
  if (!global.isExternal && isDefinedHere(global)) return Linkage.Internal;
  if ((attributes & (CAttribute.Weak | CAttribute.WeakReference)) !== 0) return Linkage.Weak;
  const wantsCommon = options.common || (attributes & CAttribute.Common) !== 0;
  const mayBeCommon = global.isTentative && !global.isThreadLocal && global.section === "";
  const isCommon = wantsCommon && mayBeCommon && (attributes & CAttribute.NoCommon) === 0;
  return isCommon ? Linkage.Common : Linkage.External;
}

function alignmentOf(global: Global): number {
  const { type } = global;
  // Tables that are gathered from a named section must not get padding between them.
  const isExact = global.data === null || global.isString || global.section !== "";
  return Math.max(global.align, isExact ? type.align : variableAlignment(type));
}

function dataAttributes(global: Global): number {
  if (global.isString) return Attribute.Constant | Attribute.Anonymous;
  return isConst(global.type) && !isVolatile(global.type) ? Attribute.Constant : 0;
}

function functionAttributes(global: Global, options: LowerOptions): number {
  const { type } = global;
  let attributes = isDefinedHere(global) ? 0 : libraryAttributes(global, options);
  for (const { written, meant } of FUNCTION_ATTRIBUTES) {
    if ((global.attributes & written) !== 0) attributes |= meant;
  }
  if ((attributes & Attribute.WritesNothing) === 0) return attributes;
  // In the IR, aggregates are read and written through pointers.
  if (isInMemory(type.base) || (attributes & Attribute.NoReturn) !== 0) {
    return attributes & ~CONST_FUNCTION;
  }
  const readsArguments = !type.hasPrototype || type.isVariadic || type.parameters.some(isInMemory);
  return readsArguments ? attributes & ~Attribute.ReadsNothing : attributes;
}
