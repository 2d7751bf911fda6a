/**
 * Remembers the accesses that have been checked, so that a later one to the same bytes need not be.
 * Only a call or an atomic operation can end an object's life, so the walk gives each stretch of
 * code between those a number, its era.
 */

import type { Dominators } from "../../ir/analysis/dominators.ts";
import type { Graph } from "../../ir/analysis/graph.ts";
import type { Loop } from "../../ir/analysis/loops.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, ENTRY, NO_EDGE, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import type { Address } from "./addresses.ts";

const MOST_ACCESSES_PER_BASE = 16;
/** In place of the era of a block whose edges bring different ones. */
const MIXED = -1;

export interface KnownAccess {
  readonly offset: number;
  readonly size: number;
  /** What the shadow holds, as a taint. */
  readonly taint: Value;
  readonly block: Block;
  readonly era: number;
  readonly writes: number;
}

export function endsEra(op: Op): boolean {
  return (
    (op >= Op.AtomicLoad && op <= Op.StackRestore) ||
    op === Op.Forget ||
    (op >= Op.VaStart && op <= Op.Machine)
  );
}

export class KnownAccesses {
  private readonly byBase = new Map<Value, KnownAccess[]>();
  private readonly dominators: Dominators;
  private readonly entryEras: Int32Array;
  private block = ENTRY;
  private era = 0;
  private eraCount = 0;
  private writes = 0;

  constructor(fn: Func, graph: Graph) {
    this.dominators = graph.dominators();
    this.entryEras = fn.sideTable(fn.blockCount);
    const endsAny = fn.sideFlags(fn.blockCount);
    const loops = graph.loops();
    const busyLoops = new Set<Loop>();
    for (const block of graph.blocks()) {
      let inst = fn.firstInstruction(block);
      while (inst !== NO_VALUE && !endsEra(fn.op(inst))) inst = fn.next(inst);
      if (inst === NO_VALUE) continue;
      endsAny[block] = 1;
      for (
        let loop = loops.innermost(block);
        loop !== null && !busyLoops.has(loop);
        loop = loop.parent
      ) {
        busyLoops.add(loop);
      }
    }
    const isQuietLoop = (block: Block): boolean =>
      loops.isHeader(block) && !busyLoops.has(loops.innermost(block) as Loop);
    for (const block of graph.blocks()) {
      let era = 0;
      for (let edge = fn.firstIncoming(block); edge !== NO_EDGE; edge = fn.nextIncoming(edge)) {
        const source = fn.edgeSource(edge);
        if (isQuietLoop(block) && this.dominators.dominates(block, source)) continue;
        const brought = endsAny[source] === 1 ? exitEra(source) : this.entryEras[source];
        era = brought === 0 || (era !== 0 && era !== brought) ? MIXED : brought;
        if (era === MIXED) break;
      }
      this.entryEras[block] = era === 0 || era === MIXED ? ++this.eraCount : era;
    }
  }

  enter(block: Block): void {
    this.block = block;
    this.era = this.entryEras[block];
    this.writes++;
  }

  /** `isLast` says that no other instruction of the block ends an era. */
  endEra(isLast: boolean): void {
    this.era = isLast ? exitEra(this.block) : ++this.eraCount;
  }

  /** Any write may initialise what an earlier load found uninitialised. */
  noteWrite(): void {
    this.writes++;
  }

  /** After a write whose effect on the shadow is not known. */
  forget(base: Value): void {
    this.byBase.delete(base);
    this.writes++;
  }

  find({ base, offset }: Address, size: number): KnownAccess | undefined {
    const known = this.current(base).findLast(
      (access) => access.offset < offset + size && offset < access.offset + access.size,
    );
    if (known === undefined || known.era !== this.era) return undefined;
    if (known.offset > offset || known.offset + known.size < offset + size) return undefined;
    const isCurrent = known.writes === this.writes && known.size === size;
    return known.taint === NO_VALUE || isCurrent ? known : undefined;
  }

  add({ base, offset }: Address, size: number, taint: Value): void {
    const { block, era, writes } = this;
    const accesses = this.current(base);
    if (accesses.length === MOST_ACCESSES_PER_BASE) accesses.shift();
    accesses.push({ offset, size, taint, block, era, writes });
    this.byBase.set(base, accesses);
  }

  /** The accesses through a base that dominate the walk's block, the latest last. */
  private current(base: Value): KnownAccess[] {
    const accesses = this.byBase.get(base) ?? [];
    const isStale = ({ block }: KnownAccess): boolean =>
      !this.dominators.dominates(block, this.block);
    while (accesses.length > 0 && isStale(accesses[accesses.length - 1])) accesses.pop();
    return accesses;
  }
}

/** The era after the last call of a block. */
function exitEra(block: Block): number {
  return MIXED - 1 - block;
}
