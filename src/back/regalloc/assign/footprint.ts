/**
 * A piece laid over the flow graph, for decisions that are made block by block. It has one *span*
 * for each block that the piece touches, with a node for the span's start and one for its end,
 * and a *link* for each way the value flows from node to node: along an edge, or through a block.
 */

import { IntList } from "../../machine/int-list.ts";
import type { Analyses } from "../analysis/analyses.ts";

import { type Occurrence, Role } from "../analysis/occurrences.ts";
import type { Piece } from "../analysis/webs.ts";
import { FrequencyOrder, floats, ints, NO_FLOATS, NO_INTS, NONE } from "../scratch.ts";

export type Span = number;

export function startNode(span: Span): number {
  return span * 2;
}

export function endNode(span: Span): number {
  return span * 2 + 1;
}

enum End {
  LiveIn = 1,
  LiveOut = 2,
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
  private ends = NO_INTS;
  private readonly order = new FrequencyOrder();

  constructor(private readonly analyses: Analyses) {}

  build(piece: Piece): void {
    this.reserveStorage();
    this.findSpans(piece);
    this.findMembers(piece);
    this.findLinks();
  }

  isLiveIn(span: Span): boolean {
    return (this.ends[span] & End.LiveIn) !== 0;
  }

  isLiveOut(span: Span): boolean {
    return (this.ends[span] & End.LiveOut) !== 0;
  }

  /** The links, most frequent first. */
  sortLinks(): Int32Array {
    return this.order.sort(this.linkFrequency, this.linkCount);
  }

  /** If a span starts with a parameter: the argument that an edge gives it. Otherwise `NONE`. */
  argument(span: Span, edge: number): Occurrence {
    const parameter = this.parameter[span];
    return parameter === NONE ? NONE : this.analyses.occurrences.argumentOf(parameter, edge);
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
    this.ends = ints(this.ends, linkLimit + 1);
    this.parameter = ints(this.parameter, linkLimit + 1);
    this.spanOfBlock = ints(this.spanOfBlock, linkLimit + 1);
    this.linkSource = ints(this.linkSource, linkLimit + 1);
    this.linkTarget = ints(this.linkTarget, linkLimit + 1);
    this.linkEdge = ints(this.linkEdge, linkLimit + 1);
    this.linkFrequency = floats(this.linkFrequency, linkLimit + 1);
  }

  private findSpans(piece: Piece): void {
    const { graph, liveness } = this.analyses;
    const { block: blocks, from, to, ends, spanOfBlock } = this;
    const ranges = liveness.ranges.items;
    let span = -1;
    for (let range = piece.rangeStart; range < piece.rangeEnd; range += 2) {
      const rangeEnd = ranges[range + 1];
      let block = graph.blockAt(ranges[range]);
      let label = graph.label(block);
      for (; label < rangeEnd; block++) {
        if (span < 0 || blocks[span] !== block) {
          spanOfBlock[block] = ++span;
          blocks[span] = block;
          from[span] = Math.max(ranges[range], label);
          ends[span] = from[span] === label ? End.LiveIn : 0;
        }
        label = graph.label(block + 1);
        to[span] = Math.min(rangeEnd, label);
        if (label <= rangeEnd) ends[span] |= End.LiveOut;
      }
    }
    this.spanCount = span + 1;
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

  private findLinks(): void {
    const { graph, coalescer } = this.analyses;
    const { incomingStart, incoming, edgeSource } = graph;
    const { spanCount, spanOfBlock, ends, linkSource, linkTarget, linkEdge, linkFrequency } = this;
    let link = 0;
    this.entrances.clear();
    for (let span = 0; span < spanCount; span++) {
      if ((ends[span] & End.LiveIn) === 0) continue;
      const block = this.block[span];
      const parameter = this.parameter[span];
      for (let i = incomingStart[block]; i < incomingStart[block + 1]; i++) {
        const edge = incoming[i];
        // `spanOfBlock` is never cleared, so an item counts only if the span agrees.
        const source = spanOfBlock[edgeSource[edge]];
        const flowsWithin =
          source < spanCount &&
          this.block[source] === edgeSource[edge] &&
          (ends[source] & End.LiveOut) !== 0 &&
          (parameter === NONE || coalescer.areJoined(this.argument(span, edge), parameter));
        if (flowsWithin) {
          linkSource[link] = endNode(source);
          linkTarget[link] = startNode(span);
          linkEdge[link] = edge;
          linkFrequency[link++] = graph.edgeCost[edge];
        } else {
          this.entrances.push(span);
          this.entrances.push(edge);
        }
      }
      if ((ends[span] & End.LiveOut) !== 0 && this.lastDefinition[span] === NONE) {
        linkSource[link] = startNode(span);
        linkTarget[link] = endNode(span);
        linkEdge[link] = NONE;
        linkFrequency[link++] = graph.frequency[block];
      }
    }
    this.linkCount = link;
  }
}
