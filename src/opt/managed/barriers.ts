/**
 * Write barriers. A store into anything that is not young tells the collector, if the value lies in
 * the range that it watches: the young cells, and all cells while it marks. None is needed for a
 * value that cannot be on the heap, nor for a store into the start of the cell that was allocated
 * last, if nothing can have collected since.
 */
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { ENTRY, NO_EDGE, NO_VALUE, type Value } from "../../ir/ids.ts";
import { CELL_SECTION, CELL_TAG } from "../../ir/managed.ts";
import { BranchHint, Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { objectOf, staticAddressOf } from "../analysis/alias.ts";
import type { FunctionContext } from "../context.ts";
import { findDerivedPointers, findMovableReferences, isSafepoint } from "./references.ts";
import type { Collector } from "./runtime.ts";

/** A cell may be too large to be young, and the collector then scans only this much of it unasked. */
const UNWATCHED_START = 4096;

/** The stores that need a barrier, with those of one block in order. */
export function findBarriers({ module, fn, graph }: FunctionContext): Value[] {
  const blocks = graph.blocks();
  const isMovable = findMovableReferences(fn, blocks);
  const isDerived = findDerivedPointers(fn, blocks);
  /** By block: the cell that is still fresh at its end. */
  const freshCells = fn.sideTable(fn.blockCount);
  const stores: Value[] = [];
  for (const block of blocks) {
    let fresh = block === ENTRY ? NO_VALUE : freshCells[fn.edgeSource(fn.firstIncoming(block))];
    for (let edge = fn.firstIncoming(block); edge !== NO_EDGE; edge = fn.nextIncoming(edge)) {
      if (freshCells[fn.edgeSource(edge)] !== fresh) fresh = NO_VALUE;
    }
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      if (isSafepoint(module, fn, inst)) fresh = fn.op(inst) === Op.Allocate ? inst : NO_VALUE;
      if (fn.op(inst) !== Op.Store || isMovable[fn.second(inst)] === 0) continue;
      const object = objectOf(fn, fn.first(inst));
      const isFresh = fn.op(object) === Op.CellAddress && fn.first(object) === fresh;
      if (isFresh && isNearStart(fn, inst, fn.first(object))) continue;
      const isStaticCell =
        fn.op(object) === Op.GlobalAddress &&
        module.globals[fn.immediate(object)].section === CELL_SECTION;
      if (isStaticCell || isDerived[fn.first(inst)] === 1) stores.push(inst);
    }
    freshCells[block] = fresh;
  }
  return stores;
}

function isNearStart(fn: Func, store: Value, allocation: Value): boolean {
  const size = fn.second(allocation);
  if (fn.isSmallInteger(size) && fn.low(size) <= UNWATCHED_START) return true;
  let offset = fn.immediate(store);
  for (let pointer = fn.first(store); fn.op(pointer) === Op.PtrAdd; pointer = fn.first(pointer)) {
    if (!fn.isSmallInteger(fn.second(pointer))) return false;
    offset += fn.low(fn.second(pointer));
  }
  return offset < UNWATCHED_START;
}

/** The barrier comes first, so that the collector can see what the store replaces. */
export function insertBarrier(
  builder: Builder,
  collector: Collector,
  store: Value,
  isRare: boolean,
): void {
  const { fn } = builder;
  const isStatic = fn.isConstant(staticAddressOf(fn, objectOf(fn, fn.first(store))));
  // The routine tests the value again, so only the place need be known.
  if (isRare && isStatic && builder.word === Type.I64) {
    const bits = builder.at(store).convert(Op.Bitcast, Type.I64, fn.second(store));
    collector.noteStore.call(builder, builder.offset(fn.first(store), fn.immediate(store)), bits);
    return;
  }
  const head = builder.at(store).block;
  const rest = fn.splitBefore(store);
  const holdsWatched = fn.addBlock();

  const bits = builder.atEnd(head).convert(Op.Bitcast, Type.I64, fn.second(store));
  let isWatched = collector.watched.includes(builder, bits);
  // With 64-bit addresses, hardly any number looks like a cell; the routine sorts those out.
  if (builder.word !== Type.I64) {
    const isOdd = builder.withConstant(Op.Ne, builder.withConstant(Op.And, bits, CELL_TAG), 0);
    isWatched = builder.binary(Op.And, isWatched, isOdd);
  }
  builder.branch(isWatched, holdsWatched, rest);

  const slot = builder.atEnd(holdsWatched).offset(fn.first(store), fn.immediate(store));
  if (!isStatic) {
    const address = builder.convert(Op.Bitcast, builder.word, slot);
    const remember = fn.addBlock();
    const isInYoung = collector.young.includes(builder, builder.resize(Type.I64, address, false));
    builder.branch(isInYoung, rest, remember, BranchHint.Likely);
    builder.atEnd(remember);
  }
  collector.noteStore.call(builder, slot, bits);
  builder.jump(rest);
}
