/**
 * Live ranges, one value at a time: walk back from each use to the definition. The work is the
 * size of the answer, with no sets per block and no iteration to a fixed point.
 */

import { IntList } from "../../machine/int-list.ts";
import { filled, firstAbove, ints, NO_INTS, NONE, sortInts } from "../scratch.ts";
import type { Block, FlowGraph, Position } from "./flow-graph.ts";
import type { Loops } from "./loops.ts";
import type { Occurrences } from "./occurrences.ts";
import { UNBACKED, type Value, type Values } from "./values.ts";

export class Liveness {
  /**
   * Lists of ranges, each a start and an exclusive end, sorted and never touching within a list.
   * Later stages append the lists of webs and pieces.
   */
  readonly ranges = new IntList();
  /** By value: where its list begins, and so also where the previous value's ends. */
  rangeStart = NO_INTS;

  /** By block: the last value found live there, and how far it reaches. */
  private liveValue = NO_INTS;
  private liveEnd = NO_INTS;
  private readonly blocks = new IntList();

  constructor(
    private readonly graph: FlowGraph,
    private readonly loops: Loops,
    private readonly values: Values,
    private readonly occurrences: Occurrences,
  ) {}

  build(firstClone: Value): void {
    const { values, ranges } = this;
    ranges.clear();
    this.rangeStart = ints(this.rangeStart, values.count + 1);
    this.liveValue = filled(this.liveValue, this.graph.blockCount, NONE);
    this.liveEnd = ints(this.liveEnd, this.graph.blockCount);
    for (let value = 0; value < values.count; value++) {
      this.rangeStart[value] = ranges.length;
      if (value >= firstClone) this.addClone(value);
      else if (values.backing[value] === UNBACKED) this.addOrdinary(value);
    }
    this.rangeStart[values.count] = ranges.length;
  }

  /** Appends a range to the list that begins at `listStart`, joining it to one that it touches. */
  append(listStart: number, from: Position, to: Position): void {
    const { ranges } = this;
    if (from >= to) return;
    if (ranges.length > listStart && ranges.items[ranges.length - 1] >= from) {
      ranges.items[ranges.length - 1] = to;
    } else {
      ranges.push(from);
      ranges.push(to);
    }
  }

  /** Appends the parts of a list that lie inside, or outside, a region's list; returns their start. */
  clip(
    start: number,
    end: number,
    regionStart: number,
    regionEnd: number,
    inside: boolean,
  ): number {
    const { ranges } = this;
    const result = ranges.length;
    let border = firstAbove(ranges.items, regionStart, regionEnd, ranges.items[start]);
    for (let range = start; range < end; range += 2) {
      const to = ranges.items[range + 1];
      for (let from = ranges.items[range]; from < to; ) {
        while (border < regionEnd && ranges.items[border] <= from) border++;
        const next = border < regionEnd ? Math.min(ranges.items[border], to) : to;
        if ((((border - regionStart) & 1) === 1) === inside) this.append(result, from, next);
        from = next;
      }
    }
    return result;
  }

  private addOrdinary(value: Value): void {
    const { graph, occurrences } = this;
    const definition = occurrences.definition[value];
    if (definition === NONE) return;
    const from = occurrences.position[definition];
    const home = graph.blockAt(occurrences.isMovedOut(definition) ? from - 1 : from);
    const homeStart = graph.label(home);
    const homeEnd = graph.label(home + 1);
    let to = occurrences.isMovedOut(definition) ? from : occurrences.end(definition);
    for (let use = occurrences.firstUse[value]; use !== NONE; use = occurrences.nextUse[use]) {
      const end = occurrences.end(use);
      if (end <= homeStart || end > homeEnd) {
        this.addAcrossBlocks(value, home, from, NONE);
        return;
      }
      if (end > to) to = end;
    }
    this.append(this.ranges.length, from, to);
  }

  private addClone(value: Value): void {
    const { occurrences } = this;
    const loop = this.values.cloneLoop[value];
    if (loop !== NONE) {
      this.addAcrossBlocks(value, NONE, 0, loop);
      return;
    }
    let from = 0;
    let to = 0;
    for (let use = occurrences.firstUse[value]; use !== NONE; use = occurrences.nextUse[use]) {
      from = occurrences.position[use];
      to = Math.max(to, occurrences.end(use));
    }
    this.append(this.ranges.length, from, to);
  }

  /** The walk stops at the defining block `home`, or else at the border of `loop`. */
  private addAcrossBlocks(value: Value, home: Block, from: Position, loop: Block): void {
    const { graph, occurrences, blocks, liveEnd } = this;
    const { incomingStart, incoming, edgeSource } = graph;
    blocks.clear();
    for (let use = occurrences.firstUse[value]; use !== NONE; use = occurrences.nextUse[use]) {
      this.extend(value, graph.blockAt(occurrences.position[use]), occurrences.end(use));
    }
    for (let next = 0; next < blocks.length; next++) {
      const block = blocks.items[next];
      if (block === home) continue;
      for (let i = incomingStart[block]; i < incomingStart[block + 1]; i++) {
        const source = edgeSource[incoming[i]];
        if (loop !== NONE && !this.loops.contains(loop, source)) continue;
        this.extend(value, source, graph.label(source + 1));
      }
    }
    this.sortBlocks(value);
    const listStart = this.ranges.length;
    for (let i = 0; i < blocks.length; i++) {
      const block = blocks.items[i];
      this.append(listStart, block === home ? from : graph.label(block), liveEnd[block]);
    }
  }

  private extend(value: Value, block: Block, end: Position): void {
    if (this.liveValue[block] !== value) {
      this.liveValue[block] = value;
      this.liveEnd[block] = end;
      this.blocks.push(block);
    } else if (end > this.liveEnd[block]) {
      this.liveEnd[block] = end;
    }
  }

  private sortBlocks(value: Value): void {
    const { items, length } = this.blocks;
    if (length * 16 < this.graph.blockCount) {
      sortInts(items, 0, length);
      return;
    }
    for (let block = 0, found = 0; found < length; block++) {
      if (this.liveValue[block] === value) items[found++] = block;
    }
  }
}
