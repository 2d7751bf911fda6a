/**
 * Moves what a loop does not change out of it, and carries in a register what the loop keeps
 * reading back from memory. Only code that runs on a fair share of trips moves, since every hoisted
 * value holds a register throughout the loop. Adds preheaders.
 */
import type { Dominators } from "../../ir/analysis/dominators.ts";
import type { Loop, Loops } from "../../ir/analysis/loops.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, NO_VALUE, type Value } from "../../ir/ids.ts";
import { CELL_TAG } from "../../ir/managed.ts";
import { Attribute } from "../../ir/module.ts";
import { hasTrait, Op, Trait } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { AliasAnalysis, Location } from "../analysis/alias.ts";
import { callAttributes, hasEffect, isSpeculable, isVolatile } from "../analysis/effects.ts";
import { Frequencies } from "../analysis/frequency.ts";
import type { FunctionContext } from "../context.ts";
import { CellExtents } from "../managed/extents.ts";
import { SsaBuilder } from "../transform/ssa.ts";
import { addPreheaders, enteringEdges, hasShallowLoops } from "./shape.ts";

/** With more writes than this, a loop's loads stay where they are. */
const MOST_WRITES = 60;
const LEAST_SHARE_OF_TRIPS = 0.2;
/** About what the registers can hold besides the loop's own variables. */
const MOST_HOISTED_LOADS = 10;

/** What a loop does, with the loops inside it. */
interface Summary {
  /** The instructions that write memory; past `MOST_WRITES`, only some. */
  readonly writes: Value[];
  /** The last block that every trip reaches before it can leave the loop or start again. */
  lastCertain: Block;
  /** Whether it calls anything, which takes most registers and may not return. */
  hasCalls: boolean;
}

export function hoistInvariants(context: FunctionContext): boolean {
  if (!hasShallowLoops(context)) return false;
  new Hoister(context, addPreheaders(context)).run();
  return true;
}

/** Testing a tag costs no more than testing a flag would, and holds no register. */
function isPartOfTagTest(fn: Func, inst: Value): boolean {
  const op = fn.op(inst);
  if (op === Op.Add) return fn.isInteger(fn.second(inst), -CELL_TAG);
  return op === Op.And && fn.isInteger(fn.second(inst), 3);
}

class Hoister {
  private readonly context: FunctionContext;
  private readonly fn: Func;
  private readonly loops: Loops;
  private readonly dominators: Dominators;
  private readonly frequencies: Frequencies;
  private readonly aliases: AliasAnalysis;
  private readonly location = new Location();
  private readonly summaries = new Map<Loop, Summary>();
  private extents: CellExtents | null = null;
  private ssa: SsaBuilder | null = null;

  constructor(context: FunctionContext, loops: Loops) {
    this.context = context;
    this.fn = context.fn;
    this.loops = loops;
    this.dominators = context.graph.dominators();
    this.frequencies = new Frequencies(context);
    this.aliases = new AliasAnalysis(context);
  }

  run(): void {
    for (const loop of this.loops.innermostFirst) {
      const lastCertain = this.fn.edgeSource(loop.backEdges[0]);
      this.summaries.set(loop, { writes: [], lastCertain, hasCalls: false });
    }
    for (const loop of this.loops.innermostFirst) {
      for (const block of loop.ownBlocks) this.summarise(loop, block);
    }
    for (const [loop, summary] of this.summaries) this.hoistFrom(loop, summary);
  }

  /** Adds a block to the summaries of all the loops around it. */
  private summarise(innermost: Loop, block: Block): void {
    const { fn, loops } = this;
    for (let loop: Loop | null = innermost; loop !== null; loop = loop.parent) {
      const summary = this.summaries.get(loop) as Summary;
      for (let way = 0; way < fn.successorCount(block); way++) {
        const successor = fn.successor(block, way);
        if (successor !== loop.header && loops.contains(loop, successor)) continue;
        summary.lastCertain = this.dominators.commonDominator(summary.lastCertain, block);
      }
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        const op = fn.op(inst);
        if (!hasTrait(op, Trait.Writes)) continue;
        if (op !== Op.Store && hasEffect(this.context.module, fn, inst)) summary.hasCalls = true;
        if (summary.writes.length <= MOST_WRITES) summary.writes.push(inst);
      }
    }
  }

  private hoistFrom(loop: Loop, summary: Summary): void {
    const { fn, loops } = this;
    const preheader = fn.edgeSource(enteringEdges(fn, loops, loop)[0]);
    const rarest = this.frequencies.ofBlock[loop.header] * LEAST_SHARE_OF_TRIPS;
    let loads = 0;
    for (const block of loop.ownBlocks) {
      if (this.frequencies.ofBlock[block] < rarest) continue;
      const isCertain = !summary.hasCalls && this.dominators.dominates(block, summary.lastCertain);
      for (let inst = fn.firstInstruction(block), next = inst; inst !== NO_VALUE; inst = next) {
        next = fn.next(inst);
        const op = fn.op(inst);
        if (op !== Op.Load && op !== Op.Call && !hasTrait(op, Trait.Pure)) continue;
        if (!this.hasInvariantOperands(loop, inst)) continue;
        if (op === Op.Load) {
          const isSafe =
            (isCertain && !isVolatile(fn, inst)) ||
            this.aliases.isAlwaysReadable(inst) ||
            this.isWithinCell(inst, preheader);
          if (isSafe && loads < MOST_HOISTED_LOADS && this.hoistLoad(summary, preheader, inst)) {
            loads++;
          }
        } else if (this.canHoist(inst, summary, isCertain)) {
          fn.moveBefore(inst, fn.terminator(preheader));
        }
      }
    }
  }

  private isWithinCell(load: Value, preheader: Block): boolean {
    if (this.fn.op(this.fn.first(load)) !== Op.CellAddress) return false;
    this.extents ??= new CellExtents(this.fn, this.dominators);
    return this.extents.covers(load, preheader);
  }

  private hasInvariantOperands(loop: Loop, inst: Value): boolean {
    const { fn } = this;
    for (let index = fn.operandCount(inst) - 1; index >= 0; index--) {
      if (this.loops.contains(loop, fn.blockOf(fn.operand(inst, index)))) return false;
    }
    return true;
  }

  private canHoist(inst: Value, summary: Summary, isCertain: boolean): boolean {
    const { fn } = this;
    const { module } = this.context;
    if (module.isManaged && isPartOfTagTest(fn, inst)) return false;
    if (fn.op(inst) !== Op.Call) return isCertain || isSpeculable(fn, inst);
    if (fn.type(inst) === Type.Void || hasEffect(module, fn, inst)) return false;
    if (callAttributes(module, fn, inst) & Attribute.ReadsNothing) {
      return isCertain || fn.argumentCount(inst) === 0;
    }
    return isCertain && summary.writes.every((write) => !hasEffect(module, fn, write));
  }

  private hoistLoad({ writes }: Summary, preheader: Block, load: Value): boolean {
    const { fn, aliases, location } = this;
    if (writes.length > MOST_WRITES) return false;
    aliases.locate(load, location);
    const conflicts = writes.filter((write) => aliases.mayWrite(write, location));
    if (conflicts.length === 0) {
      fn.moveBefore(load, fn.terminator(preheader));
      return true;
    }
    const isSamePlace = (write: Value): boolean =>
      fn.op(write) === Op.Store &&
      !isVolatile(fn, write) &&
      fn.first(write) === fn.first(load) &&
      fn.immediate(write) === fn.immediate(load) &&
      fn.type(fn.second(write)) === fn.type(load);
    if (!conflicts.every(isSamePlace)) return false;
    this.carry(preheader, load, conflicts);
    return true;
  }

  /** Replaces a load by the value last stored, or on the first trip by a load before the loop. */
  private carry(preheader: Block, load: Value, stores: readonly Value[]): void {
    const { fn } = this;
    const block = fn.blockOf(load);
    for (let inst = fn.previous(load); inst !== NO_VALUE; inst = fn.previous(inst)) {
      if (!stores.includes(inst)) continue;
      fn.replace(load, fn.second(inst));
      return;
    }
    const builder = this.context.builder.at(fn.terminator(preheader));
    const initial = builder.load(fn.type(load), fn.first(load), fn.immediate(load), fn.flags(load));
    this.ssa ??= new SsaBuilder(fn, this.dominators);
    this.ssa.begin(fn.type(load));
    this.ssa.define(preheader, initial);
    for (const store of stores) this.ssa.define(fn.blockOf(store), fn.second(store));
    fn.replace(load, this.ssa.valueAtEntry(block));
    this.ssa.finish();
  }
}
