/**
 * Scalar replacement: a cell that is only ever read and written at known offsets is never made, and
 * its fields become SSA values. A cell that it held may then be free in turn. Leaves the graph as
 * it is.
 */
import type { Func } from "../../ir/function.ts";
import { type Block, NO_BLOCK, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { sizeOf, Type } from "../../ir/types.ts";
import { accessedType } from "../analysis/effects.ts";
import { removeUnreachableBlocks } from "../clean-graph.ts";
import type { FunctionContext } from "../context.ts";
import { SsaBuilder } from "../transform/ssa.ts";

export function replaceLocalCells(context: FunctionContext): boolean {
  const { module, fn, graph } = context;
  if (!module.isManaged) return false;
  removeUnreachableBlocks(context);
  let ssa: SsaBuilder | null = null;
  for (const [cell, uses] of findLocalCells(fn, graph.blocks())) {
    const fields = fieldsOf(fn, uses);
    if (fields === null) continue;
    ssa ??= new SsaBuilder(fn, graph.dominators());
    for (const accesses of fields) replaceField(fn, ssa, cell, accesses);
    for (const use of uses) if (fn.op(use) !== Op.Alias) fn.remove(use);
    fn.remove(cell);
  }
  return ssa !== null;
}

/** Each cell that does not escape, with its addresses and accesses; those of a block in order. */
export function findLocalCells(fn: Func, blocks: readonly Block[]): Map<Value, Value[]> {
  const cells = new Map<Value, Value[]>();
  const cellOf = (value: Value): Value =>
    fn.op(value) === Op.CellAddress ? fn.first(value) : value;
  for (const block of blocks) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      const op = fn.op(inst);
      if (op === Op.Allocate) cells.set(inst, []);
      if (cells.size === 0) continue;
      const isAccess = op === Op.CellAddress || op === Op.Load || op === Op.Store;
      for (let index = fn.operandCount(inst) - 1; index >= 0; index--) {
        const cell = cellOf(fn.operand(inst, index));
        if (fn.op(cell) !== Op.Allocate) continue;
        if (isAccess && index === 0) cells.get(cell)?.push(inst);
        else cells.delete(cell);
      }
    }
    for (let way = 0; cells.size > 0 && way < fn.successorCount(block); way++) {
      for (const value of fn.edgeArguments(fn.edge(block, way))) cells.delete(cellOf(value));
    }
  }
  return cells;
}

/** The accesses of each field that is read, or null if one's bytes are also accessed another way. */
export function fieldsOf(fn: Func, uses: readonly Value[]): Value[][] | null {
  const accesses = uses.filter((use) => fn.op(use) !== Op.CellAddress);
  accesses.sort((one, other) => fn.immediate(one) - fn.immediate(other));
  const fields: Value[][] = [[]];
  let [offset, type] = [0, Type.Ref];
  for (const access of accesses) {
    if (fn.immediate(access) !== offset || accessedType(fn, access) !== type) {
      if (fn.immediate(access) < offset + sizeOf(type, fn.target)) return null;
      [offset, type] = [fn.immediate(access), accessedType(fn, access)];
      fields.push([]);
    }
    fields[fields.length - 1].push(access);
  }
  return fields.filter((field) => field.some((access) => fn.op(access) === Op.Load));
}

function replaceField(fn: Func, ssa: SsaBuilder, cell: Value, accesses: readonly Value[]): void {
  const type = accessedType(fn, accesses[0]);
  const initial = fn.immediate(accesses[0]) === 0 ? fn.first(cell) : fn.zero(type);
  ssa.begin(type);
  ssa.define(fn.blockOf(cell), initial);
  for (const access of accesses) {
    if (fn.op(access) === Op.Store) ssa.define(fn.blockOf(access), fn.second(access));
  }
  let block = NO_BLOCK;
  let current = NO_VALUE;
  for (const access of accesses) {
    if (fn.blockOf(access) !== block) {
      block = fn.blockOf(access);
      current = block === fn.blockOf(cell) ? initial : NO_VALUE;
    }
    if (fn.op(access) === Op.Store) {
      current = fn.second(access);
    } else {
      current ||= ssa.valueAtEntry(block);
      fn.replace(access, fn.resolve(current));
    }
  }
  ssa.finish();
}
