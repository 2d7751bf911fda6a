/** Drops the definitions of internal functions and data that nothing in use refers to. */
import { ENTRY, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Attribute, type Global, Linkage, type Module, NO_GLOBAL } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";

export function removeUnusedGlobals(module: Module): void {
  const isUsed = findUsedGlobals(module);
  for (const global of module.globals) {
    if (isUsed[global.id] === 1) continue;
    global.body = null;
    global.data = null;
    global.aliasOf = NO_GLOBAL;
  }
}

/** Whether code outside the IR may refer to the global. */
export function isVisibleOutside(global: Global): boolean {
  const isLocal = global.linkage === Linkage.Internal || global.linkage === Linkage.InlineOnly;
  return !isLocal || global.has(Attribute.Used);
}

/** Calls `visit` for each mention of a global in a definition, with the call if it is the callee. */
export function forEachReference(
  global: Global,
  visit: (target: number, call: Value) => void,
): void {
  if (global.aliasOf !== NO_GLOBAL) visit(global.aliasOf, NO_VALUE);
  for (const { target, minus } of global.data?.relocations ?? []) {
    visit(target, NO_VALUE);
    if (minus !== NO_GLOBAL) visit(minus, NO_VALUE);
  }
  const fn = global.body;
  if (fn === null) return;
  const visitValue = (value: Value, call: Value): void => {
    if (fn.op(value) === Op.GlobalAddress) visit(fn.immediate(value), call);
  };
  for (let block = ENTRY; block < fn.blockCount; block++) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      const op = fn.op(inst);
      if (op === Op.ThreadLocalAddress) visit(fn.immediate(inst), NO_VALUE);
      for (let index = fn.operandCount(inst) - 1; index >= 0; index--) {
        visitValue(fn.operand(inst, index), op === Op.Call && index === 0 ? inst : NO_VALUE);
      }
    }
    for (let way = 0; way < fn.successorCount(block); way++) {
      const edge = fn.edge(block, way);
      for (let index = fn.edgeArgumentCount(edge) - 1; index >= 0; index--) {
        visitValue(fn.edgeArgument(edge, index), NO_VALUE);
      }
    }
  }
}

function findUsedGlobals(module: Module): Uint8Array {
  const isUsed = new Uint8Array(module.globals.length);
  const pending: number[] = [];
  const use = (id: number): void => {
    if (isUsed[id] === 0) pending.push(id);
    isUsed[id] = 1;
  };
  const labelOwners = new Map<number, number>();
  for (const global of module.globals) {
    if (isVisibleOutside(global)) use(global.id);
    for (const label of global.body?.labels ?? []) labelOwners.set(label, global.id);
  }
  for (const { global } of [...module.constructors, ...module.destructors]) use(global);
  for (let id = pending.pop(); id !== undefined; id = pending.pop()) {
    use(labelOwners.get(id) ?? id);
    forEachReference(module.globals[id], use);
  }
  return isUsed;
}
