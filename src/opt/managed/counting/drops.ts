/**
 * A *drop* is an instruction that can take a reference out of the heap, and so free a cell that the
 * function has only borrowed: a store that replaces one, or a call of a function that holds a drop.
 * A function that merely frees cells of its own making is harmless to its callers.
 */
import type { Func } from "../../../ir/function.ts";
import { NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Attribute, type Module } from "../../../ir/module.ts";
import { isIntegerComparison, Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { directCallee } from "../../analysis/effects.ts";
import type { FunctionContext } from "../../context.ts";
import { findMovableReferences } from "../references.ts";

export function isReferenceStore(fn: Func, inst: Value): boolean {
  return fn.op(inst) === Op.Store && fn.type(fn.second(inst)) === Type.Ref;
}

export function isDroppingCall(module: Module, fn: Func, inst: Value): boolean {
  return fn.op(inst) === Op.Call && !directCallee(module, fn, inst)?.has(Attribute.NeverDrops);
}

/** The stores of references, but for those that fill in a new cell which nothing else has seen. */
export function findReplacingStores({ fn, graph }: FunctionContext): Set<Value> {
  const mayBeCell = findMovableReferences(fn, graph.blocks());
  const stores = new Set<Value>();
  /** By unseen cell: the offsets at which it may hold a cell already. */
  const unseen = new Map<Value, Set<number>>();
  const cellOf = (value: Value): Value =>
    fn.op(value) === Op.CellAddress ? fn.first(value) : value;
  for (const block of graph.blocks()) {
    // Without a cycle between them, what can run before an instruction also comes before it here.
    if (graph.order().headsCycle(block)) unseen.clear();
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      const op = fn.op(inst);
      if (isReferenceStore(fn, inst)) {
        const filled = unseen.get(cellOf(fn.first(inst)));
        if (filled === undefined || filled.has(fn.immediate(inst))) stores.add(inst);
        if (mayBeCell[fn.second(inst)] === 1) filled?.add(fn.immediate(inst));
      }
      if (unseen.size > 0 && op !== Op.CellAddress && !isIntegerComparison(op)) {
        const first = op === Op.Load || op === Op.Store ? 1 : 0;
        for (let index = fn.operandCount(inst) - 1; index >= first; index--) {
          unseen.delete(cellOf(fn.operand(inst, index)));
        }
      }
      if (op === Op.Allocate) unseen.set(inst, new Set(mayBeCell[fn.first(inst)] ? [0] : []));
    }
    for (let way = 0; unseen.size > 0 && way < fn.successorCount(block); way++) {
      for (const value of fn.edgeArguments(fn.edge(block, way))) unseen.delete(cellOf(value));
    }
  }
  return stores;
}

/**
 * Gives `NeverDrops` to each function that deserves it, even within a cycle of calls. `byHand` is
 * the runtime's routine that drops references with no store to show for it.
 */
export function inferNeverDrops(
  module: Module,
  contexts: Iterable<FunctionContext>,
  byHand: number,
): void {
  const callers = new Map<number, number[]>();
  const dropping = new Set([byHand]);
  const surveyed: number[] = [];
  for (const context of contexts) {
    const { fn, graph } = context;
    if (module.globals[fn.global].has(Attribute.NeverDrops)) continue;
    surveyed.push(fn.global);
    if (findReplacingStores(context).size > 0) dropping.add(fn.global);
    for (const block of dropping.has(fn.global) ? [] : graph.blocks()) {
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        if (!isDroppingCall(module, fn, inst)) continue;
        const callee = directCallee(module, fn, inst);
        if (callee === null || callee.body === null) dropping.add(fn.global);
        else if (callers.has(callee.id)) callers.get(callee.id)?.push(fn.global);
        else callers.set(callee.id, [fn.global]);
      }
    }
  }
  // The set grows as it is walked.
  for (const id of dropping) for (const caller of callers.get(id) ?? []) dropping.add(caller);
  for (const id of surveyed) {
    if (!dropping.has(id)) module.globals[id].attributes |= Attribute.NeverDrops;
  }
}
