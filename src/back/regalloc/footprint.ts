/**
 * A piece laid over the flow graph, for decisions that are made block by block. It has one *span*
 * for each block that the piece touches, with a node for the span's start and one for its end,
 * and a *link* for each way the value flows from node to node: along an edge, or through a block.
 */

import { IntList } from "../machine/int-list.ts";
import type { Analyses } from "./analyses.ts";
import type { Block } from "./flow-graph.ts";
import { type Occurrence, Role } from "./occurrences.ts";
import { FrequencyOrder, floats, ints, NO_FLOATS, NO_INTS, NONE } from "./scratch.ts";
import type { Piece } from "./webs.ts";

export type Span = number;

export function startNode(span: Span): number {
  return span * 2;
}

export function endNode(span: Span): number {
  return span * 2 + 1;
}

export class Footprint {
  spanCount = 0;
  /** By span. The piece may have holes between `from` and `to`. */
  block = NO_INTS;
  from = NO_INTS;
  to = NO_INTS;
  /** Indexes `Webs.members`; one more item marks the end of the last span's. */
  memberStart = NO_INTS;
  /** The last definition in it other than a parameter, or `NONE`. */
  lastDefinition = NO_INTS;

  linkCount = 0;
  /** By link. The edge is `NONE` for a link through a block. */
  linkSource = NO_INTS;
  linkTarget = NO_INTS;
  linkEdge = NO_INTS;
  linkFrequency = NO_FLOATS;

  /** Pairs of a span and an edge into it that brings the value from outside the piece. */
  readonly entrances = new IntList();

  private spanOfBlock = NO_INTS;
  private parameter = NO_INTS;
  private readonly order = new FrequencyOrder();

  constructor(private readonly analyses: Analyses) {}

  build(piece: Piece): void {
    this.reserveStorage();
    this.findSpans(piece);
    this.findMembers(piece);
    this.linkCount = 0;
    this.entrances.clear();
    for (let span = 0; span < this.spanCount; span++) {
      if (this.isLiveIn(span)) this.addLinks(span);
    }
  }

  isLiveIn(span: Span): boolean {
    return this.from[span] === this.analyses.graph.label(this.block[span]);
  }

  isLiveOut(span: Span): boolean {
    return this.to[span] === this.analyses.graph.label(this.block[span] + 1);
  }

  /** The links, most frequent first. */
  sortLinks(): Int32Array {
    return this.order.sort(this.linkFrequency, this.linkCount);
  }

  /** If a span starts with a parameter: the argument that an edge gives it. Otherwise `NONE`. */
  argument(span: Span, edge: number): Occurrence {
    const { ofEdge, ofBlock } = this.analyses.occurrences;
    const parameter = this.parameter[span];
    return parameter === NONE ? NONE : ofEdge[edge] + parameter - ofBlock[this.block[span]];
  }

  private reserveStorage(): void {
    const { blockCount, edgeStart } = this.analyses.graph;
    const linkLimit = blockCount + edgeStart[blockCount];
    if (this.linkEdge.length > linkLimit) return;
    this.block = ints(this.block, linkLimit + 1);
    this.from = ints(this.from, linkLimit + 1);
    this.to = ints(this.to, linkLimit + 1);
    this.memberStart = ints(this.memberStart, linkLimit + 1);
    this.lastDefinition = ints(this.lastDefinition, linkLimit + 1);
    this.parameter = ints(this.parameter, linkLimit + 1);
    this.spanOfBlock = ints(this.spanOfBlock, linkLimit + 1);
    this.linkSource = ints(this.linkSource, linkLimit + 1);
    this.linkTarget = ints(this.linkTarget, linkLimit + 1);
    this.linkEdge = ints(this.linkEdge, linkLimit + 1);
    this.linkFrequency = floats(this.linkFrequency, linkLimit + 1);
  }

  private findSpans(piece: Piece): void {
    const { graph, liveness } = this.analyses;
    const ranges = liveness.ranges.items;
    let count = 0;
    for (let range = piece.rangeStart; range < piece.rangeEnd; range += 2) {
      const last = graph.blockAt(ranges[range + 1] - 1);
      for (let block = graph.blockAt(ranges[range]); block <= last; block++) {
        if (count === 0 || this.block[count - 1] !== block) {
          this.block[count] = block;
          this.from[count] = Math.max(ranges[range], graph.label(block));
          this.spanOfBlock[block] = count++;
        }
        this.to[count - 1] = Math.min(ranges[range + 1], graph.label(block + 1));
      }
    }
    this.spanCount = count;
  }

  private findMembers(piece: Piece): void {
    const { position, role } = this.analyses.occurrences;
    const members = this.analyses.webs.members.items;
    let next = piece.memberStart;
    for (let span = 0; span < this.spanCount; span++) {
      this.memberStart[span] = next;
      this.lastDefinition[span] = NONE;
      this.parameter[span] = NONE;
      for (; next < piece.memberEnd && position[members[next]] < this.to[span]; next++) {
        const member = members[next];
        if ((role[member] & Role.Parameter) !== 0) this.parameter[span] = member;
        else if ((role[member] & Role.Definition) !== 0) this.lastDefinition[span] = member;
      }
    }
    this.memberStart[this.spanCount] = next;
  }

  private spanOf(block: Block): Span {
    // `spanOfBlock` is never cleared, so an item counts only if the span agrees.
    const span = this.spanOfBlock[block];
    return span < this.spanCount && this.block[span] === block ? span : NONE;
  }

  private addLinks(span: Span): void {
    const { graph, coalescer } = this.analyses;
    const block = this.block[span];
    for (let i = graph.incomingStart[block]; i < graph.incomingStart[block + 1]; i++) {
      const edge = graph.incoming[i];
      const source = this.spanOf(graph.edgeSource[edge]);
      const argument = this.argument(span, edge);
      const flowsWithin =
        source !== NONE &&
        this.isLiveOut(source) &&
        (argument === NONE || coalescer.areJoined(argument, this.parameter[span]));
      if (flowsWithin) {
        // Moves on a critical edge may also cost a jump.
        const frequency = graph.edgeFrequency[edge] * (graph.isCritical(edge) ? 1.3 : 1);
        this.addLink(endNode(source), startNode(span), edge, frequency);
      } else {
        this.entrances.push(span);
        this.entrances.push(edge);
      }
    }
    if (this.isLiveOut(span) && this.lastDefinition[span] === NONE) {
      this.addLink(startNode(span), endNode(span), NONE, graph.frequency[block]);
    }
  }

  private addLink(source: number, target: number, edge: number, frequency: number): void {
    const link = this.linkCount++;
    this.linkSource[link] = source;
    this.linkTarget[link] = target;
    this.linkEdge[link] = edge;
    this.linkFrequency[link] = frequency;
  }
}
