/**
 * Allocation sinking. A cell that escapes only in blocks that leave the function is made anew in
 * each of those, from the fields of the original. The original then escapes nowhere, and
 * `local-cells` removes it. Leaves the graph as it is.
 */
import type { Builder } from "../../ir/builder.ts";
import { type Block, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { accessedType } from "../analysis/effects.ts";
import type { FunctionContext } from "../context.ts";
import { fieldsOf, findLocalCells } from "./escape.ts";

/** `isExit` picks among the blocks that have no successors. */
export function sinkCells(context: FunctionContext, isExit: (block: Block) => boolean): boolean {
  const { module, fn, graph, builder } = context;
  if (!module.isManaged) return false;
  const leaves = (block: Block): boolean => fn.successorCount(block) === 0 && isExit(block);
  const inner = graph.blocks().filter((block) => !leaves(block));
  const stores = new Map<Value, Value[]>();
  for (const [cell, uses] of findLocalCells(fn, inner)) {
    if (fieldsOf(fn, uses) === null) continue;
    const writes = uses.filter((use) => fn.op(use) === Op.Store);
    stores.set(cell, [...new Map(writes.map((store) => [fn.immediate(store), store])).values()]);
  }
  let changed = false;
  for (const block of stores.size > 0 ? graph.blocks().filter(leaves) : []) {
    changed = remakeCells(builder, block, stores) || changed;
  }
  return changed;
}

/** `stores` has one store to each field of each cell that may be made anew. */
function remakeCells(builder: Builder, block: Block, stores: Map<Value, Value[]>): boolean {
  const { fn } = builder;
  const start = fn.firstInstruction(block);
  const copies = new Map<Value, Value>();
  for (let inst = start; inst !== NO_VALUE; inst = fn.next(inst)) {
    for (let index = fn.operandCount(inst) - 1; index >= 0; index--) {
      const operand = fn.operand(inst, index);
      const isAddress = fn.op(operand) === Op.CellAddress;
      const cell = isAddress ? fn.first(operand) : operand;
      const fields = stores.get(cell);
      if (fields === undefined) continue;
      const copy = copies.get(cell) ?? copyCell(builder.at(start), cell, fields);
      copies.set(cell, copy);
      const address = (): Value => builder.at(inst).emit(Op.CellAddress, Type.Ptr, copy);
      fn.setOperand(inst, index, isAddress ? address() : copy);
    }
  }
  return copies.size > 0;
}

function copyCell(builder: Builder, cell: Value, stores: readonly Value[]): Value {
  const { fn } = builder;
  const source = builder.emit(Op.CellAddress, Type.Ptr, cell);
  const values = stores.map((store) =>
    builder.load(accessedType(fn, store), source, fn.immediate(store), fn.flags(store)),
  );
  const copy = builder.emit(Op.Allocate, Type.Ref, fn.first(cell), fn.second(cell));
  const address = builder.emit(Op.CellAddress, Type.Ptr, copy);
  for (const [index, store] of stores.entries()) {
    builder.store(address, values[index], fn.immediate(store), fn.flags(store));
  }
  return copy;
}
