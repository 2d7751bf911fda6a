/** Works out attributes that the source did not state: of functions, and of internal data. */
import { ENTRY, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Attribute, GlobalKind, Linkage, type Module, NO_GLOBAL } from "../../ir/module.ts";
import { hasTrait, Op, Trait } from "../../ir/ops.ts";
import { markEscapes, objectOf } from "../analysis/alias.ts";
import { callAttributes, isVolatile } from "../analysis/effects.ts";
import type { FunctionContext } from "../context.ts";
import { isSafepoint } from "../managed/references.ts";

const HARMLESS = Attribute.WritesNothing | Attribute.ReadsNothing | Attribute.AlwaysReturns;

/** Callees go first, so a function in a cycle of calls is found to do everything. */
export function inferEffects(context: FunctionContext): void {
  const { module, fn, graph } = context;
  const global = module.globals[fn.global];
  if (!module.isDefinitive(global) || global.linkage === Linkage.InlineOnly) return;
  let attributes = HARMLESS;
  for (const block of graph.blocks()) {
    if (graph.order().headsCycle(block)) attributes &= ~Attribute.AlwaysReturns;
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      attributes &= allowedBy(context, inst);
      if ((attributes & Attribute.WritesNothing) === 0) return;
    }
  }
  global.attributes |= attributes;
}

/** Callees go first, as above. */
export function inferNeverCollects({ module, fn, graph }: FunctionContext): void {
  const global = module.globals[fn.global];
  // The runtime's compiler knows better: the collector's own entry holds no safepoint.
  if (global.linkage !== Linkage.Internal || global.has(Attribute.NeverInline)) return;
  for (const block of graph.blocks()) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      if (isSafepoint(module, fn, inst)) return;
    }
  }
  global.attributes |= Attribute.NeverCollects;
}

/** The attributes that a function holding this instruction can still have. */
function allowedBy({ module, fn }: FunctionContext, inst: Value): number {
  const op = fn.op(inst);
  if (op === Op.Call) return callAttributes(module, fn, inst);
  if (op === Op.Trap || op === Op.Allocate) return 0;
  // A call that only prefetches gives nothing and changes nothing, yet must stay.
  if (op === Op.Prefetch) return HARMLESS & ~Attribute.AlwaysReturns;
  if (op < Op.Load || op > Op.Fill) {
    const dependsOnFrame = op >= Op.StackAllocate && op <= Op.ReturnAddress;
    return dependsOnFrame || hasTrait(op, Trait.Writes) ? 0 : HARMLESS;
  }
  if (isVolatile(fn, inst)) return 0;
  const isLocal = (pointer: Value): boolean => fn.op(objectOf(fn, pointer)) === Op.SlotAddress;
  if (op !== Op.Load && !isLocal(fn.first(inst))) return 0;
  const readsOutside = op === Op.Copy ? !isLocal(fn.second(inst)) : !isLocal(fn.first(inst));
  return readsOutside ? HARMLESS & ~Attribute.ReadsNothing : HARMLESS;
}

/** Finds the internal data that is only accessed by name, and of that, what is never written. */
export function inferDataUse(module: Module): void {
  const escaped = new Uint8Array(module.globals.length);
  const written = new Uint8Array(module.globals.length);
  for (const { body: fn, data, aliasOf } of module.globals) {
    if (aliasOf !== NO_GLOBAL) escaped[aliasOf] = 1;
    for (const { target } of data?.relocations ?? []) escaped[target] = 1;
    if (fn === null) continue;
    markEscapes(fn, Op.GlobalAddress, escaped);
    for (let block = ENTRY; block < fn.blockCount; block++) {
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        const op = fn.op(inst);
        if (op < Op.Load || op > Op.Fill || (op === Op.Load && !isVolatile(fn, inst))) continue;
        const object = objectOf(fn, fn.first(inst));
        if (fn.op(object) === Op.GlobalAddress) written[fn.immediate(object)] = 1;
      }
    }
  }
  for (const global of module.globals) {
    const isPrivate = global.linkage === Linkage.Internal && !global.has(Attribute.Used);
    if (!isPrivate || global.kind !== GlobalKind.Data || global.data === null) continue;
    if (escaped[global.id] === 1 || global.section !== "") continue;
    global.attributes |= Attribute.Unescaped;
    // As a constant, a large array of zeros would take room in the file.
    const isStored = global.data.size - global.data.bytes.length < 1024;
    if (written[global.id] === 0 && isStored) global.attributes |= Attribute.Constant;
  }
}
