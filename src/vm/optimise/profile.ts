/**
 * What the lower tiers have seen of one function. It lies in the machine's memory, where their code
 * updates it with plain loads and stores; instrument.ts writes that code.
 */
import type { Func } from "../../ir/function.ts";
import { type Block, type Edge, ENTRY, NO_EDGE, NO_VALUE } from "../../ir/ids.ts";
import { BranchHint, Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { staticAddressOf } from "../../opt/analysis/alias.ts";
import type { CodeSpace } from "../program.ts";
import type { Template } from "./template.ts";

const WORD = 4;
/** A cache is emptied when a prototype changes, as they do while a program starts. */
const MOST_FILLINGS = 2;
const LONGEST_WAIT = 2 ** 30;
/** What a probe's record starts with, since zero is a value that programs have. */
const UNLIKELY_VALUE = 0x7ffffffd;

/** A probe's record. A *stranger* is a value that was neither of the last two. */
export enum Seen {
  Latest = 0,
  Previous = 8,
  Strangers = 16,
  Size = 24,
}

/** Counts events in a word that rises towards zero, where the code calls back. */
export class Countdown {
  /** The count at which the word is zero. */
  private goal = 0;

  constructor(
    private readonly machine: CodeSpace,
    readonly address: number,
  ) {}

  get count(): number {
    const count = this.goal + this.machine.view().getInt32(this.address, true);
    // Code that never calls back lets the word wrap.
    return count < 0 ? count + 2 ** 32 : count;
  }

  /** Makes it run out after so many more events. */
  wait(events: number): void {
    const length = Math.min(Math.max(Math.ceil(events), 1), LONGEST_WAIT);
    this.goal = this.count + length;
    this.machine.view().setInt32(this.address, -length, true);
  }
}

/** How often each part of a template has run. */
export interface Counts {
  readonly ofBlock: Float64Array;
  readonly ofEdge: Float64Array;
}

/** The last two values that a probe met, the latest first. If those are all, so many are strangers. */
export interface SeenValues {
  readonly values: readonly bigint[];
  readonly strangers: number;
}

/**
 * The way out of a block that has no counter, or -1. What its count would be follows from the
 * others', which saves counting at most of a script's guards.
 */
export function uncountedWay(fn: Func, block: Block): number {
  const terminator = fn.terminator(block);
  if (fn.op(terminator) === Op.Jump) return 0;
  const hint = fn.op(terminator) === Op.Branch ? fn.flags(terminator) : BranchHint.None;
  return hint === BranchHint.Likely ? 0 : hint === BranchHint.Unlikely ? 1 : -1;
}

/** If the block tests an inline cache, which is a word of a static cell: the way of a hit; else -1. */
function hitWayOf(fn: Func, block: Block): number {
  const branch = fn.terminator(block);
  const test = fn.op(branch) === Op.Branch ? fn.first(branch) : NO_VALUE;
  if (fn.op(test) !== Op.Eq && fn.op(test) !== Op.Ne) return -1;
  const loads = [fn.first(test), fn.second(test)].filter(
    (value) => fn.op(value) === Op.Load && fn.type(value) === Type.Ref,
  );
  if (!loads.some((load) => fn.isConstant(staticAddressOf(fn, fn.first(load))))) return -1;
  const comparesLayouts = loads.length === 2 && loads.some((load) => fn.immediate(load) === 0);
  if (!comparesLayouts) return uncountedWay(fn, block);
  return fn.op(test) === Op.Eq ? 0 : 1;
}

/**
 * A cache misses until it is filled, which says nothing of what is to come. Without those misses, a
 * place that has met one shape keeps only the code for that shape.
 */
function forgiveFilling(fn: Func, block: Block, ofEdge: Float64Array): void {
  const hitWay = hitWayOf(fn, block);
  if (hitWay < 0) return;
  const [hit, miss] = [fn.edge(block, hitWay), fn.edge(block, 1 - hitWay)];
  if (ofEdge[miss] === 0 || ofEdge[miss] > MOST_FILLINGS) return;
  if (ofEdge[hit] > ofEdge[miss]) ofEdge[miss] = 0;
  else ofEdge[hit] ||= 1;
}

export class Profile {
  readonly calls: Countdown;
  /** By header. */
  readonly trips = new Map<Block, Countdown>();
  /** The edges that optimised code left out, and that were then taken. */
  readonly lostEdges = new Set<Edge>();
  /** The probes whose values optimised code relied on, and that then had others. */
  readonly lostProbes = new Set<number>();
  private readonly probesStart: number;
  private readonly edgesStart: number;

  constructor(
    private readonly machine: CodeSpace,
    private readonly template: Template,
  ) {
    const { fn, headers, probes } = template;
    const words = fn.edgeCount + 1 + headers.length;
    this.probesStart = machine.allocate(probes.length * Seen.Size + words * WORD, 8);
    this.edgesStart = this.probesStart + probes.length * Seen.Size;
    const countdown = (index: number): Countdown =>
      new Countdown(machine, this.edgesStart + (fn.edgeCount + index) * WORD);
    this.calls = countdown(0);
    for (const [index, header] of headers.entries()) this.trips.set(header, countdown(index + 1));
    for (let probe = 0; probe < probes.length; probe++) {
      for (const field of [Seen.Latest, Seen.Previous]) {
        machine.view().setInt32(this.probeAddress(probe) + field, UNLIKELY_VALUE, true);
      }
    }
  }

  edgeAddress(edge: Edge): number {
    return this.edgesStart + edge * WORD;
  }

  probeAddress(index: number): number {
    return this.probesStart + index * Seen.Size;
  }

  counts(): Counts {
    const { fn, blocks } = this.template;
    const view = this.machine.view();
    const ofBlock = new Float64Array(fn.blockCount);
    const ofEdge = new Float64Array(fn.edgeCount);
    for (const block of blocks) {
      let count = 0;
      for (let edge = fn.firstIncoming(block); edge !== NO_EDGE; edge = fn.nextIncoming(edge)) {
        count += ofEdge[edge];
      }
      count = (block === ENTRY ? this.calls : this.trips.get(block))?.count ?? count;
      const uncounted = uncountedWay(fn, block);
      let counted = 0;
      for (let way = 0; way < fn.successorCount(block); way++) {
        const edge = fn.edge(block, way);
        if (way !== uncounted) ofEdge[edge] = view.getUint32(this.edgeAddress(edge), true);
        counted += ofEdge[edge];
      }
      if (uncounted >= 0) ofEdge[fn.edge(block, uncounted)] = Math.max(count - counted, 0);
      ofBlock[block] = Math.max(count, counted);
      forgiveFilling(fn, block, ofEdge);
      for (let way = 0; this.lostEdges.size > 0 && way < fn.successorCount(block); way++) {
        const edge = fn.edge(block, way);
        if (this.lostEdges.has(edge)) ofEdge[edge] ||= 1;
      }
    }
    return { ofBlock, ofEdge };
  }

  seen(probe: number): SeenValues {
    const view = this.machine.view();
    const address = this.probeAddress(probe);
    const strangers = view.getUint32(address + Seen.Strangers, true);
    const fields = [Seen.Latest, Seen.Previous].slice(0, strangers);
    return { values: fields.map((field) => view.getBigInt64(address + field, true)), strangers };
  }
}
