/**
 * Turns a checked translation unit into an IR module, knowing no CPU beyond its data layout.
 *
 * Variables are stack slots with plain loads and stores, which the optimiser promotes; only the
 * temporaries of expressions are SSA values from the start. Definitions are lowered on demand,
 * starting from those that the unit exports, so what only dead code mentions is left out.
 */

import { Attribute, type Data, type Module, NO_GLOBAL } from "../../../ir/module.ts";
import type { Target } from "../../../ir/target.ts";
import { type Global, Label, type StaticData, type TranslationUnit } from "../tree/declarations.ts";
import { isComplete, TypeKind } from "../types/type.ts";
import { forwardsArguments } from "./calls/forwarding.ts";
import type { Describer } from "./debug/describe.ts";
import { lowerFunction } from "./function.ts";
import type { LowerOptions } from "./options.ts";
import { UnitContext } from "./unit-context.ts";

export function lower(
  unit: TranslationUnit,
  target: Target,
  options: LowerOptions,
  describer: Describer | null = null,
): Module {
  const context = new UnitContext(
    unit,
    target,
    { ...options, ...unit.requestedOptions },
    describer,
  );
  const { module } = context;
  for (const global of unit.globals) requireIfRoot(context, global);
  for (let global = context.nextRequired(); global !== undefined; global = context.nextRequired()) {
    define(context, global);
    defineCopies(context);
  }
  for (const { text, position } of unit.asm) module.assembly.push({ text, position });
  for (const type of unit.castFunctionTypes) {
    const isWhole = type.hasPrototype && !type.isVariadic && type.parameters.every(isComplete);
    if (isWhole && (type.base.kind === TypeKind.Void || isComplete(type.base)))
      module.castSignatures.push(context.signatures.ofPrototype(type));
  }
  return module;
}

function requireIfRoot(context: UnitContext, global: Global): void {
  const { module } = context;
  const symbol = context.symbolOf(global);
  const { constructorPriority, destructorPriority, definition } = global;
  if (definition !== null && constructorPriority !== null) {
    module.constructors.push({ global: context.require(global), priority: constructorPriority });
  }
  if (definition !== null && destructorPriority !== null) {
    module.destructors.push({ global: context.require(global), priority: destructorPriority });
  }
  const isExported = global.isExternal && !global.isInlineOnly;
  if (isExported || symbol.has(Attribute.Used)) context.require(global);
}

function define(context: UnitContext, global: Global): void {
  const symbol = context.symbolOf(global);
  if (global.isInlineOnly && forwardsArguments(global)) return;
  if (global.definition !== null)
    context.describer?.describeFunction(global, symbol.id, global.definition);
  else if (global.data !== null) context.describer?.describeData(global, symbol.id);
  if (global.definition !== null) symbol.body = lowerFunction(context, global, global.definition);
  else if (global.data !== null) symbol.data = lowerData(context, global.data);
  else if (global.aliasOf !== null) symbol.aliasOf = context.require(global.aliasOf);
}

function defineCopies(context: UnitContext): void {
  const { pendingCopies } = context;
  for (let copy = pendingCopies.pop(); copy !== undefined; copy = pendingCopies.pop()) {
    const { global, definition, symbol } = copy;
    context.describer?.describeFunction(global, symbol.id, definition);
    symbol.body = lowerFunction(context, global, definition, copy);
  }
}

function lowerData(context: UnitContext, data: StaticData): Data {
  const relocations = data.relocations.map(({ offset, size, target, minus, addend }) => ({
    offset,
    size,
    target: target instanceof Label ? context.requireLabel(target) : context.require(target),
    minus: minus === null ? NO_GLOBAL : context.requireLabel(minus),
    addend,
  }));
  return { size: data.size, bytes: data.bytes, relocations };
}
