// Links a WebAssembly module, step by step. Which inputs and sections take part is settled as it is
// for ELF; src/object/wasm.ts describes the objects.

import { stringAt } from "../../object/strings.ts";
import { EXPORT_SECTION, STACK_POINTER_NAME } from "../../object/wasm.ts";
import { QuernError } from "../../source/error.ts";
import type { Context } from "../context.ts";
import { loadInputs } from "../input/load.ts";
import { Landmarks } from "../landmarks.ts";
import { collectUnusedSections } from "../sections/collect.ts";
import { allocateCommonSymbols, gatherSections } from "../sections/gather.ts";
import { type LinkSymbol, Origin, SymbolFlag } from "../symbol.ts";
import { Functions, symbolOf } from "./functions.ts";
import { Memory } from "./memory.ts";
import { type Exported, ModuleWriter } from "./module.ts";
import type { Tenancy } from "./tenancy.ts";

export function linkModule(context: Context): Uint8Array {
  const { options } = context;
  if (context.isShared)
    throw new QuernError("wasm32-wasi has no shared libraries; use an archive, or --library");
  allocateCommonSymbols(context);
  const memory = new Memory(context);
  new Landmarks(context).applyAssignments();
  chooseExports(context);
  if (options.gcSections) collectUnusedSections(context);
  gatherSections(context);
  const functions = new Functions(context);
  context.stopOnErrors();
  memory.layOut();

  const exports = new Map<string, Exported>();
  for (const [name, symbol] of context.hostExports)
    exports.set(name, functions.find(symbol) ?? symbol.address);
  if (options.hostExports.includes(STACK_POINTER_NAME))
    exports.set(STACK_POINTER_NAME, "stack pointer");
  const bytes = new ModuleWriter(functions, memory, exports, options).write();
  context.environment.observer?.(context, bytes, functions);
  return bytes;
}

/** Links a module that joins a running machine. Undefined names are first sought in `residents`. */
export function linkTenant(
  context: Context,
  tenancy: Tenancy,
  residents: ReadonlyMap<string, number>,
): { bytes: Uint8Array; functions: Functions; memory: Memory } {
  for (const [name, value] of residents)
    Object.assign(context.global(name), {
      origin: Origin.Absolute,
      flags: SymbolFlag.Assigned,
      value,
    });
  loadInputs(context);
  context.stopOnErrors();
  allocateCommonSymbols(context);
  const memory = new Memory(context, tenancy);
  if (context.options.gcSections) collectUnusedSections(context);
  gatherSections(context);
  const functions = new Functions(context, tenancy);
  context.stopOnErrors();
  memory.layOut();
  const bytes = new ModuleWriter(functions, memory, new Map(), context.options, true).write();
  return { bytes, functions, memory };
}

function chooseExports(context: Context): void {
  const { options, hostExports: exports } = context;
  const add = (name: string, symbol: LinkSymbol): void => {
    if (name === "memory" || (exports.get(name) ?? symbol) !== symbol)
      context.error(`two things are exported as '${name}'`);
    symbol.flags |= SymbolFlag.Exported;
    exports.set(name, symbol);
  };
  for (const name of [context.entryName ?? "_start", ...options.hostExports]) {
    const symbol = context.definedGlobal(name);
    if (symbol !== undefined) add(name, symbol);
    else if (name !== "" && name !== STACK_POINTER_NAME)
      context.error(`'${name}' is to be exported, but is not defined`);
  }
  for (const name of options.optionalHostExports) {
    const symbol = context.definedGlobal(name);
    if (symbol !== undefined) add(name, symbol);
  }
  for (const { sections } of context.objects) {
    for (const section of sections) {
      const { name, relocations, data } = section;
      for (let index = 0; name === EXPORT_SECTION && index < relocations.count; index++)
        add(stringAt(data, relocations.offset(index)), symbolOf(section, index));
    }
  }
  for (const symbol of options.exportDynamic ? context.globals : []) {
    if (symbol.isDefined && !symbol.isHidden && symbol.file?.archive === "")
      add(symbol.name, symbol);
  }
}
